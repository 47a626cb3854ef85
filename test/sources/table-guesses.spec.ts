import { describe, expect, it } from '@jest/globals';
import { NoTestFound } from '../../src/sources/read-source.js';
import { inCells } from './cells.js';
import { brief, csv, read } from './read.js';

const json = JSON.stringify;

/** Each case as its steps and final results, and the places of the warnings. */
async function reading(name, content) {
  const { cases, warnings } = await read(name, content);
  return [cases.map((each) => [...brief(each), ...each.passCriteria]), warnings.map(({ place }) => place)];
}

describe('rows of one line and no title', () => {
  it.each([
    ['No,Action,Expected\n1,Add it,Added\n2,Pay,Paid', [2], ['row 2']],
    ['Action,Expected\nOpen it,It loads\nPay,Paid', [2], []],
    ['Action,Expected\nAdd it,\nPay,Paid', [2], []],
    ['Action,Expected,Priority\nAdd it,Added,High\nPay,Paid,Low', [1, 1], ['row 2']],
    ['ID,Action,Expected\nCART-1,Add it,Added\nCART-2,Pay,Paid', [1, 1], ['row 2']],
    ['Action,Expected\nTest the cart,Full\nCheck the bill,Paid', [1, 1], ['row 2']],
    ['Title,Action,Expected,Priority\nA,Add it,Added,High\n,Pay,Paid,Low', [2], ['row 3']],
    ['ID,Title,Action\n1,A,Add it\n2,,Pay', [1, 1], ['row 3']],
  ])('are steps or cases, with a warning where that is a guess: %j', async (text, counts, places) => {
    const [cases, found] = await reading('a.csv', text);
    expect([cases.map((steps) => steps.length), found]).toEqual([counts, places]);
  });

  it.each([
    ['a.md', '# TC-1: A\n|Action|Expected|\n|-|-|\n|Add it|Added|\n|Pay|Paid|'],
    ['a.txt', 'Title: A\nAction|Expected\nAdd it|Added\nPay|Paid'],
  ])('are the steps of the case that %s names', async (name, text) => {
    expect(await reading(name, text)).toEqual([
      [
        [
          ['Add it', 'Added'],
          ['Pay', 'Paid'],
        ],
      ],
      [],
    ]);
  });
});

describe('a guess in a cell', () => {
  it.each([
    ['archive old claims\napprove new ones', [['archive old claims'], ['approve new ones']]],
    ['Open it\nSettle both bills\nSum: 5', [['Open it'], ['Settle both bills\nSum: 5']]],
    ['Enter the address\nMain Street 5', [['Enter the address\nMain Street 5']]],
    ['1. Type 1, 2. Then save', [['Type 1, 2. Then save']]],
    ['1. Type 1, 2. Then save 2. Close it', [['Type 1, 2. Then save'], ['Close it']]],
    ['1. Set it to 1, 2. Close it', [['Set it to 1'], ['Close it']]],
  ])('of where steps begin is pointed out: %j', async (cell, steps) => {
    expect(await reading('a.csv', inCells(cell))).toEqual([[steps], ['row 2']]);
  });

  it.each([
    [
      ['Open it', 'Pay', 'Close it'],
      ['It loads', 'Paid', 'Gone'],
      [
        ['Open it', 'It loads'],
        ['Pay', 'Paid'],
        ['Close it', 'Gone'],
      ],
      1,
    ],
    [
      ['Open the cart', 'Pay'],
      ['The cart loads', 'Paid'],
      [
        ['Open the cart', 'The cart loads'],
        ['Pay', 'Paid'],
      ],
      1,
    ],
    [['Open it', 'Pay'], ['Paid', 'Mailed'], [['Open it'], ['Pay'], 'Paid', 'Mailed'], 1],
    [['Open it', 'Pay'], ['- Paid', '- Mailed'], [['Open it'], ['Pay'], 'Paid', 'Mailed'], 0],
    [['Type 5', 'Pay'], ['It is paid', 'Mailed'], [['Type 5'], ['Pay'], 'It is paid', 'Mailed'], 0],
    [
      ['Open it', 'Pay'],
      ['1. It loads', '2. Paid'],
      [
        ['Open it', 'It loads'],
        ['Pay', 'Paid'],
      ],
      0,
    ],
    [
      ['Open the cart', 'Pay', 'Go'],
      ['1. A cart', '2. Paid'],
      [['Open the cart'], ['Pay'], ['Go'], 'A cart', 'Paid'],
      1,
    ],
    [
      ['Open it', 'Type "ink"'],
      ['1. It lists ink', '2. Found'],
      [
        ['Open it', 'It lists ink'],
        ['Type "ink"', 'Found'],
      ],
      1,
    ],
  ])('of which result follows %j is the same in a sheet and in JSON: %j', async (steps, results, wanted, warnings) => {
    const list = steps.map((step, at) => `${at + 1}. ${step}`).join('\n');
    for (const [name, content] of [
      ['a.csv', inCells(list, results.join('\n'))],
      [
        'a.csv',
        csv([
          ['Steps', list],
          ['Expected', results.join('\n')],
        ]),
      ],
      ['a.json', json({ steps, expected: results })],
      ['a.json', json({ steps: list, expected: results.join('\n') })],
    ]) {
      const [cases, places] = await reading(name, content);
      expect([cases, places.length]).toEqual([[wanted], warnings]);
    }
  });

  it.each([
    ['A bill exists', ['Signed in', 'A bill exists'], 'Pay', ['row 3']],
    ['Go offline', ['Signed in'], 'Setup: Go offline\nPay', ['row 3']],
    ['2. Go offline', ['Signed in', 'Go offline'], 'Pay', []],
  ])('of whose setup %j is goes by its wording', async (setup, preconditions, action, places) => {
    const { cases, warnings } = await read('a.csv', `Title,Setup,Step\nA,Signed in,Open it\n,${setup},Pay`);
    expect(cases).toMatchObject([{ preconditions, steps: [{}, { action }] }]);
    expect(warnings.map(({ place }) => place)).toEqual(places);
  });

  it.each([
    ['Title,Steps,Expected\nA,Type 1, 2. Then save,', ['row 2']],
    ['Title, Steps, Expected\nA, type 1, saved', []],
  ])('of where it ends is pointed out: %j', async (text, places) => {
    expect((await reading('a.csv', text))[1]).toEqual(places);
  });
});

describe('a summary', () => {
  it.each([
    ['Verify that a bill can be settled', 'Paid', []],
    ['This test opens a bill and checks it', 'Paid', []],
    ['Verify that a bill can be settled', '', ['row 2']],
    ['Sign in as the clerk first', 'Paid', ['row 2']],
  ])('gets a warning only if it says more than its case: %j', async (summary, result, places) => {
    const text = `Title,Description,Steps,Expected\nBills,${summary},Pay,${result}`;
    expect((await reading('a.csv', text))[1]).toEqual(places);
  });
});

describe('an ordinary file', () => {
  it.each([
    [
      'Title,Step name,Step description\nA,When,I pay\n,Then,it is paid',
      [['When I pay'], ['Then it is paid', 'it is paid']],
    ],
    ['场景,具体操作,预期结果,脚本,版本\n付款,点击付款,已付款,a.py,7', [['点击付款', '已付款']]],
    ['Test case,Test title,Steps\nB_01,A,Pay', [['Pay']]],
  ])('may name its columns as in %j', async (text, steps) => {
    expect(await reading('a.csv', text)).toEqual([[steps], []]);
  });

  it('may keep its steps as Markdown in a body', async () => {
    const body = '### Steps\r\n1. Open **it**\r\n2. Pay\r\n\r\n**Expected:** Paid';
    const tickets = ['A', 'B'].map((title) => ({ title, labels: [{ name: 'smoke' }], user: { id: 7 }, body }));
    const { cases, warnings } = await read('a.json', json(tickets));
    expect(cases.map((each) => [each.title, each.tags, each.steps[0].place, ...brief(each)])).toEqual([
      ['A', ['smoke'], '[0].body line 2', ['Open it'], ['Pay', 'Paid']],
      ['B', ['smoke'], '[1].body line 2', ['Open it'], ['Pay', 'Paid']],
    ]);
    expect(warnings).toEqual([]);
  });

  it('may hold several features, each with its own tags, background and language', async () => {
    const text = `@a\nFeature: A\nBackground:\nGiven a bill\nScenario: Pay\nWhen I type\n"""\nFeature: X\n"""\n
# language: de\n@b\nFunktionalität: B\nSzenario: Zahlen\nWenn ich zahle`;
    const { cases } = await read('a.feature', text);
    expect(
      cases.map(({ tags, background, steps }) => [tags, background?.length, steps[0].place, steps[0].data]),
    ).toEqual([
      [['a'], 1, 'line 6', 'Feature: X'],
      [['b'], undefined, 'line 15', null],
    ]);
  });

  it('may hold scenarios and no feature', async () => {
    expect((await read('a.feature', 'Scenario: A\nWhen I pay')).cases).toMatchObject([
      { steps: [{ place: 'line 2' }] },
    ]);
  });

  it.each([
    ['a.csv', 'SKU,Name,Stock,Shelf,Action\n7,Ink,2,B4,Reorder'],
    ['a.csv', 'Name,Date,Result\nAnn,2026-01-31,Won'],
    ['a.csv', 'Name,Shelf,Expected,Counted\nInk,B4,5,4'],
    [
      'a.json',
      json([
        { time: 1, host: 'a', action: 'login' },
        { time: 2, host: 'a', action: 'logout' },
      ]),
    ],
    ['a.json', json({ name: 'app', description: 'Open the door', scripts: { test: 'jest' }, keywords: ['test'] })],
    ['a.json', json({ Statement: [{ Effect: 'Allow', Action: ['files:Get'], Resource: '*' }] })],
    ['a.json', json({ name: 'Soup', ingredients: ['leek'], serves: 2, instructions: ['Add the leek'] })],
    ['a.yml', 'jobs: { test: { runs-on: linux, steps: [{ uses: checkout }, { name: Run the tests, run: make }] } }'],
    ['a.yml', 'steps: [{ script: make, displayName: Build }, { task: Publish@1 }]'],
    ['a.yml', 'jobs: { test: { docker: [{ image: node }], steps: [checkout] } }'],
    ['a.yml', 'pipelines: { default: [{ step: { name: Test, script: [make] } }] }'],
  ])('that holds no test says so: %s %s', async (name, text) => {
    await expect(read(name, text)).rejects.toThrow(NoTestFound);
  });
});
