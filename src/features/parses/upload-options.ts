import { z } from 'zod';
import { parseSetting } from '../platform/config.js';
import type { Upload } from './parses.js';

const Switch = z.stringbool('must be true or false').optional();
const Options = z.object({
  name: z.string("must be the file's name, as in /parses?name=plan.pdf").min(1).max(1_000),
  model: z.string().optional(),
  fresh: Switch,
  asProse: Switch,
  idempotencyKey: z.string().min(1).max(200).optional(),
});

/** Reads the query of `POST /parses`. */
export function uploadOptionsOf(query: unknown): Upload {
  return parseSetting('', Options, query);
}
