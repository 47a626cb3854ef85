import { withDeployment } from '../support/deployment.js';
import { FIGURE_QUERIES, LIST_QUERIES } from '../support/governance-queries.js';
import { measure } from '../support/measure.js';
import { fillWithRuns } from '../support/run-history.js';
import { served } from '../support/served.js';

const ROUNDS = 21;
const [RUNS, QUICK_RUNS] = [100_000, 10_000];

async function filledWith(runs, deployment) {
  const api = await served(deployment);
  await fillWithRuns(api, deployment.record, runs);
  return (query) => async () => {
    const start = performance.now();
    await api.ask(query);
    return performance.now() - start;
  };
}

async function timeEach(queries, large, small) {
  const timed = [];
  for (const [name, query] of Object.entries(queries)) {
    const prepare = () => ({ ours: large(query), peers: { 'Itself at a tenth of the runs': small(query) } });
    timed.push({
      name,
      ...(await measure({ unit: 'ms', target: 0.5, lowerIsBetter: true, prepare }, { rounds: ROUNDS })),
    });
  }
  return timed;
}

/** The slowest query for figures at 100,000 runs, beside the same query at 10,000 over the same 90 days. */
export default {
  count: (ofLarge, { quick }) =>
    withDeployment(async (ofSmall) => {
      const runs = quick ? QUICK_RUNS : RUNS;
      const [large, small] = [await filledWith(runs, ofLarge), await filledWith(runs / 10, ofSmall)];
      const figures = await timeEach(FIGURE_QUERIES, large, small);
      const notes = [...figures, ...(await timeEach(LIST_QUERIES, large, small))].map(
        ({ name, ours, peer }) =>
          `${name}: ${ours.toFixed(1)} ms at ${runs} runs, ${peer.toFixed(1)} ms at ${runs / 10}`,
      );
      const [{ name, beside, ...slowest }] = figures.toSorted((a, b) => b.ours - a.ours);
      return { ...slowest, beside: `${beside} (${name})`, notes };
    }),
};
