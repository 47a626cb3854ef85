import { withDeployment } from '../support/deployment.js';
import { FIGURE_QUERIES, LIST_QUERIES } from '../support/governance-queries.js';
import { measure } from '../support/measure.js';
import { appendRuns } from '../support/run-history.js';
import { served } from '../support/served.js';

const ROUNDS = 21;

async function filledWith(runs, deployment) {
  const { ask } = await served(deployment);
  await appendRuns(deployment.record.log, (await ask('{ viewer { workspace { id } } }')).viewer.workspace.id, runs);
  const caughtUp = () =>
    ask(
      '{ dashboard { total { runs { count } } } decisionHistory(first: 0) { nodes { id } } checkpoint { size } }',
    ).catch((error) => (error.code === 'UNAVAILABLE' ? caughtUp() : Promise.reject(error)));
  const { count } = (await caughtUp()).dashboard.total.runs;
  if (count !== runs) throw new Error(`The dashboard counts ${count} of ${runs} runs.`);
  // As autovacuum would have, had the runs come over 90 days.
  await deployment.record.pool.query('vacuum analyze');
  return (query) => async () => {
    const start = performance.now();
    await ask(query);
    return performance.now() - start;
  };
}

async function timeEach(queries, large, small) {
  const timed = [];
  for (const [name, query] of Object.entries(queries)) {
    const prepare = () => ({ ours: large(query), peers: { 'Itself at 10,000 runs': small(query) } });
    timed.push({
      name,
      ...(await measure({ unit: 'ms', target: 0.5, lowerIsBetter: true, prepare }, { rounds: ROUNDS })),
    });
  }
  return timed;
}

/** The slowest query for figures at 100,000 runs, beside the same query at 10,000 over the same 90 days. */
export default {
  count: (ofLarge) =>
    withDeployment(async (ofSmall) => {
      const [large, small] = [await filledWith(100_000, ofLarge), await filledWith(10_000, ofSmall)];
      const figures = await timeEach(FIGURE_QUERIES, large, small);
      const notes = [...figures, ...(await timeEach(LIST_QUERIES, large, small))].map(
        ({ name, ours, peer }) => `${name}: ${ours.toFixed(1)} ms at 100,000 runs, ${peer.toFixed(1)} ms at 10,000`,
      );
      const [{ name, beside, ...slowest }] = figures.toSorted((a, b) => b.ours - a.ours);
      return { ...slowest, beside: `${beside} (${name})`, notes };
    }),
};
