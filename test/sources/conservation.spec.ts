import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { DOCUMENTS, fileOf } from './marked-documents.js';
import { read } from './read.js';

const MARK = 'Zebra';
const ORDERS = [
  'Click "Zebra"',
  'Open the Zebra page.',
  'In the menu, select Zebra',
  'Delete the Zebra row',
  'Verify that Zebra is listed',
];
const WORDED = [
  ...ORDERS,
  ...['The page shows "Zebra"', 'Zebra should be green.', 'The Zebra row is removed'],
  ...['It takes a while. Then press Zebra.', 'Note: click Zebra first', 'Expected: Zebra', 'Klicke auf Zebra'],
];
const marked = fc.oneof(
  fc.tuple(fc.constantFrom('', '', '- ', '3. ', '   - ', '   ', '- [ ] '), fc.constantFrom(...WORDED)),
  // These are steps only by standing in a list.
  fc.tuple(fc.constantFrom('3. '), fc.constantFrom('Zebra painike', 'シマウマ Zebra')),
);

function isRunOrChecked({ background = [], steps, preconditions, postconditions, passCriteria, failCriteria }) {
  const ofSteps = [...background, ...steps].flatMap(({ action, expected }) => [action, expected]);
  return [ofSteps, preconditions, postconditions, passCriteria, failCriteria].join().includes(MARK);
}

function saysThatNoTestWasRead(error) {
  expect(error.message).toMatch(/has no test steps|parser model is needed/);
}

function covers({ place, message }, number) {
  const [from, to = from] = [place, /, up to (\w+ \d+)/.exec(message)?.[1]].map((text) => text?.match(/\d+/)?.[0]);
  return Number(from) <= number && number <= Number(to);
}

describe.each(Object.entries(DOCUMENTS))('%s', (name, lines) => {
  it('gets no warning as it is', async () => {
    expect((await read(name, fileOf(name, lines))).warnings).toEqual([]);
  });

  it('runs, checks or points out a step or a result that is put on any line', () => {
    const first = lines[0] === '---' ? 3 : 0;
    const where = fc.integer({ min: first, max: lines.length });
    const gaps = name.endsWith('.docx') ? fc.constant([]) : fc.constantFrom([], ['']);
    return fc.assert(
      fc.asyncProperty(where, marked, gaps, gaps, async (at, parts, above, below) => {
        const changed = lines.toSpliced(at, 0, ...above, parts.join(''), ...below);
        // What stands under "Actual result" tells how a run went.
        fc.pre(
          lines.slice(0, at).findLast((line) => line.startsWith('#')) !== '## Actual result' ||
            ORDERS.includes(parts[1]),
        );
        const found = await read(name, fileOf(name, changed)).catch(saysThatNoTestWasRead);
        if (!found) return;
        const { cases, warnings } = found;
        const number = at + above.length + 1;
        const isAccounted = cases.some(isRunOrChecked) || warnings.some((warning) => covers(warning, number));
        expect(isAccounted ? '' : changed.join('\n')).toBe('');
      }),
      { seed: 7, numRuns: 100 },
    );
  });
});
