// Times whole commands on an input and on one ten times its size. Usage: npm run bench:commands
import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CLI } from './support/served.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const sheet = (cases) =>
  [
    'ID,Title,Step,Expected result',
    ...times(cases, (at) => times(4, (step) => `C${at},Claim ${at},Enter ${step} euros,The total is ${step}`)).flat(),
  ].join('\n');

const transcript = (actions) =>
  JSON.stringify([
    { role: 'user', content: 'Approve every claim' },
    ...times(actions, (at) => [
      {
        role: 'assistant',
        content: [
          { type: 'text', text: `Claim ${at} is next.` },
          { type: 'tool_use', id: `a${at}`, name: 'computer', input: { action: 'left_click', coordinate: [5, 6] } },
        ],
      },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: `a${at}`, content: 'Clicked' }] },
    ]).flat(),
  ]);

/** Seconds for each command, by its name. */
async function timeAt(scale) {
  const cwd = await mkdtemp(join(tmpdir(), 'testimony-bench-'));
  const seconds = {};
  async function time(name, ...args) {
    const began = performance.now();
    const options = { cwd, env: { PATH: process.env.PATH }, maxBuffer: Infinity };
    const { stdout } = await promisify(execFile)(process.execPath, [CLI, ...args], options);
    seconds[name] = Number(((performance.now() - began) / 1000).toFixed(2));
    return stdout;
  }
  try {
    await writeFile(join(cwd, 'cases.csv'), sheet(1_000 * scale));
    await writeFile(join(cwd, 'run.json'), transcript(1_000 * scale));
    await time('--help', '--help');
    await time('parse, 1,000 cases', 'parse', 'cases.csv', '--json');
    const key = (await time('the first command in a folder', 'key')).trim();
    await time('runs', 'runs');
    const [{ id }] = JSON.parse(await time('import, 1,000 actions', 'import', 'run.json', '--json')).runs;
    await time('log, of that run', 'log', id, '--json');
    await time('report', 'report', id);
    await time('export', 'export', id, '--out', 'run.zip');
    await time('verify', 'verify', 'run.zip', '--key', key);
    await time('verify --store', 'verify', '--store');
    await time('projections rebuild', 'projections', 'rebuild');
    await time('backup', 'backup', '--out', 'backup.zip');
    return seconds;
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

const [small, large] = [await timeAt(1), await timeAt(10)];
const rows = Object.keys(small).map((name) => [name, { seconds: small[name], 'at ten times': large[name] }]);
console.table(Object.fromEntries(rows));
