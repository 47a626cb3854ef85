import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { dollars, duration, percent } from './format.js';

describe('a figure as the console shows it', () => {
  it('is 100% only for all, and 0% only for none', () => {
    fc.assert(
      fc.property(fc.integer({ min: 2, max: 1e6 }), fc.boolean(), (whole, isOne) => {
        expect(['0%', '100%']).not.toContain(percent((isOne ? 1 : whole - 1) / whole));
      }),
    );
    expect([0, 1, null].map(percent)).toEqual(['0%', '100%', '–']);
  });

  it('never passes a small or an unknown cost off as nothing', () => {
    expect(['0', '0.000017', '0.0648', '1234.5', null].map(dollars)).toEqual([
      '$0.00',
      '$0.000017',
      '$0.0648',
      '$1,234.50',
      'No price',
    ]);
  });

  it('carries a time that rounds up into the next unit', () => {
    expect([9_960, 59_600, 3_599_600].map(duration)).toEqual(['10 s', '1 min 0 s', '1 h 0 min']);
  });
});
