import { z } from 'zod';
import type { Frame } from '../devices/frame.js';

/** The numbers of the passages or frames that something was taken from. */
const from = z.array(z.number());
const Statement = z.object({ text: z.string(), from });
const Step = z.object({
  /** Null for the outcome of the step before it, which may stand in the piece before. */
  action: z.string().nullable(),
  expected: z.string().nullable(),
  data: z.string().nullable(),
  from,
});

/** What a parser model says of one piece of a source. */
export const Extraction = z.object({
  cases: z.array(
    z.object({
      continuesLastCase: z.boolean(),
      externalId: z.string().nullable(),
      title: z.string(),
      description: z.string().nullable(),
      tags: z.array(z.string()),
      preconditions: z.array(Statement),
      steps: z.array(Step),
      postconditions: z.array(Statement),
      passCriteria: z.array(Statement),
      failCriteria: z.array(Statement),
    }),
  ),
  notSteps: from,
});
export type Extraction = z.infer<typeof Extraction>;

/** The smallest part of a source that a step can cite: a sentence, a row, a scanned page or a frame of a video. */
export type Passage = { readonly place: string } & (
  | { readonly text: string; /** It begins a paragraph, so a piece may well end before it. */ readonly opens?: boolean }
  | { readonly picture: Frame }
);

export interface Piece {
  readonly of: 'document' | 'recording';
  /** Numbered from 1 for the model. */
  readonly passages: readonly Passage[];
  /** Where the piece before left off. */
  readonly before: { readonly title: string; readonly lastSteps: readonly string[] } | null;
  /** The frame before the first, in a recording. */
  readonly previous: Frame | null;
}

/** `tooLong`: the answer did not fit in a reply. */
export type PieceAnswer = Extraction | 'tooLong';
