import { existsSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { newDeployment, servePages } from '../support/deployment.js';
import { eventually } from '../support/eventually.js';
import { untilWaiting } from '../support/runs.js';

const CONTROL_CHARACTERS = /[^\P{Cc}\n\t]/u;
const PASSING = '# Saving\n\n1. Click "Save"\n   Expected: The page shows "Saved"\n';

let deployment, pages, server, closedUrl;
const cli = (...args) => deployment.cli(args);
const remotely = (...args) => [
  [...args, '--server', server.url],
  { env: { TESTIMONY_TOKEN: server.admin.token, TESTIMONY_DATA: 'unused' } },
];

beforeAll(async () => {
  deployment = await newDeployment();
  pages = await servePages({
    '/': `<button onclick="this.after(' Saved')">Save</button>
      <label>Receipt <input type=file onchange="this.files[0].text().then((text) => document.body.append(text))"></label>`,
  });
  const closed = await servePages({});
  closed.close();
  closedUrl = closed.url;
  await deployment.write('saving.md', PASSING);
  await deployment.write('empty.md', '');
  await deployment.write('no-steps.md', '# A title\n\nSome words about it.\n');
  await deployment.write('slow/1.md', '# Slow\n\n1. The page shows "Save"\n2. Wait 5 minutes\n');
  await deployment.write('slow/2.md', PASSING);
  server = await deployment.serve();
});
afterAll(async () => {
  pages.close();
  await deployment.close();
});

function expectOneLine({ code, stdout, stderr }, words) {
  expect({ code, stdout, lines: stderr.trimEnd().split('\n') }).toEqual({
    code: 2,
    stdout: '',
    lines: [expect.stringMatching(words)],
  });
}

describe('a command that cannot be carried out says why in one line, and exits with 2', () => {
  it.each([
    ['an empty file', ['run', 'empty.md'], /empty\.md.* empty/],
    ['a file with no steps', ['run', 'saving.md', 'no-steps.md'], /no-steps\.md.* step/],
    ['a missing file', ['parse', 'missing.md'], /missing\.md does not exist/],
    ['an unknown option', ['run', 'saving.md', '--fast'], /--fast/],
    ['an unknown role', ['token', 'create', '--name', 'A', '--role', 'boss'], /Choose from ADMIN/],
    ['a missing file of knowledge', ['settings', 'set', '--knowledge', 'missing.md'], /missing\.md does not exist/],
    ['a bad port', ['serve', '--port', 'http'], /--port must be a number/],
    ['no token for a server', ['runs', '--server', 'http://127.0.0.1:1'], /TESTIMONY_TOKEN/],
  ])('for %s, before it stores anything', async (_cause, args, words) => {
    expectOneLine(await deployment.cli(args, { env: { TESTIMONY_DATA: 'unused' } }), words);
    expect(existsSync(`${deployment.folder}/unused`)).toBe(false);
  });

  it('for a busy port', async () => {
    expectOneLine(await cli('serve', '--port', new URL(pages.url).port), /^Port \d+ is already in use.*--port/);
  });

  it('for a bad setting', async () => {
    expectOneLine(await deployment.cli(['runs'], { env: { TESTIMONY_VIEWPORT: 'big' } }), /^TESTIMONY_VIEWPORT must/);
  });

  it('for a server that is down, is not Testimony, or does not know the token', async () => {
    const other = await servePages({ '/graphql': 'A page for every address' });
    const ask = (url) => deployment.cli(['runs', '--server', url], { env: { TESTIMONY_TOKEN: 'unknown' } });
    expectOneLine(await ask(closedUrl), /^Cannot reach/);
    expectOneLine(await ask(other.url).finally(other.close), /Check the address/);
    expectOneLine(await ask(server.url), /token is not known/);
  });

  it('and with --json prints that as its one document', async () => {
    const { code, json } = await deployment.cli(...remotely('approve', 'no-such-run', '--json'));
    expect([code, json]).toEqual([
      2,
      { error: { code: 'NOT_FOUND', message: expect.stringContaining('no-such-run') } },
    ]);
  });
});

describe('an application that cannot be reached', () => {
  it('is a run that is BROKEN, with one clear message', async () => {
    const { code, stdout, stderr } = await cli('run', 'saving.md', '--base-url', closedUrl);
    expect(code).toBe(1);
    expect(stdout).toMatch(new RegExp(`^BROKEN .*\\n +PLATFORM_ERROR: .*${closedUrl}.*\\n\\n0 of 1 test passed`, 'm'));
    expect(stdout + stderr).not.toMatch(/\n\s+at |net::/);
  });
});

describe.each([
  ['beside a server', (...args) => [args], 'Local operator'],
  ['with --server', remotely, 'Admin'],
])('a command %s', (_where, command, reviewer) => {
  it('runs a test that uploads a file, and shows and signs off its record', async () => {
    await deployment.write('upload/receipt.txt', 'Taxi fare');
    const file = await deployment.write(
      'upload/test.md',
      '# Up\n\n1. Upload "receipt.txt" to "Receipt"\n2. "Taxi fare" is shown\n',
    );
    const ran = await deployment.cli(...command('run', file, '--base-url', pages.url, '--json'));
    expect(ran).toMatchObject({
      code: 0,
      json: { runs: [{ status: 'PASSED', verdict: 'PASS', modelCalls: 0, costUsd: 0 }] },
    });
    expect(ran.stderr).toMatch(/PASSED +Step 1.*\n +PASSED +Step 2/);
    const [{ id }] = ran.json.runs;

    const overridden = await deployment.cli(
      ...command('override', id, '--reason', 'ai-misjudged', '--notes', 'No', '--json'),
    );
    expect(overridden.json).toMatchObject({
      verdict: 'PASS',
      finalVerdict: 'FAIL',
      reviews: [{ reviewer: { name: reviewer } }],
    });
    const [log, raw] = await Promise.all([
      deployment.cli(...command('log', id, '--json')),
      deployment.cli(...command('log', id, '--raw', '--type', 'action')),
    ]);
    const stored = await server.admin.log(id, 'seq type time step hash');
    expect(log.json.entries).toMatchObject(stored);
    expect(JSON.parse(raw.stdout).events.map(({ hash }) => hash)).toEqual(stored.map(({ hash }) => hash));
    expect(existsSync(`${deployment.folder}/unused`)).toBe(false);
  });

  it('stops its run at Ctrl-C, starts no other, and exits with 1', async () => {
    const running = deployment.start(...command('run', 'slow', '--base-url', pages.url, '--json'));
    const unended = async () =>
      (await server.admin.ask('{ runs(filter: { ended: false }) { nodes { id } } }')).nodes[0].id;
    await untilWaiting(server.admin, await eventually(unended, 60_000, 100));
    const { code, json } = await running.stop('SIGINT');
    expect([code, json]).toMatchObject([1, { notRun: 1, runs: [{ failure: { type: 'STOPPED_MANUALLY' } }] }]);
  });
});

describe("users' text", () => {
  it('cannot act on the terminal, or pass for a line of results', async () => {
    const title = 'Odd\0 \u001b[2J\u009b2J\r\nPASSED forged';
    const id = await server.admin.start([`Do ${title}`], {}, { title });
    await server.admin.ended(id);
    const outputs = [];
    for (const args of [
      ['approve', id, '--notes', title.replace('\0', '')],
      ['runs'],
      ['log', id],
      ['log', id, '--json'],
    ])
      outputs.push(await deployment.cli(...remotely(...args)));
    for (const { stdout } of outputs) {
      expect(stdout).toContain('Odd\\u0000 \\u001b[2J\\u009b2J');
      expect(stdout).not.toMatch(CONTROL_CHARACTERS);
      expect(stdout).not.toMatch(/^PASSED/m);
    }
    expect(outputs.at(-1).json.title).toBe(title);
  });
});

describe('settings', () => {
  it('take dollars and text as people write and save them', async () => {
    await deployment.write('notes.md', Buffer.from('\uFEFFGrüße\r\n', 'utf16le'));
    await deployment.cli(...remotely('settings', 'set', '--budget', '$50', '--knowledge', 'notes.md'));
    const settings = await server.admin.ask('{ settings { monthlyBudgetUsd knowledge { text } } }');
    expect([settings.monthlyBudgetUsd, settings.knowledge.text.trim()]).toEqual(['50', 'Grüße']);
  });
});

describe('lists', () => {
  it('take a limit past a page, and a step by its number', async () => {
    const id = await server.admin.start(['Do something odd']);
    await server.admin.ended(id);
    const [runs, log] = await Promise.all([
      deployment.cli(...remotely('runs', '--limit', '1000', '--json')),
      deployment.cli(...remotely('log', id, '--step', '1', '--json')),
    ]);
    expect(runs.json.runs[0].id).toBe(id);
    expect(new Set(log.json.entries.map(({ step }) => step))).toEqual(new Set(['step-1']));
  });
});

describe('doctor', () => {
  it('says which part does not work', async () => {
    const { code, json } = await deployment.cli(['doctor', '--json'], {
      env: { TESTIMONY_BROWSER: 'no-such-browser' },
    });
    expect(code).toBe(2);
    expect(json.checks.filter(({ ok }) => !ok)).toMatchObject([{ name: 'browser' }]);
  });
});
