import type { Slot } from '../cases/block.js';
import { type Field, fieldNamed, isBlank, namesExpectation, namesPlainResult, squash } from '../cases/names.js';
import { fieldsNamed, namesFiling, namesInput, namesTest, resultsAmong, withMentioned } from './column-names.js';
import { slotOf } from './slots.js';

/** Where several columns could hold a field, the one whose name fits best comes first. */
const BEST: Partial<Record<Field, RegExp[]>> = {
  id: [/case|tc/, /key/, /^(?!.*scenario)/],
  title: [/(?<!scenario|usecase)(title|name|summary)/, /case/],
  steps: [/stepsstep|action|description|detail|stepbystep/],
};
const OF_A_STEP = /^(steps?|testscript)./;
const SEVERAL_STEPS = /steps(?:to\w+)?$|procedure$|schritte|^etapes|^pass?os|stappen$|^kroki|^шаги|^кроки|步骤$|手順$/;
/** The column in which a tracker says what each row is. */
export const ITEM_TYPE = /^(?:issue|workitem)type$/;
/** Such as `TC-06`, which says nothing of what to do. */
export const isCode = (text: string): boolean => /^[A-Z][A-Z\d_-]*\d$/.test(text);
const numberIn = (name: string): string | undefined => /\d+/.exec(name)?.[0];

/** Beside a column of a case's own steps, these hold other parts. */
const PHASES: [RegExp, Field][] = [
  [/^setupsteps?$/, 'background'],
  [/^verificationsteps?$/, 'expected'],
  [/^teardownsteps?$/, 'aside'],
];

/** What each column holds, where that depends on the others. */
function fieldsOf(names: string[], keys: string[]): (Field | undefined)[] {
  const phases = keys.map((key) => PHASES.find(([pattern]) => pattern.test(key))?.[1]);
  const named = withMentioned(names, fieldsNamed(names));
  const hasOwnSteps = named.some((field, at) => field === 'steps' && !phases[at] && keys[at] !== 'step');
  const fields = named.map((field, at) => (hasOwnSteps && phases[at]) || field);
  const expected = keys.filter((_, at) => fields[at] === 'expected');
  const [firstTitle, firstResult] = [fields.indexOf('title'), fields.indexOf('expected')];
  // Where nothing else names a case, its objective does, or a description in front of its steps.
  const steps = keys.findIndex((key, at) => fields[at] === 'steps' && !/^step$|^action$/.test(key));
  const namesCase = (key: string, at: number): boolean =>
    fields[at] === 'description' && (/^test|objective|purpose/.test(key) || (at < steps && !fields.includes('id')));
  const objective = firstTitle < 0 && steps >= 0 ? keys.findIndex(namesCase) : -1;
  // In a table of one case's steps, an id only numbers them.
  const isOfCases = fields.some(
    (field, at) =>
      /^(title|description|preconditions)$/.test(field ?? '') ||
      SEVERAL_STEPS.test(keys[at]!) ||
      ITEM_TYPE.test(keys[at]!),
  );
  return fields.map((field, at) => {
    const key = keys[at] ?? '';
    if (field === 'id' && key === 'id' && !isOfCases) return 'number';
    if (at === objective) return 'title';
    // After the results, "Test" says what covers a row. After a scenario, "Name" is a value to type.
    if (key === 'test' && firstResult >= 0 && at > firstResult) return 'aside';
    // In front of the titles, a flow is what the cases are filed under.
    if (key.endsWith('flow') && at < firstTitle) return 'aside';
    if (/^(name|nom|nome|nombre)$/.test(key) && at > firstTitle && !fields.includes('steps')) return undefined;
    if (field !== 'expected') return field;
    const number = numberIn(names[at]!);
    const isOfRun =
      namesPlainResult(key) &&
      names.some((other) => namesExpectation(other) && (!number || number === numberIn(other)));
    if (isOfRun) return 'aside';
    return !OF_A_STEP.test(key) && expected.some((other) => OF_A_STEP.test(other) && other !== 'stepresult')
      ? 'passCriteria'
      : field;
  });
}

/** What each column of a table holds, going by its header row. */
export class Columns {
  readonly fields: (Field | undefined)[];
  /** The columns of unknown names that a step needs, such as a role or an address. */
  readonly inputs: number[];
  /** Rows of Given, When and Then do not follow from one another. */
  readonly hasCaseInEachRow: boolean;
  /** In a table of one case's steps, a description after a step is that step's. */
  readonly describesEachStep: boolean;
  /** `Steps`, and not `Step` or `Action`. */
  readonly namesSeveralSteps: boolean;
  private readonly byField = new Map<Field | undefined, number[]>();
  /** `Expected status` over `200` says what the value is of. */
  private readonly namesItsValue: boolean[];

  constructor(readonly names: string[]) {
    const keys = names.map(squash);
    this.fields = fieldsOf(names, keys);
    const rank = (at: number): number =>
      (BEST[this.fields[at] ?? 'aside'] ?? [])
        .map((best) => best.test(keys[at] ?? ''))
        .concat(true)
        .indexOf(true);
    // Of two titles that fit alike, such as a scenario and its case, the narrower stands on the right.
    const order = (at: number): number => (this.fields[at] === 'title' && rank(at) > 0 ? -at : at);
    for (const at of [...names.keys()].sort((a, b) => rank(a) - rank(b) || order(a) - order(b)))
      this.byField.set(this.fields[at], [...this.of(this.fields[at]), at]);
    const isOfSteps = !this.has('title') && !this.has('id');
    const [action = this.of('description')[0] ?? this.of('title')[0] ?? -1] = this.of('steps');
    const result = this.fields.indexOf('expected');
    this.inputs = this.of(undefined).filter((at) => {
      const isOnTheWay = at < result && (isOfSteps || at > action) && keys[at] !== '';
      const isOfRequest = keys[at] === 'method' && keys.some((key) => /^(?:endpoint|url|route)$/.test(key));
      return namesInput(names[at]!) || isOfRequest || (isOnTheWay && !namesFiling(names[at]!));
    });
    this.hasCaseInEachRow = keys.includes('given') && keys[action] === 'when' && !this.has('title');
    this.describesEachStep = isOfSteps && this.fields.indexOf('description') > action;
    this.namesSeveralSteps = SEVERAL_STEPS.test(keys[action] ?? '');
    this.namesItsValue = keys.map((key, at) => /^expected(?!.*(result|outcome))./.test(key) && !fieldNamed(names[at]!));
  }

  static inRow(cells: string[]): Columns | undefined {
    const filled = cells.filter(Boolean);
    if (filled.length < 2 || cells.length > 1000) return undefined;
    const named = fieldsNamed(filled);
    const isKnown = (at: number): boolean => fieldNamed(filled[at]!) !== undefined;
    const isOfTests =
      named.some((field, at) => (field === 'steps' || field === 'expected') && isKnown(at)) ||
      /^test ?cases$/i.test(filled[named.indexOf('steps')] ?? '') ||
      named.some((field, at) => field === 'expected' && !namesExpectation(filled[at]!) && named.includes('steps')) ||
      resultsAmong(filled) > 0;
    // A form's row, such as `Steps | Reload | Expected | It loads`, alternates labels and values.
    const alternates = filled.every((text, at) =>
      at % 2 === 0 ? isKnown(at) : !isKnown(at) && (!named[at] || namesExpectation(text) || named[at] === 'title'),
    );
    if (!isOfTests || (filled.length % 2 === 0 && alternates)) return undefined;
    const columns = new Columns(cells);
    if (!namesTest(cells, columns.fields)) return undefined;
    const known = new Set(named.filter((field) => field && field !== 'aside')).size;
    const saysWhatToDo = columns.has('steps') || columns.has('description') || columns.has('title');
    if (saysWhatToDo && (known >= 2 || columns.of('steps').length >= 2 || resultsAmong(filled) > 0)) return columns;
    // Values and their results are a test, and no mere data, where the rows are counted or have a place for a verdict.
    const isWorkedThrough = filled.some((name) => /^no$|^(tc|testcase)|^pass(ed|fail)?$|^actual/.test(squash(name)));
    return resultsAmong(filled) > 0 && columns.inputs.length > 0 && isWorkedThrough ? columns : undefined;
  }

  of(field: Field | undefined): number[] {
    return this.byField.get(field) ?? [];
  }

  /** With no column of steps, the description says what to do. */
  get ofActions(): number[] {
    return this.of(this.has('steps') ? 'steps' : 'description');
  }

  has(field: Field): boolean {
    return this.byField.has(field);
  }

  /** The columns of a step and its result for each number, where they are named `Step 1`, `Expected 1` and so on. */
  get series(): { step: number; expected: number[]; data: number[] }[] {
    const numberOf = (at: number): string | undefined => numberIn(this.names[at]!);
    const steps = this.of('steps')
      .filter(numberOf)
      .sort((a, b) => a - b);
    const beside = (step: number, field: Field): number[] => {
      // Columns with no number go with the step on their left, if they take turns with the steps.
      const takesTurns = this.of(field).some((at) => !numberOf(at) && at > steps[0]! && at < steps.at(-1)!);
      return this.of(field).filter((at) =>
        numberOf(at) ? numberOf(at) === numberOf(step) : takesTurns && steps.findLast((one) => one < at) === step,
      );
    };
    return steps.length < 2
      ? []
      : steps.map((step) => ({ step, expected: beside(step, 'expected'), data: beside(step, 'data') }));
  }

  get numbersSteps(): boolean {
    return this.named(/step(no|nr|num|number)$/) >= 0;
  }

  /** `Key | Action` with nothing to expect also heads a list of a keyboard's keys. */
  get mayListKeys(): boolean {
    return this.named(/^key$/) >= 0 && this.named(/^action$/) >= 0 && !this.has('expected') && !this.has('title');
  }

  /** The last is for cells beyond the header. */
  get slots(): Slot[] {
    const isSecond = (at: number): boolean => this.series.length === 0 && this.of('steps').indexOf(at) > 0;
    return [...this.names, ''].map((name, at) => {
      const slot = slotOf('column', name, this.inputs.includes(at) ? 'data' : this.fields[at]);
      // Beside the actions, it may only name each step.
      return isSecond(at) ? { ...slot, role: 'unknown' } : slot;
    });
  }

  named(pattern: RegExp): number {
    return this.names.findIndex((name) => pattern.test(squash(name)));
  }

  resultIn(cells: string[], at: number): string {
    return this.namesItsValue[at] && !isBlank(cells[at]!) ? `${this.names[at]}: ${cells[at]}` : cells[at]!;
  }

  /** A row's ids, also where one stands under `No.`, or under `Test case` beside a title. */
  idsIn(cells: string[]): string[] {
    const numbers = this.values(cells, 'number').filter((text) => /^TC[\W_]?\d+$/i.test(text));
    const titles = this.values(cells, 'title').slice(1);
    // Some programs save the whole numbers of a column with gaps as `412.0`.
    const ids = this.values(cells, 'id').map((text) => text.replace(/^(\d+)\.0$/, '$1'));
    return [...ids, ...numbers, ...titles.filter(isCode)];
  }

  /** The filled cells of a row that hold the field, best first. */
  values(cells: string[], field: Field): string[] {
    // Each row asks this a score of times, and `flatMap` is slow.
    const values: string[] = [];
    for (const at of this.of(field)) if (cells[at]) values.push(cells[at]);
    return values;
  }
}
