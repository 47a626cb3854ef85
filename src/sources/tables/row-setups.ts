import { isBlank } from '../cases/names.js';
import type { Columns } from './columns.js';

/** Tells a case's preconditions from what one of its later rows needs, which does not hold when the case begins. */
export class RowSetups {
  private hasSteps = false;
  private readonly ofCase = new Set<string>();
  /** The row above gave one of the case's preconditions, so their list may go on. */
  private isInList = false;

  constructor(private readonly columns: Columns) {}

  beginCase(): void {
    this.hasSteps = this.isInList = false;
    this.ofCase.clear();
  }

  /** The row's new preconditions of the case, or else what must come just before its action. */
  read(cells: string[], action: string, isTitled: boolean): { preconditions: string[]; setup: string } {
    const { columns, ofCase } = this;
    const filled = columns.of('preconditions').filter((at) => !isBlank(cells[at] ?? ''));
    const fresh = filled.filter((at) => !ofCase.has(cells[at]!));
    const isOfCase = !this.hasSteps || (isTitled && (this.isInList || !this.holdsStep(cells, action)));
    this.isInList = isOfCase && filled.length > 0;
    this.hasSteps ||= isTitled ? action !== '' : this.holdsStep(cells, action);
    if (isOfCase) {
      for (const at of fresh) ofCase.add(cells[at]!);
      return { preconditions: fresh.map((at) => cells[at]!), setup: '' };
    }
    return { preconditions: [], setup: fresh.map((at) => `${columns.names[at]}: ${cells[at]}`).join('\n') };
  }

  private holdsStep(cells: string[], action: string): boolean {
    return action !== '' || this.columns.values(cells, 'expected').length > 0;
  }
}
