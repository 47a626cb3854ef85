import pg from 'pg';
import { messageOf, Refusal } from '../../domain/common/refusal.js';

export const CONNECT_TIMEOUT_MS = 5_000;

/** Advisory lock keys; append_events takes the one that ends in 00. The high bytes keep clear of other programs. */
export const LOCKS = {
  migrations: 0x54455354_01,
  clusterUsers: 0x54455354_02,
  sealer: 0x54455354_10,
  erasure: 0x54455354_11,
  storeCopy: 0x54455354_30,
  sessionRenewal: 0x54455354_50,
} as const;

// Connection, rollback, lack of resources, shutdown, failing disk, a primary that has become a standby,
// and a transaction that was cut off for stalling.
const PASSING_STATES = /^(08|40|53|57|58|25006|25P03)/;

/** A broken connection also fails its query, which is where the error is handled. Unheard, it ends the process. */
function ignore(): void {}

export function createPool(config: pg.PoolConfig): pg.Pool {
  return new pg.Pool({ connectionTimeoutMillis: CONNECT_TIMEOUT_MS, keepAlive: true, ...config })
    .on('error', ignore)
    .on('connect', (client) => client.on('error', ignore));
}

export function createClient(config: pg.ClientConfig): pg.Client {
  return new pg.Client({ connectionTimeoutMillis: CONNECT_TIMEOUT_MS, keepAlive: true, ...config }).on('error', ignore);
}

/** Turns a driver's error into Refusal UNAVAILABLE if trying again may help, and leaves it alone otherwise. */
export function explainOutage(error: unknown): unknown {
  if (error instanceof Refusal) return error;
  if (error instanceof pg.DatabaseError && !PASSING_STATES.test(error.code ?? '')) return error;
  const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  return new Refusal('UNAVAILABLE', `The database is not available (${cause}). Check that it is up, then try again.`, {
    cause: error,
  });
}

/** A statement's rows, with an outage told as one. */
export async function rowsOf<Row extends pg.QueryResultRow>(
  db: Pick<pg.Pool, 'query'>,
  query: string | pg.QueryConfig,
  values?: unknown[],
): Promise<Row[]> {
  try {
    return (await db.query<Row>(query, values)).rows;
  } catch (error) {
    throw explainOutage(error);
  }
}
