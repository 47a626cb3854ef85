import { expect, it } from '@jest/globals';
import { simulateSuite } from '../../../test/support/simulated-suite.js';
import { Refusal } from '../../domain/common/refusal.js';
import { suiteState } from '../../domain/suites/suite.js';
import { ApproveSuite, ApproveSuiteHandler } from './approve-suite.js';

it('says how far an approval got before an outage, and the same request finishes it', async () => {
  const idOf = (number) => `00000000-0000-4000-8000-00000000000${number}`;
  const runs = [1, 2, 3].map((number) => ({ runId: idOf(number), recordHash: 'h' }));
  const tests = runs.map(({ runId }) => ({ state: 'ENDED', runId }));
  let suite = { ...simulateSuite(1).suite, id: idOf(0), tests };
  let down = `run-${idOf(2)}`;
  const reviews = new Map();
  const stateOf = (stream) => ({
    endedAt: 'then',
    verdict: 'PASS',
    recordHash: 'h',
    reviews: reviews.get(stream) ?? [],
  });
  const streams = {
    state: async (_view, { stream }) => stateOf(stream),
    async decide(view, { stream }, _actor, decide) {
      if (stream === down) throw new Refusal('UNAVAILABLE', 'The database is not available.');
      if (view === suiteState) return (suite = (await decide(suite)).reduce(suiteState.evolve, suite));
      const added = decide(stateOf(stream)).map(({ data }) => data);
      reviews.set(stream, [...stateOf(stream).reviews, ...added]);
    },
  };
  const handler = new ApproveSuiteHandler(
    { streams },
    { execute: () => suite },
    { forWorkspace: () => (same) => same },
  );
  const approve = () =>
    handler.execute(new ApproveSuite({ workspace: idOf(9), memberId: 'kim' }, { suiteId: suite.id, runs }));
  const told = () => suite.approvals.map((approval) => approval.runs.map(({ runId }) => runId.at(-1)).join());

  await expect(approve()).rejects.toThrow('2 of the 3 runs were approved. Approve the suite again to finish.');
  expect(told()).toEqual(['1,3']);
  down = null;
  await approve();
  expect([told(), [...reviews.values()].map(({ length }) => length)]).toEqual([['1,3,2'], [1, 1, 1]]);
});
