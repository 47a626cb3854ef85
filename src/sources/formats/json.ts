import { messageOf } from '../../domain/common/refusal.js';
import { requireMemory } from '../cases/refusals.js';
import { readData } from './data.js';
import { type Reader, textOf } from './source.js';

export const read: Reader = (source, emit, limits) => {
  requireMemory(source.name, source.buffer.length * 25);
  return readData(source.name, parse(textOf(source, emit)), emit, limits);
};

/** The parser's own message gives an offset, or quotes the file. */
function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const [, offset] = /at position (\d+)/.exec(messageOf(cause)) ?? [];
    const [token] = /^Unexpected token '.'/u.exec(messageOf(cause)) ?? [];
    const where = offset ? ` at line ${text.slice(0, Number(offset)).split('\n').length}` : token ? ` (${token})` : '';
    throw new Error(`it is not valid JSON${where}. Look for a comment, a stray comma or a missing quote or bracket.`, {
      cause,
    });
  }
}
