// Measures every row in rows/ beside its peer. A row with `count` takes no time, so it is run once.
// Usage: npm run bench -- [--quick] [--json] [ROW…]
import { readdir } from 'node:fs/promises';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { flushTime } from './support/flush-time.js';
import { measure } from './support/measure.js';
import { withDeployment } from './support/deployment.js';

const { values: options, positionals: chosen } = parseArgs({
  options: { quick: { type: 'boolean' }, json: { type: 'boolean' } },
  allowPositionals: true,
});
const effort = options.quick ? { quick: true, rounds: 3, seconds: 0.5 } : { quick: false, rounds: 7, seconds: 2 };

const available = (await readdir(new URL('rows', import.meta.url))).map((file) => file.replace(/\.js$/, '')).sort();
const unknown = chosen.find((name) => !available.includes(name));
if (unknown) {
  console.error(`There is no row ${unknown}. The rows are ${available.join(', ')}.`);
  process.exit(2);
}

const machine = await withDeployment(async ({ record, dataDir }) => ({
  processor: `${availableParallelism()} × ${cpus()[0].model}`,
  node: process.version,
  postgres: (await record.pool.query('show server_version')).rows[0].server_version,
  flushMs: flushTime(dataDir),
}));

const rows = [];
for (const name of chosen.length > 0 ? chosen : available) {
  console.error(`Measuring ${name}, ${Math.round(process.uptime())} s in`);
  const { default: row } = await import(`./rows/${name}.js`);
  rows.push({
    name,
    ...(await withDeployment((deployment) =>
      row.count ? row.count(deployment, options) : measure(row, { ...deployment, ...effort }),
    )),
  });
}

if (options.json) console.log(JSON.stringify({ ...machine, ...effort, rows }, null, 2));
else printTable();

function printTable() {
  const round = (figure) => Number(figure.toPrecision(3));
  console.log(`${machine.processor}, Node ${machine.node}, PostgreSQL ${machine.postgres}`);
  console.log(`The disk flushes in ${round(machine.flushMs)} ms. Medians of ${effort.rounds} interleaved rounds:`);
  const lines = rows.map(({ name, unit, ours, peer, beside, ratio, target }) => [
    name,
    { unit, ours: round(ours), peer: round(peer), beside, ratio: round(ratio), target, met: ratio >= target },
  ]);
  console.table(Object.fromEntries(lines));
  for (const { name, notes = [] } of rows) for (const note of notes) console.log(`${name}, ${note}`);
}
