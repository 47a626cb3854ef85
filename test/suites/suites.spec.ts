import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { newDeployment, servePages } from '../support/deployment.js';
import { operationsIn } from '../support/doc-blocks.js';
import { eventually } from '../support/eventually.js';
import { mutate } from '../support/mutate.js';
import { overSocket } from '../support/schema-walk.js';

const PASSWORD = 'Never-in-the-record-41';
const SUITE = `id state verdict finalVerdict signedOff stopped rerunOf cursor counts { total running passed notRun }
  tests { nodes { number title state status reason waitsFor run { id recordHash reviewState failure { type } } } }`;
const markdown = (title, lines, tags = '') =>
  `---\ntags: [${tags}]\n---\n# ${title}\n\n## Steps\n${lines.map((line, index) => `${index + 1}. ${line}`).join('\n')}\n`;
const test = (title, ...steps) => ({ case: { title, steps: steps.map((action) => ({ action })) } });
const passing = (title) => test(title, 'The page shows "Welcome"');
/** It stays under way until its name is in `released`. */
const held = (name) => test(name, `Open "/held?${name}"`, 'The page shows "Released"');

const released = new Set();
const hooks = [];
let deployment, app, server, admin, signingSecret, ran;
let claims = 0;
let isFixed = false;

const suiteOf = (id, fields = SUITE) => admin.ask(`query ($id: ID!) { suite(id: $id) { ${fields} } }`, { id });
const until = (id, expected) =>
  eventually(async () => ((suite) => (expect(suite).toMatchObject(expected), suite))(await suiteOf(id)), 100_000, 100);
const ended = (id) => until(id, { state: 'ENDED' });
const visited = (path) => eventually(() => expect(app.visits).toContain(`GET ${path}`), 100_000);
const start = (input, client = admin) => mutate(client, 'suiteStart', { baseUrl: app.url, ...input }, 'Suite { id }');
const stop = (id) => admin.ask(`mutation { suiteStop(id: "${id}") { ... on Refusal { code } } }`);
const column = ({ tests }, name) => tests.nodes.map((node) => node[name]);
const remotely = (...args) =>
  deployment.cli([...args, '--server', server.url, '--json'], { env: { TESTIMONY_TOKEN: admin.token } });

beforeAll(async () => {
  const page = (response, html) => response.writeHead(200, { 'content-type': 'text/html' }).end(html);
  app = await servePages({
    '/': `Welcome <button onclick="fetch('/did?setup')">Set up</button><button onclick="fetch('/did?teardown')">Tidy</button>`,
    '/did': '',
    '/new': (_request, response) => page(response, `<label>Number <input value="CLM-${++claims}"></label>`),
    '/claim': (request, response) => page(response, isFixed ? `Found ${request.url.split('?')[1]}` : 'Down'),
    '/secret': '<label>Name <input value="{{secret:password}}"></label><label>Search <input></label>',
    '/held': (request, response) =>
      eventually(() => expect(released).toContain(request.url.split('?')[1]), 100_000).then(
        () => page(response, 'Released'),
        () => response.end(),
      ),
    '/hook': async (request, response) => {
      hooks.push(new Webhook(signingSecret).verify(await text(request), request.headers));
      response.end();
    },
  });
  deployment = await newDeployment({
    TESTIMONY_WAIT_MS: '1000',
    TESTIMONY_LEASE_MS: '4000',
    TESTIMONY_ALLOWED_HOSTS: new URL(app.url).host,
  });
  server = await deployment.serve();
  ({ admin } = server);
  const webhook = { url: `${app.url}/hook`, topics: ['SUITE_FINISHED'] };
  signingSecret = (await mutate(admin, 'webhookCreate', webhook, 'WebhookSecret { secret }')).secret;
  await admin.ask(`mutation { secretSet(input: { name: "password", value: "${PASSWORD}" }) { __typename } }`);
  const files = {
    'tests/setup.md': markdown('Setup', ['Click "Set up"']),
    'tests/1.md': markdown('Makes a claim', [
      'Open "/new"',
      'Remember the value of "Number" as claim',
      'The page shows "Number"',
    ]),
    'tests/2.md': markdown('Finds it', [
      'Open "/claim?{{claim}}"',
      'The page shows "Found {{claim}}"',
      'Open "/new"',
      'Remember the value of "Number" as next',
    ]),
    'tests/3.md': markdown('Finds the next', ['Open "/claim?{{next}}"', 'The page shows "Found {{next}}"']),
    'tests/4.md': markdown('Greets', ['The page shows "{{greeting}}"'], 'smoke'),
    'tests/5.md': markdown('Is left out', ['The page shows "Nothing"'], 'smoke, slow'),
  };
  for (const [name, content] of Object.entries(files)) await deployment.write(name, content);
  const options = [
    '--param',
    'greeting=Welcome',
    '--skip-tag',
    'slow',
    '--parallel',
    '2',
    '--change',
    'CHG1',
    '--junit',
    'junit.xml',
  ];
  ran = await deployment.cli(['run', 'tests', '--base-url', app.url, ...options, '--json']);
});
afterAll(() => Promise.all([deployment.close(), app.close()]));

describe('a folder that is run', () => {
  it('is a suite, which passes values on and does not run a test whose value is missing', async () => {
    expect([ran.code, ran.json.notRun]).toEqual([1, 1]);
    expect(ran.json.runs.map(({ status }) => status)).toEqual(['PASSED', 'FAILED', 'PASSED']);
    expect(app.visits).toContain('GET /claim?CLM-1');
    const suite = await suiteOf(ran.json.suiteId);
    expect(column(suite, 'waitsFor')).toEqual([[], [1], [2], []]);
    expect(column(suite, 'reason')[2]).toBe('It needs {{next}} from test 2, "Finds it", which did not pass.');
    expect(await readFile(join(deployment.folder, 'junit.xml'), 'utf8')).toContain('tests="4" failures="1" errors="1"');
  });

  it("has each of its tests required by its change's gate, also one that it did not get to", async () => {
    const { gate } = await admin.ask('{ change(reference: "chg1") { gate { cases { standing } } } }');
    expect(gate.cases.map(({ standing }) => standing)).toEqual([
      'NOT_SIGNED_OFF',
      'FAILED',
      'NOT_RUN',
      'NOT_SIGNED_OFF',
    ]);
  });

  it('tells a webhook that it has finished', async () => {
    const { suiteId } = ran.json;
    const message = await eventually(() => hooks.find(({ data }) => data.suiteId === suiteId).data);
    expect(message).toMatchObject({ title: 'tests', verdict: 'FAIL', counts: { total: 4, passed: 2, notRun: 1 } });
  });

  it('has runs that name it, and that replay', async () => {
    const { nodes } = await admin.ask(
      `{ runs(filter: { suiteId: "${ran.json.suiteId}" }) { nodes { suite { id } } } }`,
    );
    expect(nodes).toEqual(Array(3).fill({ suite: { id: ran.json.suiteId } }));
    expect((await admin.ask(`{ runReplay(id: "${ran.json.runs[1].id}") { outcome } }`)).outcome).toBe('MATCHES');
  });

  it('is run again for what did not pass, with a fresh value', async () => {
    isFixed = true;
    const { code, json } = await remotely('suite', 'rerun', ran.json.suiteId, '--build', 'fixed');
    expect([code, json.suite.rerunOf]).toEqual([0, ran.json.suiteId]);
    expect(json.runs.map(({ title }) => title)).toEqual(['Makes a claim', 'Finds it', 'Finds the next']);
    expect(app.visits).toEqual(expect.arrayContaining(['GET /claim?CLM-2', 'GET /claim?CLM-3']));
    expect(await admin.run(json.runs[0].id, 'build')).toEqual({ build: 'fixed' });
  });

  it('leaves its cases in the library, where a tag finds them with their setup', async () => {
    const { StartSuite, FollowSuite } = operationsIn('docs/suites.md');
    const { id } = await admin.ask(StartSuite, { baseUrl: app.url });
    const suite = await ended(id);
    expect((await overSocket(admin, FollowSuite, { id })).data.suiteUpdated.tests).toMatchObject([
      { status: 'PASSED' },
    ]);
    expect([suite.verdict, column(suite, 'title')]).toEqual(['PASS', ['Greets']]);
    const { phases } = await admin.run(suite.tests.nodes[0].run.id, 'phases { phase }');
    expect(phases).toEqual([{ phase: 'SETUP' }, { phase: 'TEST' }]);
  });

  it('has a report in each format', async () => {
    const formats = {
      HTML: 'data:image/webp',
      MARKDOWN: '2 of 4 passed, 1 failed, 1 not run',
      JSON: '"verdict": "FAIL"',
      JUNIT: 'type="NOT_RUN"',
      CTRF: '"other": 1',
    };
    for (const [format, part] of Object.entries(formats)) {
      const { reportUrl } = await suiteOf(ran.json.suiteId, `reportUrl(format: ${format})`);
      expect(await (await fetch(reportUrl)).text()).toContain(part);
    }
  });
});

describe('an approval of a suite', () => {
  const approve = (client, runs, notes) =>
    mutate(client, 'suiteApprove', { suiteId: ran.json.suiteId, runs, notes }, 'Suite { signedOff finalVerdict }');
  const seen = () => ran.json.runs.map(({ id, recordHash }) => ({ runId: id, recordHash }));

  it('signs nothing if one hash is stale, one run is foreign, or the reviewer must be someone else', async () => {
    const [first, second, third] = seen();
    expect((await approve(admin, [first, second, { ...third, recordHash: first.recordHash }])).code).toBe(
      'RECORD_CHANGED',
    );
    expect((await approve(admin, [first, { ...second, runId: ran.json.suiteId }])).code).toBe('INVALID_INPUT');
    await admin.ask('mutation { independentReviewSet(required: true) { __typename } }');
    const own = await deployment.cli(['suite', 'approve', ran.json.suiteId]);
    expect([own.code, own.stderr]).toEqual([2, expect.stringContaining('someone else signs it off')]);
    expect((await suiteOf(ran.json.suiteId)).signedOff).toBe(0);
  });

  it("is one act that records each run's hash, however often it is sent", async () => {
    const reviewer = await server.as('REVIEWER');
    for (let tries = 0; tries < 2; tries++)
      expect(await approve(reviewer, seen(), `Seen with ${PASSWORD}`)).toEqual({ signedOff: 3, finalVerdict: 'FAIL' });
    const { approvals } = await suiteOf(ran.json.suiteId, 'approvals { batchId notes runs { runId recordHash } }');
    expect(approvals).toEqual([{ batchId: expect.any(String), notes: 'Seen with {{secret:password}}', runs: seen() }]);
    const { runId, recordHash } = seen()[1];
    const { reviews } = await admin.run(runId, 'reviews { verdict batchId recordHash }');
    expect(reviews).toEqual([{ verdict: 'FAIL', batchId: approvals[0].batchId, recordHash }]);
    expect((await admin.ask(`{ runReplay(id: "${runId}") { outcome } }`)).outcome).toBe('MATCHES');
  });
});

describe('a suite', () => {
  it('is refused before anything runs if one test could not', async () => {
    const tests = [passing('Fine'), test('Locked', 'Type {{secret:unknown}} into "Password"')];
    expect(await start({ tests })).toMatchObject({ message: expect.stringMatching(/^"Locked": .*unknown/) });
    expect((await start({ tests: [passing('Fine')], model: 'nobody:nothing' })).code).toBeDefined();
    expect((await start({ tags: ['no such tag'] })).message).toBe('No test has the tag no such tag.');
    expect((await start({ tests: [passing('Fine')], parallel: 0 })).code).toBe('INVALID_INPUT');
    const nested = await start({ tests: [{ case: { ...passing('Fine').case, occurrence: 0 } }] });
    expect(nested.message).toBe('tests.0.case.occurrence must not be less than 1.');
    expect((await admin.ask('{ runs(filter: { search: "Fine" }) { totalCount } }')).totalCount).toBe(0);
  });

  it('takes its tests in parts, each once, and starts none until all are there', async () => {
    const input = { tests: [passing('Part 1')], more: true, idempotencyKey: 'parts' };
    const { id } = await start(input);
    expect([await start(input), (await start({ ...input, parallel: 2 })).code]).toEqual([{ id }, 'CONFLICT']);
    const extend = (part) => mutate(admin, 'suiteExtend', { suiteId: id, ...part }, 'Suite { state counts { total } }');
    const second = { offset: 1, tests: [passing('Part 2')], more: true };
    for (let tries = 0; tries < 2; tries++)
      expect(await extend(second)).toEqual({ state: 'GATHERING', counts: { total: 2 } });
    expect((await extend({ ...second, more: false })).code).toBe('CONFLICT');
    await extend({ offset: 2 });
    expect(await ended(id)).toMatchObject({ verdict: 'PASS', counts: { passed: 2 } });
  });

  it("never takes what a page said for a secret's name", async () => {
    const reads = test('Reads', 'Open "/secret"', 'Remember the value of "Name" as name', 'The page shows "Name"');
    const types = test('Types', 'Open "/secret"', 'Type {{name}} into "Search"', 'The page shows "Name"');
    const { id } = await start({ tests: [reads, types], parameters: [{ name: 'spare', value: PASSWORD }] });
    const { run } = (await ended(id)).tests.nodes[1];
    expect((await admin.run(run.id, 'failure { reason }')).failure.reason).toContain('only in a step that names it');
    expect((await admin.log(run.id))[0].data.parameters).toEqual({ spare: '{{secret:password}}' });
  });

  it('stops its runs, lets them tear down, and starts no other', async () => {
    const teardowns = [test('Teardown', 'Open "/"', 'Click "Tidy"').case];
    const { id } = await start({ tests: [{ ...held('a'), teardowns }, held('b'), passing('Never')], parallel: 2 });
    await Promise.all([visited('/held?a'), visited('/held?b')]);
    await stop(id);
    released.add('a').add('b');
    const suite = await ended(id);
    expect(suite).toMatchObject({ verdict: 'FAIL', stopped: true, counts: { passed: 0, notRun: 1 } });
    expect(column(suite, 'run').map((run) => run?.failure.type)).toEqual([
      'STOPPED_MANUALLY',
      'STOPPED_MANUALLY',
      undefined,
    ]);
    expect(app.visits).toContain('GET /did?teardown');
    expect((await stop(id)).code).toBe('RUN_ALREADY_ENDED');
  });

  it('is ended, and starts no other test, when the command that ran it is killed', async () => {
    await deployment.write('killed/1.md', markdown('Held', ['Open "/held?killed"', 'The page shows "Released"']));
    await deployment.write('killed/2.md', markdown('After', ['The page shows "Welcome"']));
    const command = deployment.start(['run', 'killed', '--base-url', app.url]);
    await visited('/held?killed');
    command.child.kill('SIGKILL');
    released.add('killed');
    const suite = await ended(/Suite (\S+)/.exec(command.output.stderr)[1]);
    expect([suite.verdict, column(suite, 'reason')[1]]).toEqual(['FAIL', expect.stringContaining('was killed')]);
  });

  it('goes on under another server when its own is killed, and a subscriber goes on from its cursor', async () => {
    const { id } = await start({ tests: [passing('Before'), held('c'), passing('After')] });
    await visited('/held?c');
    const { cursor } = await until(id, { counts: { running: 1 } });
    server.child.kill('SIGKILL');
    released.add('c');
    server = await deployment.serve();
    ({ admin } = server);
    const socket = admin.socket();
    const told = new Map();
    const query = `subscription { suiteUpdated(id: "${id}", after: "${cursor}") { tests { number status } suite { verdict } } }`;
    for await (const { data } of socket.iterate({ query })) {
      for (const { number, status } of data.suiteUpdated.tests) told.set(number, status);
      if (data.suiteUpdated.suite.verdict) break;
    }
    await socket.dispose();
    expect([...told]).toEqual([
      [2, 'PASSED'],
      [3, 'PASSED'],
    ]);
    expect((await admin.ask(`{ runs(filter: { suiteId: "${id}" }) { totalCount } }`)).totalCount).toBe(3);
  });
});
