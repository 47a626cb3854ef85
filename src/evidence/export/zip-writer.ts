import { once } from 'node:events';
import { PassThrough, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import ZipStream from 'zip-stream';

/** Bytes are stored as they are, being images for the most part. Text is deflated. */
export interface ZipItem {
  readonly name: string;
  readonly content: Buffer | Iterable<string> | AsyncIterable<string | Buffer>;
  /** For bytes that come as a stream. */
  readonly isBytes?: boolean;
}

/** Asks for each item only once the one before has been taken, and fails if any does. */
export function writeZip(items: AsyncIterable<ZipItem> | Iterable<ZipItem>, date: string): Readable {
  const zip = new ZipStream({ level: 3 });
  const output = new PassThrough();
  const gone = new AbortController();
  const { signal } = gone;
  output.once('close', () => gone.abort());

  const add = (source: Buffer | Readable, name: string, store: boolean): Promise<void> =>
    new Promise((resolve, reject) => {
      zip.entry(source, { name, date, store }, (error) => (error ? reject(error) : resolve()));
    });

  async function fill(): Promise<void> {
    for await (const { name, content, isBytes = false } of items) {
      signal.throwIfAborted();
      if (Buffer.isBuffer(content)) await add(content, name, true);
      else await add(Readable.from(content, { objectMode: false, signal }), name, isBytes);
      if (zip.writableNeedDrain) await once(zip, 'drain', { signal });
    }
    zip.finalize();
  }

  Promise.all([pipeline(zip, output), fill()]).catch((error: Error) => output.destroy(error));
  return output;
}
