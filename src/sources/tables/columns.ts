import { type Field, fieldNamed, namesExpectation, namesPlainResult, squash } from '../cases/names.js';

/** Where several columns could hold a field, the one whose name fits best comes first. */
const BEST: Partial<Record<Field, RegExp[]>> = {
  id: [/case|tc/, /key/, /^(?!.*scenario)/],
  title: [/(?<!scenario)(title|name|summary)/, /case/],
  steps: [/stepsstep|action|description|detail|stepbystep/],
};
const OF_A_STEP = /^(steps?|testscript)./;
const numberIn = (name: string): string | undefined => /\d+/.exec(name)?.[0];

/** What each column of a table holds, going by its header row. */
export class Columns {
  readonly fields: (Field | undefined)[];
  private readonly byField = new Map<Field | undefined, number[]>();

  constructor(readonly names: string[]) {
    const keys = names.map(squash);
    const fields = names.map((name) => fieldNamed(name) ?? (namesExpectation(name) ? 'expected' : undefined));
    const doing = fields.includes('steps') ? -1 : keys.findIndex((key) => /^(how|check|task|activity)$/.test(key));
    if (doing >= 0 && fields.includes('expected')) fields[doing] = 'steps';
    const expected = keys.filter((_, at) => fields[at] === 'expected');
    // Where nothing else names a case, its objective does.
    const isUnnamed =
      !fields.includes('title') && keys.some((key, at) => fields[at] === 'steps' && !/^step$|^action$/.test(key));
    const objective = isUnnamed
      ? keys.findIndex((key, at) => fields[at] === 'description' && /^test|objective|purpose/.test(key))
      : -1;
    // In a table of one case's steps, an id only numbers them.
    const isOfCases = fields.some(
      (field, at) => /^(title|description|preconditions)$/.test(field ?? '') || keys[at]!.endsWith('steps'),
    );
    this.fields = fields.map((field, at) => {
      const key = keys[at] ?? '';
      if (field === 'id' && key === 'id' && !isOfCases) return 'number';
      if (at === objective) return 'title';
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
    const rank = (at: number): number =>
      (BEST[this.fields[at] ?? 'aside'] ?? [])
        .map((best) => best.test(keys[at] ?? ''))
        .concat(true)
        .indexOf(true);
    for (const at of [...names.keys()].sort((a, b) => rank(a) - rank(b)))
      this.byField.set(this.fields[at], [...this.of(this.fields[at]), at]);
  }

  static inRow(cells: string[]): Columns | undefined {
    const filled = cells.filter(Boolean);
    if (
      filled.length < 2 ||
      cells.length > 1000 ||
      !filled.some((name) => /^(steps|expected)$/.test(fieldNamed(name) ?? ''))
    )
      return undefined;
    // A form's row, such as `Steps | Reload | Expected | It loads`, alternates labels and values.
    if (filled.length % 2 === 0 && filled.every((text, at) => (fieldNamed(text) === undefined) === (at % 2 === 1)))
      return undefined;
    const columns = new Columns(cells);
    const known = new Set(columns.fields.filter((field) => field && field !== 'aside')).size;
    const saysWhatToDo = columns.has('steps') || columns.has('description') || columns.has('title');
    return saysWhatToDo && (known >= 2 || columns.of('steps').length >= 2) ? columns : undefined;
  }

  of(field: Field | undefined): number[] {
    return this.byField.get(field) ?? [];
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

  named(pattern: RegExp): number {
    return this.names.findIndex((name) => pattern.test(squash(name)));
  }

  /** The filled cells of a row that hold the field, best first. */
  values(cells: string[], field: Field): string[] {
    return this.of(field).flatMap((at) => cells[at] || []);
  }
}
