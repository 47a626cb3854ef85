import { randomUUID } from 'node:crypto';

export const withOptions = (url, options) => `${url}${url.includes('?') ? '&' : '?'}${new URLSearchParams(options)}`;

/** An empty log: on the server at TEST_EVENTSTORE_URL, under a prefix of its own, or else on a new stand-in. */
export async function newEventStore() {
  const real = process.env.TEST_EVENTSTORE_URL;
  if (real) return { url: withOptions(real, { streamPrefix: `test_${randomUUID().replaceAll('-', '')}` }), stop() {} };
  const { startEventStore } = await import('../stand-ins/eventstore.js');
  const standIn = await startEventStore();
  return { url: standIn.url, stop: () => standIn.stop(), start: () => standIn.nodes[0].start() };
}
