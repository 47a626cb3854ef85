import { type Comparison, findPhrase, fold, standsAlone, type Span, tidy } from './phrases.js';

/** Whether `outer` carries on the word or number that `inner` ends, with no seam that a reader would see. */
export function carriesOn(outer: string, inner: string): boolean {
  const sortOf = (character: string): number => [/\p{Ll}/u, /\p{Lu}/u, /\d/].findIndex((kind) => kind.test(character));
  return sortOf(inner) >= 0 && sortOf(inner) === sortOf(outer);
}

/** A capital before a small letter begins a word, as in "IOException". */
export function runsBack(before: string, found: string): boolean {
  const isAfterCapital = /\p{Lu}$/u.test(before) && /^\p{Ll}/u.test(found);
  return isAfterCapital || (carriesOn(before.slice(-1), found[0]!) && !/^\p{Lu}\p{Ll}/u.test(found));
}

/** "Unsaved" says the opposite of "Saved". */
export function isReversed(before: string, found: string): boolean {
  const isJoined = runsBack(before, found) && /(^|\P{L})(un|in|im|il|ir|dis|de|non)$/iu.test(before);
  return isJoined || /\bnon-$/i.test(before);
}

/**
 * A word or number of four characters is known again inside another, as "null" is in "Usernull". A shorter one turns up
 * there by chance. So does a label of four letters, which would have kept its capital: "Edit" in "Credit".
 */
export function isNoticed(before: string, found: string, after: string, phrase: string): boolean {
  const endsNumber = /^\d/.test(found) && /\d[.,'\u00a0]$/.test(before);
  const isShort = !/^(\p{L}{4}|\d{4})/u.test(found) || /^\p{Lu}\p{Ll}{3}(?!\p{L})/u.test(phrase);
  if (isShort && (runsBack(before, found) || endsNumber)) return false;
  if (/(\p{L}{4}|\d{4})$/u.test(found) || /^(e?s(?!\p{Ll})|\p{Lu}\p{Ll}|[.,]00?(?!\d))/u.test(after)) return true;
  const runsOn =
    carriesOn(after.slice(0, 1), found.at(-1)!) || (/(^|\P{L})\p{Lu}$/u.test(found) && /^\p{Ll}/u.test(after));
  return !runsOn && !(/\d$/.test(found) && /^[.,'\u00a0]\d/.test(after));
}

/**
 * Where a person would say that tidied `text` has `phrase`, as "NullPointerException" has "Exception". A check that
 * something is there errs towards missing it, and one that it is absent towards seeing it: neither then passes falsely.
 */
export function findMentions(text: string, phrase: string): Span[] {
  return findPhrase(
    text,
    phrase,
    (before, found, after) =>
      standsAlone(before, found, after) || (isNoticed(before, found, after, phrase) && !isReversed(before, found)),
  );
}

/** The first mention of `phrase`, with the rest of the words that it stands in. */
export function mentionIn(text: string, phrase: string): string | null {
  const whole = tidy(text);
  const [span] = findMentions(whole, phrase);
  if (!span) return null;
  const rest = whole.indexOf(' ', span.end);
  return whole.slice(whole.lastIndexOf(' ', span.start) + 1, rest < 0 ? undefined : rest);
}

/** For a check, which may be `negated`. */
export function saysPhrase(text: string, phrase: string, negated: boolean): boolean {
  return (negated ? findMentions : findPhrase)(tidy(text), phrase).length > 0;
}

/**
 * In an address, a title or a field, what must not be there counts in any word: `0123` starts with "0". But
 * `/claims/12` has no `/claims/1`.
 */
export function holdsInPart(actual: string, { negated, match, text }: Comparison & { negated: boolean }): boolean {
  const [whole, part] = [fold(actual), fold(text)];
  if (!negated || match === 'is') return false;
  if (match !== 'contains') return whole[match](part);
  const joins = (one = '', other = ''): boolean => /^\d\d$/.test(one + other);
  const pieces = whole.split(part);
  return pieces.slice(1).some((after, at) => !joins(pieces[at]!.at(-1), part[0]) && !joins(part.at(-1), after[0]));
}
