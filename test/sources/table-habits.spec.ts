import { describe, expect, it } from '@jest/globals';
import { inCells } from './cells.js';
import { relations, workbook } from './office-files.js';
import { brief, outline, read, warningsIn } from './read.js';

const json = JSON.stringify;

/** Each case as its steps and final results, where nothing needs a warning. */
async function quietly(name, content) {
  const { cases, warnings } = await read(name, content);
  expect(warnings).toEqual([]);
  return cases.map((each) => [...brief(each), ...each.passCriteria]);
}

describe('a list in one cell', () => {
  it.each([['1、#；2、#'], ['1.#;2.#'], ['1) #|2) #'], ['①#\n②#'], ['（1）# （2）#'], ['1-#\n2-#'], ['1. #¶2. #']])(
    'is parted at each number of %j, and its results go with their steps',
    async (form) => {
      const [steps, results] = [
        ['Open the rota', 'Click Swap'],
        ['Shifts are listed', 'Swapped is shown'],
      ].map((texts) => form.replaceAll('#', () => texts.shift()));
      expect(await quietly('a.csv', inCells(steps, results))).toEqual([
        [
          ['Open the rota', 'Shifts are listed'],
          ['Click Swap', 'Swapped is shown'],
        ],
      ]);
    },
  );

  it.each([
    ['Open the rota | Click Swap', ['Open the rota', 'Click Swap']],
    ["['Open the rota', 'Click Swap']", ['Open the rota', 'Click Swap']],
    ['1. Open the rota.2. Click Swap', ['Open the rota.', 'Click Swap']],
    ['Open the rota → Click Swap → Click Done', ['Open the rota', 'Click Swap', 'Click Done']],
    ['Open the rota; click Swap; click Done', ['Open the rota', 'click Swap', 'click Done']],
    ['Open File → Export → Save', ['Open File → Export → Save']],
    ['1. Open it 2. Click A\n3. Click B 4. Reload', ['Open it', 'Click A', 'Click B', 'Reload']],
    ['1. Open it\n2. Choose row 3. Reload', ['Open it', 'Choose row 3. Reload']],
    ['Type red | green into Filter', ['Type red | green into Filter']],
    ['1. Type "a;2.b" into Name', ['Type "a;2.b" into Name']],
    ['1. Type 1;2.50 into Sums', ['Type 1;2.50 into Sums']],
    ['1-Click checkout is on', ['1-Click checkout is on']],
  ])('is parted only where it is one: %j', async (cell, steps) => {
    expect(await quietly('a.csv', inCells(cell))).toEqual([steps.map((step) => [step])]);
  });
});

describe('a list with no quotes around it', () => {
  it('is one cell, though it breaks its row at each item', async () => {
    const text = 'Title,Steps,Expected\nA,1. Open it\n2. Pay,1. It loads\n2. Paid\nB,1. Stop,Stopped';
    expect(await quietly('a.csv', text)).toEqual([
      [
        ['Open it', 'It loads'],
        ['Pay', 'Paid'],
      ],
      [['Stop'], 'Stopped'],
    ]);
  });

  it('is not a row that only begins with the next step', async () => {
    const text = 'Step,Expected\n1. Open it,1. It loads\n2. Pay';
    expect(await quietly('a.csv', text)).toEqual([[['Open it', 'It loads'], ['Pay']]]);
  });
});

describe('a cell of Excel', () => {
  const text = (runs) => `<c t="inlineStr"><is>${runs}</is></c>`;
  const sheet = (result) =>
    workbook({
      Rota: `<row>${text('<t>Step</t>')}${text('<t>Expected</t>')}</row><row>${text('<t>Pay</t>')}${result}</row>`,
    });

  it('is read if it is struck out, with a warning', async () => {
    const { cases, warnings } = await read('a.xlsx', sheet(text('<r><rPr><strike/></rPr><t>Paid</t></r>')));
    expect(brief(cases[0])).toEqual([['Pay', 'Paid']]);
    expect(warnings).toEqual([{ place: 'Rota row 2', message: expect.stringContaining('"Paid" is struck out') }]);
  });

  it.each([
    ['<c><f>Z9</f><v/></c>', ['Pay', '=Z9']],
    ['<c><f>Z9</f><v>4</v></c>', ['Pay', '4']],
    ['<c t="str"><f>Z9</f><v/></c>', ['Pay']],
  ])('gives its formula only if no value was saved: %j', async (cell, step) => {
    expect(await quietly('a.xlsx', sheet(cell))).toEqual([[step]]);
  });
});

it('reads a colon after a keyword of Gherkin as if it were not there', async () => {
  const text = 'Feature: Rota\nScenario: Swap\nGiven: two shifts\nThen: both move';
  expect(await quietly('a.feature', text)).toEqual([[['two shifts'], ['both move', 'both move']]]);
});

describe('a header', () => {
  it.each([
    [
      'Id PR,Scenario,Hours,Expected result\nPR1,-,8,Accepted\nPR2,-,25,Refused',
      [
        ['PR1', 'PR1', [['Hours: 8', 'Accepted']]],
        ['PR2', 'PR2', [['Hours: 25', 'Refused']]],
      ],
    ],
    [
      'Main flow,Branch/Test case,Description,Expected\nRota,Swap,Swap two shifts,Both move',
      [[null, 'Swap', [['Swap two shifts', 'Both move']]]],
    ],
    [
      'Test case name,Test cases\nHours,1.Verify that 0 is refused\n,2.Verify that 8 is kept',
      [[null, 'Hours', [['Verify that 0 is refused'], ['Verify that 8 is kept']]]],
    ],
    [
      'Endpoint,Method,Scenario,Expected\n/shifts,PUT,No body,400',
      [[null, 'No body', [['No body', '400', 'Endpoint: /shifts\nMethod: PUT']]]],
    ],
    [
      'Test case,,Test steps,,Expected,Run,\nID,Title,No.,Description,,Date,Result\nR-10,Swap,1,Click Swap,Both move,,OK',
      [['R-10', 'Swap', [['Click Swap', 'Both move']]]],
    ],
    [
      'ID,Work Item Type,Step Action\n101,Test Case,\n,,Pay\n102,Test Case,\n,,Stop',
      [
        ['101', '101', [['Pay']]],
        ['102', '102', [['Stop']]],
      ],
    ],
  ])('gives each column its part: %j', async (text, cases) => {
    expect(await outline('a.csv', text)).toEqual(cases);
  });
});

describe('a damaged or doubtful row', () => {
  it('is no case if it only adds up the numbers of steps', async () => {
    expect(await quietly('a.csv', 'ID,Title,Step,Action\nR-1,A,1,Pay\nTotal,,1,')).toEqual([[['Pay']]]);
  });

  it('is refused if its quote is not closed, and would swallow the next case', async () => {
    const text = 'Title,Steps,Expected\nA,"Open it,It loads\nB,"Pay",Paid';
    await expect(read('a.csv', text)).rejects.toThrow('row 2 has a quote that is not closed');
  });

  it.each([
    [
      'Title,Steps,Data,Expected,,\nA,Sign up,Town: Bath, Post code: BA1,Saved,',
      'row 2: "Bath, Post code:" was parted',
    ],
    ['ID,Title,Steps\nR-1,A,1. Open it\nR-2,B,2. Pay', 'row 3: This row begins a case, but its steps count on'],
    [inCells('Pay', 'Same as above'), 'row 2: "Same as above" only points to other text'],
    [
      inCells('a. Open the rota\nb. Pay', 'a. The rota loads\nb. Paid'),
      'row 2: "The rota loads" is checked after step 1',
    ],
  ])('gets a warning: %j', async (text, warning) => {
    expect((await warningsIn(text, 'a.csv'))[0]).toContain(warning);
  });
});

describe('an object of JSON or YAML', () => {
  const swap = { name: 'Swap', steps: ['Open the rota', 'Click Swap'] };

  it('keeps its preconditions and results from the cases after it', async () => {
    const { cases, warnings } = await read(
      'a.json',
      json({
        suites: [{ preconditions: ['It is Monday'], tests: [swap] }],
        ideas: [{ title: 'Empty', expected: ['Nothing is listed'] }],
        more: [swap],
      }),
    );
    expect(cases.map((each) => [each.title, ...each.preconditions, ...each.passCriteria])).toEqual([
      ['Swap', 'It is Monday'],
      ['Empty', 'Nothing is listed'],
      ['Swap'],
    ]);
    expect(warnings).toEqual([{ place: 'ideas[0]', message: 'The case "Empty" has no steps.' }]);
  });

  it.each([
    [[{ step: 2, result: 'Both move' }], [['Open the rota'], ['Click Swap', 'Both move']]],
    [{ 2: 'Both move' }, [['Open the rota'], ['Click Swap', 'Both move']]],
    [[{ id: 1, name: 'Both move' }], [['Open the rota'], ['Click Swap'], 'Both move']],
    [[{ id: 7, name: 'Ann' }], [['Open the rota'], ['Click Swap'], 'id: 7', 'name: Ann']],
  ])('may number its results: %j', async (expected, steps) => {
    expect(await quietly('a.json', json({ ...swap, expected }))).toEqual([steps]);
  });

  it('takes a result beside an expected one for that of an earlier run', async () => {
    const { cases, warnings } = await read(
      'a.json',
      json({ ...swap, expected: 'Both move', result: 'Only one moved' }),
    );
    expect([cases[0].passCriteria, warnings.map(({ place }) => place)]).toEqual([['Both move'], ['result']]);
  });

  it('keeps the address at which a case begins, and no id of a step', async () => {
    const { cases } = await read('a.json', json({ start_url: '/rota', steps: [{ step_id: 'S1', action: 'Pay now' }] }));
    expect([cases[0].description, brief(cases[0])]).toEqual(['start_url: /rota', [['Pay now']]]);
  });

  it('may hold a scenario as text', async () => {
    const text = json([{ title: 'Swap', content: 'Given two shifts\nWhen I swap them\nThen both move' }]);
    expect(await quietly('a.json', text)).toEqual([
      [['Given two shifts'], ['When I swap them'], ['Then both move', 'both move']],
    ]);
  });
});

it('takes no id for an action, where a row has only inputs and a result', async () => {
  const [[id, , steps]] = await outline('a.csv', 'Test Case,Input / Condition,Expected Output\nTC-6,Age: 200,Refused');
  expect([id, steps]).toEqual(['TC-6', [['Input / Condition: Age: 200', 'Refused']]]);
});

it('says that a precondition above the first header also holds under a later one', async () => {
  const table = (who) => `Precondition: The user is ${who}\nTitle,Steps,Expected\nAs ${who},Click Save,Saved\n`;
  expect(await warningsIn(table('an admin') + table('a guest'), 'a.csv')).toEqual([
    expect.stringMatching(/^row 4: The precondition at row 1 holds here too/),
  ]);
});

it('takes "none" in any language for no precondition, also beside a later step', async () => {
  const sheet = 'Title,Preconditions,Step,Expected\nA,无,Open it,It loads\n,Keine,Click Save,Saved is shown';
  expect(await quietly('a.csv', sheet)).toEqual([
    [
      ['Open it', 'It loads'],
      ['Click Save', 'Saved is shown'],
    ],
  ]);
});

it('gives a case the same id whether or not its number was saved with a point', async () => {
  const cases = await outline('a.csv', 'ID,Title,Steps\n412.0,A,Click Save\n5.0,B,Click Save\n7.1,C,Click Save');
  expect(cases.map(([id]) => id)).toEqual(['412', null, '7.1']);
});

it("points out a step or a result in a sheet's notes and text boxes, and no other remark", async () => {
  const note = (ref, text) =>
    `<comment ref="${ref}"><text><r><t>Reviewer:</t></r><r><t>\n${text}</t></r></text></comment>`;
  const box = (...lines) => `<xdr:txBody>${lines.map((line) => `<a:p><a:t>${line}</a:t></a:p>`).join('')}</xdr:txBody>`;
  const rows = [
    ['Title', 'Steps'],
    ['A', 'Click Save'],
  ];
  const book = workbook(
    { Rota: rows },
    {
      'xl/worksheets/_rels/sheet1.xml.rels': relations([
        ['comments', '../comments1.xml'],
        ['drawing', '/xl/drawings/drawing1.xml'],
      ]),
      'xl/comments1.xml': `<comments>${note('A2', 'Good title')}${note('B2', 'Expected: Saved')}</comments>`,
      'xl/drawings/drawing1.xml': `<xdr:wsDr>${box('Draft')}${box('Afterwards', '1. Click Undo')}</xdr:wsDr>`,
    },
  );
  expect(await warningsIn(book, 'a.xlsx')).toEqual([
    expect.stringMatching(/^Rota, the note at B2: "Expected: Saved"/),
    expect.stringMatching(/^Rota, a text box: "Click Undo"/),
  ]);
});
