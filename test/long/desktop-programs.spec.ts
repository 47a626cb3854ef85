import { describe, expect, it } from '@jest/globals';
import { findBrowser } from '../../src/devices/browser/find-browser.js';
import { decode } from '../../src/devices/pixels.js';
import { click, type, useDesktop } from '../desktop/harness.js';
import { doing } from '../pipeline/harness.js';
import { startProvider } from '../stand-ins/provider.js';
import { newDeployment, servePages } from '../support/deployment.js';
import { eventually } from '../support/eventually.js';
import { EVERY_SCRIPT } from '../support/virtual-desktop.js';

const world = useDesktop();

const cell = (_, index) => `<div onclick="fetch('/hit?${index} ' + encodeURIComponent(field.value))"
  style="position: absolute; left: ${200 + (index % 10) * 8}px; top: ${100 + Math.floor(index / 10) * 8}px; width: 8px; height: 8px;
  background: ${index === 57 ? '#f0f' : '#ccc'}"></div>`;
const GRID = `<body style="margin: 0"><textarea id="field" style="width: 300px; height: 60px"></textarea>
  ${Array.from({ length: 100 }, cell).join('')}`;
const OFFLINE = ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];

describe('a desktop with real programs', () => {
  // Chromium learns of a lent key later than GTK does, and drops one that is pressed too soon.
  it.each([1, 1.25, 1.5, 2])('types into Chromium and hits a cell of its grid at a scale of %d', async (scale) => {
    const app = await servePages({ '/': GRID, '/hit': '' });
    const flags = [
      '--no-sandbox',
      '--disable-gpu',
      '--no-first-run',
      '--test-type',
      '--window-position=0,0',
      ...OFFLINE,
    ];
    const browser = await world.x.start(
      findBrowser(),
      ...flags,
      `--force-device-scale-factor=${scale}`,
      `--app=${app.url}`,
    );
    try {
      const { session, perform } = await world.session();
      const [x, y] = await eventually(
        async () => {
          const { data, width } = await decode((await session.glance()).png);
          const corner = data.indexOf(Buffer.from([255, 0, 255, 255, 255, 0, 255, 255]));
          expect(corner % 4).toBe(0);
          return [(corner / 4) % width, Math.floor(corner / 4 / width)];
        },
        60_000,
        300,
      );
      const text = `${EVERY_SCRIPT} ${String.fromCodePoint(...Array.from({ length: 60 }, (_, index) => 0x4e00 + index * 7))}`;
      await perform(click(x - 200 * scale, y - 110 * scale));
      await perform(type(text));
      await perform(click(x + 3, y + 3));
      await eventually(() => expect(app.visits.map(decodeURIComponent)).toContain(`GET /hit?57 ${text}`), 30_000);
    } finally {
      await browser.stop();
      app.close();
    }
  });

  it('is taken over by a command that asks for it, with no worker', async () => {
    const editor = await world.editor();
    const act = doing([
      { kind: 'type', text: EVERY_SCRIPT },
      { kind: 'press', keys: ['Control', 's'] },
    ]);
    const provider = await startProvider('anthropic', { act });
    const deployment = await newDeployment({ ...world.x.env, ...provider.env });
    try {
      const test = await deployment.write(
        'notes.md',
        '# Notes\n\n1. Write the greeting and save it\n   - Expected: The window title contains "Mousepad"\n',
      );
      expect((await deployment.cli(['doctor', '--device', 'desktop'])).stdout).toContain(
        'desktop: a screen of 1024×768',
      );
      const { json } = await deployment.cli(['run', test, '--device', 'desktop', '--json']);
      expect(json.runs).toMatchObject([{ status: 'PASSED' }]);
      expect(await editor.saved()).toBe(EVERY_SCRIPT);
      await editor.stop();
      await world.editor();
      const modelCalls = async (...more) =>
        (await deployment.cli(['run', test, '--device', 'desktop', '--json', ...more])).json.runs[0].modelCalls;
      expect(await modelCalls('--fresh')).toBe(3);
    } finally {
      await Promise.all([deployment.close(), provider.close()]);
    }
  });
});
