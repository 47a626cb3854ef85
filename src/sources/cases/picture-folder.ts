import { hash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Frame } from '../../domain/devices/frame.js';

export interface Pixels {
  readonly data: Uint8Array;
  readonly width: number;
  readonly height: number;
  readonly channels: 3 | 4;
}

/** Holds a source's pictures while it is read, since a long one has too many for memory. */
export class PictureFolder {
  constructor(private readonly folder: string) {}

  async put({ data, ...raw }: Pixels): Promise<Frame> {
    const { default: sharp } = await import('sharp');
    const png = await sharp(data, { raw }).removeAlpha().png().toBuffer();
    const blob = hash('sha256', png);
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFile(join(this.folder, blob), png);
    return { blob, width: raw.width, height: raw.height };
  }

  readonly read = (blob: string): Promise<Buffer> => readFile(join(this.folder, blob));
}
