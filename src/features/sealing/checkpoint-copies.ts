import { randomUUID } from 'node:crypto';
import { readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { damaged } from '../../evidence/export/bundle-proofs.js';
import { type Checkpoint, parseCheckpoint } from '../../evidence/notes/checkpoint.js';
import { makePrivateFolder, syncFolder, unlessMissing, writeSynced } from '../../record/files/durable-files.js';

/**
 * Each workspace's latest checkpoint, out of the database's reach, as `checkpoints/WORKSPACE/SIZE`. The largest counts,
 * so processes that write at once need no lock, and none can put an older one in a newer one's place.
 */
export class CheckpointCopies {
  private readonly root: string;

  constructor(dataDir: string) {
    this.root = join(dataDir, 'checkpoints');
  }

  async workspaces(): Promise<string[]> {
    const entries = (await unlessMissing(readdir(this.root, { withFileTypes: true }))) ?? [];
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  }

  async latest(workspace: string): Promise<(Checkpoint & { readonly text: string }) | null> {
    const size = Math.max(0, ...(await this.sizes(workspace)));
    if (size === 0) return null;
    const path = join(this.root, workspace, String(size));
    const text = await unlessMissing(readFile(path, 'utf8'));
    if (text === null) return this.latest(workspace);
    const checkpoint = parseCheckpoint(text);
    if (!checkpoint) throw damaged(`${path} is not a checkpoint`);
    return { ...checkpoint, text };
  }

  async keep(workspace: string, size: number, note: string): Promise<void> {
    const folder = join(this.root, workspace);
    const draft = join(folder, `.${randomUUID()}`);
    await makePrivateFolder(folder);
    try {
      await writeSynced(draft, note);
      await rename(draft, join(folder, String(size)));
    } finally {
      await rm(draft, { force: true });
    }
    await syncFolder(folder);
    for (const older of await this.sizes(workspace))
      if (older < size) await rm(join(folder, String(older)), { force: true });
  }

  /** For a restore alone, once it has recorded what they showed. */
  clear(): Promise<void> {
    return rm(this.root, { recursive: true, force: true });
  }

  private async sizes(workspace: string): Promise<number[]> {
    const names = (await unlessMissing(readdir(join(this.root, workspace)))) ?? [];
    return names.filter((name) => /^[1-9]\d*$/.test(name)).map(Number);
  }
}
