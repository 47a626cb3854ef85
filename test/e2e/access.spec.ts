import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { getIntrospectionQuery, isEnumType, isSpecifiedScalarType } from 'graphql';
import { auditServer } from 'graphql-http';
import { clientOf, newDeployment, servePages } from '../support/deployment.js';
import { eventually } from '../support/eventually.js';
import { operationsOf, overSocket, servedSchema } from '../support/schema-walk.js';
import { OPERATIONS, ROLES } from './operations.js';

const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
const PRIVATE_TITLE = 'Known to the first workspace alone';
const REVOKE = 'mutation ($id: ID!) { tokenRevoke(id: $id) { __typename } }';
const ELEVEN_MINUTES_ON = '--import=data:text/javascript,const{now}=Date;Date.now=()=>now()+660000';

let deployment, pages, server, strict, schema, served, own, ownIds, stranger, service, links;
const clients = {};

const codeOf = ({ data, errors }) => errors?.[0].extensions?.code ?? Object.values(data)[0]?.Refusal_code ?? 'OK';
const get = (link, client = {}) =>
  fetch(link, { headers: client.token && { authorization: `Bearer ${client.token}` } });
const statusOf = async (link, client) => (await get(link, client)).status;
const tokenIdOf = async (name) =>
  (await server.admin.ask('{ tokens { nodes { id member { name } } } }')).nodes.find(
    ({ member }) => member.name === name,
  ).id;

beforeAll(async () => {
  pages = await servePages({ '/': 'Welcome' });
  deployment = await newDeployment({ TESTIMONY_ALLOWED_HOSTS: new URL(pages.url).host });
  server = await deployment.serve();
  const { admin } = server;
  const runId = await admin.start([`Open "${pages.url}"`, 'The page shows "Welcome"'], {}, { title: PRIVATE_TITLE });
  for (const role of ROLES) clients[role] = await server.as(role, { name: `A ${role}`, kind: 'PERSON' });
  service = await server.as('ADMIN', { name: 'Pipeline', kind: 'SERVICE' });
  await server.as('TESTER', { name: 'Spare' });
  const { adminToken } = await admin.ask(
    'mutation { workspaceCreate(input: { name: "Other", adminName: "Admin" }) { ... on NewWorkspace { adminToken } } }',
  );
  stranger = clientOf(server.url, adminToken);
  await stranger.ended(await stranger.start(['Do nothing that can be understood']));
  const run = await admin.ended(runId, 'case { id } recordUrl steps { frame { url } }');
  links = { frame: run.steps[1].frame.url, record: run.recordUrl };
  own = { admin, pagesUrl: pages.url, runId, caseId: run.case.id, tokenId: await tokenIdOf('Spare') };
  const people = await admin.ask('{ tokens { nodes { id member { id } } } }');
  ownIds = [runId, own.caseId, ...JSON.stringify(people).match(UUID), admin.token.match(UUID)[0]];
  schema = await servedSchema(admin);
  served = operationsOf(schema);
  strict = await deployment.serve({
    NODE_OPTIONS: ELEVEN_MINUTES_ON,
    TESTIMONY_LIMIT_QUERY_DEPTH: '4',
    TESTIMONY_LIMIT_DOCUMENT_BYTES: '1000',
  });
});

afterAll(async () => {
  pages.close();
  await deployment.close();
});

describe('the schema', () => {
  it('has exactly the operations that the table of roles lists', () => {
    expect(Object.keys(served).sort()).toEqual(Object.keys(OPERATIONS).sort());
  });

  it('describes every type and field', () => {
    const roots = ['Query', 'Mutation', 'Subscription'];
    const undescribed = Object.values(schema.getTypeMap())
      .filter((type) => !type.name.startsWith('__') && !isSpecifiedScalarType(type))
      .flatMap((type) => [
        ...(type.description || roots.includes(type.name) ? [] : [type.name]),
        ...Object.values(isEnumType(type) ? {} : (type.getFields?.() ?? {}))
          .filter((field) => !field.description)
          .map((field) => `${type.name}.${field.name}`),
      ]);
    expect(undescribed).toEqual([]);
  });

  it('is not shown without a token', async () => {
    expect(codeOf(await clientOf(server.url).raw(getIntrospectionQuery()))).toBe('UNAUTHENTICATED');
  });
});

describe.each(['frame', 'record'])('the link to a %s', (kind) => {
  it('opens with no token, and can never run as a page', async () => {
    const { status, headers } = await get(links[kind]);
    expect([status, headers.get('content-type')]).toEqual([
      200,
      expect.stringMatching(/^image\/png|^application\/json/),
    ]);
    expect(headers.get('content-security-policy')).toContain('sandbox');
  });

  it('expires', async () => {
    expect(await statusOf(links[kind].replace(server.url, strict.url))).toBe(401);
    const { recordUrl } = await strict.admin.run(own.runId, 'recordUrl');
    expect(await statusOf(recordUrl)).toBe(200);
  });

  it('is refused once any part of it is altered', async () => {
    const other = (character) => (character === '1' ? '2' : '1');
    for (const altered of [
      links[kind].replace(/.(?=\?)/, other),
      links[kind].replace(/(?<=workspace=)[^&]+/, stranger.token.match(UUID)[0]),
      links[kind].replace(/(?<=expires=)/, '9'),
      links[kind].replace(/(?<=signature=)./, other),
      links[kind].replace(/(?<=signature=).*/, ''),
      links[kind].replace(/frames|records/, (name) => (name === 'frames' ? 'records' : 'frames')),
    ]) {
      expect([altered, await statusOf(altered)]).toEqual([altered, 401]);
    }
  });

  it('takes a token of its own workspace in place of the signature', async () => {
    const [bare] = links[kind].split('?');
    const statuses = [await statusOf(bare), await statusOf(bare, stranger), await statusOf(bare, clients.AUDITOR)];
    expect(statuses).toEqual([401, 404, 200]);
  });
});

describe('an upload', () => {
  const upload = ({ url, token }, body) =>
    fetch(`${url}/files`, { method: 'POST', body, duplex: 'half', headers: { authorization: `Bearer ${token}` } });

  it('is for those who start runs', async () => {
    const senders = [clientOf(server.url), ...ROLES.map((role) => clients[role])];
    const statuses = await Promise.all(senders.map(async (client) => (await upload(client, 'text')).status));
    expect(statuses).toEqual([401, 201, 201, 403, 403, 201]);
  });

  it('cannot be used by another workspace', async () => {
    const { blob } = await (await upload(server.admin, 'private')).json();
    const input = { title: 'T', steps: [{ action: 'Reload' }], files: [{ name: 'a.txt', blob }] };
    const save = async (client) => codeOf(await client.raw(served.caseSave.documentFor({ input }), { input }));
    expect([await save(stranger), await save(server.admin)]).toEqual(['NOT_FOUND', 'OK']);
  });

  it('is refused past the limit, whether or not it states its length', async () => {
    expect((await upload(strict.admin, 'x'.repeat(1000))).status).toBe(201);
    expect((await upload(strict.admin, 'x'.repeat(1001))).status).toBe(413);
    expect((await upload(strict.admin, new Blob(['x'.repeat(1001)]).stream())).status).toBe(413);
  });
});

describe('revoking a token', () => {
  it('ends its subscriptions, on every server, and refuses it from then on', async () => {
    const { token } = await server.as('AUDITOR', { name: 'Leaver' });
    const subscriptions = [server, strict].map(({ url }) =>
      clientOf(url, token).socket().iterate({ query: 'subscription { runsChanged(after: "0") { cursor } }' }),
    );
    await Promise.all(subscriptions.map((subscription) => subscription.next()));
    const endings = subscriptions.map(async (subscription) => {
      while (!(await subscription.next()).done);
    });
    const settled = Promise.allSettled(endings);
    await server.admin.ask(REVOKE, { id: await tokenIdOf('Leaver') });
    expect((await settled).map(({ reason }) => reason?.code)).toEqual([4403, 4403]);
    expect(codeOf(await clientOf(strict.url, token).raw('{ viewer { role } }'))).toBe('UNAUTHENTICATED');
  });
});

describe('a request', () => {
  const aliases = (count, field) => Array.from({ length: count }, (_, index) => `a${index}: ${field}`).join(' ');
  const codesOf = async (client, query, variables) => [
    codeOf(await client.raw(query, variables)),
    codeOf(await overSocket(client, query, variables)),
  ];

  it('is refused past its size', async () => {
    const query = 'query ($search: String) { runs(filter: { search: $search }) { totalCount } }';
    expect(await codesOf(server.admin, query, { search: 'x'.repeat(2 ** 21) })).toEqual(['TOO_LARGE', 'CLOSED_1009']);
    expect(await codesOf(server.admin, query, { search: 'x'.repeat(2 ** 20) })).toEqual(['OK', 'OK']);
  });

  it('is refused, and holds nothing up, when a variable is wrong in very many ways', async () => {
    const filter = Object.fromEntries(Array.from({ length: 30_000 }, (_, index) => [`k${index}`, 1]));
    const query = 'query ($filter: RunFilter) { runs(filter: $filter) { totalCount } }';
    expect(codeOf(await server.admin.raw(query, { filter }))).toBe('BAD_USER_INPUT');
  });

  it('is refused past its depth, also through fragments', async () => {
    const deep = '{ runs { ...Page } } fragment Page on RunConnection { edges { node { case { id } } } }';
    expect(await codesOf(strict.admin, deep)).toEqual(['TOO_LARGE', 'TOO_LARGE']);
    expect(await codesOf(strict.admin, '{ runs { nodes { case { id } } } }')).toEqual(['OK', 'OK']);
    expect(await codesOf(strict.admin, getIntrospectionQuery())).toEqual(['OK', 'OK']);
  });

  it.each([
    ['nested pages', 'query ($n: Int! = 500) { runs(first: $n) { nodes { log(first: 10000) { nodes { seq } } } } }'],
    ['aliases', `{ ${aliases(5, 'runs(first: 500) { nodes { log { nodes { seq } } } }')} }`],
    [
      'introspection',
      `{ __schema { ${aliases(30, 'types { ...T }')} } } fragment T on __Type { ${aliases(30, 'fields { ...F }')} }
       fragment F on __Field { ${aliases(30, 'name')} }`,
    ],
    ['fragments', `{ ${aliases(80, 'viewer { ...V }')} } fragment V on Viewer { ${aliases(80, 'role')} }`],
    ['a page of a list', '{ runs(first: 501) { totalCount } }'],
    ['a page of a log', '{ runs(first: 1) { nodes { log(first: 10001) { totalCount } } } }'],
  ])('is refused when it asks for too much by %s', async (_way, query) => {
    expect(await codesOf(server.admin, query)).toEqual(['TOO_LARGE', 'TOO_LARGE']);
  });

  it('keeps the texts in a compiled query as texts', async () => {
    for (const text of ['"+process.exit()+"', '`${process.exit()}`', "';process.exit();'", '*/\\\u2028\n']) {
      const literal = JSON.stringify(text);
      const { data } = await server.admin.raw(`query ($text: String = ${literal}) {
        constructor: runs(filter: { search: ${literal} }) { toString: totalCount }
        byDefault: runs(filter: { search: $text }) { totalCount } }`);
      expect(data).toEqual({ constructor: { toString: 0 }, byDefault: { totalCount: 0 } });
    }
  });

  it('meets what GraphQL over HTTP says that a server must do, and departs from its advice only as documented', async () => {
    const authorization = `Bearer ${server.admin.token}`;
    const fetchFn = (url, init) => fetch(url, { ...init, headers: { ...init?.headers, authorization } });
    const results = await auditServer({ url: `${server.url}/graphql`, fetchFn });
    expect(results.length).toBeGreaterThan(50);
    const missed = results.filter(({ status }) => status !== 'ok').map(({ name }) => name);
    expect(
      missed.filter((name) => !/^MAY .* GET|^SHOULD .*200.* failure when accepting application\/json/.test(name)),
    ).toEqual([]);
  });

  it('is refused past 100 subscriptions on a connection, until one ends', async () => {
    const socket = server.admin.socket();
    const query = `subscription { runUpdated(id: "${own.runId}") { cursor } }`;
    const open = Array.from({ length: 100 }, () => socket.iterate({ query }));
    await Promise.all(open.map((subscription) => subscription.next()));
    await expect(socket.iterate({ query }).next()).rejects.toMatchObject([{ extensions: { code: 'TOO_LARGE' } }]);
    await open[0].return();
    await eventually(() => socket.iterate({ query }).next(), 5_000);
    await socket.dispose();
  });

  it('gets a clear answer, and no stack trace, when it cannot be read', async () => {
    const headers = { authorization: `Bearer ${server.admin.token}`, 'content-type': 'application/json' };
    for (const body of ['{', '[]', '{}', '{"query":"{"}', '{"query":"{ nothing }"}', '{"query":1}']) {
      const response = await fetch(`${server.url}/graphql`, { method: 'POST', headers, body });
      expect([body, response.status]).toEqual([body, 400]);
      expect(await response.text()).not.toMatch(/node_modules|INTERNAL/);
    }
    for (const query of [
      '{',
      '{ nothing }',
      'query A { viewer { role } } query B { viewer { role } }',
      '{ ...Missing }',
    ]) {
      expect((await overSocket(server.admin, query)).errors[0].message).toMatch(/Syntax|nothing|operation|Missing/);
    }
    expect(server.output.stderr).not.toContain('"level":"error"');
  });
});

// Last, since an operation may erase or revoke what it is given.
describe.each(Object.entries(OPERATIONS))('%s', (name, { roles, args, people, deployment: isGlobal, filters }) => {
  let variables, query;
  const send = (client) =>
    served[name].kind === 'subscription' ? overSocket(client, query, variables) : client.raw(query, variables);

  async function prepareFor(asker) {
    variables = (await args?.({ ...own, asker })) ?? {};
    query = served[name].documentFor(variables);
  }

  it('refuses no token, and an unknown one', async () => {
    await prepareFor(server.admin);
    for (const token of [undefined, `${server.admin.token.slice(0, -8)}AAAAAAAA`]) {
      const nobody = clientOf(server.url, token);
      expect(codeOf(await nobody.raw(query, variables))).toBe('UNAUTHENTICATED');
      expect(codeOf(await overSocket(nobody, query, variables))).toBe('CLOSED_4403');
    }
  });

  it("gives another workspace's admin nothing of this one", async () => {
    await prepareFor(stranger);
    const namesId = JSON.stringify(variables).match(UUID) !== null;
    if (served[name].takesId) expect(namesId).toBe(true);
    const result = await send(stranger);
    if (isGlobal) expect(codeOf(result)).toBe('FORBIDDEN');
    else if (namesId && !filters) expect(codeOf(result)).toBe('NOT_FOUND');
    else {
      expect(result.errors).toBeUndefined();
      for (const known of [...ownIds, PRIVATE_TITLE]) expect(JSON.stringify(result)).not.toContain(known);
    }
  });

  it(`is for ${roles.join(', ')}${people ? ', and never a service' : ''}`, async () => {
    await prepareFor(server.admin);
    const refused = ROLES.filter((role) => !roles.includes(role)).map((role) => clients[role]);
    for (const client of people ? [...refused, service] : refused) {
      expect(codeOf(await send(client))).toBe('FORBIDDEN');
      expect(codeOf(await overSocket(client, query, variables))).toBe('FORBIDDEN');
    }
    for (const role of roles) {
      const result = await send(clients[role]);
      expect({ role, errors: result.errors }).toEqual({ role });
      expect(['FORBIDDEN', 'NOT_FOUND']).not.toContain(codeOf(result));
    }
  });
});
