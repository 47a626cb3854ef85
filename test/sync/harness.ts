import { advance } from '../../src/domain/orchestrator/advance.js';
import { evolve } from '../../src/domain/orchestrator/evolve.js';
import { next } from '../../src/domain/orchestrator/next.js';
import { planScript } from '../../src/domain/orchestrator/workflow-steps.js';
import { DEFAULT_RUN_LIMITS } from '../../src/domain/runs/run-limits.js';
import { workflowResult } from '../../src/domain/views/workflow-result.js';
import { scopeOf } from '../../src/domain/workflows/scope.js';
import { WorkflowTest } from '../../src/domain/workflows/workflow-test.js';
import { readWording } from '../../src/engines/direct/read-wording.js';
import { evaluate } from '../../src/workflows/expressions/evaluate.js';
import { LocatedYaml } from '../../src/workflows/files/located-yaml.js';
import { readTest, readWorkflow, testText } from '../../src/workflows/files/read-files.js';
import { planTests } from '../../src/workflows/planning/planner.js';

export const workflowOf = (source) =>
  readWorkflow(new LocatedYaml('flow.workflow.yaml', typeof source === 'string' ? source : JSON.stringify(source)));

/** Syncs `files`, which maps the ids of tests to their texts, and gives each test's action. */
export async function syncInto(files, source, helpers = {}) {
  const existing = new Map(Object.entries(files).map(([id, text]) => [id, readTest(new LocatedYaml(id, text))]));
  const planned = await planTests(workflowOf(source), existing, helpers);
  for (const { id, action, test } of planned.tests) if (/create|update/.test(action)) files[id] = testText(test);
  return { ...planned, actions: Object.fromEntries(planned.tests.map(({ id, action }) => [id, action])) };
}

const MODEL = { connection: 'local', provider: 'chat', model: 'any', price: null };
const USAGE = { input: 1, cacheRead: 0, cacheWrite: 0, cacheWriteLong: 0, output: 1 };

/**
 * A run from the real orchestrator, in memory. `world` answers the effects other than evaluation with the events that
 * happen, and `model` a question with a reply.
 */
export function runTest(workflow, given, { data = 'RECORDED', model, world, limits } = {}) {
  const script = { workflow, test: WorkflowTest.parse({ scenario: 'A test', ...given }) };
  const setup = {
    ...{ origin: 'OBSERVED', case: { title: 'A test' }, files: [], parameters: {}, changes: [], allowedOrigins: [] },
    workflow: { kind: 'WORKFLOW', name: workflow.name, test: 'test', data, usesDevice: false, outOfDate: false },
    script,
    steps: planScript(script),
    baseUrl: 'http://app.test/',
    limits: { ...DEFAULT_RUN_LIMITS, ...limits },
    pipeline: model ? { models: { execution: MODEL, orchestrator: MODEL, gate: MODEL } } : null,
  };
  const time = '2027-01-01T00:00:00.000Z';
  const events = [{ type: 'RunStarted', data: setup, time }];
  let state = evolve(null, events[0]);
  for (let happened = [{ type: 'RunClaimed', data: { step: null, epoch: 1 } }]; ;) {
    const more = advance(state, happened, time, readWording);
    events.push(...more);
    state = more.reduce(evolve, state);
    const effect = next(state);
    if (!effect) return { events, ...state.ending, result: events.reduce(workflowResult, null) };
    if (effect.effect === 'evaluate') {
      const scope = scopeOf(effect.input, effect.trace, effect.remembered);
      const evaluations = effect.expressions.map((expression) => evaluate(expression, scope));
      happened = [{ type: 'ExpressionsEvaluated', data: { step: effect.step, evaluations } }];
    } else if (effect.effect === 'askModel') {
      happened = [
        { type: 'ModelReplied', data: { ...effect.call, reply: model(effect.question), usage: USAGE, costUsd: null } },
      ];
    } else happened = world(effect, state);
  }
}
