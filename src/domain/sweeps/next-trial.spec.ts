import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { addUsd } from '../models/cost.js';
import { nextInSweep } from './next-trial.js';

const PRICES = { small: 1, medium: 3, large: 9 };
const MODELS = Object.keys(PRICES);

/** Carries a sweep out, in a world where `passes` says whether a placement passes a trial. */
function sweepOf(currents, passes, { capUsd = '1000', unused = [] } = {}) {
  const slots = Object.entries(currents).map(([name, current]) => ({ name, current, candidates: MODELS }));
  const sweep = { slots, tests: 2, repeats: 2, capUsd, trials: [], spentUsd: '0' };
  for (;;) {
    const { type, data } = nextInSweep(sweep);
    if (type === 'SweepEnded') return { ...sweep, ...data };
    const used = Object.entries(data.models).filter(([slot]) => !unused.includes(slot));
    const uses = used.map(([slot, model]) => [slot, { calls: 4, costUsd: String(PRICES[model]), durationMs: 1 }]);
    const costUsd = uses.reduce((sum, [, use]) => addUsd(sum, use.costUsd), '0');
    sweep.trials.push({
      ...data,
      measured: {
        passed: passes(data.models, data.stage) ? 4 : 3,
        complete: true,
        costUsd,
        slots: Object.fromEntries(uses),
      },
    });
    sweep.spentUsd = addUsd(sweep.spentUsd, costUsd);
  }
}

describe('a sweep', () => {
  it('finds the cheapest model that each slot needs, whatever they have now', () => {
    const slot = fc.record({ needs: fc.constantFrom(...MODELS), now: fc.constantFrom(null, ...MODELS) });
    fc.assert(
      fc.property(fc.array(slot, { minLength: 1, maxLength: 4 }), (slots) => {
        const by = (field) => Object.fromEntries(slots.map((one, at) => [`n${at}`, one[field]]));
        const swept = sweepOf(by('now'), (models) =>
          Object.entries(by('needs')).every(([name, needs]) => PRICES[models[name]] >= PRICES[needs]),
        );
        expect(swept.recommended).toEqual(by('needs'));
        expect(swept.trials.at(-1)).toMatchObject({ stage: 'CONFIRMATION', models: by('needs') });
        expect(swept.outcome).toBe(slots.every(({ needs, now }) => needs === now) ? 'CURRENT_IS_BEST' : 'RECOMMENDED');
      }),
    );
  });

  it('does not recommend models that pass alone and fail together', () => {
    const { recommended } = sweepOf({ a: 'large', b: 'large' }, ({ a, b }) => a !== 'small' || b !== 'small');
    expect(Object.values(recommended).sort()).toEqual(['medium', 'small']);
  });

  it('does not recommend a model that fails its confirmation', () => {
    expect(sweepOf({ a: 'large' }, ({ a }, stage) => a !== 'small' || stage !== 'CONFIRMATION').recommended).toEqual({
      a: 'medium',
    });
  });

  it('leaves a slot that no test uses as it is', () => {
    expect(sweepOf({ a: 'large', b: 'large' }, () => true, { unused: ['b'] }).recommended).toEqual({
      a: 'small',
      b: 'large',
    });
  });

  it('recommends nothing when none pass, or the cap is reached first', () => {
    expect(sweepOf({ a: 'large' }, () => false)).toMatchObject({ outcome: 'NONE_PASSED', recommended: null });
    expect(sweepOf({ a: 'large' }, () => true, { capUsd: '10' })).toMatchObject({
      outcome: 'CAP_REACHED',
      recommended: null,
      spentUsd: '10',
    });
  });
});
