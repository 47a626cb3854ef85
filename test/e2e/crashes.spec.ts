import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { newDeployment, servePages } from '../support/deployment.js';
import { eventually } from '../support/eventually.js';
import { eventsOf } from '../support/runs.js';

const LEASE_MS = 2_000;
const PAYING = ['Open "/"', 'Click "Pay"', 'The page shows "Done"'];
const READING = ['Open "/"', 'Open "/slow"', 'The page shows "Done"'];

let deployment, pages, onRequest;
/** The next request for /slow gets no answer, so that the run is in the middle of an action when this resolves. */
const heldRequest = () => new Promise((resolve) => (onRequest = resolve));

/** It leads a process group, which is what a test kills: the program may be a script that starts the browser. */
function browserOf({ child }) {
  const processes = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' });
  return Number(new RegExp(`^ *(\\d+) +${child.pid} .*--remote-debugging`, 'm').exec(processes)[1]);
}

async function expectPassAfterRestart(admin, id) {
  expect(await admin.ended(id, 'status restarts')).toEqual({ status: 'PASSED', restarts: 1 });
  const events = await eventsOf(admin, id);
  const count = (type) => events.filter((event) => event === type).length;
  expect([count('ActionAbandoned'), count('RunEnded')]).toEqual([1, 1]);
  expect(count('ActionRequested')).toBe(count('ActionCompleted') + 1);
  const afterRestart = (await admin.log(id, 'event command { kind }')).slice(events.indexOf('SessionRestarted'));
  expect(afterRestart.flatMap(({ command }) => command?.kind ?? [])).toEqual(['open', 'open']);
}

beforeAll(async () => {
  deployment = await newDeployment({ TESTIMONY_LEASE_MS: String(LEASE_MS) });
  pages = await servePages({
    '/': '<form action="/slow" method=post><button>Pay</button></form>',
    '/slow': (_request, response) => {
      if (onRequest) onRequest();
      else response.setHeader('content-type', 'text/html').end('Done');
      onRequest = null;
    },
  });
});
afterAll(async () => {
  pages.close();
  await deployment.close();
});

describe('with no server, a run never stays running', () => {
  it('when its command is killed: the next command ends it, with the action unknown', async () => {
    const file = await deployment.write('pay.md', `# Pay\n\n${PAYING.map((step) => `1. ${step}\n`).join('')}`);
    const held = heldRequest();
    const command = deployment.start(['run', file, '--base-url', pages.url]);
    expect(await Promise.race([held, command.finished])).toBeUndefined();
    await command.stop('SIGKILL');
    await sleep(LEASE_MS);
    const [run] = (await deployment.cli(['runs', '--json'])).json.runs;
    expect(run).toMatchObject({ state: 'ENDED', status: 'BROKEN' });
    const { entries } = (await deployment.cli(['log', run.id, '--json'])).json;
    expect(entries.map(({ event }) => event)).toContain('ActionAbandoned');
  });
});

describe('on a server, a run never stays running', () => {
  let server;
  beforeAll(async () => (server = await deployment.serve()));

  it('when its browser is killed: it starts again from its first step', async () => {
    const held = heldRequest();
    const id = await server.admin.start(READING, { baseUrl: pages.url });
    await held;
    process.kill(-browserOf(server), 'SIGKILL');
    await expectPassAfterRestart(server.admin, id);
  });

  it('when its browser is killed during a click: it ends, and the click is not repeated', async () => {
    const [held, visits] = [heldRequest(), pages.visits.length];
    const id = await server.admin.start(PAYING, { baseUrl: pages.url });
    await held;
    process.kill(-browserOf(server), 'SIGKILL');
    expect(await server.admin.ended(id)).toMatchObject({
      status: 'BROKEN',
      failure: { subType: 'actionOutcomeUnknown' },
    });
    expect(pages.visits.slice(visits).filter((visit) => visit.startsWith('POST'))).toHaveLength(1);
  });

  it('when its server is killed: it shows as interrupted, and the next server starts it again', async () => {
    const held = heldRequest();
    const id = await server.admin.start(READING, { baseUrl: pages.url });
    await held;
    const browser = browserOf(server);
    await server.stop('SIGKILL');
    await sleep(LEASE_MS);
    expect((await deployment.cli(['runs', '--json'])).json.runs[0]).toMatchObject({ id, state: 'INTERRUPTED' });
    server = await deployment.serve();
    await expectPassAfterRestart(server.admin, id);
    await eventually(() => expect(() => process.kill(browser, 0)).toThrow());
  });

  it('when its server is shut down: the next server starts it again', async () => {
    const held = heldRequest();
    const id = await server.admin.start(READING, { baseUrl: pages.url });
    await held;
    expect(await server.stop('SIGTERM')).toMatchObject({
      code: 0,
      stderr: expect.not.stringContaining('"level":"error"'),
    });
    server = await deployment.serve();
    await expectPassAfterRestart(server.admin, id);
  });
});
