import { describe, expect, it } from '@jest/globals';
import { workbook } from './office-files.js';
import { brief, csv, outline, read } from './read.js';

const stepsIn = async (name, content) => brief((await read(name, content)).cases[0]);
const warningsIn = async (name, content) => (await read(name, content)).warnings.map(({ place }) => place);

describe('what stands under a step', () => {
  it.each([
    ['1. Fill in:\n   - Date: today\n   - Comment: Hi', [['Fill in:\nDate: today\nComment: Hi']]],
    ['1. Fill in:\nPriority: High\n2. Save', [['Fill in:\nPriority: High'], ['Save']]],
    ['1. Save\n   Expected:\n   - Owner: Ann\n   - Status: Failed', [['Save', 'Owner: Ann\nStatus: Failed']]],
    ['1. Save\n   - Expected: Saved\n   - Status: Pass\n   - Note: Slow', [['Save', 'Saved']]],
    ['1. Click Go\n   - Search results are listed', [['Click Go', 'Search results are listed']]],
    ['1. Sign out -> Login page opens', [['Sign out', 'Login page opens']]],
    ['1. Save\n   - Wait until it is done', [['Save\nWait until it is done']]],
    [
      '1. Fill it in\n\n   | Field | Value |\n   |-|-|\n   | Title | Dr |\n\n2. Save',
      [['Fill it in\n| Field | Value |\n| Title | Dr |'], ['Save']],
    ],
    [
      '1. Click Go:\n   - A bar should slide in\n   - It gains a row.',
      [['Click Go:', 'A bar should slide in\nIt gains a row.']],
    ],
    ['1. **Pay**\n   - Action: click Go\n   - Expect: Paid', [['Pay\nclick Go', 'Paid']]],
    ['1 - Weiter\n2 - Speichern\n2.1 Eins\n2.2 Zwei', [['Weiter'], ['Speichern'], ['Eins'], ['Zwei']]],
    ['### 1. Save\n### 2. Verify that it is saved', [['Save', 'Verify that it is saved']]],
  ])('is kept with it: %j', async (steps, wanted) => {
    expect(await stepsIn('a.md', `# A\n## Steps\n${steps}`)).toEqual(wanted);
  });

  it.each([
    ['- Upload completes', [['Click Go', 'Upload completes']]],
    ['Beleg erscheint', [['Click Go\nBeleg erscheint']]],
    ['A receipt arrives', [['Click Go', 'A receipt arrives']]],
    ['- Upload files\n   - Click Send', [['Click Go\nUpload files\nClick Send']]],
  ])('gets a warning if it may be an action or a result: %j', async (nested, wanted) => {
    const text = `Steps:\n1. Click Go\n   ${nested}`;
    expect(await stepsIn('a.md', text)).toEqual(wanted);
    expect(await warningsIn('a.md', text)).toEqual(['line 3']);
  });

  it('is kept under a key that a case may have too, or that names something expected', async () => {
    const yaml = 'steps:\n- { id: 1, action: Book, date: today, priority: High, title: Dr, expected_url: /done }';
    expect(await stepsIn('a.yaml', yaml)).toEqual([
      ['Book', 'expected_url: /done', 'date: today\npriority: High\ntitle: Dr'],
    ]);
  });

  it('is kept under a key that only ends like an id, or with a value like a verdict', async () => {
    const yaml = 'steps:\n- { action: Pay, step_id: 1, user_id: 7, paid: 5, verify: Failed, result: Passed }';
    expect(await stepsIn('a.yaml', yaml)).toEqual([['Pay', 'Failed', 'user_id: 7\npaid: 5']]);
  });
});

describe('a result', () => {
  it.each(['12.50 EUR is shown', '3.5 stars are shown', '404 - Not found', '500: Error', 'Status: Failed'])(
    'stays whole: %s',
    async (result) => {
      const wanted = [[null, 'A', [['Open it'], ['Save']], result]];
      const rows = [
        ['Title', 'Steps', 'Expected'],
        ['A', '1. Open it\n2. Save', result],
      ];
      expect(await outline('a.csv', csv(rows))).toEqual(wanted);
      expect(await outline('a.md', `# A\n1. Open it\n2. Save\n## Expected\n${result}`)).toEqual(wanted);
    },
  );

  it('that looks like a label is kept under a heading, and gets a warning among labels of its own style', async () => {
    const text = (label) => `Steps:\n1. Save\n\n${label}\nIt is saved\n\nStatus: Approved`;
    expect(await outline('a.md', text('## Expected'))).toEqual([
      [null, 'a', [['Save']], 'It is saved', 'Status: Approved'],
    ]);
    expect(await warningsIn('a.md', text('Expected:'))).toEqual(['line 7']);
  });

  it.each([
    [
      '| Field | Value |\n|-|-|\n| Status | Approved |\n| Name | Ann |',
      ['Field | Value', 'Status | Approved', 'Name | Ann'],
    ],
    ['- Saved\n- Action: Approve', ['Saved', 'Action: Approve']],
  ])('is no label in a table or a list of results: %j', async (results, wanted) => {
    expect(await outline('a.md', `# A\n1. Save\n## Expected\n${results}`)).toEqual([
      [null, 'A', [['Save']], ...wanted],
    ]);
  });

  it('gets a warning if it may follow an arrow', async () => {
    expect(await warningsIn('a.md', 'Steps:\n1. Click Go -> Upload completes\n2. Click File -> Open')).toEqual([
      'line 2',
    ]);
  });

  it('gets a warning if it is the only one, and stands in the first row of several', async () => {
    const table = (first, last) => `Title,Step,Expected\nA,Open it,${first}\n,Save,${last}`;
    expect(await warningsIn('a.csv', table('Saved', ''))).toEqual(['row 2']);
    expect(await warningsIn('a.csv', table('It loads', 'Saved'))).toEqual([]);
    expect(await warningsIn('a.csv', table('', 'Saved'))).toEqual([]);
  });
});

describe('a bold numbered item', () => {
  it.each(['   ', ''])('that names a flow is the title of the list after it, indented by %j', async (indent) => {
    const text = `1. **Login flow**\n${indent}1. Open it\n\n2. **Search by name**\n${indent}1. Type a`;
    expect(await outline('a.md', text)).toEqual([
      [null, 'Login flow', [['Open it']]],
      [null, 'Search by name', [['Type a']]],
    ]);
  });

  it('that may be a title or a step gets a warning, unless a label settles it', async () => {
    const list = '1. **Log in**\n   1. Open it\n   2. Click Go';
    expect(await warningsIn('a.md', `# A\n${list}`)).toEqual(['line 2']);
    expect(await warningsIn('a.md', `# A\nSteps:\n${list}`)).toEqual([]);
  });
});

describe('a table', () => {
  const one = (id, title, ...steps) => [id, title, steps];
  it.each([
    [
      'Title,Step 1,Expected,Step 2,Expected\nA,Go,a,Save,b\nA,Go,c',
      [one(null, 'A', ['Go', 'a'], ['Save', 'b']), one(null, 'A', ['Go', 'c'])],
    ],
    [
      'ID,Action,Expected\nTC-1,Go,a\nTC-2,Save,b',
      [one('TC-1', 'TC-1', ['Go', 'a']), one('TC-2', 'TC-2', ['Save', 'b'])],
    ],
    ['ID,Title,Steps\n1,A,Go\n,Verify the footer,', [one(null, 'A', ['Go']), one(null, 'Verify the footer')]],
    ['Title,Expected,Step 1,Result 1,Step 2,Result 2\nA,,Go,a,Save,b', [one(null, 'A', ['Go', 'a'], ['Save', 'b'])]],
    ['Title,Steps\nA,1. Set it to 2. Save', [one(null, 'A', ['Set it to 2. Save'])]],
  ])('loses no case and no value of %j', async (text, wanted) => {
    expect(await outline('a.csv', text)).toEqual(wanted);
  });

  it('gives each case the cells that are merged beside it', async () => {
    const rows = [
      ['Title', 'Steps', 'Expected', 'Setup'],
      ['A', 'Go', 'Refused', 'Signed in'],
      ['B', 'Save'],
      ['C', 'Pay'],
    ];
    const cell = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
    const xml = rows.map((texts) => `<row>${texts.map(cell).join('')}</row>`).join('');
    const { cases } = await read(
      'a.xlsx',
      workbook({ Tests: `${xml}<mergeCell ref="C2:C3"/><mergeCell ref="D2:D3"/>` }),
    );
    expect(cases.map((each) => [...each.preconditions, ...brief(each)])).toEqual([
      ['Signed in', ['Go', 'Refused']],
      ['Signed in', ['Save', 'Refused']],
      [['Pay']],
    ]);
  });
});

describe('one case', () => {
  it.each([
    ['a.md', '---\nsteps:\n  - Open it\n  - { action: Save, expected: Saved }\n---\nSome words'],
    ['a.md', '---\nsteps: 2\n---\n1. Open it\n2. Save Expected: Saved'],
    ['a.md', '## ID: A-1\n## Feature: Pay\n## Steps:\n1. Open it\n2. Save Expected: Saved'],
    ['a.yaml', '- step: Open it\n- step: Save\n- verify: Saved'],
    ['a.yaml', 'steps: [Open it, Save]\nstepDetails: [{ step: Open it }, { step: Save, expected: Saved }]'],
  ])('is read once and whole from %s: %j', async (name, text) => {
    expect((await read(name, text)).cases.map(brief)).toEqual([[['Open it'], ['Save', 'Saved']]]);
  });
});
