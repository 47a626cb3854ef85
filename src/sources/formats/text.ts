import type { Emit } from '../cases/block.js';
import { readLine, typedHeading } from '../cases/lines.js';
import { withoutColours } from '../cases/typed-text.js';
import { Columns } from '../tables/columns.js';
import { TableReader } from '../tables/table-reader.js';
import { type Reader, textOf } from './source.js';

const cellsOf = (raw: string, separator: string): string[] =>
  (separator === '|' ? raw.trim().replace(/^\||\|$/g, '') : raw).split(separator).map((cell) => cell.trim());

/** Plain text has no marks to drop, but people underline its titles or begin them with `#`, and paste tables into it. */
export function readText(text: string, emit: Emit, firstLine = 1): void {
  const raws = withoutColours(text).split('\n');
  const isRule = (at: number): boolean =>
    /^\s*(?:[-=_*~]{3,}|[|+][-=|+: ]{3,}|-{3,} ?[|+][-|+ ]+)$/.test(raws[at]?.trimEnd() ?? '');
  let table: { reader: TableReader; separator: string } | undefined;
  raws.forEach((raw, at) => {
    const place = `line ${at + firstLine}`;
    if (isRule(at) || !raw.trim()) return;
    // After a gap, a tab may only indent a line.
    const width = raws[at - 1]?.trim() ? 2 : (table?.reader.columns?.names.length ?? 2);
    if (!table || raw.split(table.separator).length < width) {
      const separator = ['\t', '|'].find((each) => raw.includes(each) && Columns.inRow(cellsOf(raw, each)));
      table?.reader.end();
      table = separator ? { reader: new TableReader(emit), separator } : undefined;
    }
    if (table) {
      const cells = cellsOf(raw, table.separator);
      if (table.reader.overflows(cells)) throw new Error(`${place} has more cells than its table's header.`);
      return table.reader.read(cells, place);
    }
    const heading = typedHeading(raw, place);
    const after = raws[at - 1]?.trim() && !isRule(at - 1) ? 'wrap' : 'gap';
    if (heading) emit(heading);
    else emit({ ...readLine(raw, place, after), stressed: false, bold: after === 'gap' && isRule(at + 1) });
  });
  table?.reader.end();
}

export const read: Reader = (source, emit) => readText(textOf(source, emit), emit);
