import { type Emit, excerpt } from '../cases/block.js';
import { isNoCondition } from '../cases/names.js';
import { looksLikeAction } from '../cases/wording.js';
import type { Columns } from './columns.js';

/** Tells a case's preconditions from what one of its later rows needs, which does not hold when the case begins. */
export class RowSetups {
  private hasSteps = false;
  private readonly ofCase = new Set<string>();
  /** The row above gave one of the case's preconditions, so their list may go on. */
  private isInList = false;

  private hasDoubted = false;

  constructor(
    private readonly columns: Columns,
    private readonly emit: Emit,
  ) {}

  beginCase(): void {
    this.hasSteps = this.isInList = this.hasDoubted = false;
    this.ofCase.clear();
  }

  /** The row's new preconditions of the case, or else what must come just before its action. */
  read(cells: string[], action: string, isTitled: boolean, place: string): { preconditions: string[]; setup: string } {
    const { columns, ofCase } = this;
    const filled = columns.of('preconditions').filter((at) => !isNoCondition(cells[at] ?? ''));
    const fresh = filled.filter((at) => !ofCase.has(cells[at]!));
    const isOfCase =
      !this.hasSteps ||
      (isTitled && (!this.holdsStep(cells, action) || (this.isInList && this.goesOn(cells[fresh[0] ?? -1], place))));
    this.isInList = isOfCase && filled.length > 0;
    this.hasSteps ||= isTitled ? action !== '' : this.holdsStep(cells, action);
    if (isOfCase) {
      for (const at of fresh) ofCase.add(cells[at]!);
      return { preconditions: fresh.map((at) => cells[at]!), setup: '' };
    }
    return { preconditions: [], setup: fresh.map((at) => `${columns.names[at]}: ${cells[at]}`).join('\n') };
  }

  /** Beside a later step, a state goes on with the list above, and an action is that step's. Only a number shows it for sure. */
  private goesOn(text: string | undefined, place: string): boolean {
    if (text === undefined || /^\d+[.)]/.test(text)) return true;
    const isOfCase = !looksLikeAction(text);
    const reading = isOfCase
      ? 'a precondition of the whole case. If only its step needs it, put it in that step'
      : 'a part of the step beside it. If the whole case needs it, put it in the first row';
    if (!this.hasDoubted) this.emit({ kind: 'warning', place, message: `${excerpt(text)} was taken for ${reading}.` });
    this.hasDoubted = true;
    return isOfCase;
  }

  private holdsStep(cells: string[], action: string): boolean {
    return action !== '' || this.columns.values(cells, 'expected').length > 0;
  }
}
