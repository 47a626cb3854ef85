import type { Emit } from '../cases/block.js';
import type { Columns } from './columns.js';

interface Row {
  cells: string[];
  place: string;
}

interface Reader {
  read: (cells: string[], place: string) => void;
  /** Called just before a row that begins a case. */
  beginCase: () => void;
}

export const isWholeList = (steps: string): boolean => /^1[.)].*\s2[.)]/s.test(steps);

const OF_A_CASE = /^(?:priority|severity|module|feature|(?:test)?type|category)$/;
const MERGED =
  'This row has no title or id, so its steps go on from the row above. If it begins a case, give it a title.';

/** Rows with no title or id are more steps of one case, unless each holds a whole list of them. */
export class UntitledRows {
  /** The table's first row, if it is a whole list. The second shows whether it is one case of several. */
  private held: Row | undefined;
  private state: 'first' | 'steps' | 'cases' | 'titled' = 'first';
  private wasWhole = false;
  private hasWarned = false;
  private readonly hasSeries: boolean;
  private readonly numbersSteps: boolean;
  private readonly filesCases: boolean;

  constructor(
    private readonly columns: Columns,
    private readonly emit: Emit,
    private readonly reader: Reader,
  ) {
    this.hasSeries = columns.series.length > 0;
    this.numbersSteps = columns.numbersSteps || (columns.of('steps').length > 1 && !this.hasSeries);
    this.filesCases = columns.named(OF_A_CASE) >= 0 && !this.numbersSteps;
  }

  read(cells: string[], place: string): void {
    const { columns } = this;
    const [steps = ''] = columns.values(cells, 'steps');
    const isWhole = this.hasSeries ? steps !== '' : !this.numbersSteps && isWholeList(steps);
    const isTitled =
      columns.hasCaseInEachRow ||
      columns.values(cells, 'title').length + columns.values(cells, 'id').length > 0 ||
      columns.values(cells, 'number').some((text) => /^TC/i.test(text));
    if (this.held && isWhole && !isTitled) {
      this.state = 'cases';
      this.beginCase(this.held);
    }
    this.readHeld();
    if (isTitled) this.state = 'titled';
    else if (this.state === 'first' && steps) {
      this.state = 'steps';
      if (isWhole) this.held = { cells, place };
    } else if (this.state === 'cases') {
      if (steps && !/^(?:[2-9]|\d\d+)[.)]/.test(steps)) this.beginCase({ cells, place });
    } else if (steps && this.mayBeCase(cells, isWhole)) this.warn(place);
    this.wasWhole = isWhole;
    if (!this.held) this.reader.read(cells, place);
  }

  end(): void {
    this.readHeld();
    this.state = 'first';
  }

  private readHeld(): void {
    const { held } = this;
    this.held = undefined;
    if (held) this.reader.read(held.cells, held.place);
  }

  private beginCase({ cells, place }: Row): void {
    const [description] = this.columns.values(cells, 'description');
    this.reader.beginCase();
    this.emit({ kind: 'case', text: description?.split('\n', 1)[0] ?? `The case at ${place}`, place, isGuess: true });
  }

  private mayBeCase(cells: string[], isWhole: boolean): boolean {
    const { columns } = this;
    if (this.state === 'titled') return isWhole && this.wasWhole;
    const countsAgain = [...columns.values(cells, 'number'), ...columns.values(cells, 'steps')].includes('1');
    return isWhole || this.filesCases || countsAgain;
  }

  /** A table with no titles at all needs only one warning. */
  private warn(place: string): void {
    if (this.state === 'titled' || !this.hasWarned) this.emit({ kind: 'warning', place, message: MERGED });
    this.hasWarned = true;
  }
}
