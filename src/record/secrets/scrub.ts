import { placeholderOf, RESPELLED } from '../../domain/secrets/known-secret.js';
import { SECRET_PLACEHOLDER } from '../../domain/wording/placeholders.js';
import type { SecretFinder, Sighting } from './secret-finder.js';

export type Scrub = <Value>(value: Value) => Value;

const ID_OR_HASH = /^(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{64}|\d{4}-\d\d-\d\dT[\d:.]+Z)$/;
const ENUM_KEY = /^(?:kind|type|subType|status|cause|role|match|button|edge|code|verdict|decision|provider|layer)$/;

/** What is left once the placeholders that were already there are set aside: a secret's value may be `secret`. */
function sightingsIn(text: string, finder: SecretFinder): Sighting[] {
  const sightings = finder.find(text);
  if (sightings.length === 0) return sightings;
  const isPlaceholder = new Uint8Array(text.length);
  for (const { 0: whole, 1: name, index } of text.matchAll(SECRET_PLACEHOLDER)) {
    const isKnown = finder.knows(name!.replace(RESPELLED, '').toLowerCase());
    isPlaceholder.fill(1, index, index + (isKnown ? whole.length : whole.indexOf(':')));
  }
  return sightings.filter(({ start, end }) => isPlaceholder.subarray(start, end).includes(0));
}

function replaced(text: string, finder: SecretFinder, placeholder: (sighting: Sighting) => string): string {
  let result = '';
  let at = 0;
  for (const sighting of sightingsIn(text, finder)) {
    if (sighting.end <= at) continue;
    result +=
      text.slice(at, sighting.start) + placeholder({ ...sighting, isExact: sighting.isExact && sighting.start >= at });
    at = sighting.end;
  }
  return result + text.slice(at);
}

/** For text that is only read. */
export function scrubText(text: string, finder: SecretFinder): string {
  return replaced(text, finder, ({ name }) => placeholderOf(name));
}

/**
 * For text that a run will act on. A placeholder stands for the value itself, so another spelling of it gets one that
 * no run accepts: otherwise a check would be made for something other than what its author wrote.
 */
export function scrubWording(text: string, finder: SecretFinder): string {
  return replaced(text, finder, ({ name, isExact }) => placeholderOf(isExact ? name : name + RESPELLED));
}

/** Rewrites the texts of a plain value, and leaves its structure alone: keys, ids, hashes, times and enum values. */
export function mapTexts<Value>(value: Value, rewrite: (text: string) => string, key = ''): Value {
  if (typeof value === 'string') {
    const text = rewrite(value);
    const isEnumValue = text !== value && ENUM_KEY.test(key) && /^[A-Za-z_]+$/.test(value);
    if (isEnumValue) return value;
    // A secret may itself look like an id. Only a part of one is taken for chance.
    return text !== value && ID_OR_HASH.test(value) && !/^\{\{[^{}]*\}\}$/.test(text) ? value : (text as Value);
  }
  if (Array.isArray(value)) return value.map((part: unknown) => mapTexts(part, rewrite, key)) as Value;
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || value instanceof Date) return value;
  const copy = { ...value };
  for (const name in copy) copy[name] = mapTexts(copy[name], rewrite, name);
  return copy;
}

export function scrubWith(finder: SecretFinder, scrub = scrubText): Scrub {
  return (value) => mapTexts(value, (text) => scrub(text, finder));
}
