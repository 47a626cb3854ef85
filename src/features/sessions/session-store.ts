import { Injectable } from '@nestjs/common';
import { rowsOf } from '../../record/database/pool.js';
import type { Database } from '../../record/database/transactions.js';
import { sha256 } from '../../record/log/envelope.js';
import { decrypt, encrypt } from '../../record/secrets/encryption.js';
import type { Tokens } from '../access/provider-client.js';
import { UsesPlatform } from '../platform/uses-platform.js';

/** What a browser acts by. It is checked again at each request, so revoking it ends the session. */
export type Grant =
  | { readonly method: 'API_TOKEN'; readonly workspace: string; readonly tokenId: string }
  | { readonly method: 'LOCAL_OPERATOR'; readonly workspace: string }
  | { readonly method: 'SINGLE_SIGN_ON'; readonly workspace: string; readonly tokens: Tokens };

export interface Held {
  readonly grant: Grant;
  readonly expiresAt: string;
}

/**
 * Sessions and one-time links, where every node finds them. A row is named by the hash of its secret, and encrypted
 * under a key from that secret and the key file, so access to the database neither reveals one nor makes one.
 */
@Injectable()
export class SessionStore extends UsesPlatform {
  async add(secret: string, held: Held): Promise<void> {
    await this.query('delete from sessions where expires_at < now()', []);
    await this.query('insert into sessions values ($1, $2, $3)', [
      sha256(secret),
      this.seal(secret, held),
      held.expiresAt,
    ]);
  }

  async replace(secret: string, held: Held, db: Database): Promise<void> {
    await this.query('update sessions set sealed = $2 where id = $1', [sha256(secret), this.seal(secret, held)], db);
  }

  async find(secret: string, db?: Database): Promise<Held | null> {
    return this.open(secret, await this.query('select sealed from sessions where id = $1', [sha256(secret)], db));
  }

  /** Of any number that ask at once, one gets it. */
  async take(secret: string): Promise<Held | null> {
    return this.open(secret, await this.query('delete from sessions where id = $1 returning sealed', [sha256(secret)]));
  }

  private seal(secret: string, held: Held): Buffer {
    return encrypt(this.keyFor(secret), JSON.stringify(held));
  }

  private open(secret: string, sealed: Buffer | undefined): Held | null {
    if (!sealed) return null;
    try {
      const held = JSON.parse(decrypt(this.keyFor(secret), sealed)) as Held;
      return Date.parse(held.expiresAt) > Date.now() ? held : null;
    } catch {
      // It was altered, or the key has been replaced.
      return null;
    }
  }

  private keyFor(secret: string): Buffer {
    return this.platform.keyring.derive(`session/${secret}`);
  }

  private async query(text: string, values: unknown[], db: Database = this.platform.pool): Promise<Buffer | undefined> {
    return (await rowsOf<{ sealed: Buffer }>(db, text, values))[0]?.sealed;
  }
}
