import { hash as digest, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  explainFullDisk,
  makePrivateFolder,
  removeAbandoned,
  syncFolder,
  unlessMissing,
  writeSynced,
} from '../files/durable-files.js';
import { patiently } from '../store/patiently.js';
import { asideOf, findBlob, hashing, isName, pathOf, requireUnaltered, requireWorkspace } from './blob-names.js';
import type { BlobStore } from './blob-store.js';

/** Blobs as `ROOT/WORKSPACE/HH/HASH`. Each is written under another name first, so a blob is whole or absent. */
export class DiskBlobStore implements BlobStore {
  private readonly incoming: string;
  private readonly durableFolders = new Set<string>();

  private constructor(private readonly root: string) {
    this.incoming = join(root, '.incoming');
  }

  static async open(root: string): Promise<DiskBlobStore> {
    const store = new DiskBlobStore(root);
    await makePrivateFolder(store.incoming);
    await removeAbandoned(store.incoming);
    return store;
  }

  async put(workspace: string, content: Uint8Array | AsyncIterable<Uint8Array>): Promise<string> {
    requireWorkspace(workspace);
    const hash =
      content instanceof Uint8Array
        ? await this.putBytes(workspace, content)
        : await this.putStream(workspace, content);
    // Also for a blob that was there: whoever wrote it may not have come this far.
    await syncFolder(dirname(this.pathOf(workspace, hash)));
    return hash;
  }

  async get(workspace: string, hash: string): Promise<Buffer | null> {
    const content = await findBlob(workspace, hash, (path) => unlessMissing(readFile(join(this.root, path))));
    return requireUnaltered(content, hash);
  }

  async has(workspace: string, hash: string): Promise<boolean> {
    return (await findBlob(workspace, hash, (path) => unlessMissing(stat(join(this.root, path))))) !== null;
  }

  async setAside(workspace: string, hash: string): Promise<void> {
    await this.makeFolder(this.asideOf(workspace));
    await unlessMissing(rename(this.pathOf(workspace, hash), join(this.asideOf(workspace), hash)));
  }

  async listSetAside(workspace: string): Promise<{ hash: string; since: number }[]> {
    const folder = this.asideOf(workspace);
    const hashes = ((await unlessMissing(readdir(folder))) ?? []).filter((name) => isName(workspace, name));
    // Renaming a file changes its status time. One may go meanwhile, since a backup does not wait for erasures.
    const statuses = await Promise.all(hashes.map((hash) => unlessMissing(stat(join(folder, hash)))));
    return statuses.flatMap((status, index) => (status ? [{ hash: hashes[index]!, since: status.ctimeMs }] : []));
  }

  async putBack(workspace: string, hash: string): Promise<void> {
    const path = this.pathOf(workspace, hash);
    await this.makeFolder(dirname(path));
    await rename(join(this.asideOf(workspace), hash), path);
  }

  discard(workspace: string, hash: string): Promise<void> {
    return rm(join(this.asideOf(workspace), hash), { force: true });
  }

  private asideOf(workspace: string): string {
    return join(this.root, asideOf(workspace));
  }

  private async putBytes(workspace: string, content: Uint8Array): Promise<string> {
    const hash = digest('sha256', content);
    // Whoever stores a blob counts on reading it again, so a copy that has been altered gives way.
    const present = await unlessMissing(readFile(this.pathOf(workspace, hash)));
    return present?.equals(content) ? hash : patiently(() => this.write(workspace, content, () => hash));
  }

  private putStream(workspace: string, content: AsyncIterable<Uint8Array>): Promise<string> {
    const { chunks, hash } = hashing(content);
    return this.write(workspace, chunks, hash);
  }

  private async write(
    workspace: string,
    content: Uint8Array | AsyncIterable<Uint8Array>,
    hashWhenWritten: () => string,
  ): Promise<string> {
    const draft = join(this.incoming, randomUUID());
    try {
      await writeSynced(draft, content);
      const hash = hashWhenWritten();
      const path = this.pathOf(workspace, hash);
      await this.makeFolder(dirname(path));
      await rename(draft, path);
      return hash;
    } catch (error) {
      await rm(draft, { force: true });
      throw explainFullDisk(error);
    }
  }

  /** Syncs the parents even of a folder that exists, since a concurrent writer may have only just made it. */
  private async makeFolder(folder: string): Promise<void> {
    if (this.durableFolders.has(folder)) return;
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await Promise.all([syncFolder(dirname(folder)), syncFolder(this.root)]);
    this.durableFolders.add(folder);
  }

  private pathOf(workspace: string, hash: string): string {
    return join(this.root, pathOf(workspace, hash));
  }
}
