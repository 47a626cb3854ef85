import { isDistinctive, type KnownSecret, SHORTEST_SECRET } from '../../domain/secrets/known-secret.js';
import { ANY_CREDENTIAL } from '../../domain/secrets/own-credentials.js';
import { FragmentFinder } from './fragments.js';
import { fold, foldedView, unescapedViews, type View } from './text-views.js';

export interface Sighting {
  readonly name: string;
  readonly start: number;
  readonly end: number;
  /** Whether the text there is the value itself, and not some other spelling of it. */
  readonly isExact: boolean;
}

/** `word` counts only where it stands alone. `run` takes in the rest of the base64 around it, which holds its edges. */
interface Needle {
  readonly name: string;
  readonly text: string;
  readonly reach: 'anywhere' | 'word' | 'run';
}

const SHORTEST_BASE64_CORE = 8;
const WORD_CHARACTER = /[A-Za-z0-9]/;
const BASE64_CHARACTER = /[\w+/-]/;

function base64Needles({ name, value }: KnownSecret): Needle[] {
  const bytes = Buffer.from(value);
  // Inside a longer text, such as a Basic header, the value can start at any of three offsets.
  const cores = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  const isShort = cores.some((core) => core.length < SHORTEST_BASE64_CORE);
  return (isShort ? [bytes.toString('base64').replace(/=+$/, '')] : cores)
    .flatMap((text) => [...new Set([text, text.replaceAll('+', '-').replaceAll('/', '_')])])
    .map((text) => ({ name, text, reach: isShort ? 'word' : 'run' }));
}

function* placesOf({ text: needle, reach }: Needle, text: string): Generator<[number, number]> {
  const joins = (inside: number, outside: number): boolean =>
    WORD_CHARACTER.test(text.charAt(inside)) && WORD_CHARACTER.test(text.charAt(outside));
  for (let start = text.indexOf(needle), end: number; start >= 0; start = text.indexOf(needle, end)) {
    end = start + needle.length;
    if (reach === 'word' && (joins(start, start - 1) || joins(end - 1, end))) {
      end = start + 1;
      continue;
    }
    if (reach === 'run') {
      while (BASE64_CHARACTER.test(text.charAt(start - 1))) start -= 1;
      while (BASE64_CHARACTER.test(text.charAt(end))) end += 1;
      while (text.charAt(end) === '=') end += 1;
    }
    yield [start, end];
  }
}

function credentialsIn(text: string): Sighting[] {
  if (!text.includes('_')) return [];
  return Array.from(text.matchAll(ANY_CREDENTIAL), ({ 0: found, index: start }) => ({
    name: 'testimony-credential',
    start,
    end: start + found.length,
    isExact: false,
  }));
}

/**
 * How readily a likeness counts. In `wording`, a false alarm would spoil a test, so only whole values do. In `output`,
 * parts of values do too. On a `screen`, where words have no edges, so does a short value inside a longer text.
 */
export type Vigilance = 'wording' | 'output' | 'screen';

function plainNeedles({ name, value }: KnownSecret, vigilance: Vigilance): Needle[] {
  const capitalised = value.charAt(0).toUpperCase() + value.slice(1);
  const recased = vigilance === 'wording' ? [] : [value.toUpperCase(), value.toLowerCase(), capitalised];
  const reach = vigilance === 'screen' || isDistinctive(value) ? 'anywhere' : 'word';
  return [...new Set([value, value.trim(), ...recased])].map((text) => ({ name, text, reach }));
}

/** Finds secrets' values in text: as they are, URL-, JSON-, HTML- or base64-encoded, and in another letter case. */
export class SecretFinder {
  // Private to the language, so that logging a finder prints no value.
  readonly #secrets: readonly KnownSecret[];
  readonly #needles: Needle[];
  readonly #foldedNeedles: Needle[];
  readonly #fragments: FragmentFinder | null;

  constructor(secrets: readonly KnownSecret[], vigilance: Vigilance = 'wording') {
    this.#secrets = secrets.filter(({ value }) => value.trim() !== '');
    this.#needles = this.#secrets.flatMap((secret) => [...plainNeedles(secret, vigilance), ...base64Needles(secret)]);
    const folded = this.#secrets.map(({ name, value }) => ({ name, value: fold(value) }));
    this.#foldedNeedles = folded
      .filter(({ value }) => isDistinctive(value) || (vigilance === 'screen' && value.length >= SHORTEST_SECRET))
      .map(({ name, value }) => ({ name, text: value, reach: 'anywhere' }));
    this.#fragments = vigilance === 'wording' ? null : new FragmentFinder(folded);
  }

  get isEmpty(): boolean {
    return this.#secrets.length === 0;
  }

  knows(name: string): boolean {
    return this.#secrets.some((secret) => secret.name === name);
  }

  /** In order of their starts, the longest first. They may overlap. */
  find(text: string): Sighting[] {
    const sightings = credentialsIn(text);
    if (this.isEmpty) return sightings;
    const note = (view: View, name: string, from: number, to: number): void => {
      const [start, end] = view.source(from, to);
      const seen = text.slice(start, end);
      const isExact = this.#secrets.some((secret) => secret.name === name && secret.value === seen);
      sightings.push({ name, start, end, isExact });
    };
    const search = (view: View, needles: readonly Needle[]): void => {
      for (const needle of needles) for (const place of placesOf(needle, view.text)) note(view, needle.name, ...place);
    };
    for (const view of unescapedViews(text)) {
      search(view, this.#needles);
      const folded = foldedView(view);
      search(folded, this.#foldedNeedles);
      for (const place of this.#fragments?.find(folded.text) ?? []) note(folded, ...place);
    }
    return sightings.sort((a, b) => a.start - b.start || b.end - a.end || Number(b.isExact) - Number(a.isExact));
  }
}
