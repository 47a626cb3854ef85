import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import WebSocket from 'ws';
import { HEADERS, PROTOCOL, WORKER_PATH } from '../../src/worker/protocol.js';
import { eventually } from './eventually.js';
import { mutate } from './mutate.js';

export const PROFILE = {
  version: '1.0.0',
  os: 'Test OS',
  machine: 'UNKNOWN',
  screen: null,
  devices: ['browser', 'desktop'],
  maxBrowserRuns: 2,
};

export const newKey = (admin, input = {}) =>
  mutate(admin, 'pairingKeyCreate', input, 'NewPairingKey { secret key { id } }');

export const credentialFor = (key) => `tmw_${key.split('_')[1]}_${randomBytes(32).toString('base64url')}`;

/** Connects as a worker does, with nothing behind it. Gives the `socket` and what it has `heard`, or the refusal. */
export function knock(url, { key, credential = credentialFor(key), name = randomUUID(), protocol = PROTOCOL }) {
  const socket = new WebSocket(url.replace('http', 'ws') + WORKER_PATH, {
    headers: {
      authorization: `Bearer ${credential}`,
      [HEADERS.protocol]: protocol,
      ...(key && { [HEADERS.pairingKey]: key, [HEADERS.name]: name }),
    },
  });
  const heard = [];
  const closed = new Promise((resolve) => socket.on('close', resolve));
  const say = (message) => socket.send(JSON.stringify(message));
  socket.on('message', (data) => heard.push(JSON.parse(data))).on('error', () => undefined);
  return new Promise((resolve) => {
    socket.on('open', () => resolve({ socket, heard, closed, say, credential, name }));
    socket.on('unexpected-response', async (_request, response) => {
      const { code, message } = JSON.parse(Buffer.concat(await response.toArray()));
      resolve({ status: response.statusCode, code, message });
    });
  });
}

/** Pairs a worker that then goes away, and gives its id. */
export async function pairedWorker(admin) {
  const { socket, name } = await knock(admin.url, { key: (await newKey(admin)).secret });
  socket.close();
  return (await admin.ask(`{ worker(id: "${name}") { id } }`)).id;
}

/** `testimony worker`, paired if `terms` are given, with a data folder of its own. Resolves once it is connected. */
export async function startWorker(deployment, { url, admin }, name, { terms, args = [], env = {} } = {}) {
  const pairing = terms ? ['--pair', (await newKey(admin, { name, ...terms })).secret] : [];
  const worker = deployment.start(['worker', '--server', url, ...pairing, ...args], {
    env: { TESTIMONY_DATA: join(deployment.folder, `worker-${name}`), ...env },
  });
  await Promise.race([
    eventually(() => /is connected/.exec(worker.output.stdout)[0], 60_000),
    worker.finished.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  return worker;
}

/**
 * Stands between a worker and a server. `allowance` says how many bytes a new connection carries, towards the server and
 * towards the worker, before it is cut. `carried` holds what went towards the worker, which WebSocket does not mask.
 */
export async function startProxy(url) {
  const sockets = new Set();
  const proxy = {
    target: url,
    cuts: 0,
    carried: [],
    allowance: () => [Infinity, Infinity],
    cut: () => sockets.forEach((socket) => socket.destroy()),
    /** The connections that are open stay so, and carry nothing more. */
    stall: () => sockets.forEach((socket) => socket.removeAllListeners('data').removeAllListeners('close')),
    close: () => (proxy.cut(), server.close()),
  };
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: Number(new URL(proxy.target).port), host: '127.0.0.1', noDelay: true });
    const allowed = proxy.allowance();
    [
      [near, far],
      [far, near],
    ].forEach(([from, to], way) => {
      sockets.add(from);
      from.on('error', () => undefined).on('close', () => (sockets.delete(from), to.destroySoon()));
      from.on('data', (chunk) => {
        const passed = chunk.subarray(0, Math.min(chunk.length, allowed[way]));
        allowed[way] -= passed.length;
        if (way === 1) proxy.carried.push(passed);
        to.write(passed);
        if (allowed[way] > 0) return;
        proxy.cuts += 1;
        from.destroy();
      });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(proxy, { url: `http://127.0.0.1:${server.address().port}` });
}
