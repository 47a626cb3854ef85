import { posix } from 'node:path';
import { DomUtils, type Handler } from 'htmlparser2';
import { format, isDateFormat } from 'numfmt';
import { requireMemory, tooLarge } from '../cases/refusals.js';
import type { Archive } from './archive.js';

type Attributes = Record<string, string | undefined>;
type Element = ReturnType<typeof DomUtils.getElementsByTagName>[number];

/** A row or a shared string, as its XML has it. */
interface Stored {
  number: number;
  cells: { column: number; type?: string; style?: string; text: string; formula?: string; isStruck?: boolean }[];
}

export interface SheetRow {
  readonly number: number;
  /** As Excel shows them. */
  readonly cells: string[];
  /** The first of them that is struck out, wholly or in part. */
  readonly struck: string | undefined;
}

const BUILT_IN_FORMATS = { 1: '0', 2: '0.00', 3: '#,##0', 4: '#,##0.00', 9: '0%', 10: '0.00%' };
const BUILT_IN_DATES = /^(?:1[4-9]|2[0-27-9]|3[0-6]|4[5-7]|5[0-8])$/;
const DAYS_FROM_1900_TO_1904 = 1462;
const DAYS_FROM_1900_TO_1970 = 25_569;
const COLUMNS = 16_384;
/** A row is as wide as its last cell is far out, however few cells it has. */
const MOST_CELLS = 50_000_000;
const MERGED_DOWN = /<(?:\w+:)?mergeCell ref="([A-Z]+)(\d+):[A-Z]+(?!\2")(\d+)"/g;

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);
export const all = (name: string, within: Parameters<typeof DomUtils.getElementsByTagName>[1]): Element[] =>
  DomUtils.getElementsByTagName((tag) => localName(tag) === name, within);

const isOn = (value = '1'): boolean => /^(?:1|true)$/.test(value);

function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at++) column = column * 26 + address.charCodeAt(at) - 64;
  return column - 1;
}

/** Gathers a sheet's rows, or the shared strings as rows of one cell. */
class StoredRows implements Partial<Handler> {
  readonly done: Stored[] = [];
  private row: Stored = { number: 0, cells: [] };
  private isText = false;
  private isFormula = false;
  private isPhonetic = false;

  onopentag(tag: string, { r, t, s, val }: Attributes): void {
    const name = localName(tag);
    if (name === 'row' || name === 'si') this.row = { number: Number(r ?? this.row.number + 1), cells: [] };
    if (name === 'c' || name === 'si') {
      const column = r ? columnOf(r) : (this.row.cells.at(-1)?.column ?? -1) + 1;
      if (column < 0 || column >= COLUMNS) throw new Error(`it is damaged at row ${this.row.number}. Save it again.`);
      this.row.cells.push({ column, type: t, style: s, text: '' });
    }
    if (name === 'strike' && isOn(val) && this.row.cells.length > 0) this.row.cells.at(-1)!.isStruck = true;
    this.isFormula = name === 'f';
    this.isPhonetic ||= name === 'rPh';
    this.isText = (name === 'v' || name === 't') && !this.isPhonetic;
  }

  ontext(text: string): void {
    const cell = this.row.cells.at(-1);
    if (this.isText && cell) cell.text += text;
    // Excel keeps each formula's value, and gives an empty text a type. Other programs may keep neither.
    if (this.isFormula && cell && cell.type !== 'str') cell.formula = (cell.formula ?? '=') + text;
  }

  onclosetag(tag: string): void {
    const name = localName(tag);
    this.isText = this.isFormula = false;
    if (name === 'rPh') this.isPhonetic = false;
    if (name === 'row' || name === 'si') this.done.push(this.row);
  }
}

/** Reads sheets row by row. The libraries for this hold all of a workbook before they give its first row. */
export class Workbook {
  private cells = 0;
  private readonly strings: string[] = [];
  private readonly struckStrings = new Set<number>();
  private readonly moreStrings: AsyncGenerator<Stored[]>;

  private constructor(
    private readonly archive: Archive,
    readonly sheets: readonly { readonly name: string; readonly part: string }[],
    stringsPart: string,
    private readonly styles: readonly { format: string | undefined; isStruck: boolean }[],
    private readonly firstDay: number,
  ) {
    requireMemory(archive.name, archive.parts.get(stringsPart)?.uncompressedSize ?? 0);
    this.moreStrings = this.storedIn(stringsPart);
  }

  static async open(archive: Archive): Promise<Workbook> {
    const book = await archive.treeOf('xl/workbook.xml');
    const links = all('Relationship', await archive.treeOf('xl/_rels/workbook.xml.rels')).map(({ attribs }) => attribs);
    const partOf = (isIt: (link: Attributes) => unknown): string =>
      posix.resolve('/xl', links.find(isIt)?.Target ?? '').slice(1);
    const sheets = all('sheet', book).map(({ attribs }) => {
      const id = Object.entries(attribs).find(([name]) => name.endsWith(':id'))?.[1];
      return { name: attribs.name ?? '', part: partOf(({ Id }) => Id === id) };
    });
    if (sheets.length === 0 || sheets.some(({ part }) => !archive.parts.has(part)))
      throw new Error('it is not a whole Excel workbook. Save it again from Excel.');
    const styles = await archive.treeOf('xl/styles.xml');
    const codes = new Map<string | undefined, string | undefined>(Object.entries(BUILT_IN_FORMATS));
    for (const { attribs } of all('numFmt', styles)) codes.set(attribs.numFmtId, attribs.formatCode);
    const strikes = all('font', all('fonts', styles)).map((font) =>
      all('strike', font).some(({ attribs }) => isOn(attribs.val)),
    );
    const formats = all('xf', all('cellXfs', styles)).map(({ attribs: { numFmtId = '', fontId } }) => ({
      format: codes.get(numFmtId) ?? (BUILT_IN_DATES.test(numFmtId) ? 'd' : undefined),
      isStruck: strikes[Number(fontId)] === true,
    }));
    const isFrom1904 = isOn(all('workbookPr', book)[0]?.attribs.date1904 ?? '');
    const strings = partOf(({ Type }) => Type?.endsWith('/sharedStrings'));
    return new Workbook(archive, sheets, strings, formats, isFrom1904 ? DAYS_FROM_1900_TO_1904 : 0);
  }

  async *rowsOf(part: string): AsyncGenerator<SheetRow> {
    for await (const rows of this.storedIn(part))
      for (const { number, cells } of rows) {
        const shown: string[] = [];
        let struck: string | undefined;
        for (const cell of cells.filter(({ text, formula }) => text || formula)) {
          const index = cell.type === 's' ? Number(cell.text) : -1;
          const text = cell.type === 's' ? (this.strings[index] ?? (await this.stringAt(index))) : this.shown(cell);
          if (cell.isStruck || this.struckStrings.has(index) || this.styles[Number(cell.style)]?.isStruck)
            struck ??= text;
          while (shown.length < cell.column) shown.push('');
          shown[cell.column] = text.replace(/_x([\dA-F]{4})_/g, (_, code: string) =>
            String.fromCharCode(parseInt(code, 16)),
          );
        }
        if ((this.cells += shown.length) > MOST_CELLS)
          throw tooLarge(this.archive.name, `spans more than ${MOST_CELLS} cells`);
        if (shown.length > 0) yield { number, cells: shown, struck };
      }
  }

  /** The last row of each cell that is merged with those below it, by its own row and column. They follow the rows. */
  async mergedDownIn(part: string): Promise<Map<number, Map<number, number>>> {
    const merged = new Map<number, Map<number, number>>();
    let rest = '';
    for await (const chunk of this.archive.chunksOf(part)) {
      const text = rest + chunk;
      rest = text.slice(-60);
      if (!text.includes('mergeCell')) continue;
      for (const [, letters, first, last] of text.matchAll(MERGED_DOWN))
        merged.set(
          Number(first),
          (merged.get(Number(first)) ?? new Map<number, number>()).set(columnOf(letters!), Number(last)),
        );
    }
    return merged;
  }

  private async *storedIn(part: string): AsyncGenerator<Stored[]> {
    const rows = new StoredRows();
    const pieces = this.archive.feed(part, rows);
    while (!(await pieces.next()).done) yield rows.done.splice(0);
  }

  /** They mostly stand in the order of their use, so they are read only as far as is needed. */
  private async stringAt(index: number): Promise<string> {
    while (this.strings[index] === undefined) {
      const more = await this.moreStrings.next();
      if (more.done) throw new Error('a cell names a text that it does not hold. Save it again from Excel.');
      for (const { cells } of more.value) {
        if (cells[0]!.isStruck) this.struckStrings.add(this.strings.length);
        this.strings.push(cells[0]!.text);
      }
    }
    return this.strings[index];
  }

  /** A part's checksum is known only at its end. */
  async finish(): Promise<void> {
    while (!(await this.moreStrings.next()).done);
  }

  private shown({ type = 'n', style, text, formula }: Stored['cells'][number]): string {
    if (formula && !text) return formula;
    if (type === 'b') return text === '1' ? 'TRUE' : 'FALSE';
    if (type === 'd') return text.replace(/T00:00:00.*|(?::00)?(?:\.0+)?Z?$/, '').replace('T', ' ');
    if (type !== 'n') return text;
    const [value, code] = [Number(text), this.styles[Number(style ?? 0)]?.format];
    // Excel shows 15 digits, and stores 0.3 as 0.30000000000000004.
    if (!code || /^general$/i.test(code)) return String(Number(value.toPrecision(15)));
    if (!isDateFormat(code)) return format(code, value, { throws: false });
    const seconds = Math.round((value + this.firstDay - DAYS_FROM_1900_TO_1970) * 86_400);
    return this.shown({ column: 0, type: 'd', text: new Date(seconds * 1000).toISOString() }).slice(value < 1 ? 11 : 0);
  }
}
