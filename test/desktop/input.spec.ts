import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import sharp from 'sharp';
import { DesktopDevice } from '../../src/devices/desktop/desktop-device.js';
import { optionalLibrary } from '../../src/devices/desktop/systems/desktop.js';
import { openDesktop } from '../../src/devices/desktop/systems/open-desktop.js';
import { X11Desktop } from '../../src/devices/desktop/systems/x11-desktop.js';
import { decode } from '../../src/devices/pixels.js';
import { DeviceAlreadyLost } from '../../src/domain/devices/device.js';
import { EVERY_SCRIPT, startVirtualDesktop } from '../support/virtual-desktop.js';
import { click, NEVER, press, type, useDesktop } from './harness.js';

const world = useDesktop();
const WHOLE = [0, 0, 1024, 768];
const [SHIFT, CONTROL, BUTTONS] = [1, 4, 0x700];
const brief = (events) => events.map(({ name, keycode, rootx, rooty }) => `${name} ${keycode} ${rootx},${rooty}`);

async function colourAt({ screenshot }, x, y) {
  const { data, width } = await decode(screenshot.png);
  return data.readUIntBE((y * width + x) * 4, 3);
}

async function heldDown({ x }) {
  const keys = [...(await x.ask('QueryKeymap'))].filter(Boolean).length;
  return { keys, buttons: (await x.ask('QueryPointer', [x.root])).keyMask & BUTTONS };
}

describe('typing on a desktop', () => {
  const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
  // More characters than there are unused keys to lend them.
  const MANY = String.fromCodePoint(...Array.from({ length: 120 }, (_, index) => 0x4e00 + index * 7));

  it('is exact in any script, with Caps Lock on, and leaves the layout as it was', async () => {
    const editor = await world.editor();
    const { x } = await world.program();
    const { perform } = await world.session();
    const layout = async () => (await x.ask('GetKeyboardMapping', [8, 248])).map((symbols) => symbols.slice(0, 2));
    const before = await layout();
    const text = `${EVERY_SCRIPT}\n${ASCII}\n\tÉÀß e\u0301 مرحبا 한글 👩‍👩‍👧\n${MANY}`;
    await perform(press('CapsLock'));
    expect((await perform(type(text))).outcome.problem).toBeNull();
    await perform(press('CapsLock'));
    await perform(press('é'));
    await perform({ ...press('x'), repeat: 2 });
    await perform(press('Control', 's'));
    expect(await editor.saved()).toBe(`${text}éxx`);
    expect(await layout()).toEqual(before);
  });

  it('is exact when the program is slow to read its keys', async () => {
    const editor = await world.editor();
    const { perform } = await world.session();
    editor.child.kill('SIGSTOP');
    const typed = perform(type(MANY));
    await sleep(700);
    editor.child.kill('SIGCONT');
    await typed;
    await perform(press('Control', 's'));
    expect(await editor.saved()).toBe(MANY);
  });
});

describe('the mouse and keys of a desktop', () => {
  it('reach the program as the action says', async () => {
    const program = await world.program();
    await program.show(WHOLE, 0xffffff);
    const { perform } = await world.session();
    const heardAfter = async (action, pattern) => {
      await program.heard();
      expect((await perform(action)).outcome.problem).toBeNull();
      return program.heard(pattern);
    };
    const pressed = async (action) => (await heardAfter(action, /ButtonPress/)).map(({ keycode }) => keycode);
    expect(await pressed(click(10, 20, { count: 3 }))).toEqual([1, 1, 1]);
    expect(await pressed(click(10, 20, { button: 'middle' }))).toEqual([2]);
    expect(await pressed({ kind: 'scroll', point: { x: 5, y: 5 }, dx: -30, dy: 300 })).toEqual([5, 5, 5, 6]);
    const modified = click(30, 40, { button: 'right', modifiers: ['Control', 'Shift'] });
    expect(await heardAfter(modified, /ButtonPress/)).toMatchObject([
      { keycode: 3, rootx: 30, rooty: 40, buttons: SHIFT | CONTROL },
    ]);
    const drag = { kind: 'drag', point: { x: 1, y: 2 }, via: [{ x: 500, y: 9 }], to: { point: { x: 70, y: 80 } } };
    const dragged = await heardAfter(drag, /Button|Motion/);
    expect(brief(dragged.filter(({ name }) => /Button/.test(name)))).toEqual([
      'ButtonPress 1 1,2',
      'ButtonRelease 1 70,80',
    ]);
    expect(dragged).toContainEqual(expect.objectContaining({ rootx: 500, rooty: 9 }));
    await perform({ kind: 'mouseDown' });
    await perform({ kind: 'hover', point: { x: 200, y: 100 } });
    expect(brief(await heardAfter({ kind: 'mouseUp' }))).toEqual(['ButtonRelease 1 200,100']);
    expect((await perform({ kind: 'cursorPosition' })).outcome.value).toBe('200,100');
    const [down, up] = await heardAfter({ ...press('Shift'), holdMs: 200 });
    expect(up.time - down.time).toBeGreaterThanOrEqual(195);
    expect(await heardAfter({ kind: 'back' })).toHaveLength(4);
  });

  it('send nothing for what a desktop cannot do, or for an order that it has had', async () => {
    const program = await world.program();
    await program.show(WHOLE, 0xffffff);
    const { perform } = await world.session();
    await perform({ kind: 'zoom', from: { x: 0, y: 0 }, to: { x: 9, y: 9 } }, { id: 'once' });
    await program.heard();
    const target = { name: 'Save', quoted: true, role: null, within: null, ordinal: null };
    for (const [action, message, order] of [
      [click(1024, 5), 'outside the 1024×768 screen'],
      [{ kind: 'open', url: 'https://example.com' }, 'no "open" action'],
      [click(5, 5, { target }), 'by its name'],
      [press('Hyperspace'), 'no key called'],
      [type('a\u001b[0m'), 'control characters'],
      [click(5, 5), 'sent before', { id: 'once' }],
    ]) {
      expect((await perform(action, order)).outcome.problem.message).toContain(message);
    }
    expect(await program.heard()).toEqual([]);
  });

  it('are released on a stop, and when the session closes', async () => {
    const program = await world.program();
    const { session, perform } = await world.session();
    await perform({ kind: 'mouseDown' });
    const stop = new AbortController();
    const holding = perform({ ...press('Control', 'Shift'), holdMs: 60_000 }, { signal: stop.signal });
    while ((await heldDown(program)).keys < 2) await sleep(20);
    stop.abort();
    expect((await holding).outcome.problem.message).toContain('cut short');
    expect(await heldDown(program)).toEqual({ keys: 0, buttons: 0 });

    await perform({ kind: 'mouseDown' });
    void perform({ ...press('Alt'), holdMs: 60_000 });
    while ((await heldDown(program)).keys < 1) await sleep(20);
    await session.close();
    expect(await heldDown(program)).toEqual({ keys: 0, buttons: 0 });
  });

  // X11 has one unit for both, so the captures are enlarged as those of Windows and macOS are.
  it.each([100, 125, 150, 200])('hit the cell of a grid that the screenshot shows at %i%% scaling', async (percent) => {
    const program = await world.program();
    const cells = new Map();
    for (let cell = 0; cell < 16; cell += 1) {
      cells.set(
        0x102030 + cell * 0x0f0000,
        await program.show([1000 + (cell % 4) * 4, 750 + (cell >> 2) * 4, 4, 4], 0x102030 + cell * 0x0f0000),
      );
    }
    const scaled = async () => {
      const desktop = await X11Desktop.open(world.x.display);
      const capture = desktop.capture.bind(desktop);
      desktop.capture = async () => {
        const { data, ...size } = await capture();
        const [width, height] = [(size.width * percent) / 100, (size.height * percent) / 100];
        const image = sharp(data, { raw: { ...size, channels: 4 } }).removeAlpha();
        const enlarged = await sharp(await image.raw().toBuffer(), { raw: { ...size, channels: 3 } })
          .resize(width, height, { kernel: 'nearest' })
          .ensureAlpha()
          .raw()
          .toBuffer();
        return { data: enlarged, width, height };
      };
      return desktop;
    };
    const { session, perform } = await world.session(new DesktopDevice(scaled));
    const { data, width } = await decode((await session.glance()).png);
    expect(width).toBe((1024 * percent) / 100);
    for (const [colour, cell] of [[...cells][6], [...cells][15]]) {
      const corner = data.indexOf(Buffer.from([colour >> 16, 0x20, 0x30])) / 4;
      const [x, y] = [(corner % width) + 2, Math.floor(corner / width) + 2];
      await perform(click(x, y));
      expect((await program.heard(/ButtonPress/)).map(({ wid }) => wid)).toEqual([cell]);
    }
  });
});

describe('the screen of a desktop', () => {
  it('is shown as it is once the program has reacted, not as it was', async () => {
    const program = await world.program();
    await program.show(WHOLE, 0xff0000);
    const { perform } = await world.session();
    const reacted = program.x
      .nextEvent(({ name }) => name === 'ButtonPress', 30_000)
      .then(async () => {
        for (const colour of [0x404040, 0x808080, 0x0000ff]) await sleep(60).then(() => program.show(WHOLE, colour));
      });
    expect(await colourAt(await perform(click(5, 5)), 9, 9)).toBe(0x0000ff);
    await reacted;
  });

  it('is one scene with or without a caret, and unsettled while it keeps changing', async () => {
    const program = await world.program();
    const { perform } = await world.session();
    const scene = async () => (await perform({ kind: 'wait', ms: 0 })).outcome.desktop.scene;
    const first = await scene();
    await program.show([50, 50, 1, 17], 0xffffff);
    expect(await scene()).toBe(first);
    await program.show([90, 50, 9, 9], 0xffffff);
    expect(await scene()).not.toBe(first);

    let shade = 0;
    const lamp = await program.show([0, 0, 50, 50], 0);
    const flicker = setInterval(() => {
      program.x.tell('ChangeWindowAttributes', [lamp, { backgroundPixel: (shade += 37) % 256 }]);
      program.x.tell('ClearArea', [lamp, 0, 0, 0, 0, 0]);
    }, 20);
    const { outcome } = await perform({ kind: 'screenshot' }).finally(() => clearInterval(flicker));
    expect(outcome.unsettled).toBe(true);
  });

  it("checks the foreground window's title, and leaves undecided whatever it cannot know", async () => {
    const { session } = await world.session();
    const statusOf = async (check) => (await session.check({ negated: false, ...check }, NEVER)).outcome.status;
    const title = (text, negated = false) => ({ kind: 'title', match: 'contains', text, negated });
    expect(await statusOf(title('Error', true))).toBe('undecided');
    await world.editor('Saved');
    expect(await statusOf(title('Mousepad'))).toBe('held');
    expect(await statusOf(title('Calculator'))).toBe('failed');
    expect(await statusOf({ kind: 'text', text: 'Error', within: null, negated: true })).toBe('undecided');
  });

  it('takes one session at a time, of this process or another', async () => {
    const { device, session } = await world.session();
    await expect(world.session()).rejects.toThrow('Another run is using the display');
    const waiting = world.session(device);
    expect(await Promise.race([waiting, sleep(200, 'still waiting')])).toBe('still waiting');
    await session.close();
    await waiting;
  });

  it('is reported lost when its server goes', async () => {
    const other = await startVirtualDesktop('320x200');
    const { perform } = await world
      .session(new DesktopDevice(() => X11Desktop.open(other.display)))
      .finally(other.close);
    await expect(perform(click(1, 1))).rejects.toBeInstanceOf(DeviceAlreadyLost);
  });

  it('says what is missing where there is none', async () => {
    await expect(openDesktop({})).rejects.toThrow('DISPLAY is not set');
    await expect(openDesktop({ ...world.x.env, XDG_SESSION_TYPE: 'wayland' })).rejects.toThrow('X11 session');
    await expect(optionalLibrary('./not-installed.js')).rejects.toThrow('npm install --include=optional');
  });
});
