import { z } from 'zod';
import { DEPLOYMENT_STREAM } from '../access/access-events.js';
import type { Aggregate } from '../log/aggregate.js';
import type { EventOf, Recorded, StreamRef } from '../log/event.js';
import { EventPlace } from './export-events.js';

/** A checkpoint that was signed after a backup was taken, and how many of its events the backup lacks at the least. */
const Loss = z.object({ workspace: z.string(), checkpoint: z.string(), events: z.number().int() });
export type Loss = z.infer<typeof Loss>;

export const KEY_EVENTS = {
  SigningKeyAdopted: z.object({
    /** Ed25519, in hex. */
    publicKey: z.string(),
    /** Where Key Vault holds the private half. Null when the data folder does. */
    vaultReference: z.string().nullable(),
    /** Null for the first key. */
    reason: z.string().nullable(),
  }),
  RecordKeyRecovered: z.object({
    keyId: z.string(),
    lostKeyIds: z.array(z.string()),
    reason: z.string(),
    /** The checkpoints on whose word events were given the new key. */
    checkpoints: z.array(z.string()),
    rekeyed: z.number().int(),
    /** Events that no checkpoint covered, and whether the operator took them on trust all the same. */
    unsealed: z.array(EventPlace),
    unsealedAccepted: z.boolean(),
  }),
  RecordRestored: z.object({
    /** Ends the origin of every checkpoint from here on. */
    id: z.string(),
    backupId: z.string(),
    /** Whatever was recorded after this may be lost, whether or not a checkpoint shows it. */
    takenAt: z.string(),
    losses: z.array(Loss),
  }),
};
export type KeyEvent = EventOf<typeof KEY_EVENTS>;
export type Adoption = Recorded<Extract<KeyEvent, { type: 'SigningKeyAdopted' }>>;
export type Restoration = Recorded<Extract<KeyEvent, { type: 'RecordRestored' }>>;

export const KEY_STREAM: StreamRef = { workspace: DEPLOYMENT_STREAM.workspace, stream: 'keys' };

/** Every signing key there has been. The last signs; all vouch for what they signed. */
export const adoptedKeys: Aggregate<readonly Adoption[], KeyEvent> = {
  initial: [],
  longLived: true,
  evolve: (keys, event) => (event.type === 'SigningKeyAdopted' ? [...keys, event] : keys),
};

export const restorations: Aggregate<readonly Restoration[], KeyEvent> = {
  initial: [],
  evolve: (earlier, event) => (event.type === 'RecordRestored' ? [...earlier, event] : earlier),
};

/**
 * Why a key was replaced is told to every workspace, and may well quote the key that leaked. That may be one which can
 * no longer be read, so whatever is as long as 256 bits in hex or base64 is taken for one.
 */
export function withoutKeys(reason: string): string {
  return reason.replace(/[\w+/-]{43,}=*/g, '[hidden]');
}
