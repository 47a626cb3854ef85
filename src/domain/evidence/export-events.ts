import { z } from 'zod';
import type { Aggregate } from '../log/aggregate.js';
import { type EventOf, type Recorded, Sha256, type StreamRef } from '../log/event.js';
import { KeptSource } from '../parses/parse-events.js';

const Count = z.number().int().nonnegative();
const Instant = z.iso.datetime({ precision: 3 });

export const EventPlace = z.object({ stream: z.string(), seq: Count });
export type EventPlace = z.infer<typeof EventPlace>;

/** What a bundle is the evidence of. A period starts at `from` and ends just before `to`. */
export const Subject = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('run'), runId: z.string() }),
  z.object({ kind: z.literal('period'), from: Instant, to: Instant }),
  z.object({
    kind: z.literal('change'),
    reference: z.string(),
    build: z.string().nullable(),
    environment: z.string().nullable(),
    independentReview: z.boolean(),
  }),
]);
export type Subject = z.infer<typeof Subject>;

export const Withheld = z.object({ payloads: z.array(EventPlace), blobs: z.array(Sha256) });
export type Withheld = z.infer<typeof Withheld>;

const Tree = z.object({ size: Count, root: z.base64() });

/** All that goes into a bundle. The same plan always gives the same evidence. */
export const BundlePlan = z.object({
  subject: Subject,
  /** Nothing that was recorded of the subject before this is missing. */
  asOf: Instant,
  checkpoint: Tree,
  /** An earlier checkpoint, which the bundle proves its own to have grown from. */
  since: Tree.nullable(),
  /** The last event of each run. */
  runs: z.array(EventPlace),
  /** Of a change: the last event of its own stream. */
  change: EventPlace.optional(),
  /** The case versions that were run, and the members who acted. */
  excerpts: z.array(EventPlace),
  /** Of a period: the leaves, from `start` to before `end`, whose envelopes are given. */
  span: z.object({ start: Count, end: Count }).nullable(),
  withheld: Withheld,
  /** If they were asked for: the files and videos that the cases were read from. */
  sources: z.array(KeptSource).optional(),
});
export type BundlePlan = z.infer<typeof BundlePlan>;

export const EXPORT_EVENTS = { BundleExported: BundlePlan };
export type ExportEvent = EventOf<typeof EXPORT_EVENTS>;

/** An export's stream has one event. */
export const exported: Aggregate<Recorded<ExportEvent> | null, ExportEvent> = {
  initial: null,
  evolve: (_, event) => event,
};

const STREAM_PREFIX = 'export-';

/** Not the run's own stream: a review names the run's latest event, and an export must not make that stale. */
export function exportStream(workspace: string, exportId: string): StreamRef {
  return { workspace, stream: STREAM_PREFIX + exportId };
}

export function exportIdOf({ stream }: StreamRef): string {
  return stream.slice(STREAM_PREFIX.length);
}
