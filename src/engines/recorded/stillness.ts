import { interpret, type PlannedStep } from '../../domain/runs/plan.js';
import type { RunData } from '../../domain/runs/run-events.js';
import type { RunSetup } from '../../domain/runs/run-setup.js';
import { readWording } from '../direct/read-wording.js';

function isFreelyWorded(step: PlannedStep): boolean {
  return interpret(step, readWording).action?.understood === false;
}

/**
 * Whether the screen that an action leaves is one that an agent may act on. A picture taken in mid-transition would
 * never be seen again. Other actions do not pay for the wait.
 */
export function needsStillScreen({ pipeline, steps }: RunSetup, { engine, step }: RunData<'ActionRequested'>): boolean {
  if (!pipeline) return false;
  const index = steps.findIndex(({ id }) => id === step);
  return engine !== 'DIRECT' || pipeline.everyStepToModel || steps.slice(index, index + 2).some(isFreelyWorded);
}
