import * as oidc from 'openid-client';
import { messageOf, Refusal } from '../../domain/common/refusal.js';
import { isSafeForTokens } from '../platform/server-settings.js';

const USUAL_LIFETIME_SECONDS = 300;
const CHECK_CLIENT = "Try again, or have an admin check the client's registration.";

/** A public client, as a server's `/sign-on` describes it. */
export interface SignOnClient {
  readonly issuer: string;
  readonly clientId: string;
  readonly scope: string;
}

export interface Tokens {
  readonly accessToken: string;
  readonly refreshToken?: string;
  readonly expiresAt: number;
}

function tokensIn({ access_token, refresh_token, expires_in }: oidc.TokenEndpointResponse): Tokens {
  const expiresAt = Date.now() + (expires_in ?? USUAL_LIFETIME_SECONDS) * 1000;
  return { accessToken: access_token, expiresAt, ...(refresh_token && { refreshToken: refresh_token }) };
}

async function atProvider<Result>(
  { issuer, clientId }: SignOnClient,
  advice: string,
  use: (provider: oidc.Configuration) => Promise<Result>,
): Promise<Result> {
  if (!isSafeForTokens(issuer))
    throw new Refusal('INVALID_INPUT', `The identity provider ${issuer} does not use https.`);
  const execute = issuer.startsWith('https:') ? [] : [oidc.allowInsecureRequests];
  try {
    return await use(await oidc.discovery(new URL(issuer), clientId, undefined, oidc.None(), { execute }));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (error instanceof oidc.ResponseBodyError || error instanceof oidc.AuthorizationResponseError)
      throw new Refusal('UNAUTHENTICATED', `${issuer} refused (${error.error_description ?? error.error}). ${advice}`);
    const { cause } = error as Error;
    throw new Refusal(
      'UNAVAILABLE',
      `Cannot sign on at ${issuer} (${messageOf(cause instanceof Error ? cause : error)}).`,
    );
  }
}

/** What whoever began a sign-on keeps until the provider sends the browser back. */
export interface PendingSignOn {
  readonly state: string;
  readonly verifier: string;
}

/** The authorization code flow with PKCE. The person opens `url`. */
export function beginSignOn(client: SignOnClient, returnTo: string): Promise<PendingSignOn & { url: string }> {
  return atProvider(client, CHECK_CLIENT, async (provider) => {
    const [state, verifier] = [oidc.randomState(), oidc.randomPKCECodeVerifier()];
    const { href } = oidc.buildAuthorizationUrl(provider, {
      redirect_uri: returnTo,
      scope: client.scope,
      state,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    });
    return { url: href, state, verifier };
  });
}

export function finishSignOn(client: SignOnClient, returned: URL, { state, verifier }: PendingSignOn): Promise<Tokens> {
  return atProvider(client, CHECK_CLIENT, async (provider) =>
    tokensIn(
      await oidc.authorizationCodeGrant(provider, returned, { pkceCodeVerifier: verifier, expectedState: state }),
    ),
  );
}

/** The device flow, for a machine with no browser. */
export function signOnElsewhere(client: SignOnClient, prompt: (url: string, code: string) => void): Promise<Tokens> {
  return atProvider(client, CHECK_CLIENT, async (provider) => {
    const started = await oidc.initiateDeviceAuthorization(provider, { scope: client.scope });
    prompt(started.verification_uri, started.user_code);
    return tokensIn(await oidc.pollDeviceAuthorizationGrant(provider, started));
  });
}

export function renew(client: SignOnClient, refreshToken: string, advice: string): Promise<Tokens> {
  return atProvider(client, advice, async (provider) => tokensIn(await oidc.refreshTokenGrant(provider, refreshToken)));
}

/** Entra ID has no endpoint for this. */
export function revoke(client: SignOnClient, refreshToken: string): Promise<void> {
  return atProvider(client, 'End the session there.', async (provider) => {
    if (provider.serverMetadata().revocation_endpoint) await oidc.tokenRevocation(provider, refreshToken);
  });
}
