import { Refusal } from '../common/refusal.js';
import type { Intervention } from '../runs/run-events.js';
import type { RunSummary } from '../views/run-summary.js';
import { sameLabel } from './labels.js';

export const MOST_CHANGES_OF_A_RUN = 100;

export function carries({ changes }: RunSummary, reference: string): boolean {
  return changes.some((change) => sameLabel(change, reference));
}

/** There is no unlinking: that would be a way to hide a failure. */
export function link(run: RunSummary, change: string): Intervention[] {
  if (carries(run, change)) return [];
  if (run.setup.origin === 'SWEEP') throw new Refusal('CONFLICT', "A sweep's run cannot count for a change.");
  if (run.changes.length >= MOST_CHANGES_OF_A_RUN)
    throw new Refusal('TOO_LARGE', `A run can be for at most ${MOST_CHANGES_OF_A_RUN} changes.`);
  return [{ type: 'ChangeLinked', data: { change } }];
}
