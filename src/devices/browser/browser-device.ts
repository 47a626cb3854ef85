import type { Browser } from 'playwright-core';
import { type Device, DeviceLost, type DeviceSession, type ScreenSettings } from '../../domain/devices/device.js';
import type { KnownSecret } from '../../domain/secrets/known-secret.js';
import { SecretKeeper } from '../secret-keeper.js';
import { BrowserSession } from './browser-session.js';
import { FreshContexts } from './fresh-contexts.js';
import { type BrowserOptions, launchBrowser } from './launching.js';

/** One browser, started when first needed and again after a crash. Each session has a context of its own. */
export class BrowserDevice implements Device {
  private launched: Promise<Browser> | null = null;
  private readonly contexts: FreshContexts;

  constructor(private readonly options: BrowserOptions = {}) {
    // A spare would be a window on someone's screen.
    this.contexts = new FreshContexts(!options.headed);
  }

  async open(screen: ScreenSettings, hidden: readonly KnownSecret[] = []): Promise<DeviceSession> {
    const browser = await this.browser();
    const keeper = new SecretKeeper(hidden);
    try {
      const { width, height, locale } = screen;
      const tabs = await this.contexts.take(browser, { width, height, locale, hidesSecrets: !keeper.isIdle });
      return new BrowserSession(tabs, screen, keeper);
    } catch (error) {
      throw browser.isConnected() ? error : new DeviceLost('The browser was closed or has crashed.', { cause: error });
    }
  }

  async close(): Promise<void> {
    const browser = await this.launched?.catch(() => null);
    this.launched = null;
    await browser?.close();
  }

  private async browser(): Promise<Browser> {
    const launched = (this.launched ??= launchBrowser(this.options));
    const forget = (): unknown => this.launched === launched && (this.launched = null);
    const browser = await launched.catch((error: unknown) => {
      forget();
      throw error;
    });
    if (browser.isConnected()) return browser;
    forget();
    await browser.close();
    return (this.launched ??= launchBrowser(this.options));
  }
}
