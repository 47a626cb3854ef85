import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import WebSocket from 'ws';
import { clientOf, newDeployment } from '../support/deployment.js';
import { eventually } from '../support/eventually.js';

let deployment, url, firstLink;

beforeAll(async () => {
  deployment = await newDeployment();
  const { output } = deployment.start(['serve', '--port', '0']);
  firstLink = await eventually(() => /http\S+\/sign-in#\S+/.exec(output.stdout)[0], 60_000);
  url = new URL(firstLink).origin;
});
afterAll(() => deployment.close());

const post = (path, body, headers) =>
  fetch(url + path, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
const ask = async (headers, query = '{ viewer { member { name } permissions } }') =>
  (await post('/graphql', { query }, headers)).json();
const codeOf = ({ errors }) => errors?.[0].extensions.code;
const linkOf = (address) => ({ link: new URL(address).hash.slice(1) });

async function signIn(credential, origin = url) {
  const response = await post('/session', credential, { origin });
  const [setCookie = ''] = response.headers.getSetCookie();
  const headers = { cookie: setCookie.split(';')[0], 'testimony-session': (await response.json()).proof };
  return { status: response.status, setCookie, headers };
}

describe('a session', () => {
  let operator;
  const newToken = async (role) =>
    (
      await ask(
        operator,
        `mutation { tokenCreate(input: { name: "${role}", role: ${role} }) { ... on NewToken { secret token { id } } } }`,
      )
    ).data.tokenCreate;

  it('opens once with the link that the first start prints', async () => {
    const tries = await Promise.all([1, 2, 3].map(() => signIn(linkOf(firstLink))));
    expect(tries.map(({ status }) => status).sort()).toEqual([201, 401, 401]);
    const { setCookie, headers } = tries.find(({ status }) => status === 201);
    expect(setCookie).toMatch(/; HttpOnly; SameSite=Strict$/);
    operator = headers;
    expect((await ask(operator)).data.viewer.member.name).toBe('Local operator');
  });

  it('needs its cookie and its proof together', async () => {
    const other = (await signIn({ token: (await newToken('AUDITOR')).secret })).headers;
    for (const partly of [
      { cookie: operator.cookie },
      { 'testimony-session': operator['testimony-session'] },
      { ...operator, cookie: other.cookie },
    ])
      expect(codeOf(await ask(partly))).toBe('UNAUTHENTICATED');
  });

  it("is opened only by the console's own pages, and is secure behind https", async () => {
    const token = (await newToken('TESTER')).secret;
    for (const origin of ['https://elsewhere.example', 'http://127.0.0.1:1', 'null'])
      expect(await signIn({ token }, origin)).toMatchObject({ status: 403, setCookie: '' });
    expect((await signIn({ token }, url.replace('http', 'https'))).setCookie).toContain('; Secure');
    expect(await signIn({ token: 'tmy_wrong' })).toMatchObject({ status: 401, setCookie: '' });
  });

  it("has its token's permissions, and ends with that token, as does a link made with it", async () => {
    const { secret, token } = await newToken('REVIEWER');
    const { headers } = await signIn({ token: ` ${secret}\n` });
    expect((await ask(headers)).data.viewer.permissions).toEqual(['READ_RUNS', 'SIGN_OFF_RUNS', 'EXPORT_EVIDENCE']);
    const link = await clientOf(url, secret).ask('mutation { signInLinkCreate { ... on SignInLink { url } } }');
    await ask(operator, `mutation { tokenRevoke(id: "${token.id}") { __typename } }`);
    expect(codeOf(await ask(headers))).toBe('UNAUTHENTICATED');
    expect((await signIn(linkOf(link.url))).status).toBe(401);
  });

  it('ends on the server at sign-out, and closes its sockets', async () => {
    const { headers } = await signIn({ token: (await newToken('TESTER')).secret });
    class WithCookie extends WebSocket {
      constructor(address, protocol) {
        super(address, protocol, { headers: { cookie: headers.cookie } });
      }
    }
    const socket = clientOf(url).socket({
      webSocketImpl: WithCookie,
      connectionParams: { session: headers['testimony-session'] },
    });
    const ended = socket
      .iterate({ query: 'subscription { runsChanged { cursor } }' })
      .next()
      .catch(({ code }) => code);
    expect((await socket.iterate({ query: '{ viewer { role } }' }).next()).value.data.viewer.role).toBe('TESTER');
    await fetch(`${url}/session`, { method: 'DELETE', headers: { ...headers, origin: url } });
    expect(codeOf(await ask(headers))).toBe('UNAUTHENTICATED');
    expect(await ended).toBe(4403);
  });
});

describe("the console's pages", () => {
  it('allow no inline script and nothing from outside, with a new nonce each time', async () => {
    const pages = await Promise.all(
      ['/', '/runs/any'].map((path) => fetch(url + path, { headers: { accept: 'text/html' } })),
    );
    const policies = pages.map(({ headers }) => headers.get('content-security-policy'));
    const nonces = policies.map((policy) => /'nonce-([^']+)'/.exec(policy)[1]);
    expect(policies[0]).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
    expect(policies[0]).not.toMatch(/unsafe|http|\*/);
    expect(await pages[0].text()).toContain(`nonce="${nonces[0]}"`);
    expect(nonces[0]).not.toBe(nonces[1]);
  });

  it('do not stand in for a wrong path of the API, or a missing file', async () => {
    for (const path of ['/healthzz', '/assets/gone.js']) expect((await fetch(url + path)).status).toBe(404);
  });
});
