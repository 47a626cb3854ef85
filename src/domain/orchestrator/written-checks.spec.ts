import { describe, expect, it } from '@jest/globals';
import { simulateRun } from '../../../test/support/simulated-run.js';
import { readWording } from '../../engines/direct/read-wording.js';
import { expectationOf, interpret, planCase } from '../runs/plan.js';
import { advance } from './advance.js';
import { evolve } from './evolve.js';
import { next } from './next.js';

const SETUP = simulateRun(1).events[0].data;
const MODEL = { connection: 'anthropic', provider: 'anthropic', model: 'small', price: null };
const PIPELINE = { models: { execution: MODEL, orchestrator: MODEL, gate: MODEL }, guidance: '', promptHashes: {} };
const SEEN = { frame: { blob: 'screen', width: 1280, height: 800 }, url: 'http://app.test/' };
const USAGE = { input: 1, cacheRead: 0, cacheWrite: 0, cacheWriteLong: 0, output: 1 };
const CLICK = { kind: 'click', point: { x: 1, y: 2 }, button: 'left', count: 1 };

const plan = ({ steps = [], ...rest }) =>
  planCase(
    {
      ...{ preconditions: [], postconditions: [], passCriteria: [], failCriteria: [], ...rest },
      steps: steps.map((step) => ({ expected: null, data: null, ...(step.action ? step : { action: step }) })),
    },
    readWording,
  );

/** A run in which every check holds, every judge agrees, all that is remembered is empty, and the agent acts once. */
function run(content, { parameters = {}, move = CLICK, rulesVersion = SETUP.rulesVersion } = {}) {
  const time = '2027-01-01T00:00:00.000Z';
  const data = { ...SETUP, steps: plan(content), pipeline: PIPELINE, parameters, rulesVersion };
  let state = evolve(null, { type: 'RunStarted', data, time });
  const [judged, checks] = [[], []];
  const answer = (effect) => {
    const step = state.current.step.id;
    if (effect.effect === 'locate') {
      const outcome = effect.target.quoted
        ? { status: 'found', point: CLICK.point }
        : { status: 'absent', similar: [] };
      return { type: 'TargetSought', data: { ...effect, outcome, ...SEEN } };
    }
    if (effect.effect === 'perform')
      return { type: 'ActionCompleted', data: { step, outcome: { problem: null, value: '' }, ...SEEN } };
    if (effect.effect === 'check') {
      checks.push(effect.check);
      return { type: 'CheckMade', data: { ...effect, outcome: { status: 'held', actual: 'Seen.' }, ...SEEN } };
    }
    const { purpose, criterion } = effect.question;
    if (purpose === 'judge') judged.push(criterion);
    const call = { kind: 'computer', id: 'call', safetyChecks: [], actions: [{ action: move, asSent: {} }] };
    const reply = {
      judge: { kind: 'judgement', finding: 'met', actual: 'Seen.' },
      gate: { kind: 'gate', escalate: false },
      act: { kind: 'agent', narration: '', calls: state.current.agent?.moves.length ? [] : [call] },
    }[purpose];
    return { type: 'ModelReplied', data: { ...effect.call, model: 'small', reply, usage: USAGE, costUsd: '0' } };
  };
  for (let event = { type: 'RunClaimed', data: { step: null, epoch: 1 } }; ; event = answer(next(state))) {
    state = advance(state, [event], time, readWording).reduce(evolve, state);
    if (state.ending) return { outcome: state.ending.failure?.subType ?? state.ending.status, judged, checks };
  }
}

describe('a check with a value in it', () => {
  const remember = 'Remember the value of "Number" as id';

  it.each([
    'The page shows "Order {{id}}"',
    'There is no row containing "{{id}}"',
    'The "{{id}}" button is not shown',
    'The URL contains "/orders/{{id}}"',
    'The order {{id}} has left the list',
  ])('is not made with an empty or a missing one: %s', (expected) => {
    expect(run({ steps: [{ action: remember, expected }] }).outcome).toBe('couldNotCheck');
    expect(run({ steps: [{ action: 'Click "Save"', expected }] }).outcome).toBe('unknownValue');
  });

  it.each(['There is no row containing "{{id}}"', 'The "{{id}}" link is not shown', 'The page does not show "{{id}}"'])(
    'is not made of nothing: %s',
    (action) => expect(run({ steps: [action] }, { parameters: { id: '' } }).outcome).toBe('couldNotCheck'),
  );

  it('may expect an empty field again, and take a parameter that is empty on purpose', () => {
    expect(run({ steps: [remember, 'The "Number" field is "{{id}}"'] }).outcome).toBe('PASSED');
    expect(run({ steps: ['The page shows "Hello{{id}}"'] }, { parameters: { id: '' } }).outcome).toBe('PASSED');
  });
});

describe("an agent's step", () => {
  const judged = (step, options) => run({ steps: [step, 'The page shows "Home"'] }, options).judged.length;

  it.each([
    'Click Save to verify totals',
    { action: 'Click "Save"', data: 'assert: the total' },
    { action: 'Wait for "Saved"', data: 'timeout: 15' },
  ])('is judged where it holds a check: %j', (step) => expect(judged(step)).toBe(1));

  it.each(['Order goes through', 'Pay the bill, balance zero', 'Click Save brings up the receipt'])(
    'is judged where it is not plainly an order, though not in the replay of an older run: %j',
    (step) => expect([judged(step), judged(step, { rulesVersion: 1 })]).toEqual([1, 0]),
  );

  it('is judged where the agent only scrolled', () =>
    expect(judged('Go to the last row', { move: { kind: 'scroll', dx: 0, dy: 500 } })).toBe(1));

  it.each([
    'Click the blue thing',
    { action: 'Get in somehow', expected: 'The page shows "Home"' },
    { action: 'Sign in', data: 'user: ann\nrole: admin' },
  ])('is not judged where it only acts: %j', (step) => expect(judged(step)).toBe(0));
});

describe('a fail criterion', () => {
  const only = (criterion) => plan({ failCriteria: [criterion] })[0];

  it.each([
    ['It fails to load', 'Test fails if It fails to load'],
    ['It fails if nothing loads', 'It fails if nothing loads'],
  ])('is turned round once: %s', (criterion, wanted) => expect(expectationOf(only(criterion))).toBe(wanted));

  it('that is worded as a demand is not read as its opposite', () => {
    expect(interpret(only('"Error" must not appear'), readWording).expected.understood).toBe(false);
    expect(readWording('The test must fail if "Error" appears', 'expectation').understood).toBe(true);
  });
});

it("wants a new download of a step, and any of the case's criteria", () => {
  const { checks } = run({ steps: ['A file is downloaded'], postconditions: ['A file is downloaded'] });
  expect(checks.map(({ anew }) => anew)).toEqual([true, undefined]);
});
