import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { writeMarkdown } from '../../src/sources/write-markdown.js';
import { read } from './read.js';

const piece = fc.constantFrom(
  ...[
    'Click ',
    'the ',
    'é',
    '日本',
    ' ',
    '"',
    "'",
    '`',
    '```',
    '*',
    '_',
    '\\',
    '<b>',
    '<br>',
    '&amp;',
    '|',
    '# ',
    '- ',
    '1. ',
    '\n',
    '---',
    ':',
  ],
  ...[
    'Expected: ',
    'Steps',
    'Title: ',
    'Note: ',
    'TC-1: ',
    'Test 2',
    ' -> ',
    'shows ',
    '[a](b)',
    '{{secret:x}}',
    'Test fails if ',
    '{to do}',
    'After step 1: ',
    'Given ',
    'Then ',
    '> ',
  ],
);
const text = fc
  .array(piece, { minLength: 1, maxLength: 6 })
  .map((pieces) => pieces.join('').trim())
  .filter((each) => /[\p{L}\p{N}]/u.test(each));
const texts = fc.array(text, { maxLength: 3 });
const testCase = fc.record({
  externalId: fc.option(text),
  title: text,
  description: fc.option(text),
  tags: fc.uniqueArray(fc.constantFrom('smoke', 'two words', '007', 'a:b')),
  background: fc.array(fc.record({ action: text, expected: fc.option(text), data: fc.option(text) }), { maxLength: 2 }),
  preconditions: texts,
  steps: fc.array(fc.record({ action: text, expected: fc.option(text), data: fc.option(text) }), {
    minLength: 1,
    maxLength: 12,
  }),
  postconditions: texts,
  passCriteria: texts,
  failCriteria: texts,
});

const unplaced = (steps = []) => steps.map(({ place, ...step }) => step);

describe('Markdown', () => {
  it('is written so that any case reads back the same', async () => {
    const readsBack = async (written) => {
      const { cases } = await read('a.md', writeMarkdown(written));
      expect(
        cases.map((each) => ({ ...each, background: unplaced(each.background), steps: unplaced(each.steps) })),
      ).toEqual([written]);
    };
    await fc.assert(fc.asyncProperty(testCase, readsBack), { numRuns: 300 });
  });

  it('is written as a person would write it', async () => {
    const source =
      '# Save\n\n## Preconditions\n\n- Signed in\n\n## Steps\n\n1. Click "Save"\n   - Expected: "Saved" is shown\n';
    expect(writeMarkdown((await read('a.md', source)).cases[0])).toBe(source);
  });

  it('never loses an expectation, wherever it stands', async () => {
    const line = fc.tuple(
      fc.constantFrom('', '', '  ', '    ', '\n', '> '),
      fc.constantFrom('', '', '1. ', '2. ', '- ', 'a. ', '# ', '## ', '### '),
      fc.constantFrom(
        'Expected: @',
        '**Expected result:** @',
        'Reload. Expected: @',
        'Click "A"',
        'Steps',
        'Steps:',
        'Notes',
        'Note: hm',
        'Title: B',
        'Expected:',
        'Preconditions:',
        'Description',
        'Tags',
        'Some words',
        '**Bold**',
        'Test data:',
        '---',
      ),
    );
    const keepsAll = async (lines) => {
      const source = [
        '# A\n1. Reload\n2. Click "A"',
        ...lines.map((parts, at) => parts.join('').replace('@', `mark${at}x`)),
      ].join('\n');
      const { cases } = await read('a.md', source);
      const checked = JSON.stringify(cases.map((each) => [each.steps.map((step) => step.expected), each.passCriteria]));
      for (const mark of source.match(/mark\d+x/g) ?? []) expect(checked).toContain(mark);
    };
    await fc.assert(fc.asyncProperty(fc.array(line, { maxLength: 8 }), keepsAll), {
      numRuns: 500,
    });
  });
});
