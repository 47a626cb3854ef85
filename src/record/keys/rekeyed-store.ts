import { hash } from 'node:crypto';
import type pg from 'pg';
import type { StreamRef } from '../../domain/log/event.js';
import { rowsOf } from '../database/pool.js';
import type { Append, Appended, EventRow, EventStore, Position, RowPage, Wake } from '../store/event-store.js';
import type { Keyring } from './keyring.js';

/** Events never change, so the MACs that a recovery gives them under a new key are kept beside them, and put in here. */
export class RekeyedStore implements EventStore {
  constructor(
    private readonly store: EventStore,
    private readonly keyring: Keyring,
    private readonly pool: pg.Pool,
  ) {}

  get appendBytes(): number {
    return this.store.appendBytes;
  }

  identity(): Promise<string> {
    return this.store.identity();
  }

  append(rows: Append): Promise<Appended> {
    return this.store.append(rows);
  }

  async read(ref: StreamRef, after: number, limit: number): Promise<readonly EventRow[]> {
    return this.rekeyed(await this.store.read(ref, after, limit));
  }

  async readAll(after: Position, limit: number): Promise<RowPage> {
    const { rows, position } = await this.store.readAll(after, limit);
    return { rows: await this.rekeyed(rows), position };
  }

  head(): Promise<Position> {
    return this.store.head();
  }

  watch(wake: Wake): () => void {
    return this.store.watch(wake);
  }

  close(): Promise<void> {
    return this.store.close();
  }

  async rekeyed(rows: readonly EventRow[]): Promise<readonly EventRow[]> {
    if (rows.every(({ keyId }) => this.keyring.has(keyId))) return rows;
    const hashes = rows.map(({ envelope }) => hash('sha256', envelope));
    const found = await rowsOf<{ hash: string; keyId: string; mac: string }>(
      this.pool,
      'select hash, key_id as "keyId", mac from recovered_macs where hash = any($1)',
      [hashes],
    );
    const macs = new Map(found.map(({ hash, ...mac }) => [hash, mac]));
    return rows.map((row, index) => (this.keyring.has(row.keyId) ? row : { ...row, ...macs.get(hashes[index]!) }));
  }
}
