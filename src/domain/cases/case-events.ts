import { z } from 'zod';
import { type EventOf, Sha256, type StreamRef } from '../log/event.js';
import { SourceKind } from '../parses/parse-events.js';
import { TestCase } from './test-case.js';

/** A file that the case uploads, under the name that its steps give it. */
export const CaseFile = z.object({ name: z.string(), blob: Sha256 });
export type CaseFile = z.infer<typeof CaseFile>;

/** The parse that a case came from. */
export const CaseSource = z.object({
  parseId: z.string(),
  kind: SourceKind,
  name: z.string(),
  /** Null if the source was not kept. */
  sha256: Sha256.nullable(),
  models: z.array(z.string()),
});
export type CaseSource = z.infer<typeof CaseSource>;

export const CASE_EVENTS = {
  CaseVersionSaved: z.object({
    version: z.number().int(),
    contentHash: Sha256,
    /** Where the case is kept, relative to its project. */
    path: z.string().nullable(),
    content: TestCase,
    files: z.array(CaseFile),
    source: CaseSource.optional(),
    /** It was made in the library, and not read from a source. */
    edited: z.literal(true).optional(),
  }),
  CaseArchived: z.object({}),
  CaseRestored: z.object({}),
};
export type CaseEvent = EventOf<typeof CASE_EVENTS>;
export type CaseSaved = Extract<CaseEvent, { type: 'CaseVersionSaved' }>;
export type CaseVersion = CaseSaved['data'];

const STREAM_PREFIX = 'case-';

export function caseStream(workspace: string, caseId: string): StreamRef {
  return { workspace, stream: STREAM_PREFIX + caseId };
}

export function caseIdOf({ stream }: StreamRef): string {
  return stream.slice(STREAM_PREFIX.length);
}
