import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { newDeployment, servePages } from '../support/deployment.js';

const buttons = ['outer setup', 'inner setup', 'test', 'inner teardown', 'outer teardown'];
const PAGE = buttons.map((name) => `<button onclick="fetch('/did?${name}')">${name}</button>`).join('');
const steps = (title, ...lines) =>
  `# ${title}\n\n## Steps\n${lines.map((line, index) => `${index + 1}. ${line}`).join('\n')}\n`;

let deployment, app, admin, ran;
const read = (path) => readFile(join(deployment.folder, path), 'utf8');
const run = (...args) => deployment.cli(['run', ...args, '--base-url', app.url, '--json']);

beforeAll(async () => {
  app = await servePages({ '/': PAGE, '/did': '' });
  deployment = await newDeployment({ TESTIMONY_WAIT_MS: '1000' });
  ({ admin } = await deployment.serve());
  const files = {
    'tests/setup.md': '# Setup\n\n1. Click "outer setup"\n',
    'tests/teardown.md': steps('Teardown', 'Click "outer teardown"'),
    'tests/rules.md': '- Outer rule',
    'tests/old.XLS': 'Some tests',
    'tests/a/Setup.md': steps('Setup', 'Click "inner setup"'),
    'tests/a/teardown.md': steps('Teardown', 'Click "inner teardown"'),
    'tests/a/rules.md': Buffer.from('\uFEFF- Inner rule\r\n', 'utf16le'),
    'tests/a/fails.md': steps(
      'It fails < 5 & more',
      'Click "test"',
      'The page shows "Nothing of the kind"',
      'Click "test"',
    ),
    'tests/b/setup.md': steps('Setup', 'Click "No such button"'),
    'tests/b/broken.md': steps('Its setup fails', 'The page shows "test"'),
    'tests/passes.md': `---\ntags: [smoke]\n---\n${steps('It passes', 'The page shows "test"')}`,
  };
  for (const [name, text] of Object.entries(files)) await deployment.write(name, text);
  ran = await run('tests', '--report-dir', 'tests/reports', '--junit', 'out/junit.xml', '--ctrf', 'out/ctrf.json');
});
afterAll(() => Promise.all([deployment.close(), app.close()]));

describe('project folders', () => {
  it('run setups from the outside in and teardowns from the inside out, also after a failure', () => {
    const done = app.visits.filter((visit) => visit.includes('/did')).map((visit) => decodeURI(visit.split('?')[1]));
    expect(done.slice(0, 5)).toEqual(buttons);
    expect(ran.json.runs.map(({ status, failure }) => [status, failure?.subType])).toEqual([
      ['FAILED', null],
      ['BROKEN', 'setupFailed'],
      ['PASSED', undefined],
    ]);
    expect(ran.json.runs[0].steps.map(({ status }) => status)).toEqual(['PASSED', 'FAILED', 'SKIPPED']);
    expect(ran.code).toBe(1);
  });

  it('name a document that they cannot read', () => {
    expect(ran.stderr).toContain('Passed over: tests/old.XLS is not read');
  });

  it('give each phase its status, and pass rules down', async () => {
    const { id } = ran.json.runs[0];
    const { phases } = await admin.run(id, 'phases { phase status steps { key } }');
    expect(phases.map(({ phase, status, steps }) => [phase, status, steps.length])).toEqual([
      ['SETUP', 'PASSED', 2],
      ['TEST', 'FAILED', 3],
      ['TEARDOWN', 'PASSED', 2],
    ]);
    expect((await admin.log(id))[0].data.folders.rules).toBe('- Outer rule\n\n- Inner rule');
  });

  it('point out a password in a rule or a parameter, and store neither once it is a secret', async () => {
    await deployment.write('guarded/rules.md', 'If asked, the password is "Rul3-canary".');
    await deployment.write('guarded/test.md', steps('Guarded', 'The page shows "test"'));
    const param = ['--param', 'admin_password=P4ram-canary'];
    const refused = await deployment.cli(['environment', 'set', 'staging', '--base-url', app.url, ...param, '--json']);
    expect(refused.json.error.code).toBe('LIKELY_PASSWORD');
    const { json } = await run('guarded', ...param, '--make-secrets');
    const record = JSON.stringify(await admin.log(json.runs[0].id));
    expect(record.match(/\w+-canary|\{\{secret:[\w-]+\}\}/g).sort()).toEqual([
      '{{secret:password-2}}',
      '{{secret:password}}',
    ]);
  });

  it('have a quiet, a detailed and a raw view of the log', async () => {
    const view = (name) => `${name}: log(view: ${name}) { nodes { event } }`;
    const logs = await admin.run(ran.json.runs[2].id, ['QUIET', 'DETAILED', 'RAW'].map(view).join(' '));
    const [quiet, detailed, raw] = Object.values(logs).map(({ nodes }) => new Set(nodes.map(({ event }) => event)));
    expect([...quiet]).toEqual(['RunStarted', 'StepStarted', 'StepEnded', 'RunEnded']);
    expect([detailed.has('ActionRequested'), detailed.has('RunClaimed'), raw.has('RunClaimed')]).toEqual([
      true,
      false,
      true,
    ]);
  });

  it('choose tests by tag, and take no report for a test', async () => {
    const { json, code } = await run('tests', '--tag', 'SMOKE');
    expect([code, json.runs.map(({ title }) => title)]).toEqual([0, ['It passes']]);
  });

  it('start with a starter project that runs', async () => {
    await deployment.cli(['init', 'starter']);
    expect((await run('starter')).json.runs.map(({ status }) => status)).toEqual(['PASSED']);
  });
});

describe('reports', () => {
  it('are written for each run and for all, and agree with the exit code', async () => {
    expect(await read('out/junit.xml')).toContain('tests="3" failures="1" errors="1"');
    expect(JSON.parse(await read('out/ctrf.json')).results.summary).toMatchObject({ tests: 3, passed: 1, failed: 2 });
    expect(await read('tests/reports/index.html')).toContain('1 of 3 passed');
    const { id } = ran.json.runs[0];
    expect(await read(`tests/reports/${id}.html`)).toMatch(/It fails &lt; 5 &amp; more.*<img src="data:image\/webp/s);
    const [, frame] = /\]\(frames\/(\w+\.png)\)/.exec(await read(`tests/reports/${id}.md`));
    expect(await readdir(join(deployment.folder, 'tests/reports/frames'))).toContain(frame);
  });

  it.each(['sales.feature', 'below/sales.md'])('take no folder whose test they would hide: %s', async (name) => {
    const folder = `taken-${name.length}`;
    await deployment.write(`${folder}/${name}`, 'A test');
    const { code, json } = await run('tests', '--report-dir', folder);
    expect([code, json.error.message]).toEqual([2, expect.stringContaining('holds other documents')]);
  });

  it('come from the API in each format, with the sign-off that has been given since', async () => {
    const { id } = ran.json.runs[2];
    await deployment.cli(['override', id, '--reason', 'AI_MISJUDGED', '--notes', 'Wrong page']);
    const formats = {
      HTML: 'Wrong page',
      MARKDOWN: 'Wrong page',
      JSON: 'Wrong page',
      JUNIT: 'failures="1"',
      CTRF: '"failed": 1',
    };
    for (const [format, text] of Object.entries(formats)) {
      const { reportUrl } = await admin.run(id, `reportUrl(format: ${format})`);
      expect(await (await fetch(reportUrl)).text()).toContain(text);
    }
  });
});
