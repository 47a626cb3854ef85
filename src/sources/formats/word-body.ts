import type { Handler } from 'htmlparser2';
import { withPlainSpaces } from '../cases/typed-text.js';
import type { Paragraph } from '../tables/rich-text.js';
import type { Properties, WordStyles } from './word-styles.js';

/** Deleted text, the earlier state of a tracked change, and the second copy of a text box. */
const UNSEEN = /^(?:w:del|w:moveFrom|w:\w+Change|w:tabs|w:sdtPr|mc:Fallback)$/;
const WIDEST_SPAN = 64;

/** The body, or a cell. */
interface Container {
  readonly add: (paragraph: Paragraph) => void;
  /** How many items the list that is being written has. */
  count: number;
}

interface OpenParagraph extends Properties {
  readonly lines: Paragraph[];
}

/** Turns the XML of a Word file's body into paragraphs as it comes, so that no tree of it is ever held. */
export class WordBody implements Partial<Handler> {
  private readonly containers: Container[];
  private readonly paragraphs: OpenParagraph[] = [];
  private readonly tables: Paragraph[][][][] = [];
  private readonly spans: number[] = [];
  private unseenDepth = 0;
  private isText = false;
  private isBold = false;

  constructor(
    private readonly styles: WordStyles,
    add: (paragraph: Paragraph) => void,
  ) {
    this.containers = [{ add, count: 0 }];
  }

  onopentag(name: string, attributes: Record<string, string>): void {
    if (this.unseenDepth > 0 || UNSEEN.test(name)) return void this.unseenDepth++;
    const value = attributes['w:val'];
    const paragraph = this.paragraphs.at(-1) ?? { lines: [] };
    const span = (): number => Math.min(Number(value) || 0, WIDEST_SPAN);
    if (name === 'w:t') this.isText = true;
    else if (name === 'w:r') this.isBold = false;
    else if (name === 'w:p') this.paragraphs.push({ lines: [{ text: '', bold: true }] });
    else if (name === 'w:b') this.isBold = !/^(?:0|false|off)$/.test(value ?? '');
    else if (name === 'w:rStyle') this.isBold ||= this.styles.isStrong(value);
    else if (name === 'w:pStyle') paragraph.style = value;
    else if (name === 'w:numId') paragraph.list = value;
    else if (name === 'w:ilvl') paragraph.depth = Number(value) || 0;
    else if (name === 'w:tab') this.write('\t');
    else if (name === 'w:noBreakHyphen') this.write('-');
    else if (name === 'w:br' || name === 'w:cr') paragraph.lines.push({ text: '', bold: true, broken: true });
    else if (name === 'w:tbl') this.tables.push([]);
    else if (name === 'w:tr') this.tables.at(-1)?.push([]);
    else if (name === 'w:gridBefore') this.pad(span());
    else if (name === 'w:gridSpan') this.spans[this.spans.length - 1] = span();
    else if (name === 'w:tc') this.openCell();
  }

  ontext(text: string): void {
    if (this.isText) this.write(text);
  }

  onclosetag(name: string): void {
    if (this.unseenDepth > 0) this.unseenDepth--;
    else if (name === 'w:t') this.isText = false;
    else if (name === 'w:p') this.closeParagraph();
    else if (name === 'w:tbl') this.place({ text: '', bold: false, table: this.tables.pop() }, 0);
    else if (name === 'w:tc') {
      this.containers.pop();
      this.pad(this.spans.pop()! - 1);
    }
  }

  private write(text: string): void {
    const line = this.paragraphs.at(-1)?.lines.at(-1);
    if (!line) return;
    line.text += text;
    line.bold &&= this.isBold || !text.trim();
  }

  private openCell(): void {
    const cell: Paragraph[] = [];
    this.tables.at(-1)?.at(-1)?.push(cell);
    this.containers.push({ add: (paragraph) => cell.push(paragraph), count: 0 });
    this.spans.push(1);
  }

  /** A merged cell stands in its first column, and leaves the others empty. */
  private pad(cells: number): void {
    for (let added = 0; added < cells; added++) this.tables.at(-1)?.at(-1)?.push([]);
  }

  private closeParagraph(): void {
    const paragraph = this.paragraphs.pop()!;
    const { level, item } = this.styles.lookOf(paragraph);
    const lines = paragraph.lines.filter(({ text }) => text.trim());
    let { count } = this.containers.at(-1)!;
    if (!item?.depth) count = item?.numbered ? count + 1 : 0;
    const marker = item ? '    '.repeat(item.depth) + (item.numbered && !item.depth ? `${count}. ` : '- ') : '';
    lines.forEach((line, at) => {
      const text = (at === 0 ? marker : ' '.repeat(marker.length)) + withPlainSpaces(line.text).trimEnd();
      this.place({ ...line, text, ...(at === 0 && { level, broken: false }) }, count);
    });
  }

  private place(paragraph: Paragraph, count: number): void {
    const container = this.containers.at(-1)!;
    container.count = count;
    container.add(paragraph);
  }
}
