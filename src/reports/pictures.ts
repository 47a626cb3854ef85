/** Gives a frame as a `data:` address, or null if it has been erased. */
export type PictureOf = (blob: string) => Promise<string | null>;

/** Wide enough to read, and small enough that a report of a thousand steps can still be sent. */
const PICTURE_WIDTH = 1_000;

export function picturesFrom(frameOf: (blob: string) => Promise<Uint8Array | null>): PictureOf {
  return async (blob) => {
    const frame = await frameOf(blob);
    if (!frame) return null;
    const { default: sharp } = await import('sharp');
    const small = await sharp(frame)
      .resize({ width: PICTURE_WIDTH, withoutEnlargement: true })
      .webp({ effort: 1 })
      .toBuffer();
    return `data:image/webp;base64,${small.toString('base64')}`;
  };
}
