import { describe, expect, it } from '@jest/globals';
import { outline, warningsIn } from './read.js';

const TEST = '# Pay\n## Steps\n1. Click Pay\n   Expected: Paid\n';

describe('a test in a code block', () => {
  const fenced = (head, language = '') => `\`\`\`${language}\n${head}\nSteps:\n1. Click Pay\nExpected: Paid\n\`\`\`\n`;
  const paid = (id, title) => [id, title, [['Click Pay', 'Paid']]];

  it.each([
    [`## TC-1: A\nPreconditions: A bill\n${fenced('# Pay')}## TC-2: B\n${fenced('# Undo')}`, 'TC-1', 'TC-2'],
    [`**TC-1: A**\n\n**Steps:**\n${fenced('Scenario: Pay')}**TC-2: B**\n${fenced('Scenario: Undo')}`, 'TC-1', 'TC-2'],
    [`# All\n## Steps\n${fenced('Title: Pay')}${fenced('Title: Undo')}`, null, null],
    [fenced('**Title:** Pay', 'markdown') + fenced('**Title:** Undo'), null, null],
  ])('is one case, and leaves no empty one: %j', async (text, first, second) => {
    expect([await outline('a.md', text), await warningsIn(text)]).toEqual([
      [paid(first, 'Pay'), paid(second, 'Undo')],
      [],
    ]);
  });

  it('may have headings for labels', async () => {
    expect(await outline('a.md', '```md\n# Pay\n## Steps\n1. Click Pay\n## Expected\nPaid\n```')).toEqual([
      [null, 'Pay', [['Click Pay']], 'Paid'],
    ]);
  });
});

it.each(['a.md', 'a.txt'])("drops a terminal's colours from %s", async (name) => {
  const text = '\u001b[1;32m## TC-1: Pay\u001b[0m\n  1. Click \u001b[1mPay\u001b[0m';
  expect(await outline(name, text)).toEqual([['TC-1', 'Pay', [['Click Pay']]]]);
});

it('keeps a step that is only "Test" before its result', async () => {
  expect(await outline('a.md', 'Steps:\n1. Test Expected: It works')).toEqual([[null, 'a', [['Test', 'It works']]]]);
});

it('takes no case from a table of contents', async () => {
  const text = `- [Open a bill](#open-a-bill)\n  - [Expected sums](#sums)\n${TEST}`;
  expect([await outline('a.md', text), await warningsIn(text)]).toEqual([[[null, 'Pay', [['Click Pay', 'Paid']]]], []]);
});

it('tells a numbered case, its result and its status by loosely typed labels', async () => {
  const text = '# Test Case 5 Paying\n- Settle it\n- Expect Result: Paid\n- Test Status: Passed';
  expect([await outline('a.md', text), await warningsIn(text)]).toEqual([
    [[null, 'Test Case 5 Paying', [['Settle it', 'Paid']]]],
    [],
  ]);
});

it('carries out an item that acts before it checks, whatever its verb', async () => {
  const text = 'Steps:\n1. Open it\n   - It is empty\n   - Flip the tabs, to ensure that both are empty';
  expect((await outline('a.md', text))[0][2]).toEqual([
    ['Open it', 'It is empty'],
    ['Flip the tabs, to ensure that both are empty'],
  ]);
});

describe('a heading', () => {
  it.each([
    [
      'over facts does not name the case',
      '# B-1 - Pay\n## Facts\n- **ID:** B-1\n- **Area:** Bills\n## Steps\n1. Click Pay',
      [['B-1', 'Pay', [['Click Pay']]]],
    ],
    [
      'with an id begins the first of several cases',
      '# Test cases\n### ID: B-1\nSteps:\n1. Pay\n### ID: B-2\nSteps:\n1. Undo',
      [
        ['B-1', 'B-1', [['Pay']]],
        ['B-2', 'B-2', [['Undo']]],
      ],
    ],
    [
      'under a step only divides it',
      '# Pay\n## Step 1: Open it\n### A. Quickly\n- Action: Click Pay\n- Expected: Paid\n## Step 2: Close it',
      [[null, 'Pay', [['Open it'], ['Click Pay', 'Paid'], ['Close it']]]],
    ],
    [
      'over actions ends the results above it',
      '# Bills\n## Expected Look\nNothing moves\n### Paying\n- Click Pay',
      [[null, 'Paying', [['Click Pay']], 'Nothing moves']],
    ],
    [
      'that is a step keeps an item that begins like a label',
      '# Pay\n## Step 1: Fill it in\n1. Click Sum\n2. Type: 5',
      [[null, 'Pay', [['Fill it in\nClick Sum\nType: 5']]]],
    ],
  ])('%s', async (_, text, cases) => {
    expect(await outline('a.md', text)).toEqual(cases);
  });
});
