// `npm run bundles` runs this with WRITE_BUNDLES set, which replaces the committed bundles and backup with those made here.
import { rm, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from '@jest/globals';
import { replay } from '../../src/index.js';
import { BLANK, doing, mutate, SAVE, SAVE_STEP, steer, usePipeline } from '../pipeline/harness.js';
import { eventually } from '../support/eventually.js';
import { recordOf, storedRows } from '../support/database.js';

const world = usePipeline({ TESTIMONY_LEASE_MS: '3000', TESTIMONY_WAIT_MS: '500' });
const FIXTURES = new URL('../fixtures/bundles/', import.meta.url);

const direct = (steps) => world.admin.start(steps, { baseUrl: world.app.url });
const withModel = async (...args) => (await world.start(...args)).id;

async function stalled(name, steps = [SAVE_STEP]) {
  let stalls = 1;
  const { id, provider } = await world.start(
    name,
    { act: (view) => (stalls-- > 0 ? { stall: true } : doing([SAVE])(view)) },
    steps,
  );
  await eventually(() => expect(provider.requests).toHaveLength(1), 60_000);
  return id;
}

async function review(runId, field, input) {
  const signed = { runId, ...(await world.admin.ended(runId, 'recordHash')), ...input };
  expect(await mutate(world.admin, `run${field}`, `Run${field}Input`, signed)).toEqual({ __typename: 'Run' });
  return runId;
}

/** Each gives the type of failure that it comes to, and a run. */
const RUNS = {
  // The direct runs come first: once there is a connection, its model judges them.
  other: ['OTHER', () => direct(['Click "Save"'])],
  'passed-and-approved': [
    null,
    async () => review(await direct([{ action: 'Click "Save"', expected: 'The page shows "Saved"' }]), 'Approve'),
  ],
  'expected-failure-overridden': [
    'EXPECTED_FAILURE',
    async () => {
      const judged = [{ action: 'Store the form somehow', expected: 'A confirmation appears' }];
      const id = await withModel('anthropic', { act: doing([SAVE]), judge: () => ({ finding: 'notMet' }) }, judged);
      return review(id, 'Override', { reason: 'AI_MISJUDGED', notes: 'The page does confirm it.' });
    },
  ],
  'ai-could-not-complete': [
    'AI_COULD_NOT_COMPLETE',
    () =>
      withModel('openai', { act: () => ({ actions: [BLANK] }), plan: () => ({ decision: 'fail', blame: 'agent' }) }),
  ],
  'step-limit-reached': [
    'STEP_LIMIT_REACHED',
    () => withModel('anthropic', { act: () => ({ http: { status: 503, retry: false } }) }),
  ],
  'budget-exceeded': [
    'BUDGET_EXCEEDED',
    () => withModel('openai', { act: doing([SAVE]) }, [SAVE_STEP], { limits: { maxRunCostUsd: '0.000001' } }),
  ],
  'platform-error': ['PLATFORM_ERROR', () => withModel('anthropic', { act: () => ({ http: { status: 400 } }) })],
  'stopped-manually': [
    'STOPPED_MANUALLY',
    async () => {
      const id = await stalled('openai');
      await steer(world.admin, 'runStop', id);
      return id;
    },
  ],
  'paused-and-answered': [
    null,
    async () => {
      const runId = await withModel('anthropic', {
        act: ({ turn }) => [{ ask: 'Which button?' }, { actions: [SAVE] }][turn] ?? {},
      });
      const { questionId } = (await world.reaches(runId, 'WAITING_FOR_OPERATOR')).question;
      await steer(world.admin, 'runPause', runId);
      await mutate(world.admin, 'runReply', 'RunReplyInput', { runId, questionId, text: 'The first' });
      await steer(world.admin, 'runResume', runId);
      return runId;
    },
  ],
  'resumed-after-a-crash': [
    null,
    async () => {
      const id = await stalled('openai');
      await world.server.stop('SIGKILL');
      await world.serve();
      expect(await world.admin.ended(id, 'restarts')).toEqual({ restarts: 1 });
      return id;
    },
  ],
};

describe('replay', () => {
  const ids = {};

  it.each(Object.keys(RUNS))('matches a run, stored and in its bundle: %s', async (name) => {
    const [failureType, start] = RUNS[name];
    const id = (ids[name] = await start());
    const { failure, ...ending } = await world.admin.ended(id, 'status verdict costUsd failure { type }');
    expect(failure?.type ?? null).toBe(failureType);
    const matching = { outcome: 'MATCHES', difference: null, ...ending };
    expect(
      await world.admin.ask(`{ runReplay(id: "${id}") { outcome difference { seq reason } status verdict costUsd } }`),
    ).toEqual(matching);

    const { url } = await world.admin.ask(
      `mutation { evidenceExport(input: { runId: "${id}" }) { ... on Export { url } } }`,
    );
    const bundle = Buffer.from(await (await fetch(url)).arrayBuffer());
    const [{ key }] = await world.admin.ask('{ verifierKeys { key } }');
    expect(await replay(bundle, { key })).toMatchObject({ verified: true, runs: [matching] });
    if (!process.env.WRITE_BUNDLES) return;
    await writeFile(new URL(`${name}.zip`, FIXTURES), bundle);
    await writeFile(new URL('verifier.key', FIXTURES), `${key}\n`);
    const backup = fileURLToPath(new URL('../backup-format-1.zip', FIXTURES));
    await rm(backup, { force: true });
    expect((await world.deployment.cli(['backup', '--out', backup, '--with-keys'])).code).toBe(0);
  });

  it.each([
    ['ModelReplied', { costUsd: '0' }, /^The record has costUsd "0"/],
    ['JudgeDecided', { finding: 'met' }, /^The record has finding "met", and the replay gives "notMet"/],
  ])('finds a %s that does not follow from what the model sent', async (type, change, reason) => {
    const record = await recordOf(world.deployment);
    try {
      const rows = (await storedRows(record)).filter(
        ({ stream }) => stream === `run-${ids['expected-failure-overridden']}`,
      );
      const events = (await record.log.read(rows[0])).slice(0, -1);
      const at = events.findIndex((event) => event.type === type);
      const id = crypto.randomUUID();
      await record.log.append(
        { ...rows[0], stream: `run-${id}`, seq: 0, hash: null },
        'system',
        events.with(at, { ...events[at], data: { ...events[at].data, ...change } }),
      );
      expect(await world.admin.ask(`{ runReplay(id: "${id}") { difference { seq reason } } }`)).toEqual({
        difference: { seq: at + 1, reason: expect.stringMatching(reason) },
      });
    } finally {
      await record.close();
    }
  });
});
