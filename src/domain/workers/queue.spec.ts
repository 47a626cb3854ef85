import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { nextInLine, servedAfter } from './queue.js';

const workerOf = (name, labels, changes = {}) => ({
  view: {
    ...{ name, labels, workspace: 'ours', health: 'ONLINE', revokedAt: null },
    profile: { devices: ['browser', 'desktop'], maxBrowserRuns: 2 },
    ...changes,
  },
  running: [],
  served: [],
});

const runs = fc
  .array(
    fc.record({
      worker: fc.constantFrom('A', 'b', 'pool', 'sick', 'gone', 'theirs'),
      device: fc.constantFrom('browser', 'desktop'),
      startedBy: fc.constantFrom('ada', 'ben', 'cy'),
    }),
    { maxLength: 40, size: 'max' },
  )
  .map((all) => all.map((run, startedAt) => ({ ...run, startedAt, workspace: 'ours', interrupted: false })));

/** Hands out all that can be, ends one run, and so on. Gives each run with its worker, in the order of handing. */
function drain(workers, all, endings) {
  const [waiting, handed, running] = [new Set(all), [], []];
  for (;;) {
    const turn = nextInLine(workers, [...waiting]);
    if (turn) {
      const { worker, run } = turn;
      worker.running.push(run.device);
      worker.served = servedAfter(worker.served, run);
      expect(worker.running.filter((device) => device === run.device).length).toBeLessThanOrEqual(
        run.device === 'desktop' ? 1 : 2,
      );
      waiting.delete(run);
      handed.push({ ...run, on: worker.view.name });
      running.push(turn);
    } else if (running.length > 0) {
      const [{ worker, run }] = running.splice(endings.next().value % running.length, 1);
      worker.running.splice(worker.running.indexOf(run.device), 1);
    } else return handed;
  }
}

describe('the queue', () => {
  it('gives each run to a fit worker with room, and keeps the order of each starter', () => {
    fc.assert(
      fc.property(runs, fc.infiniteStream(fc.nat()), (all, endings) => {
        const workers = [
          workerOf('a', ['pool']),
          workerOf('b', ['Pool']),
          workerOf('sick', ['pool'], { health: 'UNHEALTHY' }),
          workerOf('gone', ['pool'], { revokedAt: '2027-01-01' }),
          workerOf('theirs', ['pool'], { workspace: 'theirs' }),
        ];
        const handed = drain(workers, all, endings);
        const fit = { A: ['a'], b: ['b'], pool: ['a', 'b'] };
        expect(handed).toHaveLength(all.filter(({ worker }) => worker in fit).length);
        handed.forEach((run, index) => {
          expect(fit[run.worker]).toContain(run.on);
          const isPassedOver = (later) =>
            later.startedAt < run.startedAt &&
            later.startedBy === run.startedBy &&
            later.device === run.device &&
            fit[later.worker].includes(run.on);
          expect(handed.slice(index + 1).filter(isPassedOver)).toEqual([]);
        });
      }),
    );
  });

  it('never serves one starter twice while another waits', () => {
    fc.assert(
      fc.property(runs, fc.infiniteStream(fc.nat()), (all, endings) => {
        const forDesk = all.map((run) => ({ ...run, worker: 'a', device: 'desktop' }));
        const order = drain([workerOf('a', [])], forDesk, endings).map(({ startedBy }) => startedBy);
        order.forEach((starter, index) => {
          const again = order.indexOf(starter, index + 1);
          const others = order.slice(index + 1).filter((other) => other !== starter);
          if (again > 0) expect(new Set(order.slice(index + 1, again))).toEqual(new Set(others));
        });
      }),
    );
  });

  it('puts an interrupted run first, and gives it to the idlest worker', () => {
    const run = { worker: 'pool', device: 'browser', workspace: 'ours', startedBy: 'ada', startedAt: 1 };
    const interrupted = { ...run, startedBy: 'ben', startedAt: 2, interrupted: true };
    const workers = [{ ...workerOf('a', ['pool']), running: ['browser'] }, workerOf('b', ['pool'])];
    expect(nextInLine(workers, [{ ...run, interrupted: false }, interrupted])).toEqual({
      worker: workers[1],
      run: interrupted,
    });
  });
});
