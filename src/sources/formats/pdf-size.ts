import { Readable } from 'node:stream';
import { createInflate } from 'node:zlib';
import { lzwMeasure } from './pdf-lzw.js';

const CHUNK_BYTES = 2 ** 18;
/** Counting takes some time for each stream, and one as short as this cannot unpack to much. */
const SHORTEST_STREAM = 256;
const MOST_LAYERS = 4;
const LONGEST_HEAD = 1024;

const isDeflated = (bytes: Buffer): boolean =>
  bytes.length > 1 && (bytes[0]! & 0x0f) === 8 && bytes.readUInt16BE() % 31 === 0;

function* streamsIn(pdf: Buffer): Generator<{ head: string; stream: Buffer }> {
  for (let start = pdf.indexOf('stream'); start >= 0;) {
    const end = pdf.indexOf('endstream', start);
    const from = start + 'stream'.length + (pdf[start + 'stream'.length] === 0x0d ? 2 : 1);
    const before = pdf.toString('latin1', Math.max(start - LONGEST_HEAD, 0), start);
    yield { head: before.slice(before.lastIndexOf('obj') + 1), stream: pdf.subarray(from, end < 0 ? undefined : end) };
    start = end < 0 ? end : pdf.indexOf('stream', end + 'endstream'.length);
  }
}

/** A stream may be packed several times over. */
async function* unpacked(content: AsyncIterable<Buffer>, layer = 0): AsyncGenerator<Buffer> {
  const chunks: AsyncIterator<Buffer, unknown> = content[Symbol.asyncIterator]();
  const first = await chunks.next();
  if (first.done) return;
  const start = first.value;
  async function* whole(): AsyncGenerator<Buffer> {
    yield start;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  if (layer === MOST_LAYERS || !isDeflated(start)) return void (yield* whole());
  const inflated: unknown = Readable.from(whole()).compose(createInflate({ chunkSize: CHUNK_BYTES }));
  yield* unpacked(inflated as AsyncIterable<Buffer>, layer + 1);
}

/** Holds none of it, and stops once it is past `limit`. `head` is the stream's dictionary, if that is at hand. */
export async function unpackedSize(stream: Buffer, limit: number, head = ''): Promise<number> {
  const isLzw = head.includes('/LZW');
  if (stream.length < SHORTEST_STREAM || !(isLzw || isDeflated(stream))) return 0;
  const sizeOf = isLzw ? lzwMeasure(!/\/EarlyChange\s+0/.test(head)) : ({ length }: Buffer): number => length;
  let bytes = 0;
  try {
    for await (const chunk of unpacked(Readable.from([stream]))) if ((bytes += sizeOf(chunk)) > limit) break;
  } catch {
    // Whether a damaged stream matters is for the PDF's reader to say.
  }
  return bytes;
}

/** A PDF does not say how large it is unpacked, so its streams are measured. */
export async function unpacksToMoreThan(pdf: Buffer, limit: number): Promise<boolean> {
  let left = limit;
  for (const { head, stream } of streamsIn(pdf)) if ((left -= await unpackedSize(stream, left, head)) < 0) return true;
  return false;
}
