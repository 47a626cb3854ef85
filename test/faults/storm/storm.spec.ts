import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { FAULTS } from './faults.js';
import { startLoad } from './load.js';
import { LEASE_MS, startWorld } from './world.js';

const KINDS = Object.keys(FAULTS);
/** Each round has each kind of fault once, in a seeded order. */
const ROUNDS = Number(process.env.TEST_FAULT_ROUNDS ?? 1);
const PATIENCE_MS = 180_000 * (ROUNDS + 1);

const round = fc.shuffledSubarray(KINDS, { minLength: KINDS.length }).chain((kinds) =>
  fc.tuple(
    ...kinds.map((kind) =>
      fc.record({
        kind: fc.constant(kind),
        node: fc.integer({ min: 0, max: 1 }),
        ms: fc.integer({ min: 200, max: LEASE_MS * 1.5 }),
        calmMs: fc.integer({ min: 200, max: 1_500 }),
      }),
    ),
  ),
);

let world, admin, acknowledged, runs;
const struck = {};

const countOf = (log, event, test = () => true) => log.filter((one) => one.event === event && test(one.data)).length;

beforeAll(async () => {
  world = await startWorld();
  const load = startLoad(world);
  for (const fault of fc.sample(round, { numRuns: ROUNDS, unbiased: true }).flat()) {
    await sleep(fault.calmMs);
    if (await FAULTS[fault.kind](world, fault)) struck[fault.kind] = (struck[fault.kind] ?? 0) + 1;
  }
  acknowledged = await load.stop();
  ({ admin } = world.nodes[0]);
  runs = [];
  for (const run of acknowledged.runs) {
    const ending = await admin.run(run.id, 'status verdict restarts failure { type subType reason }');
    runs.push({ ...run, ...ending, log: await admin.log(run.id, 'event data') });
  }
  if (ROUNDS === 1) return;
  const endings = {};
  for (const { status, failure } of runs)
    endings[failure?.subType ?? status] = (endings[failure?.subType ?? status] ?? 0) + 1;
  console.log({ struck, runs: runs.length, endings, entries: acknowledged.entries.length, refusals: world.refusals });
}, PATIENCE_MS);

afterAll(() => world.close());

describe('after a storm of faults under a mixed load', () => {
  it('each acknowledged entry is there once, in order', async () => {
    const texts = [];
    for (let after = '1', more = true; more;) {
      const fields = `log(first: 10000, after: "${after}") { nodes { text } pageInfo { hasNextPage endCursor } }`;
      const { nodes, pageInfo } = (await admin.run(acknowledged.reportId, fields)).log;
      texts.push(...nodes.map(({ text }) => text));
      ({ hasNextPage: more, endCursor: after } = pageInfo);
    }
    expect(texts).toEqual(acknowledged.entries);
  });

  it('each run was started once and has one ending, and some passed', async () => {
    expect((await admin.ask('{ runs { totalCount } }')).totalCount).toBe(runs.length + 1);
    expect(runs.filter(({ log }) => countOf(log, 'RunEnded') !== 1)).toEqual([]);
    expect(runs.filter(({ status, failure }) => status !== 'PASSED' && !failure)).toEqual([]);
    expect(runs.some(({ status }) => status === 'PASSED')).toBe(true);
  });

  it('no action was performed twice, by the count of the shop', () => {
    for (const { name, log } of runs) {
      const clicks = countOf(log, 'ActionRequested', ({ action }) => action.kind === 'click');
      expect({ name, extra: Math.max(world.paymentsOf(name) - clicks, 0) }).toEqual({ name, extra: 0 });
    }
  });

  it('no run passed that should have failed, or that never paid', () => {
    const passed = runs.filter(({ verdict }) => verdict === 'PASS');
    expect(passed.filter(({ name, mayPass }) => !mayPass || world.paymentsOf(name) === 0)).toEqual([]);
  });

  it('no fault was taken for a defect of ours, and a caller was only ever told to try again', () => {
    expect(runs.filter(({ failure }) => failure?.subType === 'internalError').map(({ failure }) => failure)).toEqual(
      [],
    );
    expect([...world.refusals].filter((refusal) => !refusal.endsWith('UNAVAILABLE'))).toEqual([]);
  });

  it(
    'the store verifies, and each run replays',
    async () => {
      const { code, json } = await world.deployment.cli(['verify', '--store', '--json']);
      expect({ code, json }).toMatchObject({ code: 0 });
      for (const { id } of runs)
        expect(await admin.ask(`{ runReplay(id: "${id}") { outcome difference { seq reason } } }`)).toEqual({
          outcome: 'MATCHES',
          difference: null,
        });
    },
    PATIENCE_MS,
  );
});
