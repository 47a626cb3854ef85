import { describe, expect, it } from '@jest/globals';
import { outline, read, warningsIn } from './read.js';

const PAY = [['Open the bill'], ['Click Pay', 'It is paid']];
const titlesIn = async (text) => (await read('a.md', text)).cases.map(({ title }) => title);

describe('an item that holds a case', () => {
  it.each([
    [
      'is named for an activity',
      '1. Paying a bill.\n   1. Fetch the bill\n   2. Click Pay\n      Expected: It is paid',
    ],
    [
      'is labelled as one',
      '1. Test case: Paying a bill.\n   1. Fetch the bill\n   1. Click Pay\n   1. Expected: It is paid',
    ],
    [
      'has lettered numbers under it',
      '1. Paying a bill.\n   1a. Fetch the bill\n   1b. Click Pay<br>Expected: It is paid',
    ],
    [
      'has its break before the result',
      '1. Paying a bill.\n    1. Fetch the bill\n    2. Click Pay\n       <br> Expected: It is paid',
    ],
    [
      'indents by one space',
      '1. Paying a bill.\n 1. Prerequisites: A bill\n 1. Fetch the bill\n 1. Click Pay\n    Expected: It is paid',
    ],
    [
      'nests its steps under its precondition',
      '1. Paying a bill.\n   1. Prerequisites: A bill\n      1. Fetch the bill\n         Expected: -\n      1. Click Pay\n         Expected: It is paid',
    ],
  ])('%s', async (_, text) => {
    expect(await outline('a.md', `## Bills\n${text}\n\n[Back to top](#top)`)).toEqual([
      [null, expect.stringMatching(/Paying a bill\.$/), [['Fetch the bill'], PAY[1]]],
    ]);
  });

  it('may hold a list in HTML', async () => {
    const list = '<ol>\n    <li>Test case: <code>pay 1</code><br>Expected: Paid</li>\n    <li>Reload</li>\n    </ol>';
    expect(await outline('a.md', `1. One bill\n\n    ${list}`)).toEqual([
      [null, 'One bill', [['Test case: pay 1', 'Paid'], ['Reload']]],
    ]);
  });

  it('does not take the lone items after it', async () => {
    const text = '# Bills\n- Paying\n  - [ ] Click Pay\n- Log out\n- Close it\n- Undoing\n  - [ ] Click Undo';
    expect(await outline('a.md', text)).toEqual([
      [null, 'Paying', [['Click Pay']]],
      [null, 'Bills', [['Log out'], ['Close it']]],
      [null, 'Undoing', [['Click Undo']]],
    ]);
  });

  it('does not take a placeholder for a step', async () => {
    const text = '1. Paying\n   1. Click Pay\n   1. _{ more to come }_';
    expect(await outline('a.md', text)).toEqual([[null, 'Paying', [['Click Pay']]]]);
    expect(await warningsIn(text)).toEqual([expect.stringContaining('line 3: "{ more to come }" was not used')]);
  });

  it('under a new heading does not go on with a nested list that ended at its number', async () => {
    const text = '## A\n1. Paying\n   1. Click Pay\n## B\n2. Undoing\n   1. Click Undo';
    expect(await titlesIn(text)).toEqual(['Paying', 'Undoing']);
  });
});

describe('the cases of a file', () => {
  it('are those of its chapter of tests, if it has one', async () => {
    const text =
      '# Guide\n## Needs\n1. It should be quick\n## Manual testing\n### Pay\n1. Click Pay\n### Undo\n1. Click Undo\n## More\nSteps:\n1. Reload';
    expect(await titlesIn(text)).toEqual(['Pay', 'Undo', 'More']);
    expect(await warningsIn(text)).toEqual([expect.stringContaining('line 3: "It should be quick" was not used')]);
  });

  it('may be told by verbs that follow a place or a tag', async () => {
    const text =
      '## A\n- In the list, click Pay\n## B\n- [slow] Verify the sum\n## C\n- Test that it loads\n## D\n- Export the list';
    expect(await titlesIn(text)).toEqual(['A', 'B', 'C', 'D']);
  });

  it('may be called "Data", where boxes to tick follow', async () => {
    expect(await titlesIn('## Start\n- [ ] Open it\n## Data\n- [ ] Verify the sum')).toEqual(['Start', 'Data']);
  });

  it('may have an id for a heading and a bold title', async () => {
    expect(
      await outline('a.md', '#### Setup\nA bill\n##### TC1\n**Pay**\n- Fetch it\n##### TC2\n**Undo**\n- Drop it'),
    ).toEqual([
      ['TC1', 'Pay', [['Fetch it']]],
      ['TC2', 'Undo', [['Drop it']]],
    ]);
  });

  it('may number their fields', async () => {
    const text =
      '## Pay\n1. **Name**: Paying\n2. **Area**: Bills\n3. **Steps**:\n   - Click Pay\n4. **Expected**: Paid';
    expect(await outline('a.md', text)).toEqual([[null, 'Pay', [['Click Pay']], 'Paid']]);
  });

  it('keep a scenario whole across headings', async () => {
    const [only, ...more] = (await read('a.md', '## Before\n- Given a bill\n## Act\n1. When I pay\n2. Then it is paid'))
      .cases;
    expect([only.steps.length, more]).toEqual([3, []]);
  });

  it('may stand in a block of Markdown', async () => {
    expect(await titlesIn('```markdown\n# Scenario: Pay\nGiven a bill\nThen it is due\n```')).toEqual(['Pay']);
  });

  it('each get the test data above them', async () => {
    const { cases } = await read(
      'a.md',
      '# Bills\n## Test data\n- Sum: 5\n## TC-1: Pay\n1. Pay\n## TC-2: Undo\n1. Undo',
    );
    expect(cases.map(({ description }) => description)).toEqual(Array(2).fill('Test data\nSum: 5'));
  });

  it('keep a title that begins with a number sign, and no id that is still to come', async () => {
    expect(await outline('a.md', '---\ntitle: #12 Pay\nid: TBD\n---\n1. Click Pay')).toEqual([
      [null, '#12 Pay', [['Click Pay']]],
    ]);
  });

  it.each([
    ['# Pay\n## Steps\n# Undo\n## Steps\n1. Click Undo', 'line 1: The case "Pay" has no steps'],
    ['## TC-1: Pay\nTo be written.\n## TC-2: Undo\n1. Click Undo', 'line 1: "TC-1: Pay" stands among the cases'],
    ['- Paying\n  - [ ] Click Pay\n- Undoing\n  Owner: Ann', 'line 3: "Undoing" stands among the cases'],
    [
      '# Pay\n## Steps\n1. Click Pay\n## Expected\nPaid\n## Later\nA receipt is sent',
      'line 7: "A receipt is sent" was not used',
    ],
    [
      '## First\n### Preconditions\n- A bill\n## Undo\n1. Click Undo',
      'line 3: "A bill" was not used as a step or an expectation. It is a precondition of no case',
    ],
  ])('leave nothing out without a warning: %j', async (text, warning) => {
    expect(await warningsIn(text)).toEqual([expect.stringContaining(warning)]);
  });
});
