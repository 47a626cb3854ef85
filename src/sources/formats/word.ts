import type { InputLimits } from '../../domain/common/input-limits.js';
import { type Paragraph, textOfParagraphs } from '../tables/rich-text.js';
import { Archive } from './archive.js';
import { ParagraphReader } from './html.js';
import type { Prose, ProseReader, Reader, Source } from './source.js';
import { WordBody } from './word-body.js';
import { WordStyles } from './word-styles.js';

async function readBody(
  source: Source,
  limits: InputLimits,
  add: (paragraph: Paragraph) => void,
  addStruck?: (text: string) => void,
): Promise<void> {
  const archive = await Archive.open(source, limits);
  const main = [...archive.parts.keys()].find((name) => /^word\/document\d*\.xml$/.test(name));
  if (!main) throw new Error('it is not a Word document. Save it again from Word.');
  const styles = new WordStyles(await archive.textOf('word/styles.xml'), await archive.textOf('word/numbering.xml'));
  const body = archive.feed(main, new WordBody(styles, add, addStruck));
  while (!(await body.next()).done);
}

export const read: Reader = (source, emit, limits) => {
  const reader = new ParagraphReader(emit);
  return readBody(source, limits, reader.read, reader.passStruck);
};

export const readProse: ProseReader = async (source, { limits }) => {
  const prose: Prose[] = [];
  const count = { paragraphs: 0, tables: 0 };
  await readBody(source, limits, ({ text, broken, table }) => {
    if (!table) return void prose.push({ place: `paragraph ${broken ? count.paragraphs : ++count.paragraphs}`, text });
    const name = `table ${++count.tables}`;
    for (const [at, row] of table.entries())
      prose.push({ place: `${name} row ${at + 1}`, text: row.map(textOfParagraphs).join(' | ') });
  });
  return prose;
};
