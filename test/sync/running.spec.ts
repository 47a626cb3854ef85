import { describe, expect, it } from '@jest/globals';
import { pause, resume, stop } from '../../src/domain/orchestrator/steering.js';
import { summarise } from '../../src/domain/views/run-summary.js';
import { runTest, workflowOf } from './harness.js';

const FLOW = workflowOf(`name: flow
inputs: { amount: number }
start: policy
nodes:
  policy: { http: { get: /policy }, next: route }
  route: { branch: [{ when: input.amount > policy.limit, next: approve }, { else: summary }] }
  approve: { human: "Approve {{input.amount}} for {{policy.owner}}?", next: summary }
  summary: { llm: "Sum up {{input.amount}}", next: pay }
  pay: { http: { post: /pay, body: { amount: "{{input.amount}}" } } }`);
const policy = (body, more = {}) => ({ data: { policy: [{ body, ...more }], pay: [{ body: {} }] } });
const GOOD = {
  input: { amount: 900 },
  ...policy({ limit: 500, owner: 'Finance' }),
  replies: { approve: ['Yes'], summary: ['Fine'] },
  mustRun: ['approve'],
  checks: ['run.sent.pay.body.amount == 900'],
};
const ASKING = { ...GOOD, replies: { approve: ['Yes'] } };
const judging = (findings) => ({
  model: ({ purpose, criterion }) =>
    purpose === 'write'
      ? { kind: 'text', text: 'A claim of 900' }
      : { kind: 'judgement', finding: findings[criterion], actual: 'Seen.', rationale: 'So.' },
});
const ofType = ({ events }, wanted) => events.filter(({ type }) => type === wanted).map(({ data }) => data);

describe("a run of a workflow's test", () => {
  it('passes along its path, and counts only the nodes that it visits', () => {
    const run = runTest(FLOW, { ...GOOD, input: { amount: 900 }, ...policy({ limit: 1000 }), mustRun: ['pay'] });
    expect([run.status, run.result.path]).toEqual(['PASSED', ['policy', 'route', 'summary', 'pay']]);
    const { counters } = run.events.reduce((summary, event) => summarise(summary, { ...event, stream: 'run-1' }), null);
    expect(counters).toMatchObject({ total: 6, passed: 6, skipped: 0, remaining: 0 });
  });

  it.each([
    ['missing data', { data: {} }, 'BROKEN', 'missingData', 'TEST'],
    ['data for another request', policy({ limit: 1 }, { request: 'GET /other' }), 'BROKEN', 'missingData', 'TEST'],
    ['a missing reply', { replies: {} }, 'BROKEN', 'missingReply', 'TEST'],
    ['an input of another type', { input: { amount: '900' } }, 'BROKEN', 'badInput', 'TEST'],
    ['a misspelt node', { mustNotRun: ['aprove'] }, 'BROKEN', 'unknownNode', 'TEST'],
    ['a check that errs', { checks: ['policy.none == 1'] }, 'BROKEN', 'checkError', 'TEST'],
    ['a check that is no condition', { checks: ['policy.limit'] }, 'BROKEN', 'checkError', 'TEST'],
    ['a condition that errs', policy({}), 'BROKEN', 'conditionError', 'WORKFLOW'],
    ['a template that errs', policy({ limit: 1 }), 'BROKEN', 'templateError', 'WORKFLOW'],
    ['a refused request', policy({}, { status: 500 }), 'FAILED', 'requestRefused', 'WORKFLOW'],
    ['a node that must run and does not', policy({ limit: 1000 }), 'FAILED', 'wrongPath', 'WORKFLOW'],
    ['a node that must not run', { mustNotRun: ['pay'] }, 'FAILED', 'wrongPath', 'WORKFLOW'],
    [
      'another branch',
      { branches: [{ node: 'route', when: 'else', next: 'summary' }] },
      'FAILED',
      'wrongPath',
      'WORKFLOW',
    ],
    ['a check that does not hold', { checks: ['true', 'summary == "Other"'] }, 'FAILED', 'checkFailed', 'WORKFLOW'],
    ['no model for an llm node', ASKING, 'BROKEN', 'needsModel', 'SETUP'],
    ['no judge for its rubric', { rubric: ['It is fine'] }, 'BROKEN', 'needsJudge', 'JUDGE'],
    ['nothing to check', { mustRun: [], checks: [] }, 'BROKEN', 'nothingChecked', 'WORKFLOW'],
  ])('does not pass with %s, and says what looks wrong', (_what, change, status, subType, suspect) => {
    expect(runTest(FLOW, { ...GOOD, ...change })).toMatchObject({
      status,
      verdict: 'FAIL',
      failure: { subType },
      result: { diagnosis: { suspect } },
    });
  });

  it('does not count as checked a path that could not have been another', () => {
    const straight = workflowOf({ name: 'flow', start: 'only', nodes: { only: { wait: '1d' } } });
    expect(runTest(straight, { mustRun: ['only'] }).failure.subType).toBe('nothingChecked');
  });

  it("passes only with a warning on a node's example", () => {
    const nodes = { ...FLOW.nodes, summary: { ...FLOW.nodes.summary, example: 'Short' } };
    expect(runTest({ ...FLOW, nodes }, ASKING)).toMatchObject({
      status: 'WARN',
      caveats: [expect.stringMatching(/no model/)],
    });
  });

  it('is held to the limits of any run', () => {
    const run = runTest(FLOW, { ...ASKING, rubric: ['a'] }, { ...judging({ a: 'met' }), limits: { maxRunTokens: 1 } });
    expect(run.failure).toMatchObject({ type: 'BUDGET_EXCEEDED' });
  });
});

describe('a rubric', () => {
  it.each([
    [{ a: 'met', b: 'met' }, 'PASSED', false],
    [{ a: 'notMet', b: 'cannotTell' }, 'FAILED', false],
    [{ a: 'cannotTell', b: 'met' }, 'BROKEN', true],
  ])('is scored item by item (%j)', (findings, status, needsJudge) => {
    const run = runTest(FLOW, { ...ASKING, rubric: ['a', 'b'] }, judging(findings));
    expect(run).toMatchObject({
      status,
      result: { needsJudge, scores: Object.values(findings).map((finding) => ({ finding })) },
    });
  });

  it('is not scored after an exact check has failed', () => {
    const run = runTest(FLOW, { ...ASKING, checks: ['false'], rubric: ['a'] }, judging({ a: 'met' }));
    expect([run.status, run.result.scores, run.result.needsJudge]).toEqual(['FAILED', [], false]);
  });
});

describe('live requests', () => {
  const answer = ({ step }) => ({
    type: 'RequestAnswered',
    data: { step, outcome: { status: 200, body: { limit: 600, owner: 'Finance' } } },
  });
  /** `meanwhile` happens once, while the request that writes is under way. */
  function withWrites(meanwhile) {
    const sent = [];
    const world = (effect, state) => {
      if (effect.effect === 'wait') return resume(state);
      sent.push(effect.request.method);
      return effect.request.method === 'POST' ? meanwhile(state, answer(effect)) : [answer(effect)];
    };
    return { ...runTest(FLOW, GOOD, { data: 'LIVE_WITH_WRITES', world }), sent };
  }

  it('leave out those that write, and list what differs', () => {
    const run = runTest(FLOW, GOOD, { data: 'LIVE', world: (effect) => [answer(effect)] });
    expect(ofType(run, 'RequestOrdered').map(({ request }) => request.method)).toEqual(['GET']);
    expect([run.status, run.result.differences]).toEqual(['PASSED', ['policy.limit was 500, and is now 600']]);
  });

  it.each([
    ['a pause', (state, answered) => [...pause(state), answered], 'PASSED'],
    ['a stop', (state, answered) => [...stop(state), answered], 'BROKEN'],
    ['a crash', () => [{ type: 'RunClaimed', data: { step: 'node-pay', epoch: 2 } }], 'BROKEN'],
    [
      'a restart from the setup',
      (_state, answered) => [
        answered,
        { type: 'DeviceLost', data: { step: 'node-pay', message: 'Gone.', beforeAction: true } },
      ],
      'BROKEN',
    ],
  ])('send one that writes only once, also across %s', (_what, meanwhile, status) => {
    const run = withWrites(meanwhile);
    expect([run.status, run.sent.filter((method) => method === 'POST')]).toEqual([status, ['POST']]);
  });
});
