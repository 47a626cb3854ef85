import { z } from 'zod';
import { Authentication } from '../access/principal.js';
import type { EventOf, StreamRef } from '../log/event.js';
import { Usd } from '../models/cost.js';

const Int = z.number().int();

/** A model, as `CONNECTION:MODEL`, for each slot: an `llm` node, or a layer of the pipeline. */
export const Placement = z.record(z.string(), z.string());
export type Placement = z.infer<typeof Placement>;

export const SweepSubject = z.enum(['WORKFLOW', 'PIPELINE']);
export const TrialStage = z.enum(['CURRENT', 'UNIFORM', 'SINGLE', 'CONFIRMATION']);
export const SweepOutcome = z.enum(['RECOMMENDED', 'CURRENT_IS_BEST', 'NONE_PASSED', 'CAP_REACHED', 'INCOMPLETE']);

const SlotUse = z.object({ calls: Int, costUsd: Usd, durationMs: Int });
export type SlotUse = z.infer<typeof SlotUse>;

export const SWEEP_EVENTS = {
  SweepStarted: z.object({
    subject: SweepSubject,
    name: z.string(),
    slots: z.array(z.object({ name: z.string(), current: z.string().nullable(), candidates: z.array(z.string()) })),
    tests: Int,
    repeats: Int,
    capUsd: Usd,
    requestHash: z.string(),
  }),
  SweepTrialBegun: z.object({ stage: TrialStage, models: Placement }),
  /** Comes before the run's own first event. `spentUsd` is what all earlier runs cost. */
  SweepRunAdded: z.object({ runId: z.string(), spentUsd: Usd }),
  SweepTrialMeasured: z.object({
    passed: Int,
    /** Whether each test ran to its end as often as was asked. */
    complete: z.boolean(),
    costUsd: Usd,
    durationMs: Int,
    slots: z.record(z.string(), SlotUse),
  }),
  SweepEnded: z.object({ outcome: SweepOutcome, recommended: Placement.nullable() }),
  SweepApproved: z.object({ models: Placement, notes: z.string().nullable(), authentication: Authentication }),
};
export type SweepEvent = EventOf<typeof SWEEP_EVENTS>;
export type SweepData<Type extends SweepEvent['type']> = Extract<SweepEvent, { type: Type }>['data'];

const STREAM_PREFIX = 'sweep-';

export function sweepStream(workspace: string, id: string): StreamRef {
  return { workspace, stream: STREAM_PREFIX + id };
}

export function sweepIdOf({ stream }: StreamRef): string | null {
  return stream.startsWith(STREAM_PREFIX) ? stream.slice(STREAM_PREFIX.length) : null;
}
