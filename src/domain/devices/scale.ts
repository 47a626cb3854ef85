import type { Point } from './target.js';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** The pixel of `to` that lies under the middle of a pixel of `from`. */
export function rescale({ x, y }: Point, from: Size, to: Size): Point {
  return {
    x: Math.min(to.width - 1, Math.floor(((x + 0.5) * to.width) / from.width)),
    y: Math.min(to.height - 1, Math.floor(((y + 0.5) * to.height) / from.height)),
  };
}
