import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import { type Grant, SessionStore } from './session-store.js';

const LINK_MS = 15 * 60_000;

export interface SignInLink {
  readonly url: string;
  readonly expiresAt: string;
}

/** For whoever came with an API token, or with access to the data folder. */
export function grantOf({ workspace, authentication: { method, credential } }: Principal): Grant {
  if (method === 'SINGLE_SIGN_ON')
    throw new Refusal('CONFLICT', 'You use single sign-on, so you need no link. Open the console, and sign on there.');
  return method === 'API_TOKEN' ? { method, workspace, tokenId: credential! } : { method, workspace };
}

@Injectable()
export class SignInLinks {
  constructor(private readonly store: SessionStore) {}

  /** The code is in the fragment, which no server logs, and which a preview of the link does not use up. */
  async create(principal: Principal, origin: string): Promise<SignInLink> {
    const code = randomBytes(24).toString('base64url');
    const expiresAt = new Date(Date.now() + LINK_MS).toISOString();
    await this.store.add(`link/${code}`, { grant: grantOf(principal), expiresAt });
    return { url: `${origin}/sign-in#${code}`, expiresAt };
  }

  async redeem(code: string): Promise<Grant> {
    const held = await this.store.take(`link/${code}`);
    if (held) return held.grant;
    throw new Refusal(
      'UNAUTHENTICATED',
      'That link has been used, or has expired. "testimony console" prints another.',
    );
  }
}
