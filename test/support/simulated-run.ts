import { createHash } from 'node:crypto';
import { costOf } from '../../src/domain/models/cost.js';
import { advance } from '../../src/domain/orchestrator/advance.js';
import { evolve } from '../../src/domain/orchestrator/evolve.js';
import { next } from '../../src/domain/orchestrator/next.js';
import { stepIdOf } from '../../src/domain/orchestrator/run-state.js';
import { pause, reply, resume, stop } from '../../src/domain/orchestrator/steering.js';
import { planCase, planned } from '../../src/domain/runs/plan.js';
import { DEFAULT_RUN_LIMITS } from '../../src/domain/runs/run-limits.js';
import { RULES_VERSION } from '../../src/domain/runs/run-setup.js';
import { readWording } from '../../src/engines/direct/read-wording.js';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

/** The contents of every blob that a simulated run names. */
export const SIMULATED_BLOBS = ['first screen', 'second screen', 'third screen', '{}'];
const [RAW_REPLY, ...SCREENS] = SIMULATED_BLOBS.map(sha256).reverse();

/** Seeded choices. */
export function chanceFrom(seed) {
  let draws = 0;
  const number = () => parseInt(sha256(`${seed} ${draws++}`).slice(0, 8), 16) / 2 ** 32;
  const pick = (choices) => choices[Math.floor(number() * choices.length)];
  return {
    number,
    pick,
    happens: (odds) => number() < odds,
    some: (most, make) => Array.from({ length: Math.floor(number() * (most + 1)) }, make),
  };
}

const readings = new Map();
function read(text, role) {
  if (!readings.has(role + text)) readings.set(role + text, readWording(text, role));
  return readings.get(role + text);
}

const ACTIONS = [
  'Click "Save"',
  'Click the Save button',
  'Type "x" into "Name" and press Enter',
  'Drag "A" to "B"',
  'Open /next',
  'The page shows "Hello"',
];
const CHECKS = ['The page shows "Saved"', 'The page does not show "Error"', 'The Save button is enabled'];
const rate = (base) => ({ base, tiers: [] });
const PRICE = {
  input: rate('3'),
  cacheRead: rate('0.3'),
  cacheWrite: rate('3.75'),
  cacheWriteLong: rate('6'),
  output: rate('15'),
};

function randomSetup({ pick, happens, some }) {
  const hasModels = happens(0.6);
  const vague = hasModels ? 0.4 : 0.03;
  const action = () => (happens(vague) ? pick(['Do the needful', 'Sort it out and verify the total']) : pick(ACTIONS));
  const check = () => (happens(vague) ? 'All is well' : pick(CHECKS));
  const step = () => ({ action: action(), expected: happens(0.5) ? check() : null, data: null });
  const content = {
    preconditions: some(1, () => pick([...CHECKS, 'The user has an account', 'Click "Sign in"'])),
    steps: [step(), ...some(3, step)],
    postconditions: some(1, check),
    passCriteria: some(1, check),
    failCriteria: some(1, () => 'the page shows "Error"'),
  };
  const model = {
    connection: 'anthropic',
    provider: 'anthropic',
    model: pick(['small', 'large']),
    price: happens(0.85) ? PRICE : null,
  };
  const tight = {
    maxSteps: 2,
    maxTotalTurns: 2,
    maxRepromptsPerTask: 0,
    maxSessionRestarts: 0,
    maxRunCostUsd: '0.02',
    maxRunTokens: 5_000,
    maxRunSeconds: 2,
  };
  return {
    rulesVersion: RULES_VERSION,
    origin: 'OBSERVED',
    case: { id: '00000000-0000-4000-8000-000000000001', version: 1, title: 'A simulated test', tags: [] },
    steps: [...planCase(content, read), ...planned('TEARDOWN', 'STEP', some(1, action))],
    files: [],
    device: 'browser',
    screen: { width: 1280, height: 800, locale: 'en-US', waitMs: 5_000 },
    baseUrl: 'http://app.test/',
    environment: null,
    allowedOrigins: ['http://app.test'],
    parameters: {},
    build: null,
    changes: [],
    attended: happens(0.7),
    limits: { ...DEFAULT_RUN_LIMITS, ...(happens(0.2) && Object.fromEntries([pick(Object.entries(tight))])) },
    pipeline: hasModels
      ? {
          models: { execution: model, orchestrator: model, gate: model },
          everyStepToModel: happens(0.2),
          guidance: '',
          knowledgeVersion: 0,
          promptHashes: { act: sha256('act') },
        }
      : null,
    requestHash: sha256('request'),
  };
}

function randomReply({ pick, happens, some }, purpose, mishap) {
  if (mishap()) return { kind: 'unusable', cause: pick(['refused', 'truncated', 'malformed']), detail: 'Scripted.' };
  const rationale = 'It looked that way.';
  if (purpose === 'gate') return { kind: 'gate', escalate: happens(0.25), rationale };
  if (purpose === 'judge')
    return {
      kind: 'judgement',
      finding: mishap() ? pick(['notMet', 'cannotTell']) : 'met',
      actual: 'Seen.',
      rationale,
    };
  if (purpose === 'plan') {
    const decision = pick(['promptAgain', 'continue', 'interrupt', 'finish', 'finish', 'fail']);
    return {
      kind: 'plan',
      decision,
      rationale,
      message: pick([null, 'Try the menu.']),
      blame: pick([null, 'application', 'agent']),
    };
  }
  const actions = [
    { kind: 'click', point: { x: 1, y: 2 }, button: 'left', count: 1 },
    { kind: 'screenshot' },
    { kind: 'type', text: 'x' },
  ];
  const call = (_, index) => {
    const id = `tool-${index}`;
    if (happens(0.8)) {
      const safetyChecks = happens(0.05) ? [{ id: 'check', code: null, message: 'Careful.' }] : [];
      const action = mishap() ? { kind: 'type', text: '{{secret:other}}' } : pick(actions);
      return {
        kind: 'computer',
        id,
        safetyChecks,
        actions: [action, ...some(1, () => pick(actions))].map((action) => ({ action, asSent: {} })),
      };
    }
    return {
      id,
      ...pick([
        { kind: 'askOperator', question: 'Which?' },
        { kind: 'reportIssue', text: 'A pop-up.' },
        { kind: 'giveUp', reason: 'Lost.' },
        { kind: 'invalid', problem: 'No such tool.' },
      ]),
    };
  };
  return {
    kind: 'agent',
    narration: pick(['', 'Working on it.', 'It is done.']),
    calls: happens(0.5) ? [] : some(2, call),
    paused: happens(0.03),
  };
}

function randomRecording({ pick, happens, some }, { setup }) {
  const frame = () => (happens(0.05) ? null : { blob: pick(SCREENS), width: 1280, height: 800 });
  const click = { kind: 'click', point: { x: 1, y: 2 }, button: 'left', count: 1 };
  const actions = [
    click,
    click,
    click,
    { kind: 'screenshot' },
    { kind: 'type', text: 'x' },
    { kind: 'type', text: '{{secret:other}}' },
  ];
  return {
    runId: setup.recordedIn[0],
    baseUrl: setup.baseUrl,
    moves: some(3, () => ({ action: pick(actions), before: frame() })),
    after: frame(),
    inDoubt: happens(0.1),
    effort: { modelCalls: 3, pricedUsd: '0.0123', modelMs: 2_700 },
  };
}

function randomOutcome(chance, state, effect, mishap) {
  const { pick, happens } = chance;
  const step = stepIdOf(state);
  const seen = { frame: mishap() ? null : { blob: pick(SCREENS), width: 1280, height: 800 }, url: 'http://app.test/' };
  switch (effect.effect) {
    case 'locate': {
      const misses = [
        { status: 'absent', similar: [] },
        { status: 'ambiguous', candidates: ['a', 'b'] },
        { status: 'unusable', reason: 'Disabled.' },
        { status: 'undecided', reason: 'Hung.' },
      ];
      const outcome = mishap() ? pick(misses) : { status: 'found', point: { x: 1, y: 2 }, description: 'button' };
      return [{ type: 'TargetSought', data: { step, target: effect.target, outcome, ...seen } }];
    }
    case 'perform': {
      const problem = mishap() ? { cause: pick(['application', 'unreachable', 'unsupported']), message: 'No.' } : null;
      return [
        {
          type: 'ActionCompleted',
          data: { step, actionId: effect.request.actionId, outcome: { problem }, durationMs: 5, ...seen },
        },
      ];
    }
    case 'check': {
      const status = mishap() || mishap() ? pick(['failed', 'failed', 'targetAbsent', 'undecided']) : 'held';
      return [
        { type: 'CheckMade', data: { step, check: effect.check, outcome: { status, actual: 'Seen.' }, ...seen } },
      ];
    }
    case 'recall':
      return [
        { type: 'RecordingRecalled', data: { step, recording: happens(0.8) ? randomRecording(chance, state) : null } },
      ];
    case 'compare': {
      const { frame, reference, aim } = effect;
      const differing = { atAim: pick([0, 1, 1]), elsewhere: 1, permille: pick([2, 300]) };
      const changes = frame && (happens(0.5) ? { atAim: 0, elsewhere: 0, permille: 0 } : differing);
      return [{ type: 'ScreenCompared', data: { step, frame, reference, aim, changes } }];
    }
    case 'askModel': {
      const { callId, layer, purpose } = effect.call;
      if (mishap())
        return [
          {
            type: 'ModelFailed',
            data: { step, callId, cause: pick(['unavailable', 'unavailable', 'rejected', 'budget']), message: 'No.' },
          },
        ];
      const { model, price } = state.setup.pipeline.models[layer];
      const usage = { input: pick([86, 1_400]), cacheRead: 1_817, cacheWrite: 0, cacheWriteLong: 0, output: 50 };
      const answer = {
        promptHash: RAW_REPLY,
        raw: RAW_REPLY,
        reply: randomReply(chance, purpose, mishap),
        usage,
        costUsd: costOf(usage, price),
      };
      return [{ type: 'ModelReplied', data: { step, callId, layer, model, ...answer, durationMs: 900 } }];
    }
    default:
      if (happens(0.1)) return [{ type: 'WaitExpired', data: { step } }];
      return state.pausedSince === null
        ? reply(state, { questionId: state.question.questionId, text: 'The first.', approved: happens(0.8) })
        : resume(state);
  }
}

function randomIntervention({ pick, happens }, state) {
  const step = stepIdOf(state);
  return pick([
    () => stop(state),
    () => pause(state),
    () => [{ type: 'DeviceLost', data: { step, message: 'The browser crashed.', beforeAction: happens(0.5) } }],
    () => [{ type: 'RunClaimed', data: { step, epoch: state.epoch + 1 } }],
    () => [{ type: 'RunFaulted', data: { step, subType: 'internalError', message: 'Oops.' } }],
  ])();
}

const LONGEST_RUN = 5_000;

/**
 * A whole run from the real orchestrator, in a world of seeded chance. `trouble` is the odds of each thing going wrong,
 * and `setup` replaces fields of the first event. `onMove` sees each effect with the state that asked for it.
 */
export function simulateRun(
  seed,
  { startedAt = Date.UTC(2027, 0, 1), trouble = 0.03, setup = {}, onMove = () => {} } = {},
) {
  const chance = chanceFrom(seed);
  const mishap = () => chance.happens(trouble);
  let now = startedAt;
  const events = [
    { type: 'RunStarted', data: { ...randomSetup(chance), ...setup }, time: new Date(now).toISOString() },
  ];
  let state = evolve(null, events[0]);
  let happened = [{ type: 'RunClaimed', data: { step: null, epoch: 1 } }];
  for (;;) {
    const more = advance(state, happened, new Date((now += 400)).toISOString(), read);
    events.push(...more);
    state = more.reduce(evolve, state);
    const effect = next(state);
    if (!effect) return { events, state };
    if (events.length > LONGEST_RUN) throw new Error(`The run of seed ${seed} does not end.`);
    onMove(effect, state);
    happened = chance.happens(trouble / 2)
      ? randomIntervention(chance, state)
      : randomOutcome(chance, state, effect, mishap);
  }
}
