import { spawnSync } from 'node:child_process';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { removeFolder, temporaryFolder } from '../../../test/support/database.js';
import { writeWhole } from './write-whole.js';

let folder, out;
beforeEach(async () => {
  folder = await temporaryFolder();
  out = join(folder, 'out');
  await writeFile(out, 'old');
});
afterEach(() => removeFolder(folder));

it('spares the file that is there when the new one gets another name', async () => {
  await writeWhole(
    out,
    0o600,
    (write) => write(['new']),
    () => `${out}.beside`,
  );
  expect([await readFile(out, 'utf8'), await readFile(`${out}.beside`, 'utf8')]).toEqual(['old', 'new']);
});

it.each(['SIGINT', 'SIGTERM'])('leaves no draft after %s', async (signal) => {
  const script = `const { writeWhole } = await import('${pathToFileURL(resolve('dist/src/cli/shell/write-whole.js'))}');
    await writeWhole('out', 0o600, () => new Promise((end) => setTimeout(end, 9000, process.kill(process.pid, '${signal}'))));`;
  expect(spawnSync(process.execPath, ['--input-type=module', '-e', script], { cwd: folder }).signal).toBe(signal);
  expect([await readdir(folder), await readFile(out, 'utf8')]).toEqual([['out'], 'old']);
});
