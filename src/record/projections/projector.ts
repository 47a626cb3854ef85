import type pg from 'pg';
import { DataSource, type EntityManager } from 'typeorm';
import { Refusal } from '../../domain/common/refusal.js';
import type { EventLog } from '../log/event-log.js';
import { PAGE } from '../log/log-page.js';
import { type Position, START } from '../store/event-store.js';
import {
  dropOlderVersions,
  ensureTables,
  lockPosition,
  passOver,
  savePosition,
  shadowTables,
  storedPosition,
  tablesOf,
} from './projection-tables.js';
import { applyPage, partFor, type Projection } from './projection.js';
import { explainQueryError } from './query-errors.js';

const QUERY_PATIENCE_MS = 10_000;

interface Progress {
  position: Position;
  advancing: Promise<void> | null;
}

/** Keeps the read models up with the log. Any process may do so: the lock on a position lets one in at a time. */
export class Projector {
  private readonly progress: Map<Projection, Progress>;
  /** Whether a query waits however long it takes, as a command's may: it has to catch up before it exits. */
  isPatient = false;

  private constructor(
    private readonly source: DataSource,
    private readonly log: EventLog,
    readonly projections: readonly Projection[],
    private readonly stallMs: number,
  ) {
    this.progress = new Map(projections.map((projection) => [projection, { position: START, advancing: null }]));
  }

  /** A process that is silent for `stallMs` while it holds a projection loses it. */
  static async open(
    connection: pg.PoolConfig,
    log: EventLog,
    projections: readonly Projection[],
    stallMs = QUERY_PATIENCE_MS,
  ): Promise<Projector> {
    const source = await new DataSource({
      type: 'postgres',
      extra: { connectionTimeoutMillis: QUERY_PATIENCE_MS, ...connection },
      entities: projections.flatMap(({ entities }) => entities),
      installExtensions: false,
      poolErrorHandler: () => undefined,
    }).initialize();
    for (const projection of projections) await ensureTables(source.manager, projection, stallMs);
    return new Projector(source, log, projections, stallMs);
  }

  /** The read models, however far behind they are. */
  get asTheyStand(): EntityManager {
    return this.source.manager;
  }

  positionOf(projection: Projection): Promise<Position> {
    return storedPosition(this.source.manager, projection);
  }

  /** The read models, once this one holds everything that was appended before the call, on any node. */
  async read(projection: Projection): Promise<EntityManager> {
    let timer: NodeJS.Timeout | undefined;
    const tooLong = new Promise<never>((_, reject) => {
      const message = `The ${projection.name} read model is still catching up with the record. Try again shortly.`;
      if (!this.isPatient) timer = setTimeout(() => reject(new Refusal('UNAVAILABLE', message)), QUERY_PATIENCE_MS);
    });
    await Promise.race([this.catchUp([projection]), tooLong]).finally(() => clearTimeout(timer));
    return this.source.manager;
  }

  async catchUp(projections = this.projections): Promise<void> {
    const head = await this.log.head();
    await Promise.all(projections.map((projection) => this.reach(projection, head)));
  }

  /** Reads the log once for all. Queries go on reading the old rows until the new ones are complete. */
  async rebuild(): Promise<void> {
    const { projections } = this;
    for (const projection of projections) await ensureTables(this.source.manager, projection, this.stallMs);
    await this.source.transaction(async (db) => {
      const schema = await shadowTables(db, projections);
      const nearlyAll = await this.applyFrom(db, projections, START);
      for (const projection of projections) {
        await lockPosition(db, projection, this.stallMs);
        await savePosition(db, projection, await this.applyFrom(db, [projection], nearlyAll));
        for (const table of tablesOf(db, projection))
          await db.query(
            `delete from ${schema}.${table}; insert into ${schema}.${table} select * from pg_temp.${table}`,
          );
        await dropOlderVersions(db, projection);
      }
    });
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.progress.values()].flatMap(({ advancing }) => advancing ?? []));
    await this.source.destroy();
  }

  private async reach(projection: Projection, head: Position): Promise<void> {
    const progress = this.progress.get(projection)!;
    while (progress.position < head) {
      progress.advancing ??= this.advance(projection, progress.position)
        .then((position) => void (progress.position = position))
        .catch((error: unknown) => Promise.reject(explainQueryError(error) as Error))
        .finally(() => (progress.advancing = null));
      await progress.advancing;
    }
  }

  /** The page is read before the lock is taken, so that a slow log never looks like a stalled process. */
  private async advance(projection: Projection, from: Position): Promise<Position> {
    const stored = from === START ? await this.positionOf(projection) : from;
    if (stored !== from) return stored;
    const page = await this.log.recent.after(from);
    const part = partFor(projection, page);
    if (!part) return passOver(this.source.manager, projection, from, page.position);
    return this.source.transaction(async (db) => {
      const locked = await lockPosition(db, projection, this.stallMs);
      if (locked !== from) return locked;
      await projection.apply(part, db);
      await savePosition(db, projection, page.position);
      return page.position;
    });
  }

  private async applyFrom(db: EntityManager, projections: readonly Projection[], from: Position): Promise<Position> {
    const head = await this.log.head();
    let position = from;
    while (position < head) {
      const page = await this.log.readAll(position, PAGE);
      for (const projection of projections) await applyPage(projection, page, db);
      position = page.position;
    }
    return position;
  }
}
