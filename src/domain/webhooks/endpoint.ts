export const SECRET_PREFIX = 'whsec_';

/** What the vault keeps of a webhook. */
export interface Endpoint {
  readonly url: string;
  readonly secret: string;
  /** It signs too for a while, so that a receiver can change over without missing anything. */
  readonly retired?: { readonly secret: string; readonly until: number };
}

/** In base64. */
export function keyOf(secret: string): string {
  return secret.slice(SECRET_PREFIX.length);
}
