import { describe, expect, it } from '@jest/globals';
import { brief, csv, outline, read, warningsIn } from './read.js';

const placesIn = async (name, text) => (await read(name, text)).warnings.map(({ place }) => place);

describe('a column of setups', () => {
  it("gives a later row's setup to that row", async () => {
    const { cases } = await read(
      'a.csv',
      csv([
        ['Set up', 'Action', 'Expected'],
        ['A claim exists', 'Open it', 'It loads'],
        ['Go offline', 'Reload', 'A banner is shown'],
        ['Sign out', '', 'The list is hidden'],
      ]),
    );
    expect(cases[0].preconditions).toEqual(['A claim exists']);
    expect(brief(cases[0])).toEqual([
      ['Open it', 'It loads'],
      ['Set up: Go offline\nReload', 'A banner is shown'],
      ['Set up: Sign out', 'The list is hidden'],
    ]);
  });

  it('keeps a list that runs down the first rows of a titled case', async () => {
    const text =
      'Title,Preconditions,Step\nA,Signed in,Open it\n,A claim exists,Save\n,,Close\n,Offline,Reload\nB,Signed in,Pay';
    const { cases } = await read('a.csv', text);
    expect(cases.map((each) => each.preconditions)).toEqual([['Signed in', 'A claim exists'], ['Signed in']]);
    expect(cases[0].steps[3].action).toBe('Preconditions: Offline\nReload');
  });
});

describe('rows with no title', () => {
  const table = '|Steps|Expected|\n|-|-|\n|1. Open it<br>2. Save|Saved|\n|1. Open it<br>2. Delete it|Gone|';

  it('are a case each if each holds a whole list', async () => {
    expect(await outline('a.md', table)).toEqual([
      [null, 'The case at line 3', [['Open it'], ['Save']], 'Saved'],
      [null, 'The case at line 4', [['Open it'], ['Delete it']], 'Gone'],
    ]);
    expect(await placesIn('a.md', table)).toEqual(['line 3']);
  });

  it.each(['# TC-1: Claims\n', '# Claims\n## Steps\n'])('stay in the case that %j names', async (above) => {
    const { cases, warnings } = await read('a.md', above + table);
    expect(cases.map(({ title, steps }) => [title, steps.length])).toEqual([['Claims', 4]]);
    expect(warnings).toEqual([]);
  });

  it.each([
    ['Module,Steps,Expected\nCart,Add it,Added\nMail,Send it,Sent\nMail,Open it,Opened', ['row 2']],
    ['No,Action,Expected\n1,Add it,Added\n2,Pay,Paid\n1,Send it,Sent', ['row 4']],
    ['Title,Steps,Expected\nA,1. Open 2. Save,Saved\n,1. Open 2. Close,Closed', ['row 3']],
    ['Step,Action,Expected\n1,Add it,Added\n2,Pay,Paid', []],
  ])('are pointed out where one may begin a case: %j', async (text, places) => {
    expect(await placesIn('a.csv', text)).toEqual(places);
  });
});

describe('unnumbered lines in a cell', () => {
  const actionsIn = async (cell) =>
    (await read('a.csv', `Title,Steps\nA,"${cell}"`)).cases[0].steps.map(({ action }) => action);

  it.each([
    'Archive the claim\nApprove the refund',
    'Open the claim\nArchive the claim',
    'Otwórz koszyk\nUsuń produkt',
  ])('are a step each: %j', async (cell) => expect(await actionsIn(cell)).toEqual(cell.split('\n')));

  it.each(['Enter the address\nMain Street 5', 'Wpisz dane\nImię: Anna', 'Archive the claim with\nits receipts'])(
    'stay one step: %j',
    async (cell) => expect(await actionsIn(cell)).toEqual([cell]),
  );
});

describe('what only looks like a test', () => {
  const test = '# Pay\n## Steps\n1. Click Pay\n   Expected: Paid\n\n';

  it.each([
    ['Verify that "Paid" is shown', []],
    ['Submit the exam', ['pass']],
  ])('points out a result of "pass" after %j', async (step, criteria) => {
    const { cases, warnings } = await read(
      'a.json',
      JSON.stringify({ name: 'A', expected_result: 'pass', steps: [step] }),
    );
    expect(cases[0].passCriteria).toEqual(criteria);
    expect(warnings).toEqual([{ place: 'the top level', message: expect.stringContaining('verdict') }]);
  });

  it('points out "Pass" as the result of a last step', async () => {
    expect(await warningsIn('Title,Step,Expected\nA,Open it,Pass', 'a.csv')).toEqual([
      expect.stringContaining('row 2: "Pass" was taken for something to see'),
    ]);
  });

  it('tells shortcuts from the keys of cases', async () => {
    const table = (key) => `${test}# More\n|Key|Action|\n|-|-|\n|${key}|Open the help|`;
    for (const key of ['Ctrl+1', 'F1', 'Esc']) expect(await outline('a.md', table(key))).toHaveLength(1);
    expect(await placesIn('a.md', table('F1'))).toEqual(['line 9']);
    expect((await outline('a.md', table('CLM-1')))[1][0]).toBe('CLM-1');
  });

  it.each(['Required evidence', 'Appendix: Future work'])('takes no case from %j', async (heading) => {
    const text = `${test}# ${heading}\n1. Add a chart\n2. Upload the logs`;
    expect(await outline('a.md', text)).toHaveLength(1);
    expect(await placesIn('a.md', text)).toEqual(['line 7']);
  });

  it('points out another list that checks nothing, among labelled cases', async () => {
    expect(await warningsIn(`${test}# Ideas\n1. Add a chart`)).toEqual([
      expect.stringContaining('line 6: "Ideas" was taken for a case'),
    ]);
    expect(await warningsIn(`${test}# Chart\n1. Click Add\n2. Check its title`)).toEqual([]);
  });
});

describe('text beside the steps', () => {
  it.each([
    ['Log in as a clerk.', ['line 3']],
    ['This is about refunds. Log in as a clerk.', ['line 3']],
    ['Before you start, log in as a clerk.', ['line 3']],
    ['Create a claim and verify that it is listed.', ['line 3']],
    ['This is about refunds.', []],
  ])('points out an action above their label: %j', async (sentence, places) => {
    expect(await placesIn('a.md', `# A\n\n${sentence}\n\n## Steps\n1. Open it\n   Expected: It loads`)).toEqual(places);
  });

  it.each([
    ['NOTE: Links begin with https', []],
    ['NOTE: The link should be public', ['row 2']],
  ])('keeps %j with its step', async (note, places) => {
    const text = `Title,Steps\nA,"1. Enter the link\n ${note}\n2. Save"`;
    expect(await outline('a.csv', text)).toEqual([[null, 'A', [[`Enter the link\n${note}`], ['Save']]]]);
    expect(await placesIn('a.csv', text)).toEqual(places);
  });

  it.each([
    ['Confirm', ['Click the bin\nConfirm']],
    ['Confirm the deletion.', ['Click the bin\nConfirm the deletion.']],
    ['Confirm the row is gone', ['Click the bin', 'Confirm the row is gone']],
  ])('tells whether %j answers a dialog or checks', async (item, step) => {
    expect(await outline('a.md', `# A\n## Steps\n1. Click the bin\n   - ${item}`)).toEqual([[null, 'A', [step]]]);
  });

  it('keeps a name and an id among test data as data', async () => {
    const { cases } = await read('a.md', '# A\n## Test data\n- Name: Ann\n- ID: C-7\n## Steps\n1. Open it');
    expect(cases).toMatchObject([{ title: 'A', externalId: null, description: 'Test data\nName: Ann\nID: C-7' }]);
  });

  it('takes a table of results under their heading without its header or a warning', async () => {
    const text = '# A\n1. Open it\n## Expected\n|Element|Expected|\n|-|-|\n|Lamp|Green|';
    expect(await outline('a.md', text)).toEqual([[null, 'A', [['Open it']], 'Lamp | Green']]);
    expect(await warningsIn(text)).toEqual([]);
  });
});

describe('what cases share', () => {
  const many = (line) => `${line}\n`.repeat(50);

  it.each([
    ['a.md', `# Preconditions\n${many('- Signed in')}${many('# A\n1. Open it')}`],
    ['a.md', `# All\n## Test data\n${many('- Name: Ann')}${many('## A\n### Steps\n1. Open it')}`],
    ['a.feature', `Feature: A\nBackground:\n${many('Given a claim')}${many('Scenario: B\nWhen I open it')}`],
    ['a.feature', `${many('@smoke')}Feature: A\n${many('Scenario: B\nWhen I open it')}`],
  ])('counts toward the size of %s once for each case', async (name, text) => {
    expect((await read(name, text)).cases).toHaveLength(50);
    await expect(read(name, text, { documentBytes: 20_000 })).rejects.toMatchObject({
      code: 'TOO_LARGE',
      message: expect.stringContaining('lines that they share'),
    });
  });
});
