import type { Authentication } from '../access/principal.js';
import { Refusal } from '../common/refusal.js';
import type { FailureType, Verdict } from '../runs/failure.js';
import type { Intervention, OverrideReason, RunData } from '../runs/run-events.js';
import { type RunSummary, standingOf } from '../views/run-summary.js';

export interface Approval {
  /** The hash of the last event that the reviewer saw. */
  readonly recordHash: string;
  readonly notes: string | null;
  readonly authentication: Authentication;
  readonly batch?: RunData<'RunReviewed'>['batch'];
}

export interface Override extends Approval {
  readonly reason: OverrideReason;
  /** Left out, the opposite of the run's own verdict, so that sending an override twice cannot undo it. */
  readonly verdict: Verdict | null;
  readonly failureType: FailureType | null;
}

function verdictToReview(run: RunSummary, recordHash: string): Verdict | null {
  const { verdict } = standingOf(run);
  if (!run.endedAt) throw new Refusal('RUN_NOT_ENDED', 'The run has no verdict yet. Review it when it has ended.');
  if (recordHash !== run.recordHash) {
    const latest = run.reviews.at(-1);
    const change = latest ? ` It was ${latest.decision.toLowerCase()} as ${latest.verdict} at ${latest.time}.` : '';
    throw new Refusal('RECORD_CHANGED', `That is not the run's latest record hash.${change} Read it again first.`);
  }
  return verdict;
}

export function requireIndependence({ startedBy }: RunSummary, reviewer: string): void {
  if (reviewer === startedBy)
    throw new Refusal('FORBIDDEN', 'You started this run, and this workspace requires that someone else signs it off.');
}

const NO_VERDICT = 'The agent reported no verdict. Give the run one with an override that names it.';

/** Confirms the verdict that stands, so approving after an override keeps the override. */
export function approve(run: RunSummary, approval: Approval): Intervention[] {
  const verdict = verdictToReview(run, approval.recordHash);
  if (!verdict) throw new Refusal('CONFLICT', NO_VERDICT);
  const { failureType } = standingOf(run);
  return [{ type: 'RunReviewed', data: { decision: 'APPROVED', verdict, failureType, reason: null, ...approval } }];
}

export function override(run: RunSummary, wanted: Override): Intervention[] {
  const standing = verdictToReview(run, wanted.recordHash);
  if (!wanted.notes?.trim()) throw new Refusal('INVALID_INPUT', 'An override needs notes that say why.');
  if (!run.verdict && !wanted.verdict && !wanted.failureType) throw new Refusal('INVALID_INPUT', NO_VERDICT);
  const verdict = wanted.verdict ?? (wanted.failureType || run.verdict === 'PASS' ? 'FAIL' : 'PASS');
  if (verdict === 'PASS' && wanted.failureType) throw new Refusal('INVALID_INPUT', 'A pass has no failure type.');
  const failureType = verdict === 'FAIL' ? (wanted.failureType ?? 'EXPECTED_FAILURE') : null;
  if (verdict === standing && failureType === standingOf(run).failureType) {
    throw new Refusal(
      'CONFLICT',
      `The verdict that stands is already ${verdict}. Approve it, or name the other verdict.`,
    );
  }
  return [{ type: 'RunReviewed', data: { ...wanted, decision: 'OVERRIDDEN', verdict, failureType } }];
}
