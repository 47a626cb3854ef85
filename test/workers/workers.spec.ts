import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import sharp from 'sharp';
import { DeviceLost } from '../../src/domain/devices/device.js';
import { newDeployment, servePages } from '../support/deployment.js';
import { eventually } from '../support/eventually.js';
import { mutate } from '../support/mutate.js';
import { credentialFor, knock, newKey, PROFILE, startProxy, startWorker } from '../support/workers.js';
import { fakeWorker, screenOf } from './fake-worker.js';

const SETTINGS = { TESTIMONY_LEASE_MS: '6000', TESTIMONY_WORKER_GRACE_MS: '3000', TESTIMONY_WORKER_WAIT_MS: '7000' };
const RESULT = 'status restarts failure { type subType reason } worker { name }';
const HELLO = { type: 'hello', link: null, standing: { profile: PROFILE, problem: null } };

let deployment, server, other, admin, app, paying;
const leftovers = [];

const healthOf = async (name, client = admin) => (await client.ask(`{ worker(id: "${name}") { health } }`)).health;
const becomes = (name, health) => eventually(async () => expect(await healthOf(name)).toBe(health), 30_000, 50);
const reaches = (id, state) =>
  eventually(async () => expect(await admin.run(id, 'state')).toEqual({ state }), 30_000, 50);
const passes = (id, passed) =>
  eventually(
    async () => expect(await admin.run(id, 'counters { passed }')).toEqual({ counters: { passed } }),
    60_000,
    50,
  );
const stop = (id) => admin.ask(`mutation { runStop(id: "${id}") { ... on Run { status failure { type } } } }`);
const refusalOf = (input) =>
  mutate(admin, 'runStart', { case: { title: 'T', steps: [{ action: 'Reload' }] }, ...input });
const replays = async (id) =>
  expect(await admin.ask(`{ runReplay(id: "${id}") { outcome } }`)).toEqual({ outcome: 'MATCHES' });
const setSecret = (input) =>
  admin.ask('mutation ($input: SecretInput!) { secretSet(input: $input) { __typename } }', { input });
const clicksOf = ({ device }) => device.performed.filter(({ action }) => action.kind === 'click');

async function joined(name, { labels = [], via = server, ...profile } = {}) {
  const worker = await fakeWorker(via.url, (await newKey(admin, { name, labels })).secret, profile);
  leftovers.push(() => ((worker.device.onAction = () => undefined), worker.stop()));
  return worker;
}

async function proxied(url = server.url) {
  const proxy = await startProxy(url);
  leftovers.push(proxy.close);
  return proxy;
}

/** Holds each action of a kind up, until the result is called. */
function hold({ device }, kind) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  device.onAction = ({ action }) => action.kind === kind && released;
  leftovers.unshift(release);
  return release;
}

const begun = ({ device }, count) => eventually(() => expect(device.performed).toHaveLength(count), 30_000);

beforeAll(async () => {
  deployment = await newDeployment(SETTINGS);
  app = await servePages({
    '/': `<input aria-label="Password"><p id="out"></p>
      <button onclick="fetch('/pay', { method: 'POST' }).then(() => (out.textContent = 'Paid ' + ++paid))">Pay</button>
      <script>let paid = 0</script>`,
    '/pay': '',
  });
  paying = [`Open "${app.url}"`, 'Click "Pay"', 'The page shows "Paid"'];
  server = await deployment.serve();
  other = await deployment.serve();
  admin = server.admin;
});
afterEach(async () => {
  for (const end of leftovers.splice(0)) await end();
  expect(server.output.stderr + other.output.stderr).not.toMatch(/\n {4}at |\\n {4}at /);
});
afterAll(() => Promise.all([deployment.close(), app.close()]));

describe('pairing', () => {
  const refused = (why) => ({ status: 401, code: 'UNAUTHENTICATED', message: expect.stringContaining(why) });

  it('takes a key once, even from several machines at the same moment on two nodes', async () => {
    const { secret: key } = await newKey(admin);
    const tries = await Promise.all([server, other, server, other].map(({ url }) => knock(url, { key })));
    const [winner] = tries.filter(({ socket }) => socket);
    expect(tries.filter(({ socket }) => !socket)).toEqual(Array(3).fill(refused('has already been used')));
    // The one that used it may ask again, as it must when the answer is lost.
    const again = await knock(server.url, { key, credential: winner.credential });
    for (const { socket } of [winner, again]) socket.close();
  });

  it('refuses a key that has expired, was revoked or was never made', async () => {
    const expiring = await newKey(admin, { expiresAt: new Date(Date.now() + 1_500).toISOString() });
    const revoked = await newKey(admin);
    await admin.ask(`mutation { pairingKeyRevoke(id: "${revoked.key.id}") { __typename } }`);
    await sleep(1_500);
    expect(await knock(server.url, { key: expiring.secret })).toEqual(refused('has expired'));
    expect(await knock(server.url, { key: revoked.secret })).toEqual(refused('has been revoked'));
    expect(await knock(server.url, { key: `${revoked.secret.slice(0, -6)}AAAAAA` })).toEqual(refused('is not known'));
    expect(await knock(server.url, { credential: credentialFor(revoked.secret) })).toEqual(refused('is not known'));
    expect(await knock(server.url, { credential: admin.token })).toEqual(refused('is not known'));
  });

  it('tells a worker of another version which side to upgrade, and leaves its key unused', async () => {
    const { secret: key } = await newKey(admin);
    expect(await knock(server.url, { key, protocol: 2 })).toMatchObject({
      status: 426,
      message: expect.stringContaining('on the server'),
    });
    expect((await knock(server.url, { key, protocol: 0 })).message).toContain('Upgrade Testimony on the worker');
    (await knock(server.url, { key })).socket.close();
  });

  it('gives a credential that opens nothing of the API, and that any node can revoke in mid-run', async () => {
    const worker = await joined('leaver');
    const { credential } = worker.identity;
    const headers = { authorization: `Bearer ${credential}` };
    for (const path of ['/graphql', '/frames', '/files'])
      expect((await fetch(server.url + path, { method: 'POST', headers })).status).toBe(401);
    hold(worker, 'click');
    const id = await admin.start(paying, { worker: 'leaver' });
    await begun(worker, 2);
    await other.admin.ask('mutation { workerRevoke(id: "leaver") { __typename } }');
    expect((await worker.ended).message).toContain('has been revoked');
    expect(worker.device.sessions).toBe(0);
    expect((await admin.ended(id)).failure).toMatchObject({ subType: 'actionOutcomeUnknown' });
    expect(await knock(other.url, { credential })).toEqual(refused('has been revoked'));
  });
});

describe('a worker', () => {
  it("cannot answer for another worker's run", async () => {
    const honest = await joined('honest');
    const release = hold(honest, 'click');
    const id = await admin.start(paying, { worker: 'honest' });
    await begun(honest, 2);
    const before = await admin.log(id);
    const { credential, socket } = await knock(server.url, { key: (await newKey(admin)).secret });
    socket.close();
    const result = { outcome: { problem: null, note: 'Forged' }, screenshot: null, url: null };
    for (let call = 1; call <= 6; call++) {
      const stranger = await knock(server.url, { credential });
      stranger.say(HELLO);
      await eventually(() => expect(stranger.heard).toMatchObject([{ type: 'welcome', pending: [] }]));
      stranger.say({ type: 'answer', id: call, runId: id, result });
      await stranger.closed;
      expect(stranger.heard[1].message).toContain('answers nothing that this worker was asked');
    }
    expect(await admin.log(id)).toEqual(before);
    release();
    expect(await admin.ended(id, RESULT)).toMatchObject({ status: 'PASSED', worker: { name: 'honest' } });
  });

  it('can be chosen only while it is healthy, and each change of its health is one event', async () => {
    const worker = await joined('moody', { devices: ['desktop'] });
    const socket = other.admin.socket();
    leftovers.push(() => socket.dispose());
    const changes = socket.iterate({ query: 'subscription { workersChanged { name health problem selectable } }' });
    const told = async () => {
      const { workersChanged } = (await changes.next()).value.data;
      return workersChanged.name === 'moody' ? workersChanged : told();
    };
    const onDesktop = { worker: 'Moody', device: 'DESKTOP' };
    expect(await told()).toMatchObject({ health: 'ONLINE', selectable: true });
    expect(await refusalOf({ worker: 'moody' })).toMatchObject({
      code: 'NOT_SET_UP',
      message: expect.stringContaining("choose the desktop as the run's device"),
    });
    expect(await refusalOf({ worker: 'nobody' })).toMatchObject({ code: 'NOT_FOUND' });
    expect((await refusalOf({ device: 'DESKTOP' })).message).toContain('does not hand over its own desktop');

    const release = hold(worker, 'press');
    await admin.start(['Press Enter'], onDesktop);
    expect(await told()).toMatchObject({ health: 'BUSY', selectable: true });
    release();
    expect(await told()).toMatchObject({ health: 'ONLINE' });

    worker.device.screen = null;
    await worker.offered.examine();
    const problem = 'The screen cannot be captured.';
    expect(await told()).toMatchObject({ health: 'UNHEALTHY', problem, selectable: false });
    expect(await refusalOf(onDesktop)).toMatchObject({
      code: 'UNAVAILABLE',
      message: expect.stringContaining(problem),
    });

    const size = async () => (await admin.ask('{ checkpoint { size } }')).size;
    const quiet = await size();
    await sleep(Number(SETTINGS.TESTIMONY_LEASE_MS) / 2);
    expect(await size()).toBe(quiet);
    await worker.stop();
    expect(await told()).toMatchObject({ health: 'OFFLINE', problem: null });
    expect((await refusalOf(onDesktop)).message).toContain('moody is offline');
    expect(await size()).toBe(quiet + 1);
  });
});

describe('the queue', () => {
  it('gives a desktop one run at a time, serves starters in turn, and lets a waiting run be cancelled', async () => {
    const worker = await joined('desk', { labels: ['windows'], via: other });
    const tester = await server.as('TESTER');
    const release = hold(worker, 'type');
    const start = (client, text, input = { worker: 'desk', device: 'DESKTOP' }, content = {}) =>
      client.start([`Type "${text}"`, 'The window title contains "Notes"'], input, content);
    const ids = [await start(admin, 'a1')];
    await begun(worker, 1);
    ids.push(await start(admin, 'a2'), await start(admin, 'cancelled'));
    ids.push(await start(admin, 'a3', {}, { tags: ['device:desktop', 'worker:windows'] }), await start(tester, 't1'));
    expect(await stop(ids[2])).toEqual({ status: 'BROKEN', failure: { type: 'STOPPED_MANUALLY' } });
    expect([(await admin.run(ids[1], 'state')).state, worker.device.sessions]).toEqual(['QUEUED', 1]);
    release();
    for (const id of ids) await admin.ended(id);
    expect(worker.device.performed.flatMap(({ action }) => action.text ?? [])).toEqual(['a1', 't1', 'a2', 'a3']);
    const filter = '(filter: { worker: "DESK" })';
    const { data } = await admin.raw(
      `{ runs${filter} { totalCount } dashboard${filter} { total { runs { count } } } }`,
    );
    expect([data.runs.totalCount, data.dashboard.total.runs.count]).toEqual([4, 4]);
  });

  it('starts no test of a suite while one of them has no worker', async () => {
    const worker = await joined('suited');
    const testFor = (name) => ({
      case: { title: name, tags: [`worker:${name}`], steps: paying.map((action) => ({ action })) },
    });
    const { message } = await mutate(admin, 'suiteStart', { tests: ['suited', 'missing'].map(testFor) });
    expect(message).toContain('No worker has the name or label "missing"');
    expect(worker.device.performed).toEqual([]);
  });
});

describe('a run whose worker is lost', () => {
  const outOfReach = (proxy) => ((proxy.allowance = () => [0, 0]), proxy.cut());

  it('starts again on another worker with the label, on whichever node that is', async () => {
    const proxy = await proxied();
    const first = await joined('first', { labels: ['pool'], via: proxy });
    hold(first, 'open');
    const id = await admin.start(paying, { worker: 'pool' });
    await begun(first, 1);
    const second = await joined('second', { labels: ['pool'], via: other });
    outOfReach(proxy);
    expect(await admin.ended(id, RESULT)).toMatchObject({ status: 'PASSED', restarts: 1, worker: { name: 'second' } });
    expect([clicksOf(first).length, clicksOf(second).length]).toEqual([0, 1]);
    await eventually(() => expect(first.device.sessions).toBe(0));
    await replays(id);
  });

  it('passes over a worker whose device has broken', async () => {
    const first = await joined('breaking', { labels: ['rack'] });
    first.device.onAction = () => {
      first.device.isBroken = true;
      throw new DeviceLost('The display was closed.');
    };
    const id = await admin.start(paying, { worker: 'rack' });
    await becomes('breaking', 'UNHEALTHY');
    await joined('sound', { labels: ['rack'] });
    expect(await admin.ended(id, RESULT)).toMatchObject({ status: 'PASSED', restarts: 1, worker: { name: 'sound' } });
    await replays(id);
  });

  it('records a click that was under way as unknown, and does not click again', async () => {
    const proxy = await proxied();
    const first = await joined('payer', { labels: ['payers'], via: proxy });
    hold(first, 'click');
    const id = await admin.start(paying, { worker: 'payers' });
    await begun(first, 2);
    const spare = await joined('spare', { labels: ['payers'] });
    // It comes back at another node, which cannot have its sessions.
    proxy.target = other.url;
    proxy.cut();
    expect((await admin.ended(id)).failure).toMatchObject({ type: 'PLATFORM_ERROR', subType: 'actionOutcomeUnknown' });
    expect((await admin.log(id)).find(({ event }) => event === 'ActionAbandoned').data.mayHaveHappened).toBe(true);
    expect([clicksOf(first).length, spare.device.performed.length]).toEqual([1, 0]);
    await becomes('payer', 'ONLINE');
    await replays(id);
  });

  it('can be stopped while it waits, ends with a type if no worker comes, and keeps to its limit of restarts', async () => {
    const worker = await joined('gone', { maxBrowserRuns: 3 });
    const release = hold(worker, 'open');
    const ids = [];
    for (const limits of [{}, {}, { maxSessionRestarts: 0 }])
      ids.push(await admin.start(paying, { worker: 'gone', limits }));
    await begun(worker, 3);
    const stopped = worker.stop();
    release();
    await stopped;
    await reaches(ids[0], 'INTERRUPTED');
    expect(await stop(ids[0])).toEqual({ status: 'BROKEN', failure: { type: 'STOPPED_MANUALLY' } });
    expect((await admin.ended(ids[1])).failure).toMatchObject({ type: 'PLATFORM_ERROR', subType: 'workerUnavailable' });
    expect((await admin.ended(ids[2])).failure).toMatchObject({ subType: 'maxSessionRestarts' });
    for (const id of ids) await replays(id);
  });
});

describe('the live screen', () => {
  function watch(id) {
    const socket = other.admin.socket();
    leftovers.push(() => socket.dispose());
    const screens = socket.iterate({ query: `subscription { runScreen(id: "${id}") { image width height } }` });
    return { screens, next: async () => (await screens.next()).value.data.runScreen };
  }
  const pixelsOf = ({ image }) =>
    sharp(Buffer.from(image.split(',')[1], 'base64'))
      .raw()
      .toBuffer();

  it("is captured only while someone watches, on any node, and ends with a worker's run", async () => {
    const worker = await joined('watched');
    const release = hold(worker, 'click');
    const id = await admin.start(paying, { worker: 'watched' });
    await begun(worker, 2);
    const glancesIn = async (ms) => -worker.device.glances + (await sleep(ms), worker.device.glances);
    expect(await glancesIn(700)).toBe(0);
    const leaver = watch(id);
    expect(await leaver.next()).toMatchObject({ width: 16, height: 10 });
    worker.device.screen = await screenOf(255);
    expect((await pixelsOf(await leaver.next()))[0]).toBeGreaterThan(250);
    await leaver.screens.return();
    await eventually(async () => expect(await glancesIn(700)).toBe(0));
    const stayer = watch(id);
    expect((await pixelsOf(await stayer.next()))[0]).toBeGreaterThan(250);
    release();
    expect(await stayer.next()).toBeNull();
  });

  it("shows the server's own browser too, with a secret masked", async () => {
    await setSecret({ name: 'shown', value: 'Shown-in-plain-4711' });
    const steps = ['Open "/"', 'Type "{{secret:shown}}" into "Password"', 'Wait 30 seconds', 'The page shows "Pay"'];
    const id = await admin.start(steps, { baseUrl: app.url });
    await passes(id, 2);
    const screen = await watch(id).next();
    const at = (18 * screen.width + 40) * 3;
    const colour = [...(await pixelsOf(screen)).subarray(at, at + 3)];
    expect(colour).toEqual([0x4a, 0x14, 0x8c].map((part) => expect.closeTo(part, -1.7)));
    await stop(id);
  });
});

describe('the worker command', () => {
  let proxy, worker;
  const payments = () => app.visits.splice(0).filter((visit) => visit === 'POST /pay').length;
  beforeAll(async () => {
    proxy = await startProxy(server.url);
    worker = await startWorker(deployment, { url: proxy.url, admin }, 'real', {
      terms: {},
      args: ['--machine', 'azure-vm'],
    });
  });
  afterAll(() => proxy.close());

  it('refuses an address without TLS, unless it is a loopback one', async () => {
    const { code, stderr } = await deployment.cli(['worker', '--server', proxy.url.replace('127.0.0.1', '0.0.0.0')]);
    expect([code, stderr]).toEqual([2, expect.stringContaining('must be an https address')]);
  });

  it('reports its machine, and keeps nothing but a credential that only its owner can read', async () => {
    expect(await admin.ask('{ worker(id: "real") { health os machine devices } }')).toEqual({
      ...{ health: 'ONLINE', machine: 'AZURE_VM', devices: ['BROWSER'] },
      os: expect.stringMatching(/^(Linux|Windows|macOS)/),
    });
    const folder = join(deployment.folder, 'worker-real');
    expect((await readdir(folder)).sort()).toEqual(['.gitignore', 'worker.json']);
    expect((await stat(join(folder, 'worker.json'))).mode & 0o077).toBe(0);
    const { credential } = JSON.parse(await readFile(join(folder, 'worker.json'), 'utf8'));
    expect(server.output.stderr).not.toContain(credential);
  });

  it('is sent the secrets of its own run, and no others', async () => {
    const values = { own: 'Own-value-5150', unused: 'Unused-value-6160', foreign: 'Foreign-value-7170' };
    for (const [name, value] of Object.entries(values))
      await setSecret({ name, value, origins: name === 'foreign' ? ['https://other.test'] : [] });
    const file = await deployment.write(
      'secret/type.md',
      '# Type\n\n1. Open "/"\n2. Type "{{secret:own}}" into "Password"\n3. The page shows "Pay"\n',
    );
    await deployment.write('secret/rules.md', 'Worker: real\n');
    const { json } = await deployment.cli(['run', file, '--base-url', app.url, '--json']);
    expect(await admin.run(json.runs[0].id, RESULT)).toMatchObject({ status: 'PASSED', worker: { name: 'real' } });
    const sent = Buffer.concat(proxy.carried).toString();
    expect(Object.keys(values).filter((name) => sent.includes(values[name]))).toEqual(['own']);
    // An earlier run typed this one into the same application, so it may be on the screen.
    expect(sent).toContain('Shown-in-plain-4711');
  });

  it('never doubles an action when its connection is cut at random points', async () => {
    const CLICKS = 10;
    const draws = fc.sample(
      fc.noBias(fc.tuple(fc.integer({ min: 1, max: 60_000 }), fc.integer({ min: 1, max: 3_000 }))),
      999,
    );
    proxy.allowance = () => [...draws.pop()];
    proxy.cut();
    payments();
    const clicks = Array.from({ length: CLICKS }, (_, done) => ({
      action: 'Click "Pay"',
      expected: `The page shows "Paid ${done + 1}"`,
    }));
    const input = { baseUrl: app.url, worker: 'real', limits: { maxSessionRestarts: 0 } };
    const id = await eventually(() => admin.start(['Open "/"', ...clicks], input), 30_000);
    const run = await admin.ended(id, RESULT);
    proxy.allowance = () => [Infinity, Infinity];
    proxy.cut();
    expect([run.failure, payments()]).toEqual([null, CLICKS]);
    expect(proxy.cuts).toBeGreaterThan(5);
  });

  it.each([
    [
      'with its own credential after it was killed',
      async () => {
        await worker.stop('SIGKILL');
        worker = await startWorker(deployment, { url: proxy.url }, 'real');
      },
    ],
    [
      'to another node after its own was killed',
      async () => {
        await server.stop('SIGKILL');
        [admin, proxy.target] = [other.admin, other.url];
      },
    ],
  ])('comes back %s, and its run starts again', async (_how, mishap) => {
    const steps = ['Open "/"', 'Wait 2 seconds', 'Click "Pay"', 'The page shows "Paid 1"'];
    const id = await eventually(() => admin.start(steps, { baseUrl: app.url, worker: 'real' }), 30_000, 100);
    await passes(id, 1);
    await mishap();
    expect(await admin.ended(id, RESULT)).toMatchObject({ status: 'PASSED', restarts: 1 });
    expect(payments()).toBe(1);
  });

  it('leaves in good order', async () => {
    expect((await worker.stop()).code).toBe(0);
    await becomes('real', 'OFFLINE');
  });
});
