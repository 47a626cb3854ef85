import { isDeepStrictEqual } from 'node:util';
import type { Browser } from 'playwright-core';
import { CANVAS_SCRIPT } from './canvas-text.js';
import { PAGE_SCRIPT } from './page-script.js';
import { Tabs } from './tabs.js';

interface ContextKind {
  readonly width: number;
  readonly height: number;
  readonly locale: string;
  readonly hidesSecrets: boolean;
}

async function openContext(browser: Browser, { width, height, locale, hidesSecrets }: ContextKind): Promise<Tabs> {
  const context = await browser.newContext({ viewport: { width, height }, locale, acceptDownloads: true });
  const tabs = new Tabs(context);
  await context.addInitScript(hidesSecrets ? `${PAGE_SCRIPT};${CANVAS_SCRIPT}` : PAGE_SCRIPT);
  await tabs.openFirst();
  return tabs;
}

/** Gives each session a context that nobody has used. Once one kind is asked for twice running, the next is opened ahead. */
export class FreshContexts {
  private last: { browser: Browser; kind: ContextKind; spare: Promise<Tabs | null> | null } | undefined;

  constructor(private readonly keepsSpare: boolean) {}

  async take(browser: Browser, kind: ContextKind): Promise<Tabs> {
    const before = this.last;
    const isRepeat = before?.browser === browser && isDeepStrictEqual(before.kind, kind);
    const now: typeof this.last = (this.last = { browser, kind, spare: null });
    // The spare of a browser that has died may never come.
    const spare = isRepeat ? await before.spare : null;
    const isUsable = spare && !spare.lost && spare.page;
    if (!isUsable) before?.spare?.then((unused) => unused?.context.close()).catch(() => undefined);
    const tabs = isUsable ? spare : await openContext(browser, kind);
    if (isRepeat && this.keepsSpare && this.last === now) now.spare = openContext(browser, kind).catch(() => null);
    return tabs;
  }
}
