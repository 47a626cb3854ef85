import type { ParameterInput } from '../api/generated.js';
import { listOf } from '../ui/format.js';

/** From lines of `name=value`. */
export function parametersIn(text: string): ParameterInput[] {
  return listOf(text, /\n/).map((line) => {
    const [, name, value] = /^([^=]+?)\s*=\s*(.*)$/.exec(line) ?? [];
    if (!name) throw new Error(`Write each parameter as name=value, which "${line}" is not.`);
    return { name, value: value! };
  });
}
