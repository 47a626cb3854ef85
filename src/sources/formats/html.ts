import { Parser } from 'htmlparser2';
import { type Emit, type Line, struckOut } from '../cases/block.js';
import { readLine } from '../cases/lines.js';
import { requireShallow } from '../cases/refusals.js';
import { type Paragraph, paragraphsIn, textOfParagraphs } from '../tables/rich-text.js';
import { TableReader } from '../tables/table-reader.js';

/** Places are counted in paragraphs and tables, unless these are part of a file that has a place for them. */
export class ParagraphReader {
  private paragraphs = 0;
  private tables = 0;

  constructor(
    private readonly emit: Emit,
    private readonly within?: string,
  ) {}

  readonly read = ({ text, bold, stressed, level, broken, table }: Paragraph & Pick<Line, 'stressed'>): void => {
    if (table) return this.readTable(table);
    const place = this.within ?? `paragraph ${broken ? this.paragraphs : ++this.paragraphs}`;
    if (level) this.emit({ kind: 'heading', level, text: text.trim(), place });
    else this.emit({ ...readLine(text, place, broken ? 'break' : 'gap'), bold, stressed });
  };

  readonly passStruck = (text: string): void =>
    this.emit(struckOut({ text, place: `after paragraph ${this.paragraphs}` }));

  private readTable(rows: Paragraph[][][]): void {
    const name = this.within ?? `table ${++this.tables}`;
    const reader = new TableReader(this.emit);
    rows.forEach((row, at) => {
      const cells = row.map((cell) => textOfParagraphs(cell.filter((part) => !part.table)));
      reader.read(cells, `${name} row ${at + 1}`);
      const nested = row.flat().flatMap((part) => (part.table ? [part.table] : []));
      if (nested.length > 0) reader.flush();
      for (const table of nested) this.readTable(table);
    });
    reader.end();
  }
}

/** `indent` is how far in it stands, as a list may under an item. */
export function readHtml(html: string, emit: Emit, within: string, indent: number): void {
  let depth = 0;
  new Parser({ onopentagname: () => requireShallow(++depth), onclosetag: () => void depth-- }).end(html);
  const { read } = new ParagraphReader(emit, within);
  for (const paragraph of paragraphsIn(html)) read({ ...paragraph, text: ' '.repeat(indent) + paragraph.text });
}
