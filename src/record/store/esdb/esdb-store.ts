import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  binaryEvent,
  streamNameFilter,
  WrongExpectedVersionError,
  type AllStreamResolvedEvent,
  type EventData,
  type EventStoreDBClient,
  type RecordedEvent,
} from '@eventstore/db-client';
import type { StreamRef } from '../../../domain/log/event.js';
import {
  RevisionConflict,
  START,
  type Append,
  type Appended,
  type EventRow,
  type EventStore,
  type NewEventRow,
  type Position,
  type RowPage,
  type Wake,
} from '../event-store.js';
import { Watchers } from '../watchers.js';
import { parseAddress } from './address.js';
import { EsdbConnection, ON_LEADER } from './connection.js';

const LEAST_SCAN = 32;

/**
 * The log in EventStoreDB. A position is an offset in the server's whole log, which also holds the server's own events
 * and other programs'. Those are passed over, and move a reader's position like any other.
 */
export class EsdbStore implements EventStore {
  /** The server's default until version 25.1. */
  readonly appendBytes = 1024 * 1024;
  private readonly connection: EsdbConnection;
  private readonly prefix: string;
  private readonly identityStream: string;
  private readonly watchers = new Watchers((_watchers, signal) =>
    this.connection.attempt((client, dropped) => this.listen(client, AbortSignal.any([signal, dropped]))),
  );

  constructor(url: string) {
    const address = parseAddress(url);
    this.connection = new EsdbConnection(address);
    this.prefix = `${address.streamPrefix}.`;
    this.identityStream = `${address.streamPrefix}:identity`;
  }

  async identity(): Promise<string> {
    const [first] = await this.readStream(this.identityStream, 0, 1);
    if (first) return first.id;
    const event = binaryEvent({ id: randomUUID(), type: 'LogCreated', data: new Uint8Array() });
    // Of two first starts, one is refused. Both then read the other's or their own.
    await this.appendEvents(this.identityStream, 0, [event]);
    return this.identity();
  }

  async append(rows: Append): Promise<Appended> {
    const { stream, seq } = rows[0];
    const position = await this.appendEvents(this.prefix + stream, seq - 1, rows.map(eventOf));
    if (position === null) throw new RevisionConflict(stream, seq - 1);
    this.watchers.announce(position);
    return { position, after: null };
  }

  async read({ workspace, stream }: StreamRef, after: number, limit: number): Promise<EventRow[]> {
    const rows = (await this.readStream(this.prefix + stream, after, limit)).map((event) => this.rowOf(event));
    // One that names no workspace was not written by Testimony, and is for the log to report.
    return rows.filter((row) => row.workspace === workspace || row.workspace === '');
  }

  async readAll(after: Position, limit: number): Promise<RowPage> {
    const rows: EventRow[] = [];
    let position = after;
    for (;;) {
      // A read starts with the event at its position, which has been seen.
      const maxCount = Math.max(limit, LEAST_SCAN) + 1;
      const fromPosition = position === START ? 'start' : { commit: position, prepare: position };
      const events = await this.scan({ fromPosition, maxCount });
      for (const event of events) {
        if (rows.length === limit) break;
        if (event.position!.commit > position && this.isOurs(event)) rows.push(this.rowOf(event));
        position = event.position!.commit;
      }
      if (rows.length === limit || events.length < maxCount) return { rows, position };
    }
  }

  async head(): Promise<Position> {
    const [last] = await this.scan({ fromPosition: 'end', direction: 'backwards', maxCount: 1 });
    return last?.position!.commit ?? START;
  }

  watch(wake: Wake): () => void {
    return this.watchers.watch(wake);
  }

  async close(): Promise<void> {
    await this.watchers.close();
    await this.connection.close();
  }

  /** Null for a conflict. The server knows a repeated append by its revision and event ids, and stores it once. */
  private async appendEvents(stream: string, length: number, events: EventData[]): Promise<Position | null> {
    const expectedRevision = length === 0 ? 'no_stream' : BigInt(length - 1);
    const { deadlineMs: deadline } = this.connection.address;
    try {
      const { position } = await this.connection.run((client) =>
        client.appendToStream(stream, events, { ...ON_LEADER, expectedRevision, deadline }),
      );
      return position?.commit ?? (await this.head());
    } catch (error) {
      if (error instanceof WrongExpectedVersionError) return null;
      throw error;
    }
  }

  private readStream(stream: string, from: number, maxCount: number): Promise<RecordedEvent[]> {
    return this.connection.run((client) =>
      this.connection.collect(client.readStream(stream, { ...ON_LEADER, fromRevision: BigInt(from), maxCount })),
    );
  }

  private scan(range: Parameters<EventStoreDBClient['readAll']>[0]): Promise<RecordedEvent[]> {
    return this.connection.run((client) => this.connection.collect(client.readAll({ ...ON_LEADER, ...range })));
  }

  /** The subscription only wakes readers. They keep their own positions, so its checkpoints cannot carry one too far. */
  private async listen(client: EventStoreDBClient, signal: AbortSignal): Promise<void> {
    const filter = streamNameFilter({ prefixes: [this.prefix] });
    const subscription = client.subscribeToAll({ ...ON_LEADER, fromPosition: 'end', filter });
    const heard = (): void => this.watchers.announceListening();
    subscription.on('confirmation', heard);
    subscription.on('data', ({ event }: AllStreamResolvedEvent) => this.watchers.announce(event!.position.commit));
    subscription.on('error', () => undefined);
    // A node can freeze without a word. The readers whom this wakes then find out, and move to another.
    const heartbeat = setInterval(heard, this.connection.address.deadlineMs);
    try {
      await once(subscription, 'end', { signal });
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      clearInterval(heartbeat);
      subscription.unsubscribe().catch(() => undefined);
    }
  }

  private isOurs({ streamId, type }: RecordedEvent): boolean {
    return streamId.startsWith(this.prefix) && !type.startsWith('$');
  }

  /** Whatever is in the stream becomes a row, so that an event that somebody else put there fails its checks. */
  private rowOf({ streamId, revision, data, metadata }: RecordedEvent): EventRow {
    const member = (name: keyof EventRow): string => {
      const value = (metadata as Record<string, unknown> | null | undefined)?.[name];
      return typeof value === 'string' ? value : '';
    };
    return {
      workspace: member('workspace'),
      stream: streamId.slice(this.prefix.length),
      seq: Number(revision) + 1,
      envelope: member('envelope'),
      keyId: member('keyId'),
      mac: member('mac'),
      salt: member('salt'),
      payload: ArrayBuffer.isView(data) ? Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString() : '',
    };
  }
}

/** The payload goes as bytes: the client parses what is marked as JSON, and the exact text would be lost. */
function eventOf({ id, type, payload, workspace, envelope, keyId, mac, salt }: NewEventRow): EventData {
  return binaryEvent({ id, type, data: Buffer.from(payload), metadata: { workspace, envelope, keyId, mac, salt } });
}
