import type { Emit } from '../cases/block.js';
import { cellText } from '../tables/rich-text.js';
import { TableReader } from '../tables/table-reader.js';
import { Archive } from './archive.js';
import type { Prose, ProseReader, Reader } from './source.js';
import { Workbook } from './workbook.js';

export const readProse: ProseReader = async (source, { limits }) => {
  const book = await Workbook.open(await Archive.open(source, limits));
  const prose: Prose[] = [];
  for (const { name, part } of book.sheets)
    for await (const { number, cells } of book.rowsOf(part))
      prose.push({ place: `${name} row ${number}`, text: cells.map(cellText).join(' | ') });
  await book.finish();
  return prose;
};

async function readSheet(book: Workbook, { name, part }: Workbook['sheets'][number], emit: Emit): Promise<void> {
  emit({ kind: 'group', level: 1, text: /^(sheet|tabelle|feuil|hoja)\s*\d*$/i.test(name) ? '' : name, place: name });
  const table = new TableReader(emit);
  const merged = await book.mergedDownIn(part);
  // A result that is merged beside several steps holds after the last of them.
  let result: { cells: string[]; place: string; lastRow: number } | undefined;
  for await (const row of book.rowsOf(part)) {
    const [cells, place] = [row.cells.map(cellText), `${name} row ${row.number}`];
    if (result && result.lastRow < row.number) {
      table.read(result.cells, result.place);
      result = undefined;
    }
    const lastRows = merged.get(row.number);
    const column = table.columns?.of('expected').find((at) => lastRows?.has(at));
    if (!result && column !== undefined && table.columns!.of('steps').some((at) => cells[at] && !lastRows!.has(at))) {
      result = { cells: cells.map((text, at) => (at === column ? text : '')), place, lastRow: lastRows!.get(column)! };
      cells[column] = '';
    }
    table.read(cells, place);
  }
  if (result) table.read(result.cells, result.place);
}

export const read: Reader = async (source, emit, limits) => {
  const book = await Workbook.open(await Archive.open(source, limits));
  for (const sheet of book.sheets) await readSheet(book, sheet, emit);
  await book.finish();
};
