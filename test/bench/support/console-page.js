import { chromium } from 'playwright-core';
import { findBrowser } from '../../../dist/src/devices/browser/find-browser.js';

export async function signedInPage({ ask }, { defer }) {
  const browser = await chromium.launch({ executablePath: findBrowser() });
  defer(() => browser.close());
  const { url } = (await ask('mutation { signInLinkCreate { ... on SignInLink { url } } }')).signInLinkCreate;
  const page = await browser.newPage({ viewport: { width: 1366, height: 800 }, locale: 'en-US' });
  await page.goto(url);
  await page.getByRole('link', { name: 'AI Efficacy' }).first().waitFor();
  return page;
}
