import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { describeBranch } from '../../src/domain/workflows/branches.js';
import { newDeployment } from '../support/deployment.js';
import { randomWorkflow } from '../sync/random-workflows.js';

let deployment, server;

beforeAll(async () => {
  deployment = await newDeployment();
  server = await deployment.serve();
});

afterAll(() => deployment.close());

it.each([
  [1, 100, 21],
  [2, 100, 21],
  [3, 100, 21],
])(
  'takes each branch that the plan of a random workflow covers, as the logs show (seed %i, %i nodes)',
  async (seed, size, branches) => {
    const file = await deployment.write(
      `${seed}.workflow.yaml`,
      JSON.stringify(randomWorkflow(seed, { size, branches, exits: 0 })),
    );
    // No test here has a step, so none may open a browser.
    const env = { TESTIMONY_BROWSER: '/no/browser' };
    const { json } = await deployment.cli(['sync', file, '--parallel', '2', '--json'], { env });
    expect(new Set(json.runs.map(({ status }) => status))).toEqual(new Set(['PASSED']));
    const taken = new Set();
    for (const { id } of json.runs) {
      for (const { event, data } of await server.admin.log(id, 'event data'))
        if (event === 'BranchTaken') taken.add(describeBranch(data));
    }
    expect(taken.size).toBe(json.plans[0].coveredBranches);
    expect(json.unreachable.filter((branch) => taken.has(describeBranch(branch)))).toEqual([]);
  },
  600_000,
);

it('plans a workflow of 1,000 nodes, and a second sync finds it covered', async () => {
  const file = await deployment.write(
    'large.workflow.yaml',
    JSON.stringify(randomWorkflow(4, { size: 1000, branches: 210, exits: 0 })),
  );
  const [{ coveredBranches, branches }] = (await deployment.cli(['sync', file, '--no-run', '--json'])).json.plans;
  expect(coveredBranches / branches).toBeGreaterThan(0.9);
  const { scenarios } = (await deployment.cli(['sync', file, '--preview', '--json'])).json;
  expect(new Set(scenarios.map(({ action }) => action))).toEqual(new Set(['covered']));
}, 600_000);
