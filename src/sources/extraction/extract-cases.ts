import { requireStepLimit } from '../../domain/cases/library.js';
import { rewordCase, type TestCase } from '../../domain/cases/test-case.js';
import type { InputLimits } from '../../domain/common/input-limits.js';
import { Refusal } from '../../domain/common/refusal.js';
import type { Extraction, Passage, Piece, PieceAnswer } from '../../domain/parses/extraction.js';
import type { SourceWarning } from '../cases/block.js';
import type { SourceContents } from '../cases/case-builder.js';
import { NoTestFound, tooLarge } from '../cases/refusals.js';
import { reviewCases } from '../cases/review.js';
import { checkAnswer, citedBy, placeOf } from './check-answer.js';

export interface Extracting {
  readonly name: string;
  readonly of: Piece['of'];
  readonly passages: readonly Passage[];
  readonly limits: InputLimits;
  ask(piece: Piece): Promise<PieceAnswer>;
  /** Rewrites each text of the cases, once the answers have been checked. */
  readonly reveal?: (text: string) => string;
  progress(share: number): void;
}

interface Found {
  readonly testCase: TestCase;
  readonly place: string;
}

/** In characters. The answer repeats the text, and has to fit in a reply. */
const PIECE_WEIGHT = 8_000;
const PASSAGE_WEIGHT = 40;
const PICTURE_WEIGHT = { document: 2_000, recording: 500 };
const STEPS_RECALLED = 3;

/** Where the piece that begins at `start` ends: before a paragraph, if one begins in its second half. */
function endOfPiece({ passages, of }: Extracting, start: number, most: number): number {
  let [end, weight] = [start, 0];
  for (; end < passages.length && end - start < most; end++) {
    const passage = passages[end]!;
    weight += 'text' in passage ? passage.text.length + PASSAGE_WEIGHT : PICTURE_WEIGHT[of];
    if (weight > PIECE_WEIGHT) break;
  }
  if (end === passages.length) return end;
  const opening = passages.slice(start, end + 1).findLastIndex((passage) => 'opens' in passage && passage.opens);
  return opening > (end - start) / 2 ? start + opening : Math.max(end, start + 1);
}

function pieceOf({ passages, of }: Extracting, start: number, end: number, last: TestCase | undefined): Piece {
  const previous = passages[start - 1];
  return {
    of,
    passages: passages.slice(start, end),
    before: last
      ? { title: last.title, lastSteps: last.steps.slice(-STEPS_RECALLED).map(({ action }) => action) }
      : null,
    previous: of === 'recording' && previous && 'picture' in previous ? previous.picture : null,
  };
}

function addAnswer(found: Found[], { cases }: Extraction, passages: readonly Passage[], name: string): void {
  const tidy = (text: string | null): string | null => text?.trim() || null;
  for (const given of cases) {
    if (!given.continuesLastCase || found.length === 0) {
      const testCase = {
        ...{ externalId: tidy(given.externalId)?.slice(0, 200) ?? null, title: tidy(given.title) ?? name },
        ...{ description: tidy(given.description), tags: given.tags.flatMap((tag) => tidy(tag) ?? []) },
        ...{ preconditions: [], steps: [], postconditions: [], passCriteria: [], failCriteria: [] },
      };
      found.push({ testCase, place: placeOf(citedBy(given.steps[0]?.from ?? [], passages)) ?? placeOf(passages)! });
    }
    const { testCase } = found.at(-1)!;
    for (const part of ['preconditions', 'postconditions', 'passCriteria', 'failCriteria'] as const)
      testCase[part].push(...given[part].flatMap(({ text }) => tidy(text) ?? []));
    for (const step of given.steps) {
      const [action, expected, data] = [tidy(step.action), tidy(step.expected), tidy(step.data)];
      const last = testCase.steps.at(-1);
      if (!action && last) {
        last.expected = tidy([last.expected, expected].join('\n'));
        last.data = tidy([last.data, data].join('\n'));
      } else if (action ?? expected) {
        const place = placeOf(citedBy(step.from, passages));
        testCase.steps.push({ action: (action ?? expected)!, expected, data, place });
      }
    }
  }
}

/** Has a model read a source piece by piece, and joins and checks what it says. */
export async function extractCases(job: Extracting): Promise<SourceContents> {
  const { name, passages, limits, reveal = (text: string): string => text } = job;
  const found: Found[] = [];
  const warnings: SourceWarning[] = [];
  for (let [start, most] = [0, Infinity]; start < passages.length;) {
    job.progress(start / passages.length);
    const end = endOfPiece(job, start, most);
    const piece = pieceOf(job, start, end, found.at(-1)?.testCase);
    const answer = await job.ask(piece);
    if (answer === 'tooLong') {
      most = Math.floor((end - start) / 2);
      if (most > 0) continue;
      throw new Refusal(
        'TOO_LARGE',
        `The model's answer on ${name}, ${placeOf(piece.passages)}, does not fit in a reply. Choose another model.`,
      );
    }
    warnings.push(...checkAnswer(answer, piece.passages));
    addAnswer(found, answer, piece.passages, name);
    if (found.length > limits.casesPerFile) throw tooLarge(name, `has more than ${limits.casesPerFile} cases`);
    for (const { testCase } of found.slice(-answer.cases.length)) requireStepLimit(testCase, limits);
    start = end;
  }
  if (!found.some(({ testCase }) => testCase.steps.length > 0)) throw new NoTestFound(name, 'The model found none.');
  const revealed = found.map(({ testCase, place }) => ({ testCase: rewordCase(testCase, reveal), place }));
  return { warnings: [...warnings, ...reviewCases(revealed)], cases: revealed.map(({ testCase }) => testCase) };
}
