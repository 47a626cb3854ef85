import { X509Certificate } from 'node:crypto';
import { rmSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, BrowserType, LaunchOptions } from 'playwright-core';
import { messageOf, Refusal } from '../../domain/common/refusal.js';
import { chooseBrowser } from './find-browser.js';

export interface BrowserOptions {
  readonly executable?: string;
  /** A URL, which may hold a user name and password. */
  readonly proxy?: string;
  /** Hosts to reach directly, separated by commas. */
  readonly proxyBypass?: string;
  /** Certificate authorities to trust besides the machine's own. */
  readonly caFile?: string;
  readonly headed?: boolean;
}

/** How long a browser may take to start, or to open a session. */
export const START_MS = 60_000;

const FLAGS = [
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-smooth-scrolling',
];

function proxyOf({ proxy, proxyBypass }: BrowserOptions): LaunchOptions['proxy'] {
  if (!proxy) return undefined;
  const url = URL.parse(proxy.includes('://') ? proxy : `http://${proxy}`);
  // The value is not repeated: it may hold a password.
  if (!url || !/^(https?|socks5):$/.test(url.protocol) || /%(?![\da-f]{2})/i.test(url.username + url.password)) {
    throw new Refusal(
      'INVALID_INPUT',
      'TESTIMONY_PROXY is not a proxy address. Write it as http://user:password@host:port.',
    );
  }
  const [username, password] = [url.username, url.password].map(decodeURIComponent);
  return { server: `${url.protocol}//${url.host}`, bypass: proxyBypass, ...(username && { username, password }) };
}

async function readAuthorities(path: string): Promise<string[]> {
  try {
    const bytes = await readFile(path);
    const blocks = bytes.toString().match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [bytes];
    return blocks.map((block) => new X509Certificate(block).raw.toString('base64'));
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).syscall ? 'cannot be read' : 'holds no certificate';
    throw new Refusal('INVALID_INPUT', `${path} ${cause}. Set TESTIMONY_CA_FILE to a PEM or DER file.`, {
      cause: error,
    });
  }
}

/**
 * The profile's preferences give the browser more roots, as its CACertificates policy would, so names, dates and chains
 * are verified as for any other authority. Each session's context inherits them.
 */
async function launchTrusting(chromium: BrowserType, options: LaunchOptions, authorities: string[]): Promise<Browser> {
  const profile = await mkdtemp(join(tmpdir(), 'testimony-profile-'));
  const remove = (): void => rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  try {
    await mkdir(join(profile, 'Default'));
    await writeFile(
      join(profile, 'Default', 'Preferences'),
      JSON.stringify({ certificates: { ca_certificates: authorities } }),
    );
    const browser = (await chromium.launchPersistentContext(profile, options)).browser()!;
    const close = browser.close.bind(browser);
    browser.close = () => close().finally(remove);
    return browser;
  } catch (error) {
    remove();
    throw error;
  }
}

function executableOf(settings: BrowserOptions): string {
  const executablePath = chooseBrowser(settings);
  if (!executablePath) {
    const cause = settings.executable ? `There is no browser at ${settings.executable}.` : 'No browser was found.';
    throw new Refusal('NOT_SET_UP', `${cause} Install Chrome, Edge or Chromium, or set TESTIMONY_BROWSER to its path.`);
  }
  return executablePath;
}

/** Refuses what would fail every launch, so that a server can say so when it starts. It may have no browser at all. */
export async function checkBrowserOptions(settings: BrowserOptions): Promise<void> {
  if (settings.executable) executableOf(settings);
  proxyOf(settings);
  if (settings.caFile) await readAuthorities(settings.caFile);
}

export async function launchBrowser(settings: BrowserOptions): Promise<Browser> {
  const executablePath = executableOf(settings);
  const options: LaunchOptions = {
    executablePath,
    headless: !settings.headed,
    proxy: proxyOf(settings),
    args: settings.headed ? FLAGS : [...FLAGS, '--disable-gpu'],
    // A signal stops a run gracefully, and teardown still needs the browser. It ends when its pipe to us closes.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
    timeout: START_MS,
  };
  const authorities = settings.caFile ? await readAuthorities(settings.caFile) : null;
  const { chromium } = await import('playwright-core');
  const start = (chromiumSandbox: boolean): Promise<Browser> =>
    authorities
      ? launchTrusting(chromium, { ...options, chromiumSandbox }, authorities)
      : chromium.launch({ ...options, chromiumSandbox });
  try {
    // Chromium's sandbox cannot start as root, nor where user namespaces are barred, as in most containers.
    return await start(process.getuid?.() !== 0).catch((error: unknown) => {
      if (!/sandbox(ing)? failed|No usable sandbox|namespace/i.test(messageOf(error))) throw error;
      return start(false);
    });
  } catch (error) {
    const noDisplay = settings.headed && /X ?server|DISPLAY/i.test(messageOf(error));
    const advice = noDisplay
      ? 'There is no display; unset TESTIMONY_HEADED.'
      : 'Check that it runs, or set TESTIMONY_BROWSER to another.';
    throw new Refusal('NOT_SET_UP', `The browser at ${executablePath} did not start. ${advice}`, { cause: error });
  }
}
