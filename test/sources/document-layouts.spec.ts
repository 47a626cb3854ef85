import { describe, expect, it } from '@jest/globals';
import { NeedsModel } from '../../src/sources/read-source.js';
import { brief, outline, read, warningsIn } from './read.js';

const PAY = [['Open the bill'], ['Click Pay', 'It is paid']];
const UNDO = [['Click Undo', 'It is due']];

describe('two cases', () => {
  it.each([
    [
      'numbered titles beside their parts',
      'a.txt',
      '1) Paying\nSteps:\nOpen the bill\nClick Pay\nExpected: It is paid\n\n2) Undoing\nSteps:\nClick Undo\nExpected: It is due',
    ],
    [
      'numbered titles above round bullets',
      'a.md',
      '1. Paying\n● Steps:\n1. Open the bill\n2. Click Pay\n● Expected: It is paid\n\n2. Undoing\n● Steps:\n1. Click Undo\n● Expected: It is due',
    ],
    [
      'code blocks',
      'a.md',
      '## Paying\n```\nSteps:\n1. Open the bill\n2. Click Pay\nExpected: It is paid\n```\n## Undoing\n```text\nSteps: Click Undo\nExpected: It is due\n```',
    ],
    [
      'steps on one line',
      'a.md',
      '## Paying\n- Steps: 1. Open the bill 2. Click Pay\n- Expected: It is paid\n## Undoing\n- Steps: 1. Click Undo\n- Expected: It is due',
    ],
    [
      'escaped lists',
      'a.md',
      '## Paying\n1\\. Open the bill\\\n2\\. Click Pay\\\nExpected: It is paid\n## Undoing\n\\- Click Undo\nExpected: It is due',
    ],
    [
      'items that number themselves',
      'a.txt',
      'Paying\n------\nActions:\n#. Open the bill\n#. Click Pay\nExpected: It is paid\n\nUndoing\n-------\nActions:\n#. Click Undo\nExpected: It is due',
    ],
    [
      'a table pasted with tabs',
      'a.txt',
      'Title\tStep\tExpected\nPaying\tOpen the bill\t\n\tClick Pay\tIt is paid\nUndoing\tClick Undo\tIt is due',
    ],
    [
      'a table drawn with bars',
      'a.txt',
      '| Title | Step | Expected |\n|---|---|---|\n| Paying | Open the bill | |\n| | Click Pay | It is paid |\n| Undoing | Click Undo | It is due |',
    ],
    [
      'labels with a word more',
      'a.md',
      '## Paying\n1. Open the bill\n2. Click Pay\n\n**Final expected result:** It is paid\n## Undoing\n1. Click Undo\n\n**Overall expected outcome:** It is due',
    ],
    [
      'results that name their steps',
      'a.md',
      '## Paying\n1. Open the bill\n2. Click Pay\n\nExpected:\n2. It is paid\n## Undoing\n1. Click Undo\n### Expected\nStep 1: It is due',
    ],
    [
      'conditions for a pass',
      'a.md',
      '## Paying\n1. Open the bill\n2. Click Pay\n3. **Pass:** It is paid\n## Undoing\n1. Click Undo\nPass if It is due',
    ],
    [
      'results for each step',
      'a.md',
      '## Paying\n1. Open the bill\n2. Click Pay\n\n**Expected results per step:**\n- Step 2: It is paid\n## Undoing\n1. Click Undo\nExpected: It is due',
    ],
    [
      'numbered names above titles',
      'a.md',
      '1. One\nTitle: Paying\n- Steps:\n  - Open the bill\n  - Click Pay\n    Expected: It is paid\n2. Two\nTitle: Undoing\n- Steps: Click Undo\n- Expected: It is due',
    ],
    [
      'items that are all labels',
      'a.md',
      '## Paying\n- step: Open the bill\n- step: Click Pay\n- expected: It is paid\n- tag: smoke\n## Undoing\n- step: Click Undo\n- expected: It is due\n- status: Open',
    ],
    [
      'items that take turns to test and to verify',
      'a.md',
      '## Paying\n- [ ] Test: Open the bill\n- [ ] Test: Click Pay\n- [ ] Verify: It is paid\n## Undoing\n- Test: Click Undo\n- Verify: It is due',
    ],
  ])('are read from %s', async (_, name, text) => {
    expect(await outline(name, text)).toEqual([
      [null, 'Paying', PAY],
      [null, 'Undoing', UNDO],
    ]);
    expect(await warningsIn(text, name)).toEqual([]);
  });

  it('are the items above boxes to tick, also after a note', async () => {
    const text = '  Note:\n    Slow.\n * Copy Text\n   - [ ] Click Copy\n * Paste Text\n   - [ ] Click Paste';
    expect(await outline('a.md', text)).toEqual([
      [null, 'Copy Text', [['Click Copy']]],
      [null, 'Paste Text', [['Click Paste']]],
    ]);
  });

  it('are bold items above their actions, also with a colon', async () => {
    expect(await outline('a.md', '- **Good card:**\n  - Click Pay\n- **Bad card:**\n  - Click Undo')).toEqual([
      [null, 'Good card:', [['Click Pay']]],
      [null, 'Bad card:', [['Click Undo']]],
    ]);
  });

  it('take their ids from headings that hold nothing else', async () => {
    expect(await outline('a.md', '#### TC7\n## Paying\n1. Click Pay\n## UAT-8\n1. Click Undo')).toEqual([
      ['TC7', 'Paying', [['Click Pay']]],
      ['UAT-8', 'UAT-8', [['Click Undo']]],
    ]);
  });

  it('are items that each hold a whole scenario', async () => {
    const { cases } = await read(
      'a.md',
      '1. Given a bill, when I pay, then it is paid\n2. Given none, then none is due',
    );
    expect(cases.map(brief)).toEqual([[['Given a bill, when I pay', 'it is paid']], [['Given none', 'none is due']]]);
  });

  it('begin at ids and names in other languages', async () => {
    expect(await outline('a.txt', 'CT01.2 - Pagar\n1. Pague\nTestfall 2: Storno\n1. Weiter')).toEqual([
      ['CT01.2', 'Pagar', [['Pague']]],
      [null, 'Testfall 2: Storno', [['Weiter']]],
    ]);
  });

  it('come from an outline in a code block, with its background', async () => {
    const outlined = 'Background:\nGiven a bill\nScenario Outline: Pay <n>\nThen <n> is due\nExamples:\n|n|\n|1|\n|2|';
    const { cases } = await read('a.md', `# Bills\n\`\`\`gherkin\n${outlined}\n\`\`\``);
    expect(cases.map(({ title, background, steps }) => [title, background[0].place, steps[0].expected])).toEqual([
      ['Pay 1', 'line 4', '1 is due'],
      ['Pay 2', 'line 4', '2 is due'],
    ]);
  });
});

describe('one case', () => {
  it.each([
    [
      '1. Save\n## Expected\nIt must not show:\n- Error\n- Oops\n\nSaved',
      [['Save']],
      'It must not show:\nError\nOops',
      'Saved',
    ],
    [
      '1. Save\n\nExpected:\n- ✅ Saved\n\n**On a phone:**\n- One column',
      [['Save']],
      'Saved',
      'On a phone:\nOne column',
    ],
    ['1. Save\n\n**Not expected results:**\n- A delay', [['Save', 'Not expected results:\nA delay']]],
    ['1. Save\n2. Reload\n\nExpected:\n3. One row', [['Save'], ['Reload']], 'One row'],
    ['Steps:\n1. Tag the following rows\n   1. row A\n   2. row B', [['Tag the following rows\nrow A\nrow B']]],
    ['**What to test:**\n- Speed\n- Looks\n\n**Steps:**\n1. Save', [['Save']]],
    ['Steps:\n1. Save\n\n**Hoped:**\n- One row', [['Save', 'One row']]],
    ['1. Log in\nPass: hunter2\n2. Save', [['Log in\nPass: hunter2'], ['Save']]],
    ['1. Add a task\n   - Description: Milk\n2. Save', [['Add a task', null, 'Description: Milk'], ['Save']]],
    ['- Verify: Due\n- Click Pay', [['Due', 'Due'], ['Click Pay']]],
    ['1. Save\n## Later\n- Verify: Kept', [['Save']], 'Kept'],
    ['1. Save\nResult: PASS', [['Save']]],
    [
      '## Step 1: Paying\n1. Open it\n2. Click Pay\n3. A receipt appears',
      [['Paying\nOpen it\nClick Pay', 'A receipt appears']],
    ],
    ['- Dado que pago\n- Então há recibo', [['Dado que pago'], ['Então há recibo', 'há recibo']]],
    ['1. Save\n2. ~~Print~~\n3. Click ~~Old~~ "~~New~~"', [['Save'], ['Click "~~New~~"']]],
  ])('is read from %j', async (text, ...wanted) => {
    expect(await outline('a.md', `# A\n${text}`)).toEqual([[null, 'A', ...wanted]]);
  });

  it('keeps its id and title above a bold label that is not known', async () => {
    expect(await outline('a.md', '## UC-1: Pay\n**Usual way:**\n1. Click Pay')).toEqual([
      ['UC-1', 'Pay', [['Click Pay']]],
    ]);
  });

  it('keeps a second title in its description', async () => {
    const [{ title, description }] = (await read('a.md', 'Title: Pay\nScenario: By card\n1. Click Pay')).cases;
    expect([title, description]).toEqual(['Pay', 'By card']);
  });
});

describe('a result under a label that is not known', () => {
  it.each([
    ['1. Click Pay\n   - Hoped: it all works', 'line 3: "Hoped: it all works" was taken for test data'],
    ['1. Click Pay\n   Hoped: it all works', 'line 3: "Hoped: it all works" was taken for an action'],
    ['1. Click Pay\n- Hoped:\n  - A receipt', 'line 3: "Hoped:" was taken for an action'],
    ['- Steps:\n  1. Click Pay\n- Hoped: a receipt', 'line 4: "Hoped: a receipt" was not used'],
    ['Steps:\nClick Pay\nExpected: Paid\n\nHoped: a receipt', 'line 6: "Hoped: a receipt" was not used'],
    ['1. Click Pay\n## Hoped\nA receipt', 'line 4: "A receipt" was not used'],
    ['|Action|Expected|\n|-|-|\n|Pay|Paid|\n\n**Hoped**\nA receipt', 'line 7: "A receipt" was not used'],
    ['|Step|Action|\n|-|-|\n|1|Pay|\n\nA receipt', 'line 6: "A receipt" was not used'],
  ])('gets a warning: %j', async (text, warning) => {
    expect(await warningsIn(`# A\n${text}`)).toEqual([expect.stringContaining(warning)]);
  });

  it.each([
    '1. Avaa lasku\n2. Maksa se',
    '|a|b|\n|-|-|\n|Teot|1. Avaa lasku<br>2. Maksa se|',
    '|Nro|Teko|Tulos|\n|-|-|-|\n|1|Avaa lasku|Näkyy|',
  ])('is left to a model if no step is known either: %j', (text) =>
    expect(read('a.md', `# Lasku\n${text}`)).rejects.toThrow(NeedsModel),
  );
});

describe('warnings', () => {
  it('pass over an introduction and a list of facts', async () => {
    const text = '# A\nThis test shows a payment.\n## Rig\n- Build: 7\n## Steps\n1. Click Pay';
    expect(await warningsIn(text)).toEqual([]);
  });

  it('name an unused list and the pictures once each', async () => {
    const text = '# A\n1. Click Pay\n![](a.png)\n2. Reload\n<img src="b.png">\n## Notes\n- Click Undo\n- Log out';
    expect(await warningsIn(text)).toEqual([
      'line 3: This picture was not used, nor is any later one.',
      'line 7: "Click Undo" was not used as a step or an expectation, nor was 1 more line, up to line 8.',
    ]);
  });

  it('name a result that may hold an action', async () => {
    expect(await warningsIn('1. Save. Expected: Saved. Again. Expected: Kept')).toEqual([
      expect.stringContaining('was all taken for a result'),
    ]);
  });

  it('name a title that is struck out', async () => {
    expect(await warningsIn('# ~~A~~\n1. Click Pay')).toEqual([expect.stringMatching(/^line 1: .*struck out/)]);
  });

  it('name a test that is only a sentence', async () => {
    expect(await warningsIn('## A\n1. Click Pay\n## B\nThe footer should be blue')).toEqual([
      expect.stringContaining('line 4'),
    ]);
  });
});

describe('a Gherkin step after Then', () => {
  it('is checked unless it can only be an action', async () => {
    const steps = ['Then it is paid', '* no fee', 'And the user returns to the list', 'And the user clicks Undo'];
    const { cases, warnings } = await read('a.feature', `Feature: A\nScenario: B\n${steps.join('\n')}`);
    expect(cases[0].steps.map(({ expected }) => expected !== null)).toEqual([true, true, true, false]);
    expect(warnings.map(({ place }) => place)).toEqual(['line 5']);
  });

  it('gets one warning for a name that the examples lack', async () => {
    const text = 'Feature: A\nScenario Outline: B\nThen no <nmae>\nExamples:\n|name|\n|a|\n|b|';
    expect(await warningsIn(text, 'a.feature')).toEqual([expect.stringMatching(/^line 3: .*<nmae>/)]);
  });
});
