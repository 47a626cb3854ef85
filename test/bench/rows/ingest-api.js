import { apiRow } from '../support/api-row.js';
import { openRuns } from '../support/reporting.js';

const [RUNS, BATCH] = [64, 10];
/** Idle projections are woken once a second, which would be much of a short sample. */
const SAMPLES_LONG = 3;

/** Each agent sends a batch when the last is durable. The clock stops when projections and sealer have all of it. */
export default apiRow({
  unit: 'entries/s',
  target: 3,
  sampler:
    (api, { seconds }) =>
    async () => {
      const runs = await openRuns(api, RUNS);
      const began = performance.now();
      await Promise.all(
        runs.map(async (run) => {
          while (performance.now() - began < seconds * SAMPLES_LONG * 1000) await run.append(BATCH);
        }),
      );
      await api.catchUp();
      return (runs.reduce((sum, { entries }) => sum + entries, 0) * 1000) / (performance.now() - began);
    },
});
