import Big from 'big.js';
import type { Authentication } from '../access/principal.js';
import { Refusal } from '../common/refusal.js';
import type { Aggregate } from '../log/aggregate.js';
import type { Recorded } from '../log/event.js';
import { addUsd } from '../models/cost.js';
import { type SweepData, type SweepEvent, sweepIdOf } from './sweep-events.js';

export interface Trial extends SweepData<'SweepTrialBegun'> {
  readonly runIds: readonly string[];
  readonly measured: SweepData<'SweepTrialMeasured'> | null;
}

export interface Sweep extends SweepData<'SweepStarted'> {
  readonly id: string;
  readonly startedById: string;
  readonly startedAt: string;
  readonly trials: readonly Trial[];
  /** By the trials that have been measured. */
  readonly spentUsd: string;
  readonly lastRun: SweepData<'SweepRunAdded'> | null;
  readonly ending: (SweepData<'SweepEnded'> & { readonly time: string }) | null;
  readonly approval: (SweepData<'SweepApproved'> & { readonly by: string; readonly time: string }) | null;
}

function evolve(sweep: Sweep, { type, data, time, actor }: Recorded<SweepEvent>): Sweep {
  const changeTrial = (change: (trial: Trial) => Partial<Trial>): Trial[] =>
    sweep.trials.with(-1, { ...sweep.trials.at(-1)!, ...change(sweep.trials.at(-1)!) });
  switch (type) {
    case 'SweepTrialBegun':
      return { ...sweep, trials: [...sweep.trials, { ...data, runIds: [], measured: null }] };
    case 'SweepRunAdded':
      return { ...sweep, lastRun: data, trials: changeTrial(({ runIds }) => ({ runIds: [...runIds, data.runId] })) };
    case 'SweepTrialMeasured':
      return {
        ...sweep,
        spentUsd: addUsd(sweep.spentUsd, data.costUsd),
        trials: changeTrial(() => ({ measured: data })),
      };
    case 'SweepEnded':
      return { ...sweep, ending: { ...data, time } };
    case 'SweepApproved':
      return { ...sweep, approval: { ...data, by: actor, time } };
    default:
      return sweep;
  }
}

export const NOTHING_TRIED = { trials: [], spentUsd: '0', lastRun: null, ending: null, approval: null };

export const sweepState: Aggregate<Sweep | null, SweepEvent> = {
  initial: null,
  evolve: (sweep, event) =>
    event.type === 'SweepStarted'
      ? {
          ...event.data,
          ...NOTHING_TRIED,
          id: sweepIdOf(event)!,
          startedById: event.actor,
          startedAt: event.time,
        }
      : evolve(sweep!, event),
};

/** What the next run may spend, given what all before it cost. */
export function allowanceOf({ ending, trials, tests, repeats, capUsd }: Sweep, spentUsd: string): string {
  if (ending) throw new Refusal('CONFLICT', 'The sweep has ended.');
  if (trials.at(-1)!.runIds.length >= tests * repeats)
    throw new Refusal('CONFLICT', "The sweep's trial has all its runs.");
  if (Big(spentUsd).gte(capUsd)) throw new Refusal('CONFLICT', `The sweep has reached its cap of $${capUsd}.`);
  return Big(capUsd).minus(spentUsd).toFixed();
}

export function approveSweep(
  { ending, approval }: Sweep,
  notes: string | null,
  authentication: Authentication,
): SweepEvent[] {
  if (ending?.outcome !== 'RECOMMENDED') throw new Refusal('CONFLICT', 'The sweep recommends no change.');
  return approval ? [] : [{ type: 'SweepApproved', data: { models: ending.recommended!, notes, authentication } }];
}
