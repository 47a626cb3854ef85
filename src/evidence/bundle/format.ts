import { z } from 'zod';
import { EventPlace, Subject, Withheld } from '../../domain/evidence/export-events.js';
import { Sha256 } from '../../domain/log/event.js';
import { ENVELOPE_FORMAT, sha256 } from '../../record/log/envelope.js';

// docs/evidence-format.md defines all of this, and bundles of every earlier format must go on opening.
export const BUNDLE_FORMAT = 1;

export const FILES = {
  manifest: 'manifest.json',
  signature: 'manifest.note',
  checkpoint: 'checkpoint',
  events: 'events.jsonl',
  cases: 'cases.jsonl',
  members: 'members.jsonl',
  envelopes: 'envelopes.jsonl',
  inclusion: 'proofs/inclusion.jsonl',
  consistency: 'proofs/consistency.json',
  span: 'proofs/span.json',
  reviews: 'reviews.json',
  change: 'change.jsonl',
  testResult: 'attestations/test-result.dsse.json',
  review: 'attestations/review.dsse.json',
  report: 'report.html',
} as const;

export const BLOB_FOLDER = 'blobs/';
export const SOURCE_FOLDER = 'sources/';

/** Events are in the order of their commits, not of their clocks, so a period's envelopes reach this far past it. */
export const CLOCK_MARGIN_MS = 60_000;

export const NEVER_WITHHELD: readonly string[] = [
  'RunEnded',
  'ReportEnded',
  'RunReviewed',
  'ChangeLinked',
  'BlobsErased',
];

const Count = z.number().int().nonnegative();
const Time = z.string().regex(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);
const Hash = z.base64().transform((text) => Buffer.from(text, 'base64'));

export const EnvelopeLine = z.strictObject({
  actor: z.string(),
  blobs: z.array(Sha256),
  commitment: Sha256,
  format: z.literal(ENVELOPE_FORMAT),
  id: z.string(),
  previous: Sha256.nullable(),
  seq: Count,
  spilled: z.boolean(),
  stream: z.string(),
  time: Time,
  type: z.string(),
  workspace: z.string(),
});

/** A withheld event has neither salt nor payload. */
export const EventLine = z.strictObject({
  envelope: EnvelopeLine,
  salt: z.string().nullable(),
  payload: z.string().nullable(),
});

export const InclusionLine = z.object({ event: Sha256, index: Count, path: z.array(Hash) });
export const ConsistencyProof = z.object({ size: Count, root: Hash, path: z.array(Hash) });
export const SpanProof = z.object({ start: Count, edge: z.array(Hash), path: z.array(Hash) });

export const Manifest = z.object({
  format: z.literal(BUNDLE_FORMAT),
  workspace: z.string(),
  exportId: z.string(),
  /** Which key signed, so that a reader knows which to ask for. It earns no trust by standing here. */
  key: z.string(),
  subject: Subject,
  completeAsOf: Time,
  runs: z.array(EventPlace),
  change: EventPlace.optional(),
  withheld: Withheld,
  files: z.record(z.string(), Sha256),
});
export type Manifest = z.infer<typeof Manifest>;

/** Its first line keeps a manifest's signature from ever passing for a checkpoint's. */
export function manifestNoteText(manifest: string | Uint8Array): string {
  return `testimony bundle manifest\n${sha256(manifest)}\n`;
}

export function placeKey({ stream, seq }: EventPlace): string {
  return `event ${seq} of ${stream}`;
}

export function inBase64(hashes: readonly Buffer[]): string[] {
  return hashes.map((hash) => hash.toString('base64'));
}
