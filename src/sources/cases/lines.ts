import type { Heading, Line } from './block.js';
import { isList, labelOf } from './names.js';
import { outsideQuotes } from './typed-text.js';
import { looksLikeAction } from './wording.js';

const MARKER =
  /^(?<bullet>(?:[-*+•◦▪‣–●○■□►➢·☐]|#\.)\s+(?:\[[ xX]\]\s+)?(?:[✓✔✅☐☑]\uFE0F?\s+)?|[•◦▪●]|-$)?(?:(?:step\s*#?(?<step>\d{1,4})\s*(?:[.:)–—-]\s*|$)|\(?(?:\d{1,3}\.)*(?<number>\d{1,4})(?:(?:\.\)|\.-|[.)])(?:\s+|$|(?=\p{L}{2}))|\s?[-–:]\s+(?=\p{L})|(?<=^\d\d?)-(?=\p{L}{2})|(?:\t|\s\s)\s*(?=\p{L})|(?<=\.\d+)\s+(?=\p{L}))|\(?(?<letter>\d{0,2}[a-z]|[ivx]{2,4})[.)]\s+)(?:\[[ xX]\]\s+)?)?/iu;

const MID_SENTENCE = /\b(?:the|a|an|and|or|to|into|of|with|shows?|is)$/;

export const endsMidSentence = (text: string): boolean => MID_SENTENCE.test(text.slice(-12));

const INLINE_NUMBER = /(?:(?: ?[,;|]| -+>| →)? |\\n)(?=(?:step ?(\d+) ?[:.)-]|(\d+)[.)](?= |\p{L}{2})) ?\S)/giu;

/** Breaks `1. Open it 2. Close it` into lines, where the numbers count up and none is the end of a sentence. */
export function withLineBreaks(text: string): string {
  if (!/^(?:step ?)?1 ?[:.)-]/i.test(text)) return text;
  const starts = new Map([...text.matchAll(/\n\s?(?:step ?)?(\d+)/gi)].map((found) => [Number(found[1]), found.index]));
  // Where the second item has a line of its own, a figure inside a line is a value.
  if (text.includes('\n') && (starts.size === 0 || starts.has(1) || starts.has(2))) return text;
  const bare = outsideQuotes(text);
  let next = 2;
  return text.replace(INLINE_NUMBER, (gap, step: string | undefined, number: string | undefined, at: number) => {
    while ((starts.get(next) ?? at) < at) next++;
    const isValue = starts.has(next) || (gap === ' ' && !step && endsMidSentence(text.slice(0, at)));
    return bare[at] === gap[0] && !isValue && Number(step ?? number) === next && next++ ? '\n' : gap;
  });
}

/** More than Excel has characters in a cell. */
const MOST_LINES = 50_000;

/** Lists are read as people type them, which is looser than any markup: `1)`, `Step 2:`, `a.`, `•`, any indent. */
export function readLine(raw: string, place: string, after: Line['after']): Line {
  const text = raw.trim();
  const indent = raw.slice(0, raw.length - raw.trimStart().length).replaceAll('\t', '    ').length;
  const { 0: prefix = '', groups = {} } = MARKER.exec(text) ?? {};
  const { bullet = '' } = groups;
  const number = groups.step ?? groups.number;
  const marker = number ? 'number' : groups.letter ? 'letter' : prefix ? 'bullet' : null;
  const typed = groups.number ? { bullet, figure: prefix.slice(bullet.length) } : undefined;
  return {
    kind: 'line',
    text: text.slice(prefix.length),
    place,
    indent,
    marker,
    number: Number(number ?? 0),
    namesStep: groups.step ? true : undefined,
    boxed: /[\]☐]/.test(prefix),
    typed,
    after,
    entry: undefined,
  };
}

/** People leave out the space after the marks, and editors escape them. `#12`, `#tag` and `#FFF` are no headings. */
export function typedHeading(raw: string, place: string): Heading | undefined {
  const [, marks, text] = /^\\?(#{1,6}(?= )|#{2,6}(?!#)|#(?=\p{Lu}\p{Ll}))\s*(\S.*)/u.exec(raw) ?? [];
  return marks ? { kind: 'heading', level: marks.length, text: text!.trim(), place } : undefined;
}

/** A line's number and its punctuation, or those of the item that is `ahead` of it in the same list. */
const countOf = ({ typed, number = 0 }: Line, ahead = 0): string | undefined =>
  typed?.figure.replace(/\d+(?=\D*$)/, String(number + ahead)).replace(/\s|\[.\]/g, '');

/** `2.5 Stars are shown` and `5 - discount applies` begin like items of a list, and are so only where a list counts them. */
export class Numbering {
  private readonly awaited = new Set<string | undefined>();

  /** No list goes on past a heading or a label that stands alone. */
  end(): void {
    if (this.awaited.size > 0) this.awaited.clear();
  }

  settle(line: Line, next?: Line): Line {
    const { typed, text, number } = line;
    if (!typed) return line;
    const isItem =
      this.awaited.delete(countOf(line)) ||
      (text ? /\d(?:\.[)-]|[.)])\s*(?:\[.\]\s+)?$/.test(typed.figure) : number === 1) ||
      (number! <= 1 && next !== undefined && countOf(next) === countOf(line, 1)) ||
      (number! < 100 && (line.bold === true || looksLikeAction(text) || isList(labelOf(text)?.field)));
    if (isItem || number === 1) this.awaited.add(countOf(line, 1));
    if (isItem) return { ...line, typed: undefined };
    const whole = { ...line, typed: undefined, text: typed.figure + text };
    // It may still begin a list whose second item comes later.
    return number === 1 && !typed.bullet ? whole : { ...whole, marker: typed.bullet ? 'bullet' : null, number: 0 };
  }
}

/** The lines of one list, all of which are at hand. */
export function settled(lines: Line[]): Line[] {
  const numbering = new Numbering();
  const numbered = lines.filter(({ typed }) => typed);
  let next = 0;
  return lines.map((line) => (line.typed ? numbering.settle(line, numbered[++next]) : line));
}

/** The lines of a cell or a field, where every line break was typed on purpose. */
export function linesOf(text: string, place: string): Line[] {
  const raws = text.split(/\r\n?|\n/, MOST_LINES + 1);
  if (raws.length > MOST_LINES)
    throw new Error(`${place || 'a cell'} has more than ${MOST_LINES} lines in one cell or value.`);
  return settled(
    raws.flatMap((raw, at) => (raw.trim() ? [readLine(raw, place, raws[at - 1]?.trim() ? 'break' : 'gap')] : [])),
  );
}

/** Whether a line with no marker carries on the sentence before it. */
export function carriesOn(before: string, line: Line): boolean {
  if (line.marker || line.literal || line.after === 'gap' || before.length > 2000) return false;
  const end = before.slice(-12);
  if (end.endsWith(',') || endsMidSentence(end)) return true;
  return (
    /^\p{Ll}/u.test(line.text) &&
    !/[.!?]$/.test(end) &&
    !looksLikeAction(line.text) &&
    !/^(?:the|verify|\w+:) /.test(line.text)
  );
}

/** Adds a line to a list of entries, as a new entry or as the rest of the last one. */
export function addEntry(entries: string[], line: Line): void {
  const last = entries.at(-1);
  if (last !== undefined && carriesOn(last, line)) entries[entries.length - 1] = `${last} ${line.text}`;
  else if (line.text) entries.push(line.text);
}
