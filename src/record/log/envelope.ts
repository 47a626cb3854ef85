import { hash } from 'node:crypto';
import type { StreamHead } from '../../domain/log/event.js';

export const ENVELOPE_FORMAT = 1;

/** What an event's hash covers. docs/record.md defines each member. */
export interface Envelope {
  readonly actor: string;
  readonly blobs: readonly string[];
  readonly commitment: string;
  readonly format: typeof ENVELOPE_FORMAT;
  readonly id: string;
  readonly previous: string | null;
  readonly seq: number;
  /** The salted payload was too long for the store, and is the blob whose name is the commitment. */
  readonly spilled: boolean;
  readonly stream: string;
  readonly time: string;
  readonly type: string;
  readonly workspace: string;
}

/** An event with everything that is needed to check it. */
export interface StoredEvent {
  readonly envelope: Envelope;
  readonly hash: string;
  readonly keyId: string;
  readonly mac: string;
  readonly salt: string;
  /** JSON text whose UTF-8 form is the exact bytes that the envelope commits to. */
  readonly payload: string;
}

export const SALT_DIGITS = 32;

export function sha256(content: string | Uint8Array): string {
  return hash('sha256', content);
}

const NEEDS_ESCAPES = /[^ !#-[\]-~]/;

/** The text between the quotes of a JSON string. Few need escapes, and looking for them is the faster part. */
function escaped(text: string): string {
  return NEEDS_ESCAPES.test(text) ? JSON.stringify(text).slice(1, -1) : text;
}

/** The RFC 8785 form: members in sorted order, each as JSON.stringify writes it. */
export function canonicalEnvelope(envelope: Envelope): string {
  const { actor, blobs, commitment, format, id, previous, seq, spilled, stream, time, type, workspace } = envelope;
  return (
    `{"actor":"${escaped(actor)}","blobs":${blobs.length === 0 ? '[]' : JSON.stringify(blobs)},` +
    `"commitment":"${escaped(commitment)}","format":${format},"id":"${escaped(id)}",` +
    `"previous":${previous === null ? null : `"${escaped(previous)}"`},"seq":${seq},"spilled":${spilled},` +
    `"stream":"${escaped(stream)}","time":"${escaped(time)}","type":"${escaped(type)}",` +
    `"workspace":"${escaped(workspace)}"}`
  );
}

export function hashEnvelope(envelope: Envelope): string {
  return sha256(canonicalEnvelope(envelope));
}

export function commitTo(salt: string, payload: string): string {
  return sha256(salt + payload);
}

/** The salt's fixed length keeps anyone from moving the border between salt and payload. */
export function opensCommitment(envelope: Envelope, salt: string, payload: string): boolean {
  return salt.length === SALT_DIGITS && commitTo(salt, payload) === envelope.commitment;
}

export function follows(head: StreamHead, envelope: Envelope): boolean {
  return (
    envelope.seq === head.seq + 1 &&
    envelope.previous === head.hash &&
    envelope.stream === head.stream &&
    envelope.workspace === head.workspace
  );
}

/** Every blob that a whole copy of this event needs. */
export function blobsOf(envelope: Envelope): readonly string[] {
  return envelope.spilled ? [...envelope.blobs, envelope.commitment] : envelope.blobs;
}
