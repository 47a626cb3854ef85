import { compareWithLog, type Difference } from '../../record/projections/compare-with-log.js';
import type { Platform } from '../platform/platform.js';
import type { Findings } from './findings.js';

const REBUILD = 'Run "testimony projections rebuild".';

function describe({ table, key, kind, column }: Difference): string {
  const model = `the read model ${table.replace(/_v\d+$/, '')}`;
  if (kind === 'missing') return `The row ${key} is missing from ${model}.`;
  if (kind === 'invented') return `No event accounts for the row ${key} of ${model}.`;
  return `In ${model}, "${column}" of the row ${key} is not what the events say.`;
}

/** Every figure, list and search is answered from these tables, so each row of each is held to the log. */
export async function checkReadModels(
  { projector, log }: Platform,
  workspace: string | null,
  findings: Findings,
): Promise<void> {
  // An edited row may be one that a projection cannot go on from, which the comparison then names.
  await projector.catchUp().catch(() => findings.add(`The read models cannot be brought up to date. ${REBUILD}`));
  for (const difference of await compareWithLog(projector.asTheyStand, log, projector.projections, workspace))
    findings.add(`${describe(difference)} ${REBUILD}`);
}
