import { messageOf } from '../../domain/common/refusal.js';
import { ActionFailed } from '../action-failed.js';
import { isWebAddress, onlyWebMessage, unreachableMessage } from './addresses.js';
import type { PageLink } from './page-link.js';
import type { ActionOf } from './pointer-actions.js';
import { NAVIGATION_MS } from './settling.js';
import { describeDialog } from './tabs.js';

const UNTIL_COMMITTED = { waitUntil: 'commit', timeout: 0 } as const;

async function navigate(link: PageLink, address: string, go: () => Promise<unknown>): Promise<void> {
  try {
    await link.send(go, NAVIGATION_MS);
  } catch (error) {
    const message = messageOf(error);
    if (message.includes('Download is starting')) return;
    if (message.includes('ERR_ABORTED')) throw new ActionFailed('application', 'The address gave no page to show.');
    if (!message.includes('net::')) throw error;
    // The browser's error page follows the failure, and would cut into whatever is opened next.
    await link.poll(() => link.page.url().startsWith('chrome-error:') || null, 1000);
    throw new ActionFailed('unreachable', unreachableMessage(address, message));
  }
}

export async function open(link: PageLink, address: string): Promise<void> {
  if (!isWebAddress(address)) throw new ActionFailed('unsupported', onlyWebMessage(address));
  await link.bounded(() => link.tabs.openFirst());
  await navigate(link, address, () => link.page.goto(address, UNTIL_COMMITTED));
}

export async function reload(link: PageLink): Promise<void> {
  await navigate(link, link.page.url(), () => link.page.reload(UNTIL_COMMITTED));
}

export async function goThroughHistory(link: PageLink, direction: 'back' | 'forward'): Promise<void> {
  const { page } = link;
  const history = await link.bounded(async () => (await link.tabs.current.cdp).send('Page.getNavigationHistory'));
  const address = history.entries[history.currentIndex + (direction === 'back' ? -1 : 1)]?.url ?? '';
  if (!isWebAddress(address)) throw new ActionFailed('application', `There is no page to go ${direction} to.`);
  await navigate(link, address, () =>
    direction === 'back' ? page.goBack(UNTIL_COMMITTED) : page.goForward(UNTIL_COMMITTED),
  );
}

export async function answerDialog(link: PageLink, { accept, text }: ActionOf<'dialog'>): Promise<void> {
  const { tabs } = link;
  const waiting = await link.poll(() => tabs.dialogs[0] ?? null);
  if (!waiting) {
    const own = await link.ask(link.page.mainFrame(), 'scopeTexts', { kind: 'dialog', text: null });
    if (own.length === 0) throw new ActionFailed('application', 'No dialog is open.');
    throw new ActionFailed('unsupported', 'The open dialog is part of the page; click one of its buttons by name.');
  }
  if (text !== undefined && waiting.type() !== 'prompt') {
    throw new ActionFailed('application', `There is nowhere to type in ${describeDialog(waiting)}.`);
  }
  const answered = tabs.answerDialog(accept, text);
  await link.unlessInterrupted(link.bounded(() => answered));
}
