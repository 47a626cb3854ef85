import { Float, ID, Int, ObjectType } from '@nestjs/graphql';
import { riskOf } from '../../domain/governance/risk.js';
import { LOOK_AT_FIRST } from '../../domain/runs/failure.js';
import {
  type Counters,
  durationOf,
  reviewStateOf,
  type RunSummary,
  standingOf,
} from '../../domain/views/run-summary.js';
import type { StepView } from '../../domain/views/step-views.js';
import { DateTime, Has, MayHave } from '../api/fields.js';
import { orRefusal } from '../api/refusals.js';
import { RunLimitsType } from '../settings/limits.types.js';
import { FindingType } from './finding.types.js';
import { LogEntryType } from './log-entry.types.js';
import { RunReportType } from './report.types.js';
import { IssueType, layersOf, OperatorMessageType, QuestionType, RunLayerType, warningsOf } from './run-ai.types.js';
import {
  AuthenticationEnum,
  DeviceEnum,
  MachineEnum,
  FailureTypeEnum,
  OriginEnum,
  OverrideReasonEnum,
  ReviewDecisionEnum,
  ReviewStateEnum,
  StatusEnum,
  VerdictEnum,
} from './run.enums.js';
import { savingsOf, SavingsType } from './savings.types.js';
import { RunStepType, SpendingFields } from './step.types.js';

@ObjectType('Counters', { description: "A run's steps and criteria by status. They add up to `total`." })
class CountersType implements Counters {
  @Has(() => Int, 'All of them.') total!: number;
  @Has(() => Int, 'Still to run, or running.') remaining!: number;
  @Has(() => Int, 'PASSED.') passed!: number;
  @Has(() => Int, 'WARN.') warned!: number;
  @Has(() => Int, 'FAILED.') failed!: number;
  @Has(() => Int, 'BROKEN.') broken!: number;
  @Has(() => Int, 'SKIPPED.') skipped!: number;
}

@ObjectType('Failure', { description: 'Why a run did not pass.' })
class FailureDetailType {
  @Has(() => FailureTypeEnum, 'Its type.') type!: string;
  @MayHave(() => String, 'A finer code, such as `nothingChecked` or `maxSteps`.') subType!: string | null;
  @Has(() => String, 'What happened, and in which step.') reason!: string;
  @Has(() => String, 'Where to begin with a failure of this type.') lookAtFirst!: string;
}

@ObjectType('SignOn', { description: 'What the identity provider said of a sign-on.' })
class SignOnType {
  @Has(() => String, 'The provider.') issuer!: string;
  @Has(() => [String], 'How it checked the person, such as `pwd` and `mfa`, if it says.') methods!: readonly string[];
  @MayHave(() => DateTime, 'When it did, if it says.') authenticatedAt!: string | null;
}

@ObjectType('Review', { description: "A person's sign-off. A later one adds to the history and replaces nothing." })
export class ReviewType {
  @Has(() => ReviewDecisionEnum, 'What the reviewer did.') decision!: string;
  @Has(() => VerdictEnum, 'The verdict that stands after it.') verdict!: string;
  @MayHave(() => FailureTypeEnum, 'The failure type that stands after it.') failureType!: string | null;
  @MayHave(() => OverrideReasonEnum, 'Why it was overridden.') reason!: string | null;
  @MayHave(() => String, "The reviewer's notes.") notes!: string | null;
  @Has(() => String, 'The hash of the record that was signed off.') recordHash!: string;
  @Has(() => AuthenticationEnum, 'How the reviewer was known.') authentication!: string;
  @MayHave(() => SignOnType, 'For a reviewer who used single sign-on.') signOn?: SignOnType;
  @MayHave(() => ID, 'For an approval of many runs of a suite in one act: the id of that act.') batchId?: string;
  @Has(() => DateTime, 'When.') time!: string;
  reviewerId!: string;
}

@ObjectType('RunCase', { description: 'The version of a case that a run carried out.' })
class RunCaseType {
  @Has(() => ID, 'The id of the case.') id!: string;
  @Has(() => Int, 'Its version, or 0 for a reported run that names no case of the library.') version!: number;
  @Has(() => [String], 'Its tags then.') tags!: string[];
}

@ObjectType('RunWorker', { description: 'A worker, as it was when it took a run.' })
class RunWorkerType {
  @Has(() => ID, 'Its id.') id!: string;
  @Has(() => String, 'Its name.') name!: string;
  @Has(() => String, 'Its operating system.') os!: string;
  @Has(() => MachineEnum, 'What kind of machine it is.') machine!: string;
}

@ObjectType('Run', { description: 'One carrying-out of a test case.' })
export class RunType extends SpendingFields {
  @Has(() => ID, 'Its id.') id!: string;
  @Has(() => String, 'The title of its case.') title!: string;
  @Has(() => RunCaseType, 'Its case.') case!: RunCaseType;
  @Has(() => OriginEnum, 'How it came into the record.') origin!: string;
  @MayHave(() => RunReportType, 'For a reported run.') report!: RunReportType | null;
  @MayHave(() => DeviceEnum, 'What it drives, unless it was only reported.') device!: string | null;
  @MayHave(() => String, 'The name or label of the worker that it asked for.') requestedWorker!: string | null;
  @MayHave(() => RunWorkerType, 'The last worker that it was given to.') worker!: RunWorkerType | null;
  @MayHave(() => String, 'The address of the application.') baseUrl!: string | null;
  @MayHave(() => String, 'The environment that it ran against.') environment!: string | null;
  @MayHave(() => String, 'The build that it tested.') build!: string | null;
  @Has(() => [String], 'The changes that it was started for, or linked to since.') changes!: readonly string[];
  @Has(() => DateTime, 'When it was asked for.') startedAt!: string;
  @MayHave(() => DateTime, 'When it ended.') endedAt!: string | null;
  @MayHave(() => Float, "From its start to its end. Of a reported run, by the agent's clock.") durationMs!:
    number | null;
  @Has(() => CountersType, 'Its steps and criteria by status.') counters!: Counters;
  @Has(() => Int, 'How often it had to recover from an outage.') restarts!: number;
  @Has(() => [RunLayerType], 'Its models, and what each has spent. Empty when it has only the direct engine.')
  layers!: RunLayerType[];
  @Has(() => Int, "The version of the workspace's knowledge that its models were given, or 0.")
  knowledgeVersion!: number;
  @MayHave(() => RunLimitsType, 'Its limits, unless it was only reported.') limits!: object | null;
  @Has(() => [String], 'What its starter should know, such as a model with no price.') warnings!: string[];
  @MayHave(() => QuestionType, 'What it is waiting to hear from a person.') question!: QuestionType | null;
  @Has(() => [OperatorMessageType], 'What people told the agent.') operatorMessages!: readonly OperatorMessageType[];
  @Has(() => SavingsType, 'What repeating recorded steps has saved it.') saved!: SavingsType;
  @Has(() => [IssueType], 'Incidents that the agent got past.') issues!: readonly IssueType[];
  @Has(() => [FindingType], 'Where what was said and what was done disagree. At most 20 of a kind.')
  findings!: readonly FindingType[];
  @Has(() => Int, 'How much it needs a reviewer, from 0. The review queue puts the highest first.') risk!: number;
  @MayHave(() => StatusEnum, 'How it ended.') status!: string | null;
  @MayHave(() => VerdictEnum, "The AI's verdict. No review changes it.") verdict!: string | null;
  @MayHave(() => FailureDetailType, "Why the AI's verdict is not a pass.") failure!: FailureDetailType | null;
  @Has(() => [String], 'What was left unchecked.') caveats!: readonly string[];
  @Has(() => ReviewStateEnum, 'Where its sign-off stands.') reviewState!: string;
  @MayHave(() => VerdictEnum, 'The verdict of the latest review. Null until a person has signed off.') finalVerdict!:
    string | null;
  @MayHave(() => FailureTypeEnum, "The failure type that stands: the latest review's, else the AI's.")
  finalFailureType!: string | null;
  @Has(() => [ReviewType], 'Its reviews, oldest first.') reviews!: ReviewType[];
  @Has(() => String, 'The hash of its latest event, which covers all before it. A review names it.')
  recordHash!: string;
  @Has(() => String, 'Pass it to `runUpdated` to hear of all that happens after this state.') cursor!: string;
  @Has(() => Boolean, 'Whether an event of it has failed its checks. If so, trust nothing here.') damaged!: boolean;

  summary!: RunSummary;
  /** Set where the steps are at hand, so that they are not looked up. */
  stepViews?: readonly StepView[];
}

export function runTypeOf({
  summary,
  damaged = false,
  stepViews,
}: Pick<RunType, 'summary' | 'stepViews'> & { damaged?: boolean }): RunType {
  const { setup, spending, failure, reviews, question } = summary;
  return {
    ...summary,
    ...setup,
    ...spending,
    title: setup.case.title,
    requestedWorker: setup.worker ?? null,
    worker: summary.worker ?? null,
    changes: summary.changes,
    durationMs: durationOf(summary),
    findings: summary.scrutiny.findings,
    risk: riskOf(summary),
    saved: savingsOf(summary.repeats),
    layers: layersOf(summary),
    knowledgeVersion: setup.pipeline?.knowledgeVersion ?? 0,
    warnings: warningsOf(setup.pipeline),
    question: question && { ...question, text: question.question, isSafetyCheck: question.safetyChecks.length > 0 },
    failure: failure && { ...failure, lookAtFirst: LOOK_AT_FIRST[failure.type] },
    reviewState: reviewStateOf(summary),
    finalVerdict: reviews.at(-1)?.verdict ?? null,
    finalFailureType: standingOf(summary).failureType,
    reviews: reviews.map((review) => ({
      ...review,
      authentication: review.authentication.method,
      signOn: review.authentication.signOn,
      batchId: review.batch?.id,
      reviewerId: review.reviewer,
    })),
    cursor: String(summary.seq),
    ...{ damaged, summary, stepViews },
  };
}

export const RunResult = orRefusal('Run', RunType);

@ObjectType('RunUpdate', { description: 'What has happened in a run since the last update.' })
export class RunUpdateType {
  @Has(() => String, 'Subscribe again with it after a lost connection.') cursor!: string;
  @Has(() => [LogEntryType], 'The new entries, in order.') entries!: LogEntryType[];
  @Has(() => [RunStepType], 'The steps and criteria that they changed.') steps!: RunStepType[];
  @Has(() => RunType, 'The run after them.') run!: RunType;
}

@ObjectType('RunChange', { description: 'A run that has changed.' })
export class RunChangeType {
  @Has(() => String, 'Subscribe again with it after a lost connection.') cursor!: string;
  @Has(() => RunType, 'The run as it is now. Changes in quick succession arrive as one.') run!: RunType;
}
