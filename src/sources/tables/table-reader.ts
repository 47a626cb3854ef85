import type { Emit } from '../cases/block.js';
import { readLine } from '../cases/lines.js';
import { withPlainSpaces } from '../cases/typed-text.js';
import { type Field, fieldNamed, isList, labelOf, squash } from '../cases/names.js';
import { CaseRows } from './case-rows.js';
import { headerOfTwoRows } from './column-names.js';
import { Columns } from './columns.js';
import { Form } from './form.js';
import { slotOf } from './slots.js';

/** Labels that end a table of steps, when one of them begins a row. */
const AFTER_STEPS = new Set<Field | undefined>([
  'id',
  'title',
  'preconditions',
  'postconditions',
  'passCriteria',
  'failCriteria',
]);

/** More than any case has parts. */
const MOST_PARTS = 500;

interface Row {
  cells: string[];
  place: string;
}

/** Reads the rows of a table or a sheet, whatever its format: rows under a header, and a form's labels and values. */
export class TableReader {
  private rows: CaseRows | undefined;
  private readonly form: Form;
  /** Rows that may give each case a column, from the one that names the cases. */
  private across: Row[] = [];
  /** Whether the last row was a header. */
  private isUnderHeader = false;
  /** Where a precondition stood above the first header, and so holds for every case. */
  private sharedSetup: string | undefined;
  private readonly ofNoColumn = slotOf('row', '', 'data');

  constructor(private readonly emit: Emit) {
    this.form = new Form(emit);
  }

  get columns(): Columns | undefined {
    return this.rows?.columns;
  }

  /** Whether a row has text beyond the last column, as it does when a separator in its text is not quoted. */
  overflows(cells: string[]): boolean {
    return this.rows !== undefined && cells.slice(this.rows.columns.names.length).some((text) => text.trim());
  }

  read(raw: string[], place: string): void {
    const cells = raw.map((text) => text && withPlainSpaces(text.replace(/\r\n?/g, '\n')).trim());
    if (cells.some(Boolean) && !this.passOn(cells, place)) this.note(cells, place);
  }

  private note(cells: string[], place: string): void {
    const texts = cells.filter((text) => text && !fieldNamed(text));
    this.emit({ kind: 'values', texts, slots: [this.ofNoColumn], place });
  }

  /** Whether the row went to a reader that accounts for its cells. A header, a banner and a remark do not. */
  private passOn(cells: string[], place: string): boolean {
    const filled = cells.filter(Boolean);
    const first = filled[0]!;
    const above = this.isUnderHeader ? this.rows!.columns.names : [];
    this.isUnderHeader = false;
    const names = above.length > 0 && headerOfTwoRows(above, cells);
    if (names) {
      this.rows = new CaseRows(new Columns(names), this.emit);
      return false;
    }
    if (this.rows) {
      const { columns } = this.rows;
      const at = cells.indexOf(first);
      // Most rows begin with an id or a number, as no header does.
      const mayBeHeader = filled.length > 1 && !/^\S*\d$/.test(first);
      const repeats = (text: string, column: number): boolean =>
        squash(text.slice(0, 99)) === squash(columns.names[column] ?? '');
      if (mayBeHeader && cells.every(repeats)) return false;
      const isLabel =
        !columns.has('title') && AFTER_STEPS.has(labelOf(first)?.field) && columns.fields[at] !== 'description';
      const isHeader = mayBeHeader && filled.every((text) => fieldNamed(text)) && Columns.inRow(cells);
      const isBanner =
        filled.length === 1 &&
        at === 0 &&
        !columns.has('title') &&
        !columns.has('id') &&
        /^(?:test ?case|TC)\W*\d/i.test(first);
      if (isBanner || isLabel || isHeader) this.rows.end();
      if (isBanner) {
        this.emit(readLine(first, place, 'gap'));
        return false;
      }
      const isRemark = (text: string): boolean =>
        /^(?:notes?|comments?|remarks?):|^[^:]{1,30}:$/i.test(text) && labelOf(text)?.field === 'aside';
      if (at === 0 && filled.every(isRemark)) {
        this.flush();
        this.emit({ kind: 'field', field: 'description', text: filled.join(' '), place });
        return false;
      }
      const part =
        filled.length === 1 && columns.has('title') && at === 0 && !isList(columns.fields[at]) && labelOf(first);
      if (
        part &&
        part.value &&
        isList(part.field) &&
        part.field !== 'steps' &&
        (columns.fields[at] !== 'title' || /^(expected|pre|post)/i.test(first))
      ) {
        this.rows.end();
        // Across the table, a precondition is of the cases below it, and a result of the one above.
        if (part.field === 'preconditions') this.beginGroup(place);
        this.emit({ kind: 'field', field: part.field, text: part.value, place });
        return false;
      }
      if (!isLabel && !isHeader) {
        this.rows.read(cells, place);
        return true;
      }
    }
    const columns = Columns.inRow(cells);
    this.rows = columns && new CaseRows(columns, this.emit);
    this.isUnderHeader = columns !== undefined;
    if (!columns) {
      if (labelOf(first)?.field === 'preconditions') this.sharedSetup ??= place;
      this.readOutsideTable({ cells, place });
      return true;
    }
    this.end();
    this.form.forgetLabels();
    return false;
  }

  private beginGroup(place: string): void {
    this.emit({ kind: 'group', level: 7, text: '', place });
    if (!this.sharedSetup) return;
    const message = `The precondition at ${this.sharedSetup} holds here too. If it should not, move it under the header.`;
    this.emit({ kind: 'warning', place, message });
    this.sharedSetup = undefined;
  }

  /** Gives the rows that are held back, before what is nested in the last of them. */
  flush(): void {
    this.rows?.flush();
  }

  end(): void {
    this.rows?.end();
    this.readAcross();
    this.form.end();
  }

  private readOutsideTable(row: Row): void {
    const [label = '', ...values] = row.cells.filter(Boolean);
    if (this.across.length >= MOST_PARTS || this.across[0]?.cells.find(Boolean) === label) this.readAcross();
    const namesCases = values.length > 1 && /^(id|title)$/.test(fieldNamed(label) ?? '') && !values.some(labelOf);
    if (namesCases || this.across.length > 0) this.across.push(row);
    else this.form.read(row.cells, row.place);
  }

  private readAcross(): void {
    const rows = this.across.splice(0);
    const [first] = rows;
    if (!first) return;
    const [start = 0, ...cases] = [...first.cells.keys()].filter((at) => first.cells[at]);
    const column = (at: number): string[] => rows.map(({ cells }) => cells[at] ?? '');
    const columns = Columns.inRow(column(start));
    const steps = rows[columns?.of('steps')[0] ?? -1];
    // Every value must stand under one of the cases.
    const named = new Set([start, ...cases]);
    const isWhole = rows.every(({ cells }) => cells.every((text, at) => !text || named.has(at)));
    if (!isWhole || cases.filter((at) => steps?.cells[at]).length < 2)
      return rows.forEach(({ cells, place }) => this.form.read(cells, place));
    this.form.end();
    const table = new CaseRows(columns!, this.emit);
    // A row with no label goes on with the one above it.
    const parts = column(start);
    for (const at of cases) {
      const cells = column(at);
      for (let row = cells.length - 1; row > 0; row--)
        if (!parts[row]) [cells[row - 1], cells[row]] = [`${cells[row - 1]}\n${cells[row]}`.trim(), ''];
      table.read(cells, `${first.place}, column ${at + 1}`);
    }
    table.end();
    for (const { cells, place } of rows) this.note(cells.slice(start, start + 1), place);
  }
}
