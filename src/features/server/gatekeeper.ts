import type { IncomingMessage } from 'node:http';
import { parseCookie } from 'cookie';
import proxyAddr from 'proxy-addr';
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import type { Principal } from '../../domain/access/principal.js';
import { isRefusal, Refusal } from '../../domain/common/refusal.js';
import type { Authenticator } from '../access/authenticator.js';
import type { IdentityProvider } from '../access/identity-provider.js';
import type { ServerSettings } from '../platform/server-settings.js';
import type { SessionKey, Sessions } from '../sessions/sessions.js';

const JWT = /^[\w-]+\.[\w-]+\.[\w-]*$/;

export class RateLimited extends Refusal {
  constructor(
    what: string,
    readonly retryAfterSeconds: number,
  ) {
    super('RATE_LIMITED', `${what} Try again in ${retryAfterSeconds} s.`);
  }
}

/** From a request's headers, or a WebSocket's connection parameters. */
export interface Credentials {
  readonly authorization: unknown;
  /** For single sign-on. An API token names its own. */
  readonly workspace?: unknown;
  /** The console's proof, which goes with its cookie. */
  readonly session?: unknown;
}

export function bearerIn(authorization: unknown): string | undefined {
  return typeof authorization === 'string' ? /^bearer +(\S+)\s*$/i.exec(authorization)?.[1] : undefined;
}

function credentialsIn({ headers }: IncomingMessage): Credentials {
  const workspace = headers['testimony-workspace'] as string | undefined;
  return {
    authorization: headers.authorization,
    workspace: workspace && decodeURIComponent(workspace),
    session: headers['testimony-session'],
  };
}

async function count(limiter: RateLimiterMemory, key: string, what: string): Promise<void> {
  await limiter.consume(key).catch(({ msBeforeNext }: RateLimiterRes) => {
    throw new RateLimited(`${what} (the limit is ${limiter.points} a minute).`, Math.ceil(msBeforeNext / 1000) || 1);
  });
}

/** Says who is calling, over HTTP and WebSocket alike, and holds them to this node's rate limits. */
export class Gatekeeper {
  private readonly requests: RateLimiterMemory;
  private readonly failures: RateLimiterMemory;
  private readonly isProxy: (address: string, hop: number) => boolean;

  constructor(
    readonly authenticator: Authenticator,
    readonly sessions: Sessions,
    private readonly provider: IdentityProvider | undefined,
    settings: ServerSettings,
  ) {
    this.requests = new RateLimiterMemory({ points: settings.requestsPerMinute, duration: 60 });
    this.failures = new RateLimiterMemory({ points: settings.failedSignInsPerMinute, duration: 60 });
    this.isProxy = proxyAddr.compile(settings.trustedProxies);
  }

  /** A good token always gets in, or one broken client could shut out everyone who shares its address. */
  async admit(request: IncomingMessage, credentials = credentialsIn(request)): Promise<Principal> {
    const key = this.sessionKeyIn(request, credentials);
    const principal = await this.attempt(request, () =>
      key ? this.sessions.identify(key) : this.identify(credentials),
    );
    await count(this.requests, principal.memberId, 'Too many requests');
    return principal;
  }

  /** Counts a sign-in that fails against the address that it came from. */
  attempt<Result>(request: IncomingMessage, signIn: () => Promise<Result>): Promise<Result> {
    return signIn().catch(async (error: unknown) => {
      if (isRefusal(error, 'UNAUTHENTICATED') || isRefusal(error, 'FORBIDDEN'))
        await count(this.failures, proxyAddr(request, this.isProxy), 'Too many failed sign-ins from this address');
      throw error;
    });
  }

  sessionKeyIn(request: IncomingMessage, { session }: Credentials = credentialsIn(request)): SessionKey | undefined {
    if (typeof session !== 'string') return undefined;
    return { cookie: parseCookie(request.headers.cookie ?? '')[this.sessions.cookieName] ?? '', proof: session };
  }

  private async identify({ authorization, workspace }: Credentials): Promise<Principal> {
    const token = bearerIn(authorization);
    if (!token) {
      const source = this.provider ? '"testimony login" gets' : '"testimony token create" makes';
      throw new Refusal('UNAUTHENTICATED', `Send a token as "Authorization: Bearer TOKEN". ${source} one.`);
    }
    if (!JWT.test(token)) return this.authenticator.byToken(token);
    if (!this.provider) throw new Refusal('UNAUTHENTICATED', 'This server has no single sign-on. Send an API token.');
    const identity = await this.provider.identify(token);
    return this.authenticator.bySignOn(identity, typeof workspace === 'string' ? workspace : undefined);
  }
}
