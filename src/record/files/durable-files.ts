import { randomUUID } from 'node:crypto';
import { link, mkdir, open, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Refusal } from '../../domain/common/refusal.js';

const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? '');
}

/** The result of a file operation, or null when the file is not there. */
export async function unlessMissing<Result>(operation: Promise<Result>): Promise<Result | null> {
  try {
    return await operation;
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return null;
    throw error;
  }
}

/** A full disk is an outage like any other: once there is room, the same request works. */
export function explainFullDisk(error: unknown): unknown {
  if (!hasCode(error, 'ENOSPC', 'EDQUOT')) return error;
  return new Refusal('UNAVAILABLE', "The data folder's disk is full. Make room on it, then try again.", {
    cause: error,
  });
}

/** Creates a file that only its owner can read, with its content on the disk. Its name needs `syncFolder`. */
export async function writeSynced(
  path: string,
  content: string | Uint8Array | AsyncIterable<Uint8Array>,
): Promise<void> {
  try {
    await writeFile(path, content, { flag: 'wx', mode: 0o600, flush: true });
  } catch (error) {
    throw explainFullDisk(error);
  }
}

/** Creates a whole file, durably, unless there is one: linking never replaces a file. */
export async function createOnce(path: string, content: string | Uint8Array): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  try {
    await writeSynced(draft, content);
    await link(draft, path);
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
  } finally {
    await rm(draft, { force: true });
  }
  await syncFolder(dirname(path));
}

/** Makes the names in a folder survive a power cut. */
export async function syncFolder(path: string): Promise<void> {
  // Windows cannot sync a folder; NTFS journals names itself.
  if (process.platform === 'win32') return;
  const folder = await open(path, 'r');
  try {
    await folder.sync();
  } finally {
    await folder.close();
  }
}

/** Creates a folder and its missing parents, durably and for their owner alone. */
export async function makePrivateFolder(path: string): Promise<void> {
  const firstMade = await mkdir(path, { recursive: true, mode: 0o700 });
  if (firstMade === undefined) return;
  for (let made = resolve(path); made.length >= resolve(firstMade).length; made = dirname(made)) {
    await syncFolder(dirname(made));
  }
}

/** It will hold keys, so Git is told to pass it over. A folder that was there already may hold more than ours. */
export async function makeDataFolder(path: string): Promise<void> {
  const isNew = !(await unlessMissing(stat(path)));
  await makePrivateFolder(path);
  if (isNew) await writeFile(join(path, '.gitignore'), '*\n');
}

/** A killed process leaves its drafts behind. Recent ones stay, since their process may still be writing. */
export async function removeAbandoned(folder: string, prefix = ''): Promise<void> {
  for (const name of (await readdir(folder)).filter((entry) => entry.startsWith(prefix))) {
    const draft = join(folder, name);
    const status = await unlessMissing(stat(draft));
    if (status && Date.now() - status.mtimeMs > ABANDONED_AFTER_MS) await rm(draft, { recursive: true, force: true });
  }
}
