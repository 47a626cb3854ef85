import { hkdfSync, timingSafeEqual } from 'node:crypto';
import { hashAuthenticator } from './hash-authenticator.js';

const MAC_DIGITS = 64;
// Every event that is read is compared in these.
const [expected, given] = [Buffer.alloc(MAC_DIGITS), Buffer.alloc(MAC_DIGITS)];

/** The deployment's secrets. No secret is used as it is: each use has its own key, derived by HKDF. */
export class Keyring {
  /** The id of the key that authenticates new events. The others still vouch for old ones. */
  readonly currentId: string;
  // Private to the language, so that logging a keyring prints no secret.
  readonly #secrets: Map<string, Buffer>;
  readonly #authenticators = new Map<string, (hash: string) => string>();

  /** Oldest first. */
  constructor(secrets: readonly [Buffer, ...Buffer[]]) {
    for (const secret of secrets)
      this.#authenticators.set(idOf(secret), hashAuthenticator(expand(secret, 'event-mac')));
    this.#secrets = new Map(secrets.map((secret) => [idOf(secret), secret]));
    this.currentId = idOf(secrets.at(-1)!);
  }

  has(keyId: string): boolean {
    return this.#authenticators.has(keyId);
  }

  /** The HMAC of an event's hash under the current key. */
  authenticate(hash: string): string {
    return this.#authenticators.get(this.currentId)!(hash);
  }

  vouchesFor(hash: string, keyId: string, mac: string): boolean {
    const macOf = this.#authenticators.get(keyId);
    if (!macOf || mac.length !== MAC_DIGITS || given.write(mac) !== MAC_DIGITS) return false;
    expected.write(macOf(hash), 'latin1');
    return timingSafeEqual(expected, given);
  }

  /** A 32-byte key for another use. It changes when the current key does, unless one that the keyring has is named. */
  derive(purpose: string, keyId = this.currentId): Buffer {
    return expand(this.#secrets.get(keyId)!, `purpose/${purpose}`);
  }
}

function expand(secret: Buffer, label: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, '', `testimony/${label}`, 32));
}

function idOf(secret: Buffer): string {
  return expand(secret, 'key-id').toString('hex', 0, 8);
}
