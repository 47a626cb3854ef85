import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startProvider } from '../../stand-ins/provider-for-node.js';
import { CLI } from '../support/served.js';
const STEPS = 10;
const ACTIONS_PER_STEP = 5;
const PAGE = `<!doctype html><h1 id="out">0</h1><script>onclick = () => out.textContent++</script>`;

// One action a turn, and every outcome left to the judge: the costliest way through a test.
let turns = 0;
const script = {
  act: () =>
    turns++ % (ACTIONS_PER_STEP + 1) < ACTIONS_PER_STEP
      ? { narration: 'I will click again.', actions: [{ kind: 'click', x: 600, y: 400 }] }
      : { narration: 'Done.' },
  judge: () => ({ finding: 'met' }),
};

async function countOn(name, dataDir, baseUrl) {
  const provider = await startProvider(name, script);
  const test = join(dataDir, 'count.md');
  await writeFile(
    test,
    `# Count\n\n${'1. Bump the counter five times\n   Expected: The number has gone up\n'.repeat(STEPS)}`,
  );
  const args = [CLI, 'run', test, '--base-url', baseUrl, '--model', `${name}:${provider.model}`, '--fresh'];
  const env = { PATH: process.env.PATH, TESTIMONY_DATA: dataDir, ...provider.env };
  await promisify(execFile)(process.execPath, args, { env }).finally(provider.close);

  const sum = (...kinds) =>
    provider.requests.reduce((total, { usage }) => kinds.reduce((n, kind) => n + usage[kind], total), 0);
  const perStep = (purpose) =>
    provider.requests.filter((request) => !purpose || request.purpose === purpose).length / STEPS;
  const [cached, input] = [sum('cacheRead'), sum('input', 'cacheRead', 'cacheWrite', 'cacheWriteLong')];
  const calls = `${perStep()} model calls a step (${perStep('act')} execution, ${perStep('gate')} gate, ${perStep('plan')} planner, ${perStep('judge')} judge)`;
  return {
    name,
    cached,
    input,
    note: `${name}: ${calls}; ${((100 * cached) / input).toFixed(1)}% of input tokens cached`,
  };
}

/** The share of a 50-action run's input tokens, over all layers, that a stand-in's prefix cache serves. */
export default {
  async count({ dataDir }) {
    const app = createServer((_request, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE),
    );
    await once(app.listen(0, '127.0.0.1'), 'listening');
    const counts = [];
    for (const name of ['anthropic', 'openai'])
      counts.push(await countOn(name, dataDir, `http://127.0.0.1:${app.address().port}`));
    app.close();
    const [{ name, cached, input }] = counts.toSorted((a, b) => a.cached / a.input - b.cached / b.input);
    const notes = counts.map(({ note }) => note);
    return {
      unit: 'cached tokens',
      ours: cached,
      peer: input,
      beside: `All input, on ${name}`,
      ratio: cached / input,
      target: 0.8,
      notes,
    };
  },
};
