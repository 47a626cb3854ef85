import { type Emit, type Line, struckOut } from '../cases/block.js';
import { readLine, typedHeading } from '../cases/lines.js';
import { fieldNamed, labelOf } from '../cases/names.js';
import { outsideQuotes, splitOutsideQuotes, withoutColours } from '../cases/typed-text.js';
import { valueText } from '../tables/rich-text.js';
import { TableReader } from '../tables/table-reader.js';
import { plainText } from './markdown-inline.js';

const BREAK = /<\/?br\s*\/?>/gi;
const TABLE_RULE = /^(?=.*\|)[\s|:]*-[\s|:-]*$/;
const PICTURE = /^\s*(?:[-*] +)?(?:!\[[^\]]*\]\([^)]*\)|<img [^>]*>|\{\{< ?(?:image|figure) [^>]*>\}\})\s*$/;
const STRUCK = /(?<![\p{L}\p{N}~\\])~~([^~\s][^~]{0,2000})(?<![ \\])~~(?![\p{L}\p{N}~]) ?/gu;
/** A rule, or a link back to the table of contents. */
const DECORATION = /^(?:[-=_*]{3,}|\[[^\]]*\]\(#[^)]*\)|<a href="#[^"]*">(?:(?!<\/a>).)*<\/a>)$/;
/** A link to nowhere is not shown, so people write comments so: `[//]: # (…)`. */
const COMMENT = /^\[[^\]^]{1,100}\]: +(?:#|<>)(?: +["'(].*)?$/;
/** An item that only links to a heading. */
const CONTENTS_ENTRY = /^\[[^\]]*\]\(#[^)]+\)$/;
/** A rule that Markdown takes for text. */
const UNDERLINE = /^(?:[–—]{3,}|\\-{3,}|(?:\\_){3,})\\{0,2}$/;

/** Reads the paragraphs, lists and tables between a document's headings and code blocks. */
export class LineReader {
  private next = 0;
  private width = 0;
  private hasPicture = false;
  private table: TableReader | 'ofItem' | undefined;
  /** The last line that was read, if it is an item of a list. */
  private item: Line | undefined;
  private after: Line['after'] = 'gap';

  constructor(
    private readonly raws: string[],
    private readonly emit: Emit,
    private readonly linesAbove: number,
  ) {}

  skipTo(end: number, unseen: boolean): void {
    this.next = end;
    this.endTable();
    if (!unseen) [this.after, this.item] = ['gap', undefined];
  }

  readUpTo(end: number): void {
    for (; this.next < end; this.next++) {
      const place = `line ${this.linesAbove + this.next + 1}`;
      const raw = this.withoutStruck(
        unescaped(withoutColours(this.raws[this.next] ?? ''), this.raws[this.next + 1] ?? ''),
        place,
      );
      if (this.table && this.isGapInTable(raw)) continue;
      if (!raw.includes('|')) this.endTable();
      else if (this.isHeader(this.next)) this.table ??= this.tableFrom(raw);
      const heading = this.table ? undefined : typedHeading(raw, place);
      if (heading) {
        this.emit({ ...heading, text: plainText(heading.text) });
        [this.after, this.item] = ['gap', undefined];
      } else if (this.table === 'ofItem') {
        if (!TABLE_RULE.test(raw)) this.emit({ ...readLine('', place, 'break'), text: raw.trim(), literal: true });
      } else if (this.table) this.readRow(this.table, raw, place);
      else if (PICTURE.test(raw)) this.passPicture(place);
      else this.readPieces(raw, place);
    }
  }

  private isHeader(at: number): boolean {
    return TABLE_RULE.test(this.raws[at + 1]?.trim() || (this.raws[at + 2] ?? ''));
  }

  /** Some editors put an empty line after every line, which leaves a table's rows apart. */
  private isGapInTable(raw: string): boolean {
    const below = this.next + 1;
    return !raw.trim() && /^\s*\|/.test(this.raws[below] ?? '') && !this.isHeader(below);
  }

  private readPieces(raw: string, place: string): void {
    const underlined = UNDERLINE.test(this.raws[this.next + 1] ?? '');
    const after = raw.trim() && !/^\s*<\/?details/i.test(raw) ? 'wrap' : 'gap';
    for (const piece of piecesOf(raw)) {
      const line = markdownLine(piece, place, this.after);
      this.after = after;
      if (!line.text && !line.marker) continue;
      this.emit(underlined ? { ...line, underlined } : line);
      this.item = line.marker ? line : undefined;
    }
  }

  private withoutStruck(raw: string, place: string): string {
    if (!raw.includes('~~')) return raw;
    const bare = outsideQuotes(raw);
    const rest = raw.replace(STRUCK, (span, text: string, at: number) => {
      if (bare[at] !== '~') return span;
      this.emit(struckOut({ text, place }));
      return '';
    });
    return readLine(rest, place, 'gap').text ? rest : '';
  }

  private passPicture(place: string): void {
    if (!this.hasPicture)
      this.emit({ kind: 'warning', place, message: 'This picture was not used, nor is any later one.' });
    this.hasPicture = true;
  }

  private endTable(): void {
    if (this.table !== 'ofItem') this.table?.end();
    this.table = undefined;
  }

  /** A table under an item, with no steps or results in it, is what that item fills in or looks for. */
  private tableFrom(header: string): TableReader | 'ofItem' {
    const { item, raws } = this;
    this.item = undefined;
    let isOfItem = item && (item.text.endsWith(':') || header.search(/\S/) > item.indent + 1);
    for (let at = this.next; isOfItem && raws[at]?.includes('|'); at++)
      isOfItem = !raws[at]!.split('|').some((cell) => /^(?:steps|expected)$/.test(fieldNamed(cell.trim()) ?? ''));
    return isOfItem ? 'ofItem' : new TableReader(this.emit);
  }

  private readRow(table: TableReader, raw: string, place: string): void {
    if (TABLE_RULE.test(raw)) return;
    const row = raw.trim().replace(/^\||(?<!\\)\|$/g, '');
    // A bar inside quotes is text, unless the quotes are stray ones in different cells.
    const cells = splitOutsideQuotes(row, /(?<!\\)\|/g);
    const all = cells.length < this.width ? row.split(/(?<!\\)\|/) : cells;
    if (this.isHeader(this.next)) this.width = all.length;
    if (table.overflows(all))
      throw new Error(`${place} has more cells than its table's header. Write a bar inside a cell as \\|.`);
    table.read(
      all.map((cell) => plainText(piecesOf(valueText(cell.replaceAll('\\|', '|').trim())).join('\n'))),
      place,
    );
  }
}

/** Drops quotation marks, and what converters write for a list that is only text: `1\.` and a `\` at the line's end. */
function unescaped(raw: string, next: string): string {
  const text = raw.replace(/^(?: {0,3}> ?)+/, '').replace(/^(\s*(?:\d+)?)\\([.)-] )/, '$1$2');
  // A path may end in a backslash too, but has others before its names.
  if (!/(?<!\b[A-Z]:|\S )\\$/.test(text) || /\\[\p{L}\d]/u.test(text)) return text;
  // Two of them are what is left of an empty line.
  if (text.endsWith('\\\\') && !next.trim()) return text.slice(0, -2);
  return /\S/.test(next) && !/^\s*(?:[-*+]|\d+[.)])(?: |$)/.test(next) ? text.replace(/(?<!\\)\\$/, '') : text;
}

/** The lines that `<br>` makes of one, each as far in as it is. */
function piecesOf(raw: string): string[] {
  if (!raw.includes('<')) return [raw];
  const indent = raw.slice(0, Math.min(raw.search(/\S/), 40));
  return splitOutsideQuotes(raw, BREAK).map((piece, at) => (at > 0 ? indent + piece : piece));
}

function markdownLine(raw: string, place: string, after: Line['after']): Line {
  const line = readLine(raw, place, after);
  if (!line.marker && [DECORATION, UNDERLINE, COMMENT].some((form) => form.test(line.text)))
    return { ...line, text: '' };
  if (line.marker && !line.boxed && CONTENTS_ENTRY.test(line.text)) return { ...line, text: '', marker: null };
  const text = plainText(line.text);
  const bold = /^(\*\*|__)(?:(?!\1).){1,300}\1:?$|^(?:<details[^>]*>\s*)?<summary>.+<\/summary>$/.test(line.text);
  // The marker may be inside the emphasis, as in `**Step 1:** Open the list`.
  const inner = /^[*_]/.test(line.text) && line.marker !== 'number' ? readLine(text, place, after) : undefined;
  const isStep = inner?.marker === 'number' && (!bold || /^step/i.test(text)) && !(bold && labelOf(inner.text));
  return isStep ? { ...inner, indent: line.indent } : { ...line, text, bold, stressed: /^\\?[*_]/.test(line.text) };
}
