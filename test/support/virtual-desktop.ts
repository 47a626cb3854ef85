import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { X11Desktop } from '../../src/devices/desktop/systems/x11-desktop.js';
import { eventually } from './eventually.js';

export const EVERY_SCRIPT = 'Héllo Ü € 日本語 Привет 😀 a_b@c:{1}!';

/** An X server of the test's own, with no window manager: keys go to the window under the pointer. */
export async function startVirtualDesktop(size = '1024x768') {
  const folder = await mkdtemp(join(tmpdir(), 'testimony-desktop-'));
  const started = [];
  async function launch(program, args, options) {
    const child = spawn(program, args, options);
    await once(child, 'spawn').catch(() => {
      throw new Error(`The desktop tests need ${program}. On Debian: apt-get install xvfb mousepad`);
    });
    const ended = once(child, 'exit');
    const stop = () => (child.kill(), ended);
    started.unshift(stop);
    return { child, stop };
  }
  const server = await launch(
    'Xvfb',
    ['-displayfd', '1', '-screen', '0', `${size}x24`, '-nolisten', 'tcp', '-noreset'],
    {
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );
  const display = `:${String((await once(server.child.stdout, 'data'))[0]).trim()}`;
  const env = { DISPLAY: display, XDG_SESSION_TYPE: 'x11' };
  const programEnv = {
    ...env,
    PATH: process.env.PATH,
    HOME: folder,
    LANG: 'C.UTF-8',
    GSETTINGS_BACKEND: 'memory',
    NO_AT_BRIDGE: '1',
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
  };
  let files = 0;

  return {
    display,
    env,
    run: (program, ...args) => execFileSync(program, args, { env: programEnv, encoding: 'utf8' }),
    start: (program, ...args) => launch(program, args, { env: programEnv, stdio: 'ignore' }),
    /** Mousepad at the top left, with a file open and the pointer over its text. */
    async openEditor(content = '') {
      const name = `notes-${(files += 1)}.txt`;
      const path = join(folder, name);
      await writeFile(path, content);
      const editor = await this.start('mousepad', '--disable-server', path);
      const desktop = await X11Desktop.open(display);
      await desktop.moveTo({ x: 300, y: 300 });
      await eventually(async () => expect((await desktop.foreground())?.title).toContain(name), 60_000, 100);
      const { id } = await desktop.foreground();
      await desktop.close();
      return { ...editor, name, window: id, saved: () => readFile(path, 'utf8') };
    },
    async close() {
      for (const stop of started) await stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
