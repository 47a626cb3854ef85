import type { Emit } from '../cases/block.js';
import { emitFields, emitOwnSteps } from '../tables/data-parts.js';
import { entriesOf } from '../tables/data-steps.js';
import { DataValues } from '../tables/data-values.js';
import { loadYaml } from './load-yaml.js';

/** A document's front matter tells of the cases below it, and may hold the steps too. */
export function readFrontMatter(name: string, yaml: string, emit: Emit): void {
  const matter = loadYaml(name, `\n${yaml}`)[0] as Record<string, unknown>;
  const entries = entriesOf(matter);
  emitFields(entries, 'line 1', emit);
  // `steps: 5` only counts those below it.
  emitOwnSteps(
    entries.filter(([, value]) => Number.isNaN(Number(value))),
    (key) => key,
    emit,
  );
  new DataValues(emit).note(matter, '');
}
