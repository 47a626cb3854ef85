import { targetsOf } from '../devices/action.js';
import { objectionOnDesktop, objectionToDesktopCheck } from '../devices/desktop-abilities.js';
import type { DeviceKind } from '../devices/device.js';
import { failure, type Failure } from '../runs/failure.js';
import { expectationOf, type Interpretation } from '../runs/plan.js';
import { dataImpliesCheck, impliesCheck } from '../wording/implied-checks.js';
import { isPlainAction } from '../wording/plain-actions.js';
import type { Reading } from '../wording/reading.js';
import type { RunState, StepProgress, Task } from './run-state.js';

type NotUnderstood = Extract<Reading, { understood: false }>;

const LOOK: Task = { kind: 'act', action: { kind: 'screenshot' }, aside: true };

/** The judge sees the screen as it is after the last action, never an earlier one. */
export function judging(subject: Extract<Task, { kind: 'judge' }>['subject'], criterion: string): Task[] {
  return [LOOK, { kind: 'judge', subject, criterion }];
}

/** Whether an instruction asks for a check, which the agent's word cannot settle. */
export function asksForCheck({ setup, current }: RunState, reading: Reading | null): boolean {
  const { action, expected, data } = current!.step;
  // With no expected outcome beside it, the instruction may be one.
  const mayBeOutcome = setup.rulesVersion >= 2 && expected === null && !isPlainAction(action);
  if (!reading?.understood) return mayBeOutcome || impliesCheck(action) || (data !== null && dataImpliesCheck(data));
  // Any words can be read as a name: `Click Save to verify totals`.
  return reading.operations.some(
    (operation) =>
      'check' in operation ||
      targetsOf(operation.action).some(
        ({ name, quoted }) => !quoted && name !== null && (mayBeOutcome || impliesCheck(name)),
      ),
  );
}

function tasksOf(reading: Extract<Reading, { understood: true }>, ofExpectation: boolean): Task[] {
  return reading.operations.map((operation) =>
    'action' in operation ? { kind: 'act', ...operation } : { kind: 'check', ...operation, ofExpectation },
  );
}

function notUnderstood({ problem, suggestion }: NotUnderstood): Failure {
  return failure(
    'AI_COULD_NOT_COMPLETE',
    'notUnderstood',
    `${problem.replace(/\.?$/, '.')} A wording that works: ${suggestion}`,
  );
}

/** A wording that a browser would follow exactly may, on a desktop, take a model. */
function readOn(device: DeviceKind, reading: Reading | null): Reading | null {
  if (device === 'browser' || !reading?.understood) return reading;
  const objection = reading.operations
    .map((one) => ('action' in one ? objectionOnDesktop(one.action) : objectionToDesktopCheck(one.check)))
    .find(Boolean);
  if (!objection) return reading;
  const problem = `${objection} This step needs a model, and the run has none`;
  return { understood: false, problem, suggestion: 'Press Control+S; Type "text"; The window title contains "Notes"' };
}

function withPageOpen(tasks: readonly Task[], { setup, deviceUsed }: RunState): readonly Task[] | null {
  const [first] = tasks;
  // People and programs change a desktop between steps, so the agent begins with a look of its own.
  if (setup.device === 'desktop') return first?.kind === 'agent' ? [LOOK, ...tasks] : tasks;
  if (deviceUsed || !first || (first.kind === 'act' && /^(open|useSignIn)$/.test(first.action.kind))) return tasks;
  if (setup.baseUrl !== null) return [{ kind: 'act', action: { kind: 'open', url: '/' }, aside: true }, ...tasks];
  return first.kind === 'agent' ? tasks : null;
}

/** Shares a step's work out among the direct engine, the agent and the judge. */
export function divideWork(state: RunState, readings: Interpretation): Partial<StepProgress> {
  const { step } = state.current!;
  const { pipeline, device } = state.setup;
  const [action, expected] = [readOn(device, readings.action), readOn(device, readings.expected)];
  const isPrecondition = step.kind === 'PRECONDITION';
  const tasks: Task[] = [];

  if (action?.understood) {
    const direct = tasksOf(action, false);
    const kinds = direct.flatMap((task) => (task.kind === 'act' ? [task.action.kind] : []));
    // No model can reach the browser's cookies.
    const toModel = pipeline?.everyStepToModel && kinds.length > 0 && !kinds.some((kind) => kind.endsWith('SignIn'));
    tasks.push(...(toModel ? [{ kind: 'agent' } as const] : direct));
  } else if (action && pipeline) {
    tasks.push(...(isPrecondition ? judging('precondition', step.action) : [{ kind: 'agent' } as const]));
  } else if (action) {
    return isPrecondition
      ? { tasks, caveat: `Nobody could check it. A wording that works: ${action.suggestion}` }
      : { tasks, failure: notUnderstood(action) };
  }

  if (expected?.understood) tasks.push(...tasksOf(expected, true));
  else if (expected && pipeline) tasks.push(...judging('expectation', expectationOf(step)!));
  else if (expected) return { tasks: [], failure: notUnderstood(expected) };
  else if (step.confirm && pipeline) tasks.push(...judging('effect', step.action));

  const opened = withPageOpen(tasks, state);
  if (opened) return { tasks: opened };
  const noPage = 'No page is open. Give the run a base URL, or begin with a step such as: Open https://example.com';
  return isPrecondition
    ? { tasks: [], caveat: noPage }
    : { tasks: [], failure: failure('AI_COULD_NOT_COMPLETE', 'noPageOpen', noPage) };
}
