import { MASKED } from '../../domain/workflows/masking.js';

/** A view of a value that notes the path of each masked field that is read through it. */
export function notingMaskedReads<Value extends object>(value: Value, reads: string[], path = ''): Value {
  return new Proxy(value, {
    get(target, key) {
      const found: unknown = Reflect.get(target, key);
      if (typeof key === 'symbol') return found;
      const here = path ? `${path}.${key}` : key;
      if (found === MASKED) reads.push(here);
      return typeof found === 'object' && found !== null ? notingMaskedReads(found, reads, here) : found;
    },
  });
}
