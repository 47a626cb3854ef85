import { failure } from '../runs/failure.js';
import type { Decision } from '../runs/run-events.js';
import type { Next } from './next-move.js';
import { changeStep, type RunState } from './run-state.js';
import { endStep } from './verdict.js';

/** How often each node has been completed. */
export function visitsOf({ setup, ended }: RunState): Record<string, number> {
  const visits = Object.fromEntries(Object.keys(setup.script!.workflow.nodes).map((name) => [name, 0]));
  for (const { planned } of ended) if (planned.node !== undefined) visits[planned.node]!++;
  return visits;
}

export function evaluating(state: RunState, expressions: string[]): Next {
  const { current, setup, workflow, variables } = state;
  // Counting them for every expression would take most of a long run's time.
  const trace = { ...workflow!, visits: expressions.some((one) => one.includes('visits')) ? visitsOf(state) : {} };
  const { input } = setup.script!.test;
  return { effect: 'evaluate', step: current!.step.id, expressions, input, trace, remembered: variables };
}

/** The workflow did not do what its test expects. */
export function failStep(state: RunState, subType: string, reason: string): Decision {
  return endStep(state, failure('EXPECTED_FAILURE', subType, reason));
}

/** The test cannot say whether the workflow is right. */
export function breakStep(state: RunState, subType: string, reason: string): Decision {
  return endStep(state, failure('OTHER', subType, reason));
}

export function passStep(state: RunState, actual: string, as: 'done' | 'checked' | 'caveat'): Decision {
  if (as !== 'done')
    return endStep(changeStep(state, as === 'caveat' ? { caveat: actual } : { confirmed: [actual] }), null);
  const ending = endStep(state, null) as Extract<Decision, { type: 'StepEnded' }>;
  return { ...ending, data: { ...ending.data, actual } };
}
