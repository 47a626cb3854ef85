import { type EntityManager, Table } from 'typeorm';
import { cutOffAfter } from '../database/stalls.js';
import { type Position, START } from '../store/event-store.js';
import type { Projection } from './projection.js';

export function tablesOf(db: EntityManager, { entities }: Projection): string[] {
  return entities.map((entity) => db.dataSource.getMetadata(entity).tableName);
}

/**
 * A temporary table hides its namesake from this connection alone, until its transaction ends, so a projection needs no
 * other code to fill it. Gives the schema of the hidden ones.
 */
export async function shadowTables(db: EntityManager, projections: readonly Projection[]): Promise<string> {
  const [{ schema }] = await db.query<[{ schema: string }]>('select quote_ident(current_schema()) as schema');
  for (const table of projections.flatMap((projection) => tablesOf(db, projection)))
    await db.query(`create temp table ${table} (like ${table} including all) on commit drop`);
  return schema;
}

export async function storedPosition(db: EntityManager, { name, version }: Projection): Promise<Position> {
  const [row] = await db.query<{ position: string }[]>(
    'select position from projection_positions where name = $1 and version = $2',
    [name, version],
  );
  return BigInt(row?.position ?? START);
}

/** Whoever holds this lock owns the projection, in whichever process, until the transaction ends or stalls. */
export async function lockPosition(db: EntityManager, projection: Projection, stallMs: number): Promise<Position> {
  await db.query(cutOffAfter(stallMs));
  // Writing the row locks it, although the position stays where it is.
  return passOver(db, projection, START, START);
}

export async function savePosition(
  db: EntityManager,
  { name, version }: Projection,
  position: Position,
): Promise<void> {
  await db.query('update projection_positions set position = $3 where name = $1 and version = $2', [
    name,
    version,
    position,
  ]);
}

/** Moves a position past events that change no row, unless another process has moved it. Gives where it stands. */
export async function passOver(
  db: EntityManager,
  { name, version }: Projection,
  from: Position,
  to: Position,
): Promise<Position> {
  const [row] = await db.query<{ position: string }[]>(
    `insert into projection_positions as kept values ($1, $2, $5)
     on conflict (name, version) do update set position = case kept.position when $3 then $4 else kept.position end
     returning position`,
    [name, version, from, to, START],
  );
  return BigInt(row!.position);
}

async function hasTables(db: EntityManager, projection: Projection): Promise<boolean> {
  const missing = await db.query<unknown[]>('select from unnest($1::text[]) name where to_regclass(name) is null', [
    tablesOf(db, projection),
  ]);
  return missing.length === 0;
}

/** A projection that lacks a table, being new or having been dropped, starts again from the first event. */
export async function ensureTables(outside: EntityManager, projection: Projection, stallMs: number): Promise<void> {
  if (await hasTables(outside, projection)) return;
  await outside.transaction(async (db) => {
    await lockPosition(db, projection, stallMs);
    if (await hasTables(db, projection)) return;
    await db.query(`drop table if exists ${tablesOf(db, projection).join()}`);
    for (const entity of projection.entities) {
      await db.queryRunner!.createTable(Table.create(db.dataSource.getMetadata(entity), db.dataSource.driver));
    }
    await savePosition(db, projection, START);
  });
}

export async function dropOlderVersions(db: EntityManager, projection: Projection): Promise<void> {
  const { name, version } = projection;
  for (let older = 1; older < version; older++) {
    const tables = tablesOf(db, projection).map((table) => table.replace(/\d+$/, String(older)));
    await db.query(`drop table if exists ${tables.join()}`);
  }
  await db.query('delete from projection_positions where name = $1 and version < $2', [name, version]);
}
