// Pairs a worker on this machine, and has it drive the browser and a text editor on the real desktop. It takes over the
// mouse and keyboard, so it is for a CI machine or a virtual display. On Windows the worker runs as its scheduled task.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { startExpensesApp } from '../../examples/expenses/server.js';

const TEXT = 'Héllo Ü € 日本語 Привет 😀 a_b@c:{1}!';
const CLI = resolve('dist/bin/testimony.js');
const WINDOWS = process.platform === 'win32';
const folder = await mkdtemp(join(tmpdir(), 'testimony-smoke-'));
const env = {
  ...process.env,
  TESTIMONY_DATA: join(folder, 'server'),
  TESTIMONY_WAIT_MS: '30000',
  TESTIMONY_LOG_LEVEL: 'warn',
};
const run = promisify(execFile);
const children = [];

const testimony = async (...args) =>
  JSON.parse((await run(process.execPath, [CLI, ...args, '--json'], { env })).stdout);

function start(program, args, options) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'], ...options });
  children.unshift({ child, closed: once(child, 'exit') });
  return child;
}

async function startWorker(url) {
  const { key } = await testimony('worker', 'pair', '--name', 'smoke');
  if (WINDOWS) {
    const script = `./examples/workers/windows-task.ps1 -Server ${url} -Pair ${key} -Device browser,desktop`;
    await run('powershell.exe', ['-NoProfile', '-ExecutionPolicy', 'Bypass', '-Command', script]);
  } else {
    const args = [CLI, 'worker', '--server', url, '--pair', key, '--device', 'browser', '--device', 'desktop'];
    start(process.execPath, args, { env: { ...env, TESTIMONY_DATA: join(folder, 'worker') } });
  }
  for (let tries = 0; ; tries++, await sleep(1_000)) {
    const [worker] = (await testimony('worker', 'list')).workers;
    if (worker?.health === 'ONLINE') return worker;
    assert.ok(tries < 30, `The worker did not come online: ${JSON.stringify(worker)}`);
  }
}

const app = await startExpensesApp({ port: 0 });
try {
  const server = start(process.execPath, [CLI, 'serve', '--port', '0'], { env });
  const [url] = /http:\S+?(?=\/graphql)/.exec(await once(server.stdout, 'data'));
  console.log(await startWorker(url));
  await testimony('run', 'examples/tests/sign-in.md', '--base-url', app.url, '--worker', 'smoke');

  const [notes, test] = ['notes.txt', 'type.md'].map((name) => join(folder, name));
  const steps = ['The window title contains "notes"', `Type "${TEXT}"`, 'Press Control+S', 'Wait 2 seconds'];
  await writeFile(notes, '');
  await writeFile(test, `# Type\n\n${steps.map((step) => `1. ${step}\n`).join('')}`);
  start(WINDOWS ? 'notepad.exe' : 'mousepad', [notes]);
  // With no window manager, keys go to the window under the pointer.
  if (!WINDOWS) await run('xdotool', ['mousemove', '300', '300']);
  await testimony('run', test, '--device', 'desktop', '--worker', 'smoke');
  assert.equal(await readFile(notes, 'utf8'), TEXT);
  await testimony('worker', 'revoke', 'smoke');
  console.log('The worker drove the browser and the desktop.');
} finally {
  for (const { child, closed } of children) await (child.kill(), closed);
  await app.close();
  // Windows kills the server outright, so its database is still running there.
  if (!WINDOWS) await rm(folder, { recursive: true });
}
