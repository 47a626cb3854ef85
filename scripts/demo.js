// Runs the example tests against the example application, and leaves both it and a server up until Ctrl-C.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { startExpensesApp } from '../examples/expenses/server.js';

const CLI = fileURLToPath(new URL('../dist/bin/testimony.js', import.meta.url));
const running = new Set();

function start(args, { env = {}, stdio = ['ignore', 'pipe', 'inherit'] } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { env: { ...process.env, ...env }, stdio });
  running.add(child);
  const exited = once(child, 'exit').then(([code]) => (running.delete(child), code));
  return { child, exited };
}

/** A command that cannot be carried out has said why. */
async function carriedOut(exited) {
  if (![0, 1].includes(await exited)) await leave(2);
}

async function leave(code) {
  await Promise.all([...running].map((child) => (child.kill(), once(child, 'exit'))));
  process.exit(code);
}

async function portOrAny(port) {
  const probe = createServer().listen(port, '127.0.0.1');
  try {
    await once(probe, 'listening');
    await once(probe.close(), 'close');
    return port;
  } catch {
    return 0;
  }
}

async function serve() {
  const port = process.env.TESTIMONY_PORT ?? String(await portOrAny(4000));
  // The server logs each request, which would bury the tests' progress.
  const { child, exited } = start(['serve', '--port', port], { env: { TESTIMONY_LOG_LEVEL: 'error' } });
  void exited.then((code) => leave(code ?? 2));
  const [line] = await once(createInterface(child.stdout), 'line');
  return /http\S+(?=\/graphql)/.exec(line)[0];
}

/** What a command prints. What it says besides is shown only if it fails. */
async function outputOf(args, env = {}) {
  const { child, exited } = start(args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const [output, remarks] = await Promise.all([text(child.stdout), text(child.stderr)]);
  if ((await exited) !== 0) console.error(remarks);
  await carriedOut(exited);
  return output.trim();
}

process.on('SIGINT', () => leave(0)).on('SIGTERM', () => leave(0));

const app = await startExpensesApp({ port: await portOrAny(4100) });
const [url, token] = await Promise.all([serve(), outputOf(['token', 'create', '--name', 'Demo', '--role', 'admin'])]);
const remote = { env: { TESTIMONY_TOKEN: token }, stdio: 'inherit' };
console.log();
await carriedOut(
  start(['run', 'examples/tests', '--keep-passwords', '--base-url', app.url, '--server', url], remote).exited,
);

const { port } = new URL(url);
const link = await outputOf(['console', '--server', url], remote.env);

console.log(`
One test is meant to fail: it catches the bug in the example application, which is at ${app.url}

Testimony is running until you press Ctrl-C. Open these runs in the console with this link, which works once
("${port === '4000' ? '' : `TESTIMONY_PORT=${port} `}npx testimony console" prints another):

  ${link}
`);
