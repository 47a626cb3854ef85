import { createHash } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it, jest } from '@jest/globals';
import fc from 'fast-check';
import { InProcessApi } from '../../src/features/app/in-process.js';
import { Config } from '../../src/features/platform/config.js';
import { removeFolder, temporaryRecord } from '../support/database.js';
import { CASES, interleaved, randomHistory, recorder } from './histories.js';
import * as naive from './naive-figures.js';

/** The clocks change: in Berlin, by half an hour on Lord Howe Island and at +13:45 on Chatham, and at midnight in Chile. */
const CHANGES = {
  '2025-10-26T01:00Z': ['Europe/Berlin', 'Asia/Kathmandu'],
  '2026-04-04T15:00Z': ['Australia/Lord_Howe', 'Pacific/Chatham'],
  '2026-09-06T04:00Z': ['America/Santiago', 'America/St_Johns'],
};
const MINUTE = 60_000;
const NOW = Date.parse('2026-09-08T00:00Z');
const iso = (time) => new Date(time).toISOString();

let record, api, history;

async function ask(query, variables = {}) {
  const { data, errors } = await api.request(query, variables);
  expect(errors).toBeUndefined();
  return data;
}
const refusalOf = async (query) => (await api.request(query, {})).errors[0];

beforeAll(async () => {
  record = await temporaryRecord();
  api = await InProcessApi.open(new Config({ TESTIMONY_DATA: record.dataDir }), record, undefined);
  history = recorder(record, (await ask('{ viewer { workspace { id } } }')).viewer.workspace.id);
});
afterAll(() => api.close().finally(() => removeFolder(record.dataDir)));

/** Asks for the fields that an example has. */
function selectionOf(...examples) {
  const known = examples.flat().filter((example) => example !== null);
  if (known[0] instanceof Set) return '{ count filter }';
  if (typeof known[0] !== 'object') return '';
  return `{ ${Object.keys(known[0]).map((name) => `${name} ${selectionOf(...known.map((example) => example[name]))}`)} }`;
}

/** Gives an answer's tallies their expected runs in `tallies`, and both sides a form that can be compared. */
function comparable(value, expected, tallies) {
  if (value instanceof Set) return value.size;
  if (typeof value === 'number') return Math.round(value * 1e9) + 0;
  if (value === null || typeof value !== 'object') return value;
  if ('count' in value) return (tallies.push({ ...value, ids: expected }), value.count);
  const entries = Object.entries(value).map(([name, part]) => [name, comparable(part, expected?.[name], tallies)]);
  return Array.isArray(value) ? entries.map(([, part]) => part) : Object.fromEntries(entries);
}

function expectFigures(answer, expected) {
  const tallies = [];
  expect(comparable(answer, expected, tallies)).toEqual(comparable(expected));
  return tallies;
}

const drilled = new Set();

async function expectDrillDowns(tallies) {
  const fresh = tallies.filter(({ filter }) => {
    const key = JSON.stringify([filter, history.recorded.length]);
    return !drilled.has(key) && drilled.add(key);
  });
  const query = 'query ($filter: RunFilter) { runs(filter: $filter, first: 500) { nodes { id } } }';
  for (const { filter, ids } of fresh) {
    const { nodes } = (await ask(query, { filter })).runs;
    expect({ filter, ids: nodes.map(({ id }) => id).sort() }).toEqual({ filter, ids: [...ids].sort() });
  }
}

async function check({ filter, timeZone, bucket, drill }) {
  const all = naive.runsIn(history.recorded);
  const runs = naive.meeting(all, filter);
  const [ofRuns, ofEfficacy] = [naive.runFigures, naive.efficacyFigures].map((figures) => selectionOf(figures(all)));
  const args = '(filter: $filter, timeZone: $timeZone, bucket: $bucket)';
  const { dashboard, aiEfficacy } = await ask(
    `query ($filter: FigureFilter, $timeZone: String!, $bucket: BucketSize) {
      dashboard ${args} {
        total ${ofRuns} series { label from to figures ${ofRuns} }
        backlog ${selectionOf(naive.backlog(all, NOW))} flakyCases { caseId title flips { count filter } }
      }
      aiEfficacy ${args} {
        total ${ofEfficacy} series { label from to figures ${ofEfficacy} }
        byModel { model figures ${ofEfficacy} } byPromptVersion { model promptVersion figures ${ofEfficacy} }
      }
    }`,
    { filter, timeZone, bucket },
  );
  const labelOf = (time) => naive.labelOf(time, timeZone, bucket);
  const labels = dashboard.series.map(({ label }) => label);
  expect(new Set(labels).size).toBe(labels.length);
  expect(labels).toEqual(expect.arrayContaining(runs.map(({ start }) => labelOf(start.time))));
  const seriesOf = (figures) =>
    dashboard.series.map(({ to }, index) => {
      const from = dashboard.series[index - 1]?.to ?? filter.from ?? dashboard.series[0].from;
      const label = labelOf(Date.parse(to) - 1);
      expect(labelOf(from)).toBe(label);
      return { label, from, to, figures: figures(runs.filter(({ start }) => labelOf(start.time) === label)) };
    });
  const models = [...new Set(runs.flatMap(({ model }) => model ?? []))].sort();
  const tallies = expectFigures(
    { dashboard, aiEfficacy },
    {
      dashboard: {
        total: naive.runFigures(runs),
        series: seriesOf(naive.runFigures),
        backlog: naive.backlog(runs, NOW),
        flakyCases: naive.flakyCases(runs),
      },
      aiEfficacy: {
        total: naive.efficacyFigures(runs),
        series: seriesOf(naive.efficacyFigures),
        byModel: models.map((model) => ({ model, figures: naive.efficacyFigures(naive.meeting(runs, { model })) })),
        byPromptVersion: models.flatMap((model) =>
          [0, 1].flatMap((version) => {
            const own = runs.filter((run) => run.model === model && run.pipeline.knowledgeVersion === version);
            const promptVersion = `${aiEfficacy.byPromptVersion[0].promptVersion.slice(0, 8)}.${version}`;
            return own.length > 0 ? { model, promptVersion, figures: naive.efficacyFigures(own) } : [];
          }),
        ),
      },
    },
  );
  const every = drill === undefined ? 1 : Math.ceil(tallies.length / 40);
  await expectDrillDowns(tallies.filter((_, index) => index % every === (drill ?? 0) % every));
}

function questionsAbout(change) {
  const instant = (sign) =>
    fc
      .tuple(fc.integer({ min: 1, max: 100 }), fc.constantFrom(0, 0, 1, -7 * MINUTE))
      .map(([quarters, ragged]) => iso(Date.parse(change) + sign * quarters * 15 * MINUTE + ragged));
  const condition = fc.constantFrom(
    ...[{}, {}, { tag: 'pay' }, { model: 'large' }, { origin: 'OBSERVED' }, { environment: 'staging' }],
    ...[
      { caseId: CASES[2].id },
      { change: 'CHG1' },
      { build: 'b1' },
      { tag: 'smoke', model: 'small' },
      { environment: 'staging', tag: 'pay', model: 'large' },
      { origin: 'OBSERVED', tag: 'pay' },
      { worker: 'lab' },
      { worker: 'vm', tag: 'smoke' },
      { worker: 'vm', build: 'b1' },
    ],
  );
  return fc.record({
    filter: fc.tuple(instant(-1), instant(1), condition).map(([from, to, more]) => ({ from, to, ...more })),
    timeZone: fc.constantFrom(...CHANGES[change]),
    bucket: fc.constantFrom('DAY', 'DAY', 'HOUR', 'WEEK'),
    drill: fc.nat(),
  });
}

async function atNow(work) {
  const clock = jest.spyOn(Date, 'now').mockReturnValue(NOW + 5 * MINUTE);
  await work().finally(() => clock.mockRestore());
}

const checkAround = (change, numRuns) =>
  atNow(() => fc.assert(fc.asyncProperty(questionsAbout(change), check), { numRuns, endOnFailure: true }));

describe('every figure equals a naive count from the events, and the runs of its drill-down', () => {
  it('with no runs, when every rate is null', async () => {
    const { dashboard, aiEfficacy } = await ask(`{
      dashboard { total { runs { count } costUsd ai { passRate { value interval { low } } } } budget { limitUsd spentUsd used } }
      aiEfficacy { total { kappa falsePassRate { value } } byModel { model } }
    }`);
    expect(dashboard).toEqual({
      total: { runs: { count: 0 }, costUsd: '0', ai: { passRate: { value: null, interval: null } } },
      budget: { limitUsd: null, spentUsd: '0', used: null },
    });
    expect(aiEfficacy).toEqual({ total: { kappa: null, falsePassRate: { value: null } }, byModel: [] });
  });

  it.each(Object.keys(CHANGES))('while a history grows across the clock change of %s', async (change) => {
    const stretches = interleaved(randomHistory(change, Date.parse(change), 80));
    for (const [index, stretch] of stretches.entries()) {
      await history.append(stretch);
      if (index % 20 === 0) await ask('{ runChangesCursor }');
      if (index === Math.floor(stretches.length / 2)) await checkAround(change, 2);
    }
    await checkAround(change, 8);
  });

  it('over all time', () => atNow(() => check({ filter: {}, timeZone: 'Pacific/Chatham', bucket: 'MONTH', drill: 0 })));

  it('for each figure of a whole history', () =>
    atNow(() => {
      const filter = { from: '2026-04-01T00:00:00.000Z', to: '2026-04-30T00:00:00.000Z' };
      return check({ filter, timeZone: 'UTC', bucket: 'MONTH' });
    }));

  it('after a rebuild, which gives the same rows', async () => {
    const tables = ['runs_v1', 'run_sums_v1', 'run_precedents_v1', 'decisions_v1'];
    const rows = () =>
      Promise.all(
        tables.map(async (name) => (await record.pool.query(`select t::text from ${name} t order by 1`)).rows),
      );
    await ask('{ decisionHistory { totalCount } }');
    expect((await ask('{ storeVerification { problems } }')).storeVerification.problems).toEqual([]);
    const before = await rows();
    await record.pool.query('delete from run_sums_v1');
    await ask('mutation { projectionsRebuild { __typename } }');
    expect(await rows()).toEqual(before);
    drilled.clear();
    for (const change of Object.keys(CHANGES)) await checkAround(change, 3);
  });

  it('in histories that hold every case worth counting', () => {
    const runs = naive.runsIn(history.recorded);
    const { kappa, ...efficacy } = naive.efficacyFigures(runs);
    const { unpriced, reported } = naive.runFigures(runs);
    const counts = comparable({ efficacy, unpriced, reported, flaky: naive.flakyCases(runs).length });
    expect(JSON.stringify(counts)).not.toMatch(/:0\b/);
    expect(runs.filter(({ ending }) => !ending).length).toBeGreaterThan(0);
  });
});

describe('findings', () => {
  it('are counted as the runs show them, and filter the runs', async () => {
    const { dashboard, runs } = await ask(`{
      dashboard { total { withFindings { count } findings { kind runs { count } } } }
      runs(first: 500, filter: { figure: "ended" }) { nodes { findings { kind } } }
    }`);
    const kinds = runs.nodes.map(({ findings }) => findings.map(({ kind }) => kind)).filter(({ length }) => length);
    expect(dashboard.total.withFindings.count).toBe(kinds.length);
    expect(kinds.length).toBeGreaterThan(0);
    for (const { kind, runs: tally } of dashboard.total.findings) {
      const listed = (await ask(`{ runs(filter: { finding: ${kind} }) { totalCount } }`)).runs.totalCount;
      const { length } = kinds.filter((own) => own.includes(kind));
      expect([kind, tally.count, listed]).toEqual([kind, length, length]);
    }
  });

  it('put the riskiest runs first in the review queue, and among equals the oldest', async () => {
    const queue = [];
    for (let after = null, more = true; more;) {
      const { reviewQueue } = await ask(
        'query ($after: String) { reviewQueue(first: 7, after: $after) { nodes { id risk startedAt } pageInfo { hasNextPage endCursor } } }',
        { after },
      );
      queue.push(...reviewQueue.nodes);
      ({ endCursor: after, hasNextPage: more } = reviewQueue.pageInfo);
    }
    expect(queue).toEqual(queue.toSorted((a, b) => b.risk - a.risk || a.startedAt.localeCompare(b.startedAt)));
    expect(queue[0].risk).toBeGreaterThan(queue.at(-1).risk);
    const waiting = naive.backlog(naive.runsIn(history.recorded), NOW).runs;
    expect(queue.map(({ id }) => id).sort()).toEqual([...waiting].sort());
  });
});

describe('an audit sample', () => {
  it('is the runs with the lowest hashes under its seed, which anyone can work out again', async () => {
    const filter = { from: '2026-01-01T00:00:00.000Z', to: '2026-07-01T00:00:00.000Z' };
    const ids = naive.meeting(naive.runsIn(history.recorded), filter).map(({ id }) => id);
    for (const seed of ['Q2 audit', 'Prüfung \\ \0']) {
      const hashOf = (id) => createHash('sha256').update(`${seed}:${id}`).digest('hex');
      const { auditSample } = await ask(
        'query ($seed: String!, $filter: RunFilter!) { auditSample(seed: $seed, first: 10, filter: $filter) { population { count } runs { id } } }',
        { seed, filter },
      );
      const drawn = ids.toSorted((a, b) => (hashOf(a) < hashOf(b) ? -1 : 1)).slice(0, 10);
      expect(auditSample).toEqual({ population: { count: ids.length }, runs: drawn.map((id) => ({ id })) });
    }
  });
});

describe('a question that cannot be answered', () => {
  it.each([
    ['timeZone: "Mars/Olympus"', 'INVALID_INPUT', /not a time zone/],
    ['filter: { from: "2026-02-01T00:00:00Z", to: "2026-01-01T00:00:00Z" }', 'INVALID_INPUT', /end after it starts/],
    ['filter: { from: "0001-01-01T00:00:00Z" }, bucket: HOUR', 'TOO_LARGE', /over 1000 buckets/],
    ['filter: { caseId: "nonsense" }', 'NOT_FOUND', /no case/],
  ])('is refused with its cause: %s', async (args, code, message) => {
    expect(await refusalOf(`{ dashboard(${args}) { series { label } } }`)).toMatchObject({
      extensions: { code },
      message: expect.stringMatching(message),
    });
  });
});
