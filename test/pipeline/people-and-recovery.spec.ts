import { execFileSync, spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import { eventually } from '../support/eventually.js';
import { doing, mutate, providersOr, RESULT, SAVE, steer, usePipeline } from './harness.js';

const world = usePipeline({ TESTIMONY_LEASE_MS: '3000' });

const reply = (client, runId, { questionId }, input) =>
  mutate(client, 'runReply', 'RunReplyInput', { runId, questionId, ...input });
const logged = (id, test) =>
  eventually(async () => expect((await world.admin.log(id)).some(test)).toBe(true), 60_000, 50);
const isWaiting = ({ event, data }) => event === 'ActionRequested' && data.action.kind === 'wait';

describe.each(providersOr('openai'))('with %s', (provider) => {
  it('the agent asks, the run waits, and the reply is kept with its author, time and step', async () => {
    const act = ({ turn, results }) =>
      [{ ask: 'Which button?' }, { actions: results[0]?.text.includes('The first') ? [SAVE] : [] }][turn] ?? {};
    const { id } = await world.start(provider, { act });
    const { question } = await world.reaches(id, 'WAITING_FOR_OPERATOR');
    expect(question).toMatchObject({ text: 'Which button?', step: 'step-1', isSafetyCheck: false });

    const tester = await world.server.as('TESTER');
    const outcomes = await Promise.all([1, 2].map(() => reply(tester, id, question, { text: 'The first' })));
    expect(outcomes.map(({ __typename }) => __typename).sort()).toEqual(['Refusal', 'Run']);
    expect(await world.admin.ended(id, 'status operatorMessages { step question text time author { name } }')).toEqual({
      status: 'PASSED',
      operatorMessages: [
        {
          step: 'step-1',
          question: 'Which button?',
          text: 'The first',
          time: expect.any(String),
          author: { name: 'tester' },
        },
      ],
    });
  });

  it('a stop in mid-batch sends no further action, and the run has one ending', async () => {
    const { id } = await world.start(provider, {
      act: doing([{ kind: 'wait', ms: 2_000 }, { kind: 'wait', ms: 2_000 }, { kind: 'wait', ms: 2_000 }, SAVE]),
    });
    await logged(id, isWaiting);
    await steer(world.admin, 'runStop', id);
    expect(await world.admin.ended(id)).toMatchObject({ verdict: 'FAIL', failure: { type: 'STOPPED_MANUALLY' } });
    const events = (await world.admin.log(id)).map(({ event }) => event);
    expect(events.slice(events.indexOf('StopRequested'))).not.toContain('ActionRequested');
    expect(events.filter((event) => event === 'RunEnded')).toHaveLength(1);
    expect(world.saves()).toBe(0);
  });

  it('a stop does not wait for a provider that has stalled', async () => {
    const {
      id,
      provider: { requests },
    } = await world.start(provider, { act: () => ({ stall: true }) });
    await eventually(() => expect(requests).toHaveLength(1));
    await steer(world.admin, 'runStop', id);
    expect((await world.admin.ended(id)).failure.type).toBe('STOPPED_MANUALLY');
  });

  it('after an outage the run goes on where it was', async () => {
    let failures = 1;
    const act = (view) =>
      view.turn === 1 && failures-- > 0 ? { http: { status: 503, retry: false } } : doing([SAVE])(view);
    const run = await world.run(provider, { act });
    expect(run).toMatchObject({ status: 'PASSED', restarts: 1 });
    expect(run.of('SessionRestarted')).toEqual([expect.objectContaining({ fromSetup: false })]);
    expect(world.saves()).toBe(1);
  });
});

describe("a provider's safety check", () => {
  const flagged = {
    act: ({ turn }) => (turn ? {} : { actions: [SAVE], safetyCheck: { message: 'This may be sensitive.' } }),
  };

  it.each([
    [true, { status: 'PASSED' }, 1],
    [false, { verdict: 'FAIL', failure: { type: 'STOPPED_MANUALLY', subType: 'safetyCheckDeclined' } }, 0],
  ])('waits for a person, who answers %s', async (approved, ending, saves) => {
    const { id } = await world.start('openai', flagged);
    const { question } = await world.reaches(id, 'WAITING_FOR_OPERATOR');
    expect(question).toMatchObject({ isSafetyCheck: true, text: expect.stringContaining('This may be sensitive.') });
    expect((await reply(world.admin, id, question, { text: 'yes' })).code).toBe('INVALID_INPUT');
    expect(world.saves()).toBe(0);
    expect((await world.deployment.cli(['reply', id, approved ? '--approve' : '--decline'])).code).toBe(0);
    expect(await world.admin.ended(id)).toMatchObject(ending);
    expect(world.saves()).toBe(saves);
  });

  it('ends an unattended run', async () => {
    const run = await world.run('openai', flagged, undefined, { attended: false });
    expect(run.failure.subType).toBe('operatorNeeded');
    expect(world.saves()).toBe(0);
  });
});

describe('a run', () => {
  /** An agent whose first reply comes only after `meanwhile`. */
  function interrupted(meanwhile) {
    let done;
    const act = async (view) => (await (done ??= meanwhile()), doing([SAVE])(view));
    return { act };
  }

  it('that is paused does nothing until it is resumed', async () => {
    const started = world.start(
      'anthropic',
      interrupted(async () => steer(world.admin, 'runPause', (await started).id)),
    );
    const { id } = await started;
    await logged(id, ({ event }) => event === 'ModelReplied');
    await sleep(500);
    await world.reaches(id, 'PAUSED');
    expect(world.saves()).toBe(0);
    await steer(world.admin, 'runResume', id);
    expect((await world.admin.ended(id)).status).toBe('PASSED');
  });

  it("that is left paused ends, and so does one whose planner's question is answered", async () => {
    const started = world.start(
      'anthropic',
      interrupted(async () => steer(world.admin, 'runPause', (await started).id)),
      undefined,
      { limits: { maxWaitSeconds: 1 } },
    );
    expect((await world.admin.ended((await started).id)).failure).toMatchObject({
      type: 'STOPPED_MANUALLY',
      subType: 'pauseExpired',
    });

    const { id } = await world.start('anthropic', {
      act: (view) => (view.instruction.includes('Use Save') ? doing([SAVE])(view) : { giveUp: 'Lost.' }),
      plan: () => ({ decision: 'interrupt', message: 'What now?' }),
    });
    await reply(world.admin, id, (await world.reaches(id, 'WAITING_FOR_OPERATOR')).question, { text: 'Use Save' });
    expect((await world.admin.ended(id)).status).toBe('PASSED');
  });

  it('whose browser crashes starts again from its setup, and the record shows it', async () => {
    const killBrowser = async () => {
      const [pid] = execFileSync('pgrep', ['-P', String(world.server.child.pid), '-f', 'remote-debugging'], {
        encoding: 'utf8',
      }).split('\n');
      // Its whole group, since the program may be a script that starts the browser.
      process.kill(-pid, 'SIGKILL');
      // Its pipe closes only when the last thread has gone. A click that is sent sooner has an unknown outcome.
      const threads = () => spawnSync('ps', ['-L', '-o', 'stat=', '-s', pid], { encoding: 'utf8' }).stdout;
      await eventually(() => expect(threads()).not.toMatch(/^[^Z]/m));
      await world.admin.ask('{ viewer { role } }');
    };
    const run = await world.run('anthropic', interrupted(killBrowser));
    expect(run).toMatchObject({ status: 'PASSED', restarts: 1 });
    expect(run.of('ActionAbandoned')).toEqual([expect.objectContaining({ mayHaveHappened: false })]);
    expect(run.of('StepStarted').map(({ visit }) => visit)).toEqual([1, 2]);
    expect(world.saves()).toBe(1);
  });

  it('whose server is killed is taken up by the next one', async () => {
    let stalls = 1;
    const { id, provider } = await world.start('openai', {
      act: (view) => (stalls-- > 0 ? { stall: true } : doing([SAVE])(view)),
    });
    await eventually(() => expect(provider.requests).toHaveLength(1));
    await world.server.stop('SIGKILL');
    await world.serve();
    expect(await world.admin.ended(id, RESULT)).toMatchObject({ status: 'PASSED', restarts: 1 });
    expect((await world.admin.ask('{ systemErrors(first: 1) { nodes { code } } }')).nodes).toEqual([
      { code: 'driverLost' },
    ]);
  });
});
