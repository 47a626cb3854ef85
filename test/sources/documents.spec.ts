import { describe, expect, it } from '@jest/globals';
import { withFlag } from '../../src/cli/shell/test-files.js';
import { NeedsModel, NoTestFound } from '../../src/sources/read-source.js';
import { heading, item, paragraph, table, wordDocument } from './office-files.js';
import { outline, read } from './read.js';

const SAVE = [['Open /claims'], ['Click "Save"', '"Saved" is shown']];
const UNDO = [['Click "Undo"', 'The list is empty']];

describe('two cases with ids', () => {
  const STEP_TABLES = [
    [
      ['#', 'Action', 'Expected result', 'Pass/Fail'],
      ['1', 'Open /claims', '', 'Pass'],
      ['2', 'Click "Save"', '"Saved" is shown', ''],
    ],
    [
      ['Step', 'Description', 'Expected'],
      ['1', 'Click "Undo"', 'The list is empty'],
    ],
  ];
  const piped = ([header, ...rows]) =>
    [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

  it.each([
    [
      'bold labels',
      'a.md',
      '### TC-1: Save\n**Priority:** High\n**Steps:**\n1. Open /claims\n2. Click "Save"\n\n**Expected:** "Saved" is shown\n\n---\n### TC-2 - Undo\n**Steps:** Click "Undo"\n**Expected:** The list is empty',
    ],
    [
      'labels as items',
      'a.md',
      '## Save\n- **ID:** TC-1\n- **Steps:**\n  1. Open /claims\n  2. Click "Save"\n     - Expected: "Saved" is shown\n- **Status:** Pass\n## Undo\n- **ID:** TC-2\n- **Steps:**\n  - Click "Undo" Expected: The list is empty',
    ],
    [
      'bold titles',
      'a.md',
      '# Plan\n**TC-1 Save**\n1. Open /claims\n2. Click "Save"\n*Expected: "Saved" is shown*\n\n**TC-2 Undo**\n1. Click "Undo"\n*Expected: The list is empty*',
    ],
    [
      'a heading for each step',
      'a.md',
      '# [TC-1] Save\n## Step 1: Open /claims\n## Step 2\nClick "Save"\n\n**Expected:** "Saved" is shown\n# [TC-2] Undo\n## Step 1: Undoing\n- **Action:** Click "Undo"\n- **Expected:** The list is empty',
    ],
    [
      'an outer list',
      'a.md',
      '# Plan\n1. TC-1: Save\n   1. Open /claims\n   1. Click "Save"<br>\n      Expected: "Saved" is shown\n1. TC-2: Undo\n   1. Precondition: A claim exists\n   1. Click "Undo"\n      Expected: The list is empty',
    ],
    [
      'step tables',
      'a.md',
      `## TC-1: Save\n${piped(STEP_TABLES[0])}\n## TC-2: Undo\n### Steps\n${piped(STEP_TABLES[1])}`,
    ],
    [
      'one table',
      'a.md',
      piped([
        ['ID', 'Test case', 'Steps', 'Expected'],
        ['TC-1', 'Save', '1. Open /claims <br> 2. Click "Save"', '2. "Saved" is shown'],
        ['TC-2', 'Undo', 'Click "Undo"', 'The list is empty'],
      ]),
    ],
    [
      'labels with no headings',
      'a.txt',
      'Test Case ID: TC-1\nTitle: Save\nSteps:\n1) Open /claims\n2) Click "Save"\nExpected Result: "Saved" is shown\n\nTest Case ID: TC-2\nTitle: Undo\nSteps:\nClick "Undo"\nExpected Result: The list is empty',
    ],
    [
      'underlined titles',
      'a.txt',
      'TC-1 Save\n=========\nStep 1: Open /claims\nStep 2: Click "Save"\nExpected: "Saved" is shown\n\nTC-2 Undo\n=========\nClick "Undo"\nExpected: The list is empty',
    ],
    [
      'Word paragraphs',
      'a.docx',
      wordDocument(
        heading('TC-1 Save'),
        paragraph('Steps'),
        item('Open /claims'),
        item('Click "Save"'),
        paragraph('Expected: "Saved" is shown'),
        heading('TC-2 Undo'),
        item('Click "Undo"'),
        paragraph('Expected: The list is empty'),
      ),
    ],
    [
      'Word forms',
      'a.docx',
      wordDocument(
        table([['Test case ID', 'TC-1', 'Tester', 'Ops'], ['Title', 'Save'], ...STEP_TABLES[0]]),
        table([
          ['Test case ID', 'Title'],
          ['TC-2', 'Undo'],
        ]),
        table(STEP_TABLES[1]),
      ),
    ],
  ])('are read from %s', async (_, name, content) => {
    expect(await outline(name, content)).toEqual([
      ['TC-1', 'Save', SAVE],
      ['TC-2', 'Undo', UNDO],
    ]);
    expect((await read(name, content)).warnings).toEqual([]);
  });
});

describe('a document', () => {
  it.each([
    [
      'a.md',
      '| Field | Value |\n|-|-|\n| **Title** | Save |\n| Steps | _1. Open /claims <br> 2. Type "a|b"_ |\n| Expected result | It is saved |',
    ],
    [
      'a.md',
      '<table><tr><td>Title</td><td>Save</td></tr><tr><td>Steps</td><td><ol><li>Open /claims<li>Type "a|b"</ol></td></tr><tr><td>Expected</td><td>It is saved</td></tr></table>',
    ],
    [
      'a.docx',
      wordDocument(
        table([
          ['Title', 'Save'],
          ['Steps', item('Open /claims') + item('Type "a|b"')],
          ['Expected result', 'It is saved'],
        ]),
      ),
    ],
    ['a.csv', 'Title,Save\nSteps,Open /claims\n,"Type ""a|b"""\nExpected result,It is saved'],
    ['a.txt', 'Save\n\n1. Open /claims\n2. Type "a|b"\n\nTest passes if It is saved'],
    [
      'a.md',
      '# Save\nOpen a claim and save it.\n\n## Steps\n### First\n1. Open /claims\n### Then\n1. Type "a|b"\n## Acceptance criteria\n- [ ] It is saved',
    ],
  ])('gives a result for the whole case (%s, %#)', async (name, content) => {
    expect(await outline(name, content)).toEqual([[null, 'Save', [['Open /claims'], ['Type "a|b"']], 'It is saved']]);
  });

  it('takes each line of a bare text as a step', async () => {
    expect(await outline('clock.txt', 'Open the clock.\nNote down the time.\nClose it.')).toEqual([
      [null, 'clock', [['Open the clock.'], ['Note down the time.'], ['Close it.']]],
    ]);
  });

  it('checks results where they stand, when more steps follow them', async () => {
    const text =
      '# A\n## Steps\n1. Reload\n## Expected\n- Status: Draft\n## Steps\n1. Go back\n## Expected\nStatus: Sent\nTitle: Home';
    expect(await outline('a.md', text)).toEqual([
      [null, 'A', [['Reload', 'Status: Draft'], ['Go back']], 'Status: Sent', 'Title: Home'],
    ]);
  });

  it('keeps the details and the data under a step', async () => {
    const text =
      '# A\n1. Fill in the form:\n   - Title: Trip\n   - Click "Add"\n2. Search\n   - Test data: ink\n\n   ```\n   1. *x*\n   ```';
    expect(await outline('a.md', text)).toEqual([
      [null, 'A', [['Fill in the form:\nTitle: Trip\nClick "Add"'], ['Search', null, 'ink\n1. *x*']]],
    ]);
  });

  it.each([
    ['1. Reload\n\nThe page shows "Paid"', [['Reload', 'The page shows "Paid"']]],
    ['## Steps\n1. Verify: it is empty\n2. Reload', [['it is empty', 'it is empty'], ['Reload']]],
    ['1. Reload\nExpected: It loads\nActual behaviour: It did not', [['Reload', 'It loads']]],
    ['1. Grab a hat\n2. Wear it\n3. Reload', [['Grab a hat'], ['Wear it'], ['Reload']]],
    ['```gherkin\nGiven a claim\nThen it is listed\n```', [['Given a claim'], ['Then it is listed', 'it is listed']]],
  ])('loses no step or check of %j', async (text, steps) => {
    expect(await outline('a.md', `# A\n${text}`)).toEqual([[null, 'A', steps]]);
  });

  it('takes results under a heading of their own as those of the case above', async () => {
    expect(await outline('a.md', '# A\n1. Reload\n## Afterwards\nExpected: It loads')).toEqual([
      [null, 'A', [['Reload']], 'It loads'],
    ]);
  });

  it('asks for a model for prose and PDFs, but not for a README or an empty form', async () => {
    const prose =
      'Open the shop and pick a hat. Then pay with a card. The receipt should show one hat. Log out afterwards.';
    await expect(read('a.txt', prose)).rejects.toThrow(NeedsModel);
    await expect(read('a.pdf', '%PDF-1.7')).rejects.toThrow('a text parser model is needed');
    await expect(read('README.md', `# Tests\n${prose}\n1. Open a terminal\n2. Type "npm test"`)).rejects.toThrow(
      NoTestFound,
    );
    await expect(
      read(
        'a.docx',
        wordDocument(
          table([
            ['Step', 'Action', 'Expected'],
            ['1', '', ''],
          ]),
        ),
      ),
    ).rejects.toThrow(NoTestFound);
  });

  it.each([
    ['Type "hunter two" into "Password"', true],
    ['Enter s3cret! in the password field', true],
    ['Log in as kim with password "hunter"', true],
    ['Log in\n   Data: user: kim, pwd=hunter', true],
    ['Enter the password\n   Data: hunter', true],
    ['Open https://kim:hunter@example.test/', true],
    ['Type "{{secret:kim}}" into "Password"', false],
    ['Type {{secret:kim}} into the password field', false],
    ['Click "Forgot password" and then "Send"', false],
    ['Enter a valid password', false],
  ])('points out a password in %j: %s', async (step, found) => {
    const { warnings } = await read('a.md', `# A\n## Steps\n1. ${step}`);
    expect(warnings).toEqual(found ? [{ place: 'line 3', message: expect.stringContaining('Make it a secret') }] : []);
  });

  it('names the flag for a password only as the command line shows its warning', async () => {
    const [{ message }] = (await read('a.md', '1. Type "hunter" into "Password"')).warnings;
    expect([message, withFlag(message)].map((text) => text.includes('--make-secrets'))).toEqual([false, true]);
  });

  it('does not repeat a password in a warning', async () => {
    const { warnings } = await read('a.md', '# A\n1. Reload\n## Notes\nLog in with password "hunter".');
    expect(warnings[0].message).toContain('Log in with password');
    expect(warnings[0].message).not.toContain('hunter');
  });
});
