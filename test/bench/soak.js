// Prints a server's memory when idle, and each minute under a steady mixed load. Usage: npm run bench:soak [MINUTES]
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { withDeployment } from './support/deployment.js';
import { FIGURE_QUERIES } from './support/governance-queries.js';
import { ENTRY_FIELDS, follow, openRun } from './support/reporting.js';
import { served } from './support/served.js';

const MINUTES = Number(process.argv[2] ?? 15);
const PAGE = '<button onclick="this.textContent = `Paid`">Pay</button>';

await withDeployment(async (deployment) => {
  const app = createServer((_, response) => response.setHeader('content-type', 'text/html').end(PAGE));
  await once(app.listen(0, '127.0.0.1'), 'listening');
  deployment.defer(() => app.close().closeAllConnections());
  const api = await served(deployment);
  const done = { runs: 0, entries: 0 };

  async function print(when) {
    const metrics = await api.metrics();
    const megabytes = (name) => Math.round(new RegExp(`^${name} (\\S+)`, 'm').exec(metrics)[1] / 2 ** 20);
    const [resident, heap] = ['process_resident_memory_bytes', 'nodejs_heap_size_used_bytes'].map(megabytes);
    console.log(`${when}: ${resident} MB resident, ${heap} MB of heap, ${done.runs} runs, ${done.entries} entries`);
  }

  async function test() {
    const steps = [`Open "http://127.0.0.1:${app.address().port}/"`, 'Click "Pay"', 'The page shows "Paid"'];
    await api.ask('mutation ($case: CaseInput) { runStart(input: { case: $case }) { __typename } }', {
      case: { title: 'Pay', steps: steps.map((action) => ({ action })) },
    });
    done.runs++;
    await sleep(3_000);
  }

  async function report() {
    const [run, socket] = [await openRun(api), api.socket()];
    follow(socket, run);
    while (run.entries < 100) await Promise.all([run.append(5), sleep(100)]);
    done.entries += run.entries;
    await api.ask(`{ run(id: "${run.id}") { log(first: 200) { nodes { ${ENTRY_FIELDS} } } } }`);
    await api.ask(`mutation { reportFinish(input: { runId: "${run.id}" }) { __typename } }`);
    await api.ask(Object.values(FIGURE_QUERIES)[0]);
    await socket.dispose();
  }

  await sleep(10_000);
  await print('Idle');
  let going = true;
  const load = Promise.all(
    [test, report].map(async (work) => {
      while (going) await work();
    }),
  );
  for (let minute = 1; minute <= MINUTES; minute++) {
    await Promise.race([sleep(60_000), load]);
    await print(`Minute ${minute}`);
  }
  going = false;
  await load;
});
