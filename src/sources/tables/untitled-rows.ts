import type { Emit } from '../cases/block.js';
import { isBlank, squash } from '../cases/names.js';
import { withPlainNumbers } from './cell-lists.js';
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

export const isWholeList = (steps: string): boolean => /^1[.)].*\s2[.)]/s.test(withPlainNumbers(steps));

const OF_A_CASE = /^(?:priority|severity|module|feature|(?:test)?type|category)$/;
const GOES_ON = /^(?:[2-9]|\d\d+)[.)](?!\d)/;
const OPENS = /^(?:1[.)] )?(?:open|go|navigate|visit|browse|launch|start|(?:log|sign) ?in)\b/i;
const TRIES = /^(?:verify|check|test|validate|ensure)\b/i;
/** Enough rows to show what a table's rows are. */
const MOST_HELD = 20;
const MERGED =
  'This row has no title or id, so its steps go on from the row above. If it begins a case, give it a title.';
const PARTED =
  'This row has an id and no title, and was taken for a case. If it is a step of the one above, remove its id.';
const CUT =
  'This row begins a case, but its steps count on from the case above. If they share steps, give each case all of them.';

/** Decides whether rows with no title are cases or steps, and says so where their table does not show it. */
export class UntitledRows {
  /** The table's first rows, until they have shown what they are. */
  private readonly held: Row[] = [];
  private state: 'first' | 'steps' | 'cases' | 'titled' = 'first';
  private wasWhole = false;
  private lastId: string | undefined;
  private lastTitle: string | undefined;
  private readonly said = new Set<string>();
  private readonly hasSeries: boolean;
  private readonly numbersSteps: boolean;
  /** The columns that tell of a whole case, as its priority does. */
  private readonly filing: number[];

  constructor(
    private readonly columns: Columns,
    private readonly emit: Emit,
    private readonly reader: Reader,
  ) {
    this.hasSeries = columns.series.length > 0;
    this.numbersSteps = columns.numbersSteps || (columns.of('steps').length > 1 && !this.hasSeries);
    this.filing = [...columns.names.keys()].filter((at) => OF_A_CASE.test(squash(columns.names[at]!)));
  }

  read(cells: string[], place: string): void {
    const { columns } = this;
    const [id] = columns.idsIn(cells);
    const hasTitle = columns.hasCaseInEachRow || !columns.values(cells, 'title').every(isBlank);
    const [title] = columns.values(cells, 'title');
    const steps = this.stepsIn(cells);
    if (hasTitle || id !== undefined) {
      this.flush();
      const isBare =
        !hasTitle && /\D/.test(steps) && columns.has('title') && columns.values(cells, 'description').length === 0;
      if (isBare && this.state === 'titled' && id !== this.lastId && !this.isWhole(cells)) this.warn(PARTED, place);
      const isNew = id === undefined ? title !== this.lastTitle : id !== this.lastId;
      if (isNew && this.state === 'titled' && GOES_ON.test(steps) && !this.numbersSteps) this.warn(CUT, place);
      this.lastTitle = title;
      [this.state, this.lastId] = ['titled', id];
    } else if (this.state === 'first') {
      if (this.held.push({ cells, place }) === MOST_HELD) this.flush();
      return;
    } else if (steps && this.state === 'cases') {
      if (!GOES_ON.test(steps)) this.beginCase(cells, place);
    } else if (steps && this.mayBeCase(cells)) this.warn(MERGED, place);
    this.wasWhole = this.isWhole(cells);
    this.reader.read(cells, place);
  }

  flush(): void {
    const held = this.held.splice(0);
    if (held.length === 0) return;
    const rows = held.filter(({ cells }) => this.stepsIn(cells) || this.columns.of('expected').some((at) => cells[at]));
    const reading = rows.length < 2 ? 'steps' : this.readingOf(rows.map(({ cells }) => cells));
    this.state = reading === 'cases' ? 'cases' : 'steps';
    if (reading === 'doubtful') {
      this.emit({ kind: 'rows', place: rows[0]!.place });
      this.said.add(MERGED);
    }
    const first = held.indexOf(rows[0]!);
    for (const [at, { cells, place }] of held.entries()) {
      if (at > first) this.read(cells, place);
      else {
        if (at === first && reading === 'cases') this.beginCase(cells, place);
        this.reader.read(cells, place);
      }
    }
  }

  end(): void {
    this.flush();
    this.state = 'first';
  }

  private readingOf(rows: string[][]): 'cases' | 'steps' | 'doubtful' {
    const { columns } = this;
    const steps = rows.map((cells) => this.stepsIn(cells));
    if (this.isWhole(rows[0]!) && this.isWhole(rows[1]!)) return 'cases';
    const isNamedStep = columns.named(/^(?:test)?step$/) >= 0;
    if (this.numbersSteps || isNamedStep || steps.some((text) => GOES_ON.test(text))) return 'steps';
    const allHave = (at: number): boolean => rows.every((cells) => !isBlank(cells[at] ?? ''));
    // A case would have a result, and a count that starts again is one of steps.
    if (!columns.of('expected').some(allHave) || rows.slice(1).some((cells) => this.countsAgain(cells))) return 'steps';
    const hasOwnId = (cells: string[]): boolean =>
      columns.values(cells, 'number').some((text) => /^(?!s(?:t|tep)?[\W_]?\d)\p{L}{2,}\S*\d$/iu.test(text));
    const opening = steps.filter((text) => OPENS.test(text)).length;
    const areApart =
      [...this.filing, ...columns.of('preconditions')].some(allHave) ||
      rows.every(hasOwnId) ||
      steps.every((text) => TRIES.test(text)) ||
      (columns.namesSeveralSteps && steps.every((text) => /[\n,;]/.test(text)) && opening !== 1);
    if (areApart && !steps.includes('')) return 'cases';
    return OPENS.test(steps[0]!) && opening * 2 <= rows.length ? 'steps' : 'doubtful';
  }

  private stepsIn(cells: string[]): string {
    return this.columns.values(cells, 'steps')[0] ?? '';
  }

  private isWhole(cells: string[]): boolean {
    const steps = this.stepsIn(cells);
    return this.hasSeries ? steps !== '' : !this.numbersSteps && isWholeList(steps);
  }

  private countsAgain(cells: string[]): boolean {
    return [...this.columns.values(cells, 'number'), ...this.columns.values(cells, 'steps')].includes('1');
  }

  private beginCase(cells: string[], place: string): void {
    const [description] = this.columns.values(cells, 'description');
    this.reader.beginCase();
    this.emit({ kind: 'case', text: description?.split('\n', 1)[0] ?? `The case at ${place}`, place, isGuess: true });
  }

  private mayBeCase(cells: string[]): boolean {
    const isFiled = !this.numbersSteps && this.filing.some((at) => cells[at]);
    if (this.state !== 'titled') return this.isWhole(cells) || isFiled || this.countsAgain(cells);
    const hasOwn = (field: 'description' | 'expected'): boolean => this.columns.values(cells, field).length > 0;
    if (this.isWhole(cells) && this.wasWhole) return true;
    return hasOwn('expected') && (isFiled || (!this.numbersSteps && hasOwn('description')));
  }

  /** A table needs each warning only once. */
  private warn(message: string, place: string): void {
    if (!this.said.has(message)) this.emit({ kind: 'warning', place, message });
    this.said.add(message);
  }
}
