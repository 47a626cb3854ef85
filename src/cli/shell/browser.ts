import { chooseBrowser } from '../../devices/browser/find-browser.js';
import { Refusal } from '../../domain/common/refusal.js';
import type { Config } from '../../features/platform/config.js';

export function requireBrowser({ browser }: Config): string {
  const { executable } = browser;
  const found = chooseBrowser(browser);
  if (found) return found;
  throw new Refusal(
    'NOT_SET_UP',
    executable
      ? `TESTIMONY_BROWSER names ${executable}, which is not a program. Correct it or unset it.`
      : 'No Chrome, Edge or Chromium was found. "testimony setup" installs one.',
  );
}
