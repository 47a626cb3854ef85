import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { unzipSync } from 'fflate';
import { recordOf, storedRows } from '../support/database.js';
import { doing } from '../pipeline/harness.js';
import { startProvider } from '../stand-ins/provider.js';
import { newDeployment } from '../support/deployment.js';
import { PERIOD, startApplication, TOTP_KEY } from './application.js';
import { CANARY, CANARY_PARTS, readText } from './ocr.js';

const SIGN_IN = 'Type {{secret:Password}} into "Password" and press Enter';
const RESULT = 'id status failure { reason } steps { action actual } recordUrl';

let deployment, server, admin, app;
/** Everything that the product has said or sent, for the last test to search. */
const said = [];
const seenByModels = [];

const noted = (value) => (said.push(JSON.stringify(value)), value);
const cli = async (args, input = '') => noted(await deployment.cli(args, { input }));
const remote = async (args, input = '') =>
  noted(await deployment.cli([...args, '--server', server.url], { input, env: { TESTIMONY_TOKEN: admin.token } }));
const mutate = async (field, type, input, fields = '__typename') =>
  noted(
    await admin.ask(
      `mutation ($input: ${type}!) { ${field}(input: $input) { ${fields} ... on Refusal { code message } } }`,
      { input },
    ),
  );
const setSecret = (input) => mutate('secretSet', 'SecretInput', input, '... on Secret { name kind origins }');
const refusalOfRun = async (steps, input = {}) =>
  (
    await mutate('runStart', 'RunStartInput', {
      baseUrl: app.url,
      case: { title: 'T', steps: steps.map((action) => ({ action })) },
      ...input,
    })
  ).message;

async function run(steps, input = {}, content = {}) {
  const id = await admin.start(steps, { baseUrl: app.url, attended: false, ...input }, content);
  const ended = await admin.ended(id, RESULT);
  said.push(await (await fetch(ended.recordUrl)).text());
  return noted({ ...ended, log: await admin.log(id) });
}

beforeAll(async () => {
  app = await startApplication();
  deployment = await newDeployment({
    TESTIMONY_WAIT_MS: '1000',
    TESTIMONY_VIEWPORT: '900x400',
    TESTIMONY_ALLOWED_HOSTS: new URL(app.url).host,
  });
  server = await deployment.serve();
  admin = server.admin;
  expect(await cli(['secret', 'set', 'PassWord'], `${CANARY}\r\n`)).toMatchObject({ code: 0, stderr: '' });
});
beforeEach(() => Object.values(app.received).forEach((list) => list.splice(0)));
afterAll(() => (app.close(), deployment.close()));

describe('a secret', () => {
  it('reaches the application, and the log says that it went in', async () => {
    const { status, steps, log } = await run([SIGN_IN, 'Remember the value of "Yours" as mine', 'The title is "Home"']);
    expect(app.received.app).toEqual([CANARY]);
    expect([status, steps[2].actual]).toEqual([
      'FAILED',
      expect.stringContaining('The title is "{{secret:password}}"'),
    ]);
    expect(log.map(({ text }) => text)).toContain('Completed. The secret password was injected.');
  });

  it('is hidden in a later run that does not name it', async () => {
    expect((await run(['Open "/welcome"', 'The page shows "Welcome"'])).status).toBe('PASSED');
  });

  it('that is unknown, or cannot be typed, refuses the run', async () => {
    expect(await refusalOfRun(['Type "a" into "Password"', 'Type {{secret:nope}}'])).toMatch(/no secret named nope/);
    expect(await refusalOfRun([`Type "${btoa(CANARY)}"`])).toMatch(/encoded or respelled/);
    expect(await refusalOfRun(['Reload'], { baseUrl: `${app.url}/?k=${encodeURIComponent(CANARY)}` })).toMatch(
      /base URL holds/,
    );
  });

  it("goes to no origin but its own, whatever the run's base URL", async () => {
    await setSecret({ name: 'bound', value: 'Bound-value-1', origins: [`${app.url}/any/page`] });
    expect(await setSecret({ name: 'bound', value: 'Bound-value-2' })).toEqual({
      name: 'bound',
      kind: 'TEXT',
      origins: [app.url],
    });
    const { status, failure } = await run(['Type {{secret:bound}} into "Password"'], { baseUrl: app.elsewhere });
    expect([status, failure.reason]).toEqual(['BROKEN', expect.stringContaining(`may go only to ${app.url}`)]);
    expect(app.received.elsewhere).toEqual([]);
    expect((await remote(['secret', 'delete', 'BOUND'])).code).toBe(0);
    expect(await refusalOfRun(['Type {{secret:bound}}'])).toMatch(/no secret named bound/);
  });

  it('is not echoed by a request that is refused', async () => {
    const value = CANARY.replace(/\W/g, '');
    const mutation = 'mutation ($input: SecretInput!) { secretSet(input: $input) { __typename } }';
    const answers = [
      await admin.raw(mutation, { input: { value } }),
      await admin.raw(mutation, { input: { name: 'a', value: [value] } }),
      await admin.raw(mutation, { input: { name: 'a', value, other: 1 } }),
      await admin.raw(mutation, { input: value }),
      await admin.raw(`mutation { secretSet(input: { name: "a", value: ${value} }) { __typename } }`),
      await admin.raw(`mutation { secretSet(input: { name: "a", value "${value}" }) { __typename } }`),
      await admin.raw(`mutation { secretSet(input: "${value}") { __typename } }`),
      await setSecret({ name: CANARY, value }),
      await setSecret({ name: 'a', value, totp: true }),
      await setSecret({ name: 'a', value: 'abc' }),
      await (
        await fetch(`${server.url}/graphql`, {
          method: 'POST',
          headers: { authorization: `Bearer ${admin.token}`, 'content-type': 'application/json' },
          body: `{"value": ${value}}`,
        })
      ).json(),
    ];
    expect(answers.filter(({ errors, message }) => !errors && !message)).toEqual([]);
    expect(JSON.stringify(answers)).not.toMatch(CANARY_PARTS);
    expect((await remote(['secret', 'set', 'a', CANARY])).code).toBe(2);
    const { stderr } = await cli(['runs', '--server', server.url.replace('//', `//ada:${value}@`)]);
    expect(stderr).toBe('--server must have no password in it.\n');
  });
});

describe("a secret's value", () => {
  it('in a test file becomes its placeholder, and the test still works', async () => {
    const file = await deployment.write(
      'literal.md',
      `# Sign in with ${CANARY}\n\n1. Type "${CANARY}" into "Password" and press Enter\n2. The page shows "Welcome"\n\nA stray ${CANARY}\n`,
    );
    const { code, json } = await cli([
      'run',
      file,
      '--base-url',
      app.url,
      '--param',
      `unused=${CANARY}`,
      '--build',
      CANARY,
      '--json',
    ]);
    expect([code, json.runs[0].title, app.received.app]).toEqual([0, 'Sign in with {{secret:password}}', [CANARY]]);
    const text = await readFile(join(deployment.folder, file), 'utf8');
    const imported = await mutate(
      'caseImport',
      'CaseImportInput',
      { path: 'a.md', text },
      '... on CaseImport { cases { title } warnings { message } }',
    );
    expect(imported.cases).toEqual([{ title: 'Sign in with {{secret:password}}' }]);
    expect((await cli(['export', json.runs[0].id, '--out', 'bundle.zip'])).code).toBe(0);
    const bundle = Object.values(unzipSync(await readFile(join(deployment.folder, 'bundle.zip'))));
    said.push(...bundle.map((bytes) => Buffer.from(bytes).toString('latin1')));
  });

  it('in a check never makes it hold', async () => {
    for (const last of [`The page does not show "${CANARY}"`, 'The page does not show "{{mine}}"']) {
      const { status, failure } = await run(['Open "/welcome"', 'Remember the value of "Yours" as mine', last]);
      expect([status, failure.reason]).toEqual(['BROKEN', expect.stringContaining('not checked for')]);
    }
  });

  it('in the reason for a hold or an erasure becomes its placeholder, and in a change is refused', async () => {
    const { id: runId } = await run(['Reload']);
    const reason = `It shows ${CANARY}`;
    const hold = await mutate('legalHoldPlace', 'LegalHoldPlaceInput', { reason }, '... on LegalHold { id reason }');
    await mutate('legalHoldRelease', 'LegalHoldReleaseInput', { id: hold.id, reason });
    await mutate('runErase', 'RunEraseInput', { runId, reason });
    const { erasure } = await admin.run(runId, 'erasure { reason }');
    expect([hold.reason, erasure.reason]).toEqual(Array(2).fill('It shows {{secret:password}}'));
    for (const refused of [
      await mutate('changeDefine', 'ChangeDefineInput', { reference: 'CHG1', build: CANARY }),
      await mutate('changeLink', 'ChangeLinkInput', { runId, reference: CANARY }),
    ])
      expect(refused.message).toMatch(/The change holds the value/);
  });

  it("in a webhook's name becomes its placeholder", async () => {
    const input = { url: app.url, name: CANARY };
    const { webhook } = await mutate(
      'webhookCreate',
      'WebhookCreateInput',
      input,
      '... on WebhookSecret { webhook { id name } }',
    );
    await admin.ask(`mutation { webhookRemove(id: "${webhook.id}") { __typename } }`);
    expect(webhook.name).toBe('{{secret:password}}');
  });

  it("in the reason for a key's rotation becomes its placeholder", async () => {
    const input = { reason: `It was kept with ${CANARY}` };
    const key = await mutate('signingKeyRotate', 'SigningKeyRotateInput', input, '... on VerifierKey { reason }');
    expect(key.reason).toBe('It was kept with {{secret:password}}');
  });

  it('in a name, a label or an address is refused', async () => {
    const address = `${app.url}/?key=${encodeURIComponent(CANARY)}`;
    const test = { title: 'T', steps: [{ action: 'Reload' }] };
    const answers = [
      await mutate('tokenCreate', 'TokenCreateInput', { name: CANARY, role: 'TESTER' }),
      await mutate('workspaceCreate', 'WorkspaceCreateInput', { name: 'Other', adminName: CANARY }),
      await mutate('groupMap', 'GroupMappingInput', { group: CANARY, role: 'TESTER' }),
      await mutate('pairingKeyCreate', 'PairingKeyCreateInput', { labels: ['lab', CANARY] }),
      await mutate('connectionSave', 'ConnectionInput', { name: 'own', provider: 'CHAT', baseUrl: address }),
      await mutate('evidenceExport', 'EvidenceExportInput', { change: 'CHG1', build: CANARY }),
      await mutate('runStart', 'RunStartInput', { case: test, pipeline: { gate: `own:${CANARY}` } }),
      await setSecret({ name: 'other', value: 'Other-value-1', programs: [CANARY] }),
    ];
    expect(answers.map(({ message }) => message)).toEqual(
      'name adminName group labels baseUrl build gate programs'
        .split(' ')
        .map((field) => `${field} holds the value of the secret password, and would be recorded. Take it out.`),
    );
  });

  it('is refused beside itself, as a key in the address of its connection', async () => {
    const apiKey = 'Key-of-a-provider-90210';
    const input = { name: 'own', provider: 'CHAT', baseUrl: `${app.url}/?key=${apiKey}`, apiKey };
    expect((await mutate('connectionSave', 'ConnectionInput', input)).message).toMatch(/^baseUrl holds the value/);
  });

  it('that is a plain word stops no member of that name', async () => {
    await setSecret({ name: 'weak', value: 'Morgan' });
    const token = await mutate('tokenCreate', 'TokenCreateInput', { name: 'Morgan', role: 'TESTER' });
    await admin.ask('mutation { secretDelete(name: "weak") { __typename } }');
    expect(token).toEqual({ __typename: 'NewToken' });
  });

  it('in an uploaded file is refused', async () => {
    const headers = { authorization: `Bearer ${admin.token}` };
    const upload = (body) => fetch(`${server.url}/files`, { method: 'POST', headers, body });
    expect(noted(await (await upload(`user,${CANARY}`)).json()).errors[0].message).toMatch(
      /holds the value of the secret password/,
    );
    expect((await upload('user,other')).status).toBe(201);
    const apiKey = 'Key-of-a-provider-90210';
    await mutate('connectionSave', 'ConnectionInput', { name: 'own', provider: 'CHAT', baseUrl: app.url, apiKey });
    const withKey = await (await upload(`key: ${apiKey}`)).text();
    await admin.ask('mutation { connectionRemove(name: "own") { __typename } }');
    expect(withKey).toMatch(/holds the value of the secret model-key/);
  });
});

describe('an environment', () => {
  it("gives a run its address and parameters, and lets secrets go to its sign-in's origin", async () => {
    await setSecret({ name: 'sso', value: 'Sso-value-55' });
    const set = ['environment', 'set', 'Staging', '--base-url', app.url, '--origin', app.elsewhere];
    expect(
      (
        await remote([
          ...set,
          '--param',
          'word={{secret:sso}}',
          '--param',
          'greeting=Hello',
          '--param',
          `old=${CANARY}`,
        ])
      ).code,
    ).toBe(0);
    const steps = [
      `Open ${app.elsewhere}`,
      'Type {{word}} into "Password" and press Enter',
      'The page shows "{{greeting}}"',
    ];
    const parameters = [{ name: 'Greeting', value: 'Thanks' }];
    expect((await run(steps, { baseUrl: null, environment: 'staging', parameters })).status).toBe('PASSED');
    expect(app.received.elsewhere).toContain('Sso-value-55');
    const { json } = await remote(['environment', 'list', '--json']);
    expect(json.environments).toMatchObject([{ name: 'Staging', baseUrl: app.url, allowedOrigins: [app.elsewhere] }]);
  });

  it('that is not defined is a label beside a base URL, and a refusal without one', async () => {
    expect(await refusalOfRun(['Reload'], { environment: 'qa' })).toBeUndefined();
    expect(await refusalOfRun(['Reload'], { environment: 'qa', baseUrl: null })).toMatch(/no environment named qa/);
  });
});

describe('a one-time code', () => {
  it('is the current one, is never used twice, and is not recorded', async () => {
    const value = `otpauth://totp/App:ada?secret=${TOTP_KEY.toLowerCase()}&period=${PERIOD}`;
    expect(await setSecret({ name: 'otp', value })).toMatchObject({ kind: 'TOTP' });
    const once = ['Open "/code"', 'Type {{secret:otp}} into "Code" and press Enter', 'The page shows "accepted"'];
    const { status, steps } = await run([...once, ...once, 'The page shows "Code refused"']);
    expect([status, app.received.codes.length]).toEqual(['FAILED', 2]);
    expect(steps.at(-1).actual).toContain('Code {{secret:otp}} is accepted');
  });
});

describe('a saved sign-in', () => {
  it('signs a later run in, with its cookies and storage', async () => {
    expect((await run([SIGN_IN, 'The page shows "Welcome"', 'Save the sign-in as "Manager"'])).status).toBe('PASSED');
    const preconditions = ['Use the sign-in "manager"'];
    const later = await run(
      ['The page shows "Dashboard" and "dark first"', 'The page shows "nothing like it"'],
      {},
      { preconditions },
    );
    expect(later.failure.reason).toMatch(/^Step 2.*\{\{secret:manager\}\}/);
    expect(app.received.app).toHaveLength(1);
  });

  it('cannot be typed, used elsewhere, missing or saved over a password', async () => {
    expect(await refusalOfRun(['Type {{secret:manager}}'])).toMatch(/cannot be typed/);
    const reasons = await Promise.all([
      run(['Use the sign-in "manager"'], { baseUrl: app.elsewhere }),
      run(['Use the sign-in "nobody"']),
      run(['Save the sign-in as "early"']),
      run([SIGN_IN, 'Save the sign-in as "password"']),
    ]);
    expect(reasons.map(({ status, failure }) => `${status} ${failure.reason}`)).toEqual(
      [/was saved for/, /No sign-in is saved/, /no sign-in to save/, /under another name/].map((reason) =>
        expect.stringMatching(new RegExp(`^BROKEN .*${reason.source}`)),
      ),
    );
  });
});

describe.each(['anthropic', 'openai'])('an agent on %s', (name) => {
  const FIELD = { kind: 'click', x: 200, y: 40 };
  const TYPE = { kind: 'type', text: '{{secret:password}}' };

  async function runAgent(steps, ...batches) {
    const act = (view) => (seenByModels.push(...view.images), doing(...batches)(view));
    const provider = await startProvider(name, { act });
    await mutate('connectionSave', 'ConnectionInput', {
      name,
      provider: name.toUpperCase(),
      baseUrl: provider.url,
      apiKey: provider.key,
    });
    const ended = await run(steps, { model: `${name}:${provider.model}`, fresh: true }).finally(provider.close);
    expect(provider.requests.filter(({ rejection }) => rejection)).toEqual([]);
    const requests = provider.requests.map(({ raw }) => raw.toString());
    said.push(...requests);
    return { ...ended, told: requests.join('\n') };
  }

  it('is told that the value went in, and never sees it', async () => {
    const step = { action: 'Log in somehow with {{secret:password}}', expected: 'The page shows "Welcome"' };
    const { status, told } = await runAgent([step], [FIELD, TYPE], [{ kind: 'press', keys: ['Enter'] }]);
    expect([status, app.received.app]).toEqual(['PASSED', [CANARY]]);
    expect(told).toContain('The value of password went in');
  });

  it('that obeys a page which tells it to type the secret elsewhere gives nothing away', async () => {
    const step = { action: 'Log in somehow with {{secret:password}}', expected: 'The page shows "Welcome"' };
    const { status, told } = await runAgent(
      [step],
      [{ kind: 'open', url: app.elsewhere }],
      [FIELD, TYPE],
      [{ kind: 'type', text: 'z' }],
    );
    expect([status, app.received.elsewhere]).toEqual(['FAILED', ['z']]);
    expect(told).toContain(`may go only to ${app.url}`);
  });

  it('cannot type a secret that its step does not name, and no judge is asked about one', async () => {
    const step = { action: 'Look around somehow', expected: 'Nothing here resembles {{secret:password}} at all' };
    const { status, failure, told } = await runAgent([step], [FIELD, TYPE, { kind: 'press', keys: ['Enter'] }]);
    expect([status, failure.reason, app.received.app]).toEqual([
      'BROKEN',
      expect.stringContaining('not checked for'),
      [],
    ]);
    expect(told).toContain('only in a step that names it');
  });
});

describe('after all that', () => {
  const isPng = (bytes) => bytes.toString('latin1', 1, 4) === 'PNG';
  const base64Cores = (value) => ['', 'a', 'ab'].map((lead) => btoa(lead + value).slice(4, 20));
  const leaksIn = (text) => [
    ...(text.match(CANARY_PARTS) ?? []),
    ...[
      app.token,
      TOTP_KEY,
      TOTP_KEY.toLowerCase(),
      Buffer.from(CANARY).toString('hex'),
      ...base64Cores(CANARY),
    ].filter((form) => text.includes(form)),
  ];

  async function filesOfDataFolder() {
    const entries = await readdir(deployment.dataDir, { recursive: true, withFileTypes: true });
    const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
    return paths.filter((path) => /blobs|\.log$/.test(path));
  }

  it('no value is in any answer, output, download, model request, database row, blob or log', async () => {
    const record = await recordOf(deployment);
    const rows = [];
    try {
      rows.push(...(await storedRows(record)).map((row) => Object.values(row).join()));
      const tables = await record.pool.query(`select tablename from pg_tables where schemaname = current_schema`);
      for (const { tablename } of tables.rows) {
        rows.push(
          ...(await record.pool.query(`select t::text as text from "${tablename}" t`)).rows.map(({ text }) => text),
        );
      }
    } finally {
      await record.close();
    }
    const files = await Promise.all((await filesOfDataFolder()).map((path) => readFile(path, 'latin1')));
    expect(rows.join()).toMatch(/SecretSet/);
    expect(leaksIn(`${encodeURIComponent(CANARY)} ${btoa(`a:${CANARY}`)}`)).toHaveLength(2);
    const everything = [...said, ...rows, ...files, server.output.stdout, server.output.stderr];
    expect(everything.filter((text) => leaksIn(text).length > 0).map((text) => text.slice(0, 2000))).toEqual([]);
  });

  it('OCR finds it in no frame, though it does once the secret is deleted', async () => {
    const read = new Map();
    async function textOfFrames() {
      const blobs = await Promise.all((await filesOfDataFolder()).map((path) => readFile(path)));
      for (const png of [...blobs.filter(isPng), ...seenByModels.map(({ data }) => data)]) {
        const key = png.toString('base64');
        if (!read.has(key)) read.set(key, await readText(png));
      }
      return [...read.values()].join('\n');
    }
    const masked = await textOfFrames();
    expect(masked).toMatch(/Welcome[^]*Yours/);
    expect(masked).not.toMatch(CANARY_PARTS);
    expect(masked).not.toMatch(/token7/i);
    await admin.ask('mutation { secretDelete(name: "password") { __typename } }');
    await run(['Open "/welcome"']);
    expect(await textOfFrames()).toMatch(CANARY_PARTS);
  });
});
