import { describe, expect, it } from '@jest/globals';
import { heading, item, paragraph, zip } from './office-files.js';
import { brief, read } from './read.js';

const style = (id, name, rest = '') => `<w:style w:styleId="${id}"><w:name w:val="${name}"/>${rest}</w:style>`;
const STYLES = [
  style('Heading2', 'heading 2', '<w:pPr><w:outlineLvl w:val="1"/></w:pPr>'),
  style('Case', 'Case name', '<w:basedOn w:val="Heading2"/>'),
  style('TOC1', 'toc 1'),
].join('');

const styled = (text, id) => paragraph(text, `<w:pStyle w:val="${id}"/>`);
const marked = (xml, mark) => xml.replace('<w:r>', `<w:r><w:rPr><w:${mark}/></w:rPr>`);

async function readWord(...body) {
  const { cases, warnings } = await read(
    'a.docx',
    zip({ 'word/document.xml': `<w:body>${body.join('')}</w:body>`, 'word/styles.xml': STYLES }),
  );
  return [cases.map((each) => [each.title, ...brief(each)]), ...warnings.map(({ message }) => message)];
}

describe('a Word file', () => {
  it('has titles in styles of its own, and none in its table of contents', async () => {
    const body = [styled('Open a bill\t2', 'TOC1'), styled('Pay.', 'Case'), item('Click Pay')];
    expect(await readWord(...body, styled('Undo.', 'Case'), item('Click Undo'))).toEqual([
      [
        ['Pay.', ['Click Pay']],
        ['Undo.', ['Click Undo']],
      ],
    ]);
  });

  it('has no steps that are hidden or struck out', async () => {
    const body = [item('Click Pay'), marked(item('Click Help'), 'vanish'), marked(item('Click Print'), 'strike')];
    expect(await readWord(heading('A'), ...body)).toEqual([
      [['A', ['Click Pay']]],
      '"Click Print" is struck out, so it was not used.',
    ]);
  });

  it('has results after the arrow that Word makes as one types', async () => {
    const arrow = item('Click Pay | It is paid').replace('|', '</w:t><w:sym w:char="F0E0"/><w:t>');
    expect(await readWord(heading('A'), arrow)).toEqual([[['A', ['Click Pay', 'It is paid']]]]);
  });

  it('counts its steps on past the paragraphs under them', async () => {
    const under = paragraph('The bill is open', '<w:ind w:left="720"/>');
    const body = [
      paragraph('Pay'),
      item('Open it'),
      under,
      item('Click Pay'),
      paragraph('Mind the fee'),
      item('Reload'),
    ];
    expect(await readWord(...body)).toEqual([
      [['Pay', ['Open it', 'The bill is open'], ['Click Pay'], ['Reload']]],
      '"Mind the fee" was not used as a step or an expectation.',
    ]);
  });
});
