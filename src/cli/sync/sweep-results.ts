import Big from 'big.js';
import { oneLine, plural } from '../shell/output.js';

export const SWEEP = `id subject name tests repeats capUsd spentUsd outcome
  slots { name current candidates } recommended { slot model } approval { time notes }
  trials { stage runIds passed complete costUsd durationMs slots { slot model calls costUsd durationMs } }`;

type Placed = readonly { slot: string; model: string }[];

export interface TrialResult {
  stage: string;
  runIds: string[];
  passed: number | null;
  complete: boolean | null;
  costUsd: string | null;
  durationMs: number | null;
  slots: Placed;
}

export interface SweepResult {
  id: string;
  subject: 'WORKFLOW' | 'PIPELINE';
  name: string;
  tests: number;
  repeats: number;
  capUsd: string;
  spentUsd: string;
  outcome: string | null;
  slots: { name: string; current: string | null; candidates: string[] }[];
  recommended: Placed | null;
  trials: TrialResult[];
}

export function describeModels(models: Placed): string {
  return models.map(({ slot, model }) => `${slot}: ${model}`).join(', ');
}

export function openingOf({ name, slots, tests, repeats, capUsd }: SweepResult): string[] {
  return [
    `This sweep of ${oneLine(name)} stops once it has spent $${capUsd}, which one call at most can go past. It changes nothing.`,
    `Each trial runs ${plural(tests, 'test')} ${plural(repeats, 'time')}.`,
    ...slots.map(
      (slot) => `  ${slot.name}: now ${slot.current ?? 'no model'}; trying ${slot.candidates.join(', ') || 'no other'}`,
    ),
  ];
}

export function trialLine(
  { tests, repeats }: SweepResult,
  { stage, passed, complete, costUsd, durationMs, runIds, slots }: TrialResult,
): string {
  const runs = Math.max(runIds.length, 1);
  const figures = [
    `${passed}/${tests * repeats}`.padStart(7),
    `$${Big(costUsd ?? 0)
      .div(runs)
      .toFixed(6)}`,
    `${((durationMs ?? 0) / runs / 1000).toFixed(2)} s`.padStart(8),
  ];
  return `${stage.toLowerCase().padEnd(12)} ${figures.join('  ')}  ${describeModels(slots)}${complete ? '' : ' (cut short)'}`;
}

export const TRIAL_HEADINGS = `${'Trial'.padEnd(12)}  Passed   Cost/run  Time/run  Models`;

export function conclusionOf({ id, outcome, recommended, capUsd }: SweepResult, path: string): string[] {
  const models = describeModels(recommended ?? []);
  switch (outcome) {
    case 'RECOMMENDED':
      return [
        `Recommended, and confirmed together: ${models}`,
        `Nothing was changed. To approve and apply it: testimony sweep ${path} --apply ${id}`,
      ];
    case 'CURRENT_IS_BEST':
      return [`The current models are the cheapest that pass every run: ${models}`];
    case 'NONE_PASSED':
      return ['No models passed every run, so none are recommended.'];
    case 'CAP_REACHED':
      return [
        `The cap of $${capUsd} was reached before any models were confirmed. Raise --cap, or try fewer candidates or repeats.`,
      ];
    default:
      return ['A trial was stopped or could not be run in full, so no models are recommended.'];
  }
}
