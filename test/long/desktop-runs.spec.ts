import { describe, expect, it } from '@jest/globals';
import { doing, mutate } from '../pipeline/harness.js';
import { CANARY, CANARY_PARTS } from '../secrets/ocr.js';
import { IN_TEXT, ON_DESKTOP, SAVE, SAVED, useDesktopWorker } from '../desktop/on-worker.js';

const { desktop, world } = useDesktopWorker();

describe("a run on a worker's desktop", () => {
  it('is repeated with no model on a desktop that looks the same', async () => {
    const editor = await desktop.editor();
    const selectAll = { kind: 'press', keys: ['Control', 'a'] };
    const act = doing([
      IN_TEXT,
      { kind: 'type', text: 'Привет' },
      SAVE,
      selectAll,
      { kind: 'press', keys: ['Delete'] },
    ]);
    const steps = [{ action: 'Jot "Привет" down, save, and wipe the page', expected: SAVED(editor.name) }];
    const run = () => world.run('anthropic', { act }, steps, { ...ON_DESKTOP, fresh: false });
    expect((await run()).status).toBe('PASSED');
    expect(await run()).toMatchObject({ status: 'PASSED', modelCalls: 0, steps: [{ engine: 'RECORDED' }] });
    expect(await editor.saved()).toBe('Привет');
  });

  it('needs no model for keys and titles, and keeps the secret that it types out of the record', async () => {
    const editor = await desktop.editor();
    const input = { name: 'pin', value: CANARY, programs: ['/usr/bin/Mousepad'] };
    await mutate(world.admin, 'secretSet', 'SecretInput', input);
    const steps = [{ action: 'Type {{secret:pin}}' }, { action: 'Press Control+S', expected: SAVED(editor.name) }];
    const id = await world.admin.start(steps, { ...ON_DESKTOP, model: 'none' });
    const run = await world.admin.ended(id, 'status');
    expect(run.status).toBe('PASSED');
    expect(await editor.saved()).toBe(CANARY);
    expect(JSON.stringify(await world.admin.log(id))).not.toMatch(CANARY_PARTS);

    const inBrowser = await world.admin.start([{ action: 'Type {{secret:pin}}' }], { baseUrl: world.app.url });
    expect((await world.admin.ended(inBrowser)).failure.reason).toContain('for desktop programs');
  });

  it('sees a loop although the caret blinks', async () => {
    const editor = await desktop.editor();
    const script = {
      act: () => ({ actions: [{ kind: 'press', keys: ['Home'] }] }),
      plan: () => ({ decision: 'fail', blame: 'agent' }),
    };
    const run = await world.run(
      'anthropic',
      script,
      [{ action: 'Tidy the notes', expected: SAVED(editor.name) }],
      ON_DESKTOP,
    );
    expect(run.of('GateDecided')).toMatchObject([{ by: 'rules', rationale: expect.stringContaining('A loop') }]);
    expect(run.verdict).toBe('FAIL');
  });
});
