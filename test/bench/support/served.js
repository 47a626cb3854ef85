import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { clientOf } from './api-client.js';

export const CLI = fileURLToPath(new URL('../../../dist/bin/testimony.js', import.meta.url));
const PROFILE = process.env.BENCH_PROFILE ? ['--cpu-prof', `--cpu-prof-dir=${process.env.BENCH_PROFILE}`] : [];

/** Starts the built server on a deployment's folder. Gives an admin's client of it. */
export async function served({ dataDir, defer }, settings = {}) {
  const env = {
    PATH: process.env.PATH,
    TESTIMONY_DATA: dataDir,
    TESTIMONY_REQUESTS_PER_MINUTE: '10000000',
    ...settings,
  };
  const create = [CLI, 'token', 'create', '--name', 'Bench', '--role', 'admin'];
  const token = (await promisify(execFile)(process.execPath, create, { env })).stdout.trim();
  const server = spawn(process.execPath, [...PROFILE, CLI, 'serve', '--port', '0'], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const closed = once(server, 'close');
  defer(() => (server.kill(), closed));
  let url;
  for await (const line of createInterface(server.stdout)) if (([url] = /http:\S+\/graphql/.exec(line) ?? [])[0]) break;
  server.stdout.resume();
  return clientOf(url, token, defer);
}
