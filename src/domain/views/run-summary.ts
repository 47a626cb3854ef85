import { NOTHING_FOUND, scrutinise, type Scrutiny } from '../findings/findings.js';
import type { Aggregate } from '../log/aggregate.js';
import type { Recorded } from '../log/event.js';
import { type Failure, type FailureType, type Status, type Verdict, withKnownType } from '../runs/failure.js';
import { type RunData, type RunEvent, runIdOf } from '../runs/run-events.js';
import type { Layer, ReportedSetup, RunSetup } from '../runs/run-setup.js';
import { NO_SPENDING, spend, type Spending } from '../runs/spending.js';
import type { WorkerOnRun } from '../devices/worker-profile.js';
import { addRepeat, NO_REPEATS, type Repeats } from './repeats.js';
import { nodeOfStep } from '../workflows/workflow-run.js';

export const RUN_STATES = [
  'QUEUED',
  'RUNNING',
  'REPORTING',
  'PAUSED',
  'WAITING_FOR_OPERATOR',
  'INTERRUPTED',
  'ENDED',
] as const;
export type RunProgress = (typeof RUN_STATES)[number];

/** Steps and criteria by status. They add up to `total`. */
export interface Counters {
  readonly total: number;
  readonly remaining: number;
  readonly passed: number;
  readonly warned: number;
  readonly failed: number;
  readonly broken: number;
  readonly skipped: number;
}

export type Review = RunData<'RunReviewed'> & { readonly reviewer: string; readonly time: string };

export type OperatorMessage = RunData<'OperatorReplied'> & Readonly<Record<'question' | 'authorId' | 'time', string>>;

export type RunReport = ReportedSetup['report'] &
  Readonly<Record<'endedAt' | 'summary', string | null> & Record<'entries' | 'actions', number>>;

export interface RunSummary {
  readonly id: string;
  readonly workspace: string;
  readonly seq: number;
  readonly recordHash: string;
  readonly setup: Omit<RunSetup | ReportedSetup, 'steps' | 'files' | 'requestHash' | 'script' | 'nodeModels'>;
  /** Of another agent's run. */
  readonly report: RunReport | null;
  /** Those that it was started for, then those of `links`. */
  readonly changes: readonly string[];
  readonly links: readonly (RunData<'ChangeLinked'> & { readonly by: string; readonly time: string })[];
  readonly startedBy: string;
  readonly startedAt: string;
  readonly endedAt: string | null;
  readonly claimed: boolean;
  /** The last one that it was given to. */
  readonly worker?: WorkerOnRun;
  readonly paused: boolean;
  readonly question: RunData<'OperatorAsked'> | null;
  readonly operatorMessages: readonly OperatorMessage[];
  readonly counters: Counters;
  readonly nodeVisits?: number;
  readonly spending: Spending;
  readonly spendingByLayer: Partial<Record<Layer, Spending>>;
  readonly repeats: Repeats;
  readonly restarts: number;
  readonly pauses: number;
  readonly gate: { readonly decisions: number; readonly escalations: number };
  readonly issues: readonly RunData<'IssueNoted'>[];
  readonly scrutiny: Scrutiny;
  readonly status: Status | null;
  readonly verdict: Verdict | null;
  readonly failure: Failure | null;
  readonly caveats: readonly string[];
  readonly reviews: readonly Review[];
  readonly erasure: (RunData<'BlobsErased'> & { readonly by: string; readonly time: string }) | null;
}

const COUNTER_OF = {
  PASSED: 'passed',
  WARN: 'warned',
  FAILED: 'failed',
  BROKEN: 'broken',
  SKIPPED: 'skipped',
} as const;

function uncounted(total: number): Counters {
  return { total, remaining: total, passed: 0, warned: 0, failed: 0, broken: 0, skipped: 0 };
}

function count(counters: Counters, status: Status, steps: number): Counters {
  const name = COUNTER_OF[status];
  return { ...counters, remaining: counters.remaining - steps, [name]: counters[name] + steps };
}

function begin(event: Recorded<Extract<RunEvent, { type: 'RunStarted' }>>): RunSummary {
  const { steps, files, requestHash, script, nodeModels, report, ...setup } = { report: null, ...event.data };
  return {
    id: runIdOf(event)!,
    workspace: event.workspace,
    seq: event.seq,
    recordHash: event.hash,
    setup,
    report: report && { ...report, endedAt: null, summary: null, entries: 0, actions: 0 },
    changes: setup.changes,
    links: [],
    startedBy: event.actor,
    startedAt: event.time,
    endedAt: null,
    claimed: false,
    paused: false,
    question: null,
    operatorMessages: [],
    counters: uncounted(steps.filter(({ node }) => node === undefined).length),
    spending: report ? { ...NO_SPENDING, costUsd: null } : NO_SPENDING,
    spendingByLayer: {},
    repeats: NO_REPEATS,
    restarts: 0,
    pauses: 0,
    gate: { decisions: 0, escalations: 0 },
    issues: [],
    scrutiny: NOTHING_FOUND,
    status: null,
    verdict: null,
    failure: null,
    caveats: [],
    reviews: [],
    erasure: null,
  };
}

function changeBy(run: RunSummary, { type, data, time, actor }: Recorded<RunEvent>): Partial<RunSummary> {
  switch (type) {
    case 'RunClaimed':
      return { claimed: true, ...(data.worker && { worker: data.worker }) };
    case 'RunPaused':
      return { paused: true, pauses: run.pauses + 1 };
    case 'RunResumed':
    case 'StopRequested':
    case 'WaitExpired':
      return { paused: false };
    case 'OperatorAsked':
      return { question: data };
    case 'OperatorReplied': {
      const message = { ...data, question: run.question!.question, authorId: actor, time };
      return { question: null, operatorMessages: [...run.operatorMessages, message] };
    }
    case 'GateDecided':
      return { gate: { decisions: run.gate.decisions + 1, escalations: run.gate.escalations + Number(data.escalate) } };
    case 'RecordingEnded':
      return { repeats: addRepeat(run.repeats, data) };
    case 'IssueNoted':
      return { issues: [...run.issues, data] };
    case 'ModelReplied': {
      const ofLayer = spend(run.spendingByLayer[data.layer] ?? NO_SPENDING, data);
      return {
        spending: spend(run.spending, data),
        spendingByLayer: { ...run.spendingByLayer, [data.layer]: ofLayer },
      };
    }
    case 'SessionRestarted':
      return {
        restarts: data.restart,
        ...(data.fromSetup && {
          counters: uncounted(run.counters.total - (run.nodeVisits ?? 0)),
          question: null,
          ...(run.nodeVisits && { nodeVisits: 0 }),
        }),
      };
    case 'StepStarted': {
      // A workflow's nodes are counted as they are visited.
      const { total, remaining } = run.counters;
      return nodeOfStep(data.step) === null
        ? {}
        : {
            counters: { ...run.counters, total: total + 1, remaining: remaining + 1 },
            nodeVisits: (run.nodeVisits ?? 0) + 1,
          };
    }
    case 'StepEnded':
      return { counters: count(run.counters, data.status, 1), question: null };
    case 'RunEnded':
      return {
        endedAt: time,
        status: data.status,
        verdict: data.verdict,
        failure: data.failure && withKnownType(data.failure),
        caveats: data.caveats,
        counters: count(run.counters, 'SKIPPED', run.counters.remaining),
      };
    case 'EntryReported': {
      const actions = run.report!.actions + Number(data.kind === 'ACTION');
      return { report: { ...run.report!, entries: data.number, actions } };
    }
    case 'ReportEnded': {
      const { status, verdict, failure, summary, reportedAt } = data;
      return { endedAt: time, status, verdict, failure, report: { ...run.report!, summary, endedAt: reportedAt } };
    }
    case 'RunReviewed':
      return { reviews: [...run.reviews, { ...data, reviewer: actor, time }] };
    case 'ChangeLinked':
      return { changes: [...run.changes, data.change], links: [...run.links, { ...data, by: actor, time }] };
    case 'BlobsErased':
      return { erasure: { ...data, by: actor, time } };
    default:
      return {};
  }
}

export function summarise(run: RunSummary | null, event: Recorded<RunEvent>): RunSummary {
  if (event.type === 'RunStarted') return begin(event);
  const scrutiny = scrutinise(run!.scrutiny, event, run!.setup.allowedOrigins);
  return { ...run!, ...changeBy(run!, event), scrutiny, seq: event.seq, recordHash: event.hash };
}

export const runSummary: Aggregate<RunSummary | null, RunEvent> = { initial: null, evolve: summarise };

/** The log cannot tell that a driver has died, so INTERRUPTED is for those who know the leases. */
export function progressOf(run: RunSummary): Exclude<RunProgress, 'INTERRUPTED'> {
  if (run.endedAt) return 'ENDED';
  if (run.report) return 'REPORTING';
  if (run.paused) return 'PAUSED';
  if (run.question) return 'WAITING_FOR_OPERATOR';
  return run.claimed ? 'RUNNING' : 'QUEUED';
}

/** The latest review's verdict, else the run's own. */
export function standingOf({ reviews, verdict, failure }: RunSummary): {
  verdict: Verdict | null;
  failureType: FailureType | null;
} {
  return reviews.at(-1) ?? { verdict, failureType: failure?.type ?? null };
}

export const REVIEW_STATES = ['NOT_READY', 'PENDING', 'APPROVED', 'OVERRIDDEN'] as const;
export type ReviewState = (typeof REVIEW_STATES)[number];

/** A run counts as overridden while the outcome that stands is not its own, whoever has approved that since. */
export function reviewStateOf(run: RunSummary): ReviewState {
  if (run.reviews.length === 0) return run.endedAt ? 'PENDING' : 'NOT_READY';
  const { verdict, failureType } = standingOf(run);
  return verdict === run.verdict && failureType === (run.failure?.type ?? null) ? 'APPROVED' : 'OVERRIDDEN';
}

/** Our own times of a reported run say only how long it took to report. */
export function durationOf(run: RunSummary): number | null {
  const { startedAt, endedAt } = run.report ?? run;
  if (startedAt === null || endedAt === null || (run.report && endedAt < startedAt)) return null;
  return Date.parse(endedAt) - Date.parse(startedAt);
}
