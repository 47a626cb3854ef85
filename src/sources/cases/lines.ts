import type { Line } from './block.js';
import { looksLikeAction } from './vocabulary.js';

const MARKER =
  /^(?<bullet>[-*+•◦▪‣–]\s+(?:\[[ xX]\]\s+)?|[•◦▪]|-$)?(?:(?:step\s*#?(?<step>\d{1,4})\s*(?:[.:)–—-]\s*|$)|\(?(?:\d{1,3}\.)*(?<number>\d{1,4})(?:[.)](?:\s+|$|(?=\p{L}{2}))|\s?[-–:]\s+(?=\p{L})|(?:\t|\s\s)\s*(?=\p{L})|(?<=\.\d+)\s+(?=\p{L}))|\(?(?<letter>[a-z]|[ivx]{2,4})[.)]\s+)(?:\[[ xX]\]\s+)?)?/iu;

/** `404 - Not found` and `12.50 EUR` begin like items of a list, and must keep their figures. */
const FIGURE = /^(?:\d{3,}[\s:–-]|(?:\d+\.)+(?:(?:0\d*|[2-9]\d|\d{3,})\s|\d+\s+(?:\p{Ll}|\p{Lu}{2})))/u;
const MID_SENTENCE = /\b(?:the|a|an|and|or|to|into|of|with|shows?|is)$/;

export const endsMidSentence = (text: string): boolean => MID_SENTENCE.test(text.slice(-12));

/** More than Excel has characters in a cell. */
const MOST_LINES = 50_000;

/** Lists are read as people type them, which is looser than any markup: `1)`, `Step 2:`, `a.`, `•`, any indent. */
export function readLine(raw: string, place: string, after: Line['after']): Line {
  const text = raw.trim();
  const indent = raw.slice(0, raw.length - raw.trimStart().length).replaceAll('\t', '    ').length;
  const { 0: prefix = '', groups = {} } = MARKER.exec(text) ?? {};
  const { bullet = '' } = groups;
  if (groups.number && FIGURE.test(text.slice(bullet.length)) && !looksLikeAction(text.slice(prefix.length)))
    return {
      kind: 'line',
      text: text.slice(bullet.length),
      place,
      indent,
      marker: bullet ? 'bullet' : null,
      number: 0,
      after,
    };
  const number = groups.step ?? groups.number;
  const marker = number ? 'number' : groups.letter ? 'letter' : prefix ? 'bullet' : null;
  return { kind: 'line', text: text.slice(prefix.length), place, indent, marker, number: Number(number ?? 0), after };
}

/** The lines of a cell or a field, where every line break was typed on purpose. */
export function linesOf(text: string, place: string): Line[] {
  const raws = text.split(/\r\n?|\n/, MOST_LINES + 1);
  if (raws.length > MOST_LINES)
    throw new Error(`${place || 'a cell'} has more than ${MOST_LINES} lines in one cell or value.`);
  return raws.flatMap((raw, at) => (raw.trim() ? [readLine(raw, place, raws[at - 1]?.trim() ? 'break' : 'gap')] : []));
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
    !/^(?:the|verify) /.test(line.text)
  );
}

/** Adds a line to a list of entries, as a new entry or as the rest of the last one. */
export function addEntry(entries: string[], line: Line): void {
  const last = entries.at(-1);
  if (last !== undefined && carriesOn(last, line)) entries[entries.length - 1] = `${last} ${line.text}`;
  else if (line.text) entries.push(line.text);
}
