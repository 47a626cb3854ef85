import { describe, expect, it } from '@jest/globals';
import { fieldNamed } from '../../src/sources/cases/names.js';
import { TRANSLATED_NAMES } from '../../src/sources/cases/translated-names.js';
import { NoTestFound } from '../../src/sources/read-source.js';
import { brief, csv, outline, read } from './read.js';

const quiet = async (name, content) => {
  const { cases, warnings } = await read(name, content);
  expect(warnings).toEqual([]);
  return cases;
};
const stepsIn = async (name, content) => (await quiet(name, content)).map(brief);
const warningsIn = async (name, content) => (await read(name, content)).warnings.map(({ message }) => message);

describe('a header', () => {
  it.each([
    'Название,Шаги,Ожидаемый результат',
    '用例标题,操作步骤,预期结果',
    'テスト項目,手順,期待結果',
    '제목,테스트 절차,기대 결과',
    'Cenário,Ação,Resultado',
    'Caso,Preparación y acción,Comportamiento esperado',
    'Case,You do,You should see',
    'Case,Detail,Expected',
    'Case,I do this…,I expect…',
    'Title,User action,System response',
    'Description,Steps,Expected',
    'Title,Test steps,Verification steps',
  ])('is known as %s', async (header) => {
    const cases = await quiet('a.csv', `${header}\nA,Pay,Paid\nB,Refund,Refunded`);
    expect(cases.map((each) => [each.title, ...brief(each)])).toEqual([
      ['A', ['Pay', 'Paid']],
      ['B', ['Refund', 'Refunded']],
    ]);
  });

  it('has no translated name that stands for two parts', () => {
    for (const [field, lists] of Object.entries(TRANSLATED_NAMES))
      for (const name of lists.flatMap((list) => list.split(', ')))
        expect([name, fieldNamed(name)]).toEqual([name, field]);
  });

  it('titles a case by the narrower of two names', async () => {
    const text = 'Szenario,Testfall,Schritte\nKasse,A,Zahlen\nKasse,B,Stornieren';
    expect((await quiet('a.csv', text)).map(({ title }) => title)).toEqual(['A', 'B']);
  });

  it('of Given, When and Then has a case in each row', async () => {
    const cases = await quiet('a.csv', 'Given,When,Then\nA bill,Pay,Paid\nNo bill,Pay,Refused');
    expect(cases.map((each) => [each.preconditions, ...brief(each)])).toEqual([
      [['A bill'], ['Pay', 'Paid']],
      [['No bill'], ['Pay', 'Refused']],
    ]);
  });

  it('of mere data makes no test', async () => {
    await expect(read('a.csv', 'id,user,expected\n1,ann,ok')).rejects.toThrow(NoTestFound);
  });
});

describe('a column of no known name', () => {
  it.each([
    ['Role,Action,Amount,Risk,Expected\nClerk,Pay,5,Low,Paid', ['Pay', 'Paid', 'Role: Clerk\nAmount: 5']],
    ['Case,Step,Detail,Expected\nA,1,Settle the bill,Paid', ['Settle the bill', 'Paid']],
    ['Step,Description,Expected\nPay,Use the blue button,Paid', ['Pay', 'Paid', 'Use the blue button']],
    ['Address,Expected,Pass/Fail\n/bills,Listed,', ['Address: /bills', 'Listed']],
    ['Action,Expected,Expected total,Test\nPay,Paid,5,todo', ['Pay', 'Paid\nExpected total: 5']],
  ])('is kept with its step in %j', async (text, step) => {
    expect(await stepsIn('a.csv', text)).toEqual([[step]]);
  });

  it.each([
    ['Title,Steps,Uitkomst\nA,Betaal,De rekening is betaald', '"Uitkomst" was not used'],
    ['Title,Steps,Expected,Ledger check\nA,Pay,Paid,One entry', '"Ledger check" was not used'],
    ['Title,Steps,Expected,Notes\nA,Pay,Paid,Also verify the receipt', '"Notes" was not used'],
    ['Title,Steps,Expected,Cleanup\nA,Pay,Paid,Refund it', '"Cleanup" was not used'],
    ['Title,Steps,Screen,Expected\nA,Pay,A receipt appears,Paid', '"Screen" is not checked'],
    ['Gauge,Expected\nFuel,Full\nSteps,Expected\nPay,Paid', 'results but no steps'],
    ['Bills,,1. Click Pay\nSteps,Expected\nPay,Paid', 'was not used as a step'],
    ['ID,Steps,Expected\nK-1,Pay,Paid\nAll about refunds,In review,', 'was taken for a case'],
  ])('gets a warning in %j', async (text, warning) => {
    expect(await warningsIn('a.csv', text)).toEqual([expect.stringContaining(warning)]);
  });

  it('gets none if it files the case or tells how a run went', async () => {
    const text = 'Title,Steps,Area path,Observed,Notes\nA,Pay,Bills of the year,A receipt is shown,Slow on Mondays';
    expect(await stepsIn('a.csv', text)).toEqual([[['Pay']]]);
  });
});

describe('a row', () => {
  it('with a title and no step holds what is the whole case’s, if steps follow', async () => {
    const text = 'Title,Step,Data,Expected\nA,,Ann,No error\n,Pay,,\nB,,Kim,\n,Save,,\nC,,,A logo';
    const cases = await quiet('a.csv', text);
    expect(cases.map((each) => [each.description, brief(each), ...each.passCriteria])).toEqual([
      ['Test data: Ann', [['Pay']], 'No error'],
      ['Test data: Kim', [['Save']]],
      [null, [['A logo', 'A logo']]],
    ]);
  });

  it('across the table gives a result to the case above, and a precondition to those below', async () => {
    const text = 'ID,Title,Steps\nK-1,A,Pay\nExpected: Paid\nPrecondition: A bill\nK-2,B,Save\nComments:,,Date:';
    const cases = await quiet('a.csv', text);
    expect(cases.map((each) => [each.preconditions, brief(each), each.passCriteria])).toEqual([
      [[], [['Pay']], ['Paid']],
      [['A bill'], [['Save']], []],
    ]);
  });

  it('with no id and the next step’s number goes on with its case, though it has a title', async () => {
    const text = 'ID,Name,Step #,Action\nK-1,A,1,Pay\n,paysBill,2,Save\n,B,1,Reload';
    expect(await stepsIn('a.csv', text)).toEqual([[['Pay'], ['Save']], [['Reload']]]);
  });

  it('that tallies tests gets no warning', async () => {
    expect(await stepsIn('a.csv', 'Module,Total,Good,Bad\nLogin,2,2,0\nSteps,Expected\nPay,Paid')).toHaveLength(1);
  });

  it('of a set of tests is no case', async () => {
    expect(await stepsIn('a.csv', 'Issue type,Summary,Action\nTest Set,All,\nTest,A,Pay')).toEqual([[['Pay']]]);
  });

  it('loses the escapes of a TestRail export', async () => {
    expect(await stepsIn('a.csv', 'Title,Section Depth,Steps\nA,0,Open Q&amp;A')).toEqual([[['Open Q&A']]]);
  });

  it('has its setup steps run first', async () => {
    const [found] = await quiet('a.csv', 'Title,Setup steps,Test steps\nA,Sign in,Pay');
    expect([found.background.map(({ action }) => action), brief(found)]).toEqual([['Sign in'], [['Pay']]]);
  });
});

describe('a form', () => {
  it('pairs results that are numbered like its steps, and parts a line of bullets', async () => {
    const rows = [
      ['Preconditions', '• Signed in • One bill'],
      ['Steps', '1.Open the bill 2.Click Pay'],
      ['Test data', 'Ann'],
      ['Expected result', '1.It loads 2.It is paid'],
    ];
    const [found] = await quiet('a.csv', csv(rows));
    expect([found.preconditions, ...brief(found)]).toEqual([
      ['Signed in', 'One bill'],
      ['Open the bill', 'It loads'],
      ['Click Pay', 'It is paid'],
    ]);
  });

  it('keeps a result that follows a pair of no known name', async () => {
    expect(await outline('a.csv', 'Title,A\nSteps,Pay\nBuild,seven,Expected,It is paid')).toEqual([
      [null, 'A', [['Pay']], 'It is paid'],
    ]);
  });
});

describe('JSON and YAML', () => {
  const PAIRED = [
    ['Open it', 'It loads'],
    ['Pay', 'Paid'],
  ];
  it.each([
    '- name: A\n- step 1: { action: Open it, expected: It loads }\n- step 2: { action: Pay, expected: Paid }',
    'step 1: Open it\nexpected 1: It loads\nstep 2: Pay\nexpected 2: Paid',
    'steps: { step1: Open it, expected1: It loads, step2: Pay, expected2: Paid }',
    'steps:\n- step 1: { action: Open it, expected: It loads }\n- { step 2: Pay, should_see: Paid }',
    'steps:\n- { id: K-ST-1, action: Open it, expected: It loads, children: [{ action: Pay, validate: Paid }] }',
    'steps: "1. Open it\\n2. Pay"\nsteps_separated: [{ content: Open it, expected: It loads }, { content: Pay, expected: Paid }]',
  ])('give one case from %j', async (text) => {
    expect(await stepsIn('a.yaml', text)).toEqual([PAIRED]);
  });

  it.each([
    ['{ type: action, description: Pay }, { type: assertion, description: Paid }', [['Pay'], ['Paid', 'Paid']]],
    [
      '{ keyword: When, text: I pay }, { keyword: Then, text: it is paid }',
      [['When I pay'], ['Then it is paid', 'it is paid']],
    ],
    ['{ value: "When I pay\\nThen it is paid" }', [['When I pay'], ['Then it is paid', 'it is paid']]],
    ['{ action: click, description: Click Pay }', [['Click Pay', null, 'action: click']]],
    ['{ action: assert_text, value: Paid }', [['assert_text', 'assert_text\nvalue: Paid', 'value: Paid']]],
    ['{ action: Pay, assert_url: /done }', [['Pay', 'assert_url: /done']]],
    ['{ action: Pay, expected: { error: null, rows: [] } }', [['Pay', 'error: null\nrows: []']]],
  ])('take a step for what it says it is: %s', async (steps, wanted) => {
    expect(await stepsIn('a.yaml', `steps: [${steps}]`)).toEqual([wanted]);
  });

  it('keep an "and" between Given, When and Then as a step', async () => {
    expect(await stepsIn('a.yaml', '- { name: A, when: Pay, and: Save, then: Paid }')).toEqual([[['Pay'], ['Save']]]);
  });

  it('read a value that is nested sixty deep', async () => {
    const text = `{ "steps": [{ "action": "Pay", "data": ${'{ "a": '.repeat(60)}5${'}'.repeat(60)} }] }`;
    expect(await stepsIn('a.json', text)).toEqual([[['Pay', null, `${'a: '.repeat(60)}5`]]]);
  });

  it.each([
    'cases: [{ name: B, steps: [Refund the bill] }]',
    'success: One mail goes out',
    'api: { expected_code: 200 }',
    'data: { expectedTotal: 5 }',
  ])('report what a case has and does not check: %s', async (more) => {
    expect(await warningsIn('a.yaml', `steps: [Pay]\n${more}`)).toEqual([expect.stringContaining('was not used')]);
  });
});

describe('test data', () => {
  it.each([
    ['a.csv', 'ID,Steps,Data\nK-1,1. Pay 2. Save,Ann'],
    ['a.yaml', '{ id: K-1, data: Ann, steps: [Pay] }'],
  ])('never becomes the title in %s', async (name, text) => {
    expect(await quiet(name, text)).toMatchObject([{ externalId: 'K-1', title: 'K-1' }]);
  });

  it('is not made of the empty keys of a case that stands under "results"', async () => {
    expect(await stepsIn('a.yaml', 'results: [{ steps: [{ action: Pay, data: null }] }]')).toEqual([[['Pay']]]);
  });
});
