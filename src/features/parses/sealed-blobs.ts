import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Sealed } from '../../domain/parses/parse-events.js';
import { decrypt, encrypt } from '../../record/secrets/encryption.js';
import { UsesPlatform } from '../platform/uses-platform.js';

/** Keeps what was read from a source encrypted, since a password in it may yet be made a secret. */
@Injectable()
export class SealedBlobs extends UsesPlatform {
  /** The cases of a large source are asked for page by page. */
  readonly #opened = new LRUCache<string, object>({ maxSize: 2 ** 25, ttl: 60_000, ttlAutopurge: true });

  async put(workspace: string, value: unknown): Promise<Sealed> {
    const keyId = this.platform.keyring.currentId;
    const sealed = encrypt(this.keyFor(workspace, keyId), JSON.stringify(value));
    return { blob: await this.platform.blobs.put(workspace, sealed), keyId };
  }

  /** Null if it was erased, or its key was lost. Callers share the value, and must not change it. */
  async get<Value>(workspace: string, { blob, keyId }: Sealed): Promise<Value | null> {
    const known = this.#opened.get(workspace + blob);
    if (known) return known as Value;
    const sealed = this.platform.keyring.has(keyId) && (await this.platform.blobs.get(workspace, blob));
    if (!sealed) return null;
    const value = JSON.parse(decrypt(this.keyFor(workspace, keyId), sealed)) as object;
    this.#opened.set(workspace + blob, value, { size: sealed.length });
    return value as Value;
  }

  private keyFor(workspace: string, keyId: string): Buffer {
    return this.platform.keyring.derive(`parses/${workspace}`, keyId);
  }
}
