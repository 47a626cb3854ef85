import { isBlank, isRunResultUnder } from '../cases/names.js';
import { looksLikeAction } from '../cases/wording.js';
import { type Columns, isCode } from './columns.js';

const STEP_NUMBER = /^(?:step\s*)?#?(\d+)(?:\.\d+)*[.)]?$/i;

interface Told {
  action: string;
  data: string;
  /** The row's description, if it went into the step. */
  description?: string;
}

interface RowStep extends Told {
  /** Each cell of steps that is more than a number, best first. */
  actions: string[];
  expected: string;
  number: number | undefined;
}

/** Finds in each row of a table what to do, with what, and what must follow. */
export class RowSteps {
  /** The column that held the last action, and the last number that a column of steps gave a row. */
  private actionColumn: number | undefined;
  private count = 0;

  constructor(
    private readonly columns: Columns,
    private readonly hasSeries: boolean,
  ) {}

  read(cells: string[]): RowStep {
    const { columns } = this;
    const [counter] = columns.of('steps').filter((at) => this.countsSteps(cells, at));
    const number = [cells[counter ?? -1] ?? '', ...columns.values(cells, 'number')]
      .map((text) => STEP_NUMBER.exec(text)?.[1])
      .find(Boolean);
    const actionColumns = columns.of('steps').filter((at) => cells[at] && at !== counter);
    const actions = actionColumns.map((at) => cells[at]!);
    this.actionColumn = actionColumns[0] ?? this.actionColumn;
    if (counter !== undefined) this.count = Number(number);
    const isNumberOnly =
      actions.length === 0 && columns.values(cells, 'steps').length > 0 && columns.of('steps').length === 1;
    const results = columns
      .of('expected')
      .filter((at) => cells[at] && !isRunResultUnder(columns.names[at]!, cells[at]))
      .map((at) => columns.resultIn(cells, at));
    const expected = [...new Set(results)].join('\n');
    const { action, data, description } = this.toldIn(cells, actions[0], isNumberOnly);
    return { action, data, description, actions, expected, number: number === undefined ? undefined : Number(number) };
  }

  /** With no column of actions, the description says what to do, or else the title or the row's inputs do. */
  private toldIn(cells: string[], written: string | undefined, isNumberOnly: boolean): Told {
    const { columns } = this;
    const data = columns.values(cells, 'data');
    const inputs = columns.inputs.filter((at) => !isBlank(cells[at] ?? ''));
    const named = inputs.map((at) => `${columns.names[at]}: ${cells[at]}`);
    const [description] = columns.values(cells, 'description');
    if (columns.has('steps') && !isNumberOnly) {
      const details = written && columns.describesEachStep ? description : undefined;
      // A column of its own may hold each step's keyword.
      const keyword = written && cells.find((text) => /^(?:given|when|then|and|but)$/i.test(text));
      const action = keyword && keyword !== written ? `${keyword} ${written}` : (written ?? '');
      return { action, data: [...(details ? [details] : []), ...data, ...named].join('\n'), description: details };
    }
    const title = columns.values(cells, 'title').find((text) => !isBlank(text));
    const action = description ?? ((isNumberOnly || isCode(title ?? '')) && inputs.length > 0 ? undefined : title);
    if (action) return { action, data: [...data, ...named].join('\n'), description };
    const worded = inputs.find((at) => looksLikeAction(cells[at]!) || /^\p{L}+ \p{L}+ \p{L}/u.test(cells[at]!));
    if (worded === undefined) return { action: named.join(', '), data: data.join('\n') };
    return { action: cells[worded]!, data: [...data, ...named.filter((_, at) => inputs[at] !== worded)].join('\n') };
  }

  /** Whether a cell under "Step" only numbers its row. Where the actions stand, `42` is one of them. */
  private countsSteps(cells: string[], at: number): boolean {
    const { columns, actionColumn } = this;
    const [, number] = STEP_NUMBER.exec(cells[at] ?? '') ?? [];
    if (!number || this.hasSeries) return false;
    const all = columns.of('steps');
    if (all.length > 1)
      return at !== (actionColumn ?? all[0]) || all.some((other) => cells[other] && !STEP_NUMBER.test(cells[other]));
    const counts = Number(number) <= 1 || [0, 1].includes(Number(number) - this.count);
    const isDescribed =
      columns.values(cells, 'description').length > 0 || columns.inputs.some((input) => input > at && cells[input]);
    if (actionColumn !== undefined) return counts && isDescribed;
    return isDescribed || (counts && !columns.of('title').some((title) => title < at));
  }
}
