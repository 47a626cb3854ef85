import { describe, expect, it } from '@jest/globals';
import { NoTestFound } from '../../src/sources/read-source.js';
import { outline, read } from './read.js';

describe('Gherkin', () => {
  it.each([
    ['| user | ann@example.com |\n| password | Hunter2!x |', 1],
    ['| user | Password | role |\n| ann | swordfish | admin |', 1],
    ['| user | password |\n| ann | {{secret:ann}} |', 0],
    ['| field | shown |\n| Name | yes |', 0],
  ])('points out a password in the table %j', async (table, count) => {
    const { warnings } = await read('a.feature', `Feature: A\nScenario: B\nWhen I sign in with:\n${table}\n`);
    expect(warnings.filter(({ message }) => message.includes('password'))).toHaveLength(count);
  });

  it('keeps the background apart, expands outlines and marks outcomes as checks', async () => {
    const text = `@claims
Feature: Claims
  Background:
    Given I open /claims
  Rule: Amounts
    @smoke
    Scenario Outline: Pay
      When I type "<n>"
        | a | b |
      Then the total is <n>
      And I click "Done"
      Examples:
        | n |
        | 1 |
        | 2 |`;
    expect(await outline('a.feature', text)).toEqual(
      [1, 2].map((n) => [
        null,
        `Pay (example ${n})`,
        [[`I type "${n}"`, null, 'a | b'], [`the total is ${n}`, `the total is ${n}`], ['I click "Done"']],
      ]),
    );
    const [{ tags, background }] = (await read('a.feature', text)).cases;
    expect(tags).toEqual(['claims', 'smoke']);
    expect(background).toEqual([{ action: 'I open /claims', expected: null, data: null, place: 'line 4' }]);
  });

  it('checks an outcome that only begins like an action', async () => {
    const checks = ['login fails', 'access to /admin is denied', 'search results appear'];
    const actions = ['I click "It is done"', 'click the row that is red'];
    const steps = [...checks, ...actions].map((step) => `Then ${step}`).join('\n');
    expect((await outline('a.feature', `Feature: A\nScenario: B\n${steps}`))[0][2]).toEqual([
      ...checks.map((step) => [step, step]),
      ...actions.map((step) => [step]),
    ]);
  });

  it.each(['# language: de\n', ''])('is read in another language, after %j', async (header) => {
    const text = `${header}Funktionalität: Anträge\n  Szenario: Öffnen\n    Wenn ich lade`;
    expect(await outline('a.feature', text)).toEqual([[null, 'Öffnen', [['ich lade']]]]);
  });

  it('reports a step whose keyword is mistyped, and names the line of a broken file', async () => {
    const { warnings } = await read('a.feature', 'Feature: A\n  Scenario: B\n    given I sign in\n    When I reload');
    expect(warnings).toEqual([{ place: 'under line 2', message: expect.stringContaining('given I sign in') }]);
    await expect(read('a.feature', 'Feature: A\n  Scenario: B\n    When I reload\n    then it loads')).rejects.toThrow(
      /line 4/,
    );
  });
});

describe('JSON and YAML', () => {
  const json = JSON.stringify;
  it.each([
    [
      'a.json',
      json({
        id: 'K-1',
        name: 'Save',
        steps: [{ number: 1, action: 'Reload', expectedResult: 'It loads' }, 'Go back'],
      }),
    ],
    [
      'a.json',
      json({
        cases: [
          {
            id: 'K-1',
            title: 'Save',
            custom_steps_separated: [{ content: 'Reload', expected: 'It loads' }, { content: 'Go back' }],
          },
        ],
      }),
    ],
    [
      'a.json',
      json([
        {
          key: 'K-1',
          fields: { summary: 'Save' },
          steps: [
            { action: 'Reload', result: 'It loads' },
            { action: 'Go back', data: '' },
          ],
        },
      ]),
    ],
    [
      'a.json',
      json({
        id: 12,
        key: 'K-1',
        name: 'Save',
        testScript: {
          type: 'STEP_BY_STEP',
          steps: [{ description: '<p>Reload</p>', expectedResult: 'It loads' }, { inline: { description: 'Go back' } }],
        },
      }),
    ],
    [
      'a.json',
      json([
        { id: 'K-1', title: 'Save', action: 'Reload', expected: 'It loads' },
        { id: 'K-1', title: 'Save', action: 'Go back' },
      ]),
    ],
    [
      'a.yaml',
      'name: Suite\ntests:\n  - id: K-1\n    title: Save\n    steps:\n      - Reload\n      - expected: It loads\n      - Go back',
    ],
    ['a.yml', 'Save:\n  id: K-1\n  steps: |\n    1. Reload\n    Expected: It loads\n    2. Go back'],
  ])('are read in the shapes that tools export (%s, %#)', async (name, content) => {
    expect(await outline(name, content)).toEqual([['K-1', 'Save', [['Reload', 'It loads'], ['Go back']]]]);
  });

  it('keep YAML values as typed, with each step’s path and what a suite shares', async () => {
    const text =
      'tags: [smoke]\ncases:\n  - id: 007\n    expected: [no]\n    steps:\n      - action: Type it\n        value: 1.10\n      - Type "a: b"';
    expect((await read('a.yaml', text)).cases).toMatchObject([
      {
        externalId: '007',
        tags: ['smoke'],
        passCriteria: ['no'],
        steps: [{ action: 'Type it', data: 'value: 1.10', place: 'cases[0].steps[0]' }, { action: 'Type "a: b"' }],
      },
    ]);
  });

  it('are not tests when they hold no steps', async () => {
    await expect(read('package.json', json({ name: 'app', scripts: { test: 'jest' } }))).rejects.toThrow(NoTestFound);
  });
});
