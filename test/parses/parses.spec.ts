import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { unzipSync } from 'fflate';
import sharp from 'sharp';
import { caseOf, faithfully, PDF_SCAN, pdfOf, pdfText } from '../sources/parser-answers.js';
import { record } from '../sources/recordings.js';
import { startProvider } from '../stand-ins/provider.js';
import { newDeployment, servePages } from '../support/deployment.js';
import { eventually } from '../support/eventually.js';
import { mutate } from '../support/mutate.js';

const CONTENT = 'title path occurrence parseId steps { action expected place }';
const PARSE = `id state models modelCalls reusedAnswers costUsd sourceUrl failure { code message } warnings { place message }
  cases { nodes { ${CONTENT} likelyPasswords } } frames { nodes { place url } }`;

const passagesIn = ({ text }) => [...text.matchAll(/^\[\d+\] (.*)/gm)].map(([, passage]) => passage);
const faithful = (view) => faithfully(passagesIn(view), view.text.includes('<testimony:before>\n'));

let deployment, server, admin, tester, pages, video, providers, answer;
const calls = () => providers.flatMap(({ requests }) => requests);
beforeAll(async () => {
  providers = await Promise.all(
    ['anthropic', 'openai'].map((name) => startProvider(name, { parse: (view) => answer(view) })),
  );
  pages = await servePages({ '/': '<h1>Claims</h1>', '/demo.mp4': (_, response) => response.end(video) });
  deployment = await newDeployment({
    ...providers[0].env,
    ...providers[1].env,
    TESTIMONY_ALLOWED_HOSTS: new URL(pages.url).host,
  });
  server = await deployment.serve();
  ({ admin } = server);
  tester = await server.as('TESTER');
  video = await readFile(await record(join(deployment.folder, 'demo.mp4')));
});
beforeEach(() => void (answer = faithful));
afterAll(() => Promise.all([deployment.close(), pages.close(), ...providers.map((provider) => provider.close())]));

const read = (id, client = tester) => client.ask(`{ parse(id: "${id}") { ${PARSE} } }`);
async function ended({ id, message }) {
  expect(message).toBeUndefined();
  const socket = tester.socket();
  const stages = [];
  for await (const { data } of socket.iterate({ query: `subscription { parseUpdated(id: "${id}") { stage } }` }))
    stages.push(data.parseUpdated.stage);
  return { ...(await read(id)), stages };
}
const start = (input) => mutate(tester, 'parseStart', input, 'Parse { id }');
const prompt = async (text, more = {}) => ended(await start({ prompt: text, ...more }));
const post = (query, body, { token } = tester) =>
  fetch(`${server.url}/parses?${query}`, { method: 'POST', headers: { authorization: `Bearer ${token}` }, body });
const upload = async (name, body) => ended(await (await post(`name=${name}`, body)).json());
const actionsOf = ({ cases }) => cases.nodes.flatMap(({ steps }) => steps.map(({ action }) => action));
const act = (client, call, selection) =>
  client.ask(`mutation { ${call} { ${selection} ... on Refusal { code message } } }`);
const save = (id, passwords = 'REFUSE') =>
  act(
    tester,
    `parseSave(id: "${id}", passwords: ${passwords})`,
    '... on CaseImport { cases { id version steps { action } } }',
  );
const remotely = (args, env = {}) =>
  deployment.cli([...args, '--server', server.url, '--json'], { env: { TESTIMONY_TOKEN: tester.token, ...env } });

async function isStored(text) {
  const files = await readdir(deployment.dataDir, { recursive: true, withFileTypes: true });
  for (const file of files.filter((one) => one.isFile()))
    if ((await readFile(join(file.parentPath, file.name)).catch(() => '')).includes(text)) return true;
  return false;
}

describe('a prompt', () => {
  const TEXT = 'First open the claims page. Then check that the list is empty, and reload it.';

  it('is paid for once, out of the budget, unless another model or a new reading is asked for', async () => {
    const first = await prompt(TEXT);
    expect(first).toMatchObject({
      state: 'FINISHED',
      models: ['anthropic:claude-sonnet-5-5'],
      modelCalls: 1,
      warnings: [],
    });
    expect(Number(first.costUsd)).toBeGreaterThan(0);
    expect((await admin.ask('{ settings { spentThisMonthUsd } }')).spentThisMonthUsd).toBe(first.costUsd);
    const parsing = async (filter) =>
      (await admin.ask(`{ dashboard(filter: { ${filter} }) { parsing { modelCalls costUsd } } }`)).parsing;
    expect([await parsing(''), await parsing('from: "2000-01-01T00:00:00Z", to: "2000-01-02T00:00:00Z"')]).toEqual([
      { modelCalls: first.modelCalls, costUsd: first.costUsd },
      { modelCalls: 0, costUsd: '0' },
    ]);
    const again = await prompt(`\n\n${TEXT}`, { model: 'none' });
    expect([again.modelCalls, again.reusedAnswers, again.costUsd, actionsOf(again)]).toEqual([
      0,
      1,
      '0',
      actionsOf(first),
    ]);
    expect(await prompt(TEXT, { model: 'openai:gpt-6.1-sol' })).toMatchObject({
      models: ['openai:gpt-6.1-sol'],
      modelCalls: 1,
    });
    expect((await prompt(TEXT, { fresh: true })).modelCalls).toBe(1);
    expect(calls().map(({ status }) => status)).toEqual([200, 200, 200]);
  });

  it('needs no model if it is a list, and says that it needs one if it is not', async () => {
    expect(await prompt('1. Reload\n2. Click "Pay"')).toMatchObject({ state: 'FINISHED', models: [], modelCalls: 0 });
    expect((await prompt('See if paying works', { model: 'none' })).failure).toMatchObject({ code: 'NEEDS_MODEL' });
  });

  it('goes on where it was cancelled, and shows its progress', async () => {
    const long = Array.from({ length: 40 }, (_, at) => `Click link ${at}${' once more'.repeat(40)}.`).join(' ');
    const before = calls().length;
    answer = (view) => (view.text.includes('<testimony:before>\n') ? { stall: true } : faithful(view));
    const { id } = await start({ prompt: long, asProse: true });
    await eventually(() => expect(calls().length).toBe(before + 2));
    await eventually(async () =>
      expect(await tester.ask(`{ parse(id: "${id}") { stage percent } }`)).toEqual({
        stage: 'ASKING_MODEL',
        percent: 40,
      }),
    );
    expect(await act(tester, `parseCancel(id: "${id}")`, '... on Parse { state modelCalls }')).toEqual({
      state: 'CANCELLED',
      modelCalls: 1,
    });
    answer = faithful;
    const resumed = await prompt(long, { asProse: true });
    expect([resumed.reusedAnswers, resumed.modelCalls, actionsOf(resumed).length]).toEqual([1, 2, 40]);
  });

  it('fails by name on a spent budget or an unusable model, and records what that cost', async () => {
    answer = () => ({ rubbish: 'content' });
    expect(await prompt('Try something')).toMatchObject({
      modelCalls: 2,
      failure: { message: expect.stringContaining('no usable answer') },
    });
    await admin.ask('mutation { budgetSet(input: { monthlyUsd: "0.000001" }) { __typename } }');
    expect(await prompt('Try something')).toMatchObject({
      modelCalls: 0,
      failure: { message: expect.stringContaining('spent its budget') },
    });
    await admin.ask('mutation { budgetSet(input: {}) { __typename } }');
  });
});

describe('a password in a source', () => {
  const [KNOWN, NEW] = ['Kn0wn-canary-55', 'N3w-canary-77'];

  it('reaches no model, reader or file, and becomes a secret in one action', async () => {
    await admin.ask(`mutation { secretSet(input: { name: "door", value: "${KNOWN}" }) { __typename } }`);
    const text = `First type "${KNOWN}" into "Code". Then type "${NEW}" into "Password". It should open.`;
    const parse = await upload('door.txt', text);
    expect(actionsOf(parse).slice(0, 2)).toEqual([
      'type "{{secret:door}}" into "Code"',
      `type "${NEW}" into "Password"`,
    ]);
    expect([parse.sourceUrl, parse.cases.nodes[0].likelyPasswords]).toEqual([null, ['line 1']]);
    expect(JSON.stringify(await read(parse.id, await server.as('AUDITOR')))).not.toContain(NEW);

    expect(await save(parse.id)).toMatchObject({ code: 'LIKELY_PASSWORD', message: expect.stringContaining('line 1') });
    const [{ steps }] = (await save(parse.id, 'MAKE_SECRET')).cases;
    expect(steps[1].action).toBe('type "{{secret:password}}" into "Password"');
    expect(JSON.stringify(await read(parse.id))).not.toContain(NEW);
    expect((await upload('door.txt', text)).modelCalls).toBe(0);
    expect(calls().filter(({ raw }) => raw.includes('canary'))).toEqual([]);
    expect([await isStored('canary-'), await isStored('{{secret:password}}')]).toEqual([false, true]);
  });

  it('keeps the source out of the record also where no case holds it', async () => {
    const feature = 'Feature: A\nScenario: B\nGiven I open "/"\n';
    expect((await upload('a.feature', feature)).sourceUrl).not.toBeNull();
    expect((await upload('b.feature', `# password: In-a-comment-1\n${feature}`)).sourceUrl).toBeNull();
  });
});

describe('a password in tests that are run', () => {
  it('becomes one secret however many hold it, and a retry of the request starts nothing more', async () => {
    const steps = [{ action: 'Type "Sh4red-canary" into "Password"' }];
    const tests = ['A', 'B', 'C'].map((title) => ({ case: { title, steps, passwords: 'MAKE_SECRET' } }));
    const start = () => mutate(tester, 'suiteStart', { tests, more: true, idempotencyKey: 'once' }, 'Suite { id }');
    const { id } = await start();
    expect([await start(), await isStored('Sh4red')]).toEqual([{ id: expect.stringMatching(id) }, false]);
    const { nodes } = await admin.ask('{ secrets { nodes { name } } }');
    expect(nodes.map(({ name }) => name)).toEqual(['door', 'password', 'password-2']);
  });

  it('is stored from no other part of the request that makes it a secret', async () => {
    const typing = (value, field, passwords = 'MAKE_SECRET') => ({
      title: field,
      steps: [{ action: `Type "${value}" into "${field}"` }],
      passwords,
    });
    for (const choice of ['REFUSE', 'MAKE_SECRET']) {
      const tests = ['Search', 'Password'].map((field) => ({ case: typing('Els3where-one', field, choice) }));
      const { code } = await mutate(tester, 'suiteStart', { tests, more: true });
      expect(code).toBe(choice === 'REFUSE' ? 'LIKELY_PASSWORD' : undefined);
    }
    const value = 'Els3where-two';
    const input = {
      case: typing(value, 'Password'),
      rules: value,
      parameters: [{ name: 'word', value }],
      model: 'none',
    };
    const { id } = await mutate(tester, 'runStart', input, 'Run { id }');
    await tester.ask(`mutation { runStop(id: "${id}") { __typename } }`);
    expect([typeof id, await isStored('Els3where')]).toEqual(['string', false]);
  });

  it.each([
    ['run', ['run', '--model', 'none', '--param', 'word=P4rted-run']],
    ['add', ['case', 'add']],
  ])('is stored from no earlier part of what a command sends: %s', async (name, command) => {
    for (const field of ['Lookup', 'Password'])
      await deployment.write(`${name}/${field}.md`, `# ${field}\n\n1. Type "P4rted-${name}" into "${field}"`);
    const env = { TESTIMONY_TOKEN: tester.token, TESTIMONY_LIMIT_REQUEST_BYTES: '100' };
    await deployment.cli([...command, name, '--make-secrets', '--server', server.url], { env });
    const { nodes } = await tester.ask('{ cases(filter: { search: "Lookup" }) { nodes { path steps { action } } } }');
    expect(nodes.find(({ path }) => path.startsWith(name)).steps[0].action).toContain('{{secret:password-');
    expect(await isStored('P4rted')).toBe(false);
  });

  it('that is a plain word is made a secret only by an admin', async () => {
    const cases = [{ title: 'A', steps: [{ action: 'Type "claims" into "Password"' }], passwords: 'MAKE_SECRET' }];
    expect((await mutate(tester, 'caseSaveAll', { cases })).code).toBe('FORBIDDEN');
  });
});

describe('a PDF', () => {
  it("is read with its tables' cells whole, and its scans as pictures", async () => {
    const row = pdfText(50, 700, 'Open the') + pdfText(50, 688, 'claims page') + pdfText(200, 700, 'It loads');
    let seen;
    answer = (view) => (
      (seen = view),
      {
        cases: [
          caseOf([
            ['Open the claims page', [1, 2]],
            ['Reload', [3]],
          ]),
        ],
      }
    );
    const parse = await upload('plan.pdf', pdfOf(row, PDF_SCAN, ''));
    expect([passagesIn(seen), seen.images.length]).toEqual([
      ['Open the', 'claims page | It loads', 'A picture on page 2:'],
      1,
    ]);
    expect(parse.cases.nodes[0].steps.map(({ place }) => place)).toEqual(['page 1', 'page 2']);
    expect((await sharp(seen.image.data).stats()).channels[0].mean).toBeLessThan(5);
    expect((await upload('bad.pdf', 'Not a PDF')).failure.message).toMatch(/^bad.pdf cannot be read: it is damaged/);
  });

  it('is refused before it is read if it is of no known kind, or comes from who may not', async () => {
    const statuses = [
      post('name=a.exe', 'x'),
      post('', 'x'),
      post('name=a.mp4&model=none', 'x'),
      post('name=a.pdf', 'x', await server.as('AUDITOR')),
    ];
    expect((await Promise.all(statuses)).map(({ status }) => status)).toEqual([400, 400, 422, 403]);
  });
});

describe('a video', () => {
  let parse;

  it('gives steps that cite their times, and is not paid for again through a link', async () => {
    answer = ({ images }) => ({
      cases: [
        caseOf([
          ['Open "/"', [1], 'The page shows "Claims"'],
          ['Reload', [3, images.length - 1]],
        ]),
      ],
      notSteps: [2, 4],
    });
    parse = await upload('demo.mp4', video);
    expect(parse.cases.nodes[0].steps.map(({ place }) => place)).toEqual(['0:00', '0:02.5–0:04.5']);
    expect(parse.warnings).toEqual([{ place: '0:05.5', message: 'No step accounts for what is shown here.' }]);
    expect((await fetch(parse.frames.nodes[5].url)).headers.get('content-type')).toBe('image/png');
    const linked = await ended(await start({ link: `${pages.url}/demo.mp4?signature=s3cret` }));
    expect([linked.modelCalls, actionsOf(linked)]).toEqual([0, actionsOf(parse)]);
    expect([...parse.stages, ...linked.stages]).toContain('PICKING_FRAMES');
    await eventually(async () => expect(await readdir(join(deployment.dataDir, 'parsing'))).toEqual([]));
  });

  it('is left out of the evidence of its run unless it is asked for, and can be erased', async () => {
    const [{ likelyPasswords, ...draft }] = parse.cases.nodes;
    const { id } = await mutate(tester, 'runStart', { case: draft, baseUrl: pages.url, model: 'none' }, 'Run { id }');
    const run = await tester.ended(id, 'status case { id }');
    const { source } = await tester.ask(`{ case(id: "${run.case.id}") { source { name sha256 } } }`);
    expect([run.status, source.name]).toEqual(['PASSED', 'demo.mp4']);
    const sourcesIn = async (withSources) => {
      const { url } = await mutate(admin, 'evidenceExport', { runId: id, withSources }, 'Export { url }');
      const files = unzipSync(new Uint8Array(await (await fetch(url)).arrayBuffer()));
      return Object.entries(files).flatMap(([name, bytes]) => (video.equals(bytes) ? name : []));
    };
    expect([await sourcesIn(false), await sourcesIn(true)]).toEqual([[], [`sources/${source.sha256}`]]);

    for (const one of (await admin.ask('{ parses { nodes { id kind } } }')).nodes.filter(
      ({ kind }) => kind === 'VIDEO',
    ))
      await act(admin, `parseErase(id: "${one.id}")`, '');
    expect([await isStored(video), await sourcesIn(true), (await fetch(parse.sourceUrl)).status]).toEqual([
      false,
      [],
      404,
    ]);
    expect(await admin.ask('{ storeVerification { problems } }')).toEqual({ problems: [] });
  });
});

describe('the library', () => {
  const FILE = '# Überweisung prüfen\n\n1. Open "/"\n   Expected: The page shows "Claims"\n';
  const titles = async (filter) =>
    (await tester.ask(`{ cases(filter: { ${filter} }) { nodes { title } } }`)).nodes.map(({ title }) => title);
  const add = async () =>
    (await mutate(tester, 'caseImport', { path: 'pay.md', text: FILE }, 'CaseImport { cases { id version } }'))
      .cases[0];

  it('keeps each edit as a version, also when its unchanged source comes again', async () => {
    const { id } = await add();
    const edit = { id, title: 'Überweisung senden', steps: [{ action: 'Click "Wire"' }], basedOnVersion: 1 };
    expect(await mutate(tester, 'caseEdit', edit, 'Case { id version edited }')).toEqual({
      id,
      version: 2,
      edited: true,
    });
    expect((await mutate(tester, 'caseEdit', { ...edit, title: 'Late' })).code).toBe('RECORD_CHANGED');
    expect(await add()).toEqual({ id, version: 2 });
    expect((await tester.ask(`{ case(id: "${id}", version: 1) { markdown } }`)).markdown).toContain(
      '# Überweisung prüfen',
    );
  });

  it('finds cases by any of their words and by tag, and not in the archive', async () => {
    const { id } = await add();
    await mutate(tester, 'caseTag', { id, add: ['@Smoke', 'smoke', 'old'] });
    expect(await mutate(tester, 'caseTag', { id, remove: ['OLD'] }, 'Case { tags }')).toEqual({ tags: ['Smoke'] });
    const found = ['Überweisung senden'];
    expect([
      await titles('search: "wire  ÜBERW"'),
      await titles('search: "wire %"'),
      await titles('tag: "SMOKE"'),
    ]).toEqual([found, [], found]);
    expect((await tester.ask('{ caseTags { nodes { tag cases } } }')).nodes).toEqual([{ tag: 'smoke', cases: 1 }]);
    expect(await act(tester, `caseArchive(id: "${id}")`, '... on Case { archived }')).toEqual({ archived: true });
    expect([await titles('tag: "smoke"'), await titles('archived: true')]).toEqual([[], found]);
    await act(tester, `caseRestore(id: "${id}")`, '');
    expect(await titles('tag: "smoke"')).toEqual(found);
  });
});

describe('the command line', () => {
  it("runs a folder's other tests when one needs a model and has none, and does not pass", async () => {
    await deployment.write(
      'tests/home.feature',
      'Feature: A\nBackground:\nGiven I open "/"\nScenario: Home\nPassword: dem0-demo\nThen the page shows "Claims"',
    );
    await deployment.write('tests/plan.pdf', pdfOf(pdfText(50, 700, 'Pay a claim')));
    const run = ['run', 'tests', '--base-url', pages.url, '--model', 'none'];
    const { code, json, stderr } = await remotely([...run, '--junit', 'junit.xml']);
    expect(stderr.match(/.*password.*/gi)).toEqual([
      expect.stringMatching(/^"Home" seems to hold.* add --make-secrets\.$/),
    ]);
    expect(await readFile(join(deployment.folder, 'junit.xml'), 'utf8')).toMatch(
      /<testsuites [^>]*tests="2".* errors="1"/,
    );
    const gated = await remotely([...run, '--change', 'CHG1']);
    expect([gated.code, gated.json.error.message]).toEqual([2, expect.stringContaining('without tests/plan.pdf')]);
    expect([code, json.runs.map(({ status }) => status)]).toEqual([1, ['PASSED']]);
    const { verdict, counts, tests } = await tester.ask(
      `{ suite(id: "${json.suiteId}") { verdict counts { total notRun } tests { nodes { title caseId state reason } } } }`,
    );
    const reason = expect.stringContaining('text parser model is needed');
    expect([verdict, counts, tests.nodes[0]]).toEqual([
      'FAIL',
      { total: 2, notRun: 1 },
      { title: 'tests/plan.pdf', caseId: null, state: 'NOT_RUN', reason },
    ]);
    expect((await mutate(tester, 'suiteRerun', { suiteId: json.suiteId }, 'Suite { id }')).code).toBe('CONFLICT');
  });

  it('runs a prompt, and saves an edit of it whose password is made a secret', async () => {
    answer = () => ({ cases: [caseOf([['Open "/"', [1], 'The page shows "Claims"']], { title: 'From a prompt' })] });
    const { code, json } = await remotely(['run', '--prompt', 'See that / shows the claims', '--base-url', pages.url]);
    expect([code, json.parses[0].modelCalls]).toEqual([0, 1]);
    const { id } = (await tester.run(json.runs[0].id, 'case { id }')).case;
    const EDITOR = `printf '2. Type "An0ther-canary" into "Password"\\n' >>`;
    expect((await remotely(['case', 'edit', id, '--make-secrets'], { EDITOR, VISUAL: '' })).json.cases[0].version).toBe(
      2,
    );
    expect((await tester.ask(`{ case(id: "${id}") { steps { action place } } }`)).steps).toEqual([
      { action: 'Open "/"', place: 'line 1' },
      { action: 'Type "{{secret:password-7}}" into "Password"', place: null },
    ]);
  });
});
