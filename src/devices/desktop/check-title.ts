import type { Check } from '../../domain/devices/check.js';
import type { CheckOutcome } from '../../domain/devices/outcomes.js';
import { holdsInPart } from '../browser/in-page/mentions.js';
import { compareText, quote } from '../browser/in-page/phrases.js';
import type { Eyes, Patience } from './eyes.js';
import type { Desktop } from './systems/desktop.js';

/** The foreground window's title is all that a desktop can be asked exactly. It is read once the screen has settled. */
export async function checkTitle(
  desktop: Desktop,
  eyes: Eyes,
  check: Check,
  rest: Patience,
  signal: AbortSignal,
): Promise<CheckOutcome> {
  if (check.kind !== 'title') {
    await eyes.glance();
    return { status: 'undecided', actual: "On a desktop only a window's title can be checked without a model." };
  }
  const deadline = performance.now() + rest.longestMs;
  for (;;) {
    const isSettled = await eyes.settle({ ...rest, longestMs: rest.quietMs * 3 }, signal);
    const window = await desktop.foreground();
    const holds =
      window !== null && (compareText(window.title, check) || holdsInPart(window.title, check)) !== check.negated;
    const actual = window ? `The window's title is ${quote(window.title)}.` : 'No window has the focus.';
    const isLast = signal.aborted || performance.now() >= deadline;
    // A title that is there stays true beside a playing video. One that is not may yet come.
    if (holds && (isSettled || (isLast && !check.negated))) return { status: 'held', actual };
    if (!isLast) continue;
    if (window && !holds) return { status: 'failed', actual };
    return { status: 'undecided', actual: window ? `${actual} The screen never settled.` : actual };
  }
}
