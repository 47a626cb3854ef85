import { readFile, readlink } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Point } from '../../../domain/devices/target.js';
import type { ForegroundWindow } from './desktop.js';
import { nullIfClosed, type X11Connection } from './x11-connection.js';

const FOLLOWS_POINTER = 1;
const VIEWABLE = 2;
const PROCESS_ID = 2;
const SUBSTRUCTURE_NOTIFY = 1 << 19;
const CATCH_UP_MS = 10_000;
const PING_POLL_MS = 100;
/** For a program that cannot be asked whether it has caught up. */
const UNASKED_MS = 100;

/** The name of its file, and its own name, which for a script is the script's. */
async function programNamesOf(processId: number): Promise<string[]> {
  const names = await Promise.allSettled([
    readlink(`/proc/${processId}/exe`),
    readFile(`/proc/${processId}/comm`, 'utf8'),
  ]);
  return names.flatMap((name) => (name.status === 'fulfilled' ? [basename(name.value.trim())] : []));
}

export class X11Windows {
  private pings = 0;

  constructor(private readonly x: X11Connection) {
    // Programs answer a ping to whoever listens at the root.
    x.tell('ChangeWindowAttributes', [x.root, { eventMask: SUBSTRUCTURE_NOTIFY }]);
  }

  foreground(): Promise<ForegroundWindow | null> {
    return this.describeFocused().catch(nullIfClosed);
  }

  async placeOf(window: number): Promise<Point | 'hidden' | 'closed'> {
    const { x } = this;
    const found = await Promise.all([
      x.ask<{ mapState: number }>('GetWindowAttributes', [window]),
      x.ask<{ destX: number; destY: number }>('TranslateCoordinates', [window, x.root, 0, 0]),
    ]).catch(nullIfClosed);
    if (!found) return 'closed';
    return found[0].mapState === VIEWABLE ? { x: found[1].destX, y: found[1].destY } : 'hidden';
  }

  /** A program reads its events in order, so its answer to a ping means that it has read all that came before. */
  async catchUp(): Promise<boolean> {
    const { x } = this;
    const [protocols, ping] = await Promise.all([x.atom('WM_PROTOCOLS'), x.atom('_NET_WM_PING')]);
    const window = await this.focused().catch(nullIfClosed);
    const offered = window && (await x.property(window, 'WM_PROTOCOLS').catch(nullIfClosed));
    if (!offered || !new Uint32Array(Uint8Array.from(offered.data).buffer).includes(ping))
      return sleep(UNASKED_MS, true);

    const stamp = (this.pings += 1);
    const deadline = performance.now() + CATCH_UP_MS;
    let isShown = true;
    while (isShown && performance.now() < deadline) {
      const answer = x.nextEvent(
        ({ name, data }) =>
          name === 'ClientMessage' && (data as number[]).slice(0, 3).join() === [ping, stamp, window].join(),
        PING_POLL_MS,
      );
      x.tell('SendClientMessage', [window, window, protocols, 32, [ping, stamp, window], 0]);
      if (await answer) return true;
      isShown = typeof (await this.placeOf(window)) === 'object';
    }
    return !isShown;
  }

  private async describeFocused(): Promise<ForegroundWindow | null> {
    const id = await this.focused();
    if (id === null) return null;
    const [utf8, latin1, processId] = await Promise.all([
      this.x.property(id, '_NET_WM_NAME'),
      this.x.property(id, 'WM_NAME'),
      this.processOf(id),
    ]);
    const programNames = processId === null ? [] : await programNamesOf(processId);
    return { id, processId, title: utf8.data.toString() || latin1.data.toString('latin1'), programNames };
  }

  /** The top-level window that keys go to. With no window manager, that is the one under the pointer. */
  private async focused(): Promise<number | null> {
    const { x } = this;
    let { focus: window } = await x.ask<{ focus: number }>('GetInputFocus');
    if (window === FOLLOWS_POINTER || window === x.root) {
      for (let child = x.root; child; { child } = await x.ask<{ child: number }>('QueryPointer', [child]))
        window = child;
    }
    while (window && window !== x.root) {
      if ((await x.property(window, 'WM_CLASS')).type) return window;
      ({ parent: window } = await x.ask<{ parent: number }>('QueryTree', [window]));
    }
    return null;
  }

  /** The server says which process owns a window. What the window says of itself could be anything. */
  private async processOf(window: number): Promise<number | null> {
    const [owner] = await this.x.ask<{ value: number[] }[]>(
      'QueryClientIds',
      [[{ client: window, mask: PROCESS_ID }]],
      'res',
    );
    return this.x.display.startsWith(':') ? (owner?.value[0] ?? null) : null;
  }
}
