import { randomBytes } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { TestCase } from '../../src/domain/cases/test-case.js';
import { Refusal } from '../../src/domain/common/refusal.js';
import { unpacksToMoreThan } from '../../src/sources/formats/pdf-size.js';
import { heading, item, table, wordDocument, workbook, zip } from './office-files.js';
import { read } from './read.js';

const ROWS = [
  ['Title', 'Steps', 'Expected'],
  ['A', '1. Reload\n2. Go back', 'It loads'],
  ['B', 'Reload', ''],
];
/** Each holds two cases, the first with two steps. */
const FILES = {
  'a.md':
    '---\ntags: [a]\n---\n# A\n## Steps\n1. Type "x"\n   - Expected: *y*\n2. Reload\n# B\n| Action | Expected |\n|-|-|\n| Reload | It loads |',
  'a.txt': 'Title: A\nSteps:\n1. Reload\n2. Go back\n\nTitle: B\nSteps:\n1. Reload',
  'a.csv': 'Title,Steps,Expected\nA,"1. Reload\n2. Go back",It loads\nB,Reload,',
  'a.feature': 'Feature: F\nScenario Outline: A\nWhen I <x>\nThen it loads\nExamples:\n|x|\n|go|\n|stay|',
  'a.json': '[{"name":"A","steps":[{"action":"Reload"},"Go back"]},{"name":"B","steps":["Reload"]}]',
  'a.yaml': '- name: A\n  steps: &s [Reload, {action: Go back}]\n- name: B\n  steps: *s',
  'a.xlsx': workbook({ Tests: ROWS }),
  'a.docx': wordDocument(heading('A'), item('Reload'), item('Go back'), table([ROWS[0], ROWS[2]])),
};
const tooLarge = (cause) => ({ code: 'TOO_LARGE', message: expect.stringContaining(cause) });

describe('input past a limit', () => {
  it.each(Object.entries(FILES))('is refused in %s, and read right up to it', async (name, content) => {
    expect((await read(name, content, { casesPerFile: 2, stepsPerCase: 2 })).cases).toHaveLength(2);
    await expect(read(name, content, { casesPerFile: 1 })).rejects.toMatchObject(tooLarge('more than 1 cases'));
    await expect(read(name, content, { stepsPerCase: 1 })).rejects.toMatchObject(tooLarge('more than 1 steps'));
    await expect(read(name, content, { documentBytes: 10 })).rejects.toMatchObject(tooLarge(`${name} is larger`));
  });

  it.each(['a.xlsx', 'a.docx'])('is refused in %s before it is unpacked, even if its sizes lie', async (name) => {
    const bomb = Buffer.from(
      zip({ [name === 'a.docx' ? 'word/document.xml' : 'xl/workbook.xml']: ' '.repeat(2_000_000) }),
    );
    await expect(read(name, bomb, { unpackedBytes: 1_000_000 })).rejects.toMatchObject(tooLarge('unpacks to more'));
    bomb.writeUInt32LE(10, bomb.lastIndexOf('PK\x01\x02') + 24);
    await expect(read(name, bomb, { unpackedBytes: 1_000_000 })).rejects.toThrow('too many bytes');
  });

  it.each([1, 2])('is found in a PDF whose stream is deflated %i times, and not held', async (times) => {
    let stream = Buffer.concat([randomBytes(500), Buffer.alloc(1_000_000)]);
    for (let done = 0; done < times; done++) stream = deflateSync(stream);
    const pdf = Buffer.concat([
      Buffer.from('%PDF-1.4\nstream\nxx\nendstream\nstream\r\n'),
      stream,
      Buffer.from('\nendstream'),
    ]);
    expect([await unpacksToMoreThan(pdf, 1_000_000), await unpacksToMoreThan(pdf, 1_000_500)]).toEqual([true, false]);
  });

  it('is refused where a small file stands for a vast one', async () => {
    const far = workbook({ Tests: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' });
    await expect(read('a.xlsx', far)).rejects.toMatchObject({ code: 'NO_TEST_FOUND' });
    await expect(read('a.csv', `Title,Steps\nA,"${'- Reload\n'.repeat(60_000)}"`)).rejects.toThrow('lines in one cell');
    const aliases = Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`);
    await expect(read('a.yaml', ['a0: &a0 x', ...aliases].join('\n'))).rejects.toMatchObject(tooLarge('aliases'));
  });
});

describe('a damaged file', () => {
  const pieces = fc.constantFrom(
    ...'\n|"\'`*_#-:,;[]{}<>&\\ 1.'.split(''),
    '```',
    '---\n',
    'Expected:',
    'Steps',
    '<br>',
    'null',
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(8), fc.oneof(pieces, fc.string({ unit: 'binary', maxLength: 2 }))), {
    minLength: 1,
    maxLength: 6,
  });

  it.each(Object.entries(FILES))('gives valid cases or a one-line refusal (%s)', async (name, content) => {
    const survives = async (changes) => {
      let bytes = Buffer.from(content);
      for (const [where, cut, text] of changes) {
        const at = where % (bytes.length + 1);
        const put = Buffer.from(text);
        // An archive is overwritten in place, since any shift would only lose its index.
        bytes = Buffer.concat([
          bytes.subarray(0, at),
          put,
          bytes.subarray(at + (typeof content === 'string' ? cut : put.length)),
        ]);
      }
      const outcome = await read(name, bytes).catch((error) => error);
      if (!(outcome instanceof Error)) return outcome.cases.forEach((each) => TestCase.parse(each));
      expect(outcome).toBeInstanceOf(Refusal);
      expect(outcome.message).toMatch(new RegExp(`^${name} [^\\n]+$`));
      if (typeof content === 'string') expect(outcome.cause?.name).not.toBe('TypeError');
    };
    await fc.assert(fc.asyncProperty(edits, survives), { numRuns: 150 });
  });
});
