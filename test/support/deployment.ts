import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from '@jest/globals';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';
import { removeFolder, temporaryFolder } from './database.js';
import { newEventStore } from './eventstore.js';
import { eventually } from './eventually.js';

const CLI = fileURLToPath(new URL('../../dist/bin/testimony.js', import.meta.url));

// The developer's own keys and database must not reach the product under test.
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(ANTHROPIC_|OPENAI_|AZURE_|DATABASE_URL|EVENTSTORE_|TESTIMONY_(?!BROWSER))/.test(name),
  ),
);

/** A client of a running server, with one token. */
export function clientOf(url, token) {
  const raw = async (query, variables = {}) => {
    const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
    return (
      await fetch(`${url}/graphql`, { method: 'POST', headers, body: JSON.stringify({ query, variables }) })
    ).json();
  };
  /** The value of the operation's first root field. */
  const ask = async (query, variables = {}) => {
    const { data, errors } = await raw(query, variables);
    expect(errors).toBeUndefined();
    return Object.values(data)[0];
  };
  const run = (id, fields) => ask(`query ($id: ID!) { run(id: $id) { ${fields} } }`, { id });
  const socket = (options = {}) =>
    createClient({
      url: `${url.replace('http', 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: token && { authorization: `Bearer ${token}` },
      retryAttempts: 0,
      ...options,
    });
  return {
    url,
    token,
    raw,
    ask,
    run,
    /** Steps are texts or `{ action, expected }`. `content` holds further fields of the case. Gives the run's id. */
    async start(steps, input = {}, content = {}) {
      const testCase = {
        title: 'A test',
        steps: steps.map((step) => (step.action ? step : { action: step })),
        ...content,
      };
      const started = await ask(
        'mutation ($input: RunStartInput!) { runStart(input: $input) { ... on Run { id } ... on Refusal { message } } }',
        { input: { case: testCase, ...input } },
      );
      expect(started.message).toBeUndefined();
      return started.id;
    },
    async ended(id, fields = 'status verdict failure { type subType reason }', timeoutMs = 100_000) {
      // Polling would have the server project the run again and again, which takes more time than the run.
      const updates = socket().iterate({ query: `subscription { runUpdated(id: "${id}") { run { state } } }` });
      const timer = setTimeout(() => updates.return(), timeoutMs);
      let state;
      for await (const { data } of updates) if ((state = data.runUpdated.run.state) === 'ENDED') break;
      clearTimeout(timer);
      expect(state).toBe('ENDED');
      return run(id, fields);
    },
    log: async (id, fields = 'seq type step event text data') =>
      (await run(id, `log(first: 10000) { nodes { ${fields} } }`)).log.nodes,
    socket,
  };
}

/** Whether deployments keep their events in EventStoreDB. Tests that reach into the `events` table then do not apply. */
export const ON_EVENTSTORE = process.env.TEST_STORE === 'eventstore';

/** The built product in a new folder, used as its users use it. `close` ends all that it started. */
export async function newDeployment(settings = {}) {
  const folder = await temporaryFolder();
  const dataDir = join(folder, 'data');
  const running = new Set();
  const eventStore = ON_EVENTSTORE && !('EVENTSTORE_URL' in settings) ? await newEventStore() : null;
  settings = { EVENTSTORE_URL: eventStore?.url, ...settings };

  function start(args, { env = {}, input = '' } = {}) {
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: folder,
      env: { ...inherited, TESTIMONY_DATA: dataDir, TESTIMONY_DRAIN_MS: '1', ...settings, ...env },
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    child.stdin.end(input);
    const finished = once(child, 'close').then(([code]) => {
      running.delete(started);
      return { code, ...output, ...(args.includes('--json') && output.stdout && { json: JSON.parse(output.stdout) }) };
    });
    const started = { child, output, finished, stop: (signal = 'SIGTERM') => (child.kill(signal), finished) };
    running.add(started);
    return started;
  }

  const cli = (args, options = {}) => start(args, options).finished;
  let adminToken;
  return {
    folder,
    dataDir,
    /** For a test that opens the record itself. */
    eventstoreUrl: settings.EVENTSTORE_URL,
    eventStore,
    start,
    cli,
    async write(name, content) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), content);
      return name;
    },
    /** A server, with `admin` as its client and `as(role)` for others. */
    async serve(env = {}, port = '0') {
      const server = start(['serve', '--port', port], { env });
      if (!adminToken) {
        const made = await cli(['token', 'create', '--name', 'Admin', '--role', 'admin']);
        if (made.code !== 0) throw new Error(made.stderr);
        adminToken = made.stdout.trim();
      }
      const url = await Promise.race([
        eventually(() => /http:\S+?(?=\/graphql)/.exec(server.output.stdout)[0], 60_000),
        server.finished.then(({ stderr }) => Promise.reject(new Error(stderr))),
      ]);
      const admin = clientOf(url, adminToken);
      const as = async (role, input = {}) => {
        const made = await admin.ask(
          'mutation ($input: TokenCreateInput!) { tokenCreate(input: $input) { ... on NewToken { secret } } }',
          {
            input: { name: role.toLowerCase(), role, ...input },
          },
        );
        return clientOf(url, made.secret);
      };
      return { ...server, url, admin, as };
    },
    async close() {
      await Promise.all([...running].map((started) => started.stop()));
      eventStore?.stop();
      await removeFolder(folder);
    },
  };
}

/** An application to test. `pages` maps a path to its HTML, or to a request handler. `visits` lists what was asked for. */
export async function servePages(pages) {
  const visits = [];
  const server = createServer((request, response) => {
    visits.push(`${request.method} ${request.url}`);
    const page = pages[request.url.split('?')[0]];
    if (typeof page === 'function') return page(request, response);
    response
      .writeHead(page === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' })
      .end(`<!doctype html>${page ?? ''}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    visits,
    close: () => (server.closeAllConnections(), server.close()),
  };
}
