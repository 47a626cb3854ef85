import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readFile } from 'node:fs/promises';
import { createServer as createHttpServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer as createTlsServer } from 'node:tls';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { newDeployment, servePages } from '../support/deployment.js';
import { eventually } from '../support/eventually.js';
import { newKey, startWorker } from '../support/workers.js';

const NOISE = `<canvas id="noise" width="1200" height="700"></canvas><script>
  const pen = noise.getContext('2d');
  const dots = pen.createImageData(1200, 700);
  setInterval(() => (dots.data.forEach((_, at) => (dots.data[at] = at % 4 === 3 ? 255 : Math.random() * 256)), pen.putImageData(dots, 0, 0)), 250);
</script>`;

let deployment, server, admin, app, worker;
const listeners = [];

async function listening(listener) {
  listeners.push(listener);
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return listener.address().port;
}

function splice(near, port) {
  const far = connect(port, '127.0.0.1');
  for (const [from, to] of [
    [near, far],
    [far, near],
  ])
    from.on('error', () => to.destroy()).pipe(to);
}

beforeAll(async () => {
  deployment = await newDeployment();
  app = await servePages({
    '/': '<a href="/next">Next</a><input aria-label="Name"><input type="file" aria-label="Receipt">',
    '/next': '<a href="/">Back</a>',
    '/noise': NOISE,
  });
  server = await deployment.serve();
  admin = server.admin;
  worker = await startWorker(deployment, server, 'plain', { terms: {} });
});
afterAll(async () => {
  await Promise.all([deployment.close(), app.close()]);
  for (const listener of listeners) listener.close();
});

describe('a worker', () => {
  it('connects over TLS and through an HTTP proxy, and keeps its key from a server that it does not trust', async () => {
    const file = (name) => join(deployment.folder, name);
    for (const name of ['authority', 'node']) await mkdir(file(name));
    await promisify(execFile)('sh', ['docker/make-certificates.sh', deployment.folder, 'gateway']);
    const keys = { key: await readFile(file('node/node.key')), cert: await readFile(file('node/node.crt')) };
    const port = await listening(createTlsServer(keys, (near) => splice(near, new URL(server.url).port)));
    const tunnels = [];
    const proxy = createHttpServer().on('connect', ({ url }, near) => {
      tunnels.push(url);
      near.write('HTTP/1.1 200 OK\r\n\r\n');
      splice(near, port);
    });
    const proxyUrl = `http://127.0.0.1:${await listening(proxy)}`;
    const env = { HTTPS_PROXY: proxyUrl, https_proxy: proxyUrl, NO_PROXY: '', no_proxy: '' };
    const url = `https://localhost:${port}`;
    const args = ['--pair', (await newKey(admin, { name: 'far' })).secret];

    await expect(startWorker(deployment, { url }, 'far', { args, env })).rejects.toThrow(/Cannot reach .*certificate/);
    const trusting = { ...env, NODE_EXTRA_CA_CERTS: file('authority/ca.crt') };
    const far = await startWorker(deployment, { url }, 'far', { args, env: trusting });
    const id = await admin.start(['Open "/"', 'The page shows "Next"'], { baseUrl: app.url, worker: 'far' });
    expect((await admin.ended(id)).status).toBe('PASSED');
    expect(tunnels).toEqual([`localhost:${port}`, `localhost:${port}`]);
    await far.stop();
  });

  it('takes the files of its run, and gives a bundle that verifies and names it', async () => {
    await deployment.write('receipt.txt', 'x'.repeat(5_000_000));
    const test =
      '---\nworker: plain\n---\n# Upload\n\n1. Open "/"\n2. Upload "receipt.txt" to "Receipt"\n3. The page shows "Next"\n';
    const args = [
      'run',
      await deployment.write('upload.md', test),
      '--base-url',
      app.url,
      '--report-dir',
      'out',
      '--json',
    ];
    const { code, json } = await deployment.cli(args);
    expect(code).toBe(0);
    expect(await readFile(join(deployment.folder, 'out', `${json.runs[0].id}.md`), 'utf8')).toMatch(/Worker.*plain/);
    await deployment.cli(['export', json.runs[0].id, '--out', 'run.zip']);
    const key = (await deployment.cli(['key'])).stdout.trim();
    expect((await deployment.cli(['verify', 'run.zip', '--key', key])).code).toBe(0);
    expect((await deployment.cli(['replay', 'run.zip'])).code).toBe(0);
  });

  it('runs the same while it is watched, with a frame for each action', async () => {
    const round = ['Type "Ada" into "Name"', 'Click "Next"', 'The page shows "Back"', 'Click "Back"'];
    const id = await admin.start(['Open "/"', ...Array(15).fill(round).flat()], { baseUrl: app.url, worker: 'plain' });
    const socket = admin.socket();
    const images = new Set();
    for await (const { data } of socket.iterate({ query: `subscription { runScreen(id: "${id}") { image } }` }))
      images.add(data.runScreen?.image);
    await socket.dispose();
    expect(await admin.ended(id, 'status restarts')).toEqual({ status: 'PASSED', restarts: 0 });
    expect((await admin.log(id)).filter(({ event, data }) => event === 'ActionCompleted' && !data.frame)).toEqual([]);
    expect(images.size).toBeGreaterThan(2);
  });

  it('drops screens for a viewer that has stopped reading, and not for the others', async () => {
    const id = await admin.start(['Open "/noise"', 'Wait 60 seconds', 'The page shows "x"'], {
      baseUrl: app.url,
      worker: 'plain',
    });
    const viewers = [0, 1].map(() => {
      const viewer = { times: [] };
      viewer.client = admin.socket({ on: { opened: (socket) => (viewer.socket = socket) } });
      const next = ({ data }) => viewer.times.push(data.runScreen?.time);
      viewer.client.subscribe(
        { query: `subscription { runScreen(id: "${id}") { time image } }` },
        { next, error() {}, complete() {} },
      );
      return viewer;
    });
    const [quick, slow] = viewers;
    await eventually(() => expect(slow.times.length).toBeGreaterThan(0), 60_000);
    slow.socket.pause();
    await eventually(() => expect(quick.times.length).toBeGreaterThan(25), 20_000).catch(() => undefined);
    slow.socket.resume();
    await sleep(1_000);
    const missed = quick.times.filter((time) => !slow.times.includes(time));
    expect([missed.length > 0, slow.times.at(-1) > missed[0]]).toEqual([true, true]);
    await admin.ask(`mutation { runStop(id: "${id}") { __typename } }`);
    await Promise.all(viewers.map(({ client }) => client.dispose()));
  });

  it('is told when another process has taken its credential', async () => {
    const twin = await startWorker(deployment, server, 'plain');
    expect(await worker.finished).toMatchObject({ code: 2, stderr: expect.stringContaining('Another process') });
    worker = twin;
  });

  it('lets its run end while its server drains, and comes back to the next one', async () => {
    const port = new URL(server.url).port;
    await server.stop();
    const serve = () => deployment.start(['serve', '--port', port], { env: { TESTIMONY_DRAIN_MS: '60000' } });
    const draining = serve();
    const steps = ['Open "/"', 'Wait 3 seconds', 'The page shows "Next"'];
    const id = await eventually(() => admin.start(steps, { baseUrl: app.url, worker: 'plain' }), 60_000, 200);
    await eventually(async () => expect((await admin.run(id, 'state')).state).toBe('RUNNING'));
    expect((await draining.stop()).code).toBe(0);
    expect((await deployment.cli(['worker', 'list'])).stdout).toMatch(/OFFLINE +plain/);
    serve();
    await eventually(
      async () => expect((await admin.ask('{ worker(id: "plain") { health } }')).health).toBe('ONLINE'),
      60_000,
      200,
    );
    expect(await admin.run(id, 'status restarts')).toEqual({ status: 'PASSED', restarts: 0 });
  });
});
