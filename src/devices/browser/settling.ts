import { isWebAddress } from './addresses.js';
import { shownFrames } from './frames.js';
import type { PageLink } from './page-link.js';
import type { Flight } from './traffic.js';

export const NAVIGATION_MS = 30_000;
/** How long an action's screenshot waits for the requests that the action began. */
const REACTION_MS = 1000;
const QUIET_MS = 200;
/** Timers up to this long may be a debounce or a redirect; for an absence, longer ones are waited out too. */
const SHORT_TIMER_MS = 1000;
const LONG_TIMER_MS = 3000;
const PUSH_AWAITED = 'an answer may yet be pushed to the page';

/** Why what the page shows cannot be trusted yet. Unless it is `firm`, it is given up on when time runs out. */
export interface Unrest {
  readonly reason: string;
  readonly firm: boolean;
}

export const NAVIGATING: Unrest = { reason: 'the next page is still loading', firm: true };

/** A request that was open before the last action, and has outlasted a whole wait, is taken for a long poll. */
function awaitedFlights(link: PageLink): Flight[] {
  const { traffic } = link.tabs;
  const old = Math.min(traffic.actedAt, performance.now() - link.screen.waitMs);
  return traffic.flightsOf(link.page).filter((flight) => flight.writes || flight.startedAt > old);
}

function requestUnrest(link: PageLink, isFirm: (flight: Flight) => boolean): Unrest | null {
  const flights = awaitedFlights(link);
  if (flights.length === 0) {
    // The page needs a moment to draw an answer.
    return performance.now() - link.tabs.traffic.endedAt < 25
      ? { reason: 'an answer has just come', firm: false }
      : null;
  }
  const firm = flights.some((flight) => flight.answeredAt === null && isFirm(flight));
  return { reason: 'a request has not been answered', firm };
}

/** Many messages are never answered, so one is waited for no longer than a timer is. */
function awaitsPush(link: PageLink): boolean {
  const { pushes, actedAt } = link.tabs.traffic;
  return link.sinceActionMs < LONG_TIMER_MS && pushes.isAwaited(link.page, actedAt);
}

/** Why something that is there may be left over from before the last action. `fresh`: that action brought it about. */
export async function staleness(link: PageLink, fresh: boolean): Promise<Unrest | null> {
  const { actedAt, loadedAt } = link.tabs.traffic;
  if (link.tabs.navigating) return NAVIGATING;
  const requests = (): Unrest | null =>
    requestUnrest(link, (flight) => flight.startedAt >= actedAt && (flight.writes || loadedAt < actedAt));
  const before = requests();
  if (before) return before;
  if (!fresh && awaitsPush(link)) return { reason: PUSH_AWAITED, firm: false };
  for (const frame of link.page.frames().length > 1
    ? (await shownFrames(link, null)).map((shown) => shown.frame)
    : [link.page.mainFrame()]) {
    const { readyState, timerMs } = await link.ask(frame, 'pageActivity', link.sinceActionMs);
    if (readyState === 'loading') return { reason: 'the page is still loading', firm: false };
    if (!fresh && timerMs !== null && timerMs <= SHORT_TIMER_MS && link.sinceActionMs < 2 * SHORT_TIMER_MS) {
      return { reason: 'the page has more to do', firm: false };
    }
  }
  return link.tabs.navigating ? NAVIGATING : requests();
}

/** Why something that is not there may yet come. */
export async function unrest(link: PageLink): Promise<Unrest | null> {
  if (link.tabs.navigating) return NAVIGATING;
  const found: (Unrest | null)[] = [];
  const when = (condition: boolean, reason: string, firm: boolean): number =>
    found.push(condition ? { reason, firm } : null);
  for (const { frame } of await shownFrames(link, null)) {
    const activity = await link.ask(frame, 'pageActivity', link.sinceActionMs);
    when(activity.readyState !== 'complete', 'the page is still loading', activity.readyState === 'loading');
    when(await link.ask(frame, 'showsBusySign'), 'the page says that it is still loading', true);
    when(activity.quietMs < QUIET_MS, 'the page keeps changing', activity.steadyMs < QUIET_MS);
    when(activity.animating || (activity.timerMs ?? Infinity) <= LONG_TIMER_MS, 'the page has more to do', false);
  }
  when(await link.ask(link.page.mainFrame(), 'isBlank'), 'the page is blank', true);
  when(awaitsPush(link), PUSH_AWAITED, false);
  when(link.sinceActionMs < QUIET_MS, 'the last action has only just ended', false);
  found.push(link.tabs.navigating ? NAVIGATING : requestUnrest(link, () => true));
  return found.find((one) => one?.firm) ?? found.find(Boolean) ?? null;
}

/** Why the current tab holds no page of the application. */
export function missingPage(link: PageLink): string | null {
  const address = link.page.url();
  if (address.startsWith('chrome-error:')) return "The browser shows its own error page, not the application's.";
  const madeByPage = address.startsWith('blob:') || link.tabs.current.opener !== null;
  return isWebAddress(address) || madeByPage ? null : 'No page is open.';
}

/** Waits as a check of an absence does, since whoever reads a screenshot may take it for all that there is. */
export async function awaitRest(link: PageLink): Promise<{ unsettled?: true }> {
  let unsettled = false;
  const atRest = async (last: boolean): Promise<true | null> => {
    const doubt = missingPage(link) && !link.tabs.navigating ? null : await unrest(link);
    unsettled = doubt?.firm === true;
    if (doubt?.firm && last) link.tabs.note(`The screen may not be final: ${doubt.reason}.`);
    return !doubt || null;
  };
  await link.unlessInterrupted(link.poll(atRest));
  return unsettled ? { unsettled } : {};
}

/** Waits a little for transitions, short timers and requests, so that the same action leaves the same picture each time. */
export async function awaitStillness(link: PageLink): Promise<void> {
  const isStill = async (): Promise<true | null> => {
    link.assertFree();
    const [{ animating }, stale] = await Promise.all([
      link.ask(link.page.mainFrame(), 'pageActivity', link.sinceActionMs),
      staleness(link, false),
    ]);
    return (!animating && !stale) || null;
  };
  await link.unlessInterrupted(link.poll(isStill, REACTION_MS));
}

/** Waits for what an action set off: a new page in full, its requests for a moment. False where no page came in time. */
export async function awaitReaction(link: PageLink): Promise<boolean> {
  const { tabs } = link;
  let drawnAt: number | null = null;
  const reacted = async (): Promise<true | null> => {
    link.assertFree();
    if (tabs.navigating) return (drawnAt = null);
    const readyState = await link.ask(link.page.mainFrame(), 'yieldToPage');
    if (tabs.navigating) return null;
    drawnAt ??= performance.now();
    const waited = performance.now() - drawnAt;
    if (readyState !== 'complete')
      return waited > (readyState === 'loading' ? link.screen.waitMs : REACTION_MS) || null;
    const pending = awaitedFlights(link).some(
      (flight) => flight.startedAt >= tabs.traffic.actedAt && !flight.answeredAt,
    );
    return !pending || waited > REACTION_MS || null;
  };
  await link.unlessInterrupted(link.poll(reacted, NAVIGATION_MS - link.sinceActionMs));
  return tabs.dialogs.length > 0 || !tabs.navigating;
}
