// In a process of its own, because Emmett changes the driver's global type parsers.
import { getPostgreSQLEventStore } from '@event-driven-io/emmett-postgresql';
import pg from 'pg';
import { appendLoad } from '../support/append-load.js';
import { connectionStringOf } from '../support/peer-process.js';

const { connection, poolSize } = JSON.parse(process.argv[2]);
const connectionString = connectionStringOf(connection);

async function connectionOptions() {
  if (poolSize) return { pool: new pg.Pool({ connectionString, max: poolSize, idleTimeoutMillis: 0 }) };
  const client = new pg.Client({ connectionString });
  await client.connect();
  return { client };
}

const store = getPostgreSQLEventStore(connectionString, {
  connectionOptions: await connectionOptions(),
  schema: { autoMigration: 'None' },
});
await store.schema.migrate();

function openStream(name) {
  let expectedStreamVersion = 0n;
  return async (events) => {
    const result = await store.appendToStream(name, events, { expectedStreamVersion });
    expectedStreamVersion = result.nextExpectedStreamVersion;
  };
}

process.on('message', async (load) => process.send(await appendLoad(load, openStream)));
process.on('disconnect', () => process.exit());
process.send('ready');
