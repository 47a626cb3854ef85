import { expect, it } from '@jest/globals';
import { fillIn, withValue } from './placeholders.js';

it('fills in the value that was remembered last, in whichever letter case', () => {
  const values = ['total', 'Total', 'total'].reduce((known, name, at) => withValue(known, name, String(at)), {});
  expect(fillIn('{{total}} {{TOTAL}} {{sum}}', values)).toEqual({ filled: '2 2 {{sum}}', unknown: ['sum'] });
});
