import { randomUUID } from 'node:crypto';
import { DEFAULT_RUN_LIMITS } from '../../../dist/src/domain/runs/run-limits.js';
import { OverrideReason } from '../../../dist/src/domain/runs/run-events.js';

const DAY = 86_400_000;
export const PERIOD = { from: Date.parse('2026-02-01T00:00Z'), days: 90 };
export const CASES = Array.from({ length: 200 }, (_, index) => ({
  id: randomUUID(),
  version: 1,
  title: `Case ${index}`,
  tags: [`area-${index % 8}`, ...(index % 4 === 0 ? ['smoke'] : [])],
}));

const HASH = '0'.repeat(64);
const STEP = { id: 'step-1', phase: 'TEST', kind: 'STEP', number: 1, action: 'Pay', expected: null, data: null };
const FAILURES = [
  ...Array(5).fill(['FAILED', 'EXPECTED_FAILURE', null]),
  ['BROKEN', 'AI_COULD_NOT_COMPLETE', 'targetNotFound'],
  ['BROKEN', 'STEP_LIMIT_REACHED', 'maxSteps'],
  ['BROKEN', 'PLATFORM_ERROR', 'providerRejected'],
  ['BROKEN', 'STOPPED_MANUALLY', null],
];
const THINGS = ['invoice', 'basket', 'dialog', 'menu', 'receipt', 'password', 'table', 'banner', 'upload', 'search'];
const STATES = ['is still loading', 'has appeared', 'is covered', 'shows an error', 'was saved', 'did not change'];

let state = 1;
const number = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
const pick = (choices) => choices[Math.floor(number() * choices.length)];
const sentence = () => `The ${pick(THINGS)} ${pick(STATES)}, and the ${pick(THINGS)} ${pick(STATES)}.`;

/** Only the events that the figures and the history read: the rest of a run would lengthen the set-up alone. */
function eventsOf(startedAt, reviewers) {
  const day = Math.floor((startedAt - PERIOD.from) / DAY);
  const model = number() < 0.7 && { connection: 'a', provider: 'anthropic', model: pick(['s', 'm', 'l']), price: null };
  const step = STEP.id;
  const [status, type, subType] = number() < 0.85 ? ['PASSED'] : pick(FAILURES);
  const verdict = type ? 'FAIL' : 'PASS';
  const events = [];
  const add = (afterMs, type, data, actor) =>
    events.push({ type, data, actor, time: new Date(startedAt + Math.round(afterMs)).toISOString() });
  add(0, 'RunStarted', {
    ...{ rulesVersion: 1, origin: 'OBSERVED', case: pick(CASES), steps: [STEP], files: [], device: 'browser' },
    screen: { width: 1280, height: 800, locale: 'en-US', waitMs: 5_000 },
    ...{ baseUrl: 'http://app.test/', allowedOrigins: ['http://app.test'], parameters: {}, attended: false },
    ...{ environment: pick(['test', 'staging']), build: `build-${day}`, changes: [`CHG${day}-${pick([1, 2, 3])}`] },
    ...{ limits: DEFAULT_RUN_LIMITS, requestHash: HASH },
    pipeline: model
      ? {
          models: { execution: model, orchestrator: model, gate: model },
          ...{ everyStepToModel: false, guidance: '', knowledgeVersion: Math.floor(day / 45), promptHashes: {} },
        }
      : null,
  });
  if (model) {
    const usage = { input: 1_400, cacheRead: 1_817, cacheWrite: 0, cacheWriteLong: 0, output: 50 };
    const reply = { kind: 'agent', narration: '', calls: [], paused: false };
    add(1_000, 'ModelReplied', { step, layer: 'execution', model: model.model, reply, usage, costUsd: '0.0054951' });
    add(2_000, 'GateDecided', { step, by: 'model', escalate: number() < 0.2, rationale: sentence() });
  }
  const failure = type ? { type, subType, reason: sentence() } : null;
  add(5_000 + number() * 60_000, 'RunEnded', { status, verdict, failure, caveats: [] });
  if (number() < 0.5) {
    const isOverride = number() < 0.1;
    const final = isOverride === (verdict === 'PASS') ? 'FAIL' : 'PASS';
    const review = {
      decision: isOverride ? 'OVERRIDDEN' : 'APPROVED',
      ...{ verdict: final, failureType: final === 'FAIL' ? (type ?? 'EXPECTED_FAILURE') : null },
      ...{ reason: isOverride ? pick(OverrideReason.options) : null, notes: isOverride ? sentence() : null },
      ...{ recordHash: HASH, authentication: { method: 'LOCAL_OPERATOR', credential: null } },
    };
    add(70_000 + number() ** 4 * 10 * DAY, 'RunReviewed', review, pick(reviewers));
  }
  return events;
}

/** Appends `count` runs, spread evenly over the period, day and night. */
async function appendRuns(log, workspace, count, from) {
  const reviewers = [randomUUID(), randomUUID(), randomUUID()];
  let started = 0;
  const appendSome = async () => {
    while (started < count) {
      const startedAt = from + Math.floor(((started++ + number()) / count) * PERIOD.days * DAY);
      const head = { workspace, stream: `run-${randomUUID()}`, seq: 0, hash: null };
      await log.append(head, 'system', eventsOf(startedAt, reviewers));
    }
  };
  await Promise.all(Array.from({ length: 128 }, appendSome));
}

/** Fills a served deployment with runs, and waits until the figures count them all. */
export async function fillWithRuns({ ask }, { log, pool }, runs, from = PERIOD.from) {
  await appendRuns(log, (await ask('{ viewer { workspace { id } } }')).viewer.workspace.id, runs, from);
  const caughtUp = () =>
    ask(
      '{ dashboard { total { runs { count } } } decisionHistory(first: 0) { nodes { id } } checkpoint { size } }',
    ).catch((error) => (error.code === 'UNAVAILABLE' ? caughtUp() : Promise.reject(error)));
  const { count } = (await caughtUp()).dashboard.total.runs;
  if (count !== runs) throw new Error(`The dashboard counts ${count} of ${runs} runs.`);
  // As autovacuum would have, had the runs come over 90 days.
  await pool.query('vacuum analyze');
}
