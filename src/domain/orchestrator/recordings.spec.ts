import { describe, expect, it } from '@jest/globals';
import { simulateRun } from '../../../test/support/simulated-run.js';
import { readWording } from '../../engines/direct/read-wording.js';
import { Action } from '../devices/action.js';
import { planned } from '../runs/plan.js';
import { DEFAULT_RUN_LIMITS } from '../runs/run-limits.js';
import { advance } from './advance.js';
import { evolve } from './evolve.js';
import { next } from './next.js';
import { pastRun, recordingFor } from './recordings.js';

const HASH = 'a'.repeat(64);
const SAME = { atAim: 0, elsewhere: 0, permille: 0 };
const MOVED = { atAim: 1, elsewhere: 0, permille: 1 };
const point = { x: 5, y: 6 };
const CLICK = { kind: 'click', point, button: 'left', count: 1 };
const MODEL = { connection: 'c', provider: 'anthropic', model: 'm', price: null };
const SETUP = {
  ...simulateRun(1).state.setup,
  attended: true,
  limits: { ...DEFAULT_RUN_LIMITS, maxSteps: 100 },
  files: [{ name: 'a.txt', blob: HASH }],
  parameters: { name: 'Ada' },
  steps: planned('TEST', 'STEP', [
    { action: 'Sign {{name}} up with {{secret:pin}}', expected: 'The page shows "Done"', data: null },
  ]),
  pipeline: { models: { execution: MODEL, orchestrator: MODEL, gate: MODEL }, guidance: '' },
};

/** A run of the real orchestrator, in which the agent makes `calls` and each comparison finds `changes(...)`. */
async function run(
  id,
  { calls = [[CLICK]], past = [], changes = () => SAME, setup = {}, holds = true, slowBy = 1 } = {},
) {
  let now = Date.UTC(2027, 0, 1);
  const data = { ...SETUP, ...(past.length > 0 && { recordedIn: past.map(({ id }) => id) }), ...setup };
  const events = [{ type: 'RunStarted', data, time: new Date(now).toISOString() }];
  let state = evolve(null, events[0]);
  const [step, turns, seen] = ['step-1', [...calls], { frame: { blob: id, width: 1280, height: 800 }, url: null }];
  let compared = 0;
  const answers = {
    perform: ({ request: { actionId } }) => ['ActionCompleted', { actionId, outcome: { problem: null }, ...seen }],
    check: ({ check }) => [
      'CheckMade',
      { check, outcome: { status: holds ? 'held' : 'failed', actual: 'Seen.' }, ...seen },
    ],
    wait: () => ['OperatorReplied', { questionId: 'question-1', text: 'Yes', approved: null }],
    compare: ({ frame, reference, aim }) => [
      'ScreenCompared',
      { frame, reference, aim, changes: changes(compared++, aim) },
    ],
    async recall({ assignment }) {
      const read = past.map((earlier) => pastRun(earlier.id, earlier.events, data));
      return ['RecordingRecalled', { recording: await recordingFor(assignment, read) }];
    },
    askModel({ call: { callId, layer, purpose } }) {
      const turn = purpose === 'act' && turns.shift();
      const call = Array.isArray(turn)
        ? { kind: 'computer', actions: turn.map((action) => ({ action })), safetyChecks: [] }
        : turn;
      const replies = {
        act: { kind: 'agent', narration: '', calls: call ? [call] : [], paused: false },
        gate: { kind: 'gate', escalate: false },
        plan: { kind: 'plan', decision: 'finish' },
        judge: { kind: 'judgement', finding: 'met', actual: 'Seen.' },
      };
      const usage = { input: 1, cacheRead: 0, cacheWrite: 0, cacheWriteLong: 0, output: 1 };
      return ['ModelReplied', { callId, layer, reply: replies[purpose], usage, costUsd: '0.01', durationMs: 900 }];
    },
  };
  for (let happened = ['RunClaimed', { epoch: 1 }]; ; happened = await answers[next(state).effect](next(state))) {
    const input = { type: happened[0], data: { step, ...happened[1] } };
    const more = advance(state, [input], new Date((now += slowBy)).toISOString(), readWording);
    events.push(...more);
    if ((state = more.reduce(evolve, state)).ending) break;
  }
  const of = (type) => events.filter((event) => event.type === type).map((event) => event.data);
  const by = (engine) =>
    of('ActionRequested')
      .filter((request) => request.engine === engine)
      .map(({ action }) => action);
  return { id, events, of, by, ...state.ending };
}

const after = (earlier, type, data) => ({
  ...earlier,
  events: [...earlier.events, { type, data, time: earlier.events[0].time }],
});
const reviewed = (earlier, verdict) => after(earlier, 'RunReviewed', { verdict });
const sourceOf = async (past, options) =>
  (await run('new', { past, ...options })).of('RecordingRecalled')[0].recording?.runId ?? null;

describe('a re-run', () => {
  const EVERY_KIND = [
    ...['reload', 'back', 'forward', 'mouseDown', 'mouseUp', 'screenshot', 'cursorPosition'].map((kind) => ({ kind })),
    ...['hover', 'clear', 'scrollTo'].map((kind) => ({ kind, point })),
    ...['saveSignIn', 'useSignIn'].map((kind) => ({ kind, name: 'ada' })),
    { ...CLICK, button: 'right', count: 2, modifiers: ['Shift'] },
    { kind: 'open', url: 'http://app.test/next' },
    { kind: 'drag', point, via: [{ x: 7, y: 8 }], to: { point: { x: 9, y: 9 } } },
    { kind: 'type', text: 'Ada {{secret:pin}}' },
    { kind: 'select', point, option: 'B' },
    { kind: 'setChecked', point, checked: true },
    { kind: 'press', keys: ['Control', 'a'], repeat: 2, holdMs: 5 },
    { kind: 'scroll', point, dx: 1, dy: -2 },
    { kind: 'wait', ms: 20 },
    { kind: 'dialog', accept: true, text: 'x' },
    { kind: 'upload', point, file: 'a.txt' },
    { kind: 'remember', point, as: 'total' },
    { kind: 'zoom', from: point, to: { x: 50, y: 60 } },
  ];

  it('repeats every kind of action as it was, with no model', async () => {
    expect(EVERY_KIND.map(({ kind }) => kind).sort()).toEqual(
      Action.options.map(({ shape }) => shape.kind.value).sort(),
    );
    const again = await run('again', { past: [await run('first', { calls: [EVERY_KIND] })] });
    expect(again.by('RECORDED')).toEqual(EVERY_KIND);
    expect(again).toMatchObject({ status: 'PASSED', modelCalls: 0 });
    expect(again.of('ActionRequested').flatMap(({ secrets }) => secrets)).toEqual(['pin']);
  });

  it('is refused a recording with a kind of action that it does not know', async () => {
    const first = await run('first');
    const events = JSON.parse(JSON.stringify(first.events).replaceAll('"kind":"click"', '"kind":"pinch"'));
    await expect(run('again', { past: [{ ...first, events }] })).rejects.toThrow('a "pinch" action');
  });

  it('saves what the agent and the gate took, and checks the outcome afresh', async () => {
    const again = await run('again', { past: [await run('first')], holds: false });
    expect(again.of('RecordingEnded')[0].saved).toEqual({ modelCalls: 3, pricedUsd: '0.03', modelMs: 2_700 });
    expect(again.status).toBe('FAILED');
  });

  it('hands the rest to the model, which is told what has been done', async () => {
    const first = await run('first', { calls: [[CLICK, { ...CLICK, count: 2 }]] });
    const again = await run('again', { past: [first], changes: (count) => (count === 0 ? SAME : MOVED) });
    expect(again.by('RECORDED')).toEqual([CLICK]);
    expect(again.of('RecordingEnded')).toMatchObject([
      { repeated: 1, saved: null, handover: expect.stringContaining('The target') },
    ]);
    expect(again.of('AgentInstructed')[0].text).toContain('not to be repeated:\n- Done: Click at (5, 6).');
    expect(await sourceOf([again, first])).toBeNull();
  });

  it('looks again at a slow application, and at a screen that has grown old', async () => {
    const past = [await run('first')];
    for (const options of [{ changes: (count) => (count === 0 ? MOVED : SAME) }, { slowBy: 600 }]) {
      const again = await run('again', { past, ...options });
      expect(again.by('DIRECT').map(({ kind }) => kind)).toEqual(['open', 'screenshot']);
      expect(again.modelCalls).toBe(0);
    }
  });

  it('enters a value that the step does not give only if every screen so far was the same', async () => {
    const changes = (count) => (count === 0 ? { atAim: 0, elsewhere: 1, permille: 1 } : SAME);
    const repeated = async (text) => {
      const past = [await run('first', { calls: [[CLICK, { kind: 'type', text }]] })];
      return (await run('again', { past, changes })).by('RECORDED').length;
    };
    expect([await repeated('Ada\n'), await repeated('ORDER-17')]).toEqual([2, 1]);
  });

  it.each([
    ['Approve it if the amount is small', 'screen'],
    ['Go for the cheapest offer', 'screen'],
    ['Go for "Select all" somehow', 'points'],
  ])('of "%s" compares by %s', async (action, by) => {
    const setup = { steps: planned('TEST', 'STEP', [{ action, expected: 'The page shows "Done"', data: null }]) };
    const again = await run('again', { setup, past: [await run('first', { setup })] });
    expect(again.of('ScreenCompared')[0].aim.by).toBe(by);
  });

  it('never opens the address of another deployment', async () => {
    const past = [await run('first', { calls: [[{ kind: 'open', url: '/up' }]] })];
    expect((await run('again', { past, setup: { baseUrl: 'http://other.test/' } })).by('RECORDED')).toEqual([]);
  });

  it('has the judge look at a step with no check that ends on another screen', async () => {
    const setup = { steps: planned('TEST', 'STEP', ['Send it off']) };
    const recorded = await run('first');
    const past = [{ ...recorded, events: JSON.parse(JSON.stringify(recorded.events)) }];
    past[0].events[0].data.steps = setup.steps;
    const elsewhere = (_, aim) => (aim.at.length > 0 ? SAME : { atAim: 0, elsewhere: 3, permille: 400 });
    expect((await run('again', { past, setup, changes: elsewhere })).of('JudgeDecided')).toHaveLength(1);
    expect((await run('again', { past, setup })).modelCalls).toBe(0);
  });
});

describe('the source of a recording', () => {
  it('is the newest run that passed, and whose pass stands', async () => {
    const [old, newer] = [await run('old'), await run('newer')];
    const failed = await run('failed', { holds: false });
    expect(await sourceOf([failed, newer, old])).toBe('newer');
    expect(await sourceOf([reviewed(newer, 'FAIL'), old])).toBe('old');
    expect(await sourceOf([reviewed(reviewed(newer, 'FAIL'), 'PASS'), old])).toBe('newer');
    expect(await sourceOf([reviewed(failed, 'PASS')])).toBeNull();
    expect(await sourceOf([after(newer, 'BlobsErased', {})])).toBeNull();
  });

  it('is never a re-run, and is given up once a person reverses a verdict that it led to', async () => {
    const first = await run('first');
    const again = await run('again', { past: [first] });
    expect(await sourceOf([again, reviewed(first, 'FAIL')])).toBeNull();
    expect(await sourceOf([reviewed(again, 'PASS'), first])).toBe('first');
    expect(await sourceOf([reviewed(again, 'FAIL'), first])).toBeNull();
  });

  it('is no step in which a person was asked', async () => {
    const asked = await run('asked', { calls: [{ kind: 'askOperator', question: 'Which?' }, [CLICK]] });
    expect([asked.status, await sourceOf([asked])]).toEqual(['PASSED', null]);
  });

  it.each([
    { parameters: { name: 'Grace' } },
    { case: { ...SETUP.case, version: 2 } },
    { screen: { ...SETUP.screen, width: 800 } },
    { pipeline: { ...SETUP.pipeline, guidance: 'Use the keyboard.' } },
    { origin: 'SWEEP' },
  ])('is no run under other conditions (%#)', async (setup) => {
    expect(await sourceOf([await run('first')], { setup })).toBeNull();
  });
});
