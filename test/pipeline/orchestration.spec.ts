import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import Big from 'big.js';
import { startProvider } from '../stand-ins/provider.js';
import { newDeployment, servePages } from '../support/deployment.js';
import { BLANK, doing, mutate, PROVIDERS, providersOr, SAVE, SAVE_STEP, TOGGLE_ON, usePipeline } from './harness.js';

const world = usePipeline();
const met = () => ({ finding: 'met', actual: 'The page says Saved.' });
const total = (items) => items.reduce((sum, { costUsd }) => sum.plus(costUsd), Big(0)).toFixed();

describe.each([...PROVIDERS, 'chat'])('with %s', (provider) => {
  it('the direct engine takes what it understands and the model the rest, and the record says which', async () => {
    const script = {
      act: ({ turn }) =>
        turn ? {} : { narration: 'I will press Save.', issue: 'A banner was in the way.', actions: [SAVE] },
      judge: met,
    };
    const run = await world.run(provider, script, [
      'Click "On"',
      { action: 'Store the form somehow', expected: 'A confirmation appears' },
    ]);

    expect(run).toMatchObject({
      status: 'PASSED',
      modelCalls: 4,
      issues: [{ step: 'step-2', text: 'A banner was in the way.' }],
      steps: [
        { engine: 'DIRECT', modelCalls: 0 },
        {
          engine: 'MODEL',
          modelCalls: 4,
          checked: true,
          interpretation: 'I will press Save.',
          actual: 'The page says Saved.',
          frame: { blob: expect.any(String) },
        },
      ],
    });
    expect(world.saves()).toBe(1);
    expect(run.log.find(({ text }) => text === 'I will press Save.').type).toBe('ASSISTANT');
    expect(run.of('ActionRequested').filter(({ engine }) => engine === 'MODEL')).toEqual([
      expect.objectContaining({
        action: expect.objectContaining({ kind: 'click', point: { x: 100, y: 50 } }),
        asSent: expect.anything(),
      }),
    ]);
    const judging = run.provider.requests.find(({ purpose }) => purpose === 'judge').raw.toString();
    expect(judging).toContain('A confirmation appears');
    expect(judging).not.toContain('I will press Save.');
  });
});

describe.each(providersOr('openai'))('with %s', (provider) => {
  it('each call records its prompt hash, raw reply, usage and cost, and the costs add up exactly', async () => {
    const {
      id,
      provider: { requests },
    } = await world.run(provider, { act: doing([SAVE]) });
    const run = await world.admin.run(
      id,
      `costUsd warnings layers { layer costUsd } steps { costUsd }
      log { nodes { modelCall { raw rawUrl promptHash costUsd usage { input cacheRead cacheWrite cacheWriteLong output } } } }`,
    );
    const calls = run.log.nodes.flatMap(({ modelCall }) => modelCall ?? []);

    expect(calls.map(({ usage }) => usage)).toEqual(requests.map(({ usage }) => usage));
    expect(calls[1].usage.cacheRead).toBeGreaterThan(0);
    expect(new Set(calls.map(({ promptHash }) => promptHash)).size).toBe(3);
    expect([total(calls), total(run.layers), total(run.steps)]).toEqual(Array(3).fill(run.costUsd));
    expect(Number(run.costUsd)).toBeGreaterThan(0);
    expect(run.warnings).toEqual([]);
    const raw = Buffer.from(await (await fetch(calls[0].rawUrl)).arrayBuffer());
    expect(createHash('sha256').update(raw).digest('hex')).toBe(calls[0].raw);
  });

  it("the planner's new prompt reaches the agent, with its rationale on record", async () => {
    const run = await world.run(provider, {
      act: ({ instruction, turn }) => (turn ? {} : { actions: [instruction.includes('top left') ? SAVE : BLANK] }),
      gate: ({ text }) => ({ escalate: !text.includes('(100, 50)'), rationale: 'Looked at the clicks.' }),
      plan: () => ({ decision: 'promptAgain', rationale: 'It missed.', message: 'The button is at the top left.' }),
    });
    expect(run.status).toBe('PASSED');
    expect(run.of('GateDecided').map(({ escalate }) => escalate)).toEqual([true, false]);
    expect(run.of('PlannerDecided')).toEqual([
      expect.objectContaining({ decision: 'promptAgain', rationale: 'It missed.' }),
    ]);
  });

  it('after an action that fails, the rest of its batch is not carried out', async () => {
    const run = await world.run(provider, { act: doing([{ kind: 'dialog', accept: true }, SAVE], [TOGGLE_ON]) });
    expect(run.status).toBe('FAILED');
    expect(world.saves()).toBe(0);
  });

  it('a key in the environment is all that the command needs', async () => {
    const standIn = await startProvider(provider, { act: doing([SAVE]) });
    const deployment = await newDeployment(standIn.env);
    try {
      const file = await deployment.write(
        'save.md',
        `# Save\n\n## Steps\n1. ${SAVE_STEP.action}\n   Expected: ${SAVE_STEP.expected}\n`,
      );
      const { code, json, stdout, stderr } = await deployment.cli(['run', file, '--base-url', world.app.url, '--json']);
      expect({ code, ...json.runs[0] }).toMatchObject({ code: 0, status: 'PASSED', modelCalls: 3 });
      expect(json.runs[0].costUsd).toBeGreaterThan(0);
      expect(stdout + stderr).not.toContain(standIn.key);
    } finally {
      await Promise.all([deployment.close(), standIn.close()]);
    }
  });
});

describe('the pipeline', () => {
  it('has the judge confirm each step of a case that states no outcome', async () => {
    const steps = ['Click "On"', 'Click "Save"'];
    expect(await world.run('anthropic', { judge: met }, steps)).toMatchObject({ status: 'PASSED', modelCalls: 2 });
    expect(await world.run('anthropic', { judge: () => ({ finding: 'notMet' }) }, steps)).toMatchObject({
      status: 'FAILED',
    });
  });

  it('lets no judge confirm an absence on a page that is still loading', async () => {
    const app = await servePages({
      '/': "<button onclick=\"fetch('/hangs', { method: 'POST' })\">Save</button>",
      '/hangs': () => {},
    });
    const steps = [{ action: 'Click "Save"', expected: 'Nothing looks amiss' }];
    const run = await world.run('anthropic', { judge: met }, steps, { baseUrl: app.url }).finally(app.close);
    expect(run).toMatchObject({ modelCalls: 0, failure: { subType: 'couldNotCheck' } });
  });

  it('has the judge decide the fail criteria', async () => {
    const judge = ({ instruction }) => ({
      finding: instruction.includes('Test fails if the page looks broken') ? 'notMet' : 'met',
    });
    const run = await world.run(
      'anthropic',
      { judge },
      ['Click "Save"'],
      {},
      { passCriteria: ['All is well'], failCriteria: ['the page looks broken'] },
    );
    expect(run.failure).toMatchObject({ type: 'EXPECTED_FAILURE', reason: expect.stringMatching(/^Fail criterion 1/) });
  });

  it('hands the model a description that fits nothing, but never a quoted name that is absent', async () => {
    const described = await world.run('anthropic', { act: doing([SAVE]) }, [
      { ...SAVE_STEP, action: 'Click the store button' },
    ]);
    expect(described).toMatchObject({ status: 'PASSED', steps: [{ engine: 'MODEL' }] });
    const quoted = await world.run('anthropic', { act: doing([SAVE]) }, [{ ...SAVE_STEP, action: 'Click "Store"' }]);
    expect(quoted).toMatchObject({ status: 'FAILED', modelCalls: 0 });
  });

  it('sends every step to the model when asked to', async () => {
    const run = await world.run('openai', { act: doing([SAVE]) }, [{ ...SAVE_STEP, action: 'Click "Save"' }], {
      pipeline: { everyStepToModel: true },
    });
    expect(run).toMatchObject({ status: 'PASSED', steps: [{ engine: 'MODEL' }] });
  });

  it('runs a model with no price under a warning and at an unknown cost, until the workspace prices it', async () => {
    const { connection } = await world.connect('anthropic', { act: doing([SAVE]) });
    const model = `${connection}:claude-sonnet-5-6`;
    const run = async () =>
      world.admin.ended(
        await world.admin.start([SAVE_STEP], { baseUrl: world.app.url, fresh: true, model }),
        'status tokens costUsd warnings',
      );
    expect(await run()).toMatchObject({
      status: 'PASSED',
      costUsd: null,
      warnings: [expect.stringContaining('no known price')],
    });

    await world.admin.ask(
      'mutation ($model: String!) { priceSet(model: $model, price: { input: "1", output: "1" }) { __typename } }',
      { model },
    );
    const priced = await run();
    expect(priced).toMatchObject({ warnings: [], costUsd: Big(priced.tokens).div(1e6).toFixed() });
  });

  it("takes each layer from the run, else from the workspace, and gives the models the workspace's knowledge, less its secrets", async () => {
    const [main, small] = [await world.connect('anthropic', { act: doing([SAVE]) }), await world.connect('openai', {})];
    await mutate(world.admin, 'pipelineSet', 'PipelineInput', { execution: main.named });
    for (const text of ['Old lore.', 'Save is at the top left. Sign in with Later-secret-7.']) {
      await world.admin.ask('mutation ($text: String!) { knowledgeSave(text: $text) { __typename } }', { text });
    }
    await mutate(world.admin, 'secretSet', 'SecretInput', { name: 'later', value: 'Later-secret-7' });
    const id = await world.admin.start([SAVE_STEP], {
      baseUrl: world.app.url,
      fresh: true,
      pipeline: { gate: small.named },
    });

    expect(await world.admin.ended(id, 'status knowledgeVersion')).toEqual({ status: 'PASSED', knowledgeVersion: 2 });
    expect([main, small].map(({ requests }) => requests.map(({ purpose }) => purpose))).toEqual([
      ['act', 'act'],
      ['gate'],
    ]);
    expect(main.requests[0].raw.toString()).toContain('Save is at the top left. Sign in with {{secret:later}}.');
    await world.admin.ask('mutation { secretDelete(name: "later") { __typename } }');
    const direct = await world.admin.start([SAVE_STEP], { baseUrl: world.app.url, model: 'none' });
    expect((await world.admin.ended(direct)).failure.subType).toBe('notUnderstood');
  });

  it('refuses what cannot work, and says why', async () => {
    const { connection, url } = await world.connect('openai', {});
    const start = (input) =>
      mutate(world.admin, 'runStart', 'RunStartInput', { case: { title: 'T', steps: [SAVE_STEP] }, ...input });
    expect((await start({ model: `${connection}:gpt-4o` })).message).toContain('cannot use a computer');
    expect((await start({ model: 'anthropic:claude-sonnet-5-5' })).message).toContain('ANTHROPIC_API_KEY');
    expect((await start({ limits: { maxSteps: 31 } })).message).toContain('only lower');
    const moved = await mutate(world.admin, 'connectionSave', 'ConnectionInput', {
      name: connection,
      provider: 'OPENAI',
      baseUrl: `${url}/other`,
    });
    expect(moved.message).toContain('give its key again');
  });

  it('tests a connection, and keeps its key out of the answer and the database', async () => {
    const { connection, url, model, key } = await world.connect('anthropic', {});
    const test = () =>
      world.admin.ask(
        'mutation ($connection: String!, $model: String) { connectionTest(name: $connection, model: $model) { ... on ConnectionTest { ok problem } } }',
        { connection, model },
      );
    expect(await test()).toEqual({ ok: true, problem: null });
    const set = await world.deployment.cli(
      ['connection', 'set', connection, '--provider', 'anthropic', '--base-url', url],
      { input: Buffer.from('\uFEFFsk-wrong-key\r\n', 'utf16le') },
    );
    expect(set.code).toBe(0);
    const { ok, problem } = await test();
    expect(ok).toBe(false);
    expect(problem).not.toContain('sk-wrong-key');
    expect(
      spawnSync('grep', ['-rlF', '-e', key, '-e', 'sk-wrong-key', world.deployment.dataDir], { encoding: 'utf8' })
        .stdout,
    ).toBe('');
  });
});
