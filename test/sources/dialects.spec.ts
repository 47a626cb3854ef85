import { describe, expect, it } from '@jest/globals';
import { workbook, zip } from './office-files.js';
import { csv, outline, read } from './read.js';

const [OPEN, LOADS, SAVE, SAVED] = ['Open the list', 'It loads', 'Click Save', 'It is saved'];
const PAIRED = [
  [OPEN, LOADS],
  [SAVE, SAVED],
];
const json = JSON.stringify;
const warningsIn = async (name, content) => (await read(name, content)).warnings.map(({ message }) => message);

describe('steps with their results', () => {
  const fields = (Action, result) => ({ fields: { Action, Data: '', 'Expected Result': result } });
  const typed = (raw) => ({ raw, rendered: `<p>${raw}</p>` });
  it.each([
    ['numbered columns', 'a.csv', `Name,Step 1,Expected 1,Step 2,Expected 2\nA,${PAIRED.flat()}`],
    [
      'a header of two rows',
      'a.csv',
      `Title,Test steps,,Result\n,Action,Expected result,Chrome\nA,${PAIRED[0]},OK\n,${PAIRED[1]},OK`,
    ],
    [
      'a column of how each step went',
      'a.csv',
      `Summary,Step,Expected Result,Step Result\nA,${PAIRED[0]},WIP\n,${PAIRED[1]},WIP`,
    ],
    [
      'labels in one cell',
      'a.csv',
      csv([
        ['Title', 'Steps'],
        ['A', PAIRED.map(([a, e]) => `Step Description: ${a}\nExpected Result: ${e}`).join('\n\n')],
      ]),
    ],
    [
      "Jira's export of Xray",
      'a.csv',
      csv([
        ['Summary', 'Custom field (Manual Test Steps)'],
        ['A', json(PAIRED.map((step) => fields(...step)))],
      ]),
    ],
    [
      "Zephyr Scale's HTML",
      'a.csv',
      `Name,Test Script (Step-by-Step) - Step,Test Script (Step-by-Step) - Expected Result\nA,Open the <strong>list</strong>,It&nbsp;loads\n,${PAIRED[1]}`,
    ],
    [
      "Qase's nested steps",
      'a.csv',
      csv([
        ['title', 'steps_actions', 'steps_result'],
        ['A', `1. "${OPEN}"\n1.1. "${SAVE}"`, `1. "${LOADS}"\n1.1. "${SAVED}"`],
      ]),
    ],
    [
      "Zephyr's steps out of order",
      'a.json',
      json({
        name: 'A',
        testScript: {
          steps: PAIRED.map(([description, expectedResult], index) => ({
            index,
            description,
            expectedResult,
          })).reverse(),
        },
      }),
    ],
    [
      "Xray's texts",
      'a.json',
      json({
        name: 'A',
        definition: {
          steps: PAIRED.map(([a, e]) => ({ step: typed(a), data: { raw: '', rendered: '' }, result: typed(e) })),
        },
      }),
    ],
    [
      'a GraphQL answer',
      'a.json',
      json({
        data: { results: [{ jira: { summary: 'A' }, steps: PAIRED.map(([action, result]) => ({ action, result })) }] },
      }),
    ],
    ['other words for them', 'a.csv', `Title,How,Expected\nA,${PAIRED[0]}\n,${PAIRED[1]}`],
    ['other keys', 'a.json', json({ name: 'A', steps: PAIRED.map(([action, see]) => ({ do: action, see })) })],
    ['arrows', 'a.md', `# A\n## Steps & expected results\n1. ${OPEN} → ${LOADS}\n2. ${SAVE} → ${SAVED}`],
    ['headings', 'a.md', `# A\n## Steps\n### 1. ${OPEN}\nExpected: ${LOADS}\n### 2. ${SAVE}\n${SAVED}`],
    [
      'an unknown section before them',
      'a.md',
      `# A\n## Linked stories\n- NFR-2\n## Steps\n| # | Do | Expect |\n|-|-|-|\n|1|${OPEN}|${LOADS}|\n|2|${SAVE}|${SAVED}|`,
    ],
    [
      'a list of labels',
      'a.md',
      `# A\n- **Technique:** EP\n- **Steps:**\n  1. ${OPEN}\n     Expected: ${LOADS}\n  2. ${SAVE}\n     Expected: ${SAVED}\n- **Story:** AC-1`,
    ],
  ])('are read from %s', async (_, name, content) => {
    expect(await outline(name, content)).toEqual([[null, 'A', PAIRED]]);
  });
});

describe('steps in one cell', () => {
  it.each([
    '1.Open it 2.Close it',
    '1. Open it, 2. Close it',
    '1. Open it | 2. Close it',
    '1. Open it<br>2. Close it',
    '1. Open it\\n2. Close it',
    'Step 1: Open it Step 2: Close it',
  ])('are parted in %j', async (cell) => {
    expect(await outline('a.csv', `Title,Steps\nA,"${cell}"`)).toEqual([[null, 'A', [['Open it'], ['Close it']]]]);
  });

  it('keep a list under a colon as part of its step', async () => {
    const rows = [
      ['Title', 'Steps', 'Expected'],
      ['A', '1. Fill in:\n1. name\n2. town\n2. Submit', '1. \n2. Sent'],
    ];
    expect(await outline('a.csv', csv(rows))).toEqual([[null, 'A', [['Fill in:\nname\ntown'], ['Submit', 'Sent']]]]);
  });

  it("are checked after Gherkin's Then, but not after a plain one", async () => {
    const rows = [
      ['Title', 'Steps'],
      ['A', 'When I pay\nThen it is paid\nAnd no fee is due'],
      ['B', '- Pay\n- Then lock it'],
    ];
    expect((await outline('a.csv', csv(rows))).map(([, , steps]) => steps)).toEqual([
      [['When I pay'], ['Then it is paid', 'it is paid'], ['And no fee is due', 'no fee is due']],
      [['Pay'], ['Then lock it']],
    ]);
  });
});

describe('cases', () => {
  it.each([
    ['their objectives', 'a.csv', 'No.,Test objective,Steps\n1,A,Reload\n2,B,Reload'],
    [
      'ids, past the titles of sections',
      'a.csv',
      'ID,Title,Steps\n,Part one,\n1,A,Reload\n,Part two,\n2,B,Reload\nTotal,2,',
    ],
    [
      'folded sections',
      'a.md',
      ['A', 'B'].map((name) => `<details>\n<summary>${name}</summary>\n\n1. Reload\n\n</details>\n`).join('\n'),
    ],
    [
      'keywords that are typed loosely',
      'a.feature',
      'Feature: F\nScenario: A\n  WHEN Reload\nScenario : B\n  When Reload',
    ],
  ])('are told apart by %s', async (_, name, content) => {
    expect(await outline(name, content)).toEqual(['A', 'B'].map((title) => [null, title, [['Reload']]]));
  });

  it('need no more than an id beside their steps', async () => {
    expect((await outline('a.csv', 'ID,Steps\nC1,Pay\nC2,Reload')).map(([id]) => id)).toEqual(['C1', 'C2']);
  });

  it('may have a heading for their id and another for their title', async () => {
    const text = [1, 2].map((n) => `## Test case ID: K-${n}\n## Title: T${n}\n## Steps\n1. Reload\n`).join('');
    expect(await outline('a.md', text)).toEqual([1, 2].map((n) => [`K-${n}`, `T${n}`, [['Reload']]]));
  });

  it('may share a title in Azure DevOps', async () => {
    const text = `Work Item Type,Title,Test Step,Step Action\n${'Test Case,A,,\n,,1,Reload\n'.repeat(2)}`;
    expect(await outline('a.csv', text)).toHaveLength(2);
  });

  it('expect "Blocked" where the column says so', async () => {
    expect(await outline('a.csv', 'Title,Steps,Expected\nA,Pay,Blocked')).toEqual([[null, 'A', [['Pay', 'Blocked']]]]);
  });

  it('may stand in columns, if a row names them', async () => {
    const text = 'ID,K-1,K-2\nTitle,A,B\nOwner,Ann,\nSteps,1. Pay,1. Reload\n,2. Save,\nExpected,Paid,Empty';
    expect(await outline('a.csv', text)).toEqual([
      ['K-1', 'A', [['Pay'], ['Save']], 'Paid'],
      ['K-2', 'B', [['Reload']], 'Empty'],
    ]);
    await expect(read('a.csv', 'Steps,1. Pay,1. Reload')).rejects.toThrow('Give each case a row');
  });

  it.each([
    ['a.json', json([{ title: 'A', steps: ['Pay'] }, { title: 'B' }]), 'has no steps'],
    ['a.md', '# TC-1: A\n1. Reload\n# TC-2: B\nSteps:', 'has no steps'],
    ['a.json', json({ title: 'A', steps: ['Pay', { shared_step_id: 3 }] }), 'shared steps'],
    ['a.yaml', 'steps: [Pay]\nteardown: [Refund it]', 'was not used'],
    ['a.md', '# A\n1. Reload\n# B\n| # | Task |\n|-|-|\n| 1 | Click Save |', 'was not used'],
  ])('lose nothing silently in %s: %j', async (name, content, warning) => {
    expect(await warningsIn(name, content)).toEqual([expect.stringContaining(warning)]);
  });
});

describe('a workbook', () => {
  const cell = (address, text) => `<c r="${address}" t="inlineStr"><is><t>${text}</t></is></c>`;

  it('has a result that is merged beside several steps hold after the last of them', async () => {
    const rows = [
      ['Title', 'Steps', 'Expected'],
      ['A', OPEN, SAVED],
      ['', SAVE],
      ['', 'Reload'],
    ];
    const xml = rows.map(
      (texts, at) => `<row>${texts.map((text, column) => cell('ABC'[column] + (at + 1), text)).join('')}</row>`,
    );
    const book = workbook({ Tests: `${xml.join('')}<mergeCells><mergeCell ref="C2:C3"/></mergeCells>` });
    expect(await outline('a.xlsx', book)).toEqual([[null, 'A', [[OPEN], [SAVE, SAVED], ['Reload']]]]);
  });

  it('gives shared, rich and escaped texts, dates and truths as Excel shows them', async () => {
    const values = [
      't="s"><x:v>2',
      's="1"><x:v>1',
      's="1"><x:v>0.5',
      't="b"><x:v>1',
      't="str"><x:f>A1</x:f><x:v>a_x000A_b',
    ];
    const rows = values.map((value) => `<x:row><x:c t="s"><x:v>0</x:v></x:c><x:c ${value}</x:v></x:c></x:row>`);
    const header = '<x:row><x:c t="str"><x:v>Action</x:v></x:c><x:c t="s"><x:v>1</x:v></x:c></x:row>';
    const book = zip({
      'xl/workbook.xml': '<x:workbook><x:workbookPr date1904="1"/><x:sheet name="S" r:id="a"/></x:workbook>',
      'xl/_rels/workbook.xml.rels':
        '<Relationship Id="a" Target="/xl/s.xml"/><Relationship Type="x/sharedStrings" Target="t.xml"/>',
      'xl/styles.xml': '<x:cellXfs><x:xf/><x:xf numFmtId="14"/></x:cellXfs>',
      'xl/t.xml':
        '<si><t>Type</t></si><si><t>Data</t></si><si><r><t>a &amp; </t></r><r><t>b</t></r><rPh><t>c</t></rPh></si>',
      'xl/s.xml': header + rows.join(''),
    });
    const { steps } = (await read('a.xlsx', book)).cases[0];
    expect(steps.map(({ data }) => data)).toEqual(['a & b', '1904-01-02', '12:00', 'TRUE', 'a\nb']);
  });
});
