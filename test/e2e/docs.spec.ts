import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { startExpensesApp } from '../../examples/expenses/server.js';
import { DEFAULT_INPUT_LIMITS } from '../../src/domain/common/input-limits.js';
import { limitVariable } from '../../src/features/platform/config.js';
import { newDeployment } from '../support/deployment.js';
import { blocksOf, operationsIn } from '../support/doc-blocks.js';
import { overSocket } from '../support/schema-walk.js';

const read = (path) => readFileSync(path, 'utf8');

let deployment, server, app;
beforeAll(async () => {
  deployment = await newDeployment();
  [server, app] = await Promise.all([deployment.serve(), startExpensesApp({ port: 0 })]);
});
afterAll(() => Promise.all([deployment.close(), app.close()]));

describe('the docs', () => {
  it("show a test that passes on the README's first screen", async () => {
    const file = await deployment.write('sign-in.md', blocksOf('README.md', 'markdown')[0]);
    const { code, stdout } = await deployment.cli(['run', file, '--base-url', app.url]);
    expect([code, stdout]).toEqual([0, expect.stringContaining('1 of 1 test passed')]);
  });

  it('show API examples that work, one after another', async () => {
    const { admin } = server;
    const examples = operationsIn('docs/api.md');
    expect(Object.keys(examples)).toEqual(['Start', 'Read', 'List', 'Changes', 'Approve']);

    const { id } = await admin.ask(examples.Start, { baseUrl: app.url });
    const followed = await promisify(execFile)(
      process.execPath,
      ['--input-type=module', '--eval', blocksOf('docs/api.md', 'js')[0]],
      { env: { TESTIMONY_URL: server.url, TESTIMONY_TOKEN: admin.token, RUN: id } },
    );
    const { status, recordHash, log } = await admin.ask(examples.Read, { id });
    expect(status).toBe('PASSED');
    expect(followed.stdout).toBe(log.nodes.map(({ seq, text }) => `${seq} ${text}\n`).join(''));

    const { runChangesCursor, runs } = (await admin.raw(examples.List)).data;
    expect(runs.nodes[0]).toMatchObject({ id, reviewState: 'PENDING' });
    expect(await admin.ask(examples.Approve, { id, recordHash })).toMatchObject({ finalVerdict: 'PASS' });
    const { data } = await overSocket(admin, examples.Changes, { after: runChangesCursor });
    expect(data.runsChanged.run).toMatchObject({ id, reviewState: 'APPROVED' });
  });

  it('name every setting and limit', () => {
    const settings = (read('src/features/platform/config.ts') + read('src/features/platform/server-settings.ts')).match(
      /(?<=^ {2})[A-Z_]+(?=:)/gm,
    );
    const names = [...settings, ...Object.keys(DEFAULT_INPUT_LIMITS).map(limitVariable)];
    expect(names).toContain('TESTIMONY_DATA');
    expect(names.filter((name) => !read('docs/configuration.md').includes(`\`${name}\``))).toEqual([]);
  });

  it('say how to see the version', async () => {
    const { code, stdout } = await deployment.cli(['--version']);
    expect([code, stdout]).toEqual([0, `${JSON.parse(read('package.json')).version}\n`]);
  });

  it('name every command', async () => {
    const { stdout } = await deployment.cli(['--help']);
    const commands = stdout.match(/(?<=^ {2})[a-z]+/gm);
    expect(commands).toContain('run');
    expect(commands.filter((name) => !new RegExp(`\`(testimony )?${name}\\b`).test(read('docs/cli.md')))).toEqual([]);
  });
});
