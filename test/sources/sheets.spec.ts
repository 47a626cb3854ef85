import { describe, expect, it } from '@jest/globals';
import { NoTestFound } from '../../src/sources/read-source.js';
import { workbook } from './office-files.js';
import { csv, outline, read } from './read.js';

const CASES = [
  [
    'K-1',
    'Save',
    [
      ['Open /claims', 'The list loads'],
      ['Click "Save"', '"Saved" is shown'],
    ],
  ],
  ['K-2', 'Save', [['Reload', 'It is still there']]],
];
const [[A1, E1], [A2, E2]] = CASES[0][2];
const [[A3, E3]] = CASES[1][2];

const EXPORTS = {
  AskUI: [
    ['Test case ID', 'Test case name', 'Step number', 'Step description', 'Expected result'],
    ['K-1', 'Save', '1', A1, E1],
    ['', '', '2', A2, E2],
    ['K-2', 'Save', '1', A3, E3],
  ],
  'Azure DevOps': [
    ['ID', 'Work Item Type', 'Title', 'Test Step', 'Step Action', 'Step Expected'],
    ['K-1', 'Test Case', 'Save', '', '', ''],
    ['', '', '', '1', A1, E1],
    ['', '', '', '2', A2, E2],
    ['K-2', 'Test Case', 'Save', '', '', ''],
    ['', '', '', '1', A3, E3],
  ],
  'TestRail, a row for each step': [
    ['ID', 'Title', 'Expected Result', 'Steps', 'Steps (Expected Result)', 'Steps (Step)'],
    ['K-1', 'Save', '', `1. ${A1}\n2. ${A2}`, `<p>${E1}</p>`, `<p>${A1}</p>`],
    ['', '', '', '', E2, A2],
    ['K-2', 'Save', '', '', E3, A3],
  ],
  'TestRail, steps in a cell': [
    ['ID', 'Title', 'Steps', 'Expected Result'],
    ['K-1', 'Save', `<ol><li>${A1}</li><li>${A2}</li></ol>`, `1. ${E1}\n2. ${E2}`],
    ['K-2', 'Save', `1. ${A3}`, `1. ${E3}`],
  ],
  Xray: [
    ['Issue Id', 'Test Summary', 'Action', 'Data', 'Result'],
    ['K-1', 'Save', A1, 'N/A', E1],
    ['K-1', '', A2, '', E2],
    ['K-2', 'Save', A3, '-', E3],
  ],
  Zephyr: [
    [
      'Key',
      'Name',
      'Test Script (Step-by-Step) - Step',
      'Test Script (Step-by-Step) - Expected Result',
      'Test Script (Plain Text)',
    ],
    ['K-1', 'Save', A1, E1, ''],
    ['', '', A2, E2, ''],
    ['K-2', 'Save', A3, E3, ''],
  ],
  Qase: [
    ['v2.id', 'title', 'steps_actions', 'steps_result', 'suite'],
    ['', '', '', '', 'Claims'],
    [
      'K-1',
      'Save',
      `1. ${JSON.stringify(A1)}\n2. ${JSON.stringify(A2)}\n`,
      `1. ${JSON.stringify(E1)}\n2. ${JSON.stringify(E2)}\n`,
      '',
    ],
    ['K-2', 'Save', `1. "${A3}"`, `1. "${E3}"`, ''],
  ],
  'a sheet of one’s own': [
    ['Claims tests'],
    [],
    ['S.No', 'TC #', 'Test Scenario', 'Test Steps', 'Expected Output', 'Result'],
    ['1', 'K-1', 'Save', `1. ${A1} 2. ${A2}`, `1. ${E1} 2. ${E2}`, 'As expected'],
    [],
    ['2', 'K-2', 'Save', A3, E3, 'Fail'],
  ],
};

describe('a sheet', () => {
  it.each(Object.keys(EXPORTS))('is read as %s writes it, in each format', async (tool) => {
    const rows = EXPORTS[tool];
    const utf16 = Buffer.from(`\ufeff${csv(rows, '\t')}`, 'utf16le');
    for (const [name, content] of [
      ['a.csv', csv(rows)],
      ['a.CSV', `\ufeff${csv(rows, ';')}`],
      ['a.tsv', utf16],
      ['a.xlsx', workbook({ Tests: rows })],
    ]) {
      expect(await outline(name, content)).toEqual(CASES);
      expect((await read(name, content)).warnings).toEqual([]);
    }
  });

  it('keeps tags, data, conditions and places, on every sheet of a workbook', async () => {
    const rows = [
      ['Title', 'Labels', 'Preconditions', 'Action', 'Test data', 'Expected', 'Fail criteria'],
      ['Pay', 'a, b', '1. Signed in\n2. One claim', 'Type the amount', 0.1 + 0.2, 'It fits', 'It is red'],
      ['', '', '', '', '', 'It is kept', ''],
    ];
    const { cases } = await read('a.xlsx', workbook({ About: [['Made for the claims team']], Pay: rows }));
    expect(cases).toMatchObject([
      {
        tags: ['a', 'b'],
        preconditions: ['Signed in', 'One claim'],
        steps: [{ action: 'Type the amount', data: '0.3', expected: 'It fits\nIt is kept', place: 'Pay row 2' }],
        failCriteria: ['It is red'],
      },
    ]);
  });

  it('reads a form with numbered lists under its labels', async () => {
    const text =
      'ID,K-1,Title,Save\nS #,Prerequisites:,S #,Test data\n1,Signed in,1,Kim\n2,One claim,2,Trip\nStep #,Action\n1,Reload';
    expect((await read('a.csv', text)).cases).toMatchObject([
      {
        externalId: 'K-1',
        title: 'Save',
        description: 'Kim\nTrip',
        preconditions: ['Signed in', 'One claim'],
        steps: [{ action: 'Reload' }],
      },
    ]);
  });

  it('keeps two cases with one title and no id apart', async () => {
    const text = 'Title,Step #,Action\nSave,1,Reload\nSave,2,Go back\nSave,1,Click "Save"';
    expect(await outline('a.csv', text)).toEqual([
      [null, 'Save', [['Reload'], ['Go back']]],
      [null, 'Save', [['Click "Save"']]],
    ]);
  });

  it('takes results that do not match the steps by number as results of the case', async () => {
    const text = csv([
      ['Title', 'Steps', 'Expected'],
      ['A', 'Open /\nReload\nGo back', '1. It loads\n2. It is fast'],
    ]);
    expect(await outline('a.csv', text)).toEqual([
      [null, 'A', [['Open /'], ['Reload'], ['Go back']], 'It loads', 'It is fast'],
    ]);
  });

  it('gives a case the precondition that it names by id', async () => {
    const { cases } = await read(
      'a.csv',
      'Issue ID,Issue Type,Summary,Action,Precondition\n1,Precondition,Signed in,,\n2,Test,Save,Reload,1',
    );
    expect(cases).toMatchObject([{ externalId: null, title: 'Save', preconditions: ['Signed in'] }]);
  });

  it('reports a column of checks that it does not know, a case with no steps and a repeated id', async () => {
    const { warnings } = await read(
      'a.csv',
      'ID,Title,Steps,Then what\nK-1,A,Reload,It should load\nK-2,B,,\nK-1,C,Reload,',
    );
    expect(warnings.map(({ place }) => place)).toEqual(['row 2', 'row 3', 'row 4']);
  });

  it('reads numbers and errors as Excel shows them', async () => {
    const rows = [
      ['Title', 'Steps', 'Data', 'Expected'],
      ['A', 'Type it', { padded: 7 }, { percent: 0.1 }],
      ['', 'Reload', '', { error: '#NAME?' }],
    ];
    expect(await outline('a.xlsx', workbook({ Tests: rows }))).toEqual([
      [
        null,
        'A',
        [
          ['Type it', '10%', '007'],
          ['Reload', '#NAME?'],
        ],
      ],
    ]);
  });

  it('takes no data from a row of totals', async () => {
    const text = 'ID,Title,Step,Test data\nCLM-1,Pay,Reload,\nTotal,,,12.50';
    expect(await outline('a.csv', text)).toEqual([['CLM-1', 'Pay', [['Reload']]]]);
    expect((await read('a.csv', text)).warnings).toEqual([
      { place: 'row 3', message: expect.stringContaining('Total 12.50') },
    ]);
  });

  it('reads what Excel saves as Windows-1252, and says so', async () => {
    const { cases, warnings } = await read('a.csv', Buffer.from('Title;Steps\nCaf\xe9;Type \x93\x805\x94', 'latin1'));
    expect([cases[0].title, cases[0].steps[0].action]).toEqual(['Café', 'Type “€5”']);
    expect(warnings).toEqual([{ place: 'line 2', message: expect.stringMatching(/^"Café" .* Windows-1252/) }]);
  });

  it('reads the steps that Azure DevOps keeps as XML in one cell', async () => {
    const html = (text) =>
      `<parameterizedString isformatted="true">&lt;DIV&gt;&lt;P&gt;${text}&lt;/P&gt;&lt;/DIV&gt;</parameterizedString>`;
    const step = (action, expected) =>
      `<step id="2" type="ValidateStep">${html(action)}${html(expected)}<description/></step>`;
    const xml = `<steps id="0" last="3">${step('Type "a &amp;lt; b"', '')}<compref id="4" ref="88">${step('Save', 'It is&amp;nbsp;saved')}</compref></steps>`;
    const rows = [
      ['System.Id', 'System.Title', 'Microsoft.VSTS.TCM.Steps'],
      ['4711', 'Compare', xml],
    ];
    expect(await outline('a.csv', csv(rows))).toEqual([
      ['4711', 'Compare', [['Type "a < b"'], ['Save', 'It is saved']]],
    ]);
    expect((await read('a.csv', csv(rows))).warnings).toEqual([
      { place: 'row 2', message: expect.stringContaining('work item 88') },
    ]);
    await expect(read('a.csv', csv([rows[0], ['1', 'Cut', xml.slice(0, -40)]]))).rejects.toThrow(
      'row 2: its steps are cut short',
    );
  });

  it('names the cause where it cannot tell what a row or a file means', async () => {
    await expect(read('a.csv', 'Title,Steps,Expected\nA,Type a, b,It loads')).rejects.toThrow('row 2 has more cells');
    await expect(read('a.csv', 'Title,Steps\nA,"Reload\nB,Reload')).rejects.toThrow(
      /a.csv cannot be read: Quote Not Closed/,
    );
    await expect(read('a.csv', 'name,amount\nKim,12')).rejects.toThrow(NoTestFound);
  });
});
