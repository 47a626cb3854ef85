import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { unzip } from '../evidence/harness.js';
import { CANARY, CANARY_PARTS } from '../secrets/ocr.js';
import { servePages } from '../support/deployment.js';
import { doing, mutate, usePipeline } from './harness.js';

const world = usePipeline();
const [LEFT, RIGHT] = [100, 350].map((x) => ({ kind: 'click', x, y: 50 }));
const STEP = { action: 'Store the form somehow', expected: 'The page shows "Done"' };

/** Every button says "Done", so only the application's own list tells a wrong click from the right one. */
const button = (label, left, top = 0) => `<button style="left: ${left}px; top: ${top}px"
  onclick="fetch('/did?${label}'); out.textContent = 'Done'">${label}</button>`;
const page = (...parts) => `<style>button, input, select, p { position: absolute; margin: 0 }
  button { all: unset; position: absolute; width: 200px; height: 100px; text-align: center; background: #ddd; transition: background 150ms }
  button:hover { background: #9cf }</style>${parts.join('')}<p id="out" style="top: 600px"></p>`;
const USUAL = page(button('Save', 0), button('Delete', 250));

let app, shown;
let cases = 0;
beforeAll(async () => {
  app = await servePages({
    '/': (_, response) => response.setHeader('content-type', 'text/html').end(shown),
    '/did': '',
  });
});
afterAll(() => app.close());

/** Gives a function that runs one case, each time on the page and with the agent that it is given. */
function newCase(steps = [STEP]) {
  const title = `Case ${(cases += 1)}`;
  return async (html, script, input = {}) => {
    shown = html;
    app.visits.length = 0;
    const run = await world.run('anthropic', script, steps, { baseUrl: app.url, fresh: false, ...input }, { title });
    const did = app.visits.flatMap((visit) => /\/did\?(.*)/.exec(visit)?.slice(1).map(decodeURIComponent) ?? []);
    return { ...run, did, asked: run.provider.requests.map(({ purpose }) => purpose) };
  };
}

const SAVES = { act: doing([LEFT]) };
const GIVES_UP = {
  act: () => ({ giveUp: 'There is no Save button.' }),
  plan: () => ({ decision: 'fail', blame: 'application' }),
};

describe('a re-run', () => {
  it('of an unchanged application calls no model, shows what it saved, and replays from its own bundle', async () => {
    const run = newCase();
    const first = await run(USUAL, SAVES);
    const again = await run(USUAL, SAVES);
    expect(again).toMatchObject({
      status: 'PASSED',
      did: ['Save'],
      asked: [],
      costUsd: '0',
      steps: [{ engine: 'RECORDED' }],
    });

    const SAVED = 'saved { steps handovers modelCalls costUsd durationMs }';
    const durationMs = first.of('ModelReplied').reduce((sum, call) => sum + call.durationMs, 0);
    const saved = { steps: 1, handovers: 0, modelCalls: 3, costUsd: first.costUsd, durationMs };
    expect(await world.admin.run(again.id, SAVED)).toEqual({ saved });
    const { data } = await world.admin.raw(`{ dashboard { total { repeated { count } ${SAVED} } }
      aiEfficacy { total { counted { count } apart { recorded { count } direct { count } } } } }`);
    expect(data.dashboard.total).toEqual({ repeated: { count: 1 }, saved });
    expect(data.aiEfficacy.total).toEqual({
      counted: { count: 1 },
      apart: { recorded: { count: 1 }, direct: { count: 0 } },
    });

    const bundle = join(world.deployment.folder, 'again.zip');
    await world.deployment.cli(['export', again.id, '--out', bundle]);
    const replayed = await world.deployment.cli(['replay', bundle, '--json'], { env: { TESTIMONY_DATA: 'nowhere' } });
    expect(replayed.json).toMatchObject({ matches: true, runs: [{ outcome: 'MATCHES' }] });

    expect((await run(USUAL, SAVES, { fresh: true })).asked).toEqual(['act', 'act', 'gate']);
  });

  it('neither clicks the wrong thing nor passes falsely when the button is removed, relabelled or swapped', async () => {
    const run = newCase();
    const first = await run(USUAL, SAVES);
    for (const changed of [page(button('Delete', 250)), page(button('Sale', 0), button('Delete', 250))]) {
      const again = await run(changed, GIVES_UP);
      expect(again).toMatchObject({ status: 'FAILED', did: [] });
      expect(again.log.find(({ event }) => event === 'RecordingEnded').text).toBe(
        `The model takes over from the recording of the run ${first.id}, before its action 1. The target does not look as it did.`,
      );
    }
    const swapped = page(button('Delete', 0), button('Save', 250));
    expect(await run(swapped, { act: doing([RIGHT]) })).toMatchObject({
      status: 'PASSED',
      did: ['Save'],
      steps: [{ engine: 'MODEL' }],
    });
    expect(await run(swapped, GIVES_UP)).toMatchObject({ status: 'PASSED', did: ['Save'], asked: [] });
  });

  it("tolerates a clock, has the judge look afresh, and can be exported with neither run's frames", async () => {
    const run = newCase([{ ...STEP, expected: 'All is well' }]);
    const withClock = (time) => `${USUAL}<p style="left: 1100px; top: 700px">${time}</p>`;
    await run(withClock('10:15'), { ...SAVES, judge: () => ({ finding: 'met' }) });
    const again = await run(withClock('11:48'), { judge: () => ({ finding: 'notMet' }) });
    expect(again).toMatchObject({ status: 'FAILED', did: ['Save'], asked: ['judge'] });

    // The comparison names the first run's frame too.
    const bundle = join(world.deployment.folder, 'bare.zip');
    await world.deployment.cli(['export', again.id, '--out', bundle, '--withhold-frames', 'all']);
    const blobs = [...(await unzip(await readFile(bundle)))].filter(([name]) => name.startsWith('blobs/'));
    expect(blobs.map(([, content]) => content.toString('latin1', 0, 1))).toEqual(['{']);
  });

  it('takes nothing from a run that was overridden to a fail', async () => {
    const run = newCase();
    const first = await run(USUAL, SAVES);
    const overridden = await world.deployment.cli([
      'override',
      first.id,
      '--reason',
      'AI_MISJUDGED',
      '--notes',
      'It was wrong.',
    ]);
    expect(overridden.code).toBe(0);
    expect((await run(USUAL, SAVES)).asked).toContain('act');
  });

  it("fills a form in through transitions and the browser's own dialog, with the secret as it is now", async () => {
    const form = page(
      `<input id="pin" type="password" style="left: 0; top: 150px; width: 200px; transition: box-shadow 200ms"
        onfocus="this.style.boxShadow = '0 0 0 6px #39f'">`,
      '<select id="size" style="left: 0; top: 200px"><option>Small<option>Large</select>',
      `<button onclick="if (confirm('Send it?')) { fetch('/did?' + size.value + encodeURIComponent(pin.value)); out.textContent = 'Done' }">Send</button>`,
    );
    const run = newCase([{ ...STEP, action: 'Order a Large one with {{secret:pin}}' }]);
    const act = doing(
      [
        { kind: 'click', x: 50, y: 160 },
        { kind: 'type', text: '{{secret:pin}}' },
      ],
      [{ kind: 'select', x: 20, y: 210, option: 'Large' }, LEFT],
      [{ kind: 'dialog', accept: true }],
    );
    await mutate(world.admin, 'secretSet', 'SecretInput', { name: 'pin', value: 'x'.repeat(CANARY.length) });
    expect((await run(form, { act })).status).toBe('PASSED');
    await mutate(world.admin, 'secretSet', 'SecretInput', { name: 'pin', value: CANARY });
    const again = await run(form, GIVES_UP);
    expect(again).toMatchObject({ status: 'PASSED', did: [`Large${CANARY}`], asked: [] });
    expect(JSON.stringify(again.log)).not.toMatch(CANARY_PARTS);
    expect(await run(form.replace('Send it?', 'Delete all?'), GIVES_UP)).toMatchObject({ status: 'FAILED', did: [] });
  });
});
