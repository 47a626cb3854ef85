import { describeAction, describeCheck, describePoint, describeTarget } from '../devices/describe.js';
import type { Located } from '../devices/outcomes.js';
import { totalTokens } from '../models/cost.js';
import { describeEntry } from '../reported/describe-entry.js';
import type { ReportedKind } from '../runs/report-events.js';
import type { OverrideReason, RunData, RunEvent } from '../runs/run-events.js';
import { describeReading } from '../wording/describe-reading.js';
import { describeComparison, describeRecall, describeRecordingEnd } from './repeats.js';
import { describeWorkflowEntry } from '../workflows/describe-entries.js';

export const ENTRY_TYPES = ['INSTRUCTION', 'ASSISTANT', 'ACTION', 'REASONING'] as const;
export type EntryType = (typeof ENTRY_TYPES)[number];

const TYPE_OF: Partial<Record<RunEvent['type'], EntryType>> = {
  StepStarted: 'INSTRUCTION',
  AgentInstructed: 'INSTRUCTION',
  StepInterpreted: 'ASSISTANT',
  TargetSought: 'ASSISTANT',
  AgentNarrated: 'ASSISTANT',
  IssueNoted: 'ASSISTANT',
  ActionRequested: 'ACTION',
  ActionCompleted: 'ACTION',
  ActionAbandoned: 'ACTION',
  RequestOrdered: 'ACTION',
  RequestAnswered: 'ACTION',
  NodeCompleted: 'ACTION',
};

const TYPE_OF_REPORTED: Record<ReportedKind, EntryType> = {
  INSTRUCTION: 'INSTRUCTION',
  NARRATION: 'ASSISTANT',
  OBSERVATION: 'ASSISTANT',
  CLAIM: 'ASSISTANT',
  ACTION: 'ACTION',
  RESULT: 'ACTION',
};

/** Each event is one entry of the action log, which depends on that event alone. */
export function entryTypeOf({ type, data }: RunEvent): EntryType {
  return type === 'EntryReported' ? TYPE_OF_REPORTED[data.kind] : (TYPE_OF[type] ?? 'REASONING');
}

export const LOG_VIEWS = ['QUIET', 'DETAILED', 'RAW'] as const;
export type LogView = (typeof LOG_VIEWS)[number];

const MILESTONES: readonly RunEvent['type'][] = [
  'RunStarted',
  'StepStarted',
  'StepEnded',
  'RecordingEnded',
  'IssueNoted',
  'OperatorAsked',
  'OperatorReplied',
  'StopRequested',
  'SessionRestarted',
  'RunEnded',
  'ReportEnded',
  'RunReviewed',
  'ChangeLinked',
];
const BOOKKEEPING: readonly RunEvent['type'][] = ['RunClaimed', 'ModelAsked', 'ModelReplied'];

export function isInView({ type, data }: RunEvent, view: LogView): boolean {
  if (type === 'EntryReported') return view !== 'QUIET' || data.kind === 'INSTRUCTION' || data.kind === 'CLAIM';
  return view === 'QUIET' ? MILESTONES.includes(type) : view === 'RAW' || !BOOKKEEPING.includes(type);
}

export function entryStepOf({ data }: RunEvent): string | null {
  return 'step' in data ? data.step : null;
}

function describeSearch(name: string, outcome: Located): string {
  switch (outcome.status) {
    case 'found':
      return `Found ${outcome.description}${outcome.point ? ` at ${describePoint(outcome.point)}` : ''}.`;
    case 'absent':
      return `Nothing fits ${name}.`;
    case 'ambiguous':
      return `More than one thing fits ${name}.`;
    case 'unusable':
    case 'undecided':
      return outcome.reason;
  }
}

const OVERRIDE_REASONS: Record<OverrideReason, string> = {
  AI_MISJUDGED: 'the AI misjudged it',
  TEST_WRONG: 'the test is wrong',
  ENVIRONMENT_PROBLEM: 'a problem of the environment',
  KNOWN_ISSUE: 'a known issue',
  REQUIREMENT_CHANGED: 'the requirement has changed',
  OTHER: 'another reason',
};

function describeReview({ decision, verdict, reason, notes, batch }: RunData<'RunReviewed'>): string {
  const act =
    decision === 'APPROVED'
      ? `Approved as ${verdict}${batch ? ', in a batch' : ''}.`
      : `Overridden to ${verdict}${reason ? `: ${OVERRIDE_REASONS[reason]}` : ''}.`;
  return notes ? `${act} ${notes}` : act;
}

const CHECK_RESULTS = { held: 'Held', failed: 'Did not hold', targetAbsent: 'Did not hold', undecided: 'Undecided' };
const FINDINGS = { met: 'met', notMet: 'not met', cannotTell: 'impossible to tell' };

export function entryTextOf(event: RunEvent): string {
  const { type, data } = event;
  switch (type) {
    case 'RunStarted':
      return 'report' in data
        ? `${data.report.agent} reports "${data.case.title}". Testimony did not observe this run.`
        : `Started "${data.case.title}", version ${data.case.version}.`;
    case 'EntryReported':
      return describeEntry(data);
    case 'ReportEnded':
      return `The report ended with ${data.verdict ? `the verdict ${data.verdict}` : 'no verdict'}. ${data.summary ?? ''}`.trim();
    case 'RunClaimed':
      if (data.worker) return `The worker ${data.worker.name} took the run${data.epoch > 1 ? ' up again' : ''}.`;
      return data.epoch === 1 ? 'A driver took the run.' : `Another driver took the run over (epoch ${data.epoch}).`;
    case 'StopRequested':
      return 'Asked to stop.';
    case 'RunPaused':
      return 'Paused.';
    case 'RunResumed':
      return 'Resumed.';
    case 'OperatorAsked':
      return data.question;
    case 'OperatorReplied':
      return data.approved === null ? data.text : `${data.approved ? 'Approved' : 'Declined'}. ${data.text}`.trim();
    case 'WaitExpired':
      return 'The wait for a person ran out.';
    case 'DeviceLost':
    case 'RunFaulted':
    case 'ModelFailed':
      return data.message;
    case 'RunReviewed':
      return describeReview(data);
    case 'ChangeLinked':
      return `Linked to the change ${data.change}.`;
    case 'BlobsErased':
      return `The frames and raw model replies were erased: ${data.reason}`;
    case 'StepStarted':
      return data.expected === null ? data.action : `${data.action}\nExpected: ${data.expected}`;
    case 'StepInterpreted':
      return [data.action, data.expected]
        .filter((reading) => reading !== null)
        .map(describeReading)
        .join(' ');
    case 'TargetSought':
      return describeSearch(describeTarget(data.target), data.outcome);
    case 'ActionRequested':
      return describeAction(data.action);
    case 'ActionCompleted': {
      const { problem, value, note, injected } = data.outcome;
      const secrets = injected?.map((name) => `The secret ${name} was injected.`) ?? [];
      const read = value === undefined ? [] : [`Read "${value}".`];
      return [problem ? `Failed. ${problem.message}` : 'Completed.', ...secrets, ...read, note ?? ''].join(' ').trim();
    }
    case 'ActionAbandoned':
      return data.mayHaveHappened
        ? 'No result came back. Whether the action took effect is unknown.'
        : 'Not carried out: the device was gone.';
    case 'CheckMade':
      return `${describeCheck(data.check)}. ${CHECK_RESULTS[data.outcome.status]}: ${data.outcome.actual}`;
    case 'RecordingRecalled':
      return describeRecall(data);
    case 'ScreenCompared':
      return describeComparison(data);
    case 'RecordingEnded':
      return describeRecordingEnd(data);
    case 'AgentInstructed':
    case 'AgentNarrated':
      return data.text;
    case 'IssueNoted':
      return `Issue: ${data.text}`;
    case 'ModelAsked':
      return `Asked the ${data.layer} model to ${data.purpose}.`;
    case 'ModelReplied': {
      const cost = data.costUsd === null ? 'cost unknown' : `$${data.costUsd}`;
      const flaw = data.reply.kind === 'unusable' ? ` The reply was ${data.reply.cause}. ${data.reply.detail}` : '';
      return `${data.model} replied: ${totalTokens(data.usage)} tokens, ${cost}.${flaw}`;
    }
    case 'GateDecided':
      return `The gate's ${data.by} ${data.escalate ? 'called for the planner' : 'saw no need for the planner'}: ${data.rationale}`;
    case 'PlannerDecided':
      return `The planner decided to ${data.decision === 'promptAgain' ? 'prompt again' : data.decision}: ${data.rationale}`;
    case 'JudgeDecided':
      return `The judge found "${data.criterion}" ${FINDINGS[data.finding]}: ${data.actual} ${data.rationale}`;
    case 'LimitReached':
      return data.failure.reason;
    case 'SessionRestarted':
      return `${data.reason} The run ${data.fromSetup ? 'starts again from its setup' : 'goes on where it was'}.`;
    case 'StepEnded':
      return `${data.status}: ${data.actual}`;
    case 'RunEnded':
      return [`The run ended ${data.status}.`, data.failure?.reason ?? '', ...data.caveats].filter(Boolean).join(' ');
    default:
      return describeWorkflowEntry(event);
  }
}
