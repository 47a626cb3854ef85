import { type Emit, excerpt, type Line } from '../cases/block.js';
import { carriesOn, endsMidSentence, linesOf, withLineBreaks } from '../cases/lines.js';
import { labelOf } from '../cases/names.js';
import { outsideQuotes, splitOutsideQuotes } from '../cases/typed-text.js';
import { looksLikeAction, looksLikeStep } from '../cases/wording.js';

const NUMBER = /[(（]?(\d{1,2})(?:[、．）](?!\d)|[.)](?![\d.])|-(?=\p{Lu}))|([①-⑳])/u.source;
const FIRST_ITEM = new RegExp(`^(?:${NUMBER})`, 'u');
const ITEM = new RegExp(`(?:^|\\n|[;；|]\\s?|(?<=[。，]|\\p{Ll}{2}\\.)| (?!\\(?\\d+[.)]))(?:${NUMBER}) ?`, 'gu');
const IS_UNUSUAL = /[、．）①-⑳]|[;；|。，.]\d+[.)]|^\d+-/;

/** Gives each item a line and a plain number, where a list counts as `1、`, `①` or `1-`, or has no space before a number. */
export function withPlainNumbers(text: string): string {
  if (!IS_UNUSUAL.test(text) || !FIRST_ITEM.test(text)) return text;
  const bare = outsideQuotes(text);
  let [last, count] = [0, 0];
  const plain = text.replace(ITEM, (item, figure: string | undefined, circled: string, at: number) => {
    const number = Number(figure ?? circled.normalize('NFKC'));
    const isNext = at === 0 || number === last + 1 || (item.startsWith('\n') && number > last);
    if (!isNext || bare[at] !== text[at]) return item;
    [last, count] = [number, count + 1];
    return `${at > 0 ? '\n' : ''}${number}. `;
  });
  return count > 1 || !/^\d+-/.test(text) ? plain : text;
}

/** A cell's list may stand on one line, with numbers or with bullets. */
export const withListBroken = (text: string): string =>
  text.startsWith('•') ? splitOutsideQuotes(text, / (?=•)/g).join('\n') : withPlainNumbers(withLineBreaks(text));

const asList = (parts: string[]): string => parts.map((part) => `- ${part}`).join('\n');

/** Steps with no numbers may be parted by bars, arrows or semicolons, or be a program's list of texts. */
export function withStepsApart(text: string): string {
  if (text.includes('\n') || /^(?:step ?)?\d/i.test(text) || !/^\[['"]|[|;→>]/.test(text)) return text;
  // Arrows also lead through a menu, as in `Open File → Save`, so each part must be an order with an object.
  const chained = splitOutsideQuotes(text, / ?(?:→|-+>) ?|; /g);
  if (chained.length > 2 && chained.every((part) => part.includes(' ') && looksLikeAction(part)))
    return asList(chained);
  const listed = /^\[['"](.+)['"]\]$/.exec(text)?.[1]?.split(/['"], ?['"]/);
  const parts = listed ?? splitOutsideQuotes(text, / ?\| ?/g);
  const isList = listed ?? (parts.length > 1 && parts.filter(looksLikeStep).length * 2 > parts.length);
  return isList ? asList(parts) : text;
}

/** Exports do not indent a list under a step. It shows in counting from 1 again, after a colon. */
export function linesInCell(text: string, place: string): Line[] {
  const lines = linesOf(withListBroken(text), place);
  const lastAt = new Map(lines.map(({ number }, at) => [number, at]));
  let [outer, inner] = [0, 0];
  return lines.map((line, at) => {
    const { marker, number = 0, indent } = line;
    if (marker !== 'number' || indent > 1) return line;
    const begins = number === 1 && outer > 0 && lines[at - 1]!.text.endsWith(':');
    const goesOn = inner > 0 && number === inner + 1 && (number !== outer + 1 || lastAt.get(number)! > at);
    [outer, inner] = begins || goesOn ? [outer, number] : [number, 0];
    return inner > 0 ? { ...line, indent: 4 } : line;
  });
}

/** The entries of a numbered list by their numbers, if the cell is one and no number comes twice. */
export function numbered(text: string): Map<number, string> | undefined {
  const entries = new Map<number, string>();
  let last = 0;
  for (const line of linesInCell(text, '')) {
    const number = line.marker === 'number' && line.indent < 2 ? (line.number ?? 0) : last;
    if (number === 0 || (number !== last && entries.has(number))) return undefined;
    entries.set(number, number === last ? `${entries.get(number)}\n${line.text}` : line.text);
    last = number;
  }
  return entries;
}

const VERB_AND_OBJECT = /^\p{L}+ (?:the|an?|all|your) [^:]+$/u;
/** Words that begin as a sentence does, and are neither a label's value nor code. */
const SENTENCE = /^(?:\p{Lu}\p{Ll}+ |\p{Lo}{2})[^:：={};]+$/u;
/** More words follow its first, as they do a verb. A name or a value has capitals or figures there. */
const PHRASE = /^(?:\p{L}+ (?:\p{Ll}|["'“[])|\p{Lo}{2})/u;

/** In `1. Type 1, 2. Then save`, the `2.` may count the list or end a sentence. What follows it decides. */
export function withFiguresKept(text: string, place: string, emit: Emit): string {
  if (!/^1[.)]/.test(text) || text.includes('\n')) return text;
  const bare = outsideQuotes(text);
  const [doubtful] = [...bare.matchAll(/ (\d+), (\d+)\. /g)].filter(
    ([, one, next]) => Number(next) === Number(one) + 1,
  );
  if (!doubtful) return text;
  const [end, figures] = [doubtful.index + doubtful[0].length, doubtful[0].trim()];
  const rest = text.slice(end);
  const isItem = looksLikeStep(rest) && !/^then /i.test(rest) && !bare.includes(` ${doubtful[2]}. `, end);
  // Hidden from the breaking, the figures stay in their line.
  const broken = withLineBreaks(text.slice(0, end - 2) + '\0' + text.slice(end - 1)).replace('\0', '.');
  if (broken === withLineBreaks(text)) return text;
  const reading = isItem ? 'the end of one step and the number of the next' : 'figures inside a step';
  const message = `${excerpt(figures)} was taken for ${reading}. Give each step a line, or put figures in quotes.`;
  emit({ kind: 'warning', place, message });
  return isItem ? text : `${broken}\n`;
}

/** The lines of a cell as a list of steps, unless they are all one step. */
export function listIn(lines: Line[], isNamedOneStep: boolean, emit: Emit): Line[] | undefined {
  const [first] = lines;
  if (!first || first.marker) return first && lines;
  // The list under `Fill in:` is what to fill in.
  const hasEntries = first.text.endsWith(':') && looksLikeAction(first.text);
  if (hasEntries && !lines.some(({ marker, text }) => marker && looksLikeAction(text))) return undefined;
  if (lines.length < 2) return undefined;
  if (lines.filter(({ text }) => labelOf(text)?.field === 'steps').length > 1) return lines;
  if (lines.filter(({ marker }) => marker === 'number').length > 1) return lines;
  const known = lines.filter(({ text }) => looksLikeStep(text) || /^(?:given|when|and|but) /i.test(text));
  if (known.length * 2 > lines.length) return lines;
  // Where no line has a capital, a small letter carries nothing on.
  const goesOn = (above: string, line: Line): boolean =>
    /^\p{Ll}/u.test(first.text) ? endsMidSentence(above) || above.endsWith(',') : carriesOn(above, line);
  const apart = lines.filter((line, at) => {
    const above = lines[at - 1]?.text;
    const isValue = /^[^:：]{1,30}[:：] ?\S/.test(line.text) && !looksLikeAction(line.text);
    return above === undefined || !(line.marker || isValue || above.endsWith(':') || goesOn(above, line));
  });
  if (apart.length < 2) return undefined;
  // After a known action, a line may be a value to type. With none known, the cell may be in any language.
  const isStep = ({ text }: Line): boolean =>
    known.length > 0 ? looksLikeStep(text) || VERB_AND_OBJECT.test(text) : SENTENCE.test(text);
  if (apart.length === lines.length && lines.every(isStep)) return lines;
  if (isNamedOneStep) return undefined;
  const later = apart.slice(1);
  const isList = later.filter(({ text }) => PHRASE.test(text)).length * 2 >= later.length;
  const reading = isList ? 'a step of its own' : 'a part of the step above it';
  const message = `${excerpt(later[0]!.text)} was taken for ${reading}. Number the steps to show where each begins.`;
  emit({ kind: 'warning', place: first.place, message });
  const heads = new Set(apart);
  return isList ? lines.map((line) => (heads.has(line) ? { ...line, marker: 'number' } : line)) : undefined;
}
