import { hash, randomBytes } from 'node:crypto';
import { readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { Refusal } from '../domain/common/refusal.js';
import { credentialOf } from '../domain/secrets/own-credentials.js';
import { createOnce, makeDataFolder, syncFolder, unlessMissing } from '../record/files/durable-files.js';
import { CREDENTIAL, PAIRING_KEY } from './protocol.js';

const Saved = z.object({ credential: z.string().regex(CREDENTIAL), keyHash: z.string() });

async function read(path: string): Promise<z.infer<typeof Saved> | undefined> {
  const text = await unlessMissing(readFile(path, 'utf8'));
  try {
    return Saved.parse(JSON.parse(text ?? ''));
  } catch {
    // Pairing again mends a damaged file too.
    return undefined;
  }
}

/** What a worker shows a server. A new credential is on the disk before it is sent, and replaces the old once taken. */
export class Identity {
  private constructor(
    private readonly folder: string,
    readonly credential: string,
    /** Set until a server has taken it. */
    public pairingKey: string | null,
  ) {}

  /** The key that it is already paired with is not sent again, so a service may keep one in its command line. */
  static async open(folder: string, givenKey: string | undefined): Promise<Identity> {
    const { kept, draft } = pathsIn(folder);
    const saved = await read(kept);
    const key = givenKey?.trim();
    if (saved && (!key || saved.keyHash === hash('sha256', key))) return new Identity(folder, saved.credential, null);
    const workspace = PAIRING_KEY.exec(key ?? '')?.[1];
    if (!key || !workspace) {
      const cause = key ? 'That is not a whole pairing key' : `There is no worker's credential in ${folder}`;
      throw new Refusal('UNAUTHENTICATED', `${cause}. Give --pair with a key from "testimony worker pair".`);
    }
    const keyHash = hash('sha256', key);
    if ((await read(draft))?.keyHash !== keyHash) {
      const credential = credentialOf('worker', workspace, randomBytes(32).toString('base64url'));
      await makeDataFolder(folder);
      await rm(draft, { force: true });
      await createOnce(draft, JSON.stringify({ credential, keyHash }));
    }
    return new Identity(folder, (await read(draft))!.credential, key);
  }

  async keep(): Promise<void> {
    if (!this.pairingKey) return;
    this.pairingKey = null;
    const { kept, draft } = pathsIn(this.folder);
    await rename(draft, kept);
    await syncFolder(this.folder);
  }
}

function pathsIn(folder: string): { kept: string; draft: string } {
  return { kept: join(folder, 'worker.json'), draft: join(folder, 'worker-pairing.json') };
}
