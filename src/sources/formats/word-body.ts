import type { Handler } from 'htmlparser2';
import type { Line } from '../cases/block.js';
import { requireShallow } from '../cases/refusals.js';
import { withPlainSpaces } from '../cases/typed-text.js';
import type { Paragraph } from '../tables/rich-text.js';
import type { Look, Properties, WordStyles } from './word-styles.js';

/** Deleted text, the earlier state of a tracked change, and the second copy of a text box. */
const UNSEEN = /^(?:w:del|w:moveFrom|w:\w+Change|w:tabs|w:sdtPr|mc:Fallback)$/;
const WIDEST_SPAN = 64;
/** A quarter of an inch, in Word's twentieths of a point. */
const LEAST_INDENT = 360;
/** What Word makes of `-->` and `==>` as they are typed, in Wingdings. */
const ARROWS = /[\uF0E0\uF0E8]/g;

const isOn = (value: string | undefined): boolean => !/^(?:0|false|off)$/.test(value ?? '');

/** The body, or a cell. */
interface Container {
  readonly add: (paragraph: Paragraph) => void;
  /** How many items each list has had. Word counts on past the paragraphs between them. */
  readonly counts: Map<string | undefined, number>;
  /** The last paragraph was an item of a list or stood under one, or it was a title or a label that a new list follows. */
  last?: 'item' | 'caption';
}

interface OpenParagraph extends Properties {
  readonly lines: (Paragraph & Pick<Line, 'stressed'>)[];
  struck?: string;
}

/** Turns the XML of a Word file's body into paragraphs as it comes, so that no tree of it is ever held. */
export class WordBody implements Partial<Handler> {
  private readonly containers: Container[];
  private readonly paragraphs: OpenParagraph[] = [];
  private readonly tables: Paragraph[][][][] = [];
  private readonly spans: number[] = [];
  private depth = 0;
  private unseenDepth = 0;
  private isText = false;
  private isBold = false;
  private isHidden = false;
  private isStruck = false;

  constructor(
    private readonly styles: WordStyles,
    add: (paragraph: Paragraph) => void,
    private readonly addStruck?: (text: string) => void,
  ) {
    this.containers = [{ add, counts: new Map() }];
  }

  onopentag(name: string, attributes: Record<string, string>): void {
    requireShallow(++this.depth);
    if (this.unseenDepth > 0 || UNSEEN.test(name)) return void this.unseenDepth++;
    const value = attributes['w:val'];
    const paragraph: OpenParagraph = this.paragraphs.at(-1) ?? { lines: [] };
    const span = (): number => Math.min(Number(value) || 0, WIDEST_SPAN);
    if (name === 'w:t') this.isText = true;
    else if (name === 'w:r') this.isBold = this.isHidden = this.isStruck = false;
    else if (name === 'w:p') this.paragraphs.push({ lines: [{ text: '', bold: true }] });
    else if (name === 'w:b') this.isBold = isOn(value);
    else if (name === 'w:vanish') this.isHidden = isOn(value);
    else if (name === 'w:strike' || name === 'w:dstrike') this.isStruck ||= isOn(value);
    else if (name === 'w:outlineLvl') paragraph.outline = Number(value);
    else if (name === 'w:ind')
      paragraph.indented = Number(attributes['w:left'] ?? attributes['w:start']) >= LEAST_INDENT;
    else if (name === 'w:sym' && /^F0E[08]$/i.test(attributes['w:char'] ?? '')) this.write('→');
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
    if (this.isText) this.write(text.replace(ARROWS, '→'));
  }

  onclosetag(name: string): void {
    this.depth--;
    if (this.unseenDepth > 0) this.unseenDepth--;
    else if (name === 'w:t') this.isText = false;
    else if (name === 'w:p') this.closeParagraph();
    else if (name === 'w:tbl') this.containers.at(-1)!.add({ text: '', bold: false, table: this.tables.pop() });
    else if (name === 'w:tc') {
      this.containers.pop();
      this.pad(this.spans.pop()! - 1);
    }
  }

  private write(text: string): void {
    const paragraph = this.paragraphs.at(-1);
    const line = paragraph?.lines.at(-1);
    if (!paragraph || !line || this.isHidden) return;
    if (this.isStruck) return void (paragraph.struck = (paragraph.struck ?? '') + text);
    if (!line.text.trim()) line.stressed = this.isBold;
    line.text += text;
    line.bold &&= this.isBold || !text.trim();
  }

  private openCell(): void {
    const cell: Paragraph[] = [];
    this.tables.at(-1)?.at(-1)?.push(cell);
    this.containers.push({ add: (paragraph) => cell.push(paragraph), counts: new Map() });
    this.spans.push(1);
  }

  /** A merged cell stands in its first column, and leaves the others empty. */
  private pad(cells: number): void {
    for (let added = 0; added < cells; added++) this.tables.at(-1)?.at(-1)?.push([]);
  }

  private closeParagraph(): void {
    const paragraph = this.paragraphs.pop()!;
    const look = this.styles.lookOf(paragraph);
    const lines = paragraph.lines.filter(({ text }) => text.trim());
    const container = this.containers.at(-1)!;
    if (paragraph.struck?.trim()) this.addStruck?.(paragraph.struck.trim());
    if (look.isContents || lines.length === 0) return;
    const marker = markerIn(container, look);
    const isCaption =
      look.level !== undefined || lines.at(-1)!.bold || /:\s*$|^(?:test )?steps$/i.test(lines.at(-1)!.text);
    container.last = marker ? 'item' : isCaption ? 'caption' : undefined;
    if (look.level) container.counts.clear();
    lines.forEach((line, at) => {
      const text = (at === 0 ? marker : ' '.repeat(marker.length)) + withPlainSpaces(line.text).trimEnd();
      container.add({ ...line, text, ...(at === 0 && { level: look.level, broken: false }) });
    });
  }
}

/** What a person would have typed before a paragraph. */
function markerIn({ counts, last }: Container, { item, indented }: Look): string {
  if (!item) return indented && last === 'item' ? '    ' : '';
  if (!item.numbered || item.depth > 0) return `${'    '.repeat(item.depth)}- `;
  const count = last === 'caption' ? 1 : (counts.get(item.list) ?? 0) + 1;
  counts.set(item.list, count);
  return `${count}. `;
}
