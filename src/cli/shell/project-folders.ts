import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';

const ROLES = ['setup', 'teardown', 'rules'] as const;
export type FolderRole = (typeof ROLES)[number];

/** What a file is to the tests of its folder, if it is not a test itself. */
export function folderRoleOf(path: string): FolderRole | undefined {
  return ROLES.find((role) => basename(path).toLowerCase() === `${role}.md`);
}

/** A folder and all above it, innermost first. */
export function upFrom(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...upFrom(dirname(folder))];
}

function repositoryOf(path: string): string | undefined {
  return upFrom(dirname(resolve(path))).find((folder) => existsSync(join(folder, '.git')));
}

/** A test's path from the root of its repository, else from beside the data folder, wherever the command is run. */
export function projectPath(path: string, dataDir: string): string {
  return relative(repositoryOf(path) ?? dirname(dataDir), path).replaceAll(sep, '/');
}

/**
 * The setup, teardown and rules files that apply to a test, outermost first. They are looked for up to the root of its
 * repository or, outside one, up to the outermost of `starts` that holds the test.
 */
export async function folderFilesOf(test: string, starts: readonly string[]): Promise<string[]> {
  const folders = upFrom(dirname(resolve(test)));
  const root = repositoryOf(test) ?? folders.findLast((folder) => starts.some((start) => resolve(start) === folder));
  const found: string[] = [];
  for (const folder of folders.slice(0, root ? folders.indexOf(root) + 1 : 1).reverse()) {
    found.push(...(await readdir(folder)).filter(folderRoleOf).map((name) => relative('.', join(folder, name))));
  }
  return found;
}
