import { Refusal } from '../common/refusal.js';
import type { Aggregate } from '../log/aggregate.js';
import { failure } from '../runs/failure.js';
import type { RunData, RunEvent } from '../runs/run-events.js';
import type { RunSetup } from '../runs/run-setup.js';
import { NO_SPENDING, spend } from '../runs/spending.js';
import { describeReading } from '../wording/describe-reading.js';
import { afterAgentAction, answerCall, sceneOf } from './agent-calls.js';
import {
  afterAgentReply,
  afterGate,
  afterInstruction,
  afterNarration,
  afterOperatorReply,
  afterPlan,
} from './agent-evolve.js';
import { afterAction, afterCheck, afterFinding, afterSeeking } from './direct-work.js';
import { awaitsDevice, loseDevice, orphanWork } from './interruptions.js';
import { afterComparison, afterRecall, afterRecording, afterRepeatedAction } from './repeat-evolve.js';
import { changeStep, fail, freshAttempt, type RunState } from './run-state.js';
import { asksForCheck, divideWork } from './tasks.js';
import { afterWorkflowEvent, leaveStep } from './workflow-evolve.js';

export type Timed<Event extends RunEvent = RunEvent> = Event & { readonly time: string };

const UNUSABLE_REPLIES_IN_A_ROW = 2;
const STOPPED = failure('STOPPED_MANUALLY', null, 'The run was stopped.');
const NOTHING_PENDING = { question: null, openCall: null, reply: null, unusableReplies: 0 };

function started(setup: RunSetup, now: number): RunState {
  return {
    setup,
    now,
    activeMs: 0,
    epoch: 0,
    stops: 0,
    restarts: 0,
    actionCount: 0,
    callCount: 0,
    questionCount: 0,
    turns: 0,
    liveWrites: 0,
    spending: NO_SPENDING,
    visits: new Map(),
    pausedSince: null,
    openAction: null,
    orphaned: null,
    outage: null,
    halt: null,
    abandoned: false,
    ending: null,
    ...NOTHING_PENDING,
    ...freshAttempt(setup),
  };
}

function see(state: RunState, { frame, url }: RunState['screen'], unsettled?: true): RunState {
  return { ...state, screen: { frame, url, unsettled, at: state.now } };
}

function startStep(state: RunState, { step: id, visit }: RunData<'StepStarted'>): RunState {
  return {
    ...state,
    visits: new Map(state.visits).set(id, visit),
    current: {
      step: state.setup.steps.find((step) => step.id === id)!,
      tasks: null,
      points: [],
      failure: null,
      caveat: null,
      confirmed: [],
      history: [],
      interpretation: null,
      before: state.screen.frame,
      agent: null,
      usedModel: false,
      asksForCheck: false,
    },
  };
}

function afterStep(state: RunState, data: RunData<'StepEnded'>): RunState {
  return {
    ...state,
    ...NOTHING_PENDING,
    current: null,
    workflow: leaveStep(state),
    ended: [...state.ended, { ...data, planned: state.current!.step }],
    halt: state.halt ?? data.failure,
    outage: state.outage?.deviceLost ? state.outage : null,
    // A step that was cut short leaves calls unanswered, which no provider accepts.
    conversation: data.failure ? [] : state.conversation,
  };
}

function afterReply(before: RunState, data: RunData<'ModelReplied'>): RunState {
  const { reply, raw } = data;
  const state: RunState = {
    ...before,
    openCall: null,
    spending: spend(before.spending, data),
    turns: before.turns + Number(before.openCall?.purpose === 'act'),
    unusableReplies: reply.kind === 'unusable' ? before.unusableReplies + 1 : 0,
  };
  if (reply.kind === 'agent') return afterAgentReply(state, raw, reply);
  if (reply.kind !== 'unusable') return { ...state, reply };
  if (reply.cause === 'refused') {
    return fail(state, failure('AI_COULD_NOT_COMPLETE', 'modelRefused', `The model refused. ${reply.detail}`));
  }
  return state.unusableReplies < UNUSABLE_REPLIES_IN_A_ROW
    ? state
    : fail(state, failure('PLATFORM_ERROR', 'unusableReply', `The model's replies could not be used. ${reply.detail}`));
}

function afterNoReply(state: RunState, { cause, message }: RunData<'ModelFailed'>): RunState {
  switch (cause) {
    case 'unavailable':
      return { ...state, outage: { reason: message, deviceLost: false } };
    case 'rejected':
      return fail(state, failure('PLATFORM_ERROR', 'providerRejected', message));
    case 'budget':
      return fail(state, failure('BUDGET_EXCEEDED', 'workspaceBudget', message));
    case 'aborted':
      return state;
  }
}

function afterWaitingInVain(state: RunState): RunState {
  const waited = `${state.setup.limits.maxWaitSeconds} seconds`;
  const cause =
    state.question && state.pausedSince === null
      ? failure('AI_COULD_NOT_COMPLETE', 'operatorNeeded', `Nobody replied in ${waited} to: ${state.question.question}`)
      : failure('STOPPED_MANUALLY', 'pauseExpired', `The run was left paused for ${waited}.`);
  return fail({ ...state, question: null, pausedSince: null }, cause);
}

function apply(state: RunState, event: Exclude<RunEvent, { type: 'RunStarted' }>): RunState {
  const { type, data } = event;
  switch (type) {
    case 'RunClaimed': {
      const claimed = orphanWork({ ...state, epoch: data.epoch });
      return state.deviceUsed && !data.handedBack
        ? loseDevice(claimed, 'The process that drove the run went away.')
        : claimed;
    }
    case 'StopRequested': {
      const abandoned = state.abandoned || state.stops > 0 || awaitsDevice(state);
      return { ...state, stops: state.stops + 1, halt: state.halt ?? STOPPED, abandoned, pausedSince: null };
    }
    case 'RunPaused':
      return { ...state, pausedSince: state.now };
    case 'RunResumed':
      return { ...state, pausedSince: null };
    case 'DeviceLost':
      return loseDevice(state, data.message, data.beforeAction);
    case 'RunFaulted': {
      const halt = state.halt ?? failure('PLATFORM_ERROR', data.subType, data.message);
      return { ...orphanWork(state), halt, abandoned: true };
    }
    case 'LimitReached': {
      const { outage, halt } = state;
      const limited = { ...state, outage: null };
      return outage?.deviceLost
        ? { ...limited, halt: halt ?? data.failure, abandoned: true }
        : fail(limited, data.failure);
    }
    case 'SessionRestarted': {
      const restarted = { ...state, restarts: data.restart, outage: null };
      return data.fromSetup ? { ...restarted, ...NOTHING_PENDING, ...freshAttempt(state.setup) } : restarted;
    }
    case 'WaitExpired':
      return afterWaitingInVain(state);
    case 'RunEnded':
      return { ...state, ending: data };
    case 'RunReviewed':
    case 'ChangeLinked':
    case 'BlobsErased':
      return state;
    case 'EntryReported':
    case 'ReportEnded':
      throw new Error(`Only a reported run has ${type}.`);

    case 'StepStarted':
      return startStep(state, data);
    case 'StepInterpreted': {
      const understood = [data.action, data.expected].filter((reading) => reading?.understood === true);
      return changeStep(state, {
        ...divideWork(state, data),
        interpretation: understood.map(describeReading).join(' ') || null,
        asksForCheck: asksForCheck(state, data.action),
      });
    }
    case 'TargetSought':
      return afterSeeking(data.outcome.status === 'found' ? state : see(state, data), data.target, data.outcome);
    case 'ActionRequested':
      return {
        ...state,
        deviceUsed: true,
        actionCount: state.actionCount + 1,
        openAction: data,
      };
    case 'ActionCompleted': {
      const request = state.openAction!;
      const note = data.frame ? undefined : (data.outcome.note ?? state.note);
      const seen = see(
        { ...state, openAction: null, desktop: data.outcome.desktop ?? state.desktop, note },
        data,
        data.outcome.unsettled,
      );
      if (request.engine === 'RECORDED') return afterRepeatedAction(seen, request.action, data.outcome);
      return request.engine === 'MODEL'
        ? afterAgentAction(seen, request, data.outcome, sceneOf(state))
        : afterAction(seen, request.action, data.outcome);
    }
    case 'ActionAbandoned':
      return { ...state, openAction: null, orphaned: null };
    case 'CheckMade':
      return afterCheck(see(state, data), data.check, data.outcome);
    case 'StepEnded':
      return afterStep(state, data);

    case 'RecordingRecalled':
      return afterRecall(state, data);
    case 'ScreenCompared':
      return afterComparison(state, data);
    case 'RecordingEnded':
      return afterRecording(state, data);

    case 'AgentInstructed':
      return afterInstruction(state, data);
    case 'ModelAsked':
      return changeStep({ ...state, callCount: state.callCount + 1, openCall: data }, { usedModel: true });
    case 'ModelReplied':
      return afterReply(state, data);
    case 'ModelFailed':
      return afterNoReply({ ...state, openCall: null }, data);
    case 'AgentNarrated':
      return afterNarration(state, data.text);
    case 'IssueNoted':
      return answerCall(state, 'done', 'Noted.');
    case 'GateDecided':
      return afterGate({ ...state, reply: null }, data);
    case 'PlannerDecided':
      return afterPlan({ ...state, reply: null }, data);
    case 'JudgeDecided':
      return afterFinding(
        { ...state, reply: null },
        data.finding === 'cannotTell' ? null : data.finding === 'met',
        data.actual,
      );
    case 'OperatorAsked':
      return { ...state, questionCount: state.questionCount + 1, question: { ...data, since: state.now } };
    case 'OperatorReplied':
      return afterOperatorReply(state, data);
    default:
      return afterWorkflowEvent(state, event);
  }
}

export function evolve(state: RunState | null, event: Timed): RunState {
  const now = Date.parse(event.time);
  if (event.type === 'RunStarted') {
    // With no state, such a run can be neither driven nor steered.
    if ('report' in event.data)
      throw new Refusal('CONFLICT', 'Another agent carries this run out and only reports it, so it cannot be steered.');
    return started(event.data, now);
  }
  if (!state) throw new Error(`A run cannot begin with ${event.type}.`);
  const wasWorking = state.epoch > 0 && state.pausedSince === null && !state.question && event.type !== 'RunClaimed';
  return apply({ ...state, now, activeMs: state.activeMs + (wasWorking ? Math.max(0, now - state.now) : 0) }, event);
}

export const runState: Aggregate<RunState | null, RunEvent> = { initial: null, evolve };
