import type { Action } from '../devices/action.js';
import { describeAction } from '../devices/describe.js';
import type { ActionOutcome } from '../devices/outcomes.js';
import type { CallResult } from '../models/model.js';
import type { AgentCall } from '../models/replies.js';
import { objectionTo } from './prepare-action.js';
import { addHistory, type AgentProgress, changeStep, type RunState } from './run-state.js';

export function changeAgent(state: RunState, change: Partial<AgentProgress>): RunState {
  return changeStep(state, { agent: { ...state.current!.agent!, ...change } });
}

function resultOf(state: RunState, call: AgentCall, status: CallResult['status'], text: string): CallResult {
  const isAnswered = status !== 'skipped';
  return {
    callId: call.id,
    status,
    text,
    frame: call.kind === 'computer' || call.kind === 'invalid' ? state.screen.frame : null,
    acknowledged:
      call.kind === 'computer' && isAnswered && state.current!.agent!.safetyApproved ? call.safetyChecks : [],
  };
}

/** Answers the first open call. After one that failed, the rest of its turn is skipped. */
export function answerCall(
  state: RunState,
  status: 'done' | 'failed',
  text: string,
  skipRest = status === 'failed',
): RunState {
  const { calls, results, safetyApproved } = state.current!.agent!;
  const [call, ...rest] = calls as [AgentCall, ...AgentCall[]];
  const skipped = skipRest ? rest : [];
  const answered = changeAgent(state, {
    calls: skipRest ? [] : rest,
    results: [
      ...results,
      resultOf(state, call, status, text),
      ...skipped.map((later) => resultOf(state, later, 'skipped', 'Not carried out.')),
    ],
    actionIndex: 0,
    safetyApproved: false,
  });
  const worked = workThroughCalls(answered);
  // A provider takes no answer to a call whose safety check nobody approved, so that conversation cannot go on.
  const unapproved = [...(safetyApproved ? [] : [call]), ...skipped];
  return unapproved.some((left) => left.kind === 'computer' && left.safetyChecks.length > 0)
    ? { ...worked, conversation: [] }
    : worked;
}

function refuseCall(state: RunState, problem: string): RunState {
  return answerCall(addHistory(state, `Refused: ${problem}`), 'failed', problem);
}

/** Goes on to the first call that needs a decision, answering on the way those that need none. */
export function workThroughCalls(state: RunState): RunState {
  const { calls, results, actionIndex } = state.current!.agent!;
  const [call] = calls;
  if (!call) {
    const conversation =
      results.length > 0 ? [...state.conversation, { kind: 'results', results } as const] : state.conversation;
    return changeAgent({ ...state, conversation }, { stage: { at: 'gate' }, results: [] });
  }
  if (call.kind === 'invalid') return refuseCall(state, call.problem);
  if (call.kind === 'giveUp') return answerCall(changeAgent(state, { gaveUp: call.reason }), 'done', 'Noted.', true);
  if (call.kind === 'computer') {
    const action = call.actions[actionIndex]?.action;
    const objection = action ? objectionTo(action, state) : 'The call holds no action that can be carried out.';
    if (objection) return refuseCall(state, objection);
  }
  return changeAgent(state, { stage: { at: 'calls' } });
}

/** The same for screens that look the same. */
export function sceneOf({ desktop, screen }: RunState): string | null {
  return desktop ? `scene-${desktop.scene}` : (screen.frame?.blob ?? null);
}

export function afterAgentAction(
  state: RunState,
  { action, secrets }: { action: Action; secrets: readonly string[] },
  { problem, value, note }: ActionOutcome,
  sceneBefore: string | null,
): RunState {
  const { calls, actionIndex, moves } = state.current!.agent!;
  const screen = sceneOf(state);
  const injected = secrets.length > 0 && `The value of ${secrets.join(' and ')} went in. It is masked on the screen.`;
  const report = problem?.message ?? ([injected, value, note].filter(Boolean).join(' ') || 'Done.');
  const moved = changeAgent(addHistory(state, `${problem ? 'Failed' : 'Done'}: ${describeAction(action)}. ${report}`), {
    moves: [
      ...moves,
      { action, screen, changedScreen: screen === null || screen !== sceneBefore, failed: problem !== null },
    ],
    actionIndex: actionIndex + 1,
    reports: [...state.current!.agent!.reports.slice(0, actionIndex), report],
  });
  const { actions } = calls[0] as Extract<AgentCall, { kind: 'computer' }>;
  if (!problem && actionIndex + 1 < actions.length) return workThroughCalls(moved);
  return answerCall(moved, problem ? 'failed' : 'done', [...new Set(moved.current!.agent!.reports)].join(' '));
}
