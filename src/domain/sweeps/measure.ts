import type { Recorded } from '../log/event.js';
import { addUsd } from '../models/cost.js';
import type { RunEvent } from '../runs/run-events.js';
import { durationOf, type RunSummary, summarise } from '../views/run-summary.js';
import { stepIdOfNode } from '../workflows/workflow-run.js';
import type { SlotUse, SweepData } from './sweep-events.js';
import type { Sweep } from './sweep.js';

export interface MeasuredRun {
  readonly summary: RunSummary;
  readonly calls: readonly (SlotUse & { readonly slot: string })[];
}

export function measureRun({ subject, slots }: Sweep, events: readonly Recorded<RunEvent>[]): MeasuredRun {
  const calls = events.flatMap(({ type, data }) => {
    if (type !== 'ModelReplied') return [];
    const slot = slots.find(({ name }) =>
      subject === 'PIPELINE' ? data.layer === name : data.step === stepIdOfNode(name),
    );
    return slot ? { slot: slot.name, calls: 1, costUsd: data.costUsd ?? '0', durationMs: data.durationMs } : [];
  });
  return { summary: events.reduce<RunSummary | null>(summarise, null)!, calls };
}

/** From the runs' own logs and own verdicts, so no override counts. */
export function measureTrial(sweep: Sweep, runs: readonly MeasuredRun[]): SweepData<'SweepTrialMeasured'> {
  const summaries = runs.map(({ summary }) => summary);
  const slots: Record<string, SlotUse> = {};
  for (const { slot, costUsd, durationMs } of runs.flatMap(({ calls }) => calls)) {
    const sum = slots[slot] ?? { calls: 0, costUsd: '0', durationMs: 0 };
    slots[slot] = {
      calls: sum.calls + 1,
      costUsd: addUsd(sum.costUsd, costUsd),
      durationMs: sum.durationMs + durationMs,
    };
  }
  const isCutShort = ({ failure }: RunSummary): boolean =>
    failure?.type === 'STOPPED_MANUALLY' || failure?.type === 'BUDGET_EXCEEDED';
  return {
    passed: summaries.filter(({ verdict }) => verdict === 'PASS').length,
    complete: runs.length === sweep.tests * sweep.repeats && !summaries.some(isCutShort),
    costUsd: summaries.reduce((sum, { spending }) => addUsd(sum, spending.pricedUsd), '0'),
    durationMs: summaries.reduce((sum, run) => sum + (durationOf(run) ?? 0), 0),
    slots,
  };
}
