import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Command } from 'commander';
import { print } from '../shell/output.js';

const STARTER = {
  'setup.md': `# Before each test in this folder and below

## Steps

1. Open "/"
`,
  'rules.md': `Rules for the model, in this folder and below. Write them in plain words, for example:

- Close a cookie banner before doing anything else.
- Never delete what the test did not create.
`,
  'home-page.md': `# The home page opens

## Steps

1. Reload the page
   - Expected: The page does not show "Not Found"
2. The page does not show "Internal Server Error"
`,
};

export function addInit(program: Command): void {
  program
    .command('init')
    .description('write a starter project; files that are there already are left alone')
    .argument('[folder]', 'where the tests go', 'tests')
    .action(async (folder: string, _options: object, command: Command) => {
      await mkdir(folder, { recursive: true });
      const missing = Object.entries(STARTER).filter(([name]) => !existsSync(join(folder, name)));
      for (const [name, text] of missing) await writeFile(join(folder, name), text, { flag: 'wx' });
      const written = missing.map(([name]) => join(folder, name));
      print(command, { written }, () => [
        ...written.map((path) => `Wrote ${path}`),
        `Run it with: testimony run ${folder} --base-url http://localhost:3000`,
        'The record, and its keys, go in .testimony, which Git is told to ignore.',
      ]);
    });
}
