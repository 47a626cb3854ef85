import type pg from 'pg';
import type { StreamRef } from '../../domain/log/event.js';
import { createPool, explainOutage } from '../database/pool.js';
import { listenForAppends } from './append-listener.js';
import {
  RevisionConflict,
  type Append,
  type Appended,
  type EventRow,
  type EventStore,
  type Position,
  type RowPage,
  type Wake,
} from './event-store.js';
import { GroupCommit, GROUPS_IN_FLIGHT, type GroupOutcome } from './group-commit.js';
import { PreparedCall } from './prepared-call.js';
import { Watchers } from './watchers.js';

/** A database has only one log of its own. */
export const POSTGRES_IDENTITY = 'postgres';

const QUERY_TIMEOUT_MS = 10_000;
const READERS = 4;

const COLUMNS = 'seq, envelope, key_id, mac, salt, payload';
const STATEMENTS = {
  append: 'select append_events($1, $2)',
  read: `select ${COLUMNS} from events where stream = $1 and workspace = $2 and seq > $3::bigint order by seq limit $4`,
  read_all: `select ${COLUMNS}, workspace, stream, position from events where position > $1 order by position limit $2`,
  head: 'select coalesce(max(position), 0) from events',
};
const PREPARE = Object.entries(STATEMENTS).map(([name, text]) => `prepare ${name} as ${text}`);

// Whatever the server's defaults, a commit waits for the disk and append_events gets a new snapshot for each statement.
// Plans are made once, and one made while the table was small must not scan it when it is large.
const SESSION_SETTINGS = `
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off';
  set default_transaction_isolation = 'read committed';
  set plan_cache_mode = force_generic_plan;
  set enable_seqscan = off;
  set enable_bitmapscan = off;
  set jit = off`;

export class PostgresStore implements EventStore {
  readonly appendBytes = Infinity;
  // Pools of its own, so that no slow query elsewhere can hold up an append or a live reader.
  private readonly writers: pg.Pool;
  private readonly readers: pg.Pool;
  private readonly watchers: Watchers;
  private readonly groups = new GroupCommit((appends) => this.commit(appends));

  constructor(connection: pg.PoolConfig) {
    const config: pg.PoolConfig = {
      ...connection,
      query_timeout: QUERY_TIMEOUT_MS,
      min: 1,
      // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool awaits it, though its type says void
      onConnect: (client) => client.query([SESSION_SETTINGS, ...PREPARE].join(';')),
    };
    this.writers = createPool({ ...config, max: GROUPS_IN_FLIGHT });
    this.readers = createPool({ ...config, max: READERS });
    this.watchers = new Watchers((watchers, signal) => listenForAppends(connection, watchers, signal));
  }

  identity(): Promise<string> {
    return Promise.resolve(POSTGRES_IDENTITY);
  }

  async append(rows: Append): Promise<Appended> {
    const { stream, seq } = rows[0];
    const { head, ends } = await this.groups.submit(rows);
    const position = ends.get(stream);
    if (position !== undefined) return { position, after: position - BigInt(rows.length) };
    if (!(await this.holds(rows))) throw new RevisionConflict(stream, seq - 1);
    return { position: head, after: null };
  }

  async read({ workspace, stream }: StreamRef, after: number, limit: number): Promise<EventRow[]> {
    const rows = await call(this.readers, 'read', [stream, workspace, String(after), String(limit)]);
    return rows.map((fields) => rowOf(fields, workspace, stream));
  }

  async readAll(after: Position, limit: number): Promise<RowPage> {
    const rows = await call(this.readers, 'read_all', [String(after), String(limit)]);
    return {
      rows: rows.map((fields) => rowOf(fields, fields[6]!, fields[7]!)),
      position: BigInt(rows.at(-1)?.[8] ?? after),
    };
  }

  async head(): Promise<Position> {
    return BigInt((await call(this.readers, 'head', []))[0]![0]!);
  }

  watch(wake: Wake): () => void {
    return this.watchers.watch(wake);
  }

  async close(): Promise<void> {
    await this.groups.drain();
    await Promise.all([this.watchers.close(), this.writers.end(), this.readers.end()]);
  }

  /** One statement, and so one transaction: a process that freezes cannot be left holding the log's lock. */
  private async commit(appends: readonly Append[]): Promise<GroupOutcome> {
    const lines: string[] = [];
    for (const rows of appends) for (const row of rows) lines.push(lineOf(row));
    const [result] = await call(this.writers, 'append', [String(lines.length), lines.join('\x1f')]);
    const [position, ...refused] = result![0]!.split(' ');
    const head = BigInt(position!);
    this.watchers.announce(head);
    // Positions have no gaps, and go to the lines in their order.
    const ends = new Map<string, Position>();
    let end = head;
    for (const rows of appends.toReversed()) {
      if (refused.includes(rows[0].stream)) continue;
      ends.set(rows[0].stream, end);
      end -= BigInt(rows.length);
    }
    return { head, ends };
  }

  /** An envelope holds its event's id, so equal envelopes mean that this very append was committed before. */
  private async holds(rows: Append): Promise<boolean> {
    const stored = await this.read(rows[0], rows[0].seq - 1, rows.length);
    return rows.every((row, index) => row.envelope === stored[index]?.envelope);
  }
}

/** Rows travel as one text, which costs far less to build and to take apart than arrays of quoted JSON. */
function lineOf({ seq, stream, workspace, keyId, mac, salt, envelope, payload }: EventRow): string {
  return `${seq}\x1f${stream}\x1f${workspace}\x1f${keyId}\x1f${mac}\x1f${salt}\x1f${envelope}\x1f${payload}`;
}

function rowOf([seq, envelope, keyId, mac, salt, payload]: string[], workspace: string, stream: string): EventRow {
  return { workspace, stream, seq: Number(seq), envelope, keyId, mac, salt, payload } as EventRow;
}

function call(pool: pg.Pool, name: keyof typeof STATEMENTS, values: string[]): Promise<string[][]> {
  if (pool.ending) return Promise.reject(new Error('The record is closed.'));
  // The pool resolves with what the call hands to its callback, which its types do not say.
  const rows = pool.query(new PreparedCall(name, values)) as unknown as Promise<string[][]>;
  return rows.catch((error: unknown) => Promise.reject(explainOutage(error) as Error));
}
