import { describe, expect, it } from '@jest/globals';
import { advance } from '../../src/domain/orchestrator/advance.js';
import { evolve } from '../../src/domain/orchestrator/evolve.js';
import { stop } from '../../src/domain/orchestrator/steering.js';
import { readWording } from '../../src/engines/direct/read-wording.js';
import { simulateRun } from '../support/simulated-run.js';

const withoutEpochs = (events) => events.map(({ type, data: { epoch, ...data } }) => ({ type, data }));

describe('a run that is handed back, at any point', () => {
  it('goes on as if its own driver had lost the device, and ends at once if it is stopped first', () => {
    let handedBack = 0;
    const onMove = (_effect, state) => {
      const time = new Date(state.now).toISOString();
      const after = (from, happened) => advance(from, happened, time, readWording).slice(1);
      const lost = { type: 'DeviceLost', data: { step: null, message: 'Gone.', beforeAction: handedBack % 2 === 0 } };
      const atOnce = after(state, [lost]);
      if (atOnce.at(-1)?.type === 'RunEnded') return;
      handedBack += 1;
      const waiting = evolve(state, { ...lost, time });
      const claim = { type: 'RunClaimed', data: { step: null, epoch: state.epoch + 1, handedBack: true } };
      expect(withoutEpochs(after(waiting, [claim]))).toEqual(withoutEpochs(atOnce));
      const stopped = after(waiting, stop(waiting));
      expect(stopped.at(-1)).toMatchObject({ type: 'RunEnded', data: { verdict: 'FAIL' } });
      expect(stopped.map(({ type }) => type)).not.toContain('ActionRequested');
    };
    for (let seed = 0; seed < 25; seed++) simulateRun(`handing back ${seed}`, { onMove });
    expect(handedBack).toBeGreaterThan(80);
  });
});
