import { describe, expect, it } from '@jest/globals';
import sharp from 'sharp';
import { DesktopDevice } from '../../src/devices/desktop/desktop-device.js';
import { X11Desktop } from '../../src/devices/desktop/systems/x11-desktop.js';
import { readText } from '../secrets/ocr.js';
import { click, NEVER, press, type, useDesktop } from './harness.js';

const world = useDesktop();
const VALUE = 'Walnut-Harbour-Meadow-52';
const PARTS = /walnut|harbour|meadow/i;
const TYPE_IT = type('{{secret:password}}');
const granted = (programs) => ({ secrets: [{ name: 'password', value: VALUE, origins: [], programs }] });

/** A desktop's letters are too small for OCR as they are. */
const read = async (png) =>
  readText(await sharp(png).extract({ left: 0, top: 0, width: 700, height: 300 }).resize(1400).toBuffer());

async function clipboards() {
  const desktop = await X11Desktop.open(world.x.display);
  const held = [await desktop.readClipboard('copied'), await desktop.readClipboard('selection')];
  await desktop.close();
  return held;
}

describe('a secret on a desktop', () => {
  it('goes to no program that it does not name, nor does the text around it', async () => {
    const editor = await world.editor();
    const { perform } = await world.session();
    const refusal = async (order) => (await perform(type('user {{secret:password}}'), order)).outcome.problem.message;
    expect(await refusal(granted(['notepad']))).toBe(
      'The secret password may go only to notepad, and not to mousepad.',
    );
    expect(await refusal(granted(undefined))).toContain('name the program');
    expect(await refusal({})).toContain('was not given');
    await perform(type('nothing else'));
    await perform(press('Control', 's'));
    expect(await editor.saved()).toBe('nothing else');
  });

  it('stops going in when another window takes the focus', async () => {
    await world.editor();
    const program = await world.program();
    let looks = 0;
    const interrupted = async () => {
      const desktop = await X11Desktop.open(world.x.display);
      const foreground = desktop.foreground.bind(desktop);
      desktop.foreground = async () => (
        (looks += 1) === 8 && (await program.show([250, 250, 99, 99], 0)),
        foreground()
      );
      return desktop;
    };
    const { perform } = await world.session(new DesktopDevice(interrupted));
    expect((await perform(TYPE_IT, granted(['mousepad']))).outcome.problem.message).toContain('The focus moved');
    expect(await program.heard()).toEqual([]);
  });

  it('is typed exactly, masked wherever it moves, also for the next run, and not left on a clipboard', async () => {
    const editor = await world.editor();
    const { x } = await world.program();
    const { device, session, perform } = await world.session();
    const expectMasked = async ({ png }) => {
      const text = await read(png);
      expect(text).toMatch(/Edit/);
      expect(text).not.toMatch(PARTS);
    };

    await perform(type('Lantern-Orchard\n'));
    const typed = await perform(type('{{secret:password}}\n'), granted(['mousepad']));
    expect(typed.outcome).toMatchObject({ problem: null, injected: ['password'] });
    await expectMasked(typed.screenshot);
    expect(await read(typed.screenshot.png)).toContain('Orchard');
    await perform(press('Control', 's'));
    expect(await editor.saved()).toBe(`Lantern-Orchard\n${VALUE}\n`);

    await perform(press('Control', 'Home'));
    await expectMasked((await perform(type('\n\n\n'))).screenshot);
    await x.ask('ConfigureWindow', [editor.window, { x: 40, y: 33 }]);
    await expectMasked((await perform(press('Control', 'a'))).screenshot);
    expect((await perform(press('Control', 'c'))).outcome.note).toContain('clipboard was emptied');
    await session.close();
    expect(await clipboards()).toEqual(['', '']);

    const next = await world.session(device);
    await expectMasked((await next.perform(click(300, 300))).screenshot);
    const unaware = await next.session.close().then(() => world.session());
    expect(await read((await unaware.session.glance()).png)).toMatch(PARTS);
  });

  it('is taken out of a title that shows it', async () => {
    const editor = await world.editor();
    const { x } = await world.program();
    const { session } = await world.session(undefined, [{ name: 'password', value: VALUE }]);
    await x.ask('ChangeProperty', [
      0,
      editor.window,
      await x.atom('_NET_WM_NAME'),
      await x.atom('UTF8_STRING'),
      8,
      `${VALUE} - Notes`,
    ]);
    const { outcome } = await session.check({ kind: 'title', negated: false, match: 'contains', text: 'Notes' }, NEVER);
    expect(outcome.actual).toBe(`The window's title is "{{secret:password}} - Notes".`);
  });
});
