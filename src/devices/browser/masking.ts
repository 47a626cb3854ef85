import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { DeviceLost, type Screenshot } from '../../domain/devices/device.js';
import { decode, encode, maskAreas } from '../pixels.js';
import type { SecretKeeper } from '../secret-keeper.js';
import { afterNextPaint, vanishedText, watchChanges } from './in-world.js';
import type { PageLink } from './page-link.js';
import { processRoots, releaseObjects } from './private-world.js';
import { captureScreen } from './screenshot.js';
import { type Survey, surveyScreen } from './secret-survey.js';

const ATTEMPTS = 4;
const PAINT_MS = 100;

/** Null where the secrets were not in the same places before and after the capture. */
async function attempt(link: PageLink, keeper: SecretKeeper): Promise<Screenshot | null> {
  const roots = await link.bounded(() => processRoots(link.tabs.current));
  const survey = (): Promise<Survey> => link.bounded(() => surveyScreen(link.page, roots, keeper.onScreen));
  try {
    if (!keeper.isExposed) {
      // One look, made while the browser draws, is all that a run pays for secrets that it never meets.
      const [screenshot, { boxes }] = await Promise.all([captureScreen(link), survey()]);
      if (boxes.length === 0) return screenshot;
      keeper.isExposed = true;
    }
    const before = await survey();
    await link.bounded(() => Promise.all(before.worlds.map((world) => world.call(watchChanges))));
    // A frame in another process may still show what it held a moment ago.
    const apart = before.worlds.filter(({ frame }) => frame.cdp !== roots[0].cdp);
    if (apart.length > 0)
      await Promise.race([Promise.allSettled(apart.map((world) => world.call(afterNextPaint))), sleep(PAINT_MS)]);
    const screenshot = await captureScreen(link);
    const after = await survey();
    const vanished = await link.bounded(() => Promise.all(before.worlds.map((world) => world.call(vanishedText))));
    if (!screenshot || before.isUnmaskable || after.isUnmaskable) return null;
    const boxes = maskAreas(after.boxes, screenshot);
    const isSteady = isDeepStrictEqual(maskAreas(before.boxes, screenshot), boxes);
    if (!isSteady || keeper.onScreen.find(vanished.join('\n')).length > 0) return null;
    return boxes.length > 0 ? await encode(await decode(screenshot.png), boxes) : screenshot;
  } finally {
    releaseObjects(roots);
  }
}

/** The screen with every secret on it painted over, or null where that cannot be made sure of. */
export async function captureMasked(link: PageLink, keeper: SecretKeeper): Promise<Screenshot | null> {
  if (keeper.isIdle) return captureScreen(link);
  for (let attempts = 0; attempts < ATTEMPTS && !link.hung && link.tabs.dialogs.length === 0; attempts += 1) {
    // Time for an animation to end.
    if (attempts > 1) await sleep(PAINT_MS * attempts);
    const { page } = link.tabs;
    const screenshot = await attempt(link, keeper).catch((error: unknown) => {
      if (error instanceof DeviceLost) throw error;
      return null;
    });
    if (screenshot && link.tabs.page === page) return screenshot;
  }
  return null;
}
