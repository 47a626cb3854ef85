import { type Action, targetsOf } from '../devices/action.js';
import type { Check } from '../devices/check.js';
import { describeAction, describeTarget } from '../devices/describe.js';
import type { ActionOutcome, CheckOutcome, Located } from '../devices/outcomes.js';
import type { Point, Target } from '../devices/target.js';
import { failure, type Failure } from '../runs/failure.js';
import { expectationOf } from '../runs/plan.js';
import { fillIn, secretsNamedIn, withValue } from '../wording/placeholders.js';
import type { Next } from './next-move.js';
import { objectionTo, requestAction } from './prepare-action.js';
import { addHistory, changeStep, fail, finishTask, type RunState, type Task } from './run-state.js';
import { judging } from './tasks.js';
import { endStep } from './verdict.js';

function cannotComplete(subType: string, reason: string): Failure {
  return failure('AI_COULD_NOT_COMPLETE', subType, reason);
}

export const SECRET_IN_CHECK = cannotComplete('notAllowed', 'A secret can only be typed, not checked for.');

function unknownValue(name: string): Failure {
  return cannotComplete(
    'unknownValue',
    `No value is named ${name}. Give it as a parameter, or add an earlier step: Remember the value of "…" as ${name}`,
  );
}

function aimed(action: Action, [point, dropPoint]: readonly (Point | null)[]): Action {
  if (!point) return action;
  return action.kind === 'drag'
    ? { ...action, point, to: { ...action.to, point: dropPoint! } }
    : ({ ...action, point } as Action);
}

export function nextAction(state: RunState, written: Action): Next {
  const { step, points } = state.current!;
  const { filled: action, unknown } = fillIn(written, state.variables);
  if (unknown[0]) return endStep(state, unknownValue(unknown[0]));
  const objection = objectionTo(action, state);
  if (objection) return endStep(state, cannotComplete('notAllowed', objection));
  const target = targetsOf(action)[points.length];
  return target
    ? { effect: 'locate', step: step.id, target, purpose: points.length === 0 ? action.kind : 'drop' }
    : requestAction(state, 'DIRECT', aimed(action, points));
}

/** Why what is to be checked cannot be, with the values that there are. A gap would weaken it, or let it hold of nothing. */
export function gapIn(written: Check | string, { variables, setup }: RunState): Failure | null {
  const [unknown] = fillIn(written, variables).unknown;
  if (unknown) return unknownValue(unknown);
  // A field that was empty can be expected to be so again, and a parameter or a workflow's value be empty on purpose.
  if (setup.script || (typeof written !== 'string' && written.kind === 'value' && written.match === 'is')) return null;
  const given = Object.entries(variables).filter(([name, value]) => value.trim() || setup.parameters[name] === value);
  const [blank] = fillIn(written, Object.fromEntries(given)).unknown;
  return blank ? cannotComplete('couldNotCheck', `Nothing can be checked with {{${blank}}}, which is empty.`) : null;
}

/** Every page shows, and every value contains, the empty text, and nothing is named by it: such a check could not fail. */
function hasEmptyText(check: Check): boolean {
  const target = 'target' in check ? check.target : null;
  return [
    'text' in check && !('match' in check && check.match === 'is') && check.text,
    'name' in check && check.name,
    'within' in check && check.within?.text,
    target?.name,
    target?.within?.text,
  ].some((text) => typeof text === 'string' && text.trim() === '');
}

export function nextCheck(state: RunState, written: Check): Next {
  const { step } = state.current!;
  const gap = gapIn(written, state);
  if (gap) return endStep(state, gap);
  const check = fillIn(written, state.variables).filled;
  if (secretsNamedIn(JSON.stringify(check)).length > 0) return endStep(state, SECRET_IN_CHECK);
  if (hasEmptyText(check)) return endStep(state, cannotComplete('couldNotCheck', 'The text to check for is empty.'));
  // A step speaks of what has just happened, and a criterion of the whole run.
  const anew = check.kind === 'downloaded' && !check.negated && step.kind === 'STEP';
  return { effect: 'check', step: step.id, check: anew ? { ...check, anew } : check };
}

/** What the direct engine cannot do goes to the agent, if the run has one. Expected outcomes stay to be checked. */
function handOverOrFail(state: RunState, cause: Failure): RunState {
  if (!state.setup.pipeline) return fail(state, cause);
  const tasks = state.current!.tasks!;
  const expectationAt = tasks.findIndex((task) =>
    task.kind === 'check' ? task.ofExpectation : task.kind === 'act' && task.aside,
  );
  const kept = expectationAt < 0 ? [] : tasks.slice(expectationAt);
  const handed = changeStep(state, { tasks: [{ kind: 'agent' }, ...kept], points: [] });
  return addHistory(handed, `The direct engine got no further: ${cause.reason}`);
}

export function afterSeeking(state: RunState, target: Target, outcome: Located): RunState {
  const name = describeTarget(target);
  switch (outcome.status) {
    case 'found':
      return changeStep(state, { points: [...state.current!.points, outcome.point] });
    case 'absent': {
      const similar = outcome.similar.length > 0 ? ` It has: ${outcome.similar.join('; ')}.` : '';
      if (target.quoted || (target.name === null && target.within?.text)) {
        return fail(state, failure('EXPECTED_FAILURE', null, `The page does not have ${name}.${similar}`));
      }
      const advice = 'Put the name that the page shows in quotes, as in: Click "Save"';
      return handOverOrFail(state, cannotComplete('targetNotFound', `Nothing fits ${name}.${similar} ${advice}`));
    }
    case 'ambiguous': {
      const reason = `More than one thing fits ${name}. Name one of: ${outcome.candidates.join('; ')}`;
      return handOverOrFail(state, cannotComplete('ambiguousTarget', reason));
    }
    case 'unusable':
      return fail(state, failure('EXPECTED_FAILURE', null, outcome.reason));
    case 'undecided':
      return fail(state, cannotComplete('couldNotLook', outcome.reason));
  }
}

export function afterAction(state: RunState, action: Action, { problem, value }: ActionOutcome): RunState {
  switch (problem?.cause) {
    case 'application':
      return fail(state, failure('EXPECTED_FAILURE', null, problem.message));
    case 'unreachable':
      return fail(state, failure('PLATFORM_ERROR', 'applicationUnreachable', problem.message));
    case 'unsupported':
      return fail(state, cannotComplete('notAllowed', problem.message));
    case undefined: {
      const variables =
        action.kind === 'remember' ? withValue(state.variables, action.as, value ?? '') : state.variables;
      const task = state.current!.tasks![0] as Extract<Task, { kind: 'act' }>;
      const done = finishTask({ ...state, variables });
      return task.aside ? done : addHistory(done, `Done: ${describeAction(action)}`);
    }
  }
}

/** Settles the first task, a check or a judgement. Only a precondition may stay unchecked. */
export function afterFinding(state: RunState, holds: boolean | null, actual: string): RunState {
  const { step, confirmed } = state.current!;
  const isPrecondition = step.kind === 'PRECONDITION';
  if (holds) return finishTask(state, { confirmed: [...confirmed, actual] });
  if (holds === null) {
    return isPrecondition
      ? finishTask(state, { caveat: actual })
      : fail(state, cannotComplete('couldNotCheck', actual));
  }
  return fail(
    state,
    isPrecondition ? failure('OTHER', 'preconditionNotMet', actual) : failure('EXPECTED_FAILURE', null, actual),
  );
}

export function afterCheck(state: RunState, check: Check, { status, actual }: CheckOutcome): RunState {
  if (status === 'held' || status === 'undecided') return afterFinding(state, status === 'held' || null, actual);
  const missedDescription =
    'target' in check &&
    !check.target.quoted &&
    check.target.name !== null &&
    (status === 'targetAbsent' || (check.kind === 'visible' && !check.negated));
  if (!missedDescription) return afterFinding(state, false, actual);

  // An unquoted description that fits nothing may only have been misunderstood, so it proves no fault.
  const { step, tasks } = state.current!;
  if (!state.setup.pipeline) {
    return afterFinding(state, null, `${actual} Put the name that the page shows in quotes, as in: "Save" is enabled`);
  }
  const { ofExpectation } = tasks![0] as Extract<Task, { kind: 'check' }>;
  const subject = step.kind === 'PRECONDITION' ? 'precondition' : ofExpectation ? 'expectation' : 'effect';
  const criterion = ofExpectation ? expectationOf(step)! : step.action;
  return changeStep(state, { tasks: [...judging(subject, criterion), ...tasks!.slice(1)] });
}
