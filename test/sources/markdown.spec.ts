import { describe, expect, it } from '@jest/globals';
import { NoTestFound } from '../../src/sources/read-source.js';
import { brief, read } from './read.js';

const casesIn = async (text) => (await read('claims.md', text)).cases;
const stepsIn = async (text) => brief((await casesIn(`# Claim\n\n## Steps\n${text}`))[0]);

describe('a Markdown test', () => {
  it('gives every part of a case', async () => {
    const { cases, warnings } = await read(
      'claims.md',
      `---
id: 007
tags: [smoke, claims]
---
# Submit a claim

A claim reaches the list.

## Preconditions
- The page shows "Claims"

## Steps
1. Click "New"
   Expected: The page shows "Amount"
2. "Draft" is displayed

## Expected results
- The page shows "Saved"

## Fail criteria
- The page shows "Error"

## Postconditions
- Test passes if the page shows "1 claim"
`,
    );
    expect(warnings).toEqual([]);
    expect(cases).toEqual([
      {
        externalId: '007',
        title: 'Submit a claim',
        description: 'A claim reaches the list.',
        tags: ['smoke', 'claims'],
        preconditions: ['The page shows "Claims"'],
        steps: [
          { action: 'Click "New"', expected: 'The page shows "Amount"', data: null, place: 'line 13' },
          { action: '"Draft" is displayed', expected: null, data: null, place: 'line 15' },
        ],
        postconditions: ['Test passes if the page shows "1 claim"'],
        passCriteria: ['The page shows "Saved"'],
        failCriteria: ['The page shows "Error"'],
      },
    ]);
  });

  it.each([
    '1. Click "Save"\nExpected: "Saved" is shown',
    '1. Click "Save"\n\nExpected: "Saved" is shown\n',
    '1. Click "Save"\n\n   **Expected result:** "Saved" is shown\n',
    '1. Click "Save"\n   - Expected: "Saved" is shown',
    '1. Click "Save"\n- **Expected**: "Saved" is shown',
    '1. Click "Save"\n  - "Saved" is shown',
    '1. Click "Save"\n   Expected:\n   - "Saved" is shown',
    '1. Click "Save"\nExpected:\n- "Saved" is shown',
    '1. Click "Save"\n*Expected: "Saved" is shown *',
    '1. Click "Save"\n   > EXPECTED - "Saved" is shown',
    '1. Click "Save"\n   Expected: "Saved" is\n   shown',
    '1. Click "Save"\n\nExpected: "Saved" is shown\n---',
    '1. Click "Save" Expected: "Saved" is shown',
    '1. Click "Save" — **Expected:** "Saved" is shown',
    '1. Click "Save" (expected: "Saved" is shown)',
    '1. Click "Save" -> "Saved" is shown',
    '1) Click "Save"<br>Expected: "Saved" is shown',
    '**Step 1:** Click "Save"\n**Expected:** "Saved" is shown',
  ])('keeps the expectation of %j with its step', async (text) => {
    expect(await stepsIn(`${text}\n2. Reload`)).toEqual([['Click "Save"', '"Saved" is shown'], ['Reload']]);
  });

  it.each([
    'Type "a*b*c_d_ <b> \\ &amp;" into “*Name*”',
    "Type '__x__ <br> Expected: y' into `a *b*`",
    'Open https://example.test/_a_/*b*/c?d=1&copy=2',
    'Type {{secret:_pass_word_}} into <field>',
    'Compute 2*3*4',
    'Choose File -> Save',
  ])('leaves %s as it was typed', async (action) => {
    expect(await stepsIn(`1. ${action}`)).toEqual([[action]]);
  });

  it('drops emphasis outside quotes', async () => {
    expect(await stepsIn('1. **Click** the _big_ **"Save"** button')).toEqual([['Click the big "Save" button']]);
  });

  it('keeps two cases with one title, and gives both what the file states above them', async () => {
    const cases = await casesIn(
      '# Claims\n## Preconditions\n- Signed in\n## Save\n### Steps\n1. Click "A"\n## Save\n1. Click "B"\n## TC-3: Undo\n- Click "C"',
    );
    expect(cases.map((each) => [each.externalId, each.title, each.preconditions, brief(each)])).toEqual([
      [null, 'Save', ['Signed in'], [['Click "A"']]],
      [null, 'Save', ['Signed in'], [['Click "B"']]],
      ['TC-3', 'Undo', ['Signed in'], [['Click "C"']]],
    ]);
  });

  it('reports what looks like a step and was not used', async () => {
    const { warnings } = await read(
      'a.md',
      '# A\n## Steps\n1. Reload\n\nThe total is right.\n## Notes\n- Click "Undo"',
    );
    expect(warnings.map(({ place }) => place)).toEqual(['line 5', 'line 7']);
  });

  it('takes a caption above the numbered steps for no step, and says so', async () => {
    const { cases, warnings } = await read('a.md', '# A\n## Steps\nThe skin tone selector\n\n1. Reload');
    expect([cases[0].steps.map(({ action }) => action), warnings.map(({ place }) => place)]).toEqual([
      ['Reload'],
      ['line 3'],
    ]);
  });

  it('leaves a change record to a model, so that its back-out is never run as a test', async () => {
    const undo = '## Back-out plan\n1. Delete the account\n';
    await expect(read('a.md', `# CHG-7\nChange type: normal\n## Test plan\n1. Reload\n${undo}`)).rejects.toThrow(
      'a.md is a change record',
    );
    expect((await read('a.md', undo)).cases).toHaveLength(1);
  });

  it('tells an empty file from one with no test', async () => {
    await expect(read('a.md', '')).rejects.toThrow('a.md is empty');
    await expect(read('README.md', '# Tests\n\nThey live here.\n\n- Fast\n- Small')).rejects.toThrow(NoTestFound);
  });
});
