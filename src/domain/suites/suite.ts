import type { Aggregate } from '../log/aggregate.js';
import type { Recorded } from '../log/event.js';
import type { Status, Verdict } from '../runs/failure.js';
import type { Folder, SuiteData, SuiteEvent, SuiteTest } from './suite-events.js';
import { summariseSuite, type SuiteSummary } from './suite-summary.js';

export const TEST_STATES = ['WAITING', 'STARTING', 'RUNNING', 'ENDED', 'NOT_RUN'] as const;
export type TestState = (typeof TEST_STATES)[number];

/** A test as it is put into a suite. */
export type ChosenTest = Omit<SuiteTest, 'folder'> & { readonly folder: Folder };

export interface TestView extends ChosenTest {
  readonly number: number;
  /** The earlier tests that it waits for. Of each, the values that it takes, if it is not only for a sign-in. */
  readonly waitsFor: readonly { readonly number: number; readonly values: readonly string[] }[];
  readonly state: TestState;
  readonly runId: string | null;
  readonly status: Status | null;
  readonly verdict: Verdict | null;
  readonly values: Readonly<Record<string, string>>;
  /** Why it was not run. */
  readonly reason: string | null;
}

export type SuiteApproval = SuiteData<'SuiteApproved'> & { readonly reviewer: string; readonly time: string };

export interface Suite extends SuiteSummary {
  readonly tests: readonly TestView[];
  /** The hash of each request that added tests. */
  readonly additions: readonly string[];
  readonly approvals: readonly SuiteApproval[];
}

/** Each need is met by the nearest earlier test that gives it, so tests can never wait for each other. */
function withAdded(earlier: readonly TestView[], { tests, folders }: SuiteData<'SuiteTestsAdded'>): TestView[] {
  const givers = { values: new Map<string, number>(), signIns: new Map<string, number>() };
  const note = (test: TestView): TestView => {
    for (const kind of ['values', 'signIns'] as const)
      for (const name of test.gives[kind]) givers[kind].set(name, test.number);
    return test;
  };
  const waitsOf = ({ needs: { values, signIns } }: SuiteTest): TestView['waitsFor'] => {
    const numbers = [...values.map((n) => givers.values.get(n)), ...signIns.map((n) => givers.signIns.get(n))];
    return [...new Set(numbers)].flatMap((number) =>
      number ? { number, values: values.filter((name) => givers.values.get(name) === number) } : [],
    );
  };
  const unstarted = { state: 'WAITING', runId: null, status: null, verdict: null, values: {}, reason: null } as const;
  return [
    ...earlier.map(note),
    ...tests.map((test, index) =>
      note({
        ...test,
        ...unstarted,
        ...(test.notRun !== undefined && { state: 'NOT_RUN', reason: test.notRun }),
        folder: folders[test.folder]!,
        number: earlier.length + index + 1,
        waitsFor: waitsOf(test),
      }),
    ),
  ];
}

function testsAfter({ tests, stoppers }: Suite, { type, data }: SuiteEvent): readonly TestView[] {
  const changed = (number: number, change: Partial<TestView>): TestView[] =>
    tests.with(number - 1, { ...tests[number - 1]!, ...change });
  switch (type) {
    case 'SuiteTestsAdded':
      return withAdded(tests, data);
    case 'SuiteTestDue':
      return changed(data.number, { state: 'STARTING', runId: data.runId });
    case 'SuiteRunStarted':
      return changed(data.number, { state: 'RUNNING' });
    case 'SuiteRunEnded':
      return changed(data.number, { state: 'ENDED', status: data.status, verdict: data.verdict, values: data.values });
    case 'SuiteTestDropped':
      return changed(data.number, { state: 'NOT_RUN', runId: null, reason: data.reason });
    case 'SuiteEnded': {
      const reason = cutShortReason({ stoppers });
      return tests.map((test) => (test.state === 'WAITING' ? { ...test, state: 'NOT_RUN', reason } : test));
    }
    default:
      return tests;
  }
}

export function cutShortReason({ stoppers }: Pick<SuiteSummary, 'stoppers'>): string {
  return stoppers.length > 0
    ? 'The suite was stopped.'
    : 'The command that ran the suite was killed, or its machine went down.';
}

/** An act that an outage broke off is recorded in parts. */
function withApproval(approvals: readonly SuiteApproval[], part: SuiteApproval): SuiteApproval[] {
  const begun = approvals.find(({ batchId }) => batchId === part.batchId);
  return [...approvals.filter((one) => one !== begun), { ...part, runs: [...(begun?.runs ?? []), ...part.runs] }];
}

function evolve(before: Suite | null, event: Recorded<SuiteEvent>): Suite {
  const suite = { tests: [], additions: [], approvals: [], ...summariseSuite(before, event) } as Suite;
  const { type, data, actor: reviewer, time } = event;
  return {
    ...suite,
    tests: testsAfter(suite, event),
    ...(type === 'SuiteTestsAdded' && { additions: [...suite.additions, data.requestHash] }),
    ...(type === 'SuiteApproved' && { approvals: withApproval(suite.approvals, { ...data, reviewer, time }) }),
  };
}

export const suiteState: Aggregate<Suite | null, SuiteEvent> = { initial: null, evolve };

/** Its run, once that is in the record. */
export function runOf({ state, runId }: TestView): string | null {
  return state === 'STARTING' ? null : runId;
}
