import { LRUCache } from 'lru-cache';
import sharp, { type Sharp } from 'sharp';
import type { Frame } from '../../domain/devices/frame.js';
import type { Size } from '../../domain/devices/scale.js';
import type { Point } from '../../domain/devices/target.js';
import type { ModelRequest } from '../../domain/models/model.js';
import { fit, type ImageLimits } from './image-space.js';

export interface Picture {
  readonly mediaType: 'image/png' | 'image/jpeg';
  readonly base64: string;
}

export const dataUrl = ({ mediaType, base64 }: Picture): string => `data:${mediaType};base64,${base64}`;

// Twenty full pictures are 24 MB as base64, of the 32 MB that a request may have. A last batch can add more, so those
// get less. A picture's allowance depends only on its position: its bytes must not change as the conversation grows.
const FULL_PICTURES = 20;
const FULL_BYTES = 900_000;
const LATE_BYTES = 150_000;
const JPEG_QUALITIES = [85, 60, 35, 15, 5, 1];
const ZOOM_EDGE = 1280;

const encoded = new LRUCache<string, Picture>({ maxSize: 96e6, sizeCalculation: ({ base64 }) => base64.length });

/** Makes the pictures of one request, in order. */
export class Pictures {
  private count = 0;

  constructor(
    readonly limits: ImageLimits,
    private readonly readBlob: ModelRequest['readBlob'],
  ) {}

  screen(frame: Frame): Promise<Picture> {
    const size = fit(frame, this.limits);
    return this.cached([frame.blob, size], async (maxBytes) => {
      const bytes = await this.readBlob(frame.blob);
      const { width, height, format } = await sharp(bytes).metadata();
      const sendable = format === 'png' && width === size.width && height === size.height && bytes.length <= maxBytes;
      return sendable ? picture('image/png', bytes) : encode(sharp(bytes), size, maxBytes);
    });
  }

  /** A region, cut from the frame at its full resolution and enlarged. */
  zoom(frame: Frame, from: Point, to: Point): Promise<Picture> {
    return this.cached([frame.blob, from, to, this.limits], async (maxBytes) => {
      const image = sharp(await this.readBlob(frame.blob));
      const stored = await image.metadata();
      const [left, width] = span(from.x / frame.width, to.x / frame.width, stored.width);
      const [top, height] = span(from.y / frame.height, to.y / frame.height, stored.height);
      const size = fit({ width, height }, this.limits, Math.max(ZOOM_EDGE, width, height));
      return encode(image.extract({ left, top, width, height }), size, maxBytes);
    });
  }

  /** For a provider that demands a picture when there is no frame. */
  blank(screen: Size): Promise<Picture> {
    const size = fit(screen, this.limits);
    return this.cached([size], (maxBytes) =>
      encode(sharp({ create: { ...size, channels: 3, background: 'gray' } }), size, maxBytes),
    );
  }

  private async cached(identity: unknown[], make: (maxBytes: number) => Promise<Picture>): Promise<Picture> {
    const maxBytes = this.count++ < FULL_PICTURES ? FULL_BYTES : LATE_BYTES;
    const key = JSON.stringify([identity, maxBytes]);
    const made = encoded.get(key) ?? (await make(maxBytes));
    encoded.set(key, made);
    return made;
  }
}

/** The first pixel and the length of the part of a side between two fractions of it. */
function span(from: number, to: number, side: number): [number, number] {
  const start = Math.min(side - 1, Math.round(from * side));
  return [start, Math.max(1, Math.min(side, Math.round(to * side)) - start)];
}

function picture(mediaType: Picture['mediaType'], bytes: Uint8Array): Picture {
  return { mediaType, base64: Buffer.from(bytes).toString('base64') };
}

/** Lossless where that fits, else the best JPEG that does. */
async function encode(source: Sharp, size: Size, maxBytes: number): Promise<Picture> {
  const { data, info } = await source
    .resize({ ...size, fit: 'fill' })
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const pixels = (): Sharp => sharp(data, { raw: { ...size, channels: info.channels } });
  let bytes = await pixels().png().toBuffer();
  if (bytes.length <= maxBytes) return picture('image/png', bytes);
  for (const quality of JPEG_QUALITIES) {
    bytes = await pixels().jpeg({ quality }).toBuffer();
    if (bytes.length <= maxBytes) break;
  }
  return picture('image/jpeg', bytes);
}
