import type { Command } from 'commander';
import { Config } from '../../features/platform/config.js';
import { print, tell } from '../shell/output.js';

export function addSetup(program: Command): void {
  program
    .command('setup')
    .description('find Chrome, Edge or Chromium, and install one if there is none')
    .action(async (_options: object, command: Command) => {
      const config = new Config();
      const { chooseBrowser } = await import('../../devices/browser/find-browser.js');
      const { requireBrowser } = await import('../shell/browser.js');
      if (!config.browser.executable && !chooseBrowser(config.browser)) {
        tell('No browser was found. Installing Chromium.');
        await (await import('../../devices/browser/install-browser.js')).installBrowser();
      }
      const browser = requireBrowser(config);
      print(command, { browser }, () => [`Tests will run in ${browser}.`]);
    });
}
