import { Float, ID, Int, ObjectType } from '@nestjs/graphql';
import {
  SUITE_STATES,
  type SuiteCounts,
  suiteDurationOf,
  suiteProgressOf,
  type SuiteSummary,
} from '../../domain/suites/suite-summary.js';
import { runOf, type Suite, TEST_STATES, type TestView } from '../../domain/suites/suite.js';
import { DateTime, enumOf, Has, MayHave } from '../api/fields.js';
import { orRefusal } from '../api/refusals.js';
import { StatusEnum, VerdictEnum } from '../runs/run.enums.js';

export const SuiteStateEnum = enumOf('SuiteState', 'How far a suite has got.', SUITE_STATES, {
  GATHERING: 'More of its tests are still to be sent.',
  STOPPING: 'It starts no further run, and waits for those under way to end.',
});
export const TestStateEnum = enumOf('SuiteTestState', 'Where a test of a suite stands.', TEST_STATES, {
  STARTING: 'Its run is about to be recorded.',
  RUNNING: 'It has a run, which may itself be waiting for a device.',
  NOT_RUN: 'It has no run and will get none. It has not passed.',
});

@ObjectType('SuiteCounts', { description: "A suite's tests by their runs' own endings. They add up to `total`." })
class SuiteCountsType implements SuiteCounts {
  @Has(() => Int, 'All of them.') total!: number;
  @Has(() => Int, 'Still without a run.') waiting!: number;
  @Has(() => Int, 'With a run that has not ended.') running!: number;
  @Has(() => Int, 'PASSED or WARN.') passed!: number;
  @Has(() => Int, 'FAILED.') failed!: number;
  @Has(() => Int, 'BROKEN.') broken!: number;
  @Has(() => Int, 'SKIPPED, since a precondition was not met.') skipped!: number;
  @Has(() => Int, 'Never started.') notRun!: number;
}

@ObjectType('SuiteTest', { description: 'A test of a suite.' })
export class SuiteTestType {
  @Has(() => Int, 'Its place in the suite, from 1.') number!: number;
  @Has(() => String, 'The title of its case.') title!: string;
  @MayHave(() => ID, 'Its case. Null for what was `leftOut`.') caseId!: string | null;
  @MayHave(() => Int, 'The version of its case.') caseVersion!: number | null;
  @Has(() => TestStateEnum, 'Where it stands.') state!: string;
  @Has(() => [Int], 'The earlier tests whose values or sign-ins it uses.') waitsFor!: number[];
  @MayHave(() => ID, 'Its run, once it has one.') runId!: string | null;
  @MayHave(() => StatusEnum, 'How its run ended.') status!: string | null;
  @MayHave(() => VerdictEnum, "Its run's own verdict.") verdict!: string | null;
  @MayHave(() => String, 'Why it was not run.') reason!: string | null;
}

export function suiteTestTypeOf(test: TestView): SuiteTestType {
  const { id, version, title } = test.case;
  const [caseId, caseVersion] = test.notRun === undefined ? [id, version] : [null, null];
  const waitsFor = test.waitsFor.map(({ number }) => number);
  return { ...test, title, caseId, caseVersion, waitsFor, runId: runOf(test) };
}

@ObjectType('SignedRun', { description: 'A run, as its reviewer saw it.' })
class SignedRunType {
  @Has(() => ID, 'The run.') runId!: string;
  @Has(() => String, 'The hash of the record that was signed off.') recordHash!: string;
}

@ObjectType('SuiteApproval', { description: 'One act by which a reviewer approved runs of a suite.' })
export class SuiteApprovalType {
  @Has(() => ID, "Its id, which each run's review names.") batchId!: string;
  @Has(() => [SignedRunType], 'The runs.') runs!: SignedRunType[];
  @MayHave(() => String, "The reviewer's notes.") notes!: string | null;
  @Has(() => DateTime, 'When.') time!: string;
  reviewerId!: string;
}

@ObjectType('Suite', { description: 'Tests that are run together, each as a run of its own.' })
export class SuiteType {
  @Has(() => ID, 'Its id. `runs` and every figure take it as the filter `suiteId`.') id!: string;
  @Has(() => String, 'Its title.') title!: string;
  @Has(() => SuiteStateEnum, 'How far it has got.') state!: string;
  @MayHave(() => VerdictEnum, 'Once it has ended: PASS if every test was run and passed. No review changes it.')
  verdict!: string | null;
  @Has(() => Boolean, 'Whether a person stopped it.') stopped!: boolean;
  @Has(() => SuiteCountsType, 'Its tests by where they stand.') counts!: SuiteCounts;
  @Has(() => Int, 'How many of its runs may be under way at once.') parallel!: number;
  @MayHave(() => String, 'The address of the application, if the request gave one.') baseUrl?: string | null;
  @MayHave(() => String, 'The environment that it runs against.') environment?: string | null;
  @MayHave(() => String, 'The build that it tests.') build?: string | null;
  @Has(() => [String], 'The changes that it was started for.') changes!: string[];
  @MayHave(() => ID, 'The suite whose failures it runs again.') rerunOf!: string | null;
  @Has(() => DateTime, 'When it was asked for.') startedAt!: string;
  @MayHave(() => DateTime, 'When it ended.') endedAt!: string | null;
  @MayHave(() => Float, 'From its start to its end.') durationMs!: number | null;
  @MayHave(() => String, 'What its ended runs cost, in US dollars. Null if one had no price.') costUsd!: string | null;
  @Has(() => String, 'The hash of its latest event.') recordHash!: string;
  @Has(() => String, 'Pass it to `suiteUpdated` to hear of all that happens after this state.') cursor!: string;

  /** A whole `Suite` where its tests are at hand, so that they are not read again. */
  summary!: SuiteSummary | Suite;
}

export function suiteTypeOf(summary: SuiteSummary | Suite): SuiteType {
  return {
    changes: [],
    ...summary.request,
    ...summary,
    state: suiteProgressOf(summary),
    stopped: summary.stoppers.length > 0,
    durationMs: suiteDurationOf(summary),
    cursor: String(summary.seq),
    summary,
  };
}

export const SuiteResult = orRefusal('Suite', SuiteType);

@ObjectType('SuiteUpdate', { description: 'What has happened in a suite since the last update.' })
export class SuiteUpdateType {
  @Has(() => String, 'Subscribe again with it after a lost connection.') cursor!: string;
  @Has(() => [SuiteTestType], 'The tests that were added or have moved on, in order.') tests!: SuiteTestType[];
  @Has(() => SuiteType, 'The suite after that.') suite!: SuiteType;
}
