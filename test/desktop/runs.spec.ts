import { describe, expect, it } from '@jest/globals';
import { doing, PROVIDERS } from '../pipeline/harness.js';
import { EVERY_SCRIPT } from '../support/virtual-desktop.js';
import { IN_TEXT, ON_DESKTOP, SAVE, SAVED, useDesktopWorker } from './on-worker.js';

const { desktop, world } = useDesktopWorker();

describe("a run on a worker's desktop", () => {
  it.each(PROVIDERS)('types any script into an editor and saves it, through %s', async (provider) => {
    const editor = await desktop.editor();
    const act = doing([IN_TEXT, { kind: 'type', text: EVERY_SCRIPT }, SAVE]);
    const steps = [{ action: 'Write the greeting in the editor and save it', expected: SAVED(editor.name) }];
    const run = await world.run(provider, { act }, steps, ON_DESKTOP);
    expect(run).toMatchObject({ status: 'PASSED', failure: null });
    expect(await editor.saved()).toBe(EVERY_SCRIPT);
    const request = run.provider.requests[0].raw.toString();
    expect(request).toContain("a real computer's desktop");
    expect(request).not.toContain('open_url');
  });

  it('gives the judge what it cannot check exactly, and with no judge does not pass', async () => {
    const steps = [{ action: 'Press Escape', expected: 'The page does not show "Error"' }];
    const judged = await world.run('anthropic', { judge: () => ({ finding: 'cannotTell' }) }, steps, ON_DESKTOP);
    expect(judged.failure).toMatchObject({ subType: 'couldNotCheck' });
    const alone = await world.admin.ended(await world.admin.start(steps, { ...ON_DESKTOP, model: 'none' }));
    expect(alone).toMatchObject({ verdict: 'FAIL', failure: { reason: expect.stringContaining('needs a model') } });
  });
});
