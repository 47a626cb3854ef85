import { expect, it, jest } from '@jest/globals';
import { Refusal } from '../../domain/common/refusal.js';
import { sweepState } from '../../domain/sweeps/sweep.js';
import { ApproveSweep, ApproveSweepHandler } from './sweep.handlers.js';

it("sets a sweep's pipeline once, however often it is approved, and records no approval that set nothing", async () => {
  let sweep = { subject: 'PIPELINE', ending: { outcome: 'RECOMMENDED', recommended: {} }, approval: null };
  const decide = async (_view, _ref, _actor, change) =>
    (sweep = (await change(sweep)).reduce(sweepState.evolve, sweep));
  const execute = jest.fn().mockRejectedValueOnce(new Refusal('UNAVAILABLE', 'It is down.'));
  const handler = new ApproveSweepHandler({ streams: { decide } }, { execute }, null, { forWorkspace: () => String });
  const sweepId = '00000000-0000-4000-8000-000000000000';
  const approve = () => handler.execute(new ApproveSweep({ kind: 'PERSON', roles: ['ADMIN'] }, { sweepId }));

  await expect(approve()).rejects.toThrow('It is down.');
  expect(sweep.approval).toBeNull();
  await approve();
  await approve();
  expect([sweep.approval.models, execute.mock.calls.length]).toEqual([{}, 2]);
});
