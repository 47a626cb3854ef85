import Big from 'big.js';
import type { Recorded } from '../log/event.js';
import type { Verdict } from '../runs/failure.js';
import { type SuiteData, type SuiteEvent, suiteIdOf } from './suite-events.js';

export const SUITE_STATES = ['GATHERING', 'RUNNING', 'STOPPING', 'ENDED'] as const;
export type SuiteProgress = (typeof SUITE_STATES)[number];

/** A suite's tests by where they stand. They add up to `total`. */
export type SuiteCounts = Readonly<
  Record<'total' | 'waiting' | 'running' | 'passed' | 'failed' | 'broken' | 'skipped' | 'notRun', number>
>;

/** All of a suite but its tests, so it stays small however many there are. */
export interface SuiteSummary extends SuiteData<'SuiteStarted'> {
  readonly id: string;
  readonly workspace: string;
  readonly seq: number;
  readonly recordHash: string;
  readonly startedBy: string;
  readonly startedAt: string;
  readonly endedAt: string | null;
  readonly complete: boolean;
  /** Who asked for each stop. */
  readonly stoppers: readonly string[];
  readonly interrupted: boolean;
  readonly counts: SuiteCounts;
  /** Null once a run has had no price. */
  readonly costUsd: string | null;
  readonly verdict: Verdict | null;
}

const COUNT_OF = { PASSED: 'passed', WARN: 'passed', FAILED: 'failed', BROKEN: 'broken', SKIPPED: 'skipped' } as const;

function moved(counts: SuiteCounts, from: keyof SuiteCounts, to: keyof SuiteCounts, tests = 1): SuiteCounts {
  return { ...counts, [from]: counts[from] - tests, [to]: counts[to] + tests };
}

function changeBy(suite: SuiteSummary, { type, data, time, actor }: Recorded<SuiteEvent>): Partial<SuiteSummary> {
  const { counts, costUsd } = suite;
  switch (type) {
    case 'SuiteTestsAdded': {
      const added = data.tests.length;
      const notRun = data.tests.filter((test) => test.notRun !== undefined).length;
      const grown = { ...counts, total: counts.total + added, waiting: counts.waiting + added };
      return { complete: data.complete, counts: moved(grown, 'waiting', 'notRun', notRun) };
    }
    case 'SuiteRunStarted':
      return { counts: moved(counts, 'waiting', 'running') };
    case 'SuiteRunEnded':
      return {
        counts: moved(counts, 'running', COUNT_OF[data.status]),
        costUsd: costUsd === null || data.costUsd === null ? null : new Big(costUsd).plus(data.costUsd).toFixed(),
      };
    case 'SuiteTestDropped':
      return { counts: moved(counts, 'waiting', 'notRun') };
    case 'SuiteStopRequested':
      return { stoppers: [...suite.stoppers, actor] };
    case 'SuiteInterrupted':
      return { interrupted: true };
    case 'SuiteEnded':
      return { endedAt: time, verdict: data.verdict, counts: moved(counts, 'waiting', 'notRun', counts.waiting) };
    default:
      return {};
  }
}

export function summariseSuite(suite: SuiteSummary | null, event: Recorded<SuiteEvent>): SuiteSummary {
  const head = { seq: event.seq, recordHash: event.hash };
  if (event.type !== 'SuiteStarted') return { ...suite!, ...changeBy(suite!, event), ...head };
  return {
    ...event.data,
    ...head,
    id: suiteIdOf(event)!,
    workspace: event.workspace,
    startedBy: event.actor,
    startedAt: event.time,
    endedAt: null,
    complete: false,
    stoppers: [],
    interrupted: false,
    counts: { total: 0, waiting: 0, running: 0, passed: 0, failed: 0, broken: 0, skipped: 0, notRun: 0 },
    costUsd: '0',
    verdict: null,
  };
}

/** Whether it starts no further run. */
export function isCutShort({ stoppers, interrupted }: SuiteSummary): boolean {
  return stoppers.length > 0 || interrupted;
}

export function suiteProgressOf(suite: SuiteSummary): SuiteProgress {
  if (suite.endedAt) return 'ENDED';
  if (isCutShort(suite)) return 'STOPPING';
  return suite.complete ? 'RUNNING' : 'GATHERING';
}

export function suiteDurationOf({ startedAt, endedAt }: SuiteSummary): number | null {
  return endedAt === null ? null : Date.parse(endedAt) - Date.parse(startedAt);
}

/** How many of a suite's runs are signed off, and how many of those as a pass. */
export interface SignOffCounts {
  readonly signedOff: number;
  readonly signedAsPass: number;
}

/** Null until the suite has ended and each of its runs is signed off. A test that was not run never passes. */
export function finalVerdictOf({ endedAt, counts }: SuiteSummary, signed: SignOffCounts): Verdict | null {
  if (!endedAt || signed.signedOff === 0 || signed.signedOff < counts.total - counts.notRun) return null;
  return signed.signedAsPass === counts.total ? 'PASS' : 'FAIL';
}
