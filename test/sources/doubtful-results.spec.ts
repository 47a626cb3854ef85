import { describe, expect, it } from '@jest/globals';
import { csv, outline, read } from './read.js';

const warningsIn = async (name, content) =>
  (await read(name, content)).warnings.map(({ place, message }) => `${place}: ${message.split('. ', 1)[0]}`);
const PAST = 'was taken for how an earlier run went, and is not checked';

describe('"None" as a result', () => {
  it.each([
    ['a.md', '# A\n## Steps\n1. Open it\n   Expected: None', 'line 3'],
    ['a.md', '# A\n## Steps\n1. Open it\n## Expected\nnone.', 'line 1'],
    ['a.csv', 'Title,Step,Expected\nA,Open it,None', 'row 2'],
    ['a.csv', 'Title,Steps,Expected\nA,1. Open it,1. None', 'row 2'],
    ['a.yaml', 'name: A\nsteps:\n- { action: Open it, expected: None }', 'steps[0]'],
  ])('is pointed out in %s: %j', async (name, text, place) => {
    expect(await outline(name, text)).toEqual([[null, 'A', [['Open it']]]]);
    expect(await warningsIn(name, text)).toEqual([`${place}: "None" was taken to mean that nothing is expected`]);
  });

  it('is kept in quotes', async () => {
    expect(await outline('a.md', '# A\n1. Open it\n   Expected: "None"')).toEqual([
      [null, 'A', [['Open it', '"None"']]],
    ]);
  });
});

describe('a part that is only named "Result"', () => {
  const steps = '# A\n## Steps\n1. Open it\n';

  it.each([
    ['## Expected\nIt opens\n## Test result\nIt froze', 'line 7'],
    ['## Result\nIt froze\n## Expected\nIt opens', 'line 5'],
  ])('is not checked beside an expected one: %j', async (parts, place) => {
    expect(await outline('a.md', steps + parts)).toEqual([[null, 'A', [['Open it']], 'It opens']]);
    expect(await warningsIn('a.md', steps + parts)).toEqual([`${place}: "It froze" ${PAST}`]);
  });

  it('is not checked after the expected result of a step', async () => {
    const text = `${steps}   - Expected: It opens\n   - Result: It froze`;
    expect(await outline('a.md', text)).toEqual([[null, 'A', [['Open it', 'It opens']]]]);
    expect(await warningsIn('a.md', text)).toEqual([`line 5: "Result: It froze" ${PAST}`]);
  });

  it.each(['✅ Passed', '☐ Pass ☐ Fail'])('needs no warning if it is a verdict: %s', async (verdict) => {
    const text = `${steps}## Test result\n${verdict}`;
    expect(await outline('a.md', text)).toEqual([[null, 'A', [['Open it']]]]);
    expect(await warningsIn('a.md', text)).toEqual([]);
  });

  it('is the expected one where there is no other', async () => {
    expect(await outline('a.md', `${steps}## Result\nIt opens`)).toEqual([[null, 'A', [['Open it']], 'It opens']]);
  });
});

describe('a name of a part, used otherwise,', () => {
  it.each([
    ['a.md', '| Title | A |\n|-|-|\n| Steps | Open it |\n| Expected | Version |'],
    ['a.csv', 'Title,A\nSteps,Open it\nExpected,Version\nOwner,Ann'],
  ])('is a value in a form of %s', async (name, text) => {
    expect(await outline(name, text)).toEqual([[null, 'A', [['Open it']], 'Version']]);
  });

  it('is a label if values stand under it', async () => {
    const text = 'Title,A\nSteps,Open it\nExpected,Version\nIt opens,2';
    expect(await outline('a.csv', text)).toEqual([[null, 'A', [['Open it']], 'It opens']]);
  });

  it.each([
    [['Data', 'Pay'], '### Steps'],
    [['Pay', 'Data'], '### Steps'],
    [['Pay', 'Setup'], '**Steps:**'],
  ])('is the title of a case with steps of its own: %j', async (titles, label) => {
    const text = `# All\n${titles.map((title) => `## ${title}\n${label}\n1. Open ${title}\n`).join('')}`;
    expect(await outline('a.md', text)).toEqual(titles.map((title) => [null, title, [[`Open ${title}`]]]));
  });
});

it('doubts a numbered result that its step cannot bring about', async () => {
  const sheet = (first) =>
    csv([
      ['Title', 'Steps', 'Expected'],
      ['A', '1. Type the amount\n2. Pay', `1. ${first}\n2. A receipt is shown`],
    ]);
  expect(await warningsIn('a.csv', sheet('The bill is paid'))).toEqual([
    'row 2: "The bill is paid" is checked after step 1, whose number it has',
  ]);
  expect(await warningsIn('a.csv', sheet('The amount is shown'))).toEqual([]);
});

it('keeps an id that stands beside the object with the steps', async () => {
  const text = JSON.stringify([{ test_id: 'K-1', tool: { summary: 'A', steps: ['Open it'] } }]);
  expect(await outline('a.json', text)).toEqual([['K-1', 'A', [['Open it']]]]);
});
