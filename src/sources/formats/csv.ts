import { parse } from 'csv-parse/sync';
import { excerpt } from '../cases/block.js';
import { fieldNamed, isList } from '../cases/names.js';
import type { Columns } from '../tables/columns.js';
import { TableReader } from '../tables/table-reader.js';
import { cellText } from '../tables/rich-text.js';
import { type Reader, textOf } from './source.js';

/** The separator under which the top of the file has the most known column names. */
function separatorOf(text: string): string {
  const lines = text.slice(0, 20_000).split('\n', 50);
  const known = (separator: string): number =>
    Math.max(
      ...lines.map(
        (line) =>
          line.split(separator).filter((name) => fieldNamed(name.replaceAll('"', ''))).length -
          Number(!line.includes(separator)),
      ),
    );
  return [';', '\t', '|'].reduce((best, separator) => (known(separator) > known(best) ? separator : best), ',');
}

/** The number of the item in a text's last line, if it has one. */
const lastItemIn = (text = ''): number =>
  Number(/^(\d{1,2})[.)、] ?\D/.exec(text.slice(text.lastIndexOf('\n') + 1))?.[1]);

/** A list that has no quotes around it breaks its row at each item. This gives the row with the next of them. */
function rejoined(above: string[], [item = '', ...rest]: string[], columns: Columns): string[] | undefined {
  const isNext = lastItemIn(item) === lastItemIn(above.at(-1)) + 1;
  if (!isNext || isList(columns.fields[0]) || above.length + rest.length > columns.names.length) return undefined;
  return [...above.slice(0, -1), `${above.at(-1)}\n${item}`, ...rest];
}

export const read: Reader = (source, emit) => {
  const text = textOf(source, emit);
  const table = new TableReader(emit);
  const [directive, stated] = /^"?sep=(.)"?\n/i.exec(text) ?? [''];
  const delimiter = stated ?? separatorOf(text);
  let row = 0;
  // Where separators have no space after them, one that has may belong to a sentence.
  const sentence = new RegExp(
    `[\\p{L}\\d]{1,20}[${delimiter === ';' ? ';' : ','}] (?:[\\p{Ll}\\d][\\p{L}\\d.]{0,20}|[\\p{L} ]{1,20}:(?= ))`,
    'u',
  );
  const unquoted = (raw: string): string => raw.replace(/"[^"]*"/g, '"');
  const mayBeCut = ',;'.includes(delimiter) && sentence.test(unquoted(text));
  // Such a cell ends only at the quote that opens a later one.
  const runsOn = new RegExp(`^"(?:[^"\\n]|"")*\\n(?:[^"]|"")*?[${delimiter.replace(/[\\^\]]/, '\\$&')}]"`);
  let isSpaced = false;
  /** A row that ends in an item of a list, which the next row may go on with. */
  let held: { cells: string[]; place: string } | undefined;
  const release = (): void => {
    if (held) table.read(held.cells.map(cellText), held.place);
    held = undefined;
  };
  parse(text.slice(directive.length), {
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    // People type `Click "Save"` into a cell that is not quoted.
    relax_quotes: true,
    ltrim: true,
    raw: mayBeCut,
    on_record: (record: string[] | { record: string[]; raw: string }) => {
      const [cells, raw] = 'raw' in record ? [record.record, unquoted(record.raw)] : [record, ''];
      row++;
      const whole = held && rejoined(held.cells, cells, table.columns!);
      if (!whole) release();
      if (cells.some((cell) => cell.startsWith('"') && runsOn.test(cell)))
        throw new Error(`row ${row} has a quote that is not closed, so it runs into the rows below.`);
      if (table.overflows(cells))
        throw new Error(
          `row ${row} has more cells than the header. Put quotes around text that holds ${JSON.stringify(delimiter)}.`,
        );
      const { columns } = table;
      const [cut] = (columns && !isSpaced && sentence.exec(raw)) || [];
      if (cut) {
        const message = `${excerpt(cut)} was parted into two cells. If it is one text, put quotes around its cell.`;
        emit({ kind: 'warning', place: `row ${row}`, message });
      }
      held = { cells: whole ?? cells, place: held?.place ?? `row ${row}` };
      if (!columns || !lastItemIn(cells.at(-1))) release();
      if (table.columns !== columns) isSpaced = raw.includes(`${delimiter} `);
      return null;
    },
  });
  release();
  table.end();
};
