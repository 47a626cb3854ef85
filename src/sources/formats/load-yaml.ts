import { FAILSAFE_SCHEMA, loadAll, mergeTag, nullCoreTag } from 'js-yaml';
import { requireMemory, tooLarge } from '../cases/refusals.js';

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
