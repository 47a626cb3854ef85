import { buffer } from 'node:stream/consumers';
import { Injectable } from '@nestjs/common';
import { Refusal } from '../../domain/common/refusal.js';
import type { Frame } from '../../domain/devices/frame.js';
import { Sha256 } from '../../domain/log/event.js';
import type { GivenEntry } from '../../domain/reported/given-entry.js';
import { counted } from '../../record/files/counted.js';
import { sha256 } from '../../record/log/envelope.js';
import { UsesPlatform } from '../platform/uses-platform.js';

const FORMATS = ['png', 'jpeg', 'webp', 'gif'];

export interface CheckedFrame {
  readonly frame: Frame;
  /** Null when it is stored already. */
  readonly png: Buffer | null;
}

/** Other agents' screenshots. They are held to the limits of our own, and kept as PNG like them. */
@Injectable()
export class ReportedFrames extends UsesPlatform {
  async upload(workspace: string, content: AsyncIterable<Uint8Array>): Promise<string> {
    const image = await buffer(counted(content, (bytes) => this.checkSize(bytes)));
    return this.platform.blobs.put(workspace, (await this.check(image)).png);
  }

  /** Stores nothing, so that a batch that is refused leaves nothing behind. */
  async of(workspace: string, { image, frame: hash }: GivenEntry): Promise<CheckedFrame> {
    if (image != null) return this.check(Buffer.from(image.replace(/^data:[^,]*,/, ''), 'base64'));
    const stored = Sha256.safeParse(hash).success && (await this.platform.blobs.get(workspace, hash!));
    if (!stored) throw new Refusal('NOT_FOUND', 'An entry names a frame that is not stored. Send it to /frames first.');
    const { frame, png } = await this.check(stored);
    return { frame, png: frame.blob === hash ? null : png };
  }

  private checkSize(bytes: number): void {
    const limit = this.platform.config.limits.screenshotBytes;
    if (bytes > limit) throw new Refusal('TOO_LARGE', `A frame is larger than the limit of ${limit} bytes.`);
  }

  private async check(bytes: Buffer): Promise<{ frame: Frame; png: Buffer }> {
    const unreadable = (): never => {
      throw new Refusal('INVALID_INPUT', 'A frame is not a PNG, JPEG, WebP or GIF image.');
    };
    this.checkSize(bytes.length);
    const { default: sharp } = await import('sharp');
    const image = bytes.length > 0 ? sharp(bytes, { limitInputPixels: false }) : unreadable();
    const { format, width, height } = await image.metadata().catch(unreadable);
    if (!FORMATS.includes(format)) unreadable();
    const limit = this.platform.config.limits.screenshotSide;
    if (Math.max(width, height) > limit)
      throw new Refusal('TOO_LARGE', `A frame is ${width} by ${height} pixels, and the limit is ${limit} a side.`);
    const png = format === 'png' ? bytes : await image.png().toBuffer().catch(unreadable);
    this.checkSize(png.length);
    return { frame: { blob: sha256(png), width, height }, png };
  }
}
