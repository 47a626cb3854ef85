import { randomBytes } from 'node:crypto';
import type { Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import { LOCKS } from '../../record/database/pool.js';
import { Turns } from '../../record/database/transactions.js';
import { sha256 } from '../../record/log/envelope.js';
import type { Authenticator } from '../access/authenticator.js';
import type { IdentityProvider } from '../access/identity-provider.js';
import type { SignOnClient } from '../access/provider-client.js';
import type { Platform } from '../platform/platform.js';
import type { Grant, Held, SessionStore } from './session-store.js';

export const SESSION_MS = 12 * 3_600_000;
const RENEW_BEFORE_MS = 5_000;
const WATCH_MS = 2_000;

/**
 * Both halves are needed. Scripts cannot read the cookie. The proof stays in the console's own storage, so neither a
 * forged request nor a server on another port of the host, to which browsers also send cookies, has it.
 */
export interface SessionKey {
  readonly cookie: string;
  readonly proof: string;
}

// Hashed, because a key is derived from it, and a request can send any length.
const secretOf = ({ cookie, proof }: SessionKey): string => `session/${sha256(JSON.stringify([cookie, proof]))}`;
const signedOut = (): Refusal => new Refusal('UNAUTHENTICATED', 'Your session has ended. Sign in again.');

function dueRefreshToken({ grant }: Held): string | undefined {
  return grant.method === 'SINGLE_SIGN_ON' && grant.tokens.expiresAt - Date.now() < RENEW_BEFORE_MS
    ? grant.tokens.refreshToken
    : undefined;
}

/** The browsers that are signed in to the console. */
export class Sessions {
  /** Deployments that share a host name must not overwrite each other's cookie. */
  readonly cookieName: string;
  private readonly renewals: Turns;

  constructor(
    { pool, keyring }: Platform,
    private readonly store: SessionStore,
    private readonly authenticator: Authenticator,
    private readonly signOn: { provider: IdentityProvider; client: SignOnClient } | undefined,
  ) {
    this.cookieName = `testimony_${keyring.derive('cookie name').toString('hex', 0, 4)}`;
    this.renewals = new Turns(pool, LOCKS.sessionRenewal, 0);
  }

  async open(grant: Grant): Promise<SessionKey> {
    await this.principalOf(grant);
    const key = { cookie: randomBytes(32).toString('base64url'), proof: randomBytes(32).toString('base64url') };
    await this.store.add(secretOf(key), { grant, expiresAt: new Date(Date.now() + SESSION_MS).toISOString() });
    return key;
  }

  async identify(key: SessionKey): Promise<Principal> {
    const found = await this.store.find(secretOf(key));
    const held = found && dueRefreshToken(found) ? await this.renew(secretOf(key)) : found;
    if (!held) throw signedOut();
    const principal = await this.principalOf(held.grant);
    return { ...principal, expiresAt: [principal.expiresAt ?? held.expiresAt, held.expiresAt].sort()[0] };
  }

  async close(key: SessionKey): Promise<void> {
    const { grant } = (await this.store.take(secretOf(key))) ?? {};
    if (grant?.method !== 'SINGLE_SIGN_ON' || !grant.tokens.refreshToken || !this.signOn) return;
    const { revoke } = await import('../access/provider-client.js');
    // The only copy of the token is gone, so a provider that is down must not make signing out look failed.
    await revoke(this.signOn.client, grant.tokens.refreshToken).catch(() => undefined);
  }

  /** Calls back once the session has been closed on any node, until the result is called. */
  onClose(key: SessionKey, closed: () => void): () => void {
    const look = (): Promise<unknown> => this.store.find(secretOf(key)).then((held) => held ?? closed());
    const timer = setInterval(() => void look().catch(() => undefined), WATCH_MS);
    return () => clearInterval(timer);
  }

  /** A refresh token may be good only once, so nodes take turns, and a later one finds the work done. */
  private renew(secret: string): Promise<Held | null> {
    return this.renewals.take(async (db) => {
      const held = await this.store.find(secret, db);
      const refreshToken = held && dueRefreshToken(held);
      if (!refreshToken || !this.signOn) return held;
      const { renew } = await import('../access/provider-client.js');
      const tokens = { refreshToken, ...(await renew(this.signOn.client, refreshToken, 'Sign in again.')) };
      const renewed = { ...held, grant: { ...held.grant, tokens } };
      await this.store.replace(secret, renewed, db);
      return renewed;
    });
  }

  private async principalOf(grant: Grant): Promise<Principal> {
    if (grant.method === 'API_TOKEN') return this.authenticator.byTokenId(grant.workspace, grant.tokenId);
    if (grant.method === 'LOCAL_OPERATOR') return this.authenticator.localOperator(grant.workspace);
    if (!this.signOn) throw signedOut();
    return this.authenticator.bySignOn(await this.signOn.provider.identify(grant.tokens.accessToken), grant.workspace);
  }
}
