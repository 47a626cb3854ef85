import Big from 'big.js';
import { addUsd } from '../models/cost.js';
import type { Effort } from '../runs/recording.js';
import type { RunData } from '../runs/run-events.js';

/** What the recorded engine did in a run. The effort is what its repeated steps took when a model carried them out. */
export interface Repeats extends Effort {
  readonly steps: number;
  readonly handovers: number;
}

export const NO_REPEATS: Repeats = { steps: 0, handovers: 0, modelCalls: 0, pricedUsd: '0', modelMs: 0 };

const NANO = 1e9;

export function addRepeat(sum: Repeats, { saved }: RunData<'RecordingEnded'>): Repeats {
  if (!saved) return { ...sum, handovers: sum.handovers + 1 };
  return {
    ...sum,
    steps: sum.steps + 1,
    modelCalls: sum.modelCalls + saved.modelCalls,
    pricedUsd: addUsd(sum.pricedUsd, saved.pricedUsd),
    modelMs: sum.modelMs + saved.modelMs,
  };
}

/** Amounts are summed as whole numbers. */
export function inNanoUsd(usd: string): number {
  return Big(usd).times(NANO).round().toNumber();
}

export function fromNanoUsd(amount: number): string {
  return Big(amount).div(NANO).toFixed();
}

export function describeRecall({ recording }: RunData<'RecordingRecalled'>): string {
  return recording
    ? `A model carried this step out in the run ${recording.runId}. Recorded actions: ${recording.moves.length}.`
    : 'No earlier run has a recording that fits this step.';
}

export function describeComparison({ changes, aim }: RunData<'ScreenCompared'>): string {
  if (!changes) return 'There was no screen to compare with the recorded one.';
  if (changes.permille === 0) return 'The screen looks as it did in the recording.';
  const hasTarget = aim.by !== 'screen' && aim.at.length > 0;
  const where = hasTarget ? (changes.atAim > 0 ? ', also at the target' : ', but not at the target') : '';
  return `${changes.permille / 10}% of the screen differs from the recording${where}.`;
}

export function describeRecordingEnd({ runId, repeated, handover }: RunData<'RecordingEnded'>): string {
  return handover === null
    ? `Repeated all that was recorded in the run ${runId}, with no agent.`
    : `The model takes over from the recording of the run ${runId}, before its action ${repeated + 1}. ${handover}`;
}
