import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import Provider from 'oidc-provider';

export const AUDIENCE = 'api://testimony';
const DEVICE_GRANT = 'urn:ietf:params:oauth:grant-type:device_code';

/** Follows redirects with cookies, and submits each form that a page has, until it reaches a page with none. */
async function browse(start, typed = {}) {
  const cookies = new Map();
  for (let [url, body] = [start, undefined]; ;) {
    const headers = { cookie: [...cookies].map((pair) => pair.join('=')).join('; '), accept: 'text/html' };
    const response = await fetch(url, { method: body ? 'POST' : 'GET', body, headers, redirect: 'manual' });
    for (const cookie of response.headers.getSetCookie()) cookies.set(...cookie.split(';')[0].split(/=(.*)/, 2));
    const page = await response.text();
    const action = /<form[^>]*action="([^"]+)"/.exec(page)?.[1];
    const next = response.headers.get('location') ?? action;
    if (!next) return page;
    const hidden = [...page.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)].map(([, ...pair]) => pair);
    [url, body] = [new URL(next, url), action && new URLSearchParams({ ...typed, ...Object.fromEntries(hidden) })];
  }
}

/** A real OpenID provider on loopback. `people` maps a login name to its groups, and may be changed at any time. */
export async function startIdentityProvider(people) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const state = { atTheKeyboard: null, lifetime: 3600 };
  const provider = new Provider(issuer, {
    jwks: { keys: [{ ...(await exportJWK(privateKey)), kid: 'one' }] },
    cookies: { keys: [randomUUID()] },
    clients: [
      {
        client_id: 'cli',
        application_type: 'native',
        token_endpoint_auth_method: 'none',
        redirect_uris: ['http://localhost/callback', 'http://127.0.0.1/sign-in'],
        grant_types: ['authorization_code', 'refresh_token', DEVICE_GRANT],
      },
      { client_id: 'ci', client_secret: 'secret', grant_types: ['client_credentials'], response_types: [] },
    ],
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      deviceFlow: { enabled: true },
      revocation: { enabled: true },
      resourceIndicators: {
        defaultResource: () => AUDIENCE,
        useGrantedResource: () => true,
        getResourceServerInfo: () => ({ scope: 'use', audience: AUDIENCE, accessTokenFormat: 'jwt' }),
      },
    },
    ttl: {
      ...Object.fromEntries(
        ['ClientCredentials', 'DeviceCode', 'Grant', 'IdToken', 'Interaction', 'RefreshToken', 'Session'].map(
          (kind) => [kind, 3600],
        ),
      ),
      AccessToken: () => state.lifetime,
    },
    issueRefreshToken: () => true,
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    extraTokenClaims: (_context, { accountId }) =>
      accountId && { preferred_username: accountId, groups: people[accountId], amr: ['pwd', 'mfa'] },
  });
  const handle = provider.callback();
  server.on('request', async (request, response) => {
    if (!request.url.startsWith('/interaction/')) return handle(request, response);
    const accountId = state.atTheKeyboard;
    if (!accountId) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const grant = new provider.Grant({ accountId, clientId: 'cli' });
    grant.addOIDCScope('openid offline_access');
    grant.addResourceScope(AUDIENCE, 'use');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  const askForToken = async (fields) =>
    (await fetch(`${issuer}/token`, { method: 'POST', body: new URLSearchParams(fields) })).json();

  return {
    issuer,
    state,
    askForToken,
    settings: {
      TESTIMONY_OIDC_ISSUER: issuer,
      TESTIMONY_OIDC_AUDIENCE: AUDIENCE,
      TESTIMONY_OIDC_CLIENT_ID: 'cli',
      TESTIMONY_OIDC_SCOPE: 'openid offline_access use',
    },
    /** The person opens the address in a browser, types what they are asked for, and signs on. Null declines. */
    visitAs(person, address, typed) {
      state.atTheKeyboard = person;
      return browse(address, typed);
    },
    serviceToken: async () =>
      (await askForToken({ grant_type: 'client_credentials', client_id: 'ci', client_secret: 'secret' })).access_token,
    /** A person's token under the provider's key, with whatever claims a test needs. */
    sign(person, claims = {}, key = privateKey) {
      const now = Math.floor(Date.now() / 1000);
      const usual = { iss: issuer, aud: AUDIENCE, iat: now, exp: now + 3600, client_id: 'cli', groups: people[person] };
      return new SignJWT({ ...usual, sub: person, preferred_username: person, ...claims })
        .setProtectedHeader({ alg: key instanceof Uint8Array ? 'HS256' : 'RS256', kid: 'one' })
        .sign(key);
    },
    close: () => server.close().closeAllConnections(),
  };
}
