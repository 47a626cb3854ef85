import { readdir, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { ABC, abc, chunks, describeBlobStore } from '../../../test/contract/blob-store-contract.js';
import { removeFolder, temporaryFolder } from '../../../test/support/database.js';
import { DiskBlobStore } from './disk-blob-store.js';

describe('blobs on disk', () => {
  let root, blobs, path;
  beforeEach(async () => {
    root = await temporaryFolder();
    blobs = await DiskBlobStore.open(root);
    path = join(root, 'one', 'ba', ABC);
  });
  afterEach(() => removeFolder(root));

  describeBlobStore('a folder', () => ({ blobs, overwrite: (name, content) => writeFile(join(root, name), content) }));

  it('lets only its owner read a blob', async () => {
    await blobs.put('one', abc);
    expect((await stat(path)).mode & 0o777).toBe(0o600);
  });

  it('does not write again what it has, but mends a copy that was cut short or altered', async () => {
    await blobs.put('one', abc);
    const { ino } = await stat(path);
    await blobs.put('one', abc);
    expect((await stat(path)).ino).toBe(ino);
    for (const damaged of ['a', 'abd']) {
      await writeFile(path, damaged);
      await blobs.put('one', abc);
      expect(await blobs.get('one', ABC)).toEqual(abc);
    }
  });

  it('leaves no draft when the source throws', async () => {
    await expect(blobs.put('one', chunks('a', new Error('too large')))).rejects.toThrow('too large');
    expect(await readdir(root, { recursive: true })).toEqual(['.incoming']);
  });

  it('removes the drafts of a killed process, but not those still being written', async () => {
    for (const name of ['old', 'new']) await writeFile(join(root, '.incoming', name), '');
    await utimes(join(root, '.incoming', 'old'), 0, 0);
    await DiskBlobStore.open(root);
    expect(await readdir(join(root, '.incoming'))).toEqual(['new']);
  });
});
