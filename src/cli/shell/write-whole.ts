import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, Refusal } from '../../domain/common/refusal.js';
import { syncFolder } from '../../record/files/durable-files.js';

type Write = (content: AsyncIterable<Uint8Array | string>) => Promise<void>;

/** The file is opened before `make` does anything, and is named only once it is whole and on the disk: `out`, or what `nameOf` gives. */
export async function writeWhole<Made>(
  out: string,
  mode: number,
  make: (write: Write) => Promise<Made>,
  nameOf: (made: Made) => string = () => out,
): Promise<Made> {
  const draft = `${out}.${randomUUID()}.part`;
  const unwritable = (error: NodeJS.ErrnoException): never => {
    throw new Refusal(
      'INVALID_INPUT',
      `${out} cannot be written (${error.code ?? messageOf(error)}). Name a file in a folder that exists.`,
    );
  };
  const file = await open(draft, 'wx', mode).catch(unwritable);
  // A draft is large, and may hold keys. Whoever else hears the signal lets this function finish.
  const abandon = (signal: NodeJS.Signals): void => {
    if (process.listenerCount(signal) > 0) return;
    rmSync(draft, { force: true });
    process.kill(process.pid, signal);
  };
  process.prependOnceListener('SIGINT', abandon).prependOnceListener('SIGTERM', abandon);
  try {
    const made = await make((content) => writeFile(file, content));
    await file.sync();
    await file.close();
    await rename(draft, nameOf(made)).catch(unwritable);
    await syncFolder(dirname(out));
    return made;
  } finally {
    await file.close();
    await rm(draft, { force: true });
    process.off('SIGINT', abandon).off('SIGTERM', abandon);
  }
}
