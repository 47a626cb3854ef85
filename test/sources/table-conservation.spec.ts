import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { NoTestFound } from '../../src/sources/read-source.js';
import { table, wordDocument, workbook } from './office-files.js';
import { csv, read } from './read.js';

const MARK = 'zebra';
const marked = fc.constantFrom(
  'Click the zebra button',
  'Type "zebra" into the box',
  'The zebra lamp should be green',
  'Verify that the zebra is grey',
  '1. Open the zebra menu\n2. Close it',
  'Expected: A zebra in the corner',
);
const RUNS = { seed: 7, numRuns: Number(process.env.RUNS ?? 150) };

const SHEETS = [
  'ID,Title,Description,Preconditions,Steps,Expected,Notes;K-1,Pay,,A bill,1. Open it 2. Pay it,Paid,;K-2,Undo,,,Undo it,Gone,',
  'ID,Title,Step #,Action,Data,Expected;K-1,Pay,1,Open it,,It loads;,,2,Pay it,5,Paid;K-2,Undo,1,Undo it,,Gone',
  'Work Item Type,Title,Test Step,Step Action,Step Expected;Test Case,Pay,,,;,,1,Open it,It loads;Shared Steps,Sign in,2,,',
  'Issue ID,Issue Type,Summary,Action,Result,Precondition;1,Precondition,A bill,,,;2,Test,Pay,Pay it,Paid,1;3,Test Set,All,,,',
  'title,steps_actions,steps_result,steps_data,suite;,,,,Bills;Pay,1. "Pay it",1. "Paid",1. "",',
  'Name,Steps,Step 1,Expected 1,Step 2,Expected 2;Pay,,Open it,It loads,Pay it,Paid;Undo,,Undo it,Gone,,',
  'Scenario,Test case,Step,Action,Expected,Result;Bills,Pay,Start,Open it,It loads,Pass;,,End,Pay it,Paid,Pass',
  'Step,Description,Expected;1,Open it,It loads;2,Pay it,Paid;Total,2,',
  'Action,Expected;Save it,Saved;Pay it,Paid',
  'Given,When,Then;A bill,Pay it,Paid;No bill,Pay it,Refused',
  'Bills,,;ID,Title,Steps;,Part one,;K-1,Pay,Pay it;Notes: none,,;Expected: Paid,,',
  'ID,K-1,K-2;Title,Pay,Undo;Owner,Ann,Kim;Steps,Pay it,Undo it;Expected,Paid,Gone',
  'ID,K-1,Title,Pay;Owner,Ann,Build,7;Steps,Pay it,,;Expected,Paid,,;Notes,Slow,,',
  'Title,Pay,;Preconditions,,Test data;A bill,,Ann;Step,Action,Expected;1,Pay it,Paid;Postconditions,No bill,',
].map((sheet) => sheet.split(';').map((row) => row.split(',')));
const NAMES = [
  '',
  'Extra',
  'Module',
  'Comments',
  'Objective',
  'Cleanup',
  'Test data',
  'Steps',
  'Expected',
  'Labels',
  'Priority',
  'Ledger check',
  'Postconditions',
];

const bars = (cells) => `|${cells.map((cell) => cell.replaceAll('\n', '<br>')).join('|')}|`;
const TABLES = {
  'a.csv': (rows) => csv(rows),
  'a.tsv': (rows) => csv(rows, '\t'),
  'a.xlsx': (rows) => workbook({ Tests: rows }),
  'a.md': ([first, ...rest]) => [first, first.map(() => '-'), ...rest].map(bars).join('\n'),
  'a.docx': (rows) => wordDocument(table(rows.map((cells) => cells.map((cell) => cell.replace('\n', ' '))))),
};

const sheets = fc
  .tuple(
    fc.constantFrom(...SHEETS),
    fc.option(fc.constantFrom(...NAMES)),
    fc.nat(),
    fc.nat(),
    fc.nat(),
    fc.boolean(),
    marked,
  )
  .map(([sheet, name, where, row, column, addsRow, text]) => {
    const rows = sheet.map((cells, at) =>
      name === null ? [...cells] : cells.toSpliced(where % (cells.length + 1), 0, at ? '' : name),
    );
    const at = row % rows.length;
    if (addsRow)
      rows.splice(
        at,
        0,
        rows[0].map(() => ''),
      );
    rows[at][column % rows[0].length] = text;
    return { rows, row: at + 1, column: rows[0][column % rows[0].length] };
  });

const OBJECTS = [
  { id: 'K-1', title: 'Pay', description: 'A bill', steps: ['Open it', 'Pay it'], expected: ['Paid'] },
  { name: 'Bills', tests: [{ name: 'Pay', steps: [{ id: 1, action: 'Pay it', expected: 'Paid' }] }, { name: 'Undo' }] },
  [{ key: 'K-1', fields: { summary: 'Pay' }, steps: [{ action: 'Pay it', data: '5', result: 'Paid' }] }],
  [
    { title: 'Pay', action: 'Pay it', expected: 'Paid' },
    { title: 'Undo', action: 'Undo it', expected: 'Gone' },
  ],
  { Pay: { given: 'A bill', when: 'Pay it', then: 'Paid' }, meta: { owner: 'Ann' } },
  { name: 'Pay', testScript: { steps: [{ inline: { description: 'Pay it', expectedResult: 'Paid' } }] } },
  { steps: [{ description: 'Begin', steps: [{ step: { raw: 'Pay it', rendered: 'Pay it' } }] }], env: { url: '/' } },
  { title: 'Pay', 'step 1': 'Open it', 'expected 1': 'It loads', 'step 2': { do: 'Pay it', see: 'Paid' } },
];
const KEYS = [
  'extra',
  'notes',
  'description',
  'teardown',
  'data',
  'steps',
  'action',
  'expected',
  'verify',
  'then',
  'setup',
  'status',
  'tags',
  'text',
  'raw',
  'condition',
  'background',
];

const nodesIn = (value) => (typeof value === 'object' ? [value, ...Object.values(value).flatMap(nodesIn)] : []);
const objects = fc
  .tuple(fc.constantFrom(...OBJECTS), fc.nat(), fc.constantFrom(...KEYS), fc.nat(2), marked)
  .map(([object, where, key, wrapping, text]) => {
    const copy = JSON.parse(JSON.stringify(object));
    const nodes = nodesIn(copy);
    const [node, value] = [nodes[where % nodes.length], [text, [text], { more: text }][wrapping]];
    if (Array.isArray(node)) node.push(value);
    else node[key] = value;
    return copy;
  });

const FEATURE = [
  ...['Feature: Bills', '#', 'Background:', '#', 'Given a bill', 'Scenario: Pay', '#', 'When I pay', 'Then it is paid'],
  ...['Rule: Sums', '#', 'Scenario Outline: Sum', '#', 'When I pay <n>', 'Examples:', '#', '| n | more |', '| 1 | # |'],
  ...['Rule: Later', 'Background:', 'Given a bill', 'And #'],
];
const features = fc
  .tuple(fc.constantFrom(...[...FEATURE.keys()].filter((at) => FEATURE[at].includes('#'))), marked)
  .map(([where, text]) =>
    FEATURE.map((line, at) => line.replace('#', at === where ? text.split('\n')[0] : '')).join('\n'),
  );

/** A title names its case, in the report too. All else must be run, be checked or get a warning. */
async function expectAccountedFor(name, content, isOfItsPlace = () => false) {
  const found = await read(name, content).catch((error) => {
    // A file that is refused loses nothing silently.
    if (error instanceof NoTestFound || error.code === 'NEEDS_MODEL') return undefined;
    throw error;
  });
  if (!found) return;
  const isUsed = found.cases.some((each) =>
    JSON.stringify({ ...each, description: '', tags: '', externalId: '' }).includes(MARK),
  );
  const isTold = found.warnings.some((warning) => warning.message.includes(MARK) || isOfItsPlace(warning));
  expect(isUsed || isTold ? 'accounted for' : found).toBe('accounted for');
}

describe('a step or a result is used, or gets a warning', () => {
  it.each(Object.keys(TABLES))('in any cell of %s', (name) =>
    fc.assert(
      fc.asyncProperty(sheets, ({ rows, row, column }) =>
        expectAccountedFor(
          name,
          TABLES[name](rows),
          ({ place, message }) =>
            (place.endsWith(`row ${row}`) && message.includes('not used')) ||
            (message.includes(`column "${column}"`) && message.includes('more there')),
        ),
      ),
      RUNS,
    ),
  );

  it.each([
    ['a.json', JSON.stringify],
    ['a.yaml', dump],
  ])('under any key of %s', (name, write) =>
    fc.assert(
      fc.asyncProperty(objects, (object) => expectAccountedFor(name, write(object))),
      RUNS,
    ),
  );

  it('anywhere in a feature', () =>
    fc.assert(
      fc.asyncProperty(features, (text) => expectAccountedFor('a.feature', text)),
      RUNS,
    ));
});
