import { createClient } from 'graphql-ws';
import { Pool } from 'undici';
import WebSocket from 'ws';

/** The same client for Testimony and for a peer. `ask` gives an operation's data. */
export function clientOf(url, token, defer) {
  const { origin, pathname: path } = new URL(url);
  const authorization = `Bearer ${token}`;
  // Lighter than `fetch`, which would take a good part of the two cores that the servers need.
  const pool = new Pool(origin, { keepAliveTimeout: 1_000, keepAliveMaxTimeout: 1_000 });
  defer(() => pool.destroy());
  return {
    origin,
    token,
    async ask(query, variables) {
      const headers = { 'content-type': 'application/json', authorization };
      const { body } = await pool.request({
        path,
        method: 'POST',
        headers,
        body: JSON.stringify({ query, variables }),
      });
      const { data, errors } = await body.json();
      if (errors) throw Object.assign(new Error(errors[0].message), errors[0].extensions);
      return data;
    },
    metrics: async () =>
      (await pool.request({ path: '/metrics', method: 'GET', headers: { authorization } })).body.text(),
    socket: () =>
      createClient({ url: url.replace('http', 'ws'), webSocketImpl: WebSocket, connectionParams: { authorization } }),
  };
}
