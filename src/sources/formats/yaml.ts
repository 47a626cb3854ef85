import { tooManyCases } from '../cases/refusals.js';
import { readData } from './data.js';
import { loadYaml } from './load-yaml.js';
import { type Reader, textOf } from './source.js';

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
  return readData(source.name, documents.length === 1 ? documents[0] : documents, emit, limits);
};
