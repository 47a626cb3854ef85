import fc from 'fast-check';
import { listingOf } from '../../src/domain/suites/choosing.js';
import { isUnderWay, nextInSuite, stopSuite, valuesFor } from '../../src/domain/suites/pacing.js';
import { suiteState } from '../../src/domain/suites/suite.js';

const names = fc.record({ values: fc.subarray(['a', 'b', 'c']), signIns: fc.subarray(['admin']) });
const shape = fc.record({
  parallel: fc.integer({ min: 1, max: 4 }),
  tests: fc.array(fc.record({ gives: names, needs: names }), { minLength: 6, maxLength: 12 }),
  choices: fc.infiniteStream(fc.noBias(fc.nat(99))),
});

/**
 * A random suite, carried to its end by a world in which runs start, fail and end in any order. It is stopped once
 * `stopAfter` runs have ended. `starts` has the suite as it stood when each run was due, and the values that it got.
 */
export function simulateSuite(seed, { title = 'A test', notes = null, stopAfter = Infinity, passRate = 70 } = {}) {
  const [{ parallel, tests, choices }] = fc.sample(shape, { seed, numRuns: 1 });
  const choose = (count) => choices.next().value % count;
  const starts = [];
  let suite = null;
  const record = (type, data) => {
    const seq = (suite?.seq ?? 0) + 1;
    const time = new Date(seq * 1000).toISOString();
    suite = suiteState.evolve(suite, { type, data, seq, time, stream: 'suite-1', actor: 'someone', hash: 'h' });
  };
  const folder = { setups: [], teardowns: [], rules: '' };
  const chosen = tests.map((test) => ({ ...test, case: { id: 'c', version: 1, title }, folder, parameters: [] }));
  record('SuiteStarted', { title, parallel, request: {}, conductor: 'server', rerunOf: null, requestHash: '' });
  record('SuiteTestsAdded', { ...listingOf(chosen), complete: true, requestHash: '' });

  for (let ended = 0; !suite.endedAt;) {
    const isTimeToStop = ended >= stopAfter && suite.stoppers.length === 0;
    const decided = isTimeToStop ? stopSuite(suite) : nextInSuite(suite, (number) => `run-${number}`);
    for (const { type, data } of decided) {
      if (type === 'SuiteTestDue')
        starts.push({ ...data, suite, values: valuesFor(suite, suite.tests[data.number - 1]) });
      record(type, data);
    }
    if (decided.length > 0) continue;
    const underWay = suite.tests.filter(isUnderWay);
    if (underWay.length === 0) throw new Error('The suite has stalled.');
    const { number, runId, state, gives } = underWay[choose(underWay.length)];
    if (state === 'STARTING') {
      if (choose(100) < passRate + 25) record('SuiteRunStarted', { number, runId });
      else record('SuiteTestDropped', { number, reason: title });
      continue;
    }
    const [status, verdict] =
      choose(100) < passRate ? ['PASSED', 'PASS'] : [['FAILED', 'BROKEN', 'SKIPPED'][choose(3)], 'FAIL'];
    const values = Object.fromEntries(gives.values.map((name) => [name, number]));
    record('SuiteRunEnded', { number, runId, status, verdict, costUsd: '0.1', values });
    ended += 1;
  }
  if (notes) record('SuiteApproved', { batchId: 'b', runs: [], notes });
  return { suite, starts };
}
