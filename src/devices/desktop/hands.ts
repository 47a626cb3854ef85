import { setTimeout as sleep } from 'node:timers/promises';
import type { Action } from '../../domain/devices/action.js';
import { rescale, type Size } from '../../domain/devices/scale.js';
import type { Point } from '../../domain/devices/target.js';
import { ActionFailed } from '../action-failed.js';
import type { Desktop } from './systems/desktop.js';

type ActionOf<Kind extends Action['kind']> = Extract<Action, { kind: Kind }>;

const PIXELS_PER_NOTCH = 100;
const MOST_NOTCHES = 1000;
const DRAG_STEPS = 8;
const DRAG_STEP_MS = 15;

export function assertRunning(signal: AbortSignal): void {
  if (signal.aborted) throw new ActionFailed('unsupported', 'The action was cut short.');
}

export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, null, { signal }).catch(() => null);
  assertRunning(signal);
}

function notchesOf(pixels: number): number {
  return Math.sign(pixels) * Math.min(Math.max(Math.round(Math.abs(pixels) / PIXELS_PER_NOTCH), 1), MOST_NOTCHES);
}

/** The mouse and the keys. Points are in the pixels of a capture. Whatever an action holds down, it lets go of. */
export class Hands {
  private isPressing = false;

  constructor(
    private readonly desktop: Desktop,
    private readonly screen: () => Size,
  ) {}

  async position(): Promise<Point> {
    return rescale(await this.desktop.pointer(), await this.desktop.pointerRange(), this.screen());
  }

  async moveTo(point: Point | undefined): Promise<void> {
    if (!point) return;
    this.assertOnScreen(point);
    await this.desktop.moveTo(rescale(point, this.screen(), await this.desktop.pointerRange()));
  }

  /** The left button, which alone may stay down from one action to the next. */
  async setPressed(down: boolean): Promise<void> {
    if (down === this.isPressing) return;
    this.isPressing = down;
    await this.desktop.setButton('left', down);
  }

  hover({ point, modifiers }: ActionOf<'hover'>): Promise<void> {
    return this.holding(modifiers, () => this.moveTo(point));
  }

  async click({ point, button, count, modifiers }: Omit<ActionOf<'click'>, 'kind'>): Promise<void> {
    await this.setPressed(false);
    await this.moveTo(point);
    await this.holding(modifiers, () => this.desktop.click(button, count));
  }

  async drag({ point, via = [], to, modifiers }: ActionOf<'drag'>, signal: AbortSignal): Promise<void> {
    const path = [point ?? (await this.position()), ...via, to.point ?? (await this.position())];
    path.forEach((stop) => this.assertOnScreen(stop));
    await this.setPressed(false);
    await this.moveTo(path[0]);
    await this.holding(modifiers, async () => {
      await this.setPressed(true);
      try {
        for (const [leg, end] of path.slice(1).entries()) await this.glide(path[leg]!, end, signal);
      } finally {
        // Letting go in mid-drag would drop the thing wherever it is.
        if (signal.aborted) await this.holding(['Escape'], () => Promise.resolve());
        await this.setPressed(false);
      }
    });
  }

  async scroll({ point, dx, dy, modifiers }: ActionOf<'scroll'>): Promise<void> {
    await this.moveTo(point);
    await this.holding(modifiers, () => this.desktop.turnWheel(notchesOf(dx), notchesOf(dy)));
  }

  async press({ keys, repeat = 1, holdMs = 0 }: Omit<ActionOf<'press'>, 'kind'>, signal: AbortSignal): Promise<void> {
    for (let pressed = 0; pressed < repeat; pressed += 1) {
      assertRunning(signal);
      await this.holding(keys, () => (holdMs > 0 ? pause(holdMs, signal) : Promise.resolve()));
    }
  }

  /** Programs tell a drag from a click by the moves in between. */
  private async glide(from: Point, to: Point, signal: AbortSignal): Promise<void> {
    for (let step = 1; step <= DRAG_STEPS; step += 1) {
      const share = step / DRAG_STEPS;
      await this.moveTo({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
      await pause(DRAG_STEP_MS, signal);
    }
  }

  private async holding(keys: readonly string[] | undefined, act: () => Promise<void>): Promise<void> {
    const held: string[] = [];
    try {
      for (const key of keys ?? []) {
        await this.desktop.setKey(key, true);
        held.unshift(key);
      }
      await act();
    } finally {
      for (const key of held) await this.desktop.setKey(key, false);
    }
  }

  private assertOnScreen({ x, y }: Point): void {
    const { width, height } = this.screen();
    if (!(x >= 0 && y >= 0 && x < width && y < height)) {
      throw new ActionFailed('unsupported', `The point (${x}, ${y}) is outside the ${width}×${height} screen.`);
    }
  }
}
