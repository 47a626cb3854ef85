import { failure } from '../runs/failure.js';
import type { PlannedStep } from '../runs/plan.js';
import type { Decision } from '../runs/run-events.js';
import { fillIn, secretsNamedIn } from '../wording/placeholders.js';
import { nextForAgent } from './agent-next.js';
import { questionFor } from './briefing.js';
import { gapIn, nextAction, nextCheck, SECRET_IN_CHECK } from './direct-work.js';
import { askModel, reachLimit } from './limits.js';
import type { Next } from './next-move.js';
import { nextRepeat } from './repeat-next.js';
import { changeStep, type RunState, stepIdOf, type StepProgress, type Task } from './run-state.js';
import { endRun, endStep } from './verdict.js';
import { nextInWorkflow, openWrite, stepAfterNode } from './workflow-next.js';

/** Whether the step under way has to be given up, so that what it waits for can be cut short. */
export function isCutOff({ current, halt, abandoned }: RunState): boolean {
  return current !== null && halt !== null && (abandoned || current.step.phase !== 'TEARDOWN');
}

function upcomingStep(state: RunState): PlannedStep | undefined {
  const { setup, ended, halt, abandoned } = state;
  const last = ended.at(-1)?.planned;
  if (abandoned || (halt && !last)) return undefined;
  if (!halt && last?.node !== undefined) return stepAfterNode(state);
  const following = last ? setup.steps.indexOf(last) + 1 : 0;
  return setup.steps.find((step, index) => index >= following && (!halt || step.phase === 'TEARDOWN'));
}

function startStep(state: RunState, { id, phase, kind, action, expected }: PlannedStep): Decision {
  return {
    type: 'StepStarted',
    data: { step: id, phase, kind, visit: (state.visits.get(id) ?? 0) + 1, action, expected },
  };
}

function restart(state: RunState, { reason, deviceLost }: NonNullable<RunState['outage']>): Decision {
  if (state.restarts >= state.setup.limits.maxSessionRestarts) return reachLimit(state, 'maxSessionRestarts', reason);
  return {
    type: 'SessionRestarted',
    data: { step: stepIdOf(state), restart: state.restarts + 1, reason, fromSetup: deviceLost },
  };
}

const SPEAKS_OF_ABSENCE =
  /n['’]t\b|\b(no|not|none|nothing|never|neither|nor|without|only|empty|absent|gone|hidden|fails?|(disappear|vanish|remov|delet|clos|clear)\w*)\b/i;

function cannotJudge(state: RunState, reason: string): Decision {
  return state.current!.step.kind === 'PRECONDITION'
    ? endStep(changeStep(state, { caveat: reason }), null)
    : endStep(state, failure('AI_COULD_NOT_COMPLETE', 'couldNotCheck', reason));
}

function judge(state: RunState, { subject, criterion }: Extract<Task, { kind: 'judge' }>): Decision {
  // The judge is never shown a secret, so it would find any of them absent.
  if (subject === 'expectation' && secretsNamedIn(fillIn(criterion, state.variables).filled).length > 0) {
    return endStep(state, SECRET_IN_CHECK);
  }
  const { step, asksForCheck } = state.current!;
  const gap = (subject !== 'effect' || asksForCheck) && gapIn(`${criterion}\n${step.data ?? ''}`, state);
  if (gap) return endStep(state, gap);
  const { frame } = state.screen;
  if (!frame) return cannotJudge(state, 'There was no screen to show the judge.');
  if (state.screen.unsettled && SPEAKS_OF_ABSENCE.test(criterion)) {
    return cannotJudge(state, 'The page never settled, so nobody can say that something is absent from it.');
  }
  if (state.reply?.kind !== 'judgement') return askModel(state, 'judge');
  const { kind, ...judgement } = state.reply;
  return { type: 'JudgeDecided', data: { step: step.id, ...judgement, criterion, frame } };
}

function workOn(state: RunState, { step, tasks }: StepProgress): Next {
  if (!tasks) return { effect: 'interpret', step };
  const [task] = tasks;
  if (!task) return endStep(state, null);
  if (step.phase !== 'TEARDOWN' && state.activeMs > state.setup.limits.maxRunSeconds * 1000) {
    return reachLimit(state, 'maxRunSeconds');
  }
  switch (task.kind) {
    case 'act':
      return nextAction(state, task.action);
    case 'check':
      return nextCheck(state, task.check);
    case 'agent':
      return nextRepeat(state) ?? nextForAgent(state);
    case 'judge':
      return judge(state, task);
  }
}

/** The orchestrator: what happens next in a run, from its events alone. Null once it has ended. */
export function next(state: RunState): Next | null {
  const { ending, openAction, openCall, current, outage, pausedSince, question } = state;
  if (ending) return null;

  // What is under way is always answered for, even after a stop.
  if (openAction) {
    const { step, actionId } = openAction;
    if (state.orphaned) return { type: 'ActionAbandoned', data: { step, actionId, ...state.orphaned } };
    return { effect: 'perform', request: openAction };
  }
  if (openCall) return { effect: 'askModel', call: openCall, question: questionFor(state, openCall.purpose) };
  const writing = openWrite(state);
  if (writing) return writing;

  if (isCutOff(state)) return endStep(state, state.halt);
  if (current?.failure) return endStep(state, current.failure);
  if (outage && !state.abandoned) return restart(state, outage);

  const upcoming = current ? current.step : upcomingStep(state);
  if (!upcoming) return endRun(state);
  const waitingSince = pausedSince ?? question?.since;
  if (waitingSince !== undefined) {
    return { effect: 'wait', step: stepIdOf(state), until: waitingSince + state.setup.limits.maxWaitSeconds * 1000 };
  }
  return current ? (nextInWorkflow(state) ?? workOn(state, current)) : startStep(state, upcoming);
}
