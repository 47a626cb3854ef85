import { readFile } from 'node:fs/promises';
import { messageOf, Refusal } from '../../domain/common/refusal.js';

/** A file of words for a model, in whichever encoding a test source may have. */
export async function readText(path: string): Promise<string> {
  const { textOf } = await import('../../sources/formats/source.js');
  try {
    return textOf({ name: path, buffer: await readFile(path) });
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw isMissing
      ? new Refusal('NOT_FOUND', `${path} does not exist.`)
      : new Refusal('INVALID_INPUT', `${path} cannot be read: ${messageOf(error)}`);
  }
}
