// Runs the example tests and prints what each run adds to the stores. Usage: node test/bench/bytes-per-run.js [ROUNDS]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Config } from '../../dist/src/features/platform/config.js';
import { openRecord } from '../../dist/src/record/open-record.js';
import { startExpensesApp } from '../../examples/expenses/server.js';

const SIZES = `
  select case when relname = 'events' then 'eventsTable'
              when relname ~ '_v\\d+$' then 'readModels' else 'treesAndCheckpoints' end as part,
         sum(pg_total_relation_size(relid))::float as bytes
  from pg_stat_user_tables group by 1`;

const env = { ...process.env, TESTIMONY_DATA: await mkdtemp(join(tmpdir(), 'testimony-size-')) };
const record = await openRecord(new Config({ TESTIMONY_DATA: env.TESTIMONY_DATA }));

async function runExamples() {
  const app = await startExpensesApp({ port: 0 });
  const command = ['dist/bin/testimony.js', 'run', 'examples/tests', '--base-url', app.url];
  const options = {
    env: { ...env, DATABASE_URL: '', EVENTSTORE_URL: '', AZURE_BLOB_URL: '' },
    stdio: ['ignore', 2, 2],
  };
  await once(spawn(process.execPath, command, options), 'close');
  await app.close();
}

async function tableSizes() {
  await record.pool.query('vacuum full');
  return Object.fromEntries((await record.pool.query(SIZES)).rows.map(({ part, bytes }) => [part, bytes]));
}

try {
  // The first round also stores the cases, and gives each table its first pages.
  await runExamples();
  const [before, start] = [await tableSizes(), await record.store.head()];
  for (let round = 0; round < Number(process.argv[2] ?? 4); round++) await runExamples();
  const totals = { events: 0, eventBytes: 0, frames: 0, frameBytes: 0 };
  for (const [part, bytes] of Object.entries(await tableSizes())) totals[part] = bytes - before[part];
  const [runs, seen] = [new Set(), new Set()];
  for (const { workspace, stream, envelope, keyId, mac, salt, payload } of (await record.store.readAll(start, 1e6))
    .rows) {
    if (stream.startsWith('run-')) runs.add(stream);
    totals.events += 1;
    totals.eventBytes += Buffer.byteLength(
      stream + JSON.stringify({ workspace, envelope, keyId, mac, salt }) + payload,
    );
    // Counted for each run that names it, as if no two runs ever saw the same screen.
    for (const hash of JSON.parse(envelope).blobs) {
      if (seen.has(stream + hash)) continue;
      seen.add(stream + hash);
      totals.frames += 1;
      totals.frameBytes += (await record.blobs.get(workspace, hash)).length;
    }
  }
  const perRun = Object.entries(totals).map(([name, total]) => [name, Number((total / runs.size).toFixed(1))]);
  console.log(JSON.stringify({ runs: runs.size, perRun: Object.fromEntries(perRun) }, null, 2));
} finally {
  await record.close();
  await rm(env.TESTIMONY_DATA, { recursive: true });
}
