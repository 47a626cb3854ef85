import { afterEach, expect, it, jest } from '@jest/globals';
import { HttpRequests } from './http-requests.js';

afterEach(() => jest.useRealTimers());

it('gives a request its whole time after the wait for a one-time code', async () => {
  jest.useFakeTimers();
  const after = (ms, value) => new Promise((resolve) => setTimeout(resolve, ms, value));
  const fetch = async (_url, { headers, signal }) => {
    await after(20_000);
    signal.throwIfAborted();
    return new Response(`"Got ${headers.code}"`);
  };
  const requests = new HttpRequests(
    { guard: { fetch }, config: { limits: { payloadBytes: 100 } } },
    { open: async () => [{ name: 'code', kind: 'TOTP', origins: [], programs: [] }] },
    { next: () => after(20_000, '123456') },
    { forWorkspace: async () => (same) => same, forEchoes: async () => (same) => same },
  );
  const baseUrl = 'https://bank.example';
  const sent = requests.send(
    { method: 'GET', url: '/', headers: { code: '{{secret:code}}' } },
    { workspace: 'w', baseUrl, allowedOrigins: [baseUrl], secrets: ['code'], mask: [] },
    new AbortController().signal,
  );
  await jest.advanceTimersByTimeAsync(40_000);
  expect(await sent).toEqual({ status: 200, body: 'Got 123456' });
});
