import type { BrowserContext } from 'playwright-core';
import type { SignInOrder } from '../../domain/devices/device.js';
import { ActionFailed } from '../action-failed.js';
import type { SecretKeeper } from '../secret-keeper.js';
import { open } from './navigation-actions.js';
import type { PageLink } from './page-link.js';
import { staleness } from './settling.js';

const LARGEST_BYTES = 2 ** 20;
const STORAGE_MS = 30_000;
const TOKEN = /(?=[\w+%~-]{0,200}\d)[\w+%~-]{20,}/g;

type Stored = Pick<Awaited<ReturnType<BrowserContext['storageState']>>, 'cookies' | 'origins'>;

interface SignIn extends Stored {
  /** The tab's own storage, where some sign-in libraries keep their tokens. */
  readonly session: { origin: string; entries: [string, string][] } | null;
}

function within(origins: readonly string[], { cookies, origins: storage, session }: SignIn): SignIn {
  const hosts = origins.map((origin) => new URL(origin).hostname);
  const isSent = (domain: string): boolean =>
    hosts.some((host) => (domain.startsWith('.') ? `.${host}`.endsWith(domain) : host === domain));
  return {
    cookies: cookies.filter(({ domain }) => isSent(domain)),
    origins: storage.filter(({ origin }) => origins.includes(origin)),
    session: session && origins.includes(session.origin) && session.entries.length > 0 ? session : null,
  };
}

/** A page may show its own tokens, or put one in an address. */
function hideTokens(keeper: SecretKeeper, name: string, { cookies, origins, session }: SignIn): void {
  const values = [
    ...[...cookies, ...origins.flatMap(({ localStorage }) => localStorage)].map(({ value }) => value),
    ...(session?.entries.map(([, value]) => value) ?? []),
  ];
  for (const value of values.join('\n').match(TOKEN) ?? []) keeper.hide({ name, value });
}

/** The cookies and storage of the run's own origins, as text for the vault. */
export async function saveSignIn(
  link: PageLink,
  keeper: SecretKeeper,
  { name, origins }: SignInOrder,
): Promise<string> {
  // The request that signs in may still be under way.
  await link.poll(async () => ((await staleness(link, false)) ? null : true));
  const session = await link.bounded(() =>
    link.page.evaluate(() => ({
      origin: location.origin,
      entries: self.origin === 'null' ? [] : Object.entries<string>(sessionStorage),
    })),
  );
  const stored = await link.bounded(() => link.tabs.context.storageState({ indexedDB: true }), STORAGE_MS);
  const signIn = within(origins, { ...stored, session });
  if (signIn.cookies.length + signIn.origins.length === 0 && !signIn.session) {
    throw new ActionFailed('unsupported', `There is no sign-in to save: ${origins[0]} has no cookies or storage.`);
  }
  hideTokens(keeper, name, signIn);
  const state = JSON.stringify(signIn);
  if (Buffer.byteLength(state) <= LARGEST_BYTES) return state;
  throw new ActionFailed('unsupported', 'The cookies and storage come to more than 1 MB, too much to save.');
}

/** Replaces the browser's cookies and storage, and opens the application. */
export async function useSignIn(link: PageLink, keeper: SecretKeeper, order: SignInOrder): Promise<void> {
  const { session, ...stored } = within(order.origins, JSON.parse(order.state!) as SignIn);
  hideTokens(keeper, order.name, { ...stored, session });
  await link.bounded(() => link.tabs.openFirst());
  // An empty page of the application's origin: none of its scripts is running while its storage changes.
  const { page } = link;
  const blank = `${session?.origin ?? new URL(order.url).origin}/testimony-sign-in`;
  await link.bounded(async () => {
    await page.route(blank, (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    await page.goto(blank).finally(() => page.unroute(blank));
    await link.tabs.context.setStorageState(stored);
    await page.evaluate((entries) => {
      sessionStorage.clear();
      for (const [key, value] of entries) sessionStorage.setItem(key, value);
    }, session?.entries ?? []);
  }, STORAGE_MS);
  await open(link, order.url);
}
