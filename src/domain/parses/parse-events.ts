import { z } from 'zod';
import { REFUSAL_CODES } from '../common/refusal.js';
import { type EventOf, Sha256, type StreamRef } from '../log/event.js';
import { Usage, Usd } from '../models/cost.js';

export const SourceKind = z.enum(['DOCUMENT', 'PROMPT', 'VIDEO']);
export type SourceKind = z.infer<typeof SourceKind>;

export const ParseStage = z.enum(['DOWNLOADING', 'READING', 'PICKING_FRAMES', 'ASKING_MODEL']);
export type ParseStage = z.infer<typeof ParseStage>;

/** A source is kept in parts, so that nothing which handles blobs ever holds a whole video. */
export const KeptSource = z.object({ sha256: Sha256, bytes: z.number().int(), parts: z.array(Sha256) });
export type KeptSource = z.infer<typeof KeptSource>;

/** An encrypted blob. Extracted steps may hold a password that nobody has yet decided about. */
export const Sealed = z.object({ blob: Sha256, keyId: z.string() });
export type Sealed = z.infer<typeof Sealed>;

export const PickedFrame = z.object({ seconds: z.number(), blob: Sha256 });
export type PickedFrame = z.infer<typeof PickedFrame>;

export const PARSE_EVENTS = {
  ParseStarted: z.object({ kind: SourceKind, name: z.string() }),
  /** Also a sign of life: it is repeated while nothing else happens. */
  ParseProgressed: z.object({ stage: ParseStage, percent: z.number().int().nullable() }),
  ParserCalled: z.object({
    /** As `CONNECTION:MODEL`. */
    model: z.string(),
    promptHash: Sha256,
    usage: Usage,
    costUsd: Usd.nullable(),
    durationMs: z.number().int(),
  }),
  ParseFinished: z.object({
    /** Where its cases are kept in the library. */
    path: z.string(),
    result: Sealed,
    cases: z.number().int(),
    /** The models whose answers were used, whether paid for now or earlier. */
    models: z.array(z.string()),
    reusedAnswers: z.number().int(),
    /** Null for a document that holds a secret or a likely password. */
    source: KeptSource.nullable(),
    frames: z.array(PickedFrame),
  }),
  ParseFailed: z.object({ code: z.enum(REFUSAL_CODES), message: z.string() }),
  ParseCancelled: z.object({}),
  ParseErased: z.object({ name: z.string() }),
};
export type ParseEvent = EventOf<typeof PARSE_EVENTS>;
export type ParseData<Type extends ParseEvent['type']> = Extract<ParseEvent, { type: Type }>['data'];

/** Each piece of a source has a stream of the answers that were paid for. */
export const PIECE_EVENTS = { PieceAnswered: z.object({ parseId: z.string(), model: z.string(), answer: Sealed }) };
export type PieceEvent = EventOf<typeof PIECE_EVENTS>;

const STREAM_PREFIX = 'parse-';

export function parseStream(workspace: string, parseId: string): StreamRef {
  return { workspace, stream: STREAM_PREFIX + parseId };
}

export function parseIdOf({ stream }: StreamRef): string | null {
  return stream.startsWith(STREAM_PREFIX) ? stream.slice(STREAM_PREFIX.length) : null;
}

export function pieceStream(workspace: string, key: string): StreamRef {
  return { workspace, stream: `piece-${key}` };
}
