import { FAILSAFE_SCHEMA, loadAll, mergeTag, nullCoreTag } from 'js-yaml';
import { requireMemory, tooLarge, tooManyCases } from '../cases/refusals.js';
import { readData } from './data.js';
import { type Reader, textOf } from './source.js';

/** Every value stays the text that was typed: `007` is not a number, nor `no` a boolean. */
const schema = FAILSAFE_SCHEMA.withTags(nullCoreTag, mergeTag);

export function loadYaml(name: string, text: string): unknown[] {
  requireMemory(name, text.length * 60);
  const documents = loadAll(text, { schema });
  // Aliases can make a small file stand for an endless one.
  let budget = Math.max(text.length * 20, 1_000_000);
  JSON.stringify(documents, (key, value: unknown) => {
    budget -= key.length + (typeof value === 'string' ? value.length : 0) + 1;
    if (budget < 0) throw tooLarge(name, 'repeats itself too often through aliases');
    return value;
  });
  return documents;
}

/** The library holds all of a file before it gives any. Most cases show in the text, as keys that stand one under another. */
function showsMoreCasesThan(text: string, limit: number): boolean {
  let [count, column] = [0, -1];
  for (const [, indent] of text.matchAll(/^([ -]*)(?:test_?)?steps:/gim)) {
    if (column < 0) column = indent!.length;
    if (indent!.length === column && ++count > limit) return true;
  }
  return false;
}

export const read: Reader = (source, emit, limits) => {
  const text = textOf(source, emit);
  if (showsMoreCasesThan(text, limits.casesPerFile)) throw tooManyCases(source.name, limits);
  const documents = loadYaml(source.name, text);
  readData(documents.length === 1 ? documents[0] : documents, emit);
};
