// Times whole commands on an input and on one ten times its size: on a data folder, and through a server's API.
// Usage: npm run bench:commands
import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { withDeployment } from './support/deployment.js';
import { sheet, shopTest, transcript, workflow } from './support/feature-inputs.js';
import { serveShop } from './support/product-page.js';
import { CLI, served } from './support/served.js';

let closeShop;
const shop = await serveShop((close) => (closeShop = close));

/** Seconds for each command, by its name. */
async function timeAt(scale, server) {
  const cwd = await mkdtemp(join(tmpdir(), 'testimony-bench-'));
  const options = { cwd, env: { PATH: process.env.PATH, TESTIMONY_TOKEN: server?.token }, maxBuffer: Infinity };
  const seconds = {};
  async function time(name, ...args) {
    const began = performance.now();
    const command = [CLI, ...args, ...(server ? ['--server', server.origin] : [])];
    const { stdout } = await promisify(execFile)(process.execPath, command, options);
    seconds[name] = Number(((performance.now() - began) / 1000).toFixed(2));
    console.error(`${name}, times ${scale}: ${seconds[name]} s`);
    return stdout;
  }
  try {
    await writeFile(join(cwd, 'cases.csv'), sheet(1_000 * scale));
    await writeFile(join(cwd, 'run.json'), transcript(1_000 * scale));
    await writeFile(join(cwd, 'claims.workflow.yaml'), workflow(100 * scale));
    await mkdir(join(cwd, 'tests'));
    for (let test = 0; test < scale; test++) await writeFile(join(cwd, 'tests', `${test}.md`), shopTest(test));
    const key = (await time('the first command', 'key')).trim();
    await time('runs', 'runs');
    await time('case add, 1,000 cases', 'case', 'add', 'cases.csv', '--json');
    await time('case list, of those', 'case', 'list', '--json');
    await time('sync --no-run, 100 nodes', 'sync', 'claims.workflow.yaml', '--no-run', '--json');
    const [{ id }] = JSON.parse(await time('import, 1,000 actions', 'import', 'run.json', '--json')).runs;
    await time('log, of that run', 'log', id, '--json');
    await time('report', 'report', id);
    await time('export', 'export', id, '--out', 'run.zip');
    await time('verify --store', 'verify', '--store');
    await time('projections rebuild', 'projections', 'rebuild');
    await time('run, a test of 4 steps', 'run', 'tests', '--base-url', shop);
    if (server) return seconds;
    await time('backup', 'backup', '--out', 'backup.zip');
    await time('verify, of the bundle', 'verify', 'run.zip', '--key', key);
    await time('parse, 1,000 cases', 'parse', 'cases.csv', '--json');
    await time('--help', '--help');
    return seconds;
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

const throughServer = (scale) => withDeployment(async (deployment) => timeAt(scale, await served(deployment)));
const columns = Object.entries({
  'On a folder': await timeAt(1),
  'at ten times': await timeAt(10),
  'With --server': await throughServer(1),
  'and at ten times': await throughServer(10),
});
closeShop();
const rowOf = (name) => Object.fromEntries(columns.map(([column, seconds]) => [column, seconds[name] ?? '']));
console.table(Object.fromEntries(Object.keys(columns[0][1]).map((name) => [name, rowOf(name)])));
