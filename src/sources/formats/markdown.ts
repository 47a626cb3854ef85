import { type Emit, type Line, struckOut } from '../cases/block.js';
import { readLine } from '../cases/lines.js';
import { outsideQuotes, splitOutsideQuotes } from '../cases/typed-text.js';
import { fieldNamed, labelOf } from '../cases/names.js';
import { gherkinOf } from '../cases/wording.js';
import { valueText } from '../tables/rich-text.js';
import { TableReader } from '../tables/table-reader.js';
import { markdown, plainText } from './markdown-inline.js';
import { type Reader, textOf } from './source.js';
import { readText } from './text.js';

type Token = ReturnType<typeof markdown.parse>[number];

const FRONT_MATTER = /^\s*---[ \t]*\n(?=(?:#.*\n|\n){0,50}[\w"' -]+:)([^]*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const BREAK = /<br\s*\/?>/gi;
const TABLE_RULE = /^(?=.*\|)[\s|:]*-[\s|:-]*$/;
const PICTURE = /^\s*(?:[-*] +)?(?:!\[[^\]]*\]\([^)]*\)|<img [^>]*>|\{\{< ?(?:image|figure) [^>]*>\}\})\s*$/;
const STRUCK = /(?<![\p{L}\p{N}~\\])~~([^~\s][^~]{0,2000})(?<![ \\])~~(?![\p{L}\p{N}~]) ?/gu;
const STRUCK_TITLE = 'This title is struck out, but what stands under it was read. Remove it if it must not run.';
const OF_FEATURE = /^[ \t]*(?:Background:|Examples:|# ?language ?:)/m;
/** A rule, or a link back to the table of contents. */
const DECORATION = /^(?:[-=_*]{3,}|\[[^\]]*\]\(#[^)]*\)|<a href="#[^"]*">(?:(?!<\/a>).)*<\/a>)$/;
/** A rule that Markdown takes for text. */
const UNDERLINE = /^(?:[–—]{3,}|\\-{3,}|(?:\\_){3,})\\{0,2}$/;
const HTML_PART = /^\s*<(table|[ou]l)[\s>].*<\/\1>/is;
const LINES_AT_ONCE = 20_000;

/** The library finds headings, code and HTML. Lists and cells are read from the lines, since few are typed to the letter. */
export const read: Reader = async (source, emit, limits) => {
  const text = textOf(source, emit);
  const [matter = '', yaml] = FRONT_MATTER.exec(text) ?? [];
  if (yaml) {
    const { loadYaml } = await import('./yaml.js');
    const [{ emitFields, emitOwnSteps }, { entriesOf }] = await Promise.all([
      import('./data.js'),
      import('../tables/data-steps.js'),
    ]);
    const entries = entriesOf(loadYaml(source.name, `\n${withTitleQuoted(yaml)}`)[0] as Record<string, unknown>);
    emitFields(entries, 'line 1', emit);
    // `steps: 5` only counts those below it.
    emitOwnSteps(
      entries.filter(([, value]) => Number.isNaN(Number(value))),
      (name) => name,
      emit,
    );
  }
  const raws = (matter.replace(/.+/g, '') + text.slice(matter.length)).split('\n');
  const lines = new LineReader(raws, emit);

  for (const [{ type, tag, content, markup, info }, inner, from, to] of tokensOf(raws, lines)) {
    const place = `line ${from + 1}`;
    // A rule typed straight under a step or an expectation does not make it a heading.
    const isHeading =
      type === 'heading_open' && (markup.startsWith('#') || !/\n|^expected.*:./i.test(plainText(inner)));
    const isComment =
      type === 'html_block' &&
      content.trimStart().startsWith('<!--') &&
      content.indexOf('-->') === content.trimEnd().length - 3;
    const isHtml = type === 'html_block' && HTML_PART.test(content);
    if (!isHeading && !isComment && !isHtml && type !== 'fence' && type !== 'hr') continue;
    lines.readUpTo(from);
    lines.skipTo(to, isComment);
    if (isHeading) emit({ kind: 'heading', level: Number(tag.slice(1)), text: plainText(inner), place });
    if (isHeading && /^~~.*~~$/.test(inner)) emit({ kind: 'warning', place, message: STRUCK_TITLE });
    if (isHtml) (await import('./html.js')).readHtml(content, emit, place, raws[from]!.search(/\S/));
    if (type === 'fence' && holdsTest(info, content, raws[from]!)) {
      // Only Gherkin's own reader shares a background out, and fills an outline in.
      if (!OF_FEATURE.test(content)) readText(content, emit, from + 2);
      else {
        const head = /^[ \t]*(?:Feature:|# ?language)/m.test(content) ? '\n' : 'Feature:\n';
        (await import('./gherkin.js')).readGherkin(source.name, head + content, emit, limits, from);
      }
    } else if (type === 'fence') {
      const opening = readLine(`${raws[from]?.split(markup)[0]}.`, place, 'break');
      if (opening.marker) emit({ ...opening, text: '' });
      emit({ ...opening, marker: null, text: content.replace(/\n$/, ''), literal: true });
    }
  }
  lines.readUpTo(raws.length);
  lines.skipTo(raws.length, true);
};

/** To YAML, a title that begins with an issue's number is a comment. */
const withTitleQuoted = (yaml: string): string =>
  yaml.replace(/^title: (#\d.*)/m, (_, title: string) => `title: ${JSON.stringify(title)}`);

/** People put a whole test in a code block to keep its lines. One that is indented under a step is that step's text. */
function holdsTest(language: string, content: string, opening: string): boolean {
  if (/^(?:gherkin|feature|cucumber)\b/i.test(language)) return true;
  if (!/^(?:|te?xt|plain(?:text)?|markdown|md)$/i.test(language.trim()) || !/^[`~]/.test(opening)) return false;
  const lines = content.split('\n').map((line) => line.trim());
  const labels = lines.map(labelOf);
  const words = lines.map((line) => gherkinOf(line).word);
  return (
    (labels.some((label) => label?.field === 'steps') && labels.some((label) => label?.field === 'expected')) ||
    (words.includes('given') && words.includes('then'))
  );
}

/** Parses a long file in pieces, so that its tokens never all take up memory, and a limit can stop it early. */
function* tokensOf(
  raws: string[],
  lines: LineReader,
): Generator<[token: Token, inner: string, from: number, to: number]> {
  for (let start = 0, size = LINES_AT_ONCE; start < raws.length;) {
    const tokens: Token[] = [];
    markdown.block.parse(raws.slice(start, start + size).join('\n'), markdown, {}, tokens);
    const last = tokens.findLast(({ level, map }) => level === 0 && map);
    const isCut = start + size < raws.length;
    if (isCut && last?.map?.[0] === 0 && last.type === 'fence') {
      size *= 2;
      continue;
    }
    const end = (isCut && last?.map?.[0]) || size;
    for (const [at, token] of tokens.entries())
      if (token.map && token.map[0] < end)
        yield [token, tokens[at + 1]?.content ?? '', start + token.map[0], start + token.map[1]];
    start += end;
    lines.readUpTo(Math.min(start, raws.length));
  }
}

class LineReader {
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
  ) {}

  skipTo(end: number, unseen: boolean): void {
    this.next = end;
    this.endTable();
    if (!unseen) [this.after, this.item] = ['gap', undefined];
  }

  readUpTo(end: number): void {
    for (; this.next < end; this.next++) {
      const place = `line ${this.next + 1}`;
      const raw = this.withoutStruck(unescaped(this.raws[this.next] ?? '', this.raws[this.next + 1] ?? ''), place);
      if (!raw.includes('|')) this.endTable();
      else if (TABLE_RULE.test(this.raws[this.next + 1] ?? '')) this.table ??= this.tableFrom(raw);
      if (this.table === 'ofItem') {
        if (!TABLE_RULE.test(raw)) this.emit({ ...readLine('', place, 'break'), text: raw.trim(), literal: true });
      } else if (this.table) this.readRow(this.table, raw, place);
      else if (PICTURE.test(raw)) this.passPicture(place);
      else this.readPieces(raw, place);
    }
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
    if (TABLE_RULE.test(this.raws[this.next + 1] ?? '')) this.width = all.length;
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
  if (!line.marker && (DECORATION.test(line.text) || UNDERLINE.test(line.text))) return { ...line, text: '' };
  const text = plainText(line.text);
  const bold = /^(\*\*|__)(?:(?!\1).){1,300}\1:?$|^(?:<details[^>]*>\s*)?<summary>.+<\/summary>$/.test(line.text);
  // The marker may be inside the emphasis, as in `**Step 1:** Open the list`.
  const inner = /^[*_]/.test(line.text) && line.marker !== 'number' ? readLine(text, place, after) : undefined;
  const isStep = inner?.marker === 'number' && (!bold || /^step/i.test(text)) && !(bold && labelOf(inner.text));
  return isStep ? { ...inner, indent: line.indent } : { ...line, text, bold, stressed: /^\\?[*_]/.test(line.text) };
}
