import { paragraph, heading, table, wordDocument, workbook } from './office-files.js';
import { csv } from './read.js';

const json = JSON.stringify;
const cell = (text) => text.replaceAll('|', '\\|');
const bars = ([header, ...rows]) =>
  [header, header.map(() => '-'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
const lines = (cases, each) => cases.flatMap(each).flat(3).join('\n');
const numbered = (steps, part, mark = '. ') => steps.map((step, at) => `${at + 1}${mark}${step[part]}`).join('\n');
const stepRows = (cases, row) => cases.flatMap((each) => each.steps.map((step, at) => row(each, step, at)));
const stepTable = ({ steps }) => [
  ['Step', 'Action', 'Test data', 'Expected result'],
  ...steps.map(({ action, data, expected }, at) => [`${at + 1}`, action, data, expected]),
];
const rowPerStep = (cases) => [
  ['Title', 'Step', 'Data', 'Expected result'],
  ...stepRows(cases, ({ title }, { action, data, expected }, at) => [at ? '' : title, action, data, expected]),
];
const rowPerCase = (cases, mark) => [
  ['Title', 'Steps', 'Test data', 'Expected result'],
  ...cases.map(({ title, steps }) => [
    title,
    ...['action', 'data', 'expected'].map((part) => numbered(steps, part, mark)),
  ]),
];
const labelled = (steps, mark, indent) =>
  steps.map(({ action, data, expected }, at) => [
    `${at + 1}${mark}${action}`,
    `${indent}Data: ${data}`,
    `${indent}Expected: ${expected}`,
  ]);
const actions = (steps) => steps.map(({ action }, at) => `${at + 1}. ${action}`);
const xml = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const azureStep = ({ action, expected }) =>
  `<step>${[action, expected].map((text) => `<parameterizedString isformatted="true">${xml(`<P>${xml(text)}</P>`)}</parameterizedString>`).join('')}</step>`;

const ALL = ['action', 'expected', 'data'];
const CHECKED = ['action', 'expected'];
const AT_END = ['action', 'results'];

/** Each layout's file name, the parts of a case that it has room for, and how it writes cases. */
export const LAYOUTS = [
  [
    'labels.md',
    ALL,
    (cases) => lines(cases, ({ title, steps }) => [`# ${title}`, '## Steps', labelled(steps, '. ', '   ')]),
  ],
  [
    'items.md',
    ALL,
    (cases) => lines(cases, ({ title, steps }) => [`# ${title}`, '## Steps', labelled(steps, '. ', '   - ')]),
  ],
  [
    'labels.txt',
    ALL,
    (cases) => lines(cases, ({ title, steps }) => [`Title: ${title}`, 'Steps:', labelled(steps, ') ', ''), '']),
  ],
  [
    'inline.md',
    CHECKED,
    (cases) =>
      lines(cases, ({ title, steps }) => [
        `# ${title}`,
        '## Steps',
        steps.map(({ action, expected }, at) => `${at + 1}. ${action} Expected: ${expected}`),
      ]),
  ],
  [
    'nested.md',
    ['action', 'twice'],
    (cases) =>
      lines(cases, ({ title, steps }) => [
        `# ${title}`,
        '## Steps',
        steps.map(({ action, expected, data }, at) => [
          `${at + 1}. ${action}`,
          '   - Expected:',
          `     - ${expected}`,
          `     - ${data}`,
        ]),
      ]),
  ],
  [
    'bullets.md',
    AT_END,
    (cases) =>
      lines(cases, ({ title, steps, results }) => [
        `# ${title}`,
        '**Steps:**',
        steps.map(({ action }) => `- ${action}`),
        '',
        '**Expected results:**',
        results.map((text) => `- ${text}`),
      ]),
  ],
  [
    'prose.md',
    AT_END,
    (cases) =>
      lines(cases, ({ title, steps, results }) => [
        `# ${title}`,
        '## Steps',
        actions(steps),
        '## Expected',
        results.map((text) => [text, '']),
      ]),
  ],
  [
    'prose.txt',
    AT_END,
    (cases) =>
      lines(cases, ({ title, steps, results }) => [
        `Title: ${title}`,
        'Steps:',
        actions(steps),
        'Expected results:',
        results,
        '',
      ]),
  ],
  ['table.md', ALL, (cases) => lines(cases, (each) => [`# ${each.title}`, bars(stepTable(each)), ''])],
  [
    'cells.md',
    ALL,
    (cases) => bars(rowPerCase(cases, '. ').map((row) => row.map((text) => text.replaceAll('\n', '<br>')))),
  ],
  [
    'table.docx',
    ALL,
    (cases) => wordDocument(...cases.flatMap((each) => [heading(each.title), table(stepTable(each))])),
  ],
  [
    'labels.docx',
    ALL,
    (cases) =>
      wordDocument(
        ...cases.flatMap(({ title, steps }) => [
          heading(title),
          ...['Steps:', ...labelled(steps, '. ', '').flat()].map((text) => paragraph(text)),
        ]),
      ),
  ],
  ['steps.csv', ALL, (cases) => csv(rowPerStep(cases))],
  ['steps.xlsx', ALL, (cases) => workbook({ Tests: rowPerStep(cases) })],
  ['cases.tsv', ALL, (cases) => csv(rowPerCase(cases, '. '), '\t')],
  [
    'results.csv',
    AT_END,
    (cases) =>
      csv(
        [
          ['Title', 'Steps', 'Expected'],
          ...cases.map(({ title, steps, results }) => [title, numbered(steps, 'action'), results.join('\n')]),
        ],
        ';',
      ),
  ],
  [
    'series.csv',
    CHECKED,
    (cases) =>
      csv([
        ['Title', ...[1, 2, 3].flatMap((at) => [`Step ${at}`, `Expected ${at}`])],
        ...cases.map(({ title, steps }) => [title, ...steps.flatMap(({ action, expected }) => [action, expected])]),
      ]),
  ],
  [
    'qase.csv',
    ALL,
    (cases) =>
      csv([
        ['title', 'steps_actions', 'steps_result', 'steps_data'],
        ...cases.map(({ title, steps }) => [
          title,
          ...ALL.map((part) => steps.map((step, at) => `${at + 1}. ${json(step[part])}`).join('\n')),
        ]),
      ]),
  ],
  [
    'azure.csv',
    CHECKED,
    (cases) =>
      csv([
        ['Work Item Type', 'Title', 'Test Step', 'Step Action', 'Step Expected'],
        ...cases.flatMap(({ title, steps }) => [
          ['Test Case', title, '', '', ''],
          ...steps.map(({ action, expected }, at) => ['', '', `${at + 1}`, action, expected]),
        ]),
      ]),
  ],
  [
    'azure-xml.csv',
    CHECKED,
    (cases) =>
      csv([
        ['Title', 'Steps'],
        ...cases.map(({ title, steps }) => [title, `<steps id="0">${steps.map(azureStep).join('')}</steps>`]),
      ]),
  ],
  [
    'xray.csv',
    ALL,
    (cases) =>
      csv([
        ['Summary', 'Manual Test Steps'],
        ...cases.map(({ title, steps }) => [title, json(steps.map((fields, at) => ({ index: at + 1, fields })))]),
      ]),
  ],
  ['steps.json', ALL, (cases) => json(cases.map(({ title, steps }) => ({ title, steps })))],
  [
    'texts.json',
    AT_END,
    (cases) =>
      json(
        cases.map(({ title, steps, results }) => ({
          title,
          steps: steps.map(({ action }) => action),
          expected: results,
        })),
      ),
  ],
  [
    'steps.yaml',
    ALL,
    (cases) =>
      lines(cases, ({ title, steps }) => [
        `- name: ${title}`,
        '  steps:',
        steps.map((step, at) => [`  - step: ${at + 1}`, ALL.map((part) => `    ${part}: ${json(step[part])}`)]),
      ]),
  ],
  [
    'steps.feature',
    ['action', 'then'],
    (cases) =>
      `Feature: All\n${lines(cases, ({ title, steps }) => [`Scenario: ${title}`, steps.map(({ action, expected }) => [`When ${action}`, `Then ${expected}`])])}`,
  ],
];
