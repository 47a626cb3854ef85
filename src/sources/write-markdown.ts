import { dump } from 'js-yaml';
import type { CaseStep, TestCase } from '../domain/cases/test-case.js';
import { namesCase } from './cases/case-names.js';
import { readLine } from './cases/lines.js';
import { splitExpected } from './cases/expectations.js';
import { labelOf } from './cases/names.js';
import { gherkinOf, isPlaceholder, isScenario } from './cases/wording.js';
import { plainText } from './formats/markdown-inline.js';

/** Whether a line of Markdown that holds this text gives just this text back. */
function readsBack(text: string): boolean {
  const isOneLine = /^[\p{L}\p{N}"“'{][^\p{Cc}\p{Zl}\p{Zp}]*$/u.test(text) && !/<br/i.test(text);
  const isOnlyText =
    !labelOf(text) && splitExpected(text).length === 1 && !/^(the |this )?test (case )?(fails|is failed)/i.test(text);
  return (
    isOneLine &&
    isOnlyText &&
    !isPlaceholder(text) &&
    plainText(text) === text &&
    readLine(text, '', 'gap').text === text
  );
}

/** Any other text goes in a code block, which is read as it stands. */
function entry(prefix: string, text: string, indent: string, isPlain = readsBack(text)): string {
  if (isPlain) return `${prefix} ${text}`;
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return [prefix, ...[fence, ...text.split('\n'), fence].map((line) => indent + line)].join('\n');
}

function stepLines({ action, expected, data }: CaseStep, at: number, steps: CaseStep[]): string {
  // After a `Given`, a `Then` or an `And` would be read as a check.
  const gainsCheck =
    expected === null && /then|and/.test(gherkinOf(action).word) && isScenario(steps.map((step) => step.action));
  const marker = `${at + 1}.`;
  const indent = ' '.repeat(marker.length + 1);
  const results = expected?.split('\n').every((line) => readsBack(line))
    ? expected.split('\n')
    : expected === null
      ? []
      : [expected];
  return [
    entry(marker, action, indent, readsBack(action) && !gainsCheck),
    ...(data === null ? [] : [entry(`${indent}- Data:`, data, `${indent}  `)]),
    ...results.map((text) => entry(`${indent}- Expected:`, text, `${indent}  `)),
  ].join('\n');
}

/** A case as Markdown that reads back the same, apart from the places of its steps. */
export function writeMarkdown(testCase: TestCase): string {
  const { externalId, title, description, tags } = testCase;
  const isPlainTitle = readsBack(title) && !namesCase(title) && !title.endsWith('#');
  const matter = dump(
    {
      id: externalId ?? undefined,
      title: isPlainTitle ? undefined : title,
      tags: tags.length > 0 ? tags : undefined,
      description: description ?? undefined,
    },
    { skipInvalid: true, lineWidth: -1 },
  );
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [`## ${heading}`, lines.join('\n')] : [];
  const list = (heading: string, texts: string[]): string[] =>
    section(
      heading,
      texts.map((text) => entry('-', text, '  ')),
    );
  const parts = [
    ...(matter.startsWith('{}') ? [] : [`---\n${matter}---`]),
    ...(isPlainTitle ? [`# ${title}`] : []),
    ...section('Background steps', (testCase.background ?? []).map(stepLines)),
    ...list('Preconditions', testCase.preconditions),
    ...section('Steps', testCase.steps.map(stepLines)),
    ...list('Pass criteria', testCase.passCriteria),
    ...list('Fail criteria', testCase.failCriteria),
    ...list('Postconditions', testCase.postconditions),
  ];
  return `${parts.join('\n\n')}\n`;
}
