import { z } from 'zod';
import { Refusal } from '../common/refusal.js';
import type { Aggregate } from '../log/aggregate.js';
import type { EventOf, StreamRef } from '../log/event.js';
import type { ParseEvent } from '../parses/parse-events.js';
import type { Parse } from '../parses/parse.js';
import type { Intervention, RunData } from '../runs/run-events.js';
import type { RunSummary } from '../views/run-summary.js';

export const RETENTION_EVENTS = {
  /** Null keeps everything. */
  RetentionPeriodSet: z.object({ days: z.number().int().positive().nullable() }),
  /** With no run, it holds the whole workspace. */
  LegalHoldPlaced: z.object({ holdId: z.string(), runId: z.string().nullable(), reason: z.string() }),
  LegalHoldReleased: z.object({ holdId: z.string(), reason: z.string() }),
};
export type RetentionEvent = EventOf<typeof RETENTION_EVENTS>;

export function retentionStream(workspace: string): StreamRef {
  return { workspace, stream: `retention-${workspace}` };
}

export interface LegalHold {
  readonly id: string;
  readonly runId: string | null;
  readonly reason: string;
  readonly placedAt: string;
  readonly releasedAt: string | null;
}

export interface Retention {
  readonly days: number | null;
  readonly holds: readonly LegalHold[];
}

export const retention: Aggregate<Retention, RetentionEvent> = {
  initial: { days: null, holds: [] },
  longLived: true,
  evolve({ days, holds }, { type, data, time }) {
    switch (type) {
      case 'RetentionPeriodSet':
        return { days: data.days, holds };
      case 'LegalHoldPlaced':
        return {
          days,
          holds: [
            ...holds,
            { id: data.holdId, runId: data.runId, reason: data.reason, placedAt: time, releasedAt: null },
          ],
        };
      case 'LegalHoldReleased':
        return { days, holds: holds.map((hold) => (hold.id === data.holdId ? { ...hold, releasedAt: time } : hold)) };
    }
  },
};

export function setPeriod(state: Retention, days: number | null): RetentionEvent[] {
  return state.days === days ? [] : [{ type: 'RetentionPeriodSet', data: { days } }];
}

export function placeHold(
  { holds }: Retention,
  holdId: string,
  runId: string | null,
  reason: string,
): RetentionEvent[] {
  const placed = holds.find(({ id }) => id === holdId);
  if (!placed) return [{ type: 'LegalHoldPlaced', data: { holdId, runId, reason } }];
  if (placed.runId === runId && placed.reason === reason) return [];
  throw new Refusal('CONFLICT', `This idempotency key already placed another hold, ${holdId}. Use a new key.`);
}

export function releaseHold({ holds }: Retention, holdId: string, reason: string): RetentionEvent[] {
  const hold = holds.find(({ id }) => id === holdId);
  if (!hold) throw new Refusal('NOT_FOUND', `This workspace has no legal hold ${JSON.stringify(holdId)}.`);
  return hold.releasedAt ? [] : [{ type: 'LegalHoldReleased', data: { holdId, reason } }];
}

export function holdOn({ holds }: Retention, runId: string): LegalHold | undefined {
  return holds.find((hold) => !hold.releasedAt && (hold.runId ?? runId) === runId);
}

const DAY_MS = 24 * 60 * 60 * 1000;

/** Runs that ended before this have outlived the period. */
export function expiryOf(days: number, now: number): string {
  return new Date(now - days * DAY_MS).toISOString();
}

export function erase(run: RunSummary, state: Retention, erasure: RunData<'BlobsErased'>): Intervention[] {
  if (run.erasure) return [];
  if (!run.endedAt) throw new Refusal('RUN_NOT_ENDED', 'The run still needs its frames. Erase them when it has ended.');
  const hold = holdOn(state, run.id);
  if (hold)
    throw new Refusal(
      'CONFLICT',
      `The run is under the legal hold ${hold.id} (${hold.reason}). That must be released first.`,
    );
  return [{ type: 'BlobsErased', data: erasure }];
}

/** A held run may rest on any source, so any hold bars the erasing of sources. */
export function anyHold({ holds }: Retention): LegalHold | undefined {
  return holds.find(({ releasedAt }) => !releasedAt);
}

export function eraseParse(parse: Parse, state: Retention): ParseEvent[] {
  if (parse.erased) return [];
  if (parse.state === 'WORKING') throw new Refusal('CONFLICT', 'That parse is still under way. Cancel it first.');
  const hold = anyHold(state);
  if (hold) throw new Refusal('CONFLICT', `The legal hold ${hold.id} (${hold.reason}) must be released first.`);
  return [{ type: 'ParseErased', data: { name: parse.name } }];
}

export function expireParse(parse: Parse, state: Retention, now: number): ParseEvent[] {
  const isOver = state.days !== null && parse.endedAt !== null && parse.endedAt < expiryOf(state.days, now);
  return isOver && !anyHold(state) ? eraseParse(parse, state) : [];
}

/** After one of these, the blobs that its stream names may be gone. */
export const isErasure = (type: string): boolean => type === 'BlobsErased' || type === 'ParseErased';

export function expire(run: RunSummary, state: Retention, now: number): Intervention[] {
  const { days } = state;
  if (days === null || !run.endedAt || run.endedAt >= expiryOf(days, now) || holdOn(state, run.id)) return [];
  return erase(run, state, {
    cause: 'RETENTION',
    reason: `The retention period of ${days} ${days === 1 ? 'day' : 'days'} was over.`,
  });
}
