import Big from 'big.js';
import { addUsd, reachesUsd } from '../models/cost.js';
import type { Placement, SweepData, SweepEvent } from './sweep-events.js';
import type { Sweep, Trial } from './sweep.js';

type Known = Pick<Sweep, 'slots' | 'tests' | 'repeats' | 'capUsd' | 'trials' | 'spentUsd'>;

const isSame = (a: Placement, b: Placement): boolean => Object.keys(a).every((slot) => a[slot] === b[slot]);

/** Of the models that are compared, so without the judge of a workflow's rubric. */
export function costOfSlots({ measured }: Trial, only?: string): string {
  const used = Object.entries(measured?.slots ?? {}).filter(([slot]) => (only ?? slot) === slot);
  return used.reduce((sum, [, { costUsd }]) => addUsd(sum, costUsd), '0');
}

/** The most passes first, then the cheapest. The sort is stable, so on a tie the earlier one stays. */
function ranked(trials: readonly Trial[], slot?: string): Trial[] {
  return trials.toSorted(
    (a, b) => b.measured!.passed - a.measured!.passed || Big(costOfSlots(a, slot)).cmp(costOfSlots(b, slot)),
  );
}

function currentOf({ slots }: Known): Placement | null {
  return slots.every(({ current }) => current)
    ? Object.fromEntries(slots.map(({ name, current }) => [name, current!]))
    : null;
}

function uniformOf({ slots }: Known): Placement[] {
  return [...new Set(slots.flatMap(({ candidates }) => candidates))].map((model) =>
    Object.fromEntries(
      slots.map(({ name, current, candidates }) => [
        name,
        candidates.includes(model) ? model : (current ?? candidates[0]!),
      ]),
    ),
  );
}

const begin = (stage: Trial['stage'], models: Placement): SweepEvent => ({
  type: 'SweepTrialBegun',
  data: { stage, models },
});
const end = (outcome: SweepData<'SweepEnded'>['outcome'], recommended: Placement | null = null): SweepEvent => ({
  type: 'SweepEnded',
  data: { outcome, recommended },
});

/**
 * The current models; each candidate in every slot; from the best of those, each candidate in one slot; then, in new
 * runs, the best of each slot together. A placement that ever failed a run is not recommended.
 */
function proceed(sweep: Known): SweepEvent {
  const { slots, trials } = sweep;
  const trialsOf = (models: Placement): Trial[] => trials.filter((trial) => isSame(trial.models, models));
  const isUntried = (models: Placement): boolean => trialsOf(models).length === 0;
  const current = currentOf(sweep);
  if (current && isUntried(current)) return begin('CURRENT', current);
  const uniform = uniformOf(sweep).find(isUntried);
  if (uniform) return begin('UNIFORM', uniform);

  const reference = ranked(trials.filter(({ stage }) => stage === 'CURRENT' || stage === 'UNIFORM'))[0]!;
  const passesAll = ({ measured }: Trial): boolean => measured!.passed === sweep.tests * sweep.repeats;
  // Of a slot that no test uses, nothing is known. A trial that fails may stop short of one.
  const telling = passesAll(reference) ? [reference] : trials;
  const isUsed = (slot: string): boolean => telling.some(({ measured }) => measured!.slots[slot]?.calls);
  const variants = ({ name, current: now, candidates }: Known['slots'][number]): Placement[] =>
    [reference.models[name]!, ...candidates, ...(now ? [now] : [])].map((model) => ({
      ...reference.models,
      [name]: model,
    }));
  const single = slots
    .filter(({ name }) => isUsed(name))
    .flatMap(variants)
    .find(isUntried);
  if (single) return begin('SINGLE', single);

  const unusedAsNow = Object.fromEntries(
    slots.flatMap(({ name, current: now }) => (now && !isUsed(name) ? [[name, now]] : [])),
  );
  const bestFor = (slot: Known['slots'][number]): string =>
    ranked(
      variants(slot).flatMap((models) => trialsOf(models).slice(0, 1)),
      slot.name,
    )[0]!.models[slot.name]!;
  const choice = [
    Object.fromEntries(slots.map((slot) => [slot.name, bestFor(slot)])),
    ...ranked(trials.filter(passesAll)).map(({ models }) => models),
  ]
    .map((models): Placement => ({ ...models, ...unusedAsNow }))
    .find((models) => trialsOf(models).every(passesAll));
  if (!choice) return end('NONE_PASSED');
  if (!trialsOf(choice).some(({ stage }) => stage === 'CONFIRMATION')) return begin('CONFIRMATION', choice);
  return end(current && isSame(choice, current) ? 'CURRENT_IS_BEST' : 'RECOMMENDED', choice);
}

/** What follows once every trial so far has been measured: another trial, or the sweep's ending. */
export function nextInSweep(sweep: Known): SweepEvent {
  const isSpent = reachesUsd(sweep.spentUsd, sweep.capUsd);
  if (sweep.trials.some(({ measured }) => !measured!.complete)) return end(isSpent ? 'CAP_REACHED' : 'INCOMPLETE');
  const next = proceed(sweep);
  return next.type === 'SweepTrialBegun' && isSpent ? end('CAP_REACHED') : next;
}
