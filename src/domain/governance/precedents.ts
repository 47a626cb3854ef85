import type { Verdict } from '../runs/failure.js';
import type { RunSummary } from '../views/run-summary.js';

/** What the figures need to know of a run that its own stream cannot tell. */
export interface Context {
  /** Its verdict contradicts that of the run before it, on the same ground. */
  readonly flipped: boolean;
  /** It has a review that was not a quick approval. */
  readonly considered: boolean;
}

export const NO_CONTEXT: Context = { flipped: false, considered: false };

const QUICK_APPROVAL_MS = 10_000;

const CUT_SHORT = ['STOPPED_MANUALLY', 'PLATFORM_ERROR', 'BUDGET_EXCEEDED'];

/** Runs on the same ground should end alike. Null for an ending that says nothing of the test. */
export function groundOf({ setup, verdict, failure }: RunSummary): string | null {
  if (!verdict || setup.origin === 'SWEEP' || CUT_SHORT.includes(failure?.type ?? '')) return null;
  const { origin, build, environment, baseUrl, parameters } = setup;
  return JSON.stringify([setup.case.id, setup.case.version, origin, build, environment, baseUrl, parameters]);
}

/** With no build named, one change of verdict may be a regression or its fix, so only a change straight back counts. */
export function isFlip({ setup, verdict }: RunSummary, [last, beforeLast]: readonly Verdict[]): boolean {
  return last !== undefined && last !== verdict && (setup.build !== null || beforeLast === verdict);
}

export interface SignOff {
  readonly runId: string;
  readonly time: string;
}

/** An override is never quick: it has a written reason, and leaving it out would hide a mistake of the AI. */
export function isQuickApproval(run: RunSummary, reviewersLast: SignOff | undefined): boolean {
  const { decision, time, batch } = run.reviews.at(-1)!;
  const isCloseTo = (other: string): boolean => Math.abs(Date.parse(time) - Date.parse(other)) < QUICK_APPROVAL_MS;
  const followsAnother = reviewersLast !== undefined && reviewersLast.runId !== run.id && isCloseTo(reviewersLast.time);
  return decision === 'APPROVED' && (batch !== undefined || followsAnother || isCloseTo(run.endedAt!));
}
