import { DomUtils, parseDocument } from 'htmlparser2';
import { format, isDateFormat } from 'numfmt';
import readWorkbook from 'read-excel-file/node';
import type { InputLimits } from '../../domain/common/input-limits.js';
import { requireMemory } from '../cases/refusals.js';
import { TableReader } from '../tables/table-reader.js';
import { pack, unpackXml } from './archive.js';
import { cellText } from '../tables/rich-text.js';
import type { ProseReader, Reader, Source } from './source.js';

const FILLED_CELL = /<(?:\w+:)?c\s[^<>]*?\br="([A-Z]+)(\d+)"[^<>]*(?<!\/)>/g;
const ERROR_TYPE = /(?<=<(?:\w+:)?c\s[^<>]{0,99})t="e"/g;
const NUMBER_CELL = /<c (r="\w+") s="(\d+)"(?: t="n")?>(?:<f[^<>]*>(?:[^<]*<\/f>)?)?<v>([^<]+)<\/v>/g;
const BUILT_IN_FORMATS = { 1: '0', 2: '0.00', 3: '#,##0', 4: '#,##0.00', 9: '0%', 10: '0.00%' };

async function sheetsOf(source: Source, limits: InputLimits): ReturnType<typeof readWorkbook<number>> {
  const parts = await unpackXml(source, limits, 8);
  const formats = numberFormats(parts.get('xl/styles.xml')?.toString() ?? '');
  for (const [name, part] of parts) {
    if (!name.includes('sheet')) continue;
    const xml = part.toString();
    requireMemory(source.name, gridBytes(xml));
    parts.set(name, Buffer.from(asShown(xml, formats)));
  }
  return readWorkbook(pack(parts));
}

export const readProse: ProseReader = async (source, { limits }) =>
  (await sheetsOf(source, limits)).flatMap(({ sheet, data }) =>
    data.map((row, at) => ({ place: `${sheet} row ${at + 1}`, text: row.map(textOfCell).join(' | ') })),
  );

export const read: Reader = async (source, emit, limits) => {
  for (const { sheet, data } of await sheetsOf(source, limits)) {
    emit({
      kind: 'group',
      level: 1,
      text: /^(sheet|tabelle|feuil|hoja)\s*\d*$/i.test(sheet) ? '' : sheet,
      place: sheet,
    });
    const table = new TableReader(emit);
    data.forEach((row, at) => table.read(row.map(textOfCell), `${sheet} row ${at + 1}`));
  }
};

/** The library fills in the whole rectangle up to the last cell, however few cells there are. */
function gridBytes(xml: string): number {
  let [rows, columns] = [0, 0];
  for (const [, letters = '', row] of xml.matchAll(FILLED_CELL)) {
    rows = Math.max(rows, Number(row));
    columns = Math.max(
      columns,
      [...letters].reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0),
    );
  }
  return rows * (columns * 16 + 200);
}

/** The number format of each cell style, dates aside. */
function numberFormats(styles: string): (string | undefined)[] {
  const document = parseDocument(styles, { xmlMode: true });
  const codes = new Map<string | undefined, string | undefined>(Object.entries(BUILT_IN_FORMATS));
  for (const { attribs } of DomUtils.getElementsByTagName('numFmt', document))
    codes.set(attribs.numFmtId, attribs.formatCode);
  return DomUtils.getElementsByTagName('xf', DomUtils.getElementsByTagName('cellXfs', document))
    .map(({ attribs }) => codes.get(attribs.numFmtId))
    .map((code) => (code && !isDateFormat(code) ? code : undefined));
}

/** The library would read `#NAME?` as an empty cell, `10%` as 0.1 and `007` as 7, so such cells become the text that Excel shows. */
function asShown(xml: string, formats: (string | undefined)[]): string {
  return xml
    .replace(ERROR_TYPE, 't="str"')
    .replace(NUMBER_CELL, (cell, address: string, style: string, value: string) => {
      const code = formats[Number(style)];
      if (!code) return cell;
      const shown = format(code, Number(value), { throws: false }).replace(/[&<]/g, (sign) =>
        sign === '&' ? '&amp;' : '&lt;',
      );
      return `<c ${address} t="str"><v>${shown}</v>`;
    });
}

function textOfCell(value: unknown): string {
  if (value instanceof Date)
    return value
      .toISOString()
      .replace(/^1899-12-3\dT|T00:00:00.000Z|:00.000Z|.000Z/g, '')
      .replace('T', ' ');
  // Excel shows 15 digits, and stores 0.3 as 0.30000000000000004.
  if (typeof value === 'number') return String(Number(value.toPrecision(15)));
  if (typeof value === 'boolean') return String(value).toUpperCase();
  return typeof value === 'string' ? cellText(value) : '';
}
