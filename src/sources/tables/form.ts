import { type Emit, type Slot, unused } from '../cases/block.js';
import { linesOf, readLine } from '../cases/lines.js';
import { type Field, fieldNamed, isList, labelOf } from '../cases/names.js';
import { looksLikeAction, looksLikeStep } from '../cases/wording.js';
import { withListBroken } from './cell-lists.js';
import { emitSteps } from './cell-steps.js';
import { resultsAmong } from './column-names.js';
import { slotOf } from './slots.js';
import { isWholeList } from './untitled-rows.js';

/** The labels that an empty form has side by side are no values. */
const mayBeValue = (text: string): boolean =>
  text !== '' && !/^actual|^pass\W*fail|:$/i.test(text) && !isList(fieldNamed(text)) && fieldNamed(text) !== 'data';

const isNumbering = (text: string): boolean => !/\D/.test(text) || fieldNamed(text) === 'number';

/** The rows of a table that stand under no header: labels beside or above their values, and loose text. */
export class Form {
  /** The label over each column, or beside the last value, for values that stand in later rows. */
  private labels: (Field | undefined)[] = [];
  /** A row such as `Expected | Version` is two labels if values stand under it, and otherwise a label and its value. */
  private undecided: (() => void) | undefined;
  /** A cell of steps waits for results that may be numbered like them. */
  private steps: { action: string; place: string } | undefined;
  private readonly slots = new Map<string, Slot>();
  private hasParts = false;

  constructor(private readonly emit: Emit) {}

  forgetLabels(): void {
    this.labels = [];
  }

  end(): void {
    this.decide();
    this.endSteps();
  }

  private decide(): void {
    const { undecided } = this;
    this.undecided = undefined;
    undecided?.();
  }

  private endSteps(expected = ''): void {
    if (this.steps) emitSteps({ ...this.steps, expected, data: '' }, this.emit);
    this.steps = undefined;
  }

  read(cells: string[], place: string): void {
    const fields = cells.map((text) => (labelOf(text)?.value === '' ? fieldNamed(text) : undefined));
    this.note(cells, fields, place);
    const start = fields.findIndex(Boolean);
    // One pair that is not known, such as `Build | 7`, may come before the first label.
    const leading = cells.slice(0, start).filter((text) => !isNumbering(text)).length;
    const filled = cells.filter(Boolean);
    if (start >= 0 && (leading === 0 || (leading === 2 && filled.length > 3))) {
      const hasValues = cells.some((text, at) => text && !fields[at] && fieldNamed(text) !== 'number');
      if (hasValues) this.decide();
      else this.end();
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
      else this.readLoose(cells, filled, place);
    }
  }

  /** A form's values are accounted for here, by their labels. The rows of any other table are accounted for as lines. */
  private note(cells: string[], fields: (Field | undefined)[], place: string): void {
    this.hasParts ||= fields.some(isList);
    const isOpening = this.slots.size === 0 && cells.filter(Boolean).length === 1;
    if (!this.hasParts && !isOpening && !fields.some(Boolean)) return;
    const [first, second] = cells.flatMap((text, at) => (text ? at : []));
    // In a form, a short first cell is a label, known or not.
    const isPair = this.hasParts && second !== undefined && /^\p{L}.{0,29}$/u.test(cells[first!]!);
    let label = '';
    const slots = cells.map((text, at) => {
      const key = label || place;
      const slot =
        this.slots.get(key) ?? slotOf(label ? 'label' : 'row', label, label ? fieldNamed(label) : 'description');
      this.slots.set(key, slot);
      if (text) label = fields[at] || (isPair && at === first) ? text : '';
      return slot;
    });
    this.emit({
      kind: 'values',
      texts: cells.map((text, at) => (fields[at] || isNumbering(text) ? '' : text)),
      slots,
      place,
    });
  }

  private readLoose(cells: string[], filled: string[], place: string): void {
    const text = cells.join(' | ');
    // A tally of a module's tests is no step, though it begins with "Login".
    if (filled.length > 3 && filled.slice(1).every((cell) => /^[\d.,%]+$/.test(cell)) && !filled[0]!.includes(' '))
      return this.emit({ kind: 'field', field: 'description', text, place, row: text });
    // The first of some numbered sentences may be a step in any language.
    const isFirst = /^1\.?$/.test(filled[0]!) && filled.length > 2 && /\p{L} \p{L}/u.test(filled[1]!);
    const isNumbered = /^\d+\.?$/.test(filled[0]!) && looksLikeAction(filled[1]!);
    const hasItem = filled.some((cell) => /^\d+[.)]/.test(cell) && looksLikeStep(readLine(cell, place, 'gap').text));
    const mayBeStep = isFirst || isNumbered || hasItem;
    const headsResults = !mayBeStep && resultsAmong(filled) > 0;
    this.emit({ ...readLine('', place, 'break'), text, literal: true, headsResults });
    if (mayBeStep) this.emit(unused({ text, place }));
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
    if (field === 'expected' && this.steps && (isWholeList(text) || text.includes('\n'))) return this.endSteps(text);
    if (field !== 'data') this.endSteps();
    if (field === 'steps') this.steps = { action: text, place };
    else if (field === 'data' || field === 'aside')
      this.emit({
        kind: 'field',
        field: 'description',
        text: label ? `${label.replace(/:$/, '')}: ${text}` : text,
        place,
        row,
      });
    else this.emit({ kind: 'field', field, text: isList(field) ? withListBroken(text) : text, place, row });
  }
}
