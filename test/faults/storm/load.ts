import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../support/eventually.js';

const OPEN = { action: 'Open "/?run={{name}}"' };
/** The shop never refunds, so a test that expects a refund must never pass. */
const TESTS = [
  { mayPass: true, step: { action: 'Click "Pay"', expected: 'The page shows "Paid"' } },
  { mayPass: true, step: { action: 'Settle the bill somehow', expected: 'The bill looks settled' } },
  { mayPass: false, step: { action: 'Click "Pay"', expected: 'The page shows "Refunded"' } },
  { mayPass: false, step: { action: 'Settle the bill somehow', expected: 'A refund seems to be on its way' } },
];

/** Sends a mutation to one server after another until it is acknowledged, as a careful client would. */
function insist(world, name, input, selection) {
  const type = `${name[0].toUpperCase()}${name.slice(1)}Input!`;
  const query = `mutation ($input: ${type}) { ${name}(input: $input) { ... on ${selection} ... on Refusal { code message } } }`;
  let attempts = 0;
  const attempt = async () => {
    const { data, errors } = await world.nodes[attempts++ % 2].admin.raw(query, { input });
    const problem = errors?.[0] ?? (data[name].code && data[name]);
    if (!problem) return data[name];
    world.refusals.add(`${name}: ${problem.code ?? problem.extensions.code}`);
    throw new Error(problem.message);
  };
  return eventually(attempt, 120_000, 100);
}

const stateOf = (world, id) =>
  eventually(async () => (await world.nodes[0].admin.run(id, 'state')).state, 120_000, 200);

async function stuck({ nodes, worker }, id) {
  const log = await nodes[0].admin.log(id, 'event time');
  const said = [...nodes, worker].map(({ output }) => output.stderr.slice(-2_000));
  return new Error([`The run ${id} is stuck.`, JSON.stringify(log.slice(-10)), ...said].join('\n'));
}

/** Keeps tests and a reporting agent going. `stop` gives all that was acknowledged, once each run has ended. */
export function startLoad(world) {
  const [runs, entries] = [[], []];
  let going = true;
  world.refusals = new Set();

  async function test(worker = null) {
    while (going) {
      const name = `run-${runs.length}`;
      const { mayPass, step } = TESTS[runs.length % TESTS.length];
      const run = { name, mayPass };
      runs.push(run);
      const input = {
        case: { title: `${step.action}, and ${step.expected}`, steps: [OPEN, step] },
        parameters: [{ name: 'name', value: name }],
        ...{ baseUrl: world.shop.url, model: world.model, attended: false, worker, idempotencyKey: name },
      };
      run.id = (await insist(world, 'runStart', input, 'Run { id }')).id;
      for (const began = Date.now(); (await stateOf(world, run.id)) !== 'ENDED'; await sleep(200))
        if (Date.now() - began > 180_000) throw await stuck(world, run.id);
    }
  }

  async function report() {
    const opening = { agent: 'storm', title: 'Reported', idempotencyKey: 'reported' };
    const { id: runId } = await insist(world, 'reportOpen', opening, 'Run { id }');
    for (; going; await sleep(50)) {
      const text = `Entry ${entries.length}`;
      const batch = { runId, offset: entries.length, entries: [{ kind: 'NARRATION', text }] };
      await insist(world, 'reportAppend', batch, 'ReportReceipt { entries }');
      entries.push(text);
    }
    return runId;
  }

  const done = Promise.all([report(), test(), test(), test('storm')]);
  done.catch(() => (going = false));
  return {
    async stop() {
      going = false;
      const [reportId] = await done;
      return { runs, reportId, entries };
    },
  };
}
