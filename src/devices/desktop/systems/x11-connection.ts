import type { EventEmitter } from 'node:events';
import { messageOf, Refusal } from '../../../domain/common/refusal.js';
import { DeviceLost } from '../../../domain/devices/device.js';
import { optionalLibrary } from './desktop.js';

/** The `x11` package has no types. Each request of the protocol, or of an extension, is a method. */
type Requests = Record<string, (...values: unknown[]) => unknown>;
type Client = EventEmitter & Requests;
type Part = 'core' | 'xtest' | 'xkb' | 'res';

interface Setup {
  readonly client: Client;
  readonly screen: readonly { root: number; root_depth: number }[];
  readonly min_keycode: number;
  readonly max_keycode: number;
}

interface Library {
  createClient(options: object, connected: (error: Error | undefined, setup: Setup) => void): Client;
  readonly keySyms: Record<string, { code: number } | undefined>;
}

export interface XEvent {
  readonly name: string;
  readonly [field: string]: unknown;
}

export const FAKE = { keyDown: 2, keyUp: 3, buttonDown: 4, buttonUp: 5, motion: 6 };
const ANSWER_MS = 15_000;
const LONGEST_PROPERTY_WORDS = 2 ** 20;

/** One connection to an X server, as promises. It is plain JavaScript, so a server that dies takes no process with it. */
export class X11Connection {
  readonly root: number;
  private readonly parts: Partial<Record<Part, Requests>>;
  private readonly waiting = new Set<(lost: DeviceLost) => void>();
  private lost: DeviceLost | null = null;

  private constructor(
    readonly display: string,
    readonly setup: Setup,
    readonly keySyms: Library['keySyms'],
  ) {
    this.root = setup.screen[Number(/\.(\d+)$/.exec(display)?.[1] ?? 0)]!.root;
    this.parts = { core: setup.client };
    // The package keeps one cache of atoms for all connections, though a server that starts again numbers them anew.
    Object.assign(setup.client, { atoms: {}, atom_names: {} });
    setup.client.on('end', () => this.lose());
    // A request about a window that has just closed is answered with an error too, and that harms nothing.
    setup.client.on('error', (error: Error) => 'seq' in error || this.lose());
  }

  static async open(display: string): Promise<X11Connection> {
    const x11 = await optionalLibrary<Library>('x11');
    try {
      const setup = await new Promise<Setup>((resolve, reject) => {
        const options = { display, shm: false, disableBigRequests: true };
        x11.createClient(options, (error, made) => (error ? reject(error) : resolve(made))).on('error', reject);
      });
      const connection = new X11Connection(display, setup, x11.keySyms);
      await connection.loadExtensions().catch((error: unknown) => {
        connection.close();
        throw error;
      });
      return connection;
    } catch (error) {
      const advice =
        'Set DISPLAY to a running X server with 24-bit colour and the XTEST, XKB and X-Resource extensions.';
      throw new Refusal('NOT_SET_UP', `The display ${display} cannot be used (${messageOf(error)}). ${advice}`);
    }
  }

  ask<Answer>(request: string, values: readonly unknown[] = [], part: Part = 'core'): Promise<Answer> {
    return new Promise<Answer>((resolve, reject) => {
      if (this.lost) throw this.lost;
      const timer = setTimeout(() => this.lose(), ANSWER_MS).unref();
      this.waiting.add(reject);
      this.parts[part]![request]!(...values, (error: Error | null, answer: Answer) => {
        clearTimeout(timer);
        this.waiting.delete(reject);
        if (error) reject(error);
        else resolve(answer);
        return true;
      });
    });
  }

  tell(request: string, values: readonly unknown[], part: Part = 'core'): void {
    if (this.lost) throw this.lost;
    this.parts[part]![request]!(...values);
  }

  /** Input as if from the keyboard or mouse. It has been delivered once this resolves. */
  async fake(type: number, detail: number, x = 0, y = 0): Promise<void> {
    this.tell('FakeInput', [type, detail, 0, this.root, x, y], 'xtest');
    await this.ask('GetInputFocus');
  }

  atom(name: string): Promise<number> {
    return this.ask('InternAtom', [false, name]);
  }

  async property(window: number, name: string): Promise<{ type: number; data: Buffer }> {
    return this.ask('GetProperty', [0, window, await this.atom(name), 0, 0, LONGEST_PROPERTY_WORDS]);
  }

  /** A window that is never shown, for other programs to answer to. */
  newWindow(): number {
    const window = this.setup.client.AllocID!() as number;
    this.tell('CreateWindow', [window, this.root, 0, 0, 1, 1]);
    return window;
  }

  /** The next event that fits, or null after `ms`. */
  nextEvent(fits: (event: XEvent) => boolean, ms: number): Promise<XEvent | null> {
    return new Promise((resolve) => {
      const end = (event: XEvent | null): void => {
        clearTimeout(timer);
        this.setup.client.off('event', hear);
        resolve(event);
      };
      const hear = (event: XEvent): unknown => fits(event) && end(event);
      const timer = setTimeout(end, ms, null);
      this.setup.client.on('event', hear);
    });
  }

  close(): void {
    this.lose();
    this.setup.client.terminate!();
  }

  private async loadExtensions(): Promise<void> {
    if (this.setup.screen.some(({ root_depth }) => root_depth !== 24)) throw new Error('its colour is not 24-bit');
    for (const part of ['xtest', 'xkb', 'res'] as const) this.parts[part] = await this.ask<Requests>('require', [part]);
  }

  private lose(): void {
    this.lost ??= new DeviceLost(`The display ${this.display} has closed, or does not answer.`);
    for (const reject of this.waiting) reject(this.lost);
    this.waiting.clear();
  }
}

/** For `.catch`: a window can close between any two requests about it. */
export function nullIfClosed(error: unknown): null {
  if (error instanceof DeviceLost) throw error;
  return null;
}
