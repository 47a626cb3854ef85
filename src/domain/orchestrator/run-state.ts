import type { Action } from '../devices/action.js';
import type { Check } from '../devices/check.js';
import type { Frame } from '../devices/frame.js';
import type { ActionOutcome } from '../devices/outcomes.js';
import type { Point } from '../devices/target.js';
import type { CallResult, ModelQuestion, Turn } from '../models/model.js';
import type { AgentCall, ModelReply } from '../models/replies.js';
import type { Failure } from '../runs/failure.js';
import type { PlannedStep } from '../runs/plan.js';
import type { Recording } from '../runs/recording.js';
import type { RunData } from '../runs/run-events.js';
import type { RunSetup } from '../runs/run-setup.js';
import type { Spending } from '../runs/spending.js';
import { workflowAtStart, type WorkflowProgress } from './workflow-state.js';

type JudgeSubject = Extract<ModelQuestion, { purpose: 'judge' }>['subject'];

/** A piece of a step's work. An `aside` action is one that the orchestrator adds, and the author did not write. */
export type Task =
  | { readonly kind: 'act'; readonly action: Action; readonly aside?: true }
  | { readonly kind: 'check'; readonly check: Check; readonly ofExpectation: boolean }
  | { readonly kind: 'agent' }
  | { readonly kind: 'judge'; readonly subject: JudgeSubject; readonly criterion: string };

export type AgentStage =
  | { readonly at: 'instruct'; readonly cause: 'planner' | 'operator'; readonly text: string }
  | { readonly at: 'think' }
  | { readonly at: 'narrate'; readonly text: string }
  | { readonly at: 'calls' }
  | { readonly at: 'gate' }
  | { readonly at: 'plan'; readonly concern: string }
  | { readonly at: 'askOperator'; readonly question: string };

/** An action of the agent's, with the screen that it left. */
export interface Move {
  readonly action: Action;
  readonly screen: string | null;
  readonly changedScreen: boolean;
  readonly failed: boolean;
}

export interface AgentProgress {
  readonly stage: AgentStage;
  /** The calls of the latest reply that have no result yet. */
  readonly calls: readonly AgentCall[];
  readonly results: readonly CallResult[];
  /** How far the first of `calls` has got. */
  readonly actionIndex: number;
  /** What each of its actions reported. */
  readonly reports: readonly string[];
  readonly safetyApproved: boolean;
  readonly finished: boolean;
  readonly gaveUp: string | null;
  readonly moves: readonly Move[];
  /** How many moves there were when the gate, and when the planner, last looked. */
  readonly gatedMoves: number;
  readonly plannedMoves: number;
  readonly reprompts: number;
  readonly consultedPlanner: boolean;
}

/** How far the recorded engine has got with a step. */
export interface Repeat {
  readonly recording: Recording | null;
  /** The next move. */
  readonly index: number;
  /** How often the screen has been looked at again for it, and whether it has been found fit. */
  readonly looks: number;
  readonly isCleared: boolean;
  /** Whether it has done more than look. */
  readonly hasActed: boolean;
  /** Its actions left a screen unlike the one that they left before. */
  readonly endsElsewhere: boolean;
  /** Why the model takes over. */
  readonly handover: string | null;
  readonly isOver: boolean;
}

export interface StepProgress {
  readonly step: PlannedStep;
  /** The work that is left. Null until the wording has been read. */
  readonly tasks: readonly Task[] | null;
  /** Where the targets of the first task were found. */
  readonly points: readonly (Point | null)[];
  readonly failure: Failure | null;
  /** Set when a precondition could not be checked. */
  readonly caveat: string | null;
  /** What each check that held saw. */
  readonly confirmed: readonly string[];
  readonly history: readonly string[];
  readonly interpretation: string | null;
  readonly before: Frame | null;
  readonly agent: AgentProgress | null;
  readonly repeat?: Repeat;
  readonly usedModel: boolean;
  readonly asksForCheck: boolean;
}

export interface RunState {
  readonly setup: RunSetup;
  /** The time of the latest event, and how much time has been spent working, in milliseconds. */
  readonly now: number;
  readonly activeMs: number;
  readonly epoch: number;
  readonly stops: number;
  readonly restarts: number;
  readonly actionCount: number;
  readonly callCount: number;
  readonly questionCount: number;
  readonly turns: number;
  /** The requests that write, and that a workflow has sent for real. */
  readonly liveWrites: number;
  readonly spending: Spending;
  readonly visits: ReadonlyMap<string, number>;

  readonly pausedSince: number | null;
  readonly question: (RunData<'OperatorAsked'> & { readonly since: number }) | null;
  readonly openAction: RunData<'ActionRequested'> | null;
  /** Set once the open action is known never to report back. */
  readonly orphaned: { readonly mayHaveHappened: boolean } | null;
  readonly openCall: RunData<'ModelAsked'> | null;
  /** A gate's, planner's or judge's reply that has not been turned into a decision yet. */
  readonly reply: ModelReply | null;
  readonly unusableReplies: number;
  /** Something outside the test went wrong, and a restart may get past it. */
  readonly outage: { readonly reason: string; readonly deviceLost: boolean } | null;
  /** The first failure, which is the run's. From then on only teardown follows. */
  readonly halt: Failure | null;
  /** Not even teardown follows. */
  readonly abandoned: boolean;
  readonly ending: RunData<'RunEnded'> | null;

  // The rest belongs to the device's state, and starts afresh with it.
  readonly current: StepProgress | null;
  readonly ended: readonly (RunData<'StepEnded'> & { readonly planned: PlannedStep })[];
  readonly deviceUsed: boolean;
  /** What a desktop said of itself after the latest action. */
  readonly desktop?: ActionOutcome['desktop'];
  readonly screen: {
    readonly frame: Frame | null;
    readonly url: string | null;
    readonly unsettled?: true;
    readonly at?: number;
  };
  /** What the device has said since it last had a screen to show. */
  readonly note?: string;
  /** The agent would by now have seen something other than it did in the recordings. */
  readonly strayed?: boolean;
  readonly variables: Readonly<Record<string, string>>;
  readonly conversation: readonly Turn[];
  readonly workflow: WorkflowProgress | null;
}

export function freshAttempt(
  setup: RunSetup,
): Pick<RunState, 'current' | 'ended' | 'deviceUsed' | 'screen' | 'variables' | 'conversation' | 'workflow'> {
  const screen = { frame: null, url: null };
  const variables = { ...setup.suite?.values, ...setup.parameters };
  return {
    current: null,
    ended: [],
    deviceUsed: false,
    screen,
    variables,
    conversation: [],
    workflow: workflowAtStart(setup),
  };
}

export function stepIdOf(state: RunState): string | null {
  return state.current?.step.id ?? null;
}

export function changeStep(state: RunState, change: Partial<StepProgress>): RunState {
  return { ...state, current: { ...state.current!, ...change } };
}

export function finishTask(state: RunState, change: Partial<StepProgress> = {}): RunState {
  return changeStep(state, { tasks: state.current!.tasks!.slice(1), points: [], ...change });
}

export function addHistory(state: RunState, line: string): RunState {
  return changeStep(state, { history: [...state.current!.history, line] });
}

/** Fails the step under way, or the run where there is none. */
export function fail(state: RunState, failure: Failure): RunState {
  return state.current ? changeStep(state, { failure }) : { ...state, halt: state.halt ?? failure };
}
