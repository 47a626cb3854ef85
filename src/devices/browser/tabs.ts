import { EventEmitter } from 'node:events';
import type { BrowserContext, CDPSession, Dialog, FileChooser, Frame, Page } from 'playwright-core';
import { mayBeShown, onlyWebMessage } from './addresses.js';
import { quote } from './in-page/phrases.js';
import { Blocked } from './obstacles.js';
import { Traffic } from './traffic.js';

/** How long the browser may take to act on a page's wish to navigate or to open a tab. */
const INTENT_MS = 500;
const NEW_TAB_MS = 2000;

export interface Tab {
  readonly page: Page;
  readonly cdp: Promise<CDPSession>;
  opener: Page | null;
}

export interface Download {
  readonly name: string;
  state: 'running' | 'done' | 'failed';
}

export function describeDialog(dialog: Dialog): string {
  if (dialog.type() === 'beforeunload') return 'a dialog that asks whether to leave the page';
  return `${dialog.type() === 'alert' ? 'an' : 'a'} ${dialog.type()} dialog saying ${quote(dialog.message())}`;
}

/** With no display, Chromium's own pointer rests in the screen's corner, and now and then hovers over what is there. */
async function leaveCorner(cdp: CDPSession): Promise<void> {
  const { windowId, bounds } = await cdp.send('Browser.getWindowForTarget');
  if (bounds.windowState === 'normal' && !bounds.left && !bounds.top)
    await cdp.send('Browser.setWindowBounds', { windowId, bounds: { left: 1, top: 1 } });
}

/** A session's tabs, and all that happens in them without being asked for. Emits `interrupt` on a dialog or a loss. */
export class Tabs extends EventEmitter<{ interrupt: [] }> {
  readonly traffic: Traffic;
  readonly downloads: Download[] = [];
  readonly dialogs: Dialog[] = [];
  chooser: FileChooser | null = null;
  lost: string | null = null;
  /** Why a tab was taken off an address. */
  refused: string | null = null;
  private readonly tabs: Tab[] = [];
  private readonly notes: string[] = [];
  private answering = false;
  private leavingUntil = 0;
  private openingUntil = 0;

  constructor(readonly context: BrowserContext) {
    super();
    this.traffic = new Traffic(context);
    context.on('page', (page) => this.adopt(page));
    context.on('close', () => this.lose('The browser was closed or has crashed.'));
    context.on('dialog', (dialog) => {
      this.dialogs.push(dialog);
      this.note(`The page opened ${describeDialog(dialog)}.`);
      this.emit('interrupt');
    });
  }

  get current(): Tab {
    const tab = this.tabs.at(-1);
    if (!tab) throw new Blocked('noTab', 'The application has closed its last tab.');
    return tab;
  }

  get page(): Page | null {
    return this.tabs.at(-1)?.page ?? null;
  }

  /** The current document is about to be replaced, or another tab is about to take its place. */
  get navigating(): boolean {
    const intended = performance.now() < Math.max(this.leavingUntil, this.openingUntil);
    return intended || this.traffic.flightsOf(this.page).some((flight) => flight.navigates);
  }

  /** The tab whose main frame this is. */
  tabOf(frame: Frame): Tab | undefined {
    return this.tabs.find(({ page }) => page.mainFrame() === frame);
  }

  async openFirst(): Promise<void> {
    if (this.tabs.length === 0) await this.context.newPage();
    await this.current.cdp;
  }

  /** Answers the oldest dialog. */
  async answerDialog(accept: boolean, text: string | undefined): Promise<void> {
    const dialog = this.dialogs.shift();
    if (!dialog) return;
    this.answering = true;
    if (dialog.type() === 'beforeunload') this.leavingUntil = accept ? performance.now() + INTENT_MS : 0;
    // It fails only where the dialog, or its tab, has gone already.
    await (accept ? dialog.accept(text ?? dialog.defaultValue()) : dialog.dismiss()).catch(() => undefined);
  }

  /** Gives up on a page that does not come, so that the tab can be used again. */
  stopLoading(): void {
    this.current.cdp.then((cdp) => cdp.send('Page.stopLoading')).catch(() => undefined);
    this.traffic.abandonNavigations();
  }

  note(text: string): void {
    if (this.notes.length < 10) this.notes.push(text);
  }

  takeNotes(): string {
    return this.notes.splice(0).join(' ');
  }

  private lose(reason: string): void {
    this.lost ??= reason;
    this.emit('interrupt');
  }

  private adopt(page: Page): void {
    const tab: Tab = { page, cdp: this.listen(page), opener: null };
    // A tab that closes at once cannot be listened to, and need not be.
    tab.cdp.catch(() => undefined);
    void page.opener().then((opener) => (tab.opener = opener));
    if (this.tabs.length > 0) this.note('A new tab opened.');
    this.tabs.push(tab);
    this.openingUntil = 0;
    this.traffic.loadedAt = performance.now();
    this.keepToTheWeb(page, page.url());
    page.on('crash', () => this.lose('The page crashed.'));
    page.on('close', () => this.drop(tab));
    page.on('filechooser', (chooser) => (this.chooser = chooser));
    page.on('download', (started) => {
      const download: Download = { name: started.suggestedFilename(), state: 'running' };
      this.downloads.push(download);
      this.leavingUntil = this.openingUntil = 0;
      this.note(`A download of ${quote(download.name)} began.`);
      void started.failure().then(
        (failure) => (download.state = failure === null ? 'done' : 'failed'),
        () => (download.state = 'failed'),
      );
    });
  }

  private async listen(page: Page): Promise<CDPSession> {
    const cdp = await this.context.newCDPSession(page);
    const { targetInfo } = await cdp.send('Target.getTargetInfo');
    const inMainFrame = (frameId: string, until: number): void => {
      if (frameId === targetInfo.targetId && page === this.page) this.leavingUntil = until;
    };
    cdp.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
      if (disposition === 'currentTab') inMainFrame(frameId, performance.now() + INTENT_MS);
      else if (disposition !== 'download') this.openingUntil = performance.now() + NEW_TAB_MS;
    });
    cdp.on('Page.frameStartedLoading', ({ frameId }) => inMainFrame(frameId, performance.now() + INTENT_MS));
    cdp.on('Page.frameStoppedLoading', ({ frameId }) => inMainFrame(frameId, 0));
    cdp.on('Page.navigatedWithinDocument', ({ frameId }) => inMainFrame(frameId, 0));
    cdp.on('Page.windowOpen', () => (this.openingUntil = performance.now() + NEW_TAB_MS));
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.parentId) return;
      inMainFrame(frame.id, 0);
      this.traffic.forget(page);
      this.keepToTheWeb(page, frame.url);
    });
    cdp.on('Page.javascriptDialogClosed', () => {
      // In a window, a person can answer it too.
      const at = this.dialogs.findIndex((dialog) => dialog.page() === page);
      if (at >= 0 && !this.answering) this.dialogs.splice(at, 1);
      this.answering = false;
    });
    // Not awaited: a tab that opens with a dialog answers nothing until that is closed.
    cdp.send('Page.enable').catch(() => undefined);
    await leaveCorner(cdp);
    return cdp;
  }

  private keepToTheWeb(page: Page, address: string): void {
    if (mayBeShown(address)) return;
    this.refused = onlyWebMessage(address);
    page.close().catch(() => undefined);
  }

  private drop(tab: Tab): void {
    const wasCurrent = tab === this.tabs.at(-1);
    this.tabs.splice(this.tabs.indexOf(tab), 1);
    this.dialogs.splice(0, Infinity, ...this.dialogs.filter((dialog) => dialog.page() !== tab.page));
    if (!wasCurrent) return;
    const opener = this.tabs.findIndex(({ page }) => page === tab.opener);
    if (opener >= 0) this.tabs.push(...this.tabs.splice(opener, 1));
    this.leavingUntil = 0;
    this.note('The tab closed.');
    this.page?.bringToFront().catch(() => undefined);
  }
}
