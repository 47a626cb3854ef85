import { parse } from 'csv-parse/sync';
import { fieldNamed } from '../cases/names.js';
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

export const read: Reader = (source, emit) => {
  const text = textOf(source, emit);
  const table = new TableReader(emit);
  const [directive, stated] = /^"?sep=(.)"?\n/i.exec(text) ?? [''];
  const delimiter = stated ?? separatorOf(text);
  let row = 0;
  parse(text.slice(directive.length), {
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    // People type `Click "Save"` into a cell that is not quoted.
    relax_quotes: true,
    ltrim: true,
    on_record: (cells: string[]) => {
      row++;
      if (table.overflows(cells))
        throw new Error(
          `row ${row} has more cells than the header. Put quotes around text that holds ${JSON.stringify(delimiter)}.`,
        );
      table.read(cells.map(cellText), `row ${row}`);
      return null;
    },
  });
  table.end();
};
