import type { Size } from '../../domain/devices/scale.js';

/** The largest image that a model takes without shrinking it, which would shift its coordinates. */
export interface ImageLimits {
  readonly longEdge: number;
  readonly patchSide: number;
  readonly patches: number;
}

/** A screen, and the image of it that a model sees and points at. */
export interface ImageSpace {
  readonly device: Size;
  readonly image: Size;
}

/** The largest size of the same shape that is within the limits and no longer than `longEdge`. */
export function fit(size: Size, limits: ImageLimits, longEdge: number = Math.max(size.width, size.height)): Size {
  for (let edge = Math.min(longEdge, limits.longEdge); ; edge--) {
    const scale = edge / Math.max(size.width, size.height);
    const width = Math.max(1, Math.round(size.width * scale));
    const height = Math.max(1, Math.round(size.height * scale));
    const patches = Math.ceil(width / limits.patchSide) * Math.ceil(height / limits.patchSide);
    if (patches <= limits.patches || edge <= 1) return { width, height };
  }
}

export function imageSpace({ width, height }: Size, limits: ImageLimits): ImageSpace {
  return { device: { width, height }, image: fit({ width, height }, limits) };
}
