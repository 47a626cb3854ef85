import { Injectable } from '@nestjs/common';
import type { Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import { addUsd } from '../../domain/models/cost.js';
import { runStream } from '../../domain/runs/run-events.js';
import { type Placement, type SweepEvent, sweepStream } from '../../domain/sweeps/sweep-events.js';
import { allowanceOf, type Sweep, sweepState } from '../../domain/sweeps/sweep.js';
import { runSummary } from '../../domain/views/run-summary.js';
import { checkedId, notFound } from '../platform/ids.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import type { RunStartInput } from './run.inputs.js';

export interface SweepTerms {
  readonly sweepId: string;
  /** The request, with the trial's models for the layers. */
  readonly input: RunStartInput;
  readonly nodeModels: Placement;
  readonly allowanceUsd: string;
}

/** A sweep's runs go one at a time, each limited to what is left of its cap, so it overshoots by one call at most. */
@Injectable()
export class SweepRuns extends UsesPlatform {
  /** Null for a run that is no sweep's. */
  async termsFor(caller: Principal, input: RunStartInput): Promise<SweepTerms | null> {
    if (!input.sweepId) return null;
    if (input.changes.length > 0) throw new Refusal('INVALID_INPUT', "A sweep's runs cannot be for a change.");
    const ref = sweepStream(caller.workspace, checkedId('sweep', input.sweepId));
    const sweep = await this.platform.streams.state(sweepState, ref);
    if (!sweep) throw notFound('sweep', input.sweepId);
    if (sweep.startedById !== caller.memberId)
      throw new Refusal('FORBIDDEN', 'Only the one who started a sweep adds runs to it.');
    const allowanceUsd = allowanceOf(sweep, await this.spent(caller.workspace, sweep));
    const { models } = sweep.trials.at(-1)!;
    const isPipeline = sweep.subject === 'PIPELINE';
    const layers = isPipeline && { model: null, pipeline: { ...input.pipeline, ...models } };
    // A recording would do the work in place of the model that is on trial.
    return {
      sweepId: sweep.id,
      allowanceUsd,
      nodeModels: isPipeline ? {} : models,
      input: { ...input, ...layers, fresh: true },
    };
  }

  async announce({ workspace, memberId }: Principal, sweepId: string, runId: string): Promise<void> {
    await this.platform.streams.decide(
      sweepState,
      sweepStream(workspace, sweepId),
      memberId,
      async (sweep): Promise<SweepEvent[]> => {
        if (sweep!.lastRun?.runId === runId) return [];
        const spentUsd = await this.spent(workspace, sweep!);
        allowanceOf(sweep!, spentUsd);
        return [{ type: 'SweepRunAdded', data: { runId, spentUsd } }];
      },
    );
  }

  private async spent(workspace: string, { lastRun }: Sweep): Promise<string> {
    const run = lastRun && (await this.platform.streams.state(runSummary, runStream(workspace, lastRun.runId)));
    if (run && !run.endedAt)
      throw new Refusal('CONFLICT', "A sweep's runs go one at a time, and the last has not ended.");
    return addUsd(lastRun?.spentUsd ?? '0', run?.spending.pricedUsd ?? '0');
  }
}
