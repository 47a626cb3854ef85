import type { InputLimits } from '../../domain/common/input-limits.js';
import type { Emit } from '../cases/block.js';
import { readLine } from '../cases/lines.js';
import { labelOf } from '../cases/names.js';
import { withoutColours } from '../cases/typed-text.js';
import { isScenario } from '../cases/wording.js';
import { markdown, plainText } from './markdown-inline.js';
import { LineReader } from './markdown-lines.js';
import { type Reader, textOf } from './source.js';
import { readText } from './text.js';

type Token = ReturnType<typeof markdown.parse>[number];

const FRONT_MATTER = /^\s*---[ \t]*\n(?=(?:#.*\n|\n){0,50}[\w"' -]+:)([^]*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const STRUCK_TITLE = 'This title is struck out, but what stands under it was read. Remove it if it must not run.';
const OF_FEATURE = /^[ \t]*(?:Background:|Examples:|# ?language ?:)/m;
const HTML_PART = /^\s*<(table|[ou]l)[\s>].*<\/\1>/is;
const PLAIN = /^(?:|te?xt|plain(?:text)?|markdown|md)$/i;
const LINES_AT_ONCE = 20_000;

/** The library finds headings, code and HTML. Lists and cells are read from the lines, since few are typed to the letter. */
export const read: Reader = async (source, emit, limits) => {
  const text = textOf(source, emit);
  const [matter = '', yaml] = FRONT_MATTER.exec(text) ?? [];
  if (yaml) (await import('./front-matter.js')).readFrontMatter(source.name, withTitleQuoted(yaml), emit);
  await readBody(matter.replace(/.+/g, '') + text.slice(matter.length), 0, { name: source.name, emit, limits });
};

interface Reading {
  name: string;
  emit: Emit;
  limits: InputLimits;
}

async function readBody(text: string, linesAbove: number, reading: Reading): Promise<void> {
  const { emit } = reading;
  // An indented line may be a step's code, which is kept as it stands.
  const raws = text
    .split('\n')
    .map((raw) => (/^ (?! {0,2}(?:\p{Cc}\[[\d;]*m)+#)/u.test(raw) ? raw : withoutColours(raw)));
  const lines = new LineReader(raws, emit, linesAbove);

  for (const [{ type, tag, content, markup, info }, inner, from, to] of tokensOf(raws, lines)) {
    const place = `line ${linesAbove + from + 1}`;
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
    if (type === 'fence' && linesAbove === 0 && holdsTest(info, content, raws[from]!))
      await readFenced(info, content, from, reading);
    else if (type === 'fence' && holdsSteps(info, content, raws[from - 1] || (raws[from - 2] ?? '')))
      readText(content, emit, linesAbove + from + 2);
    else if (type === 'fence') {
      const opening = readLine(`${raws[from]?.split(markup)[0]}.`, place, 'break');
      if (opening.marker) emit({ ...opening, text: '' });
      emit({ ...opening, marker: null, text: content.replace(/\n$/, ''), literal: true });
    }
  }
  lines.readUpTo(raws.length);
  lines.skipTo(raws.length, true);
}

async function readFenced(language: string, content: string, from: number, reading: Reading): Promise<void> {
  const { name, limits } = reading;
  // Its headings are below all of the document's own.
  const emit: Emit = (block) =>
    reading.emit(
      block.kind === 'values'
        ? block
        : { ...block, fence: from, ...('level' in block && { level: 6 + block.level / 10 }) },
    );
  // Only Gherkin's own reader shares a background out, and fills an outline in.
  if (OF_FEATURE.test(content)) {
    const head = /^[ \t]*(?:Feature:|# ?language)/m.test(content) ? '\n' : 'Feature:\n';
    (await import('./gherkin.js')).readGherkin(
      name,
      head + content.replace(/^([ \t]*Scenario) outline:/gm, '$1 Outline:'),
      emit,
      limits,
      from,
    );
  } else if (/^m/i.test(language) || /^[- ]{0,9}\*\*/m.test(content))
    await readBody(content, from + 1, { name, emit, limits });
  else readText(content, emit, from + 2);
}

/** To YAML, a title that begins with an issue's number is a comment. */
const withTitleQuoted = (yaml: string): string =>
  yaml.replace(/^title: (#\d.*)/m, (_, title: string) => `title: ${JSON.stringify(title)}`);

/** People put a whole test in a code block to keep its lines. One that is indented under a step is that step's text. */
function holdsTest(language: string, content: string, opening: string): boolean {
  if (/^(?:gherkin|feature|cucumber)\b/i.test(language)) return true;
  if (!PLAIN.test(language.trim()) || !/^[`~]/.test(opening)) return false;
  const lines = content.split('\n').map((line) => line.trim().replace(/^#+ /, ''));
  const labels = lines.map((line) => labelOf(line.replaceAll('**', '')));
  return (
    (labels.some((label) => label?.field === 'steps') && labels.some((label) => label?.field === 'expected')) ||
    isScenario(lines)
  );
}

/** A numbered list in a code block, straight under the label of the steps, is those steps. */
function holdsSteps(language: string, content: string, above: string): boolean {
  const isList = PLAIN.test(language.trim()) && /^\s*1[.)] /.test(content) && /^ *2[.)] /m.test(content);
  const label = isList ? labelOf(above.replace(/[#*_]/g, '').trim()) : undefined;
  return label?.field === 'steps' && label.value === '';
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
