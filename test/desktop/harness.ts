import { afterAll, afterEach, beforeAll } from '@jest/globals';
import { DesktopDevice } from '../../src/devices/desktop/desktop-device.js';
import { X11Connection } from '../../src/devices/desktop/systems/x11-connection.js';
import { X11Desktop } from '../../src/devices/desktop/systems/x11-desktop.js';
import { startVirtualDesktop } from '../support/virtual-desktop.js';

export const NEVER = new AbortController().signal;
const SCREEN = { width: 1280, height: 800, locale: 'en-US', waitMs: 1500 };
/** Keys, buttons and pointer motion. */
const INPUT_EVENTS = 0x4f;

export const click = (x, y, more = {}) => ({ kind: 'click', point: { x, y }, button: 'left', count: 1, ...more });
export const press = (...keys) => ({ kind: 'press', keys });
export const type = (text) => ({ kind: 'type', text });

/** One X server for a file. What a test opens on it is closed after the test. */
export function useDesktop() {
  const opened = [];
  let orders = 0;
  const world = {
    async session(device = new DesktopDevice(() => X11Desktop.open(world.x.display)), hidden = []) {
      const session = await device.open(SCREEN, hidden);
      opened.unshift(() => session.close());
      const perform = (action, { signal = NEVER, ...order } = {}) =>
        session.perform({ epoch: 1, id: `action-${(orders += 1)}`, action, ...order }, signal);
      return { device, session, perform };
    },
    async editor(content) {
      const editor = await world.x.openEditor(content);
      opened.push(editor.stop);
      return editor;
    },
    /** A program of plain coloured windows, which lists the input that reaches them. */
    async program() {
      const x = await X11Connection.open(world.x.display);
      opened.push(() => x.close());
      const events = [];
      x.setup.client.on('event', (event) => events.push(event));
      return {
        x,
        heard: async (pattern = /Button|Key/) => (
          await x.ask('GetInputFocus'),
          events.splice(0).filter(({ name }) => pattern.test(name))
        ),
        async show(box, colour) {
          const id = x.setup.client.AllocID();
          x.tell('CreateWindow', [
            id,
            x.root,
            ...box,
            0,
            0,
            0,
            0,
            { backgroundPixel: colour, eventMask: INPUT_EVENTS },
          ]);
          await x.ask('MapWindow', [id]);
          return id;
        },
      };
    },
  };
  beforeAll(async () => void (world.x = await startVirtualDesktop()));
  afterEach(async () => {
    for (const close of opened.splice(0)) await close();
  });
  afterAll(() => world.x.close());
  return world;
}
