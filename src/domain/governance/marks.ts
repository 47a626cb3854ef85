import type { FindingKind } from '../findings/findings.js';
import type { FailureType, Verdict } from '../runs/failure.js';
import type { OverrideReason } from '../runs/run-events.js';
import { inNanoUsd, type Repeats } from '../views/repeats.js';
import { durationOf, reviewStateOf, type RunSummary, standingOf } from '../views/run-summary.js';
import type { Context } from './precedents.js';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** Each band reaches up to its length of time, from where the one before it ends. */
export const WAIT_BANDS = {
  UNDER_AN_HOUR: HOUR_MS,
  UNDER_A_DAY: DAY_MS,
  UNDER_A_WEEK: 7 * DAY_MS,
  UNDER_30_DAYS: 30 * DAY_MS,
  OVER_30_DAYS: Infinity,
};
export type WaitBand = keyof typeof WAIT_BANDS;

/** Whose outcome: the run's own, or the one that stands after review. */
export type View = 'ai' | 'final';
export type Apart = 'reported' | 'stopped' | 'platformError' | 'recorded' | 'direct';

/**
 * Something that is true of a run. Every count in a figure is the number of runs with one mark, and its drill-down
 * lists the runs with that mark, so the two cannot differ.
 */
export type Mark =
  | 'run'
  | 'ended'
  | 'reported'
  | 'unpriced'
  | 'repeated'
  | 'pending'
  | 'flipped'
  | 'hasVerdict'
  | `${View}:${Verdict}`
  | `${View}:FAIL:${FailureType}`
  | `${View}:FAIL:${FailureType}:${string}`
  | 'finding'
  | `finding:${FindingKind}`
  | `apart:${Apart}`
  | 'counted'
  | 'gated'
  | 'escalated'
  | 'steppedIn'
  | 'unreviewed'
  | 'quick'
  | 'batch'
  | 'reviewed'
  | `reviewed:${Verdict}`
  | `false:${Verdict}`
  | 'overridden'
  | `reason:${OverrideReason}`
  | `wait:${WaitBand}`;

export const AMOUNTS = [
  'durationMs',
  'tokens',
  'modelCalls',
  'gateDecisions',
  'gateEscalations',
  'waitMs',
  'repeatedSteps',
  'handovers',
  'savedCalls',
  'savedNanoUsd',
  'savedMs',
] as const;
export type Amount = (typeof AMOUNTS)[number];

/** What a run adds to the figures of the period in which it started. */
export interface Share {
  readonly marks: Mark[];
  readonly amounts: Partial<Record<Amount, number>>;
  readonly pricedUsd: string;
}

function when(holds: unknown, ...marks: Mark[]): Mark[] {
  return holds ? marks : [];
}

function outcomeMarks(view: View, verdict: Verdict, given: FailureType | null, { failure }: RunSummary): Mark[] {
  if (verdict === 'PASS') return [`${view}:PASS`];
  const type = given ?? 'OTHER';
  const subType = type === failure?.type ? failure.subType : null;
  return [`${view}:FAIL`, `${view}:FAIL:${type}`, `${view}:FAIL:${type}:${subType ?? ''}`];
}

function verdictMarks(run: RunSummary): Mark[] {
  if (!run.verdict) return [];
  const standing = standingOf(run);
  return [
    'hasVerdict',
    ...outcomeMarks('ai', run.verdict, run.failure?.type ?? null, run),
    ...outcomeMarks('final', standing.verdict!, standing.failureType, run),
  ];
}

function apartOf({ setup, failure, spending, repeats }: RunSummary): Apart | null {
  if (setup.origin === 'REPORTED') return 'reported';
  if (failure?.type === 'STOPPED_MANUALLY') return 'stopped';
  if (failure?.type === 'PLATFORM_ERROR') return 'platformError';
  if (spending.modelCalls > 0) return null;
  return repeats.steps > 0 ? 'recorded' : 'direct';
}

function agreementShare(run: RunSummary, { considered }: Context): Omit<Share, 'pricedUsd'> {
  const [first] = run.reviews;
  if (!first) return { marks: ['unreviewed'], amounts: {} };
  if (!considered) return { marks: [run.reviews.some(({ batch }) => batch) ? 'batch' : 'quick'], amounts: {} };
  const waitMs = Math.max(0, Date.parse(first.time) - Date.parse(run.endedAt!));
  const band = (Object.keys(WAIT_BANDS) as WaitBand[]).find((name) => waitMs < WAIT_BANDS[name])!;
  const reason = run.reviews.findLast((review) => review.reason)?.reason ?? 'OTHER';
  const marks: Mark[] = [
    'reviewed',
    `reviewed:${run.verdict!}`,
    `wait:${band}`,
    ...when(standingOf(run).verdict !== run.verdict, `false:${run.verdict!}`),
    ...when(reviewStateOf(run) === 'OVERRIDDEN', 'overridden', `reason:${reason}`),
  ];
  return { marks, amounts: { waitMs } };
}

function efficacyShare(run: RunSummary, context: Context): Omit<Share, 'pricedUsd'> {
  const apart = apartOf(run);
  if (apart) return { marks: [`apart:${apart}`], amounts: {} };
  const { decisions, escalations } = run.gate;
  const { marks, amounts } = agreementShare(run, context);
  return {
    marks: [
      'counted',
      ...when(decisions, 'gated'),
      ...when(escalations, 'escalated'),
      ...when(run.operatorMessages.length + run.pauses, 'steppedIn'),
      ...marks,
    ],
    amounts: { gateDecisions: decisions, gateEscalations: escalations, ...amounts },
  };
}

function savedAmounts({ steps, handovers, modelCalls, pricedUsd, modelMs }: Repeats): Share['amounts'] {
  return {
    repeatedSteps: steps,
    handovers,
    savedCalls: modelCalls,
    savedNanoUsd: inNanoUsd(pricedUsd),
    savedMs: modelMs,
  };
}

/** A run under way counts only as a run, so its many entries leave the figures alone. A sweep's run never counts. */
export function shareOf(run: RunSummary, context: Context): Share {
  const { setup, spending, scrutiny, repeats } = run;
  const started = when(setup.origin !== 'SWEEP', 'run', ...when(setup.origin === 'REPORTED', 'reported'));
  if (started.length === 0 || !run.endedAt) return { marks: started, amounts: {}, pricedUsd: '0' };
  const efficacy = efficacyShare(run, context);
  return {
    marks: [
      ...started,
      'ended',
      ...verdictMarks(run),
      ...when(spending.costUsd === null, 'unpriced'),
      ...when(repeats.steps, 'repeated'),
      ...when(reviewStateOf(run) === 'PENDING', 'pending'),
      ...when(context.flipped, 'flipped'),
      ...new Set(scrutiny.findings.flatMap(({ kind }): Mark[] => ['finding', `finding:${kind}`])),
      ...efficacy.marks,
    ],
    amounts: {
      durationMs: durationOf(run)!,
      tokens: spending.tokens,
      modelCalls: spending.modelCalls,
      ...(repeats.steps + repeats.handovers > 0 && savedAmounts(repeats)),
      ...efficacy.amounts,
    },
    pricedUsd: spending.pricedUsd,
  };
}

/** The model that answers for an ended run: its agent's, else that which only judged it. */
export function modelOf({ setup, spendingByLayer, endedAt }: RunSummary): string | null {
  const layer = (['execution', 'orchestrator', 'gate'] as const).find((name) => spendingByLayer[name]);
  return endedAt && layer ? (setup.pipeline?.models[layer].model ?? null) : null;
}
