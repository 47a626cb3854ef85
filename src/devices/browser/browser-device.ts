import type { Browser } from 'playwright-core';
import { type Device, DeviceLost, type DeviceSession, type ScreenSettings } from '../../domain/devices/device.js';
import type { KnownSecret } from '../../domain/secrets/known-secret.js';
import { SecretKeeper } from '../secret-keeper.js';
import { BrowserSession } from './browser-session.js';
import { FreshContexts } from './fresh-contexts.js';
import { type BrowserOptions, launchBrowser, START_MS } from './launching.js';

/** Nothing has been done in a session that is still opening, so it can be tried again unseen. */
const OPEN_ATTEMPTS = 3;

/** Playwright's `newPage` never ends if the browser dies or hangs under it. */
function whileAlive<Result>(browser: Browser, work: Promise<Result>): Promise<Result> {
  let lose = (): void => undefined;
  const lost = new Promise<never>((_, reject) => {
    lose = () => reject(new DeviceLost('The browser was closed, has crashed or is not responding.'));
  });
  const timer = setTimeout(lose, START_MS);
  browser.on('disconnected', lose);
  if (!browser.isConnected()) lose();
  return Promise.race([lost, work]).finally(() => {
    clearTimeout(timer);
    browser.off('disconnected', lose);
  });
}

/** One browser, started when first needed and again after a crash. Each session has a context of its own. */
export class BrowserDevice implements Device {
  private launched: Promise<Browser> | null = null;
  private readonly contexts: FreshContexts;

  constructor(private readonly options: BrowserOptions = {}) {
    // A spare would be a window on someone's screen.
    this.contexts = new FreshContexts(!options.headed);
  }

  async open(screen: ScreenSettings, hidden: readonly KnownSecret[] = []): Promise<DeviceSession> {
    const keeper = new SecretKeeper(hidden);
    const kind = { width: screen.width, height: screen.height, locale: screen.locale, hidesSecrets: !keeper.isIdle };
    for (let attempt = 1; ; attempt += 1) {
      const launched = (this.launched ??= launchBrowser(this.options));
      const browser = await launched.catch((error: unknown) => {
        this.forget(launched);
        throw error;
      });
      try {
        return new BrowserSession(await whileAlive(browser, this.contexts.take(browser, kind)), screen, keeper);
      } catch (error) {
        if (error instanceof DeviceLost) {
          this.forget(launched);
          await browser.close();
        }
        if (attempt === OPEN_ATTEMPTS) throw error;
      }
    }
  }

  async close(): Promise<void> {
    const browser = await this.launched?.catch(() => null);
    this.launched = null;
    await browser?.close();
  }

  private forget(launched: Promise<Browser>): void {
    if (this.launched === launched) this.launched = null;
  }
}
