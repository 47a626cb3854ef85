import type { Line } from './block.js';
import { outsideQuotes, sentencesOf, splitOutsideQuotes } from './typed-text.js';
import {
  actsThenChecks,
  looksLikeAction,
  looksLikeCheck,
  looksLikeResult,
  mayBeOrder,
  mayBeResult,
  readingAfterThen,
  readsLikeOutcome,
} from './wording.js';

export type Part = 'action' | 'expected' | 'data';

export const ARROW = / (?:=>|-{1,2}>|→) /g;
const EXPECTED_INLINE =
  /(?:(?<=[\s.,;])\(?(?:Expected|EXPECTED|Expect)|(?<=[.,;|>→–—-] ?)expected|\(expected)(?: (?:[Rr]esults?|RESULTS?|[Oo]utcome))? ?:/;

function thenIn(text: string): RegExpExecArray | null {
  const match = /^(?:given|when) /i.test(text) ? /, then /i.exec(text) : null;
  return match && readingAfterThen(text.slice(match.index + match[0].length)) !== 'action' ? match : null;
}

/** Parts `Click "Save". Expected: "Saved" is shown`. An arrow does so only before a check, since menu paths have arrows too. */
export function splitExpected(text: string): [action: string, expected?: string] {
  if (!/expect|[>→]|, then /i.test(text)) return [text];
  const bare = outsideQuotes(text);
  const arrow = [...bare.matchAll(ARROW)].at(-1);
  const match =
    EXPECTED_INLINE.exec(bare) ??
    thenIn(bare) ??
    (arrow && looksLikeResult(bare.slice(arrow.index + arrow[0].length)) ? arrow : null);
  if (!match) return [text];
  const expected = text.slice(match.index + match[0].length).trim();
  const action = text
    .slice(0, match.index)
    .trimEnd()
    .replace(/(?: [-–—|]| ?(?:=>|-{1,2}>|→)|[,;])$/, '');
  return [action, match[0].startsWith('(') ? expected.replace(/\)\.?$/, '') : expected];
}

const LATER_LABEL = /(?<=[.;]) Expected(?: [Rr]esults?)?: /g;

/** Parts an expectation that has later labels in it, as in `It is saved. Click Undo. Expected: It is gone`. */
export function turnsIn(expected: string): [part: Part, text: string][] {
  if (!expected.includes(' Expected')) return [['expected', expected]];
  const pieces = splitOutsideQuotes(expected, LATER_LABEL);
  const turns: [Part, string][] = [];
  for (const piece of pieces.slice(0, -1)) {
    const sentences = sentencesOf(piece);
    const at = !/[.;] /.test(outsideQuotes(piece))
      ? 1
      : sentences.findIndex((text, index) => index > 0 && looksLikeAction(text));
    // Where no action can be told, it stays whole and the review points it out.
    if (at < 0) return [['expected', expected]];
    turns.push(['expected', sentences.slice(0, at).join(' ')]);
    if (at < sentences.length) turns.push(['action', sentences.slice(at).join(' ')]);
  }
  return [...turns, ['expected', pieces.at(-1)!]];
}

/** `unworded`: an item that stands where results do, with nothing in its words to show that it is one. */
export type Reading = Part | 'doubtful' | 'unworded';

const EXAMPLE = /^\(?(?:e\.?g\b|i\.e\.|for example|here is|example\b|optional\b|tip\b|hint\b)/i;

export const isNote = (text: string): boolean => /^(?:notes?|n\.?b\.?|remarks?):/i.test(text);
export const announcesDetails = (action: string): boolean =>
  action.endsWith(':') || /\b(?:following|as follows)\b/i.test(action.slice(0, 500));
export const checksItsList = (action: string): boolean => looksLikeCheck(action) || /^check/i.test(action);

/** What a line with no label is to the action that it stands under. */
export function readingOf({ text, marker }: Line, action: string | undefined, isUnderHeading: boolean): Reading {
  if (!action || EXAMPLE.test(text) || (!marker && text.startsWith('(') && !looksLikeCheck(text))) return 'action';
  if (isNote(text)) return looksLikeResult(text) ? 'doubtful' : 'action';
  const hasColon = announcesDetails(action);
  if (looksLikeAction(text)) return !hasColon && mayBeResult(text) ? 'doubtful' : 'action';
  if (actsThenChecks(text) && !checksItsList(action)) return 'action';
  const isValue = /^[\p{L} -]{1,30}: \S/u.test(text);
  // After an action's colon come its details, but a statement there is what follows from it.
  const isStatement = !isValue && (looksLikeResult(text) || (text.endsWith('.') && mayBeResult(text)));
  if (hasColon) return isStatement && !looksLikeCheck(action) ? 'expected' : 'action';
  if (looksLikeResult(text)) return 'expected';
  if (/^\S+(?: \S+){0,2}[:：]$/.test(text)) return 'doubtful';
  if (marker === 'number' && isUnderHeading && !looksLikeCheck(action)) return 'doubtful';
  if (marker && marker !== 'letter') {
    if (checksItsList(action)) return 'expected';
    return isValue ? 'data' : readsLikeOutcome(text) ? 'expected' : mayBeOrder(text) ? 'doubtful' : 'unworded';
  }
  return !isValue && /^[\p{Lu}\d]\S* \p{L}/u.test(text) ? 'doubtful' : 'action';
}
