import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { startExpensesApp } from '../../examples/expenses/server.js';
import { startProvider } from '../stand-ins/provider.js';
import { newDeployment, servePages } from '../support/deployment.js';
import { mutate } from '../support/mutate.js';

const SECRET = 'Key-of-the-ledger-4417';
const PRICES = { tiny: '0.1', small: '1', large: '10' };

let deployment, server, app, ledger, provider;
const received = [];

const cli = (...args) =>
  deployment.cli([...args, '--server', server.url], { env: { TESTIMONY_TOKEN: server.admin.token } });
const read = (name) => readFile(join(deployment.folder, name), 'utf8');
const actionsOf = ({ json }) => Object.fromEntries(json.scenarios.map(({ id, action }) => [id, action]));
async function filesIn(folder) {
  const names = await readdir(join(deployment.folder, folder));
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await read(join(folder, name))])));
}

beforeAll(async () => {
  app = await startExpensesApp();
  const answering = (body) => async (request, response) => {
    received.push({
      method: request.method,
      key: request.headers['x-key'],
      body: await json(request).catch(() => null),
    });
    response.end(JSON.stringify(body()));
  };
  ledger = await servePages({
    '/account': answering(() => ({
      balance: ledger.balance,
      iban: 'DE89370400440532013000',
      code: SECRET,
      note: `Sent with ${SECRET.slice(0, -3)}`,
    })),
    '/pay': answering(() => ({ paid: true })),
  });
  ledger.balance = 250;
  // Any model can greet, but the tiny one leaves the amount out of a summary.
  provider = await startProvider('chat', {
    write: ({ model, instruction }) => ({
      text: /CEL/.test(instruction) ? '{"input.code": "AB-1234"}' : model === 'tiny' ? 'Hello' : instruction,
    }),
    judge: ({ text }) => ({ finding: /"summary":"Sum up 100/.test(text.split('"values"')[1]) ? 'met' : 'notMet' }),
  });
  deployment = await newDeployment({ TESTIMONY_ALLOWED_HOSTS: new URL(ledger.url).host });
  server = await deployment.serve();
  const { admin } = server;
  await admin.ask(`mutation { secretSet(input: { name: "ledger", value: "${SECRET}" }) { __typename } }`);
  const input = { name: 'local', provider: 'CHAT', baseUrl: provider.url, apiKey: provider.key };
  await admin.ask('mutation ($input: ConnectionInput!) { connectionSave(input: $input) { __typename } }', { input });
  for (const [model, usd] of Object.entries(PRICES))
    await admin.ask(
      `mutation { priceSet(model: "local:${model}", price: { input: "${usd}", output: "${usd}" }) { __typename } }`,
    );
});

afterAll(async () => {
  ledger.close();
  await Promise.all([deployment.close(), app.close(), provider.close()]);
});

describe('the example', () => {
  const [FILE, TESTS] = ['example/expense-approval.workflow.yaml', 'test/workflows/expense-approval'];
  const OWN =
    '{"scenario":"Mine", "input":{"amount":3,"category":"Meals"},\n"data":{"policy":[{"body":{"limit":60}}]},"replies":{"pettyCash":["Done"]},"mustNotRun":["approve"]}';
  const COVERED = {
    mine: 'keep',
    'decision-explain': 'covered',
    'route-approve': 'covered',
    'route-pettycash': 'covered',
    'route-signin': 'covered',
    'new-claim': 'covered',
  };
  let source, first, written;

  beforeAll(async () => {
    source = await readFile('examples/workflows/expense-approval.workflow.yaml', 'utf8');
    await deployment.write(FILE, source);
    await deployment.write('example/expenses.app.yaml', await readFile('examples/workflows/expenses.app.yaml'));
    await deployment.write(`${TESTS}/mine.json`, OWN);
    first = await cli('sync', 'example', '--base-url', app.url, '--parallel', '5', '--json');
    written = await filesIn(TESTS);
  });

  it('gets its tests from the first sync, and passes them', async () => {
    expect([first.code, Object.values(actionsOf(first)).sort()]).toEqual([0, [...Array(5).fill('create'), 'keep']]);
    for (const { id, path } of first.json.scenarios)
      expect(first.json.runs.find(({ workflow }) => workflow.test === id)).toMatchObject({
        verdict: 'PASS',
        workflow: { path },
      });
    expect(await read('test-reports/workflows/expense-approval/route-approve/result.md')).toMatch(
      /Node submit, PASSED/,
    );
    expect(await read('test-reports/apps/expenses/suite-result.html')).toMatch(
      /6 of 6 passed[^]*href="..\/..\/workflows\/expense-approval\/mine\/result.html"/,
    );
  });

  it('has its plans and results in the API, with the panel run last, and runs that replay', async () => {
    const { nodes } = await server.admin.ask(
      '{ workflowPlans(latest: true) { nodes { kind scenarios { action run { id startedAt endedAt } } } } }',
    );
    const [[panel], runs] = ['APP', 'WORKFLOW'].map((kind) =>
      nodes.find((plan) => plan.kind === kind).scenarios.map(({ run }) => run),
    );
    expect(runs.filter(({ endedAt }) => endedAt <= panel.startedAt)).toHaveLength(5);
    for (const { id } of runs)
      expect(await server.admin.ask(`{ runReplay(id: "${id}") { outcome } }`)).toEqual({ outcome: 'MATCHES' });
  });

  it('has no byte changed by a second sync', async () => {
    expect(actionsOf(await cli('sync', 'example', '--no-run', '--json'))).toEqual(COVERED);
    expect(await filesIn(TESTS)).toEqual(written);
  });

  it('has only the test of an edited branch fail in a run, and updated by a sync', async () => {
    await deployment.write(FILE, source.replace('< 10', '< 5'));
    const run = await cli('run', `${TESTS}/route-pettycash.json`, '--json');
    expect([run.code, run.json.runs]).toMatchObject([
      1,
      [{ status: 'FAILED', workflow: { diagnosis: { suspect: 'TEST' } } }],
    ]);
    expect(actionsOf(await cli('sync', 'example', '--no-run', '--json'))).toEqual({
      ...COVERED,
      'route-pettycash': 'update',
    });
    expect(await filesIn(TESTS)).toEqual({
      ...written,
      'route-pettycash.json': expect.stringContaining('"amount": 4'),
    });
  });

  it('has the test of a removed branch wait for a person, who can accept its removal', async () => {
    await deployment.write(FILE, source.replace(/.*< 10.*\n/, ''));
    const before = await filesIn(TESTS);
    const synced = await cli('sync', 'example', '--no-run', '--json');
    expect([actionsOf(synced), await filesIn(TESTS)]).toEqual([{ ...COVERED, 'route-pettycash': 'review' }, before]);
    await deployment.write('junit.xml', 'The passes of an earlier sync');
    const gated = await cli('sync', 'example', '--change', 'CHG1', '--junit', 'junit.xml', '--json');
    expect([gated.code, gated.json.error.message]).toEqual([2, expect.stringContaining('Nothing was run')]);
    await expect(read('junit.xml')).rejects.toThrow('ENOENT');
    await cli('sync', 'example', '--no-run', '--accept', 'route-pettycash');
    expect(await filesIn(TESTS)).toEqual({ ...before, 'route-pettycash.json': undefined, 'mine.json': OWN });
  });
});

describe('a likely password', () => {
  it("is made a secret in a sync's setup, and pointed out in a workflow's step", async () => {
    const flow = 'name: enter\nstart: enter\nnodes:\n  enter: { step: Type "In-the-fl0w" into "Password" }';
    await deployment.write('typed/enter.workflow.yaml', flow);
    await deployment.write('test/workflows/enter/setup.md', '1. Type "In-the-s3tup" into "Password"');
    const { stderr } = await cli('sync', 'typed', '--base-url', app.url, '--make-secrets');
    expect(stderr).toMatch(/enter.workflow.yaml seems to hold a password/);
    const { nodes } = await server.admin.ask('{ cases { nodes { path steps { action } } } }');
    expect(nodes.find(({ path }) => path.endsWith('enter/setup.md')).steps[0].action).toContain('{{secret:password');
  });
});

describe('a test that cannot be run', () => {
  const EMPTY = '| ID | Title | Steps |\n|-|-|-|\n| A-1 | Prepare | |\n| A-2 | Look | Reload |\n';

  it('fails a sync when it is a setup, and stands in its suite as not run', async () => {
    await deployment.write(
      'bare/look.workflow.yaml',
      'name: look\nstart: look\nnodes:\n  look: { step: Reload, expect: The page shows "Sign in" }',
    );
    await deployment.write('test/workflows/look/setup.md', EMPTY);
    const { code, json: synced } = await cli('sync', 'bare', '--base-url', app.url, '--json');
    expect([code, synced.suite.verdict, synced.runs.map(({ verdict }) => verdict)]).toEqual([1, 'FAIL', ['PASS']]);
    const { tests } = await server.admin.ask(
      `{ suite(id: "${synced.suite.id}") { tests { nodes { title reason } } } }`,
    );
    expect(tests.nodes).toContainEqual({ title: 'Prepare', reason: expect.stringContaining('setup.md has no steps') });
  });

  it('is named by a sweep that leaves it out', async () => {
    await deployment.write('swept/cases.md', EMPTY);
    // It ends at the unknown layer, once the files are read and before a model is paid.
    const { stderr } = await cli('sweep', 'swept', '--only', 'none');
    expect(stderr).toMatch(/^NOT SWEPT Prepare: swept\/cases.md has no steps for this case/m);
  });
});

describe('a workflow with real services', () => {
  const FLOW = `name: pay
inputs: { amount: number }
start: account
nodes:
  account: { http: { get: /account, headers: { x-key: "{{secret:ledger}}" }, mask: [iban] }, next: route }
  route: { branch: [{ when: input.amount > account.balance }, { else: pay }] }
  pay: { http: { post: /pay, body: { amount: "{{input.amount}}" } } }`;
  const sync = (...args) => cli('sync', 'pay.workflow.yaml', '--base-url', ledger.url, '--json', ...args);

  it('records what it reads, masked, and sends nothing that writes', async () => {
    await deployment.write('pay.workflow.yaml', FLOW);
    expect((await sync('--record', '--no-run')).code).toBe(0);
    expect(received.splice(0)).toEqual([{ method: 'GET', key: SECRET, body: null }]);
    const { input, data } = JSON.parse(await read('test/workflows/pay/route-end.json'));
    expect([input, data.account[0].body]).toEqual([
      { amount: 251 },
      { balance: 250, iban: '[masked]', code: '{{secret:ledger}}', note: 'Sent with {{secret:ledger}}' },
    ]);
  });

  it("writes no test that would copy a secret's value", async () => {
    const flow = `name: literal\nstart: pay\nnodes:\n  pay: { http: { post: /pay, body: { key: ${SECRET} } } }`;
    const { code, stdout, stderr } = await cli(
      'sync',
      await deployment.write('literal.workflow.yaml', flow),
      '--no-run',
    );
    expect([code, stderr]).toEqual([2, expect.stringContaining('Put {{secret:ledger}} in its place')]);
    expect(stdout + stderr).not.toContain(SECRET);
    expect(await readdir(join(deployment.folder, 'test/workflows'))).not.toContain('literal');
  });

  it('lists what differs live, keeps no secret, and writes only when that is asked for', async () => {
    ledger.balance = 300;
    const live = await sync('--live');
    expect([live.code, live.json.insights.differences]).toEqual([1, ['pay: account.balance was 250, and is now 300']]);
    expect(live.json.runs.map(({ workflow }) => workflow.diagnosis?.suspect)).toEqual(['DATA', undefined]);
    expect(received.splice(0).map(({ method }) => method)).toEqual(['GET', 'GET']);
    expect(JSON.stringify([live, await server.admin.log(live.json.runs[1].id)])).not.toMatch(/Key-of-the|DE8937/);

    const { case: saved } = await server.admin.run(live.json.runs[1].id, 'case { id }');
    const start = async (baseUrl) =>
      (await mutate(server.admin, 'runStart', { caseId: saved.id, baseUrl, data: 'LIVE_WITH_WRITES' }, 'Run { id }'))
        .id;
    expect(await server.admin.ended(await start(ledger.url))).toMatchObject({ status: 'PASSED' });
    expect(received.at(-1)).toEqual({ method: 'POST', key: undefined, body: { amount: 100 } });
    expect((await server.admin.ended(await start(app.url))).failure.reason).toMatch(/TESTIMONY_ALLOWED_HOSTS/);
  });
});

describe('a workflow with models', () => {
  const FILE = 'note.workflow.yaml';
  const FLOW = `name: note
inputs: { amount: number, code: string }
start: route
nodes:
  route: { branch: [{ when: 'input.code.matches("^[A-Z]{2}-[0-9]{4}$")', next: greeting }] }
  greeting: { llm: Say hello, example: Hello, next: summary } # Any model can
  summary: { llm: "Sum up {{input.amount}}", example: Done, rubric: [The summary names the amount] }`;
  const sweep = (...args) =>
    cli(
      'sweep',
      FILE,
      '--model',
      'local:large',
      ...Object.keys(PRICES).flatMap((model) => ['--candidate', `local:${model}`]),
      '--json',
      ...args,
    );
  const counts = async () =>
    (await server.admin.raw('{ reviewQueue { totalCount } settings { pipeline { execution } } }')).data;

  it('does not pass with a branch that is not reached, until a model proposes an input', async () => {
    await deployment.write(FILE, FLOW);
    const alone = await cli('sync', FILE, '--json');
    expect([alone.code, alone.json.suite.verdict, alone.json.unreachable[0]]).toMatchObject([
      1,
      'FAIL',
      { node: 'route', line: 5 },
    ]);
    const helped = await cli('sync', FILE, '--model', 'local:large', '--json');
    expect([helped.code, helped.json.runs[1].workflow.scores]).toMatchObject([0, [{ finding: 'MET' }]]);
    expect(helped.json.insights).toMatchObject({
      actions: [],
      metrics: { modelCalls: 3, costKnownFor: 2 },
      hints: [expect.stringMatching(/sweep/)],
    });
  });

  it('needs a judge with no model, and a person can be that', async () => {
    const { code, json: ran } = await cli('run', 'test/workflows/note/route-greeting.json', '--json');
    expect([code, ran.runs[0].workflow.needsJudge]).toEqual([1, true]);
    const judged = await cli('judge', ran.runs[0].id, '--met', 'It does.', '--json');
    expect(judged.json).toMatchObject({
      verdict: 'FAIL',
      finalVerdict: 'PASS',
      reviews: [{ notes: 'Met: "The summary names the amount". It does.' }],
    });
  });

  it('has a sweep pick the cheapest models that pass, and change nothing until that is approved', async () => {
    const before = [await filesIn('test/workflows/note'), await counts(), FLOW];
    const { code, json: swept, stderr } = await sweep('--repeats', '2');
    expect(stderr).toMatch(/^This sweep of note stops once it has spent \$5/);
    expect([code, swept.recommended]).toEqual([
      0,
      [
        { slot: 'greeting', model: 'local:tiny' },
        { slot: 'summary', model: 'local:small' },
      ],
    ]);
    expect(swept.trials.at(-1)).toMatchObject({ stage: 'CONFIRMATION', passed: 2 });
    expect([await filesIn('test/workflows/note'), await counts(), await read(FILE)]).toEqual(before);
    const [runId] = swept.trials[0].runIds;
    expect(await mutate(server.admin, 'changeLink', { runId, reference: 'CHG-1' })).toMatchObject({ code: 'CONFLICT' });

    expect((await cli('sweep', FILE, '--apply', swept.id)).code).toBe(0);
    expect(await read(FILE)).toBe(
      FLOW.replace('llm: Say', 'model: "local:tiny", llm: Say').replace('llm: "Sum', 'model: "local:small", llm: "Sum'),
    );
    const { nodes } = await server.admin.ask('{ sweeps { nodes { approval { approver { name } } } } }');
    expect(nodes).toEqual([{ approval: { approver: { name: 'Admin' } } }]);
  });

  it('has a sweep stop at its cap, and recommend nothing', async () => {
    const calls = provider.requests.length;
    const { code, json: swept } = await sweep('--cap', '0.000001');
    expect([code, swept.outcome, swept.recommended, provider.requests.length - calls]).toEqual([
      1,
      'CAP_REACHED',
      null,
      1,
    ]);
  });
});
