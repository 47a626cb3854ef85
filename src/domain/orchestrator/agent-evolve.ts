import { onlyLook } from '../devices/action.js';
import type { ModelReply } from '../models/replies.js';
import { failure } from '../runs/failure.js';
import type { RunData } from '../runs/run-events.js';
import { answerCall, changeAgent, workThroughCalls } from './agent-calls.js';
import { deeds } from './gate-rules.js';
import { addHistory, type AgentProgress, changeStep, fail, type RunState } from './run-state.js';
import { judging } from './tasks.js';

const NEW_AGENT: AgentProgress = {
  stage: { at: 'think' },
  calls: [],
  results: [],
  actionIndex: 0,
  reports: [],
  safetyApproved: false,
  finished: false,
  gaveUp: null,
  moves: [],
  gatedMoves: 0,
  plannedMoves: 0,
  reprompts: 0,
  consultedPlanner: false,
};

export function afterInstruction(
  state: RunState,
  { text, cause, newConversation }: RunData<'AgentInstructed'>,
): RunState {
  const agent = state.current!.agent ?? NEW_AGENT;
  const turn = { kind: 'instruction', text, frame: state.screen.frame } as const;
  return changeStep(
    { ...state, conversation: newConversation ? [turn] : [...state.conversation, turn] },
    {
      usedModel: true,
      agent: {
        ...agent,
        stage: { at: 'think' },
        finished: false,
        reprompts: agent.reprompts + Number(cause === 'planner'),
      },
    },
  );
}

export function afterAgentReply(state: RunState, raw: string, reply: Extract<ModelReply, { kind: 'agent' }>): RunState {
  const { narration, calls, paused } = reply;
  const heard = changeAgent(
    { ...state, conversation: [...state.conversation, { kind: 'reply', raw }] },
    { calls, finished: calls.length === 0 && !paused },
  );
  return narration.trim() ? changeAgent(heard, { stage: { at: 'narrate', text: narration } }) : workThroughCalls(heard);
}

export function afterNarration(state: RunState, text: string): RunState {
  const { agent, interpretation } = state.current!;
  const said = addHistory(state, `The agent said: ${text}`);
  // Its first words say how it understood the step.
  return workThroughCalls(
    agent!.moves.length === 0 || interpretation === null ? changeStep(said, { interpretation: text }) : said,
  );
}

/** The agent's word alone settles nothing: where nothing else would check the step, and there is doubt, the judge does. */
export function finishWork(state: RunState, inDoubt: boolean): RunState {
  const { step, tasks, asksForCheck } = state.current!;
  const rest = tasks!.slice(1);
  const judgedAnyway = rest.some((task) => task.kind === 'judge' && task.subject === 'effect');
  const needsJudge = !judgedAnyway && (asksForCheck || (inDoubt && rest.length === 0));
  return changeStep(state, { agent: null, tasks: needsJudge ? [...judging('effect', step.action), ...rest] : rest });
}

function finishAgentWork(state: RunState): RunState {
  const { moves, consultedPlanner } = state.current!.agent!;
  const done = deeds(moves);
  return finishWork(
    state,
    consultedPlanner || onlyLook(done.map((move) => move.action)) || done.some((move) => move.failed),
  );
}

export function afterGate(state: RunState, { escalate, rationale }: RunData<'GateDecided'>): RunState {
  const { finished, moves } = state.current!.agent!;
  if (finished && !escalate) return finishAgentWork(state);
  return changeAgent(state, {
    gatedMoves: moves.length,
    stage: escalate ? { at: 'plan', concern: rationale } : { at: 'think' },
  });
}

export function afterPlan(
  before: RunState,
  { decision, rationale, message, blame }: RunData<'PlannerDecided'>,
): RunState {
  const { finished, gaveUp, moves } = before.current!.agent!;
  const state = changeAgent(addHistory(before, `The planner decided to ${decision}: ${rationale}`), {
    consultedPlanner: true,
    plannedMoves: moves.length,
    gaveUp: null,
  });
  const promptAgain = (text: string): RunState =>
    changeAgent(state, { stage: { at: 'instruct', cause: 'planner', text } });
  switch (decision) {
    case 'promptAgain':
      return promptAgain(message ?? rationale);
    case 'continue':
      return finished || gaveUp !== null
        ? promptAgain('Go on with the step.')
        : changeAgent(state, { stage: { at: 'think' } });
    case 'interrupt':
      return changeAgent(state, { stage: { at: 'askOperator', question: message ?? rationale } });
    case 'finish':
      return finishAgentWork(state);
    case 'fail':
      return fail(
        state,
        failure(blame === 'application' ? 'EXPECTED_FAILURE' : 'AI_COULD_NOT_COMPLETE', null, rationale),
      );
  }
}

export function afterOperatorReply(before: RunState, { text, approved }: RunData<'OperatorReplied'>): RunState {
  const { question, safetyChecks } = before.question!;
  const state = addHistory({ ...before, question: null }, `Asked "${question}", a person replied: ${text}`);
  if (safetyChecks.length > 0) {
    return approved
      ? changeAgent(state, { safetyApproved: true })
      : fail(
          state,
          failure('STOPPED_MANUALLY', 'safetyCheckDeclined', "A person declined the provider's safety check."),
        );
  }
  return state.current!.agent!.stage.at === 'calls'
    ? answerCall(state, 'done', text)
    : changeAgent(state, {
        stage: { at: 'instruct', cause: 'operator', text: `Asked "${question}", the operator replied: ${text}` },
      });
}
