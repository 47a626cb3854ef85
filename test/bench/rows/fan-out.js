import { apiRow } from '../support/api-row.js';
import { awaitAll, awaitFollowers, follow, openRun } from '../support/reporting.js';

const SUBSCRIBERS = 500;

/** One run gets an entry at a time, and each subscriber has a socket. The clock stops when all have every entry. */
export default apiRow({
  unit: 'deliveries/s',
  target: 3,
  publish: 'after the append',
  async sampler(api, { seconds, defer }) {
    const run = await openRun(api);
    const sockets = Array.from({ length: SUBSCRIBERS }, api.socket);
    defer(() => Promise.all(sockets.map((socket) => socket.dispose())));
    const followers = sockets.map((socket) => follow(socket, run));
    await awaitFollowers(run, followers);
    await awaitAll(run, followers);
    return async () => {
      const [began, before] = [performance.now(), run.entries];
      while (performance.now() - began < seconds * 1000) await run.append(1);
      await awaitAll(run, followers);
      return ((run.entries - before) * SUBSCRIBERS * 1000) / (performance.now() - began);
    };
  },
});
