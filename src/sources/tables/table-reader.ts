import { type Emit, unused } from '../cases/block.js';
import { linesOf, readLine } from '../cases/lines.js';
import { withPlainSpaces } from '../cases/typed-text.js';
import { type Field, fieldNamed, isList, labelOf, squash } from '../cases/names.js';
import { looksLikeAction } from '../cases/wording.js';
import { CaseRows } from './case-rows.js';
import { emitSteps } from './cell-steps.js';
import { Columns } from './columns.js';

/** Labels that end a table of steps, when one of them begins a row. */
const AFTER_STEPS = new Set<Field | undefined>([
  'id',
  'title',
  'preconditions',
  'postconditions',
  'passCriteria',
  'failCriteria',
]);

/** The labels that an empty form has side by side are no values. */
const mayBeValue = (text: string): boolean =>
  text !== '' && !/^actual|^pass\W*fail|:$/i.test(text) && !isList(fieldNamed(text)) && fieldNamed(text) !== 'data';

/** Reads the rows of a table or a sheet, whatever its format: rows under a header, and a form's labels and values. */
export class TableReader {
  private rows: CaseRows | undefined;
  /** The label over each column, or beside the last value, for values that stand in later rows. */
  private labels: (Field | undefined)[] = [];

  /** A row such as `Expected | Version` is two labels if values stand under it, and otherwise a label and its value. */
  private undecided: (() => void) | undefined;
  /** Whether the last row was a header. */
  private isUnderHeader = false;

  constructor(private readonly emit: Emit) {}

  get columns(): Columns | undefined {
    return this.rows?.columns;
  }

  /** Whether a row has text beyond the last column, as it does when a separator in its text is not quoted. */
  overflows(cells: string[]): boolean {
    return this.rows !== undefined && cells.slice(this.rows.columns.names.length).some((text) => text.trim());
  }

  read(raw: string[], place: string): void {
    const cells = raw.map((text) => withPlainSpaces(text.replace(/\r\n?/g, '\n')).trim());
    const filled = cells.filter(Boolean);
    const [first] = filled;
    if (first === undefined) return;
    const above = this.isUnderHeader ? this.rows!.columns.names : [];
    this.isUnderHeader = false;
    // A header may take two rows, where "Steps" spans "Action" and "Expected result".
    const parts = cells.map((text, at) => above.length > 0 && !above[at] && fieldNamed(text));
    if (parts.some((field) => field === 'steps' || field === 'expected') && filled.filter(fieldNamed).length > 1) {
      const names = Array.from(
        { length: Math.max(above.length, cells.length) },
        (_, at) => cells[at] || above[at] || '',
      );
      this.rows = new CaseRows(new Columns(names), this.emit);
      return;
    }
    if (this.rows) {
      const { columns } = this.rows;
      const at = cells.indexOf(first);
      if (
        filled.length > 1 &&
        cells.every((text, column) => squash(text.slice(0, 99)) === squash(columns.names[column] ?? ''))
      )
        return;
      const isLabel =
        !columns.has('title') && AFTER_STEPS.has(labelOf(first)?.field) && columns.fields[at] !== 'description';
      const isHeader = filled.length > 1 && filled.every((text) => fieldNamed(text)) && Columns.inRow(cells);
      const isBanner =
        filled.length === 1 &&
        at === 0 &&
        !columns.has('title') &&
        !columns.has('id') &&
        /^(?:test ?case|TC)\W*\d/i.test(first);
      if (isBanner) return this.emit(readLine(first, place, 'gap'));
      if (!isLabel && !isHeader) return this.rows.read(cells, place);
    }
    const columns = Columns.inRow(cells);
    this.rows = columns && new CaseRows(columns, this.emit);
    this.isUnderHeader = columns !== undefined;
    if (!columns) return this.readForm(cells, place);
    this.end();
    this.labels = [];
  }

  end(): void {
    this.undecided?.();
    this.undecided = undefined;
  }

  private readForm(cells: string[], place: string): void {
    const fields = cells.map((text) => (labelOf(text)?.value === '' ? fieldNamed(text) : undefined));
    const isNumbering = (text: string): boolean => !/\D/.test(text) || fieldNamed(text) === 'number';
    const start = fields.findIndex(Boolean);
    // One pair that is not known, such as `Build | 7`, may come before the first label.
    const leading = cells.slice(0, start).filter((text) => !isNumbering(text)).length;
    const filled = cells.filter(Boolean);
    if (start >= 0 && (leading === 0 || (leading === 2 && filled.length > 3))) {
      const hasValues = cells.some((text, at) => text && !fields[at] && fieldNamed(text) !== 'number');
      this.end();
      this.labels = hasValues ? [] : fields;
      if (hasValues) this.readPairs(cells, fields, place);
      else if (filled.length === 2 && isList(fields[start]) && mayBeValue(cells[start + 1] ?? ''))
        this.undecided = () => this.emitField(fields[start]!, cells[start + 1]!, place, cells[start]!);
    } else if (
      cells.some((text, at) => text && this.labels[at]) &&
      cells.every((text, at) => this.labels[at] ?? isNumbering(text))
    ) {
      this.undecided = undefined;
      this.labels.forEach((field, at) => field && cells[at] && this.emitField(field, cells[at], place, ''));
      this.labels = this.labels.map((field) => (isList(field) || field === 'data' ? field : undefined));
    } else {
      this.end();
      this.labels = [];
      if (filled.length === 1 || filled.some((text) => labelOf(text)?.value))
        for (const text of filled) linesOf(text, place).forEach(this.emit);
      else {
        const text = cells.join(' | ');
        this.emit({ ...readLine('', place, 'break'), text, literal: true });
        // The first of some numbered sentences may be a step in any language.
        const isFirst = /^1\.?$/.test(filled[0]!) && filled.length > 2 && /\p{L} \p{L}/u.test(filled[1]!);
        if (isFirst || (/^\d+\.?$/.test(filled[0]!) && looksLikeAction(filled[1]!))) this.emit(unused({ text, place }));
      }
    }
  }

  private readPairs(cells: string[], fields: (Field | undefined)[], place: string): void {
    if (
      fields.filter(Boolean).length === 1 &&
      fields.includes('steps') &&
      cells.filter((text) => /^1[.)] /.test(text)).length > 1
    )
      throw new Error(`${place} has the steps of several cases side by side. Give each case a row, not a column.`);
    let field: Field | undefined;
    let label = '';
    cells.forEach((text, at) => {
      if (fields[at]) [field, label] = [fields[at], text];
      else if (text && field) {
        this.emitField(field, text, place, label);
        // A list may go on in the next cell or the next row.
        if (isList(field)) this.labels[at] = field;
        else field = undefined;
      }
    });
  }

  private emitField(field: Field, text: string, place: string, label: string): void {
    const row = label ? `${label} | ${text}` : undefined;
    if (field === 'steps') emitSteps({ action: text, expected: '', data: '', place }, this.emit);
    else if (field === 'data' || field === 'aside')
      this.emit({
        kind: 'field',
        field: 'description',
        text: label ? `${label.replace(/:$/, '')}: ${text}` : text,
        place,
        row,
      });
    else this.emit({ kind: 'field', field, text, place, row });
  }
}
