import { describe, expect, it } from '@jest/globals';
import { describeBranch } from '../../src/domain/workflows/branches.js';
import { pathTakenBy } from '../../src/workflows/planning/dry-run.js';
import { Graph } from '../../src/workflows/solving/graph.js';
import { runTest, syncInto, workflowOf } from './harness.js';
import { CATEGORIES, randomWorkflow } from './random-workflows.js';

const FLOW = `name: flow
inputs: { amount: number, category: [travel, meals] }
start: policy
nodes:
  policy: { http: { get: "/policy/{{input.category}}" }, next: route }
  route:
    branch:
      - { when: input.amount > policy.limit, next: approve }
      - { when: input.amount < 10, next: petty }
      - { else: pay }
  approve: { human: "Approve {{input.amount}}?", next: pay }
  petty: { human: Take it from the tin }
  pay: { wait: 1d }`;
const ALL_COVERED = { 'route-approve': 'covered', 'route-pay': 'covered', 'route-petty': 'covered' };

async function synced(source = FLOW, helpers = {}) {
  const files = {};
  await syncInto(files, source, helpers);
  return files;
}
const edit = (files, id, change) =>
  (files[id] = JSON.stringify({ ...JSON.parse(files[id]), ...change(JSON.parse(files[id])) }));
const branchesIn = ({ events }) =>
  events.filter(({ type }) => type === 'BranchTaken').map(({ data }) => describeBranch(data));

describe('a sync after a change', () => {
  it.each([
    [
      'a comment and the order of members',
      (text) =>
        `# New\n${text.replace('{ when: input.amount < 10, next: petty }', '{ next: petty, when: input.amount < 10 }')}`,
      {},
    ],
    ["a branch's condition", (text) => text.replace('< 10', '< 5'), { 'route-petty': 'update' }],
    [
      "a branch's target",
      (text) => text.replace('10, next: petty', '10, next: note').concat('\n  note: { wait: 1s, next: petty }'),
      { 'route-petty': 'update' },
    ],
    ['a node on one path', (text) => text.replace('Approve', 'Allow'), { 'route-approve': 'update' }],
    ['a node on two', (text) => text.replace('1d', '2d'), { 'route-approve': 'update', 'route-pay': 'update' }],
    [
      'a condition that takes over the input of another test',
      (text) => text.replace('< 10', '< 200'),
      { 'route-petty': 'update', 'route-pay': 'update' },
    ],
    [
      'a new branch',
      (text) => text.replace('- { else', '- { when: input.amount == 42 }\n      - { else'),
      { 'route-end': 'create' },
    ],
    ['a removed branch', (text) => text.replace(/.*< 10.*\n/, ''), { 'route-petty': 'review' }],
    [
      'a removed branch, and its node that the other tests rule out',
      (text) => text.replace(/.*petty.*\n/g, ''),
      { 'route-petty': 'review', 'route-approve': 'update', 'route-pay': 'update' },
    ],
    [
      'the name of a node that the other tests rule out',
      (text) => text.replaceAll('petty', 'tin'),
      { 'route-petty': 'update', 'route-approve': 'update', 'route-pay': 'update' },
    ],
    [
      'a branch that can no longer be taken',
      (text) => text.replace('< 10', '< 10 && input.amount > 10'),
      { 'route-petty': 'review' },
    ],
  ])('to %s touches only its own tests, and then settles', async (_what, change, expected) => {
    const files = await synced();
    const before = { ...files };
    expect((await syncInto(files, change(FLOW))).actions).toEqual({ ...ALL_COVERED, ...expected });
    const written = Object.keys(expected).filter((id) => expected[id] !== 'review');
    expect(
      Object.keys(files)
        .filter((id) => files[id] !== before[id])
        .sort(),
    ).toEqual(written.sort());
    expect(Object.values((await syncInto(files, change(FLOW))).actions).join()).not.toMatch(/create|update/);
  });

  it('does not pass the test of a removed branch on to another with the same target', async () => {
    const twice = FLOW.replace('10, next: petty', '10, next: approve');
    const { actions } = await syncInto(await synced(twice), twice.replace(/.*< 10.*\n/, ''));
    expect(actions).toMatchObject({ 'route-approve': 'covered', 'route-approve-2': 'review' });
  });

  it("keeps a person's title, checks and rubric, and does not bring back what they took out", async () => {
    const files = await synced();
    edit(files, 'route-approve', ({ checks }) => ({
      scenario: 'Mine',
      checks: [checks[1], 'input.amount > 0'],
      rubric: ['It is polite'],
    }));
    for (const word of ['Allow', 'Grant']) {
      await syncInto(files, FLOW.replace('Approve', word));
      const checks = [`run.sent.approve == "${word} 100?"`, 'input.amount > 0'];
      expect(JSON.parse(files['route-approve'])).toMatchObject({ scenario: 'Mine', checks, rubric: ['It is polite'] });
    }
  });

  it("lets a person's own test cover nothing, and gives its name to no other", async () => {
    const files = await synced();
    edit(files, 'route-petty', () => ({ keep: true }));
    expect((await syncInto(files, FLOW)).actions).toEqual({
      ...ALL_COVERED,
      'route-petty': 'keep',
      'route-petty-2': 'create',
    });
  });
});

describe('recorded data', () => {
  const capture = async (_node, _visit, { url }) => ({
    request: `GET ${url}`,
    status: 200,
    body: { limit: url.endsWith('meals') ? 50 : 500 },
  });
  const withArms = (arms) => FLOW.replace('- { when: input.amount > p', `${arms}\n      - { when: input.amount > p`);

  it('has inputs solved around it, and outlasts an update', async () => {
    const files = await synced(FLOW, { capture });
    const real = { policy: [{ request: 'GET /policy/travel', status: 200, body: { limit: 500 } }] };
    expect(JSON.parse(files['route-approve'])).toMatchObject({ input: { amount: 501 }, data: real });
    expect((await syncInto(files, FLOW, { capture })).actions).toEqual(ALL_COVERED);
    await syncInto(files, FLOW.replace('> policy.limit', '> policy.limit * 2'));
    expect(JSON.parse(files['route-approve'])).toMatchObject({ input: { amount: 1001 } });
    expect(JSON.parse(files['route-approve']).data).toEqual(real);
  });

  it("is sought among an input's choices, and is made up only where none of them serves", async () => {
    const files = await synced(
      withArms('- { when: policy.limit < 0, next: petty }\n      - { when: policy.limit < 99 }'),
      { capture },
    );
    expect(JSON.parse(files['route-end']).data.policy).toEqual([await capture('', 1, { url: '/policy/meals' })]);
    expect(JSON.parse(files['route-petty']).data.policy).toMatchObject([{ madeUp: true }]);
  });
});

const deciding = (when) => ({
  name: 'flow',
  inputs: { n: 'number', i: 'integer', s: 'string', b: 'boolean', l: 'list', kind: ['x', 'y'] },
  start: 'data',
  nodes: {
    data: { http: { get: '/data', accept: [404] }, next: 'ask' },
    ask: { human: 'Well?', next: 'sort' },
    sort: { llm: 'Sort it', choices: ['low', 'high'], example: 'low', next: 'route' },
    route: { branch: [{ when, next: 'yes' }] },
    yes: { wait: '1s' },
  },
});

describe('the solver', () => {
  it.each([
    'input.n > 0.1 && input.n < 0.2',
    'input.n * 1.2 + 5 > data.limit && data.limit == 1000',
    'input.n + input.i > 1000 && input.n < 700 && input.i < 400',
    'input.i == input.n * 3 && input.n > 500',
    'input.i % 7 == 3 && input.i > 1000',
    'input.i < -5 || input.b && input.kind == "y"',
    'input.kind in ["y"] && !input.b',
    'input.s.startsWith("EU-") && input.s.endsWith(".pdf")',
    'size(input.s) > 40',
    'input.s == data.owner.name && input.s != "example"',
    '"urgent" in input.l && size(input.l) > 2',
    'data.items.exists(item, item.price > 100)',
    'size(data.items) == 0',
    'data.items[1].name == "b"',
    'has(data.error) && data.error.code == 5',
    '!has(data.error)',
    'data.manager == null',
    'input.n > data.limits[input.kind]',
    'int(data.count) >= 3',
    '(input.b ? input.n : 0.0) > 300',
    'run.status.data == 404',
    'ask.approved',
    'ask == "No"',
    'sort == "high"',
  ])('reaches both sides of %s', async (when) => {
    const { tests, unreachable } = await syncInto({}, deciding(when));
    expect(unreachable).toEqual([]);
    const runs = tests.map(({ test }) => runTest(workflowOf(deciding(when)), test));
    expect(runs.map(({ verdict }) => verdict)).toEqual(['PASS', 'PASS']);
    expect(runs.map(({ result }) => result.path.includes('yes')).sort()).toEqual([false, true]);
  });

  it.each([
    ['AB-1234', []],
    ['wrong', [{ branch: { next: 'yes' } }]],
  ])("takes a model's proposal of %s only if the condition then holds", async (proposal, unreachable) => {
    const propose = async () => ({ 'input.s': proposal });
    expect(await syncInto({}, deciding('input.s.matches("^[A-Z]{2}-[0-9]{4}$")'), { propose })).toMatchObject({
      unreachable,
    });
  });

  it('reports a contradiction, and asks no model about it', async () => {
    const propose = () => Promise.reject(new Error('Asked'));
    const { unreachable } = await syncInto({}, deciding('input.i > 5 && input.i < 6'), { propose });
    expect(unreachable).toMatchObject([{ reason: expect.stringMatching(/input.i > 5/) }]);
  });

  it('scripts each visit of a loop, so that it ends early or runs out', async () => {
    const nodes = {
      poll: { http: { get: '/job?try={{run.visits.poll}}' }, next: 'again' },
      again: { loop: 'poll', max: 3, while: '!poll.ready', next: 'route' },
      route: { branch: [{ when: 'run.visits.poll == 2' }, { when: '!poll.ready' }] },
    };
    const source = { name: 'flow', start: 'poll', nodes };
    const runs = (await syncInto({}, source)).tests.map(({ test }) => runTest(workflowOf(source), test));
    expect(runs.map(({ status }) => status)).toEqual(['PASSED', 'PASSED', 'PASSED']);
    expect(runs.map(({ result }) => result.path.filter((node) => node === 'poll').length)).toEqual(
      expect.arrayContaining([2, 4]),
    );
  });
});

describe('over random workflows', () => {
  const range = (length) => Array.from({ length }, (_, at) => at);
  const MOST = 6;
  const everyInput = range(MOST + 1).flatMap((a) =>
    range(MOST + 1).flatMap((b) =>
      CATEGORIES.flatMap((category) => [true, false].map((urgent) => ({ a, b, category, urgent }))),
    ),
  );

  it("the runs' logs show every branch that any input reaches, and the plan reports all others", async () => {
    let reported = 0;
    for (const seed of range(25)) {
      const source = randomWorkflow(seed, { size: 20, branches: 8, most: MOST, data: false });
      const workflow = workflowOf(source);
      const graph = new Graph(workflow);
      const reachable = everyInput.flatMap((input) => pathTakenBy(graph, { input, data: {}, replies: {} }).branches);
      const { tests, branches, unreachable } = await syncInto({}, source);
      const runs = tests.map(({ test }) => runTest(workflow, test));
      expect([seed, runs.filter(({ status }) => status !== 'PASSED')]).toEqual([seed, []]);
      expect([seed, new Set(runs.flatMap(branchesIn))]).toEqual([seed, new Set(reachable.map(describeBranch))]);
      expect(unreachable).toHaveLength(branches.length - new Set(reachable).size);
      reported += unreachable.length;
    }
    expect(reported).toBeGreaterThan(10);
  });

  it('100 nodes with 21 that branch need few tests, which pass, and a second sync writes none', async () => {
    for (const seed of range(3)) {
      const [files, source] = [{}, randomWorkflow(seed, { size: 100, branches: 21 })];
      const { tests, branches, unreachable } = await syncInto(files, source);
      const runs = tests.map(({ test }) => runTest(workflowOf(source), test));
      expect(new Set(runs.map(({ status }) => status))).toEqual(new Set(['PASSED']));
      expect(new Set(runs.flatMap(branchesIn)).size).toBe(branches.length - unreachable.length);
      expect(tests.length).toBeLessThan(15);
      expect(new Set(Object.values((await syncInto(files, source)).actions))).toEqual(new Set(['covered']));
    }
  });
});
