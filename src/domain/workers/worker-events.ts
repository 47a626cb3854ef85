import { z } from 'zod';
import { WorkerProfile } from '../devices/worker-profile.js';
import { type EventOf, Sha256, type StreamRef } from '../log/event.js';

export const Health = z.enum(['ONLINE', 'BUSY', 'UNHEALTHY', 'OFFLINE']);
export type Health = z.infer<typeof Health>;

const id = z.string();
const labels = z.array(z.string());

/** Who may connect. Keys and credentials are 256 random bits, so their plain hashes give nothing away. */
export const ROSTER_EVENTS = {
  PairingKeyCreated: z.object({
    keyId: id,
    secretHash: Sha256,
    expiresAt: z.string(),
    name: z.string().nullable(),
    labels,
  }),
  PairingKeyRevoked: z.object({ keyId: id }),
  WorkerPaired: z.object({ workerId: id, keyId: id, name: z.string(), labels, credentialHash: Sha256 }),
  WorkerLabelled: z.object({ workerId: id, name: z.string(), labels }),
  WorkerRevoked: z.object({ workerId: id, name: z.string() }),
};
export type RosterEvent = EventOf<typeof ROSTER_EVENTS>;

/** How one worker is doing. These are many, so they stay out of the stream that each connection is checked against. */
export const WORKER_EVENTS = {
  WorkerDescribed: WorkerProfile,
  WorkerHealthChanged: z.object({ health: Health, problem: z.string().nullable() }),
};
export type WorkerEvent = EventOf<typeof WORKER_EVENTS>;

const STREAM_PREFIX = 'worker-';

export function rosterStream(workspace: string): StreamRef {
  return { workspace, stream: `roster-${workspace}` };
}

export function workerStream(workspace: string, workerId: string): StreamRef {
  return { workspace, stream: STREAM_PREFIX + workerId };
}

/** The worker that an event of either kind is about. */
export function workerIdOf(event: StreamRef & { readonly data: unknown }): string | null {
  if (event.stream.startsWith(STREAM_PREFIX)) return event.stream.slice(STREAM_PREFIX.length);
  if (event.stream !== rosterStream(event.workspace).stream) return null;
  return (event.data as { workerId?: string }).workerId ?? null;
}
