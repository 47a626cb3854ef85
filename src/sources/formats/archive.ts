import { StringDecoder } from 'node:string_decoder';
import { crc32 } from 'node:zlib';
import { type Handler, parseDocument, Parser } from 'htmlparser2';
import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl';
import type { InputLimits } from '../../domain/common/input-limits.js';
import { megabytes, requireMemory, tooLarge } from '../cases/refusals.js';
import type { Source } from './source.js';

/** How many bytes a tree of XML takes for each byte of its text. */
const TREE_FACTOR = 20;

/** The parts of an Office file. Each is unpacked only as far as it is read, so that a limit can stop that early. */
export class Archive {
  private constructor(
    readonly name: string,
    private readonly zip: ZipFile,
    readonly parts: ReadonlyMap<string, Entry>,
  ) {}

  static async open({ name, buffer }: Source, limits: InputLimits): Promise<Archive> {
    if (buffer.toString('latin1', 0, 2) !== 'PK')
      throw new Error(
        'it is not an Office file, or it is in an old format or has a password. Save it again from Word or Excel.',
      );
    const zip = await fromBufferPromise(buffer).catch((cause: unknown) => {
      throw new Error('it is damaged or cut short. Save or download it again.', { cause });
    });
    const parts = new Map<string, Entry>();
    let unpacked = 0;
    for await (const entry of zip.eachEntry()) {
      unpacked += entry.uncompressedSize;
      if (unpacked > limits.unpackedBytes)
        throw tooLarge(name, `unpacks to more than ${megabytes(limits.unpackedBytes)}`);
      parts.set(entry.fileName, entry);
    }
    return new Archive(name, zip, parts);
  }

  /** A part that is not there is empty. */
  async *chunksOf(part: string): AsyncGenerator<string> {
    const entry = this.parts.get(part);
    if (!entry) return;
    const decoder = new StringDecoder();
    let checksum = 0;
    // The stream fails as soon as a part gives more than its stated size.
    for await (const chunk of (await this.zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      checksum = crc32(chunk, checksum);
      yield decoder.write(chunk);
    }
    if (checksum !== entry.crc32) throw new Error(`its part ${part} is damaged. Save or download it again.`);
  }

  /** For a part that is read as a tree. */
  async textOf(part: string): Promise<string> {
    requireMemory(this.name, (this.parts.get(part)?.uncompressedSize ?? 0) * TREE_FACTOR);
    let text = '';
    for await (const chunk of this.chunksOf(part)) text += chunk;
    return text;
  }

  async treeOf(part: string): Promise<ReturnType<typeof parseDocument>> {
    return parseDocument(await this.textOf(part), { xmlMode: true });
  }

  /** Hands a part's XML to the handler, and pauses after each piece of it. */
  async *feed(part: string, handler: Partial<Handler>): AsyncGenerator<void> {
    const parser = new Parser(handler, { xmlMode: true });
    for await (const chunk of this.chunksOf(part)) yield parser.write(chunk);
    yield parser.end();
  }
}
