import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { BrowserDevice } from '../../src/devices/browser/browser-device.js';

export const SCREEN = { width: 1000, height: 700, locale: 'en-GB', waitMs: 400 };
export const never = new AbortController().signal;

export const the = (name, role = null, more = {}) => ({
  name,
  quoted: true,
  role,
  within: null,
  ordinal: null,
  ...more,
});
export const inRow = (text) => ({ within: { kind: 'row', text } });
export const CLICK = { kind: 'click', button: 'left', count: 1 };

export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

export function stop(server) {
  server.closeAllConnections();
  server.close();
}

/** Drives a session as a run's driver does: locate, then perform with both the target and its point. */
export function drive(session) {
  let orders = 0;
  const tester = {
    session,
    locate: async (target, purpose = 'click') => (await session.locate(target, purpose, never)).outcome,
    order: (action, more = {}, signal = never) =>
      session.perform({ epoch: 1, id: `a${++orders}`, action, ...more }, signal),
    async attempt(action, more) {
      if (!action.target) return (await tester.order(action, more)).outcome;
      const located = await tester.locate(action.target, action.kind);
      expect(located).toMatchObject({ status: 'found' });
      return (await tester.order({ ...action, point: located.point }, more)).outcome;
    },
    async act(action, more) {
      const outcome = await tester.attempt(action, more);
      expect(outcome.problem).toBeNull();
      return outcome;
    },
    click: (target, more = {}) =>
      tester.act({ ...CLICK, target: typeof target === 'string' ? the(target) : target, ...more }),
    type: (name, text) => tester.act({ kind: 'type', target: typeof name === 'string' ? the(name) : name, text }),
    press: (...keys) => tester.act({ kind: 'press', keys }),
    check: async (check) => (await session.check({ negated: false, ...check }, never)).outcome,
    status: async (check) => (await tester.check(check)).status,
    shows: (text, more = {}) => tester.status({ kind: 'text', text, within: null, ...more }),
    lacks: (text, more = {}) => tester.shows(text, { negated: true, ...more }),
    valueOf: async (name) => (await tester.act({ kind: 'remember', target: the(name), as: 'x' })).value,
    title: async () => /"(.*)"/.exec((await tester.check({ kind: 'title', match: 'contains', text: 'did' })).actual)[1],
  };
  return tester;
}

/** One browser and one loopback site for a file of tests. In a page, `did(x)` puts "did x" in the title. */
export function useBrowser(options = {}) {
  const device = new BrowserDevice(options);
  const routes = new Map();
  const sessions = [];
  const shared = new Map();
  const server = createServer((request, response) => {
    const route = routes.get(request.url.split('?')[0]);
    if (typeof route === 'function') return route(request, response);
    response.writeHead(route === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(
      `<!doctype html><script>did = (what) => { document.title = 'did ' + what }</script>${route ?? 'Not found'}`,
    );
  });
  const site = {
    device,
    server,
    origin: '',
    /** The same server under another site's name. */
    otherOrigin: '',
    serve(route, path = `/page-${routes.size}`) {
      routes.set(path, route);
      return path;
    },
    slow: (ms, body = 'ok', path = undefined) =>
      site.serve(
        (_, response) => setTimeout(() => response.setHeader('content-type', 'text/html').end(body), ms).unref(),
        path,
      ),
    async session(screen = {}) {
      sessions.push(await device.open({ ...SCREEN, ...screen }));
      return drive(sessions.at(-1));
    },
    /** Opens a page in a session that tests share, since a new one costs more than most tests do. */
    async show(html, waitMs = SCREEN.waitMs) {
      if (!shared.has(waitMs)) shared.set(waitMs, drive(await device.open({ ...SCREEN, waitMs })));
      await shared.get(waitMs).act({ kind: 'open', url: site.origin + site.serve(html) });
      return shared.get(waitMs);
    },
    async showAlone(html, screen = {}) {
      const tester = await site.session(screen);
      await tester.act({ kind: 'open', url: site.origin + site.serve(html) });
      return tester;
    },
  };
  beforeAll(async () => {
    const port = await listen(server);
    Object.assign(site, { origin: `http://127.0.0.1:${port}`, otherOrigin: `http://localhost:${port}` });
  });
  afterEach(() => Promise.all(sessions.splice(0).map((session) => session.close())));
  afterAll(async () => {
    await device.close();
    stop(server);
  });
  return site;
}
