import type { InputLimits } from '../../domain/common/input-limits.js';
import { Refusal } from '../../domain/common/refusal.js';
import { emptyHead, type DomainEvent, type Recorded, type StreamHead, type StreamRef } from '../../domain/log/event.js';
import type { BlobStore } from '../blobs/blob-store.js';
import type { Keyring } from '../keys/keyring.js';
import {
  RevisionConflict,
  START,
  type Append,
  type EventRow,
  type EventStore,
  type Position,
  type Wake,
} from '../store/event-store.js';
import { patiently } from '../store/patiently.js';
import { APPENDS } from './append-channel.js';
import { follows, type StoredEvent } from './envelope.js';
import { checkRows, type Damage } from './event-checker.js';
import { decode, isStreamRef, writeEvents, type NewEvent } from './event-writer.js';
import type { LogPage } from './log-page.js';
import { RecentPages } from './recent-pages.js';

export interface StreamRange {
  readonly after?: number;
  readonly limit?: number;
}

/** Few enough that checking them holds nothing else up, and that their rows are gone by the next collection. */
const ROWS_PER_READ = 500;
/** Room for all of an event but its payload. */
const ENVELOPE_BYTES = 1_024;

/** The record as the rest of Testimony sees it: domain events go in, and only checked ones come out. */
export class EventLog {
  /** For those who keep up with the log. Whoever checks or rebuilds anything reads the store, with `readAll`. */
  readonly recent = new RecentPages((after, limit) => this.readAllStored(after, limit));
  private seen: Position = START;

  constructor(
    private readonly store: EventStore,
    private readonly blobs: BlobStore,
    private readonly keyring: Keyring,
    private readonly limits: Pick<InputLimits, 'payloadBytes'>,
  ) {}

  /** The furthest position that this process knows of. Every event still to come lies beyond it. */
  get lastSeen(): Position {
    return this.seen;
  }

  /**
   * Appends all of the events or none, and resolves once they are durable. Throws RevisionConflict when the stream has
   * moved on. After Refusal UNAVAILABLE they may be stored or not: read the stream to find out.
   */
  async append<Event extends DomainEvent>(
    head: StreamHead,
    actor: string,
    events: readonly NewEvent<Event>[],
  ): Promise<Recorded<Event>[]> {
    if (events.length === 0) return [];
    const began = performance.now();
    // Each event has an equal share of the longest append, and a payload that does not fit in its share is spilled.
    const share = Math.max(this.store.appendBytes / events.length - ENVELOPE_BYTES, ENVELOPE_BYTES);
    const payloadBytes = Math.min(this.limits.payloadBytes, share);
    const { rows, stored, recorded, spills } = writeEvents<Event>(head, actor, events, this.keyring, payloadBytes);
    for (const event of recorded) if (event.blobs.length > 0) await this.requireBlobs(event);
    for (const spill of spills) await this.blobs.put(head.workspace, Buffer.from(spill));
    try {
      const { after, position } = await patiently(() => this.store.append(rows as unknown as Append));
      this.see(position);
      if (after !== null) this.recent.keep(after, { events: stored, damaged: [], position });
    } catch (error) {
      if (error instanceof RevisionConflict) await this.requireStill(head);
      throw error;
    }
    if (APPENDS.hasSubscribers) APPENDS.publish({ events: recorded, durationMs: performance.now() - began });
    return recorded;
  }

  async read<Event extends DomainEvent = DomainEvent>(ref: StreamRef, range?: StreamRange): Promise<Recorded<Event>[]> {
    const all: Recorded<Event>[] = [];
    for await (const events of this.batchesStored(ref, range)) for (const event of events) all.push(decode(event));
    return all;
  }

  async readStored(ref: StreamRef, range?: StreamRange): Promise<StoredEvent[]> {
    const all: StoredEvent[] = [];
    for await (const events of this.batchesStored(ref, range)) all.push(...events);
    return all;
  }

  /**
   * A stream in pieces, none of them empty, so that a long one need not be held whole.
   * Throws Refusal RECORD_DAMAGED unless every event is authentic and follows the one before it.
   */
  async *batchesStored(
    ref: StreamRef,
    { after = 0, limit = Infinity }: StreamRange = {},
  ): AsyncGenerator<StoredEvent[]> {
    if (!isStreamRef(ref)) return;
    // A range is read from one event earlier, to check that it joins what comes before it.
    let seq = Math.max(after - 1, 0);
    let head: StreamHead | undefined = seq === 0 ? emptyHead(ref) : undefined;
    for (let reading = this.rowsBetween(ref, seq, after + limit); reading;) {
      const rows = await reading;
      // The store finds the next rows while these are checked.
      reading = rows.length < ROWS_PER_READ ? null : this.rowsBetween(ref, seq + rows.length, after + limit);
      reading?.catch(() => undefined);
      const events: StoredEvent[] = [];
      for (const event of await checkRows(rows, this.keyring, this.blobs)) {
        seq += 1;
        if (typeof event === 'string') throw damaged(ref, seq, event);
        if (event.envelope.seq !== seq) throw damaged(ref, seq, 'is missing');
        if (head && !follows(head, event.envelope)) throw damaged(ref, seq, 'does not follow the event before it');
        head = { workspace: ref.workspace, stream: ref.stream, seq, hash: event.hash };
        if (seq > after) events.push(event);
      }
      if (events.length > 0) yield events;
    }
  }

  async *batches<Event extends DomainEvent = DomainEvent>(
    ref: StreamRef,
    range?: StreamRange,
  ): AsyncGenerator<Recorded<Event>[]> {
    for await (const events of this.batchesStored(ref, range)) yield events.map((event) => decode<Event>(event));
  }

  async readAll(after: Position, limit: number): Promise<LogPage> {
    const page = await this.readAllStored(after, limit);
    return { ...page, events: page.events.map((event) => decode(event)) };
  }

  async readAllStored(after: Position, limit: number): Promise<LogPage<StoredEvent>> {
    const { rows, position } = await patiently(() => this.store.readAll(after, limit));
    const checked = await checkRows(rows, this.keyring, this.blobs);
    const page: LogPage<StoredEvent> = { events: [], damaged: [], position };
    rows.forEach(({ workspace, stream, seq }, index) => {
      const event = checked[index]!;
      if (typeof event === 'string') page.damaged.push({ workspace, stream, seq });
      else page.events.push(event);
    });
    if (rows.length > 0) this.see(position);
    return page;
  }

  async head(): Promise<Position> {
    return this.see(await patiently(() => this.store.head()));
  }

  watch(wake: Wake): () => void {
    return this.store.watch(wake);
  }

  private rowsBetween(ref: StreamRef, after: number, last: number): Promise<readonly EventRow[]> | null {
    return after < last ? patiently(() => this.store.read(ref, after, Math.min(last - after, ROWS_PER_READ))) : null;
  }

  private see(position: Position): Position {
    if (position > this.seen) this.seen = position;
    return position;
  }

  /** A writer that has seen more than the store now holds could never catch up, and would try for ever. */
  private async requireStill(head: StreamHead): Promise<void> {
    if (head.seq > 0 && (await patiently(() => this.store.read(head, head.seq - 1, 1))).length === 0)
      throw damaged(head, head.seq, 'was recorded, and is gone');
  }

  private async requireBlobs({ workspace, type, blobs }: Recorded): Promise<void> {
    for (const hash of blobs) {
      if (!(await this.blobs.has(workspace, hash)))
        throw new Error(`${type} names the blob ${hash}, which is not stored.`);
    }
  }
}

function damaged({ stream }: StreamRef, seq: number, damage: Damage): Refusal {
  return new Refusal(
    'RECORD_DAMAGED',
    `The record is damaged: event ${seq} of stream ${stream} ${damage}. Restore it from a backup.`,
  );
}
