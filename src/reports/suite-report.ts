import type { Verdict } from '../domain/runs/failure.js';
import {
  finalVerdictOf,
  suiteDurationOf,
  type SuiteProgress,
  suiteProgressOf,
} from '../domain/suites/suite-summary.js';
import { runOf, type Suite } from '../domain/suites/suite.js';
import { type Insights, insightsOf, notRunActions } from './insights.js';
import { hasPassed, knownAmong, lengthOf, type NameOf, type RunReport, startOf } from './run-report.js';

/** A test of a suite that has no run. */
export interface TestWithoutRun {
  readonly number: number;
  readonly title: string;
  /** Null for what was left out from the start. */
  readonly caseId: string | null;
  /** Whether it may still get one. */
  readonly waiting: boolean;
  readonly reason: string;
}

export interface BatchApproval {
  readonly by: string;
  readonly time: string;
  readonly runs: number;
  readonly notes: string | null;
}

/** What every format tells across runs. It is plain data, and is itself the JSON report. */
export interface SuiteReport {
  /** Null for runs that are only reported on together. */
  readonly id: string | null;
  readonly title: string;
  readonly state: SuiteProgress | null;
  readonly verdict: Verdict | null;
  readonly finalVerdict: Verdict | null;
  readonly facts: Readonly<Record<string, string>>;
  readonly summary: string;
  readonly runs: readonly RunReport[];
  readonly notRun: readonly TestWithoutRun[];
  readonly approvals: readonly BatchApproval[];
  readonly insights: Insights;
}

function summaryOf(runs: readonly RunReport[], notRun: readonly TestWithoutRun[]): string {
  const count = (holds: (run: RunReport) => unknown): number => runs.filter(holds).length;
  const waiting = notRun.filter((test) => test.waiting).length;
  const others = Object.entries({
    failed: count(({ outcome }) => outcome === 'FAILED'),
    broken: count(({ outcome }) => outcome === 'BROKEN'),
    skipped: count(({ outcome }) => outcome === 'SKIPPED'),
    'without a verdict': count(({ outcome }) => outcome === null),
    'still to run': waiting,
    'not run': notRun.length - waiting,
  }).flatMap(([word, tests]) => (tests > 0 ? `, ${tests} ${word}` : []));
  const overridden = count(({ verdict, finalVerdict }) => finalVerdict && finalVerdict !== verdict);
  const overrides = overridden > 0 ? ` ${overridden} overridden, and counted as the reviewer decided.` : '';
  const signedOff = count(({ finalVerdict }) => finalVerdict);
  return `${count(hasPassed)} of ${runs.length + notRun.length} passed${others.join('')}. ${signedOff} signed off.${overrides}`;
}

export function reportOnRuns(runs: readonly RunReport[], notRun: readonly TestWithoutRun[] = []): SuiteReport {
  const noSuite = { id: null, title: 'Test summary', state: null, verdict: null, finalVerdict: null, facts: {} };
  return { ...noSuite, summary: summaryOf(runs, notRun), runs, notRun, approvals: [], insights: insightsOf(runs) };
}

function factsOf(suite: Suite, runs: readonly RunReport[], nameOf: NameOf): Record<string, string> {
  // What the runs say, since an environment or a later link may have added to what the suite was asked for.
  const ofRuns = (name: string): string => [...new Set(runs.flatMap(({ facts }) => facts[name] ?? []))].join('; ');
  const [stopper] = suite.stoppers;
  return knownAmong({
    Suite: suite.id,
    'Re-run of': suite.rerunOf && `${suite.rerunOf}, without the tests that passed there`,
    Started: startOf(suite, nameOf),
    Stopped: stopper ? `By ${nameOf(stopper)}` : suite.interrupted && 'Its command was killed',
    Duration: lengthOf(suiteDurationOf(suite)),
    ...Object.fromEntries(['Application', 'Environment', 'Build', 'Changes'].map((name) => [name, ofRuns(name)])),
    'Cost of models': suite.costUsd !== '0' && (suite.costUsd === null ? 'Unknown' : `$${suite.costUsd}`),
    'Record hash': suite.recordHash,
  });
}

/** `runs` are the reports of its tests that have a run, in order. */
export function reportOnSuite(suite: Suite, runs: readonly RunReport[], nameOf: NameOf): SuiteReport {
  const { id, title, verdict } = suite;
  const notRun = suite.tests
    .filter((test) => runOf(test) === null)
    .map(({ number, case: { id, title }, reason, notRun }) => ({
      ...{ number, title, caseId: notRun === undefined ? id : null },
      waiting: reason === null,
      reason: reason ?? 'It is waiting for its turn.',
    }));
  const finals = runs.flatMap(({ finalVerdict }) => finalVerdict ?? []);
  const signed = { signedOff: finals.length, signedAsPass: finals.filter((final) => final === 'PASS').length };
  return {
    ...{ id, title, state: suiteProgressOf(suite), verdict, finalVerdict: finalVerdictOf(suite, signed) },
    facts: factsOf(suite, runs, nameOf),
    summary: summaryOf(runs, notRun),
    runs,
    notRun,
    insights: insightsOf(runs, notRunActions(notRun.filter(({ waiting }) => !waiting)), suite.parallel),
    approvals: suite.approvals.map(({ reviewer, time, runs, notes }) => ({
      by: nameOf(reviewer),
      time,
      runs: runs.length,
      notes,
    })),
  };
}

/** What a reader should look at: what did not pass, what a person saw otherwise, and what passed with a remark. */
export function needsALook(run: RunReport): boolean {
  return run.status !== 'PASSED' || !hasPassed(run) || run.issues.length > 0;
}

/** Its latest sign-off, in a few words. */
export function signOffOf({ signOffs }: RunReport): string | null {
  const latest = signOffs.at(-1);
  if (!latest) return null;
  return `${latest.decision === 'APPROVED' ? 'Approved' : 'Overridden'} by ${latest.by}${latest.inBatch ? ', in a batch' : ''}`;
}
