import { describe, expect, it } from '@jest/globals';
import { Hands } from '../hands.js';
import { NativeDesktop } from './native-desktop.js';

const NEVER = new AbortController().signal;

/** Windows and macOS cannot run here, so this checks what their libraries are asked to do. */
function desktopOf(system, { permitted = true, printed = '' } = {}) {
  const calls = [];
  const noting =
    (name) =>
    async (...values) => (calls.push([name, ...values.flat()].join(' ')), printed);
  const noted = ['moveMouse', 'dragMouse', 'mouseToggle', 'scrollMouse', 'keyToggle', 'unicodeTap'];
  const robot = {
    ...Object.fromEntries(noted.map((name) => [name, noting(name)])),
    updateScreenMetrics() {},
    getScreenSize: () => ({ width: 1280, height: 720 }),
    getMousePos: () => ({ x: 100, y: 50 }),
    getAccessibilityPermission: () => permitted,
    getScreenCapturePermission: () => null,
  };
  const window = { id: () => 7, pid: () => 42, title: () => 'Notes', isFocused: () => true };
  const libraries = {
    robot,
    screens: { Window: { all: () => [window] }, Monitor: { all: () => [] } },
    clipboard: { read: async () => 'earlier', write: noting('clipboard') },
  };
  const desktop = new NativeDesktop(system, libraries, (program, args) => noting(program)(args.slice(-6)));
  return { desktop, calls, hands: new Hands(desktop, () => ({ width: 1920, height: 1080 })) };
}

describe('the desktop of Windows and macOS', () => {
  it("turns a capture's pixels into the pointer's units, and back", async () => {
    const { hands, calls } = desktopOf('windows');
    await hands.click({ point: { x: 1919, y: 300 }, button: 'right', count: 1 });
    await hands.scroll({ dx: 0, dy: 200 });
    expect(calls).toEqual([
      'moveMouse 1279 200',
      'mouseToggle down right',
      'mouseToggle up right',
      'scrollMouse 0 -240',
    ]);
    expect(await hands.position()).toEqual({ x: 150, y: 75 });
  });

  it('sends Windows both halves of an emoji, and a line break as its key', async () => {
    const { desktop, calls } = desktopOf('windows');
    await desktop.type('@😀\n', () => {}, false);
    expect(calls).toEqual([
      'unicodeTap 64',
      'unicodeTap 55357',
      'unicodeTap 56832',
      'keyToggle enter down',
      'keyToggle enter up',
    ]);
  });

  it('pastes an emoji on macOS and restores the clipboard, but never for a secret', async () => {
    const { desktop, calls } = desktopOf('macos');
    await expect(desktop.type('pass😀', () => {}, true)).rejects.toThrow('cannot hold emoji');
    await desktop.type('😀', () => {}, false);
    expect(calls).toEqual([
      'clipboard 😀',
      'keyToggle command down',
      'keyToggle v down command',
      'keyToggle v up command',
      'keyToggle command up',
      'clipboard earlier',
    ]);
  });

  it('adds the Shift that a sign in a shortcut needs', async () => {
    const { hands, calls } = desktopOf('windows');
    await hands.press({ keys: ['Control', '+'] }, NEVER);
    expect(calls).toEqual([
      'keyToggle control down',
      'keyToggle = down shift',
      'keyToggle = up shift',
      'keyToggle control up',
    ]);
  });

  it('tells macOS the count and the modifiers of a click', async () => {
    const { hands, calls } = desktopOf('macos');
    await hands.click({ button: 'left', count: 3, modifiers: ['Shift'] });
    expect(calls[1]).toBe(`osascript 100 50 1 0 3 ${0x20000}`);
  });

  it.each([
    ['windows', '"Notepad.exe","42","Console","1","9,000 K"\r\n', ['Notepad.exe']],
    ['windows', 'INFO: No tasks are running which match the specified criteria.\r\n', []],
    ['macos', '/System/Applications/TextEdit.app/Contents/MacOS/TextEdit\n', ['TextEdit']],
  ])('names the foreground program on %s by its file', async (system, printed, programNames) => {
    expect(await desktopOf(system, { printed }).desktop.foreground()).toMatchObject({ title: 'Notes', programNames });
  });

  it('says which permission or screen is missing', async () => {
    expect(() => desktopOf('macos', { permitted: false })).toThrow('Screen Recording');
    await expect(desktopOf('windows').desktop.capture()).rejects.toThrow('nobody is logged on');
  });
});
