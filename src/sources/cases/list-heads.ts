import type { Line } from './block.js';
import { looksLikeCheck, mayBeOrder } from './wording.js';

/** `1. Create a bill`, with bullets under it that act and then check, may be a step or the title of a case. */
export class ListHeads {
  private readonly heads: { line: Line; acts: boolean; checks: boolean }[] = [];

  /** `beginsStep`: the line is not under the item before it. */
  add(line: Line, beginsStep: boolean): void {
    const last = this.heads.at(-1);
    if (beginsStep && line.marker === 'number') this.heads.push({ line, acts: false, checks: false });
    else if (last && line.marker) {
      last.acts ||= mayBeOrder(line.text);
      last.checks ||= last.acts && (looksLikeCheck(line.text) || /\b(?:expected|verify|ensure)\b/i.test(line.text));
    }
  }

  /** The first item that holds a whole test, if several do and they are most of the list. */
  get likelyTitle(): Line | undefined {
    const whole = this.heads.filter(({ line, checks }) => checks && !line.namesStep && !line.text.endsWith(':'));
    return whole.length > 1 && whole.length * 2 > this.heads.length ? whole[0]!.line : undefined;
  }

  clear(): void {
    this.heads.length = 0;
  }
}
