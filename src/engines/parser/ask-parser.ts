import { hash } from 'node:crypto';
import type { Usage } from '../../domain/models/cost.js';
import type { ModelRequest } from '../../domain/models/model.js';
import { Extraction, type Piece } from '../../domain/parses/extraction.js';
import type { Guard } from '../agent/ask.js';
import type { Dialect, Part, Unusable } from '../agent/dialect.js';
import { Pictures } from '../images/pictures.js';
import { readJsonAnswer } from '../prompts/answers.js';
import { jsonSchemaOf } from '../prompts/json.js';
import { PARSER_PROMPTS, pieceParts } from './parser-prompts.js';

export interface ParserRequest extends Pick<ModelRequest, 'model' | 'readBlob'> {
  readonly piece: Piece;
}

export interface ParserAnswer {
  readonly reply: Extraction | Unusable;
  readonly usage: Usage;
  readonly promptHash: string;
}

const SCHEMA = jsonSchemaOf(Extraction);
/** A parser points at nothing, so no coordinates are scaled. */
const PIXEL = { width: 1, height: 1 };

export async function askParser<Body>(
  dialect: Dialect<Body>,
  { model, piece, readBlob }: ParserRequest,
  guard: Guard,
): Promise<ParserAnswer> {
  const pictures = new Pictures(dialect.imageLimits(model), readBlob);
  const parts = await Promise.all(
    pieceParts(piece).map(async (part): Promise<Part> => (typeof part === 'string' ? part : pictures.screen(part))),
  );
  const body = dialect.singleBody({ model, system: PARSER_PROMPTS[piece.of], parts, name: 'cases', schema: SCHEMA });
  const { unusable, text, usage } = await guard(async (signal) =>
    dialect.read(await dialect.send(body, signal), { device: PIXEL, image: PIXEL }),
  );
  return {
    reply: unusable ?? readJsonAnswer(Extraction, text),
    usage,
    promptHash: hash('sha256', JSON.stringify(body)),
  };
}
