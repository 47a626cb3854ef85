import { failure, type Failure, statusOf, verdictOf } from '../runs/failure.js';
import { labelOf, type PlannedStep } from '../runs/plan.js';
import type { Decision } from '../runs/run-events.js';
import type { RunState } from './run-state.js';

const QUOTED_LENGTH = 120;

function cite(step: PlannedStep): string {
  const text = step.action.replace(/\s+/g, ' ');
  return `${labelOf(step)} (${text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text})`;
}

/** Only the test itself can show the application to be at fault. */
function inPhaseOf(step: PlannedStep, cause: Failure): Failure {
  const reason = `${cite(step)}: ${cause.reason}`;
  if (cause.type !== 'EXPECTED_FAILURE' || step.phase === 'TEST') return { ...cause, reason };
  return failure('OTHER', step.phase === 'SETUP' ? 'setupFailed' : 'teardownFailed', reason);
}

export function endStep(state: RunState, cause: Failure | null): Decision {
  const { step, caveat, confirmed, interpretation, usedModel, repeat } = state.current!;
  const isRepeated = repeat?.recording && !(repeat.isOver && repeat.handover);
  const stepFailure = cause && inPhaseOf(step, cause);
  return {
    type: 'StepEnded',
    data: {
      step: step.id,
      status: statusOf(stepFailure, caveat !== null),
      checked: !cause && caveat === null && confirmed.length > 0,
      engine: isRepeated ? 'RECORDED' : usedModel ? 'MODEL' : 'DIRECT',
      interpretation,
      actual: cause?.reason ?? caveat ?? (confirmed.join(' ') || 'Its actions completed.'),
      failure: stepFailure,
      frame: state.screen.frame,
    },
  };
}

const NOTHING_CHECKED = failure(
  'OTHER',
  'nothingChecked',
  'The steps were carried out, but nothing was checked. Add an expectation, such as: Expected: The page shows "Saved"',
);

export function endRun({ halt, ended, spending }: RunState): Decision {
  const checkedSomething = ended.some(({ checked, planned }) => checked && planned.phase === 'TEST');
  const cause = halt ?? (checkedSomething ? null : NOTHING_CHECKED);
  const caveats = ended
    .filter(({ status }) => status === 'WARN')
    .map(({ planned, actual }) => `${cite(planned)} is unchecked. ${actual}`);
  const status = statusOf(cause, caveats.length > 0);
  const { modelCalls, tokens, costUsd } = spending;
  return {
    type: 'RunEnded',
    data: { status, verdict: verdictOf(status), failure: cause, caveats, modelCalls, tokens, costUsd },
  };
}
