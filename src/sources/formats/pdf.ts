import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { megabytes, tooLarge } from '../cases/refusals.js';
import type { PdfJob, PdfMessage } from './pdf-pages.js';
import { unpacksToMoreThan } from './pdf-size.js';
import type { Prose, ProseReader } from './source.js';

const ENTRY = 'dist/src/sources/formats/pdf-pages.js';
/** What the library and the drawing of a page take, whatever the file. */
const OWN_BYTES = 2 ** 29;
const WATCH_MS = 100;

function explained(cause: Error): Error {
  if (cause.name === 'PasswordException') return new Error('it has a password. Save a copy without one.', { cause });
  if (!/^(InvalidPDF|UnknownError)Exception$/.test(cause.name)) return cause;
  return new Error(`it is damaged, or no PDF (${cause.message.replace(/\.$/, '')}). Save or download it again.`, {
    cause,
  });
}

export const readProse: ProseReader = async ({ name, buffer }, { limits, pictures, signal }) => {
  const tooMuchUnpacked = (): Error => tooLarge(name, `unpacks to more than ${megabytes(limits.unpackedBytes)}`);
  if (await unpacksToMoreThan(buffer, limits.unpackedBytes)) throw tooMuchUnpacked();
  const entry = new URL(ENTRY, import.meta.resolve('testimony/package.json'));
  const workerData: PdfJob = { data: new Uint8Array(buffer), unpackedBytes: limits.unpackedBytes };
  const worker = new Worker(entry, { workerData, execArgv: [] });
  // The last resort, for many streams that are each within bounds: a thread's own limits leave out its buffers.
  const tooMuch = new AbortController();
  const most = process.memoryUsage.rss() + OWN_BYTES + limits.unpackedBytes;
  const watch = setInterval(() => process.memoryUsage.rss() > most && tooMuch.abort(), WATCH_MS);
  const prose: Prose[] = [];
  try {
    let number = 0;
    const messages = on(worker, 'message', { signal: AbortSignal.any([signal, tooMuch.signal]) });
    for await (const [page] of messages as AsyncIterable<[PdfMessage]>) {
      if (!page) break;
      if (page === 'too large') throw tooMuchUnpacked();
      const place = `page ${++number}`;
      if (page.text) prose.push({ place, text: page.text });
      if (!page.scan) continue;
      prose.push({ place, picture: await pictures.put(page.scan) });
      worker.postMessage('stored');
    }
    return prose;
  } catch (error) {
    if (tooMuch.signal.aborted) throw tooMuchUnpacked();
    throw explained(error as Error);
  } finally {
    clearInterval(watch);
    await worker.terminate();
  }
};
