import { describe, expect, it } from '@jest/globals';
import { masked, maskedText } from '../../src/domain/workflows/masking.js';
import { evaluateInTime } from '../../src/workflows/expressions/evaluate.js';
import { LocatedYaml } from '../../src/workflows/files/located-yaml.js';
import { readApp, readTest, readWorkflow } from '../../src/workflows/files/read-files.js';
import { textWithModels } from '../../src/workflows/files/set-models.js';
import { blocksOf } from '../support/doc-blocks.js';
import { runTest, workflowOf } from './harness.js';

const withNodes = (...nodes) =>
  `name: flow\ninputs: { amount: number, kind: [a, b] }\nstart: first\nnodes:\n  ${nodes.join('\n  ')}\n`;
const routed = (when) =>
  withNodes(
    'first: { wait: 1s, next: route }',
    'route:',
    '  branch:',
    `    - when: '${when}'`,
    '      next: last',
    'last: { human: Well? }',
  );

describe('a workflow that is wrong', () => {
  it.each([
    [
      'a dangling next',
      withNodes('first: { wait: 1s, next: second }', 'second:', '  wait: 1s', '  next: third'),
      /line 8: "next" names third/,
    ],
    ['a dangling start', withNodes('other: { wait: 1s }'), /line 3: "start" names first/],
    [
      'a next that names an inherited member',
      withNodes('first: { wait: 1s, next: constructor }'),
      /line 5: "next" names constructor/,
    ],
    [
      'a way back with no loop node',
      withNodes('first: { wait: 1s, next: second }', 'second: { wait: 1s, next: first }'),
      /line 6: .*unbounded loop/,
    ],
    [
      'a loop with no bound',
      withNodes('first: { wait: 1s, next: again }', 'again: { loop: first }'),
      /line 6: .*needs a bound/,
    ],
    [
      'a loop that leaves by the way back',
      withNodes('first: { wait: 1s, next: again }', 'again: { loop: first, max: 2, next: first }'),
      /line 6: .*unbounded loop/,
    ],
    [
      'a condition that does not parse',
      routed('input.amount >'),
      /line 8: The condition "input.amount >" is not valid/,
    ],
    ['a condition that is no condition', routed('1 + 2'), /line 8: .*not true or false/],
    ['an unknown input', routed('input.amout > 1'), /line 8: .*no input named amout/],
    ['an input without its prefix', routed('amount > 1'), /line 8: .*write input.amount/],
    ['a node that comes later', routed('last == "Yes"'), /line 8: .*last never runs before it/],
    ['an unknown function', routed('eval("1") > 0'), /line 8: .*eval/],
    ['a number compared with a text', routed('input.amount > "ten"'), /line 8: .*is a number/],
    ['a choice that the input lacks', routed('input.kind != "c"'), /line 8: .*one of a, b/],
    [
      'a template that names nothing',
      withNodes('first:', '  human: Is {{nothing.here}} right?'),
      /line 6: .*no node named nothing/,
    ],
    ['a node of two kinds', withNodes('first: { wait: 1s, human: Well? }'), /line 5: .*exactly one of/],
    ['a misspelt member', withNodes('first:', '  wait: 1s', '  nxet: first'), /line 7: .*cannot have "nxet"/],
    ['a node named twice', withNodes('first: { wait: 1s }', 'first: { wait: 2s }'), /line 6: duplicate/],
    ['a name that is a path', withNodes('first: { wait: 1s }').replace('flow', '../flow'), /line 1: name: must begin/],
    ['an empty file', '', /line 1: /],
  ])('is refused with the line of %s', (_what, source, message) => {
    expect(() => workflowOf(source)).toThrow(message);
  });
});

describe('a workflow', () => {
  it('reads the same with a byte-order mark, Windows line ends, or as UTF-16', () => {
    const source = routed('input.kind == "a"');
    const saved = `\uFEFF${source.replaceAll('\n', '\r\n')}`;
    for (const bytes of [Buffer.from(saved), Buffer.from(saved, 'utf16le')])
      expect(readWorkflow(LocatedYaml.of('flow', bytes))).toEqual(workflowOf(source));
  });

  it('is as the docs show it, with their app and their test', () => {
    const [workflow, app] = blocksOf('docs/workflows.md', 'yaml');
    const { submit, ...nodes } = workflowOf(workflow).nodes;
    const withoutBrowser = { ...workflowOf(workflow), nodes: { ...nodes, submit: { wait: '1s' } } };
    const test = readTest(new LocatedYaml('test', blocksOf('docs/workflows.md', 'json')[0]));
    expect(runTest(withoutBrowser, test).result).toMatchObject({ checks: [{ holds: true }], needsJudge: true });
    expect(readApp(new LocatedYaml('app', app)).panels).toMatchObject([{ backing: 'expense-approval' }]);
  });

  it('takes new models and keeps its comments and layout', () => {
    const before = withNodes(
      'first: { llm: One, next: second } # Short',
      'second:',
      '  llm: Two',
      '  next: third',
      "third: { llm: Three, model: 'a:old' }",
    );
    expect(textWithModels(new LocatedYaml('flow', before), { first: 'a:x', second: 'a:y', third: 'a:z' })).toBe(
      before
        .replace('llm: One', 'model: "a:x", llm: One')
        .replace('llm: Two', 'model: "a:y"\n    llm: Two')
        .replace("'a:old'", '"a:z"'),
    );
  });
});

describe('an expression', () => {
  it('mixes whole and decimal numbers', () => {
    const expressions = ['a + 1 == 6', '2 * a - 1', 'a / 2', 'a % 2', '(a + 1.0) == 6'];
    expect(evaluateInTime(expressions, { a: 5 }).map(({ value }) => value)).toEqual([true, 9, 2.5, 1, true]);
  });

  it('is given up when it takes too long', () => {
    expect(evaluateInTime(['a.matches("^(a+)+$")'], { a: `${'a'.repeat(50)}!` })).toMatchObject([
      { error: expect.stringMatching(/over 2 seconds/) },
    ]);
  });
});

it('masks marked fields and credentials, at any depth', () => {
  const body = { owners: [{ email: 'a@example.com', name: 'A' }], email: 'kept', Access_Token: 'x', hasPassword: true };
  expect(masked(body, ['owners.email'])).toEqual({
    ...body,
    owners: [{ email: '[masked]', name: 'A' }],
    Access_Token: '[masked]',
  });
});

it('masks credentials in the plural, but no count and nothing empty', () => {
  const harmless = { token: '', totalTokens: 12 };
  expect(masked({ ...harmless, secret_key: 'a', apiKeys: ['b'] }, [])).toEqual({
    ...harmless,
    secret_key: '[masked]',
    apiKeys: '[masked]',
  });
});

it.each([
  ['access_token=abc&expires=1', '[masked]'],
  ['<owner><IBAN>DE1</IBAN></owner>', '[masked]'],
  ['<input name="password" value="abc">', '[masked]'],
  ['Your token has expired.', 'Your token has expired.'],
])('masks a body that is not JSON whole or not at all: %s', (body, kept) =>
  expect(maskedText(body, ['owner.iban'])).toBe(kept),
);

it.each([
  ['a.iban == b.iban', { error: expect.stringContaining('a.iban is masked') }],
  ['a == b', { error: expect.stringContaining('is masked') }],
  ['a.iban != ""', { error: expect.stringContaining('is masked') }],
  ['size(a.iban)', { error: expect.stringContaining('is masked') }],
  ['owners.all(one, one.iban.startsWith("["))', { error: expect.stringContaining('is masked') }],
  ['has(a.iban) && a.name == b.name', { value: true }],
])('concludes nothing from a masked value: %s', (expression, outcome) => {
  const owner = () => ({ iban: '[masked]', name: 'A' });
  expect(evaluateInTime([expression], { a: owner(), b: owner(), owners: [owner()] })).toMatchObject([outcome]);
});
