import { spawnSync } from 'node:child_process';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { removeFolder, temporaryFolder } from '../support/database.js';

const RULES = resolve('.dependency-cruiser.cjs');

/** For each rule, imports that break it: pairs of a file and what it imports. */
const BREACHES = {
  'no-cycles-between-files': { 'src/cli/a.ts': './b.js', 'src/cli/b.ts': './a.js' },
  'no-cycles-between-folders': {
    'src/features/x/a.ts': '../y/leaf.js',
    'src/features/y/a.ts': '../x/leaf.js',
  },
  'domain-is-pure': { 'src/domain/a.ts': 'node:fs', 'src/domain/b.ts': 'pg', 'src/domain/c.ts': '../record/leaf.js' },
  'record-is-below-adapters': {
    'src/record/a.ts': '../engines/leaf.js',
    'src/record/b.ts': '../../projections/leaf.js',
  },
  'adapters-are-below-features': { 'src/devices/a.ts': '../cli/leaf.js', 'projections/a.ts': '../src/cli/leaf.js' },
  'features-are-below-cli': { 'src/features/a.ts': '../cli/leaf.js' },
  'a-worker-has-no-database': { 'src/worker/a.ts': '../record/database.js' },
  'evidence-works-offline': { 'src/evidence/a.ts': '../record/database.js' },
  'console-uses-only-the-api': { 'src/console/a.ts': '../record/leaf.js' },
  'no-test-code-in-the-product': { 'src/cli/c.ts': '../../test/leaf.js' },
};
const LEAVES = ['src/features/x', 'src/features/y', 'src/record', 'src/engines', 'src/cli', 'projections', 'test'];

let folder, violations;
beforeAll(async () => {
  folder = await temporaryFolder();
  const imports = Object.assign({ 'src/record/database.ts': 'pg' }, ...Object.values(BREACHES));
  const files = [
    ...Object.entries(imports).map(([path, imported]) => [path, `import '${imported}';`]),
    ...LEAVES.map((leaf) => [`${leaf}/leaf.ts`, 'export {};']),
    ['node_modules/pg/index.js', ''],
    ['tsconfig.json', await readFile('tsconfig.json')],
  ];
  for (const [path, content] of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  const cruiser = resolve('node_modules/.bin/depcruise');
  const { stdout } = spawnSync(cruiser, ['src', 'projections', '-c', RULES, '-T', 'json'], { cwd: folder });
  ({ violations } = JSON.parse(stdout).summary);
});
afterAll(() => removeFolder(folder));

describe('the import borders', () => {
  it.each(createRequire(import.meta.url)(RULES).forbidden.map(({ name }) => name))('catch a breach of %s', (name) => {
    const culprits = violations.filter(({ rule }) => rule.name === name).map(({ from }) => from);
    const breaches = Object.keys(BREACHES[name]);
    if (name.endsWith('folders')) expect(culprits).toContain(dirname(breaches[0]));
    else if (name.endsWith('files')) expect(culprits).toContain(breaches[0]);
    else expect(culprits).toEqual(expect.arrayContaining(breaches));
  });
});
