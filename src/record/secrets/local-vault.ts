import { randomUUID } from 'node:crypto';
import type pg from 'pg';
import { Refusal } from '../../domain/common/refusal.js';
import { rowsOf } from '../database/pool.js';
import type { Keyring } from '../keys/keyring.js';
import { decrypt, encrypt } from './encryption.js';
import { missingValue, type Vault } from './vault.js';

interface Row {
  readonly key_id: string;
  readonly sealed: Buffer;
}

/**
 * Values lie in the database, where every node finds them, encrypted under a key that comes from the key file.
 * Each has a key of its own, derived from its workspace and reference, so a row that is moved or copied does not open.
 */
export class LocalVault implements Vault {
  constructor(
    private readonly pool: pg.Pool,
    private readonly keyring: Keyring,
  ) {}

  async put(workspace: string, value: string): Promise<string> {
    const reference = `local:${randomUUID()}`;
    const keyId = this.keyring.currentId;
    const sealed = encrypt(this.keyFor(workspace, reference, keyId), value);
    await rowsOf(this.pool, 'insert into vault_values values ($1, $2, $3, $4)', [reference, workspace, keyId, sealed]);
    return reference;
  }

  async get(workspace: string, reference: string): Promise<string> {
    const [row] = await rowsOf<Row>(this.pool, 'select * from vault_values where reference = $1 and workspace = $2', [
      reference,
      workspace,
    ]);
    if (!row) throw missingValue();
    const { key_id: keyId, sealed } = row;
    if (!this.keyring.has(keyId)) {
      throw new Refusal(
        'NOT_SET_UP',
        `A secret was encrypted with key ${keyId}, which is not in the key file. Restore that file from a backup, or set the secret again.`,
      );
    }
    try {
      return decrypt(this.keyFor(workspace, reference, keyId), sealed);
    } catch {
      throw new Refusal('NOT_SET_UP', "A secret's stored value was altered in the database. Set the secret again.");
    }
  }

  async remove(workspace: string, reference: string): Promise<void> {
    await rowsOf(this.pool, 'delete from vault_values where reference = $1 and workspace = $2', [reference, workspace]);
  }

  private keyFor(workspace: string, reference: string, keyId: string): Buffer {
    return this.keyring.derive(`vault/${workspace}/${reference}`, keyId);
  }
}
