import { setTimeout as sleep } from 'node:timers/promises';
import { changesBetween, isCaret, type Pixels } from '../pixels.js';
import type { Desktop } from './systems/desktop.js';

const POLL_MS = 40;
/** Enough to see an A-B-C loop, at 33 MB each for a 4K screen. */
const REMEMBERED_SCENES = 4;

export interface Patience {
  /** How long nothing may change, for the screen to count as settled. */
  readonly quietMs: number;
  /** The same, while nothing has changed yet: a program needs a moment to begin. */
  readonly untouchedMs: number;
  readonly longestMs: number;
}

function looksTheSame(one: Pixels, other: Pixels): boolean {
  return changesBetween(one, other).every(isCaret);
}

/** Watches the screen. A capture straight after a click shows the screen before it, so every look waits. */
export class Eyes {
  private scenes: { pixels: Pixels; number: number }[] = [];
  private sceneCount = 0;

  constructor(
    private readonly desktop: Desktop,
    public latest: Pixels,
  ) {}

  async glance(): Promise<Pixels> {
    return (this.latest = await this.desktop.capture());
  }

  /** False if the screen was still changing, or its program not answering, when patience ran out. */
  async settle({ quietMs, untouchedMs, longestMs }: Patience, signal: AbortSignal): Promise<boolean> {
    const hasCaughtUp = await this.desktop.catchUp();
    const began = performance.now();
    let restsAt = began + untouchedMs;
    for (let before = this.latest; ; before = this.latest) {
      const now = performance.now();
      if (!looksTheSame(before, await this.glance())) restsAt = performance.now() + quietMs;
      else if (now >= restsAt) return hasCaughtUp;
      if (signal.aborted || now - began >= Math.max(longestMs, untouchedMs)) return false;
      await sleep(POLL_MS);
    }
  }

  /** The same number for screens that look the same, which with a blinking caret their bytes are not. */
  scene(): number {
    const known = this.scenes.find(({ pixels }) => looksTheSame(pixels, this.latest));
    const scene = known ?? { pixels: this.latest, number: (this.sceneCount += 1) };
    this.scenes = [scene, ...this.scenes.filter((other) => other !== scene)].slice(0, REMEMBERED_SCENES);
    return scene.number;
  }
}
