import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setImmediate as turn } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { WebSocketServer } from 'ws';
import { Refusal } from '../../src/domain/common/refusal.js';
import { DeviceAlreadyLost, DeviceLost } from '../../src/domain/devices/device.js';
import { remoteDevice } from '../../src/features/workers/remote-device.js';
import { WorkerLink } from '../../src/features/workers/worker-link.js';
import { Channel } from '../../src/worker/channel.js';
import { ToServer, ToWorker } from '../../src/worker/protocol.js';
import { eventually } from '../support/eventually.js';
import { knock, PROFILE, startProxy } from '../support/workers.js';
import { fakeWorker, screenOf } from './fake-worker.js';

const KEY = `tmp_${randomUUID()}_${'k'.repeat(43)}`;
const SCREEN = { width: 16, height: 10, locale: 'en-US', waitMs: 0 };
const PATIENCE = { silenceMs: 60_000, graceMs: 60_000, answerMs: 60_000, abortMs: 60_000 };
const STANDING = { profile: PROFILE, problem: null };
const NEVER = new AbortController().signal;
const click = (id) => ({ epoch: 1, id: String(id), action: { kind: 'click', button: 'left', count: 1 } });

let sockets, url, onConnection;
const leftovers = [];
beforeAll(async () => {
  sockets = new WebSocketServer({ host: '127.0.0.1', port: 0, maxPayload: 100_000 });
  sockets.on('connection', (socket, request) => onConnection(socket, request));
  await once(sockets, 'listening');
  url = `http://127.0.0.1:${sockets.address().port}`;
});
afterEach(async () => {
  for (const end of leftovers.splice(0)) await end();
});
afterAll(() => sockets.close());

/** The server's end, with no record behind it. Gives a function that says which link the worker has now. */
function serveLinks(patience = {}) {
  let link;
  onConnection = (socket, request) => {
    const channel = new Channel(socket, request.socket, { incoming: ToServer, outgoing: ToWorker }, 'worker');
    channel.allowSilence(patience.silenceMs ?? PATIENCE.silenceMs);
    channel.hear = (hello) => {
      if (link?.id !== hello.link || link.isLost) {
        link?.lose('was started again.');
        link = new WorkerLink('fake', hello.standing, { ...PATIENCE, ...patience }, () => undefined);
      }
      link.attach(channel);
    };
  };
  leftovers.push(() => link?.lose('is done.'));
  return () => link;
}

const sessionOn = (link, hidden = []) => remoteDevice(link, 'browser', async () => []).open(SCREEN, hidden);

async function behindProxy(patience) {
  const linkNow = serveLinks(patience);
  const proxy = await startProxy(url);
  const worker = await fakeWorker(proxy.url, KEY);
  leftovers.push(() => proxy.close(), worker.stop);
  return { linkNow, proxy, worker, session: await sessionOn(linkNow()) };
}

describe('a link that is cut', () => {
  it('carries each action out once, wherever the cuts fall, or reports it lost', async () => {
    const { linkNow, proxy, worker, ...first } = await behindProxy();
    const bytes = fc.integer({ min: 300, max: 1_800 });
    const draws = fc.sample(fc.noBias(fc.tuple(bytes, bytes, fc.nat(7))), 2_000);
    proxy.allowance = () => {
      const [up, down, fate] = draws.pop();
      if (fate === 0) linkNow().lose('was out of reach for too long.');
      return [up, down];
    };
    proxy.cut();
    const outcomes = [];
    for (let { session } = first; proxy.cuts < 70;) {
      const outcome = await session.perform(click(outcomes.length), NEVER).then(
        () => 'completed',
        (error) => (error instanceof DeviceAlreadyLost ? 'not begun' : error instanceof DeviceLost && 'unknown'),
      );
      outcomes.push(outcome);
      if (outcome !== 'completed') session = await eventually(() => sessionOn(linkNow()));
    }
    const allowed = { completed: [1], 'not begun': [0], unknown: [0, 1] };
    const countOf = (id) => worker.device.performed.filter((order) => order.id === String(id)).length;
    expect(outcomes.filter((outcome, id) => !allowed[outcome].includes(countOf(id)))).toEqual([]);
    expect(outcomes).toEqual(expect.arrayContaining(['completed', 'unknown']));
  });

  it('passes on a stop that came meanwhile', async () => {
    const { linkNow, proxy, worker, session } = await behindProxy();
    worker.device.onAction = () => new Promise(() => undefined);
    const stop = new AbortController();
    const performed = session.perform(click(1), stop.signal);
    await eventually(() => expect(worker.device.performed).toHaveLength(1));
    proxy.allowance = () => [0, 0];
    proxy.cut();
    await eventually(() => expect(linkNow().isConnected).toBe(false));
    stop.abort();
    proxy.allowance = () => [Infinity, Infinity];
    expect((await performed).outcome.problem.message).toBe('Stopped.');
    expect(worker.device.performed).toHaveLength(1);
  });

  it('knows that an action never left, and has the worker close its sessions', async () => {
    const { linkNow, proxy, worker, session } = await behindProxy({ graceMs: 300 });
    proxy.allowance = () => [0, 0];
    proxy.cut();
    await eventually(() => expect(linkNow().isConnected).toBe(false));
    await expect(session.perform(click(1), NEVER)).rejects.toBeInstanceOf(DeviceAlreadyLost);
    await eventually(() => expect(worker.device.sessions).toBe(0));
  });

  it('is noticed by both ends when the line only falls silent', async () => {
    const { proxy, worker, session } = await behindProxy({ silenceMs: 600 });
    proxy.stall();
    expect((await session.perform(click(1), NEVER)).outcome).toEqual({ problem: null });
    expect(worker.device.performed).toHaveLength(1);
  });
});

describe('a worker', () => {
  it('gives its desktop to one session at a time, and no device that it was not told to offer', async () => {
    const linkNow = serveLinks();
    leftovers.push((await fakeWorker(url, KEY, { devices: ['desktop'] })).stop);
    const open = () => remoteDevice(linkNow(), 'desktop', async () => []).open(SCREEN, []);
    const first = await open();
    await expect(open()).rejects.toThrow('already has a run');
    await expect(sessionOn(linkNow())).rejects.toThrow('not started to offer its browser');
    await first.close();
    await open();
  });
});

/** A worker that opens a session and is then sent a click, with nothing behind it. */
async function askedToClick(patience, hidden = []) {
  const linkNow = serveLinks(patience);
  const worker = await knock(url, { key: KEY });
  worker.say({ type: 'hello', link: null, standing: STANDING });
  await once(worker.socket, 'message');
  const opened = sessionOn(linkNow(), hidden);
  await once(worker.socket, 'message');
  worker.say({ type: 'answer', id: 1, result: null });
  const outcome = (await opened).perform(click(1), NEVER).catch((error) => error);
  return { ...worker, outcome };
}

function pathsIn(value, path = []) {
  const inner = value && typeof value === 'object' ? Object.keys(value) : [];
  return [path, ...inner.flatMap((key) => pathsIn(value[key], [...path, key]))];
}

function replaced(value, [key, ...rest], other) {
  if (key === undefined) return other;
  return Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: replaced(value[key], rest, other) });
}

/** One of the messages with a part replaced or left out, or cut short; or any JSON or bytes at all. */
function spoilt(messages) {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, -1, 2 ** 53, 'x'.repeat(5_000), '\ud800'),
  );
  const altered = fc
    .constantFrom(...messages)
    .chain((message) => fc.tuple(fc.constantFrom(...pathsIn(message)), odd).map((how) => replaced(message, ...how)))
    .map((message) => JSON.stringify(message) ?? '');
  const cutShort = fc
    .tuple(fc.constantFrom(...messages), fc.nat(60))
    .map(([all, end]) => JSON.stringify(all).slice(0, end));
  const huge = fc.constantFrom('['.repeat(40_000) + ']'.repeat(40_000), 'x'.repeat(100_001));
  return fc.oneof({ arbitrary: altered, weight: 12 }, cutShort, fc.json(), fc.uint8Array(), huge);
}

describe('the server', () => {
  it('takes a secret out of what a worker says, though that worker was never sent it', async () => {
    const { say, outcome, heard } = await askedToClick({}, [{ name: 'pin', value: 'Value-1234' }]);
    say({
      type: 'answer',
      id: 2,
      result: { outcome: { problem: null, note: 'Saw Value-1234' }, screenshot: null, url: null },
    });
    expect((await outcome).outcome.note).toBe('Saw {{secret:pin}}');
    expect(JSON.stringify(heard)).not.toContain('Value-1234');
  });

  it('gives up on a worker that stays connected and never answers', async () => {
    const { outcome } = await askedToClick({ answerMs: 500, graceMs: 1 });
    expect((await outcome).message).toBe('The worker fake stopped answering.');
  });

  it('turns any message into a whole result or a clear error', async () => {
    const { png, ...size } = await screenOf(0);
    const result = {
      outcome: { problem: null, note: 'Done' },
      screenshot: { png: png.toString('base64'), ...size },
      url: null,
    };
    const answer = { type: 'answer', id: 2, result };
    const messages = [
      answer,
      answer,
      { type: 'failure', id: 2, cause: 'lost', message: 'Gone.' },
      { type: 'standing', standing: STANDING },
      { type: 'hello', link: null, standing: STANDING },
      { type: 'goodbye', begun: 1 },
    ];
    const kinds = new Set();
    await fc.assert(
      fc.asyncProperty(spoilt(messages), async (message) => {
        const { socket, say, outcome } = await askedToClick();
        socket.send(message);
        // In case the message was a harmless one.
        say(answer);
        const got = await outcome;
        socket.terminate();
        kinds.add(got.constructor);
        if (got instanceof Error) {
          expect(got).toBeInstanceOf(DeviceLost);
          if (!String(message).includes('"failure"'))
            expect(got.message).toMatch(
              /^The worker fake was (shut down|cut off\. The worker sent a message that cannot be used: .{1,99})\.$/,
            );
        } else {
          expect(got.outcome.problem).toBeNull();
          if (got.screenshot) expect(got.screenshot).toEqual({ png, ...size });
        }
      }),
      { numRuns: 250 },
    );
    expect([...kinds]).toEqual(expect.arrayContaining([Object, DeviceLost]));
  });
});

describe('the worker', () => {
  it('answers any message, or leaves with a clear error and its sessions closed', async () => {
    const welcome = { type: 'welcome', link: randomUUID(), name: 'fake', pending: [], silenceMs: 60_000, graceMs: 1 };
    const call = (id, request) => ({ type: 'call', id, session: 1, isAborted: false, request });
    const open = call(1, { method: 'open', device: 'browser', screen: SCREEN, hidden: [] });
    const messages = [
      welcome,
      { ...open, id: 2 },
      call(2, { method: 'perform', order: { ...click(1), file: 'AAAA' } }),
      call(2, { method: 'check', check: { kind: 'title', negated: false, match: 'is', text: 'T' } }),
      call(2, { method: 'preview', known: null }),
      { type: 'abort', id: 1 },
      { type: 'received', id: 1 },
    ];
    const LAST = Number.MAX_SAFE_INTEGER;
    const endings = new Set();
    await fc.assert(
      fc.asyncProperty(spoilt(messages), async (message) => {
        const answered = new Promise((resolve) => {
          onConnection = (socket) => {
            socket.on('message', (data) => JSON.parse(data).id === LAST && resolve('answered'));
            for (const sent of [welcome, open]) socket.send(JSON.stringify(sent));
            socket.send(message);
            socket.send(JSON.stringify(call(LAST, { method: 'close' })));
          };
        });
        const worker = await fakeWorker(url, KEY);
        const ending = await Promise.race([answered, worker.ended]);
        await worker.stop();
        await turn();
        endings.add(ending.constructor);
        if (ending !== 'answered')
          expect(ending.message).toMatch(/^The server sent a message that cannot be used: .{1,99}\.$/);
        expect(worker.device.sessions).toBe(0);
      }),
      { numRuns: 200 },
    );
    expect(endings).toEqual(new Set([String, Refusal]));
  });
});
