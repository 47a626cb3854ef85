import type { Block, Line } from './block.js';
import { isIndented } from './position.js';

const MOST_NESTED = 20;

/** Holds each block back until the next one is known, and an item until the lines that are nested under it are. */
export class Lookahead {
  private readonly waiting: Block[] = [];

  constructor(private readonly read: (block: Block, next: Block | undefined) => void) {}

  add(block: Block): void {
    this.waiting.push(block);
    this.release(false);
  }

  end(): void {
    this.release(true);
  }

  private release(isLast: boolean): void {
    const { waiting } = this;
    for (let block = waiting[0]; block; block = waiting[0]) {
      const nested = block.kind === 'line' && block.marker ? nestedUnder(block, waiting) : [];
      if (!isLast && nested.length === waiting.length - 1 && nested.length < MOST_NESTED) return;
      if (nested.length > 0) (block as Line).nested = nested;
      waiting.shift();
      this.read(block, waiting[0]);
    }
  }
}

function nestedUnder(item: Line, waiting: Block[]): Line[] {
  const end = waiting.findIndex((block, at) => at > 0 && !(block.kind === 'line' && isIndented(block, item)));
  return waiting.slice(1, end < 0 ? undefined : end) as Line[];
}
