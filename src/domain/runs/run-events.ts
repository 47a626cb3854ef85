import { z } from 'zod';
import { Authentication } from '../access/principal.js';
import { Action } from '../devices/action.js';
import { Check } from '../devices/check.js';
import { Frame } from '../devices/frame.js';
import { ActionOutcome, CheckOutcome, Located } from '../devices/outcomes.js';
import { Target } from '../devices/target.js';
import { type EventOf, Sha256, type StreamRef } from '../log/event.js';
import { Usage, Usd } from '../models/cost.js';
import { ModelReply, SafetyCheck } from '../models/replies.js';
import { Reading } from '../wording/reading.js';
import { WorkerOnRun } from '../devices/worker-profile.js';
import { WORKFLOW_DECISIONS, WORKFLOW_INPUTS } from '../workflows/workflow-run.js';
import { Failure, FailureType, Status, Verdict } from './failure.js';
import { Phase, StepKind } from './plan.js';
import { Aim, Changes, Effort, Recording } from './recording.js';
import { type Report, REPORTS } from './report-events.js';
import { LimitName } from './run-limits.js';
import { Layer, ReportedSetup, RunSetup } from './run-setup.js';

const Int = z.number().int();
const step = z.string();
const anyStep = z.string().nullable();
const rationale = z.string();
const seen = { frame: Frame.nullable(), url: z.string().nullable() };

export const Engine = z.enum(['DIRECT', 'MODEL', 'RECORDED']);
export type Engine = z.infer<typeof Engine>;

export const OverrideReason = z.enum([
  'AI_MISJUDGED',
  'TEST_WRONG',
  'ENVIRONMENT_PROBLEM',
  'KNOWN_ISSUE',
  'REQUIREMENT_CHANGED',
  'OTHER',
]);
export type OverrideReason = z.infer<typeof OverrideReason>;

/** What people and drivers do to a run, at any moment. */
const INTERVENTIONS = {
  RunStarted: z.union([RunSetup, ReportedSetup]),
  // `handedBack`: the driver before it left the run in good order, on losing its worker.
  RunClaimed: z.object({
    step: anyStep,
    epoch: Int,
    worker: WorkerOnRun.optional(),
    handedBack: z.literal(true).optional(),
  }),
  StopRequested: z.object({ step: anyStep }),
  RunPaused: z.object({ step: anyStep }),
  RunResumed: z.object({ step: anyStep }),
  OperatorReplied: z.object({ step, questionId: z.string(), text: z.string(), approved: z.boolean().nullable() }),
  // `beforeAction`: the device was gone before it began on the open action, if there is one.
  DeviceLost: z.object({ step: anyStep, message: z.string(), beforeAction: z.boolean() }),
  RunFaulted: z.object({ step: anyStep, subType: z.string(), message: z.string() }),
  RunReviewed: z.object({
    decision: z.enum(['APPROVED', 'OVERRIDDEN']),
    /** The verdict that stands from here on. */
    verdict: Verdict,
    failureType: FailureType.nullable(),
    reason: OverrideReason.nullable(),
    notes: z.string().nullable(),
    recordHash: Sha256,
    authentication: Authentication,
    /** Set on an approval that was given to many runs of a suite in one act. */
    batch: z.object({ id: z.string(), suiteId: z.string() }).optional(),
  }),
  /** The run counts for this change from here on, though it was not started for it. */
  ChangeLinked: z.object({ change: z.string() }),
  /** The run gives up every blob that its events name. One that something else names stays in the store for that. */
  BlobsErased: z.object({ cause: z.enum(['REQUEST', 'RETENTION']), reason: z.string() }),
};

/** What came of an effect that the orchestrator asked for. A replay takes these as given. */
const INPUTS = {
  StepInterpreted: z.object({ step, action: Reading.nullable(), expected: Reading.nullable() }),
  TargetSought: z.object({ step, target: Target, outcome: Located, ...seen }),
  ActionCompleted: z.object({ step, actionId: z.string(), outcome: ActionOutcome, ...seen, durationMs: Int }),
  CheckMade: z.object({ step, check: Check, outcome: CheckOutcome, ...seen }),
  ModelReplied: z.object({
    step,
    callId: z.string(),
    layer: Layer,
    model: z.string(),
    promptHash: Sha256,
    raw: Sha256,
    reply: ModelReply,
    usage: Usage,
    costUsd: Usd.nullable(),
    durationMs: Int,
  }),
  ModelFailed: z.object({
    step,
    callId: z.string(),
    cause: z.enum(['unavailable', 'rejected', 'aborted', 'budget']),
    message: z.string(),
  }),
  WaitExpired: z.object({ step: anyStep }),
  RecordingRecalled: z.object({ step, recording: Recording.nullable() }),
  // `changes` is null where either frame could not be had.
  ScreenCompared: z.object({ step, frame: Frame.nullable(), reference: Frame, aim: Aim, changes: Changes.nullable() }),
  ...WORKFLOW_INPUTS,
};

/** What the orchestrator derives from the events before. A replay derives these again. */
const DECISIONS = {
  StepStarted: z.object({
    step,
    phase: Phase,
    kind: StepKind,
    visit: Int,
    action: z.string(),
    expected: z.string().nullable(),
  }),
  ActionRequested: z.object({
    step,
    actionId: z.string(),
    epoch: Int,
    engine: Engine,
    action: Action,
    /** The secrets whose placeholders may be filled in. */
    secrets: z.array(z.string()),
    /** A model's action as it wrote it, in the pixels of the image that it saw. */
    asSent: z.json().optional(),
  }),
  ActionAbandoned: z.object({ step, actionId: z.string(), mayHaveHappened: z.boolean() }),
  // `handover` says why the model takes over. Without one, the whole recording was repeated.
  RecordingEnded: z.object({
    step,
    runId: z.string(),
    repeated: Int,
    handover: z.string().nullable(),
    saved: Effort.nullable(),
  }),
  AgentInstructed: z.object({
    step,
    text: z.string(),
    cause: z.enum(['step', 'planner', 'operator', 'newConversation']),
    newConversation: z.boolean(),
  }),
  ModelAsked: z.object({
    step,
    callId: z.string(),
    layer: Layer,
    purpose: z.enum(['act', 'gate', 'plan', 'judge', 'write', 'score']),
  }),
  AgentNarrated: z.object({ step, text: z.string() }),
  IssueNoted: z.object({ step, text: z.string() }),
  GateDecided: z.object({ step, by: z.enum(['rules', 'model']), escalate: z.boolean(), rationale }),
  PlannerDecided: ModelReply.options[2].omit({ kind: true }).extend({ step }),
  JudgeDecided: ModelReply.options[3].omit({ kind: true }).extend({ step, criterion: z.string(), frame: Frame }),
  OperatorAsked: z.object({ step, questionId: z.string(), question: z.string(), safetyChecks: z.array(SafetyCheck) }),
  ...WORKFLOW_DECISIONS,
  LimitReached: z.object({ step: anyStep, limit: LimitName, failure: Failure }),
  SessionRestarted: z.object({ step: anyStep, restart: Int, reason: z.string(), fromSetup: z.boolean() }),
  StepEnded: z.object({
    step,
    status: Status,
    /** Whether an outcome was checked against the screen, and held. */
    checked: z.boolean(),
    engine: Engine,
    interpretation: z.string().nullable(),
    actual: z.string(),
    failure: Failure.nullable(),
    frame: Frame.nullable(),
  }),
  RunEnded: z.object({
    status: Status,
    verdict: Verdict,
    failure: Failure.nullable(),
    caveats: z.array(z.string()),
    modelCalls: Int,
    tokens: Int,
    costUsd: Usd.nullable(),
  }),
};

export const RUN_EVENTS = { ...INTERVENTIONS, ...INPUTS, ...DECISIONS, ...REPORTS };

export type Intervention = EventOf<typeof INTERVENTIONS>;
export type Input = EventOf<typeof INPUTS>;
export type Decision = EventOf<typeof DECISIONS>;
export type RunEvent = Intervention | Input | Decision | Report;
export type RunData<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>['data'];

export function isDecision(event: RunEvent): event is Decision {
  return event.type in DECISIONS;
}

export function isInput(event: RunEvent): event is Input {
  return event.type in INPUTS;
}

const STREAM_PREFIX = 'run-';

export function runStream(workspace: string, runId: string): StreamRef {
  return { workspace, stream: STREAM_PREFIX + runId };
}

export function runIdOf({ stream }: StreamRef): string | null {
  return stream.startsWith(STREAM_PREFIX) ? stream.slice(STREAM_PREFIX.length) : null;
}

export function frameOf({ data }: RunEvent): Frame | null {
  return 'frame' in data ? data.frame : null;
}

export function blobsNamedBy(event: RunEvent): string[] {
  if (event.type === 'RunStarted') return [...new Set(event.data.files.map((file) => file.blob))];
  if (event.type === 'ModelReplied') return [event.data.raw];
  if (event.type === 'ScreenCompared' && event.data.changes) {
    return [...new Set([event.data.frame!.blob, event.data.reference.blob])];
  }
  const frame = frameOf(event);
  return frame ? [frame.blob] : [];
}
