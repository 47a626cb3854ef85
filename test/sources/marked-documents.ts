import { heading, item, paragraph, wordDocument } from './office-files.js';

const CASES = [
  { title: 'Pay a bill', steps: ['Open the bill', 'Click "Pay"'], result: 'The bill is paid' },
  { title: 'Refund', steps: ['Open the receipt', 'Click "Refund"'], result: 'The sum is back' },
];
const numbered = (texts, indent = '') => texts.map((text, at) => `${indent}${at + 1}. ${text}`);
const bullets = (texts, indent = '') => texts.map((text) => `${indent}- ${text}`);
const each = (write) => CASES.flatMap((testCase, at) => write(testCase, at + 1)).flat();
const one = (write) => write(CASES[0]).flat();

/** Clean documents, as their lines. None of them gets a warning. */
export const DOCUMENTS = {
  'headings.md': one(({ title, steps, result }) => [
    ['---', 'tags: [bills]', '---', `# ${title}`, '', 'About the bills of a month.', ''],
    ['## Description', 'Verify that a bill can be paid.', '', '## Preconditions', '- A bill', ''],
    ['## Test data', '- Sum: 5', '', '## Steps', ...numbered(steps), '', '## Expected results', `- ${result}`, ''],
    ['## Actual result', 'The page shows the sum', '', '## Notes', 'Slow on Mondays.', '', '## References', '- B-7'],
  ]),
  'bold labels.md': [
    ...['# Bills', '', 'These tests cover the bills.', ''],
    ...each(({ title, steps, result }, at) => [
      [`## TC-${at}: ${title}`, '', '**Objective:** Verify the sum', '**Priority:** High', '', '**Steps:**'],
      [...numbered(steps), '', `**Expected result:** ${result}`, '', '**Status:** Pass', '', '---', ''],
    ]),
  ],
  'no labels.md': each(({ title, steps, result }) => [
    [`## ${title}`, '', 'For clerks only.', '', ...numbered(steps), `   - ${result}`, ''],
  ]),
  'bold titles.md': each(({ title, steps, result }) => [`**${title}**`, numbered(steps), `*Expected: ${result}*`, '']),
  'nested.md': [
    '# Bills',
    ...each(({ title, steps, result }, at) => [
      [`${at}. Case of ${title}`, '   1. Prerequisites: A bill', ...numbered(steps, '   ')],
      `      Expected: ${result}`,
    ]),
  ],
  'boxes.md': [
    '# Smoke tests',
    ...each(({ title, steps }) => [`- About ${title}`, ...steps.map((step) => `  - [ ] ${step}`)]),
  ],
  'listed labels.md': each(({ title, steps, result }) => [
    [`### ${title}`, '- Owner: Ann', '- Data:', '  - Sum: 5', '- Steps:', ...numbered(steps, '  ')],
    [`- Expected: ${result}`, '- Comment: Quick', ''],
  ]),
  'step headings.md': one(({ title, steps, result }) => [
    [`# ${title}`, '', '## Step 1: Start', '', ...bullets(steps), '', 'Data: 5', '', '## Step 2', ''],
    [...numbered(steps), '', '**Expected**', '', result, '', '## Background reading', '', 'See the wiki'],
  ]),
  'tables.md': each(({ title, steps, result }, at) => [
    [`## ${title}`, '', '| Field | Value |', '|-|-|', `| ID | B-${at} |`, '| Priority | High |', ''],
    ['| # | Action | Expected |', '|-|-|-|', ...steps.map((step, row) => `| ${row + 1} | ${step} | ${result} |`), ''],
  ]),
  'fenced.md': each(({ title, steps, result }) => [
    ['```', `Title: ${title}`, 'Steps:', ...numbered(steps), `Expected: ${result}`, '```', ''],
  ]),
  'scenarios.md': each(({ title, steps, result }) => [
    [`## Scenario: ${title}`, '', 'Given a bill', `When I ${steps[1]}`, `Then ${result}`, ''],
  ]),
  'report.md': one(({ title, steps, result }) => [
    [`# ${title}`, '### Environment', '- Firefox', '### Steps to reproduce', ...numbered(steps)],
    ['### Result', 'Failed', '### Expected', result, '### Clean up', 'N/A', '### Tags', 'bills'],
  ]),
  'labels.txt': each(({ title, steps, result }, at) => [
    [`ID: B-${at}`, `Title: ${title}`, 'Description:', 'About bills', 'Test data:', 'Sum 5', 'Steps:'],
    [...numbered(steps), 'Expected result:', result, ''],
  ]),
  'plain titles.txt': each(({ title, steps, result }) => [title, numbered(steps), `Expected: ${result}`, '']),
  'numbered titles.txt': each(({ title, steps, result }, at) => [
    [`${at}. ${title}`, 'Steps:', ...bullets(steps), `Expected: ${result}`, ''],
  ]),
  'lines.txt': one(({ steps }) => [steps, 'Close the bill']),
  'labels.docx': each(({ title, steps, result }) => [
    [`# ${title}`, 'For clerks only.', 'Purpose: Check the sum', 'Steps:', ...numbered(steps)],
    ['Expected result:', result, 'Notes:', 'Slow on Mondays.'],
  ]),
  'no labels.docx': each(({ title, steps }) => [`# ${title}`, 'For clerks only.', numbered(steps)]),
};

const paragraphOf = (line) =>
  line.startsWith('# ') ? heading(line.slice(2)) : /^\d\. /.test(line) ? item(line.slice(3)) : paragraph(line);

export const fileOf = (name, lines) =>
  name.endsWith('.docx') ? wordDocument(...lines.map(paragraphOf)) : lines.join('\n');
