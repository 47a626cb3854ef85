import { type Emit, excerpt } from '../cases/block.js';
import { cellText } from '../tables/rich-text.js';
import { TableReader } from '../tables/table-reader.js';
import { Archive } from './archive.js';
import { pointOutRemarks } from './sheet-remarks.js';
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
  // A cell that is merged beside several cases holds for each of them.
  const shared = new Map<number, { text: string; lastRow: number }>();
  let caseName = '';
  for await (const row of book.rowsOf(part)) {
    const [cells, place] = [row.cells.map(cellText), `${name} row ${row.number}`];
    const { columns } = table;
    // People strike out what no longer holds, but also what they have run.
    if (row.struck) {
      const message = `${excerpt(row.struck)} is struck out, and was read all the same. Delete what no longer holds.`;
      emit({ kind: 'warning', place, message });
    }
    const [named = caseName] = columns ? [...columns.values(cells, 'id'), ...columns.values(cells, 'title')] : [];
    const beginsCase = named !== caseName;
    caseName = named;
    if (result && (beginsCase || result.lastRow < row.number)) table.read(result.cells, result.place);
    if (result && result.lastRow < row.number) result = undefined;
    for (const [at, { text, lastRow }] of beginsCase ? shared : []) {
      while (cells.length <= at && lastRow >= row.number) cells.push('');
      if (lastRow >= row.number) cells[at] ||= text;
    }
    const lastRows = merged.get(row.number);
    const column = columns?.of('expected').find((at) => lastRows?.has(at));
    if (!result && column !== undefined && columns!.ofActions.some((at) => cells[at] && !lastRows!.has(at))) {
      result = { cells: cells.map((text, at) => (at === column ? text : '')), place, lastRow: lastRows!.get(column)! };
      cells[column] = '';
    }
    for (const [at, lastRow] of lastRows ?? [])
      if (cells[at] && columns?.fields[at] && columns.fields[at] !== 'id') shared.set(at, { text: cells[at], lastRow });
    table.read(cells, place);
  }
  if (result) table.read(result.cells, result.place);
  table.end();
}

export const read: Reader = async (source, emit, limits) => {
  const archive = await Archive.open(source, limits);
  const book = await Workbook.open(archive);
  for (const sheet of book.sheets) {
    await readSheet(book, sheet, emit);
    await pointOutRemarks(archive, sheet, emit);
  }
  await book.finish();
};
