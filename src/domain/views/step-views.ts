import type { Frame } from '../devices/frame.js';
import type { Recorded } from '../log/event.js';
import { Status } from '../runs/failure.js';
import type { PlannedStep } from '../runs/plan.js';
import type { Engine, RunEvent } from '../runs/run-events.js';
import { NO_SPENDING, spend, type Spending } from '../runs/spending.js';

export const STEP_STATES = ['PENDING', 'RUNNING', ...Status.options] as const;

export interface StepView extends Omit<PlannedStep, 'confirm'> {
  /** Its place in the run, from 0. */
  readonly index: number;
  readonly status: (typeof STEP_STATES)[number];
  readonly visit: number;
  readonly checked: boolean;
  readonly engine: Engine | null;
  readonly interpretation: string | null;
  readonly actual: string | null;
  readonly frame: Frame | null;
  readonly startedAt: string | null;
  readonly endedAt: string | null;
  /** Over all its visits. */
  readonly spending: Spending;
}

const NOT_BEGUN = {
  status: 'PENDING',
  checked: false,
  engine: null,
  interpretation: null,
  actual: null,
  frame: null,
  startedAt: null,
  endedAt: null,
} as const;

/** Which steps of its run an event can change: one by its id, all of them, or none. */
export function stepsAffectedBy({ type, data }: RunEvent): { only: string } | 'all' | null {
  if (type === 'StepStarted' || type === 'StepEnded' || type === 'ModelReplied') return { only: data.step };
  return type === 'RunEnded' || (type === 'SessionRestarted' && data.fromSetup) ? 'all' : null;
}

function changed(step: StepView, { type, data, time }: Recorded<RunEvent>): StepView {
  switch (type) {
    case 'StepStarted':
      return { ...step, ...NOT_BEGUN, status: 'RUNNING', visit: data.visit, startedAt: time };
    case 'ModelReplied':
      return { ...step, spending: spend(step.spending, data) };
    case 'StepEnded': {
      const { step: id, failure, ...outcome } = data;
      return { ...step, ...outcome, endedAt: time };
    }
    case 'SessionRestarted':
      return step.status === 'PENDING' ? step : { ...step, ...NOT_BEGUN };
    default:
      return step.status === 'PENDING' ? { ...step, status: 'SKIPPED' } : step;
  }
}

/** Brings `steps` up to date with an event, and gives those that it changed. */
export function updateSteps(steps: Map<string, StepView>, event: Recorded<RunEvent>): StepView[] {
  const affected = stepsAffectedBy(event);
  const candidates = affected === 'all' ? [...steps.values()] : affected ? [steps.get(affected.only)!] : [];
  const updated =
    event.type === 'RunStarted'
      ? event.data.steps.map(({ confirm, ...step }, index) => ({
          ...step,
          ...NOT_BEGUN,
          index,
          visit: 0,
          spending: NO_SPENDING,
        }))
      : candidates
          .map((step) => (affected === 'all' && !isOnPath(step) ? step : changed(step, event)))
          .filter((step, index) => step !== candidates[index]);
  for (const step of updated) steps.set(step.id, step);
  return updated;
}

/** A workflow's node that the run has not come to is no step of it, neither skipped nor still to run. */
export function isOnPath({ node, startedAt }: StepView): boolean {
  return node === undefined || startedAt !== null;
}

/** A phase has the worst status of its steps, and is running until each has one. */
export function statusOfPhase(steps: readonly StepView[]): StepView['status'] {
  const has = (status: StepView['status']): boolean => steps.some((step) => step.status === status);
  if (steps.every(({ status }) => status === 'PENDING')) return 'PENDING';
  return (
    (['BROKEN', 'FAILED', 'SKIPPED'] as const).find(has) ??
    (has('RUNNING') || has('PENDING') ? 'RUNNING' : has('WARN') ? 'WARN' : 'PASSED')
  );
}
