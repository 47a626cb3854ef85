import { describe, expect, it } from '@jest/globals';
import { writeMarkdown } from '../../src/sources/write-markdown.js';
import { brief, outline, read, warningsIn } from './read.js';

const stepsIn = async (text) => brief((await read('a.md', text)).cases[0]);
const PAY = [['Fetch the bill'], ['Click Pay']];

describe('a bare "Step 1" above a list', () => {
  it.each([
    ['after preconditions', '**Precondition**\n\nA bill\n\n**Step 1**\n\n1\\. Fetch the bill\\\n2\\. Click Pay'],
    ['with the title repeated', '**Step 1**\n\nOpen bills\n\n1. Fetch the bill\n2. Click Pay'],
    ['with a caption in italics', '**Step 1**\n\n_The paying part_\n\n1. Fetch the bill\n2. Click Pay'],
    ['with a bold caption', '**Step 1**\n\n**The sum:**\\\\\n\n1. Fetch the bill\n2. Click Pay'],
    ['with an escaped rule', '**Step 1**\n\nPaying\\\n\\-----\\\n1. Fetch the bill\n2. Click Pay'],
    [
      'with tickets after it',
      '**Step 1**\n1. Fetch the bill\n2. Click Pay\n\n_Related ticket(s):_\n\n- Sum should show',
    ],
    ['with an underlined caption', '**Step 1**\n\nHow to pay\\\n––––––\n\n1. Fetch the bill\n2. Click Pay'],
  ])('%s is no step', async (_, text) => {
    expect(await stepsIn(`## B-1: Open bills\n${text}`)).toEqual(PAY);
    expect(await warningsIn(`## B-1: Open bills\n${text}`)).toEqual([]);
  });

  it.each(['_It should be paid_', 'Click to pay\n––––––'])(
    'points out a caption that is worded as a step: %j',
    async (text) => {
      expect(await stepsIn(`**Step 1**\n\n${text}\n\n1. Fetch the bill\n2. Click Pay`)).toEqual(PAY);
      expect(await warningsIn(`**Step 1**\n\n${text}\n\n1. Click Pay`)).toEqual([expect.stringContaining('line 3')]);
    },
  );

  it('points out other text between them', async () => {
    expect(await warningsIn('**Step 1**\n\nAs the payer:\n\n1. Click Pay')).toEqual([
      expect.stringContaining('line 3: "As the payer:" was not used'),
    ]);
  });

  it('ends the results of the step before', async () => {
    const text = '**Step 1**\n1. Fetch the bill\n\n**Expected**\n\nIt is due\n\n**Step 2**\n\nSettle it';
    expect(await stepsIn(text)).toEqual([['Fetch the bill', 'It is due'], ['Settle it']]);
  });
});

describe('results in a list of their own', () => {
  const STEPS = '**Step 1**\n1. Fetch the bill\n1. Click Pay\n\n## Expected results\n';

  it.each([
    'After step 1:\n- It is due\n- It is red\n\nIt is paid',
    'On step 1,\\\\\n\n- It is due\n- It is red\n\nIt is paid',
    'On 1) It is due\n  It is red\n\nIt is paid',
    'On 1.\n- It is due\n- It is red\n\nIt is paid',
    '- After step 1: It is due\n  - It is red\n- It is paid',
  ])('go to the step that they name: %j', async (results) => {
    const text = `## Steps\n1. Fetch the bill\n2. Click Pay\n## Expected results\n${results}`;
    expect(await outline('a.md', text)).toEqual([
      [null, 'a', [['Fetch the bill', 'It is due\nIt is red'], ['Click Pay']], 'It is paid'],
    ]);
  });

  it.each(['\n  **Note**: It was red once', '\n### Known bugs\nIt was red once'])(
    'do not include %j',
    async (remark) => {
      expect((await read('a.md', `${STEPS}- Paid${remark}`)).cases[0].passCriteria).toEqual(['Paid']);
    },
  );

  it('all hold, whatever divides them', async () => {
    const { cases } = await read('a.md', `${STEPS}### Result 1\n1. Paid\n### Result 2\nOn the bill,\n\n1. Stamped`);
    expect(cases.map(({ passCriteria }) => passCriteria)).toEqual([['Paid', 'On the bill,', 'Stamped']]);
  });
});

it.each(['## Verification', '## 5. Verification method'])(
  'reads actions under %j as steps, if there are no others',
  async (heading) => {
    expect(await stepsIn(`${heading}\n1. Open the bill\n2. Click Pay`)).toEqual([['Open the bill'], ['Click Pay']]);
  },
);

describe('two results on a line', () => {
  it.each([
    [
      '1. Save. Expected: Saved. Reload it. Expected: Kept',
      [
        ['Save.', 'Saved.'],
        ['Reload it.', 'Kept'],
      ],
    ],
    [
      '1. Save\n   Expected: Saved. Reload it. Expected: Kept',
      [
        ['Save', 'Saved.'],
        ['Reload it.', 'Kept'],
      ],
    ],
    ['1. Save. Expected: Saved. Expected: Kept', [['Save.', 'Saved.\nKept']]],
  ])('are parted: %j', async (text, steps) => {
    expect([await stepsIn(text), await warningsIn(text)]).toEqual([steps, []]);
  });
});

describe('items under a step', () => {
  it.each([
    [
      '- Pause\n   - Restart\n   - Stop',
      [['Press each button\nPause\nRestart\nStop']],
      ['"Pause" was taken for an action'],
    ],
    ['- Green lamp\n   - Beep', [['Press each button', 'Green lamp\nBeep']], ['"Green lamp" was taken for a result']],
    ['- Green lamp\n   - It is loud', [['Press each button', 'Green lamp\nIt is loud']], []],
    ['- For example the red one', [['Press each button\nFor example the red one']], []],
  ])('are read by their neighbours: %j', async (items, steps, warnings) => {
    const text = `1. Press each button\n   ${items}`;
    expect([await stepsIn(text), await warningsIn(text)]).toEqual([steps, warnings.map(expect.stringContaining)]);
  });
});

it('keeps the order of actions and checks that take turns under a step', async () => {
  const text = '- As the payer:\n  - Verify it is due\n  - Quickly settle it\n  - Verify it is paid';
  expect(await stepsIn(`## Steps\n${text}`)).toEqual([
    ['As the payer:', 'Verify it is due'],
    ['Quickly settle it', 'Verify it is paid'],
  ]);
});

it('does not give a step the later lines of a remark after it', async () => {
  expect(await stepsIn('1. Click Pay\n\nSee the ticket\nhttps://example.test/1')).toEqual([['Click Pay']]);
});

it.each(['Verify steps', 'Steps for reproduction', 'Verification steps with checks'])(
  'knows the label %j',
  async (label) => {
    expect(await outline('a.md', `# A\n## Criteria\n- It should be paid\n## ${label}\n1. Settle it`)).toEqual([
      [null, 'A', [['Settle it']], 'It should be paid'],
    ]);
  },
);

it('gives a step the paragraph that it announces', async () => {
  expect(await stepsIn('1. Send the following note\n\nThanks\n\n2. Reload')).toEqual([
    ['Send the following note\nThanks'],
    ['Reload'],
  ]);
});

it('takes "Success if" for a result', async () => {
  expect(await stepsIn('1. Click Pay\n\n**Success if:** it is paid')).toEqual([['Click Pay', 'it is paid']]);
});

it('takes a time in a result for no number of a step', async () => {
  const { cases } = await read('a.md', '1. Click Pay\n2. Wait\n## Expected\n- After 1.5 s it is sent');
  expect(cases[0].passCriteria).toEqual(['After 1.5 s it is sent']);
});

it('points out a Gherkin keyword of two words with a comma after it', async () => {
  const text = 'Funktion: A\nSzenario: B\n  Gegeben sei, dass es regnet\n  Dann ist es nass';
  expect(await warningsIn(text, 'a.feature')).toEqual([
    expect.stringContaining('"Gegeben sei, dass es regnet" was not'),
  ]);
});

it('keeps a list under the preconditions among them, if the steps have a label', async () => {
  const [only] = (await read('a.md', '## Setup\nA shop\n1. Create a bill\n## Steps\n1. Click Pay')).cases;
  expect([only.preconditions, brief(only)]).toEqual([['A shop', 'Create a bill'], [['Click Pay']]]);
});

it('keeps a result whole with what is nested under it', async () => {
  const text =
    '1. Click Pay\n## Expected\n1. The sum shows\n   - In the list\n1. The log reads\n   ```\n   paid\n   ```';
  expect((await read('a.md', text)).cases[0].passCriteria).toEqual([
    'The sum shows\nIn the list',
    'The log reads\npaid',
  ]);
});

it('takes neither a remark in brackets for a result, nor a numbered note for a step', async () => {
  const text =
    '1. Type a sum\n   (where it is negative)\n   Expected: Refused\n2. Note:\n   - Sums have cents\n3. Reload';
  expect(await stepsIn(text)).toEqual([['Type a sum\n(where it is negative)', 'Refused'], ['Reload']]);
});

it('goes on with the steps after a list of notes under one', async () => {
  expect(await stepsIn('1. Click Pay\n   Notes:\n   - It is slow\n1. Settle it')).toEqual([
    ['Click Pay'],
    ['Settle it'],
  ]);
});

it('exports a "Then" that expects nothing so that it reads back so', async () => {
  const [given] = (await read('a.md', '# Pay\n1. Click Pay')).cases;
  const actions = ['Given a bill', 'Then the sum is typed', 'And it is sent'];
  const steps = actions.map((action) => ({ action, expected: null, data: null }));
  expect(await stepsIn(writeMarkdown({ ...given, steps }))).toEqual(actions.map((action) => [action]));
});
