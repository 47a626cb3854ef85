import type { Screenshot } from '../domain/devices/device.js';
import type { Size } from '../domain/devices/scale.js';

/** Red, green, blue and a fourth byte that means nothing, row after row. */
export interface Pixels extends Size {
  readonly data: Buffer;
}

export type Box = readonly [left: number, top: number, width: number, height: number];

const CHANNELS = 4;
/** Less than this in every channel is rounding, which no eye would notice. */
const NOTICEABLE = 12;
/** Changes this close together are one: the letters of a word, the dot of an i. */
const GAP = { across: 16, down: 3 };
/** Accents, italics and smoothing reach past a text's own box. */
const MASK_MARGIN = 3;
const MASK_COLOUR = Buffer.from([0x4a, 0x14, 0x8c, 0xff]);

export async function decode(png: Uint8Array): Promise<Pixels> {
  const { default: sharp } = await import('sharp');
  const { data, info } = await sharp(png).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

/** What must be painted to hide these boxes. */
export function maskAreas(boxes: readonly Box[], { width, height }: Size): Box[] {
  return boxes
    .filter(([, , wide, high]) => wide > 0 && high > 0)
    .map(([x, y, wide, high]): Box => {
      const [left, top] = [Math.max(Math.floor(x - MASK_MARGIN), 0), Math.max(Math.floor(y - MASK_MARGIN), 0)];
      const [right, bottom] = [Math.ceil(x + wide + MASK_MARGIN), Math.ceil(y + high + MASK_MARGIN)];
      return [left, top, Math.min(right, width) - left, Math.min(bottom, height) - top];
    })
    .filter(([, , wide, high]) => wide > 0 && high > 0);
}

/** The pixels as a PNG, with `areas` painted over. */
export async function encode({ data, width, height }: Pixels, areas: readonly Box[]): Promise<Screenshot> {
  const { default: sharp } = await import('sharp');
  const painted = areas.length > 0 ? Buffer.from(data) : data;
  for (const [left, top, wide, high] of areas) {
    for (let row = top; row < top + high; row += 1) {
      painted.fill(MASK_COLOUR, (row * width + left) * CHANNELS, (row * width + left + wide) * CHANNELS);
    }
  }
  const png = await sharp(painted, { raw: { width, height, channels: CHANNELS } })
    .removeAlpha()
    .png({ compressionLevel: 1 })
    .toBuffer();
  return { png, width, height };
}

/** From 0 for black to 255 for white. */
export function brightness({ data, width, height }: Pixels): Uint8Array {
  const levels = new Uint8Array(width * height);
  for (let pixel = 0, at = 0; pixel < levels.length; pixel += 1, at += CHANNELS) {
    levels[pixel] = (data[at]! + 2 * data[at + 1]! + data[at + 2]!) >> 2;
  }
  return levels;
}

/** The first and last column of each stretch of a row that differs. */
function changedStretches(one: Buffer, other: Buffer, start: number, width: number): [number, number][] {
  const stretches: [number, number][] = [];
  const end = start + width * CHANNELS;
  if (one.compare(other, start, end, start, end) === 0) return stretches;
  const differs = (at: number): boolean => Math.abs(one[at]! - other[at]!) >= NOTICEABLE;
  for (let column = 0, at = start; column < width; column += 1, at += CHANNELS) {
    if (!differs(at) && !differs(at + 1) && !differs(at + 2)) continue;
    const last = stretches.at(-1);
    if (last && column - last[1] <= GAP.across) last[1] = column;
    else stretches.push([column, column]);
  }
  return stretches;
}

/** Boxes round all that differs between two pictures. Where their sizes differ, that is all of the second. */
export function changesBetween(one: Pixels, other: Pixels): Box[] {
  const { width, height } = other;
  if (one.width !== width || one.height !== height) return [[0, 0, width, height]];
  type Extent = { left: number; top: number; right: number; bottom: number };
  const closed: Extent[] = [];
  let open: Extent[] = [];
  for (let row = 0; row < height; row += 1) {
    closed.push(...open.filter(({ bottom }) => row - bottom > GAP.down));
    open = open.filter(({ bottom }) => row - bottom <= GAP.down);
    for (const [first, last] of changedStretches(one.data, other.data, row * width * CHANNELS, width)) {
      const grown = { left: first, top: row, right: last, bottom: row };
      open = open.filter(({ left, top, right }) => {
        if (left - last > GAP.across || first - right > GAP.across) return true;
        grown.left = Math.min(grown.left, left);
        grown.top = Math.min(grown.top, top);
        grown.right = Math.max(grown.right, right);
        return false;
      });
      open.push(grown);
    }
  }
  return [...closed, ...open].map(({ left, top, right, bottom }) => [left, top, right - left + 1, bottom - top + 1]);
}

/** The shape of a text caret, which blinks whatever the application does. */
export function isCaret([, , width, height]: Box): boolean {
  return height >= 10 && height <= 100 && width <= Math.max(2, height / 8);
}
