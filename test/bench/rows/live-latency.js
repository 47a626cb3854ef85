import { setTimeout as sleep } from 'node:timers/promises';
import { apiRow } from '../support/api-row.js';
import { awaitAll, awaitFollowers, follow, openRuns } from '../support/reporting.js';

const RUNS = 200;
const EVERY_MS = 1_000;
const LONGEST_POLL_MS = 1_500;

/**
 * Each run gets an entry a second and has one subscriber. A delay runs from sending an entry to hearing it.
 * The peer publishes from Emmett's consumer: like ours, that reaches the subscribers of every node. That consumer
 * skips some entries that commit together, so only those that arrive are timed.
 */
export default apiRow({
  unit: 'ms, p99',
  target: 20,
  lowerIsBetter: true,
  publish: 'from the log',
  async sampler(api, { seconds, defer }) {
    let delays = [];
    const live = (await openRuns(api, RUNS)).map((run) => {
      const [socket, sentAt] = [api.socket(), []];
      defer(() => socket.dispose());
      return { run, sentAt, follower: follow(socket, run, (entry) => delays.push(performance.now() - sentAt[entry])) };
    });
    await Promise.all(live.map(({ run, follower }) => awaitFollowers(run, [follower])));
    await sleep(LONGEST_POLL_MS);
    return async () => {
      delays = [];
      const began = performance.now();
      await Promise.all(
        live.map(async ({ run, sentAt }, index) => {
          for (let turn = 0; turn < Math.max(seconds, 1); turn++) {
            await sleep(began + (turn + index / RUNS) * EVERY_MS - performance.now());
            sentAt[run.entries + 1] = performance.now();
            await run.append(1);
          }
        }),
      );
      if (api.isPeer) await sleep(LONGEST_POLL_MS);
      else for (const { run, follower } of live) await awaitAll(run, [follower]);
      return delays.toSorted((a, b) => a - b)[Math.ceil(delays.length * 0.99) - 1];
    };
  },
});
