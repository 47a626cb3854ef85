import { type Emit, excerpt, type Slot, unused } from '../cases/block.js';
import { type Field, isBlank } from '../cases/names.js';
import { looksLikeCheck, looksLikeStep } from '../cases/wording.js';
import { azureSteps, holdsAzureSteps } from './azure-steps.js';
import { emitQuotedSteps, emitStep, emitSteps, type StepCells } from './cell-steps.js';
import { withListBroken } from './cell-lists.js';
import { type Columns, ITEM_TYPE } from './columns.js';
import { readSteps, stepsInJson } from './data-steps.js';
import { DataValues } from './data-values.js';
import { fragmentText, unescaped } from './rich-text.js';
import { RowSetups } from './row-setups.js';
import { RowSteps } from './row-steps.js';
import { isWholeList, UntitledRows } from './untitled-rows.js';

const CASE_FIELDS: Field[] = [
  'description',
  'tags',
  'background',
  'preconditions',
  'postconditions',
  'passCriteria',
  'failCriteria',
];
const CASE_KEY = /^(?:\p{L}[\p{L}\d._-]+[-_ ]?|T)?\d+$/u;
/** A run sees only its own case, so it cannot look this up. */
const DITTO = /^(?:(?:same as|as|see) (?:above|previous)|same as \D{1,12}\d+|ditto|idem|〃|同上)\.?$/i;
const TOTAL = /^(?:grand |sub-?)?totals?\b[^\p{L}]*(?:(?:test )?cases|tests)?\W*$/iu;

/** The words of a cell in which a tool keeps its steps as XML, JSON or quoted strings. */
function withoutMarkup(cell: string): string {
  if (!/^[<[]|\\n/.test(cell)) return cell;
  if (holdsAzureSteps(cell))
    return azureSteps(cell, '', () => {})
      .flatMap(Object.values)
      .join('\n');
  return stepsInJson(cell) ? '' : cell.replaceAll('\\n', '\n');
}

/** The rows under a header: a row for each case, a row for each step, or a row for each case followed by its steps. */
export class CaseRows {
  private current:
    { id?: string; title?: string; number: number; said: Set<string>; isWhole: boolean; hasSteps: boolean } | undefined;
  /** Results beside a title and above its steps, which are the whole case's if steps do follow. */
  private readonly opening: StepCells[] = [];
  private readonly rowSteps: RowSteps;
  private readonly rowSetups: RowSetups;
  private readonly untitledRows: UntitledRows;
  /** Whether the table is one of shortcuts, which its first row shows. */
  private listsKeys: boolean | undefined;
  private readonly slots: Slot[];
  /** Xray exports preconditions as rows of their own, which cases name by id. */
  private readonly preconditions = new Map<string, string>();
  private readonly listedValues: DataValues;
  private readonly typeColumn: number;
  private readonly isQase: boolean;
  /** Undoes what the exporting tool did to each cell. */
  private readonly decode: ((cell: string) => string) | undefined;
  private readonly numbersSteps: boolean;
  private readonly series: Columns['series'];

  constructor(
    readonly columns: Columns,
    private readonly emit: Emit,
  ) {
    this.typeColumn = columns.named(ITEM_TYPE);
    this.numbersSteps = columns.numbersSteps;
    this.series = columns.series;
    if (columns.named(/^testscript./) >= 0) this.decode = fragmentText;
    else if (columns.named(/^sectiondepth$/) >= 0) this.decode = unescaped;
    this.rowSteps = new RowSteps(columns, this.series.length > 0);
    this.rowSetups = new RowSetups(columns, emit);
    this.untitledRows = new UntitledRows(columns, emit, {
      read: (cells, place): void => this.readCells(cells, place),
      beginCase: (): void => this.endCase(),
    });
    this.slots = columns.slots;
    this.listedValues = new DataValues(emit);
    this.isQase = columns.named(/^stepsactions$/) >= 0;
  }

  read(given: string[], place: string): void {
    const cells = this.decode ? given.map(this.decode) : given;
    if (this.listsKeys === undefined) {
      this.listsKeys = this.columns.mayListKeys && !CASE_KEY.test(this.columns.values(cells, 'id')[0] ?? '1');
      const message =
        'This table was taken for a list of keys, and kept as text. If its rows are cases, name the column "ID".';
      if (this.listsKeys) this.emit({ kind: 'warning', place, message });
    }
    if (this.listsKeys) this.emit({ kind: 'field', field: 'description', text: cells.join(' | '), place });
    else this.untitledRows.read(cells, place);
    if (!this.listsKeys) this.emit({ kind: 'values', texts: cells.map(withoutMarkup), slots: this.slots, place });
  }

  flush(): void {
    this.untitledRows.flush();
  }

  end(): void {
    this.untitledRows.end();
    this.endCase();
  }

  private readCells(cells: string[], place: string): void {
    if (this.series.length === 0) return this.readRow(cells, place);
    // Each numbered step, with its result, is read as a row of its own. What has no number holds after the last.
    const only = (wanted: number[]): string[] => cells.map((text, at) => (wanted.includes(at) ? text : ''));
    const steps = this.series.map(({ step, expected, data }) => [step, ...expected, ...data]);
    const ofSteps = [...steps.flat(), ...this.columns.of('expected')];
    this.readRow(only([...cells.keys()].filter((at) => !ofSteps.includes(at))), place);
    for (const wanted of [...steps, ofSteps.filter((at) => !steps.flat().includes(at))])
      this.readRow(only(wanted), place);
    if (this.current) this.current.isWhole = true;
  }

  /** A case that has results and no steps only looks. */
  private endCase(): void {
    this.rowSetups.beginCase();
    for (const cells of this.opening.splice(0)) (this.isQase ? emitQuotedSteps : emitStep)(cells, this.emit);
  }

  private emitDataOfCase(data: string, place: string): void {
    if (!isBlank(data)) this.emit({ kind: 'field', field: 'description', text: `Test data: ${data}`, place });
  }

  private readRow(cells: string[], place: string): void {
    const { columns, emit } = this;
    const values = (field: Field): string[] => columns.values(cells, field);
    const type = cells[this.typeColumn] ?? '';
    const ids = columns.idsIn(cells);
    if (/^pre-?condition$/i.test(type)) {
      for (const id of ids) this.preconditions.set(id, values('description')[0] ?? values('title')[0] ?? '');
      return;
    }
    const stepCells = values('steps');
    if (stepCells.length === 0 && /^test ?(?:set|plan|suite|execution)$/i.test(type)) return;
    if (stepCells.length === 0 && TOTAL.test(cells.find(Boolean) ?? ''))
      return emit(unused({ text: cells.filter(Boolean).join(' '), place }));
    const told = this.rowSteps.read(cells);
    const { actions, expected, number } = told;
    let { action, data } = told;
    const [title = columns.hasCaseInEachRow ? actions[0] : undefined] = values('title').filter(
      (text) => !isBlank(text),
    );

    if (/^shared steps?$/i.test(type)) {
      if (!action)
        emit({
          kind: 'warning',
          place,
          message: `The shared steps ${excerpt(title ?? '')} are only named here. Check that they follow.`,
        });
    } else if (!action && !expected && !title && columns.has('title') && !/\d/.test(ids[0] ?? '')) {
      // A banner, or a footer such as a row of totals, whose figures are no step's data.
      if (looksLikeStep(ids[0] ?? '') || (ids[0] && data)) emit(unused({ text: `${ids[0]} ${data}`.trim(), place }));
      if (ids[0]) data = '';
    } else if (
      title &&
      !action &&
      !looksLikeCheck(title) &&
      cells.filter(Boolean).length === 1 &&
      (columns.has('id') || (columns.has('number') && !this.numbersSteps))
    ) {
      // With no id it may head a section. It is a case if steps follow it.
      this.endCase();
      this.current = { title, number: 0, said: new Set(), isWhole: false, hasSteps: false };
      emit({ kind: 'group', level: 7, text: title, place });
    } else if (this.goesOn(ids[0], number ?? 0)) {
      this.current!.number++;
      if (title && title !== this.current!.title) emit({ kind: 'field', field: 'description', text: title, place });
    } else if (this.beginIfNew(ids[0], title, number ?? 0, place, action !== '')) {
      // Test data is kept in the description, whose first line would otherwise become the title.
      if (!title && values('description').length === 0) emit({ kind: 'field', field: 'title', text: ids[0]!, place });
    }

    const { preconditions, setup } = this.rowSetups.read(cells, action, this.current !== undefined, place);
    // A plain action is one step with its setup. A list, or steps in a tool's own markup, come after it.
    if (setup && /^(?:\p{L}.*)?$/u.test(action)) action = `${setup}\n${action}`.trim();
    else if (setup) emitStep({ action: setup, expected: '', data: '', place }, emit);
    for (const field of CASE_FIELDS)
      for (const text of field === 'preconditions' ? preconditions : values(field)) {
        if (text === told.description || this.current?.said.has(field + text)) continue;
        this.current?.said.add(field + text);
        const named =
          field === 'preconditions' ? text.split(';').map((id) => this.preconditions.get(id.trim())) : [undefined];
        emit({
          kind: 'field',
          field,
          text: named.includes(undefined) ? withListBroken(text) : named.join('\n'),
          place,
        });
      }
    if (!action && !expected && this.current?.hasSteps === false) {
      this.emitDataOfCase(data, place);
      data = '';
    }
    const ditto = [action, expected, ...preconditions].find((text) => DITTO.test(text));
    if (ditto) emit({ kind: 'warning', place, message: `${excerpt(ditto)} only points to other text. Copy that in.` });
    if (action && !expected && columns.has('expected') && /\p{L} \p{L}+ /u.test(ids[0] ?? ''))
      emit({
        kind: 'warning',
        place,
        message: `${excerpt(ids[0]!)} was taken for a case. If it only heads some, leave its other cells empty.`,
      });

    if (!action && expected && this.current?.hasSteps === false && this.series.length === 0)
      return void this.opening.push({ action, expected, data, place });
    if (action)
      for (const early of this.opening.splice(0)) {
        emit({ kind: 'field', field: 'passCriteria', text: early.expected, place: early.place });
        this.emitDataOfCase(early.data, early.place);
      }

    const isOneStep =
      action !== told.action || stepCells.length > actions.length || (number !== undefined && this.numbersSteps);
    const listed = stepsInJson(action);
    if (listed) {
      readSteps(listed, place, (block) => emit({ ...block, place }));
      this.listedValues.note(listed, place);
    }
    (this.isQase ? emitQuotedSteps : isOneStep ? emitStep : emitSteps)(
      { action: listed ? '' : action, expected, data, place, isNamedOneStep: !columns.namesSeveralSteps },
      emit,
    );
    if (!this.current) return;
    this.current.isWhole = !isOneStep && isWholeList(action);
    this.current.hasSteps ||= action !== '';
  }

  /** Where cases have ids, a row with none and the next step's number is that step, whatever stands under "Title". */
  private goesOn(id: string | undefined, number: number): boolean {
    const { current } = this;
    if (!this.numbersSteps || id !== undefined || current?.id === undefined) return false;
    return number === current.number + 1 && (number > 1 || !current.hasSteps);
  }

  private beginIfNew(
    id: string | undefined,
    title: string | undefined,
    number: number,
    place: string,
    hasAction: boolean,
  ): boolean {
    const { current, emit } = this;
    const differs = (id !== undefined && id !== current?.id) || (title !== undefined && title !== current?.title);
    // Under one title and no id, a second case shows in its steps counting from the start again.
    const startsAgain =
      title !== undefined &&
      current &&
      (current.isWhole ||
        (number > 0 && number <= current.number) ||
        (!id && this.columns.hasCaseInEachRow) ||
        (!id && !hasAction && current.hasSteps && this.typeColumn >= 0));
    if (differs || startsAgain) {
      this.endCase();
      this.current = { id, title, number, said: new Set(), isWhole: false, hasSteps: false };
      emit({ kind: 'case', text: title?.replace(/\n\s*/g, ' ') ?? '', place });
      if (id) emit({ kind: 'field', field: 'id', text: id, place });
    } else if (current) current.number = number || current.number;
    return this.current !== current;
  }
}
