import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { LAYOUTS } from './layouts.js';
import { read } from './read.js';

const AWKWARD = [
  ...['2.5 Stars are shown', '5 - discount applies', '1 - item is left', '3: Retry', '12.50 EUR', '404 - Not found'],
  ...['42', '007', '2026-01-31', '10:30', '-5', '3 rows', '1.1 Million'],
  ...['Status: Approved', 'Date: today', 'Title: Dr', 'Name: Ann', 'Priority: High', 'ID: 7', 'Total: 5', 'Version'],
  ...['"Saved"', 'It says "Expected: 1. a | b"', "Ann's a, b; c", 'A | b', 'X < y & z', '3 results', 'Status 200', '0'],
];
const ACTIONS = [...AWKWARD, 'Click "Save"', 'Open File -> Save as', 'Type "1, 2. Then"', 'Klicke auf Weiter'];
const RESULTS = [
  ...AWKWARD,
  'Upload completes',
  'Save button turns grey',
  'Search returns 3 rows',
  'Es erscheint',
  'Test',
  'Result: 5',
];

const [action, result] = [ACTIONS, RESULTS].map((texts) => fc.constantFrom(...texts));
const step = fc.record({ action, expected: result, data: result });
const cases = fc
  .array(
    fc.record({
      steps: fc.array(step, { minLength: 1, maxLength: 3 }),
      results: fc.array(result, { minLength: 1, maxLength: 2 }),
    }),
    { minLength: 1, maxLength: 2 },
  )
  .map((all) => all.map((each, at) => ({ title: ['Pay a bill', 'Refund'][at], ...each })));

/** Each text of a case after the name of its place. A case's results hold after its last step. */
function placed({ title, steps }, results) {
  const parts = steps.flatMap((each, at) =>
    ['action', 'data', 'expected'].flatMap(
      (part) => each[part]?.split('\n').map((text) => `${at} ${part} ${text}`) ?? [],
    ),
  );
  return [title, ...parts, ...results.map((text) => `${steps.length - 1} expected ${text}`)];
}

function written({ title, steps, results }, parts) {
  const shown = steps.flatMap((each) => {
    if (parts.includes('then')) return [{ action: each.action }, { action: each.expected, expected: each.expected }];
    if (parts.includes('twice')) return { action: each.action, expected: `${each.expected}\n${each.data}` };
    return Object.fromEntries(parts.map((part) => [part, each[part]]));
  });
  return placed({ title, steps: shown }, parts.includes('results') ? results : []);
}

describe('awkward texts', () => {
  it.each(LAYOUTS)('come back whole and in their places from %s, or a warning quotes one', (name, parts, write) =>
    fc.assert(
      fc.asyncProperty(cases, async (given) => {
        const found = await read(name, write(given));
        const wanted = given.flatMap((each) => written(each, parts));
        const got = found.cases.flatMap((each) => placed(each, each.passCriteria));
        const isQuoted = (entry) =>
          found.warnings.some(({ message }) => message.startsWith(JSON.stringify(entry.replace(/^\d+ \w+ /, ''))));
        if (!wanted.some((entry) => !got.includes(entry) && isQuoted(entry))) expect(got).toEqual(wanted);
      }),
      { seed: 11, numRuns: 30 },
    ),
  );
});
