import type { StreamRef } from '../../domain/log/event.js';

/** A place in the order of all events. It grows, may have gaps, and means nothing else. */
export type Position = bigint;
export const START: Position = 0n;

/**
 * An event as a store keeps it: text that comes back exactly, and that nobody has checked. Names are printable ASCII
 * and the rest is hex or compact JSON, so no member holds a control character.
 */
export interface EventRow extends StreamRef {
  readonly seq: number;
  /** The canonical form, so the very bytes that were hashed. */
  readonly envelope: string;
  readonly keyId: string;
  readonly mac: string;
  readonly salt: string;
  /** Empty when the payload is in a blob. */
  readonly payload: string;
}

/** The id and type repeat the envelope's, for stores that index by them. */
export interface NewEventRow extends EventRow {
  readonly id: string;
  readonly type: string;
}

/** One or more events of one stream, with consecutive sequence numbers. */
export type Append = readonly [NewEventRow, ...NewEventRow[]];

export interface RowPage {
  readonly rows: readonly EventRow[];
  /** Where the next page starts. Nothing will ever appear at or before it. */
  readonly position: Position;
}

export interface Appended {
  /** At or after the rows. */
  readonly position: Position;
  /** Where the store can tell: the rows are all that lies after this, up to `position`. */
  readonly after: Position | null;
}

/** Called after any process appends, with a position at or after its events. Now and then it is called with none. */
export type Wake = (head: Position | null) => void;

export class RevisionConflict extends Error {
  constructor(
    readonly stream: string,
    readonly expectedSeq: number,
  ) {
    super(`The stream ${stream} is no longer at event ${expectedSeq}.`);
    this.name = 'RevisionConflict';
  }
}

/** Any call may throw Refusal UNAVAILABLE, within a bound. An append that does so may have been committed. */
export interface EventStore {
  /** How long one append can safely be. */
  readonly appendBytes: number;
  /** Tells this log from any other that a database could be used with, even a copy: positions do not carry over. */
  identity(): Promise<string>;
  /**
   * Stores all of the rows durably, or none. Throws RevisionConflict unless the stream ends just before the first.
   * Repeating an append that succeeded succeeds again and stores nothing.
   */
  append(rows: Append): Promise<Appended>;
  /** Events in order of seq. A stream of another workspace is empty. */
  read(ref: StreamRef, after: number, limit: number): Promise<readonly EventRow[]>;
  /** Events of all streams in commit order. A page with fewer than `limit` has reached the end. */
  readAll(after: Position, limit: number): Promise<RowPage>;
  /** At or after every event. It can move with no new event, and `readAll` always gets there. */
  head(): Promise<Position>;
  /** Until the result is called. */
  watch(wake: Wake): () => void;
  close(): Promise<void>;
}
