import { randomUUID } from 'node:crypto';
import type { DomainEvent, Recorded, StreamHead, StreamRef } from '../../domain/log/event.js';
import type { Keyring } from '../keys/keyring.js';
import type { NewEventRow } from '../store/event-store.js';
import { canonicalEnvelope, commitTo, ENVELOPE_FORMAT, sha256, type Envelope, type StoredEvent } from './envelope.js';
import { newSalt } from './salt.js';

/** An event to append. Its own `actor` and `time` replace those of the append. */
export type NewEvent<Event extends DomainEvent = DomainEvent> = Event & {
  readonly blobs?: readonly string[];
  readonly actor?: string;
  readonly time?: string;
};

export interface WrittenEvents<Event extends DomainEvent> {
  readonly rows: NewEventRow[];
  readonly stored: StoredEvent[];
  readonly recorded: Recorded<Event>[];
  /** Salted payloads that must be in the blob store before the rows are stored. */
  readonly spills: string[];
}

const NAME = /^[\x21-\x7e]{1,200}$/;
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

export function isStreamRef({ workspace, stream }: StreamRef): boolean {
  return NAME.test(workspace) && NAME.test(stream);
}

/** Chains events onto a head: salts, commits to, hashes and authenticates each. */
export function writeEvents<Event extends DomainEvent>(
  head: StreamHead,
  defaultActor: string,
  events: readonly NewEvent<Event>[],
  keyring: Keyring,
  payloadBytes: number,
): WrittenEvents<Event> {
  const { workspace, stream } = head;
  if (!isStreamRef(head) || (head.seq === 0) !== (head.hash === null)) {
    throw new Error(`Not the head of a stream: ${JSON.stringify([workspace, stream, head.seq, head.hash])}`);
  }
  const written: WrittenEvents<Event> = { rows: [], stored: [], recorded: [], spills: [] };
  const now = new Date().toISOString();
  let { seq, hash: previous } = head;
  for (const { type, data, blobs = [], actor = defaultActor, time = now } of events) {
    // What is stored stays for ever, so nothing gets in that another verifier would reject.
    if (!NAME.test(type) || (time !== now && !TIME.test(time)) || !actor.isWellFormed()) {
      throw new Error(`Not an event's type, time and actor: ${JSON.stringify([type, time, actor])}`);
    }
    seq += 1;
    const id = randomUUID();
    const salt = newSalt();
    const payload = JSON.stringify(data ?? null);
    const spilled = Buffer.byteLength(payload) > payloadBytes;
    const commitment = commitTo(salt, payload);
    const format = ENVELOPE_FORMAT;
    const members: Envelope = {
      actor,
      blobs,
      commitment,
      format,
      id,
      previous,
      seq,
      spilled,
      stream,
      time,
      type,
      workspace,
    };
    const envelope = canonicalEnvelope(members);
    const hash = sha256(envelope);
    const [keyId, mac] = [keyring.currentId, keyring.authenticate(hash)];
    if (spilled) written.spills.push(salt + payload);
    written.rows.push({
      workspace,
      stream,
      seq,
      id,
      type,
      envelope,
      keyId,
      mac,
      salt,
      payload: spilled ? '' : payload,
    });
    written.stored.push({ envelope: members, hash, keyId, mac, salt, payload });
    written.recorded.push(recordedOf(members, hash, data));
    previous = hash;
  }
  return written;
}

export function decode<Event extends DomainEvent>({ envelope, hash, payload }: StoredEvent): Recorded<Event> {
  return recordedOf(envelope, hash, JSON.parse(payload));
}

export function recordedOf<Event extends DomainEvent>(
  envelope: Envelope,
  hash: string,
  data: unknown,
): Recorded<Event> {
  const { type, workspace, stream, seq, id, time, actor, blobs } = envelope;
  return { type, data, workspace, stream, seq, hash, id, time, actor, blobs } as Recorded<Event>;
}
