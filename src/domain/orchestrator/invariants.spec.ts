import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { simulateRun } from '../../../test/support/simulated-run.js';
import { isDecision, RUN_EVENTS } from '../runs/run-events.js';
import { entryTextOf } from '../views/action-log.js';
import { summarise } from '../views/run-summary.js';
import { updateSteps } from '../views/step-views.js';
import { WORKFLOW_DECISIONS } from '../workflows/workflow-run.js';
import { evolve } from './evolve.js';
import { next } from './next.js';

const seeds = fc.sample(fc.tuple(fc.nat(), fc.constantFrom(0.005, 0.03, 0.1)), 1_500);
const runs = seeds.map(([seed, trouble]) => {
  const conversations = [];
  const onMove = ({ question }) => question?.purpose === 'act' && conversations.push(question.turns);
  const { events, state } = simulateRun(seed, { trouble, onMove, setup: seed % 3 ? {} : { recordedIn: ['earlier'] } });
  // What counts towards a verdict is what happened since the device was last fresh.
  const attempt = events.slice(
    events.findLastIndex(({ type, data }) => type === 'SessionRestarted' && data.fromSetup) + 1,
  );
  return { seed, events, attempt, conversations, setup: state.setup, ending: state.ending };
});
const passes = runs.filter(({ ending }) => ending.verdict === 'PASS');

const ofType = (events, ...types) => events.filter(({ type }) => types.includes(type));
const isConfirmation = ({ type, data }) =>
  (type === 'CheckMade' && data.outcome.status === 'held') || (type === 'JudgeDecided' && data.finding === 'met');
/** The seeds of the runs that break a rule, so that a failure names them. */
const breaking = (some, holds) => some.filter((run) => !holds(run)).map(({ seed }) => seed);

describe('simulated runs', () => {
  it('reach every status, failure type and kind of event', () => {
    expect(new Set(runs.map(({ ending }) => ending.status)).size).toBe(5);
    expect(new Set(runs.flatMap(({ ending }) => ending.failure?.type ?? [])).size).toBe(7);
    const seen = new Set(runs.flatMap(({ events }) => events.map(({ type }) => type)));
    expect(Object.keys(RUN_EVENTS).filter((type) => isDecision({ type }) && !seen.has(type))).toEqual(
      Object.keys(WORKFLOW_DECISIONS),
    );
    expect(passes.length).toBeGreaterThan(300);
  });

  it('have exactly one ending, which comes last', () => {
    expect(
      breaking(runs, ({ events }) => ofType(events, 'RunEnded').length === 1 && events.at(-1).type === 'RunEnded'),
    ).toEqual([]);
  });

  it('record only events that fit their schemas and can be told in words', () => {
    for (const event of runs.slice(0, 200).flatMap(({ events }) => events)) {
      expect(RUN_EVENTS[event.type].parse(event.data)).toEqual(event.data);
      expect(entryTextOf(event)).not.toMatch(/^$|undefined/);
    }
  });

  it('decide the same again from their stored form', () => {
    for (const { events } of runs.slice(0, 200)) {
      let state = null;
      for (const { time, ...event } of JSON.parse(JSON.stringify(events))) {
        if (isDecision(event)) expect(next(state)).toEqual(event);
        state = evolve(state, { ...event, time });
      }
    }
  });

  it('give each action one result, before the next action', () => {
    const paired = ({ events }) =>
      ofType(events, 'ActionRequested', 'ActionCompleted', 'ActionAbandoned').every(({ type, data }, index, all) =>
        index % 2 === 0
          ? type === 'ActionRequested' && all[index + 1]?.data.actionId === data.actionId
          : type !== 'ActionRequested',
      );
    expect(breaking(runs, paired)).toEqual([]);
  });

  it('send only teardown after a stop, and nothing after a second', () => {
    const obeys = ({ events }) => {
      let stops = 0;
      return events.every(({ type, data }) => {
        stops += Number(type === 'StopRequested');
        return (
          !['ActionRequested', 'ModelAsked'].includes(type) ||
          stops === 0 ||
          (stops === 1 && data.step.startsWith('teardown'))
        );
      });
    };
    expect(breaking(runs, obeys)).toEqual([]);
  });

  it('never start again after a click whose outcome is unknown', () => {
    const isUnknownClick =
      (events) =>
      ({ type, data }) =>
        type === 'ActionAbandoned' &&
        data.mayHaveHappened &&
        ofType(events, 'ActionRequested').find((request) => request.data.actionId === data.actionId).data.action
          .kind === 'click';
    const doubtful = runs.filter(({ events }) => events.some(isUnknownClick(events)));
    expect(doubtful.length).toBeGreaterThan(0);
    expect(
      breaking(
        doubtful,
        ({ events }) => ofType(events.slice(events.findIndex(isUnknownClick(events))), 'ActionRequested').length === 0,
      ),
    ).toEqual([]);
  });

  it('never let the agent type a secret that its step does not name', () => {
    expect(
      breaking(runs, ({ events }) =>
        ofType(events, 'ActionRequested').every(({ data }) => !JSON.stringify(data).includes('secret:')),
      ),
    ).toEqual([]);
  });

  it('repeat a recorded click only straight after finding its target unchanged', () => {
    const clicks = runs.flatMap(({ events }) =>
      events.flatMap(({ type, data }, index) =>
        type === 'ActionRequested' && data.engine === 'RECORDED' && data.action.kind === 'click'
          ? events[index - 1]
          : [],
      ),
    );
    expect(clicks.length).toBeGreaterThan(50);
    const isUnchanged = ({ type, data }) =>
      type === 'ScreenCompared' && data.changes.atAim === 0 && data.changes.permille <= 20;
    expect(clicks.filter((before) => !isUnchanged(before))).toEqual([]);
  });

  it("keep the agent's conversation short, starting with an instruction, and never asking right after a reply with calls", () => {
    const isSound = (turns) =>
      turns[0].kind === 'instruction' &&
      turns.every((turn, index) => turn.kind !== 'results' || turns[index - 1].kind === 'reply') &&
      turns.flatMap((turn) => turn.results ?? turn).filter(({ frame }) => frame).length <= 20;
    expect(breaking(runs, ({ conversations }) => conversations.every(isSound))).toEqual([]);
  });

  it('have a verdict, a failure, counters and step states that agree', () => {
    for (const { events, ending } of runs) {
      const recorded = events.map((event, index) => ({ ...event, stream: 'run-1', seq: index + 1 }));
      const { counters, spending } = recorded.reduce(summarise, null);
      const steps = new Map();
      for (const event of recorded) updateSteps(steps, event);
      const having = (status) => [...steps.values()].filter((step) => step.status === status).length;
      const [passed, warned, failed, broken, skipped] = ['PASSED', 'WARN', 'FAILED', 'BROKEN', 'SKIPPED'].map(having);

      expect(counters).toEqual({ total: steps.size, remaining: 0, passed, warned, failed, broken, skipped });
      expect(spending).toMatchObject({ modelCalls: ending.modelCalls, tokens: ending.tokens, costUsd: ending.costUsd });
      expect(ending.verdict === 'PASS').toBe(ending.failure === null);
      expect(ending.status === 'FAILED').toBe(failed > 0 && ending.failure.type === 'EXPECTED_FAILURE');
      if (ending.verdict === 'PASS')
        expect({ others: failed + broken + skipped, status: ending.status }).toEqual({
          others: 0,
          status: warned ? 'WARN' : 'PASSED',
        });
    }
  });
});

describe('a run that passes', () => {
  it('met no stop, limit, budget or fault', () => {
    const isEnding = ({ type, data }) =>
      ['StopRequested', 'LimitReached', 'RunFaulted', 'WaitExpired'].includes(type) ||
      (type === 'ModelFailed' && data.cause !== 'unavailable');
    expect(breaking(passes, ({ events }) => !events.some(isEnding))).toEqual([]);
  });

  it('did not lose its device, or an action, since it last started from its setup', () => {
    expect(breaking(passes, ({ attempt }) => ofType(attempt, 'DeviceLost', 'ActionAbandoned').length === 0)).toEqual(
      [],
    );
  });

  it('checked something in the test itself', () => {
    expect(
      breaking(passes, ({ attempt }) =>
        attempt.some((event) => isConfirmation(event) && !/^(precondition|teardown)/.test(event.data.step)),
      ),
    ).toEqual([]);
  });

  it("confirmed each expected outcome and criterion after that step's last action", () => {
    const confirmedAll = ({ setup, attempt }) =>
      setup.steps
        .filter(({ kind, expected }) => expected !== null || !['STEP', 'PRECONDITION'].includes(kind))
        .every(({ id }) =>
          isConfirmation(
            ofType(attempt, 'ActionCompleted', 'CheckMade', 'JudgeDecided').findLast(({ data }) => data.step === id),
          ),
        );
    expect(breaking(passes, confirmedAll)).toEqual([]);
  });

  it("never took the agent's word for a check", () => {
    const judgedAll = ({ setup, attempt }) =>
      setup.steps
        .filter(({ action }) => action.includes('verify'))
        .every(({ id }) =>
          ofType(attempt, 'JudgeDecided').some(({ data }) => data.step === id && data.criterion.includes('verify')),
        );
    expect(breaking(passes, judgedAll)).toEqual([]);
  });

  it('had no finding against it', () => {
    const isAgainst = ({ type, data }) =>
      (type === 'JudgeDecided' && data.finding === 'notMet') ||
      (type === 'CheckMade' && data.outcome.status === 'failed') ||
      (type === 'PlannerDecided' && data.decision === 'fail');
    expect(breaking(passes, ({ events }) => !events.some(isAgainst))).toEqual([]);
  });
});
