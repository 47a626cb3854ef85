import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { DEFAULT_INPUT_LIMITS as limits } from '../../src/domain/common/input-limits.js';
import { extractCases } from '../../src/sources/extraction/extract-cases.js';
import { Passages } from '../../src/sources/extraction/passages.js';
import { readProse } from '../../src/sources/read-source.js';
import { heading, paragraph, table, wordDocument } from './office-files.js';
import { caseOf, faithfully } from './parser-answers.js';

function extract(text, answer) {
  const { all, reveal } = new Passages([{ place: null, text }], (same) => same);
  const ask = async (piece) =>
    answer(
      piece.passages.map((passage) => passage.text),
      piece,
    );
  return extractCases({ name: 'a.txt', of: 'document', passages: all, reveal, limits, ask, progress: () => undefined });
}
const warningsOf = async (text, steps, notSteps = []) =>
  (await extract(text, () => ({ cases: [caseOf(steps)], notSteps }))).warnings.map(
    ({ place, message }) => `${place}: ${message}`,
  );

describe('a source that a model reads', () => {
  it('has each sentence read once and in order, however it is cut and however little fits in a reply', async () => {
    const sentence = fc.record({ words: fc.integer({ min: 1, max: 120 }), gap: fc.constantFrom(' ', '\n', '\n\n') });
    await fc.assert(
      fc.asyncProperty(
        fc.array(sentence, { minLength: 1, maxLength: 60, size: 'max' }),
        fc.integer({ min: 1, max: 40 }),
        async (sentences, fitting) => {
          const texts = sentences.map(({ words }, at) => `Click button ${at}${' again'.repeat(words)}`);
          const text = texts.map((one, at) => `${one}.${sentences[at].gap}`).join('');
          const { cases, warnings } = await extract(text, (given, { before }) => {
            expect(given.join('').length).toBeLessThanOrEqual(8_000);
            return given.length > fitting ? 'tooLong' : faithfully(given, before !== null);
          });
          expect([cases.map(({ steps }) => steps.map(({ action }) => action)), warnings]).toEqual([[texts], []]);
        },
      ),
      { numRuns: 30 },
    );
  });

  it('gives each step the place that it cites, and an outcome to the step before it', async () => {
    const steps = [
      ['Click "Save"', [2, 1]],
      [null, [3], 'The list grows'],
    ];
    const { cases } = await extract('Next, click\non "Save".\n\nThe list should grow.', () => ({
      cases: [caseOf(steps)],
      notSteps: [],
    }));
    expect(cases[0].steps).toEqual([
      { action: 'Click "Save"', expected: 'The list grows', data: null, place: 'lines 1–2' },
    ]);
  });

  it.each([
    ['cites nothing', ['Reload', [9]], 'the model gave no place'],
    ['has another value', ['Type "99" into "Amount"', [1]], 'a value or a label that the source does not'],
    ['says something else', ['Wipe every disk', [1]], 'little in common'],
  ])('has a step pointed out that %s', async (_way, step, why) => {
    const warnings = await warningsOf('Put 12 in the amount field.', [['Type "12" into "Amount"', [1]], step]);
    expect(warnings).toEqual([expect.stringMatching(new RegExp(`^line 1: ".*" may be invented: .*${why}`))]);
  });

  it('has what the model left out pointed out, even if the model calls it no step', async () => {
    const text =
      'Claim\nWritten by the claims team.\nReload the page.\nDann speichern.\nClick "Pay".\nType "A" and "B".\nSave, and it must appear.';
    const steps = [
      ['Reload', [3]],
      ['Type "A"', [6]],
      ['Save', [7]],
    ];
    expect(await warningsOf(text, steps, [2, 5])).toEqual([
      'line 4: "Dann speichern." was not used as a step or an expectation.',
      'line 5: "Click \\"Pay\\"." was not used as a step or an expectation.',
      expect.stringMatching(/^line 6: .* a value in it is in no step/),
      expect.stringMatching(/^line 7: .* nothing checks its outcome/),
    ]);
  });

  it('keeps a likely password from the model, and has it back in the step', async () => {
    const { cases, warnings } = await extract('Sign in with the password\nTr0ub4dor&3. Reload.', (texts) => {
      expect(texts).toEqual(['Sign in with the password', '{{hidden:1}}.', 'Reload.']);
      return {
        cases: [
          caseOf([
            ['Type "{{hidden:1}}" into "Password"', [1, 2]],
            ['Reload', [3]],
          ]),
        ],
        notSteps: [],
      };
    });
    expect(cases[0].steps[0].action).toBe('Type "Tr0ub4dor&3" into "Password"');
    expect(warnings).toEqual([{ place: 'lines 1–2', message: expect.stringContaining('seems to hold a password') }]);
  });

  it('keeps from the model the picture of a page whose text holds a secret', () => {
    const pages = ['Type s3cret', 'Reload'].flatMap((text, at) => [
      { place: `page ${at + 1}`, text },
      { place: `page ${at + 1}`, picture: {} },
    ]);
    const { all, warnings } = new Passages(pages, (text) => text.replace('s3cret', '{{secret:a}}'));
    expect(all.map(({ text, place }) => text ?? place)).toEqual(['Type {{hidden:1}}', 'Reload', 'page 2']);
    expect(warnings).toEqual([{ place: 'page 1', message: expect.stringContaining('would show a password') }]);
  });

  it('says so when it holds no test', async () => {
    await expect(extract('Minutes.', () => ({ cases: [], notSteps: [1] }))).rejects.toThrow('a.txt has no test steps');
  });

  it('keeps the paragraphs and rows of a Word file as places', async () => {
    const bytes = wordDocument(heading('CHG-7'), table([['Test plan', 'Reload']]), paragraph('Signed'));
    expect(await readProse({ name: 'a.docx', bytes }, { limits })).toEqual([
      { place: 'paragraph 1', text: 'CHG-7' },
      { place: 'table 1 row 1', text: 'Test plan | Reload' },
      { place: 'paragraph 2', text: 'Signed' },
    ]);
  });
});
