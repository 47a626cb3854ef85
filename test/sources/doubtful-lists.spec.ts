import { describe, expect, it } from '@jest/globals';
import { outline, read, warningsIn } from './read.js';

const GUESS = 'was taken for a case by its wording alone';

describe('numbered items that each hold actions and a check', () => {
  const list = (indent) =>
    [
      '1. Create a bill',
      `${indent}- Click "New"`,
      `${indent}- The form should open`,
      '2. Delete a bill',
      `${indent}- Click "Delete"`,
      `${indent}- Verify that it is gone`,
    ].join('\n');

  it.each(['', '   '])('are pointed out once, as they may be cases: indent %j', async (indent) => {
    expect(await warningsIn(`# Bills\n${list(indent)}`)).toEqual([
      expect.stringContaining('line 2: "Create a bill" was taken for one step'),
    ]);
  });

  it.each(['# Bills\n## Steps', '# TC-1: Bills'])('are steps with no warning under %j', async (head) => {
    expect(await warningsIn(`${head}\n${list('   ')}`)).toEqual([]);
  });
});

describe('a list that only prepares, in a file named for testing', () => {
  it.each([
    '# Each morning\n1. Open a terminal\n2. Start the server',
    '# Local setup\n## Browser\n1. Open the settings\n2. Click "Allow"',
    '# Shop\n## Setup steps\n1. Open the settings',
  ])('is pointed out: %j', async (text) => {
    expect(await warningsIn(text, 'testing.md')).toEqual([expect.stringContaining(GUESS)]);
  });

  it('is a test once it checks something', async () => {
    expect(await warningsIn('# Start\n1. Open a terminal\n2. Verify that it is empty', 'testing.md')).toEqual([]);
  });
});

describe('plainly worded steps', () => {
  it.each([
    '# Approve\n1. Use the sign-in "manager"\n2. The page shows "Claims"',
    'Approve\n\n1. Use the sign-in "manager"',
    '# Approve\n1. Remember the value of "Total" as total\n2. Take a screenshot',
  ])('are a case with no warning: %j', async (text) => {
    expect(await warningsIn(text)).toEqual([]);
  });

  it.each(['Open "/login"', 'Reload the page', 'The page shows "Claims"'])('may be a whole file: %s', async (step) => {
    for (const name of ['setup.md', 'a.md', 'a.txt']) {
      const { cases, warnings } = await read(name, `${step}\n`);
      expect([cases.map(({ steps }) => steps.map(({ action }) => action)), warnings]).toEqual([[[step]], []]);
    }
  });

  it('may be one check under a title', async () => {
    expect(await outline('a.md', '# Home\nThe page shows "Claims"')).toEqual([
      [null, 'Home', [['The page shows "Claims"']]],
    ]);
  });

  it('are not found in a lone sentence of prose', async () => {
    await expect(read('a.md', 'Open the shop and buy whatever is cheapest.')).rejects.toThrow(/model|no test steps/);
  });
});

describe('conditions', () => {
  const conditionsOf = async (text) => {
    const { cases } = await read('a.md', `Preconditions: ${text}\nSteps:\n1. Click Pay\n\nPostconditions: ${text}`);
    return [...cases[0].preconditions, ...cases[0].postconditions];
  };

  it.each(['无', '无。', 'なし', '없음', 'Keine', 'Нет', 'No preconditions.', 'None required'])(
    'are none where they say %s',
    async (text) => expect(await conditionsOf(text)).toEqual([]),
  );

  it.each(['No bills', '无账单', '"No"', 'No 2'])('are kept where they say %s', async (text) =>
    expect(await conditionsOf(text)).toEqual([text, text]),
  );
});

describe("a case's results", () => {
  it('hold neither a mark of YAML nor the line above the next title', async () => {
    const one = (id) => `Id  Name\n${id} Pay\nSteps:\n1. Click Pay\nExpected results: >\n  It is paid\n\n`;
    const { cases, warnings } = await read('a.txt', one('TC1') + one('TC2'));
    expect(cases.map(({ passCriteria }) => passCriteria)).toEqual([['It is paid'], ['It is paid']]);
    expect(warnings.map(({ place }) => place)).toEqual(['line 8']);
  });

  it('stay with it past a section of other steps, with a warning', async () => {
    const text = '# Pay\n## Steps\n1. Click Pay\n## Also\n- Click Back → A hint is shown\n## Expected\n- It is paid';
    expect(await outline('a.md', text)).toEqual([
      [null, 'Pay', [['Click Pay']], 'It is paid'],
      [null, 'Also', [['Click Back', 'A hint is shown']]],
    ]);
    expect(await warningsIn(text)).toEqual([expect.stringContaining('line 6: "Expected" was given to the steps')]);
  });
});

it('passes over the facts that head a case, whatever their names', async () => {
  expect(await warningsIn('# Pay\n- **Author**: Ann\n- **Route**: bills\n## Steps\n1. Click Pay')).toEqual([]);
});
