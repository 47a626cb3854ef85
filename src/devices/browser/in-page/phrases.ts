import type { Check } from '../../../domain/devices/check.js';

export type Comparison = Pick<Extract<Check, { kind: 'title' }>, 'match' | 'text'>;

/** Evens out what a reader cannot tell apart. A no-break space inside a number stays, since it binds the digits. */
export function tidy(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text;
  return text
    .normalize('NFC')
    .replace(/[\u00ad\u200b\u200e\u200f\u2060\u202a-\u202e\u2066-\u2069\ufeff\p{Co}]|\ufe0f/gu, '')
    .replace(/[‘’‚‛ʼ]/g, "'")
    .replace(/[“”„‟]/g, '"')
    .replace(/[\u2010-\u2014\u2212]/g, '-')
    .replace(/…/g, '...')
    .replace(/\s+/g, (space: string, at: number, whole: string) =>
      /^\d[\u00a0\u202f\u2009]\d$/.test(whole.slice(Math.max(at - 1, 0), at + space.length + 1)) ? '\u00a0' : ' ',
    );
}

export function spaced(text: string): string {
  return tidy(text).replace(/\s/g, ' ').trim();
}

export function fold(text: string): string {
  return spaced(text).toLowerCase();
}

/** A name without the colon or star that ends a label. */
export function foldName(name: string): string {
  const folded = fold(name);
  return folded.replace(/^\* ?|[ :*：]+$/g, '') || folded;
}

/** A folded name without icons, a bracketed count or "(optional)". Words are never dropped: they change the meaning. */
export function undecorated(name: string): string {
  return name
    .replace(/ ?[([](\d+\+?|optional|required)[)\]]$/, '')
    .replace(/^(?:[\p{So}←-⇿«»‹›×]|[+<>] | )+|(?:[\p{So}←-⇿«»‹›×]|\.\.\.| [+<>]|[ :*])+$/gu, '');
}

/** Whether a letter or digit runs into its neighbours. Scripts written without spaces never do. */
export function bindsWord(character: string | undefined): boolean {
  const unspaced =
    /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;
  return character !== undefined && /[\p{L}\p{N}\p{M}_]/u.test(character) && !unspaced.test(character);
}

export function standsAlone(before: string, phrase: string, after: string): boolean {
  const hangulParticle = /^\p{sc=Hangul}/u.test(after) && !/\p{sc=Hangul}$/u.test(phrase);
  if (bindsWord(phrase[0]) && (bindsWord(before.at(-1)) || (before.endsWith('-') && bindsWord(before.at(-2))))) {
    return false;
  }
  if (bindsWord(phrase.at(-1)) && !hangulParticle) {
    if (bindsWord(after[0]) || (after[0] === '-' && bindsWord(after[1])) || /^'t/i.test(after)) return false;
  }
  if (/^\p{Sc}?\d/u.test(phrase) && /-\p{Sc}?$/u.test(before)) return false;
  if (/^\d/.test(phrase) && /(\d[.,:/'\u00a0]|(^|[ \p{Sc}])\.)$/u.test(before)) return false;
  if (/\d$/.test(phrase) && /^[.,:/'\u00a0]\d/.test(after)) return false;
  // An address or a file name goes on past its dots.
  return !(/\w[.@]\w/.test(phrase) && (/\w[.@]$/.test(before) || /^[.@]\w/.test(after)));
}

/** A capital marks the start of what the tester means: `Approved` is not the end of "Not approved". */
export function isDenied(before: string, found: string, phrase: string): boolean {
  if (!/^\p{Lu}/u.test(phrase)) return false;
  // Before a capital, "No" may be a table's cell, or stand for "number".
  return /\b(not|not yet|never|no longer) $/i.test(before) || (/\bno $/i.test(before) && /^\p{Ll}/u.test(found));
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Where tidied `text` has `phrase` in any letter case: by default, as whole words and numbers. */
export function findPhrase(text: string, phrase: string, counts = standsAlone): Span[] {
  const source = spaced(phrase).replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  if (source === '') return [];
  const pattern = new RegExp(source.replace(/ /g, '\\s'), 'giu');
  const places: Span[] = [];
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const [start, end] = [found.index, found.index + found[0].length];
    const before = text.slice(Math.max(start - 12, 0), start);
    if (counts(before, found[0], text.slice(end, end + 4)) && !isDenied(before, found[0], source)) {
      places.push({ start, end });
    }
    pattern.lastIndex = start + (found[0].codePointAt(0)! > 0xffff ? 2 : 1);
  }
  return places;
}

export function hasPhrase(text: string, phrase: string): boolean {
  return findPhrase(tidy(text), phrase).length > 0;
}

export function compareText(actual: string, { match, text }: Comparison): boolean {
  if (match === 'is') return fold(actual) === fold(text);
  const whole = tidy(actual).trim();
  return findPhrase(whole, text).some(
    ({ start, end }) => match === 'contains' || (match === 'startsWith' ? start === 0 : end === whole.length),
  );
}

export function quote(text: string): string {
  const characters = [...spaced(text.slice(0, 1000))];
  if (characters.length <= 120) return `"${characters.join('')}"`;
  // Between words where it can be, since the first letters of a secret would not be known for what they are.
  return `"${characters
    .slice(0, 120)
    .join('')
    .replace(/ \S{0,20}$/, ' ')}…"`;
}

/** From 0 to 1: the share of letter pairs that two texts have in common. */
export function likeness(one: string, other: string): number {
  const pairs = (text: string): Set<string> => {
    const padded = ` ${fold(text)} `;
    return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
  };
  const [first, second] = [pairs(one), pairs(other)];
  return (2 * [...first].filter((pair) => second.has(pair)).length) / (first.size + second.size);
}
