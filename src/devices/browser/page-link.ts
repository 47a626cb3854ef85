import { setTimeout as sleep } from 'node:timers/promises';
import type { ElementHandle, Frame, Page } from 'playwright-core';
import { messageOf } from '../../domain/common/refusal.js';
import { DeviceLost, type ScreenSettings } from '../../domain/devices/device.js';
import { Blocked, PageChanged } from './obstacles.js';
import { callInstalled, NOT_INSTALLED, PAGE_SCRIPT, type PageFunctions } from './page-script.js';
import { describeDialog, type Tab, type Tabs } from './tabs.js';

/** A page that takes longer than this, or than the wait for a target, to answer one question counts as hung. */
const ANSWER_MS = 5000;
const GONE =
  /context was destroyed|detached|has been closed|Cannot find (default execution )?context|navigat|document changed|Target closed|Session closed|not attached/i;

type Name = keyof PageFunctions;
type Passed<Values> = { [At in keyof Values]: Values[At] extends Element ? ElementHandle : Values[At] };
type Answer<Called extends Name> = Promise<Awaited<ReturnType<PageFunctions[Called]>>>;

const isHandle = (value: unknown): boolean => typeof (value as ElementHandle | null)?.dispose === 'function';

/** As `Frame.evaluate` does, in two thirds of its time. A step asks about eight questions. */
async function callInMainFrame(cdp: Tab['cdp'], name: Name, values: unknown[]): Promise<unknown> {
  const { result, exceptionDetails } = await (
    await cdp
  ).send('Runtime.evaluate', {
    expression: `(${callInstalled.toString()})(${JSON.stringify([name, values])})`,
    returnByValue: true,
    awaitPromise: true,
    userGesture: true,
  });
  if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
  return result.value as unknown;
}

/** One call's way to the page. Nothing that goes through it outlasts a dialog, a crash, a stop or a hang. */
export class PageLink {
  /** The page has failed to answer during this call. */
  hung = false;

  constructor(
    readonly tabs: Tabs,
    readonly screen: ScreenSettings,
    private readonly signal: AbortSignal | null,
  ) {}

  get page(): Page {
    return this.tabs.current.page;
  }

  get sinceActionMs(): number {
    return performance.now() - this.tabs.traffic.actedAt;
  }

  assertRunning(): void {
    if (this.tabs.lost) throw new DeviceLost(this.tabs.lost);
    if (this.signal?.aborted) throw new Blocked('stop', 'The run was stopped.');
  }

  assertFree(): void {
    this.assertRunning();
    const [dialog] = this.tabs.dialogs;
    if (!dialog) return;
    throw new Blocked('dialog', `The page is held by ${describeDialog(dialog)}; accept or dismiss the dialog first.`);
  }

  async bounded<Result>(work: () => Promise<Result>, ms = Math.max(ANSWER_MS, this.screen.waitMs)): Promise<Result> {
    this.assertFree();
    let wake = (): void => undefined;
    const interrupted = new Promise<null>((resolve) => (wake = () => resolve(null)));
    const timer = setTimeout(wake, ms);
    this.tabs.on('interrupt', wake);
    this.signal?.addEventListener('abort', wake);
    try {
      const done = await Promise.race([work().then((result) => ({ result })), interrupted]);
      if (done) return done.result;
      this.assertFree();
      // While a tab waits for its next document, the browser holds back questions to the old one.
      if (this.tabs.navigating) throw new PageChanged();
      this.hung = true;
      throw new Blocked('hang', 'The page is not responding.');
    } catch (error) {
      if (error instanceof Blocked) throw error;
      // Commands fail a moment before the crash that failed them is announced.
      if (/closed|crash/i.test(messageOf(error))) await sleep(50);
      if (this.tabs.lost) throw new DeviceLost(this.tabs.lost, { cause: error });
      throw GONE.test(messageOf(error)) && !messageOf(error).includes('net::') ? new PageChanged() : error;
    } finally {
      clearTimeout(timer);
      this.tabs.off('interrupt', wake);
      this.signal?.removeEventListener('abort', wake);
    }
  }

  /** Sends input. A dialog or a new document that comes of it shows that it arrived. */
  async send(input: () => Promise<unknown>, ms?: number): Promise<void> {
    this.assertFree();
    await this.unlessInterrupted(this.bounded(input, ms));
  }

  /** Null where a dialog or a new document cuts the work short. */
  async unlessInterrupted<Result>(work: Promise<Result>): Promise<Result | null> {
    try {
      return await work;
    } catch (error) {
      if (error instanceof PageChanged || (error instanceof Blocked && /dialog|noTab/.test(error.by))) return null;
      throw error;
    }
  }

  /** Calls a function of `in-page/` in a frame. */
  ask<Called extends Name>(
    frame: Frame,
    name: Called,
    ...values: Passed<Parameters<PageFunctions[Called]>>
  ): Answer<Called> {
    const tab = this.tabs.tabOf(frame);
    const isDirect = tab && !values.some(isHandle);
    const call = (): Promise<unknown> =>
      isDirect
        ? callInMainFrame(tab.cdp, name, values)
        : frame.evaluate(callInstalled, [name, values] as [string, unknown[]]);
    return this.bounded(async () => {
      const answer = await call();
      if (answer !== NOT_INSTALLED) return answer;
      await frame.evaluate(PAGE_SCRIPT);
      return call();
    }) as Answer<Called>;
  }

  async pause(ms: number): Promise<void> {
    await sleep(ms, null, { signal: this.signal ?? undefined }).catch(() => undefined);
    this.assertRunning();
  }

  /** Looks until there is an answer. `last` marks the look after which there is no more time. */
  async poll<Result>(
    look: (last: boolean) => Promise<Result | null> | Result | null,
    ms = this.screen.waitMs,
  ): Promise<Result | null> {
    const deadline = performance.now() + ms;
    for (let delay = 5, extraLooks = 3; ; delay = Math.min(delay * 2, 50)) {
      const last = performance.now() >= deadline;
      try {
        const answer = await look(last);
        if (answer !== null || last) return answer;
      } catch (error) {
        if (!(error instanceof PageChanged)) throw error;
        if (last && (this.tabs.navigating || extraLooks-- === 0)) return null;
      }
      await this.pause(delay);
    }
  }
}
