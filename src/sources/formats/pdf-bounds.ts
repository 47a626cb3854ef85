// An encrypted stream can be measured only once the library has decrypted it, and the library has no limit of its own.
// So the two globals with which it unpacks are replaced, in the reader's thread alone.
import { hash } from 'node:crypto';
import { unpackedSize } from './pdf-size.js';

/** The largest picture that is drawn needs this much, whatever the limit. */
const PICTURE_BYTES = 2 ** 28;

/** It must end the thread: after an error the library would only try another way. */
type Stop = () => never;

/** For the deflated contents of pages, pictures and fonts. Each is measured before it is unpacked. */
function boundInflating(limit: number, stop: Stop): void {
  // The library unpacks a stream again for each use.
  const counted = new Set<string>();
  let total = 0;

  async function transform(bytes: Uint8Array<ArrayBuffer>, next: TransformStreamDefaultController): Promise<void> {
    const key = hash('sha256', bytes);
    if (!counted.has(key)) {
      const size = await unpackedSize(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), limit - total);
      if (!counted.has(key) && (total += size) > limit) stop();
      counted.add(key);
    }
    next.enqueue(bytes);
  }

  globalThis.DecompressionStream = new Proxy(DecompressionStream, {
    construct(Native, [format]: [CompressionFormat]): object {
      const { readable, writable } = new TransformStream({ transform });
      return { readable: readable.pipeThrough(new Native(format)), writable };
    },
  });
}

/** For every other stream, which the library unpacks into a buffer that it doubles whenever it is full. */
function boundBuffers(limit: number, stop: Stop): void {
  globalThis.Uint8Array = new Proxy(Uint8Array, {
    construct: (Native, given: unknown[], wanted): object =>
      typeof given[0] === 'number' && given[0] > limit
        ? stop()
        : (Reflect.construct(Native, given, wanted === Uint8Array ? Native : wanted) as object),
  });
}

export function boundUnpacking(limit: number, stop: Stop): void {
  boundInflating(limit, stop);
  boundBuffers(Math.max(limit, PICTURE_BYTES), stop);
}
