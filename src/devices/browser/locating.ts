import type { Frame } from 'playwright-core';
import { describeTarget } from '../../domain/devices/describe.js';
import type { Purpose } from '../../domain/devices/device.js';
import type { Located } from '../../domain/devices/outcomes.js';
import type { Point, Target } from '../../domain/devices/target.js';
import { ActionFailed } from '../action-failed.js';
import { pointInWindow, shownFrames } from './frames.js';
import type { Use } from './in-page/matching.js';
import { PageChanged, sentence } from './obstacles.js';
import type { PageLink } from './page-link.js';
import { missingPage, staleness, unrest } from './settling.js';
import { distinctWordings, search, similarTargets } from './target-search.js';

type Errand = Purpose | 'pick';

const USES: Partial<Record<Errand, Use>> = {
  pick: 'pick',
  click: 'click',
  type: 'type',
  clear: 'type',
  select: 'choose',
  setChecked: 'toggle',
  upload: 'attach',
  remember: 'read',
  press: 'inspect',
  scrollTo: 'see',
};

/** A target that was found. It is now its frame's chosen element. */
export type Spot = Extract<Located, { status: 'found' }> & { readonly frame: Frame; readonly point: Point };
export type Location = Spot | Exclude<Located, { status: 'found' }>;

/** Some controls show only while the pointer is on their row. True where the pointer was moved there. */
async function hoverRow(link: PageLink, target: Target, use: Use): Promise<boolean> {
  for (const { frame, scope } of await shownFrames(link, target.within)) {
    if (!(await link.ask(frame, 'chooseRowToHover', { ...target, within: scope }, use))) continue;
    const aim = await link.ask(frame, 'aim', 'point', null);
    if (!aim || aim.obstacle) continue;
    const { point } = await pointInWindow(link, frame, aim.point);
    await link.send(() => link.page.mouse.move(point.x, point.y));
    await link.ask(frame, 'yieldToPage');
    return true;
  }
  return false;
}

/** Waits for a target to be there, alone and usable. With `again`, the element that was found before is preferred. */
export async function locate(link: PageLink, target: Target, purpose: Errand, again = false): Promise<Location> {
  const use = USES[purpose] ?? 'point';
  const startedAt = performance.now();
  let hovers = purpose === 'drop' || use === 'see' || use === 'pick' ? 0 : 3;
  const look = async (last: boolean): Promise<Location | null> => {
    link.assertFree();
    if (link.tabs.navigating) return null;
    const missing = missingPage(link);
    if (missing) return { status: 'undecided', reason: missing };
    // A position or a value on a page that is about to be redrawn would be the wrong one.
    const delicate = !again && (target.ordinal !== null || use === 'read');
    const stale = delicate ? await staleness(link, false) : null;
    if (stale && (!last || stale.firm)) return null;
    let found = await search(link, target, use);
    const unnamedInRow = target.name === null && target.role === 'button' && target.within?.kind === 'row';
    if (hovers > 0 && (found.fits.length === 0 || unnamedInRow) && (await hoverRow(link, target, use))) {
      hovers--;
      found = await search(link, target, use);
    }
    const before = again ? found.rivals.find((rival) => rival.chosen) : undefined;
    if (found.ambiguous && !before) {
      if (!last && (await unrest(link))) return null;
      return { status: 'ambiguous', candidates: await distinctWordings(link, target, found) };
    }
    const fit = before ?? found.fits[0];
    if (!fit) return last ? { status: 'absent', similar: await similarTargets(link, target) } : null;
    const aim = await link.ask(fit.frame, 'aim', use, fit.index);
    if (!aim) throw new PageChanged();
    if (aim.moving && !last && performance.now() - startedAt < 1500) return null;
    const { point, cover } = await pointInWindow(link, fit.frame, aim.point);
    const framed = fit.behindModal ? 'is behind an open dialog' : cover && `is covered by ${cover}`;
    const obstacle = aim.obstacle ?? (use === 'read' || use === 'see' ? null : framed);
    if (!obstacle) return { status: 'found', point, description: aim.description, frame: fit.frame };
    return last ? { status: 'unusable', reason: sentence(`the ${aim.description} ${obstacle}`) } : null;
  };
  return (await link.poll(look)) ?? { status: 'undecided', reason: 'The page was still loading.' };
}

/** Finds an action's target as it is now, or ends the action. */
export async function spotOf(link: PageLink, target: Target, purpose: Errand): Promise<Spot> {
  const location = await locate(link, target, purpose, true);
  switch (location.status) {
    case 'found':
      return location;
    case 'absent':
      throw new ActionFailed('application', sentence(`${describeTarget(target)} is not on the page`));
    case 'ambiguous':
      throw new ActionFailed('unsupported', `More than one thing fits; write ${location.candidates.join(' or ')}.`);
    default:
      throw new ActionFailed(location.status === 'unusable' ? 'application' : 'unsupported', location.reason);
  }
}
