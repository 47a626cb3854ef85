import type { Block } from './block.js';
import { isIndented } from './position.js';

const MOST_NESTED = 20;

/** Holds each block back until the next one is known, and an item until the lines that are nested under it are. */
export class Lookahead {
  private readonly waiting: Block[] = [];

  constructor(private readonly read: (block: Block, next: Block | undefined) => void) {}

  add(block: Block): void {
    const { waiting } = this;
    const [first] = waiting;
    waiting.push(block);
    if (first?.kind === 'line' && first.marker && block.kind === 'line' && isIndented(block, first))
      if ((first.nested ??= []).push(block) < MOST_NESTED) return;
    this.release(1);
  }

  end(): void {
    this.release(0);
  }

  private release(kept: number): void {
    while (this.waiting.length > kept) this.read(this.waiting.shift()!, this.waiting[0]);
  }
}
