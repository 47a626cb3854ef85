import { apiRow } from '../support/api-row.js';
import { ENTRY_FIELDS, openRun } from '../support/reporting.js';

const ENTRIES = 10_000;

export default apiRow({
  unit: 'ms',
  target: 2,
  lowerIsBetter: true,
  async sampler(api) {
    const run = await openRun(api);
    while (run.entries < ENTRIES) await run.append(500);
    await api.catchUp();
    const query = `query ($id: ID!) { run(id: $id) { log(first: ${ENTRIES}) { nodes { ${ENTRY_FIELDS} } } } }`;
    return async () => {
      const began = performance.now();
      const { nodes } = (await api.ask(query, { id: run.id })).run.log;
      if (nodes.length !== ENTRIES) throw new Error(`The log has ${nodes.length} entries.`);
      return performance.now() - began;
    };
  },
});
