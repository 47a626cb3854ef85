import { describe, expect, it } from '@jest/globals';
import { brief, outline, read, warningsIn } from './read.js';

const PAY = '1. Open the bill\n2. Click "Pay"';
const STEPS = [['Open the bill'], ['Click "Pay"']];
const CHECKED = [['Open the bill'], ['Click "Pay"', 'It is paid']];

const titlesAndSteps = async (name, text) => (await read(name, text)).cases.map((each) => [each.title, brief(each)]);

describe('where a case ends', () => {
  const twice = (write) => write(1, 'Paying') + write(2, 'Again');

  it.each([
    [
      'numbered ids',
      (n, title) => `${n}. Id: B-${n}\n   Name: ${title}\n   Steps:\n${PAY.replace(/^/gm, '      ')}\n\n`,
    ],
    ['a heading for each name', (_, title) => `### Test name\n- ${title}\n### Steps\n${PAY}\n### Status\n- Pass\n`],
    [
      'numbered titles with a description',
      (n, title) => `${n}. ${title}\n   Description:\n   Bills\n\nSteps:\n${PAY}\n\n`,
    ],
    ['headings with no space', (_, title) => `##${title}\nSteps:\n${PAY}\n\n`],
    ['escaped headings', (_, title) => `\\## ${title}\n\nSteps:\n\n${PAY}\n\n`],
    ['coloured headings', (_, title) => ` \u001b[1m# ${title}\u001b[0m\nSteps:\n${PAY}\n`],
    ['`1-` for a number', (_, title) => `${title}\n1-Open the bill\n2-Click "Pay"\n\n`],
  ])('is found from %s', async (_, write) => {
    expect(await titlesAndSteps('a.md', twice(write))).toEqual([
      ['Paying', STEPS],
      ['Again', STEPS],
    ]);
  });

  it('is before the line that stands above the next id', async () => {
    const text = twice(
      (n, title) => `${title} screen\n\nID: B-${n}\nSteps:\nPay it\nExpected: It is paid\nStatus: Open\n`,
    );
    expect((await read('a.txt', text)).cases.map(brief)).toEqual([
      [['Pay it', 'It is paid']],
      [['Pay it', 'It is paid']],
    ]);
  });

  it('is before a caption between numbered cases', async () => {
    const text = twice((n, title) => `Group ${n}\n\n${n}. ${title}\n- Steps: Pay it\n- Expected: It is paid\n\n`);
    expect(await titlesAndSteps('a.txt', text)).toEqual([
      ['Paying', [['Pay it', 'It is paid']]],
      ['Again', [['Pay it', 'It is paid']]],
    ]);
  });

  it('is at the end of its table, though steps follow', async () => {
    const table = '|ID|Title|Steps|\n|-|-|-|\n|B-1|One|Click "One"|\n|B-2|Two|Click "Two"|';
    expect((await read('a.md', `# Plan\n${table}\n\n## Procedure\n${PAY}`)).cases.map(brief)).toEqual([
      [['Click "One"']],
      [['Click "Two"']],
      STEPS,
    ]);
  });

  it('is pointed out where the steps count from 1 again with no title', async () => {
    expect(await warningsIn(`# A\nSteps:\n${PAY}\n\nSteps:\n${PAY}`)).toEqual([
      expect.stringContaining('line 6: These steps count from 1 again'),
    ]);
  });
});

describe('an item is a case', () => {
  it.each([
    ['- Pay button\n  - User A opens the bill\n  - Settle the sum\n  - It should be paid', 'Pay button'],
    ['1.)Pay button\n   Given a bill\n   When I pay\n   Then it is paid', 'Pay button'],
    ['Test cases:\n  1. Verify paying\n     1.1 Bill opened\n     1.2 Sum typed\n     1.3 Paid', 'Verify paying'],
  ])('with its steps under it: %j', async (text, title) => {
    expect((await read('tests.txt', text)).cases.map((each) => [each.title, each.steps.length])).toEqual([[title, 3]]);
  });
});

describe('scenarios with no titles', () => {
  it('are parted at their tags and at each Given, and end before prose', async () => {
    const scenario = (verb) => `Given a bill\nWhen I ${verb} it\nThen it is done\n\n`;
    const text = `@smoke @web\n${scenario('pay')}${scenario('void')}@slow\n${scenario('print')}ABOUT THE TOOLS\n`;
    expect((await read('a.txt', text)).cases.map(({ title, tags, steps }) => [title, tags, steps.length])).toEqual([
      ['When I pay it', ['smoke', 'web'], 3],
      ['When I void it', [], 3],
      ['When I print it', ['slow'], 3],
    ]);
    expect(await warningsIn(text, 'a.txt')).toEqual([expect.stringContaining('"ABOUT THE TOOLS" was not used')]);
  });
});

describe('what follows the results', () => {
  const after = (rest) => `# A\n**Steps:**\n${PAY}\n\n**Expected:** It is paid\n${rest}`;

  it.each([
    '**Automation:** yes',
    '\n**Design reference:**\nChapter 4',
    '\n**Observed:**\n- It is not paid',
    'Фактический результат: не оплачен',
    'Fail: Fail - it is still open',
    '\n**Test results:**\n- Paying - Passed',
    '\n[//]: # (Expected: It is void)',
  ])('is no result: %j', async (rest) => {
    expect(await outline('a.md', after(rest))).toEqual([[null, 'A', CHECKED]]);
    expect(await warningsIn(after(rest))).toEqual([]);
  });

  it.each([
    ['**Platform:** It is shown on phones', 'line 7: "Platform: It is shown on phones" was not used'],
    ['**Actual:** Nothing\n\nThe page shows "Error"', 'line 9: "The page shows \\"Error\\"" was not used'],
  ])('is pointed out, and not checked: %j', async (rest, warning) => {
    expect(await outline('a.md', after(rest))).toEqual([[null, 'A', CHECKED]]);
    expect(await warningsIn(after(rest))).toEqual([expect.stringContaining(warning)]);
  });

  it('is checked under a label that is not known, with a warning unless that names a check', async () => {
    const text = after('**Mail:** A receipt is sent\n**Ledger check:** one row');
    expect((await read('a.md', text)).cases[0].steps[1].expected).toBe(
      'It is paid\nMail: A receipt is sent\nLedger check: one row',
    );
    expect(await warningsIn(text)).toEqual([expect.stringContaining('line 7: "Mail: A receipt is sent" was taken')]);
  });
});

describe('a result keeps', () => {
  it('its place between steps', async () => {
    const text = '# A\n## Step 1: Open it\nPass criteria: It is open\n## Step 2: Close it\nPass criteria: It is gone';
    expect(await outline('a.md', text)).toEqual([[null, 'A', [['Open it', 'It is open'], ['Close it']], 'It is gone']]);
  });

  it('its place before an order whose verb is not known', async () => {
    const text = '# A\nSteps:\n1. Open the bill\n   - It is shown\n   - Settle the sum';
    expect(await outline('a.md', text)).toEqual([[null, 'A', [['Open the bill', 'It is shown'], ['Settle the sum']]]]);
  });

  it('the condition in its label', async () => {
    const [{ steps }] = (await read('a.md', '1. Click "Pay"\n   Expected (as a guest): It is refused')).cases;
    expect(steps[0].expected).toBe('(as a guest) It is refused');
  });
});

describe('steps are read', () => {
  it.each([
    ['under a name that says it is the test’s', `**Шаги теста:**\n${PAY}`],
    ['under a joined Chinese name', `**复现步骤**：\n${PAY}`],
    ['from a code block under their label', `**Steps:**\n\`\`\`\n${PAY}\n\`\`\``],
    ['from `Step 1:` after the preconditions', 'Preconditions: A bill\nStep 1: Open the bill\nStep 2: Click "Pay"'],
    ['after test data that has a name', `## Test data\nName: Ann\n## Steps\n${PAY}`],
    ['from a table with empty lines in it', '|Step|Action|\n\n|-|-|\n\n|1|Open the bill|\n\n|2|Click "Pay"|'],
  ])('%s', async (_, text) => {
    expect(await outline('a.md', `# A\n${text}`)).toEqual([[null, 'A', STEPS]]);
    expect(await warningsIn(`# A\n${text}`)).toEqual([]);
  });

  it('from the input of a case that has nothing else to do', async () => {
    expect(await outline('a.md', '# A\n**Input:** 7 letters\n**Expected:** Refused')).toEqual([
      [null, 'A', [['Input: 7 letters']], 'Refused'],
    ]);
  });

  it('from the input alone, where facts stand beside it', async () => {
    expect(
      await outline('a.md', '# A\n- **Class:** Too short\n- **Input:** 7 letters\n- **Expected:** Refused'),
    ).toEqual([[null, 'A', [['Input: 7 letters']], 'Refused']]);
  });

  it('from a checklist of statements, in a document of tests', async () => {
    const text = '# Smoke tests\n- [ ] No crash at start\n- [ ] Bills in order';
    expect(await titlesAndSteps('a.md', text)).toEqual([['Smoke tests', [['No crash at start'], ['Bills in order']]]]);
  });
});

it('takes `Resultado` for the expected result, unless the case has another', async () => {
  const text = (rest) => `Caso 1: Pagar\nPasos:\n1. Pagar\n${rest}`;
  const expectedIn = async (rest) => (await read('a.txt', text(rest))).cases[0].steps[0].expected;
  expect(await expectedIn('Resultado: Está pagada')).toBe('Está pagada');
  expect(await expectedIn('Resultado esperado: Está pagada\nResultado: Aprobado')).toBe('Está pagada');
});

it('refuses markup that is nested without end', async () => {
  await expect(read('a.md', `${'<ul><li>Click it'.repeat(400)}</li></ul>`)).rejects.toThrow(
    'nested more than 500 deep',
  );
});

it('takes no caption above the steps for a precondition', async () => {
  const [{ preconditions, steps }] = (await read('a.md', `# A\nSetup:\n- A bill\n\nQuick round\n\n${PAY}`)).cases;
  expect([preconditions, steps.length]).toEqual([['A bill'], 2]);
});

it('takes no fact in a list of bold labels for a step', async () => {
  const text = '# TC-1: A\n- **Call:** GET /bills\n- **Expected:** A list\n- **Priority:** High';
  expect(await outline('a.md', text)).toEqual([['TC-1', 'A', [['Call: GET /bills', 'A list']]]]);
});
