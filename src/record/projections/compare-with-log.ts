import type { EntityManager, EntityMetadata } from 'typeorm';
import { DEPLOYMENT_STREAM } from '../../domain/access/access-events.js';
import type { StreamRef } from '../../domain/log/event.js';
import type { EventLog } from '../log/event-log.js';
import { type LogPage, PAGE } from '../log/log-page.js';
import { type Position, START } from '../store/event-store.js';
import { shadowTables, storedPosition } from './projection-tables.js';
import { applyPage, type Projection } from './projection.js';

const MOST_OF_A_TABLE = 20;

/** A row that is not as the log gives it. */
export interface Difference {
  readonly table: string;
  readonly key: string;
  readonly kind: 'missing' | 'invented' | 'altered';
  /** The first that differs. */
  readonly column: string;
}

/** Applies the events after `from`, up to exactly `to`. Positions are opaque, so a page that overshoots is halved. */
async function applyBetween(
  log: EventLog,
  from: Position,
  to: Position,
  apply: (page: LogPage) => Promise<void>,
): Promise<void> {
  for (let position = from, limit = PAGE; position < to && limit > 0;) {
    const page = await log.readAll(position, limit);
    if (page.position === position) return;
    if (page.position > to) limit >>= 1;
    else {
      await apply(page);
      position = page.position;
    }
  }
}

function differencesIn(
  db: EntityManager,
  schema: string,
  metadata: EntityMetadata,
  workspace: string | null,
): Promise<Difference[]> {
  const { tableName: table, columns, primaryColumns } = metadata;
  const keys = primaryColumns.map(({ databaseName }) => `"${databaseName}"`);
  // A table that does not name the workspace is narrowed to what the workspace's rows begin with, such as their runs.
  const isOwn = columns.some(({ databaseName }) => databaseName === 'workspace')
    ? 'workspace::text = $1'
    : `${keys[0]} in (select ${keys[0]} from pg_temp.${table})`;
  const side = (place: string): string =>
    `(select *, true as present from ${place}.${table} where $1::text is null or ${isOwn})`;
  const differing = columns.map(
    ({ databaseName: name }) => `when stored."${name}"::text is distinct from built."${name}"::text then '${name}'`,
  );
  return db.query(
    `select * from (
       select '${table}' as "table", concat_ws(' ', ${keys.join()}) as key, case ${differing.join(' ')} end as "column",
         case when stored.present is null then 'missing' when built.present is null then 'invented' else 'altered' end as kind
       from ${side(schema)} stored full join ${side('pg_temp')} built using (${keys.join()})
     ) compared where "column" is not null limit ${MOST_OF_A_TABLE}`,
    [workspace],
  );
}

/**
 * Builds the read models again beside the stored ones, and compares them: all rows, or one workspace's. It works in one
 * snapshot, as far as each had got in that, so it holds no lock and appends may go on.
 */
export function compareWithLog(
  outside: EntityManager,
  log: EventLog,
  projections: readonly Projection[],
  workspace: string | null,
): Promise<Difference[]> {
  const matters = (ref: StreamRef): boolean =>
    workspace === null || ref.workspace === workspace || ref.workspace === DEPLOYMENT_STREAM.workspace;
  return outside.transaction('REPEATABLE READ', async (db) => {
    const behind: { projection: Projection; position: Position }[] = [];
    for (const projection of projections) behind.push({ projection, position: await storedPosition(db, projection) });
    behind.sort((a, b) => Number(a.position - b.position));
    const schema = await shadowTables(db, projections);
    for (let from = START; behind.length > 0; from = behind.shift()!.position) {
      await applyBetween(log, from, behind[0]!.position, async ({ events, damaged, position }) => {
        const page = { events: events.filter(matters), damaged: damaged.filter(matters), position };
        for (const { projection } of behind) await applyPage(projection, page, db);
      });
    }
    const differences: Difference[] = [];
    for (const entity of projections.flatMap(({ entities }) => entities))
      differences.push(...(await differencesIn(db, schema, db.dataSource.getMetadata(entity), workspace)));
    return differences;
  });
}
