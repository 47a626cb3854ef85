import { posix } from 'node:path';
import { DomUtils } from 'htmlparser2';
import { type Emit, unused } from '../cases/block.js';
import { linesOf } from '../cases/lines.js';
import { isList, labelOf } from '../cases/names.js';
import { looksLikeStep } from '../cases/wording.js';
import type { Archive } from './archive.js';
import { all, type Workbook } from './workbook.js';

/** Notes and text boxes lie over a sheet, and belong to no row. One that reads like a part of a test is pointed out. */
export async function pointOutRemarks(
  archive: Archive,
  { name, part }: Workbook['sheets'][number],
  emit: Emit,
): Promise<void> {
  const pointOut = (text: string, place: string): void => {
    const line = linesOf(text, place).find((one) => looksLikeStep(one.text) || isList(labelOf(one.text)?.field));
    if (line) emit(unused(line));
  };
  const { dir, base } = posix.parse(part);
  for (const { attribs } of all('Relationship', await archive.treeOf(`${dir}/_rels/${base}.rels`))) {
    if (!/\/(?:comments|drawing)$/.test(attribs.Type ?? '')) continue;
    const tree = await archive.treeOf(posix.resolve('/', dir, attribs.Target ?? '').slice(1));
    for (const note of all('comment', tree))
      pointOut(DomUtils.textContent(note), `${name}, the note at ${note.attribs.ref}`);
    for (const box of all('txBody', tree))
      pointOut(all('p', box).map(DomUtils.textContent).join('\n'), `${name}, a text box`);
  }
}
