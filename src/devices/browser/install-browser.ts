import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { messageOf, Refusal } from '../../domain/common/refusal.js';

async function run(program: string, ...values: string[]): Promise<void> {
  // Progress goes to standard error, which leaves standard output to `--json`.
  const child = spawn(program, values, {
    stdio: ['ignore', 2, 2],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
  const [code] = (await once(child, 'exit')) as [number | null];
  if (code !== 0) throw new Error(`${program} ended with code ${code}`);
}

/** Ubuntu does not count: its package of that name is a stub for a snap. */
async function isDebian(): Promise<boolean> {
  return /^ID="?debian"?$/m.test(await readFile('/etc/os-release', 'utf8').catch(() => ''));
}

export async function installBrowser(): Promise<void> {
  const root = process.getuid?.() === 0;
  try {
    if (root && (await isDebian())) {
      await run('apt-get', 'update');
      const packages = ['chromium', 'chromium-headless-shell', 'fonts-liberation'];
      await run('apt-get', 'install', '--yes', '--no-install-recommends', ...packages);
    } else {
      const installer = join(dirname(createRequire(import.meta.url).resolve('playwright-core/package.json')), 'cli.js');
      await run(process.execPath, installer, 'install', '--no-shell', ...(root ? ['--with-deps'] : []), 'chromium');
    }
  } catch (error) {
    throw new Refusal(
      'NOT_SET_UP',
      `No browser could be installed (${messageOf(error)}). Install Chrome, Edge or Chromium, or set TESTIMONY_BROWSER.`,
      { cause: error },
    );
  }
}
