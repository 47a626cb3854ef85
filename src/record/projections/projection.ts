import type { EntityManager, ObjectType } from 'typeorm';
import type { Recorded } from '../../domain/log/event.js';
import type { LogPage } from '../log/log-page.js';

/** A read model. It depends on the log alone and causes no effect outside its tables, so it can always be rebuilt. */
export interface Projection {
  readonly name: string;
  /** Raise it when the rows change. Each table's name ends in `_v` and this number, so that versions stand side by side. */
  readonly version: number;
  readonly entities: readonly ObjectType<object>[];
  /** `apply` is given only these events, and is not called for a page with none of them and no damage. */
  takes(event: Recorded): boolean;
  apply(page: LogPage, db: EntityManager): Promise<void>;
}

/** Null when the page leaves the projection's rows as they are. */
export function partFor(projection: Projection, page: LogPage): LogPage | null {
  const events = page.events.filter((event) => projection.takes(event));
  return events.length + page.damaged.length > 0 ? { ...page, events } : null;
}

export async function applyPage(projection: Projection, page: LogPage, db: EntityManager): Promise<void> {
  const part = partFor(projection, page);
  if (part) await projection.apply(part, db);
}

/** PostgreSQL's text holds neither NUL nor half a surrogate pair. Exact text belongs in a `simple-json` column. */
export function storable(text: string): string {
  return text.replaceAll('\0', '\uFFFD').toWellFormed();
}

/** The same characters as JSON spells them, after any escaped backslashes. */
const UNSTORABLE_ESCAPE = /(?<!\\)((?:\\\\)*)\\u(?:0000|d[89a-f]..)/g;

/** Writes any number of rows in one statement, which TypeORM's own `upsert` cannot. */
export async function saveRows<Row extends object>(
  db: EntityManager,
  entity: ObjectType<Row>,
  rows: readonly Row[],
): Promise<void> {
  if (rows.length === 0) return;
  const { tableName, columns, primaryColumns } = db.dataSource.getMetadata(entity);
  const names = (list: typeof columns, prefix = ''): string => list.map((c) => `${prefix}"${c.databaseName}"`).join();
  const values = rows.map((row) => {
    const value: Record<string, unknown> = {};
    for (const { databaseName, propertyName, type } of columns) {
      const given = row[propertyName as keyof Row];
      value[databaseName] = type === 'simple-json' ? JSON.stringify(given) : given;
    }
    return value;
  });
  await db.query(
    `insert into ${tableName} select * from json_populate_recordset(null::${tableName}, $1)
     on conflict (${names(primaryColumns)}) do update set (${names(columns)}) = row(${names(columns, 'excluded.')})`,
    [JSON.stringify(values).replace(UNSTORABLE_ESCAPE, '$1\uFFFD')],
  );
}

/** Those of the rows that exist, by id. TypeORM's own `findBy` takes several times as long to build them. */
export async function loadRows<Row extends { id: string }>(
  db: EntityManager,
  entity: ObjectType<Row>,
  ids: readonly (string | null)[],
): Promise<Map<string, Row>> {
  const { tableName, columns } = db.dataSource.getMetadata(entity);
  const rows = await db.query<Record<string, string>[]>(`select * from ${tableName} where id = any($1)`, [
    [...new Set(ids)],
  ]);
  for (const { databaseName } of columns.filter(({ type }) => type === 'simple-json'))
    for (const row of rows) row[databaseName] = JSON.parse(row[databaseName]!) as string;
  return new Map(rows.map((row) => [row.id!, row as unknown as Row]));
}
