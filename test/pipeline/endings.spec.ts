import { describe, expect, it } from '@jest/globals';
import Big from 'big.js';
import { clientOf } from '../support/deployment.js';
import { BLANK, doing, mutate, providersOr, SAVE, SAVE_STEP, TOGGLE_OFF, TOGGLE_ON, usePipeline } from './harness.js';

const world = usePipeline({ TESTIMONY_ALLOWED_HOSTS: '127.0.0.1' });

const forever = (action) => () => ({ actions: [action] });
const scrolling = forever({ kind: 'scroll', x: 600, y: 400, dy: 300 });
const onLongPage = ['Open /long', { action: 'Find the last line', expected: 'The page shows "Line 399"' }];
const judged = [{ action: 'Store the form somehow', expected: 'A confirmation appears' }];
const givesUp = { decision: 'fail', blame: 'agent', rationale: 'The agent is stuck.' };

const ENDINGS = [
  ['an agent claims success on a screen that shows otherwise', 'EXPECTED_FAILURE', null, { act: doing([BLANK]) }],
  [
    'the judge finds the outcome missing',
    'EXPECTED_FAILURE',
    null,
    { act: doing([SAVE]), judge: () => ({ finding: 'notMet' }) },
    judged,
  ],
  [
    'the planner blames the application',
    'EXPECTED_FAILURE',
    null,
    { act: () => ({ giveUp: 'No such form.' }), plan: () => ({ decision: 'fail', blame: 'application' }) },
  ],
  [
    'an agent claims a check that the judge does not confirm',
    'EXPECTED_FAILURE',
    null,
    { act: doing([SAVE]), judge: () => ({ finding: 'notMet' }) },
    ['Store it and verify the total', 'The page shows "Saved"'],
  ],
  ['the judge cannot tell', 'AI_COULD_NOT_COMPLETE', 'couldNotCheck', { act: doing([SAVE]) }, judged],
  ['the agent repeats one action', 'AI_COULD_NOT_COMPLETE', null, { act: forever(BLANK), plan: () => givesUp }],
  [
    'the agent goes back and forth',
    'AI_COULD_NOT_COMPLETE',
    null,
    { act: ({ turn }) => ({ actions: [turn % 2 ? TOGGLE_OFF : TOGGLE_ON] }), plan: () => givesUp },
  ],
  ['the model refuses', 'AI_COULD_NOT_COMPLETE', 'modelRefused', { act: () => ({ stop: 'refused' }) }],
  [
    'an unattended agent asks',
    'AI_COULD_NOT_COMPLETE',
    'operatorNeeded',
    { act: () => ({ ask: 'Which account?' }) },
    [SAVE_STEP],
    { attended: false },
  ],
  [
    'nobody answers the agent',
    'AI_COULD_NOT_COMPLETE',
    'operatorNeeded',
    { act: () => ({ ask: 'Which account?' }) },
    [SAVE_STEP],
    { limits: { maxWaitSeconds: 1 } },
  ],
  [
    'a step takes too many actions',
    'STEP_LIMIT_REACHED',
    'maxSteps',
    { act: scrolling },
    onLongPage,
    { limits: { maxSteps: 2 } },
  ],
  [
    'a run takes too many turns',
    'STEP_LIMIT_REACHED',
    'maxTotalTurns',
    { act: doing([SAVE]) },
    [SAVE_STEP],
    { limits: { maxTotalTurns: 1 } },
  ],
  [
    'the planner prompts again and again',
    'STEP_LIMIT_REACHED',
    'maxRepromptsPerTask',
    {
      act: doing(),
      gate: () => ({ escalate: true }),
      plan: () => ({ decision: 'promptAgain', message: 'Try again.' }),
    },
  ],
  ['the provider stays down', 'STEP_LIMIT_REACHED', 'maxSessionRestarts', { act: () => ({ http: { status: 503 } }) }],
  [
    'a run takes too long',
    'STEP_LIMIT_REACHED',
    'maxRunSeconds',
    { act: scrolling },
    onLongPage,
    { limits: { maxRunSeconds: 1 } },
  ],
  [
    'a run costs too much',
    'BUDGET_EXCEEDED',
    'maxRunCostUsd',
    { act: doing([SAVE]) },
    [SAVE_STEP],
    { limits: { maxRunCostUsd: '0.000001' } },
  ],
  [
    'a run takes too many tokens',
    'BUDGET_EXCEEDED',
    'maxRunTokens',
    { act: doing([SAVE]) },
    [SAVE_STEP],
    { limits: { maxRunTokens: 10 } },
  ],
  [
    'the provider rejects the request',
    'PLATFORM_ERROR',
    'providerRejected',
    { act: () => ({ http: { status: 400 } }) },
  ],
  [
    'the replies are cut short',
    'PLATFORM_ERROR',
    'unusableReply',
    { act: () => ({ actions: [SAVE], stop: 'truncated' }) },
  ],
  [
    'the judge answers rubbish',
    'PLATFORM_ERROR',
    'unusableReply',
    { act: doing([SAVE]), judge: () => ({ rubbish: 'content' }) },
    judged,
  ],
];

describe.each(providersOr('anthropic'))('with %s', (provider) => {
  it.each(ENDINGS.map((ending) => [ending[0], ending]))(
    'a run does not pass when %s',
    async (_, [, type, subType, ...run]) => {
      const { status, verdict, failure, of } = await world.run(provider, ...run);
      expect({ status, verdict, failure }).toEqual({
        status: type === 'EXPECTED_FAILURE' ? 'FAILED' : 'BROKEN',
        verdict: 'FAIL',
        failure: { type, subType, reason: expect.stringMatching(/^Step \d/), lookAtFirst: expect.any(String) },
      });
      expect(of('RunEnded')).toHaveLength(1);
    },
  );

  it('a precondition that the judge finds unmet skips the run, and one that it cannot check is a caveat', async () => {
    const content = { preconditions: ['The user has an account'] };
    const unmet = await world.run(provider, { judge: () => ({ finding: 'notMet' }) }, [SAVE_STEP], {}, content);
    expect(unmet).toMatchObject({
      status: 'SKIPPED',
      verdict: 'FAIL',
      failure: { type: 'OTHER', subType: 'preconditionNotMet' },
    });
    expect(await world.run(provider, { act: doing([SAVE]) }, [SAVE_STEP], {}, content)).toMatchObject({
      status: 'WARN',
      verdict: 'PASS',
    });
  });

  it('loops are found by the free rules, and scrolling that makes progress is left alone', async () => {
    const looping = await world.run(provider, { act: forever(BLANK), plan: () => givesUp });
    expect(looping.of('GateDecided')).toEqual([
      expect.objectContaining({ by: 'rules', escalate: true, rationale: expect.stringContaining('loop') }),
    ]);
    const scroll = [{ kind: 'scroll', x: 600, y: 400, dy: 300 }];
    const progressing = await world.run(provider, { act: doing(...Array(7).fill(scroll)) }, onLongPage);
    expect(progressing.status).toBe('PASSED');
    expect(progressing.of('PlannerDecided')).toEqual([]);
  });

  it('a 400 is sent once, and goes to the system error log', async () => {
    const run = await world.run(provider, { act: () => ({ http: { status: 400, message: 'Bad shape' } }) });
    expect(run.provider.requests).toHaveLength(1);
    const { nodes } = await world.admin.ask('{ systemErrors(first: 1) { nodes { code message runId } } }');
    expect(nodes).toEqual([{ code: 'providerRejected', message: expect.stringContaining('Bad shape'), runId: run.id }]);
  });

  it('nothing in a truncated reply is carried out', async () => {
    await world.run(provider, { act: () => ({ actions: [SAVE], stop: 'truncated' }) });
    expect(world.saves()).toBe(0);
  });

  it('concurrent runs overshoot the budget by one call each at most', async () => {
    const { adminToken } = await world.admin.ask(
      'mutation ($name: String!) { workspaceCreate(input: { name: $name, adminName: "Admin" }) { ... on NewWorkspace { adminToken } } }',
      { name: provider },
    );
    const admin = clientOf(world.server.url, adminToken);
    const { named } = await world.connect(provider, { act: scrolling }, admin);
    await mutate(admin, 'budgetSet', 'BudgetInput', { monthlyUsd: '0.05' });
    const ids = await Promise.all(
      [1, 2, 3].map(() => admin.start(onLongPage, { baseUrl: world.app.url, model: named, fresh: true })),
    );
    const runs = await Promise.all(
      ids.map((id) => admin.ended(id, 'verdict failure { type subType } log { nodes { modelCall { costUsd } } }')),
    );

    for (const run of runs)
      expect(run).toMatchObject({ verdict: 'FAIL', failure: { type: 'BUDGET_EXCEEDED', subType: 'workspaceBudget' } });
    const costs = runs.map(({ log }) => log.nodes.flatMap(({ modelCall }) => modelCall?.costUsd ?? []));
    const sum = (list) => list.reduce((total, cost) => total.plus(cost), Big(0));
    expect((await admin.ask('{ settings { spentThisMonthUsd } }')).spentThisMonthUsd).toBe(sum(costs.flat()).toFixed());
    expect(sum(costs.flat()).gte('0.05')).toBe(true);
    expect(sum(costs.flatMap((ofRun) => ofRun.slice(0, -1))).lt('0.05')).toBe(true);
  });
});
