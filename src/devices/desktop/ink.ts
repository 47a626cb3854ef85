import type { Point } from '../../domain/devices/target.js';
import type { Box } from '../pixels.js';

/** A screen's brightness, a byte for each pixel. */
export interface Levels {
  readonly levels: Uint8Array;
  readonly width: number;
}

/** The shape of a few letters, which is the same in any colour. Its points are measured from its box's corner. */
export interface Stroke {
  /** The strongest comes first. */
  readonly ink: readonly Point[];
  readonly paper: readonly Point[];
}

const FAINTEST = 40;
/** Fewer points would be found in any text. */
const FEWEST_POINTS = 24;
const LINE_HEIGHTS_IN_STROKE = 3;
const TALLEST_LINE = 64;

function strokeOf({ levels, width }: Levels, [left, top]: Box, [x, y, wide, high]: Box): Stroke[] {
  const points = Array.from({ length: wide * high }, (_, index) => {
    const point = { x: x + (index % wide), y: y + Math.floor(index / wide) };
    return { ...point, level: levels[(top + point.y) * width + left + point.x]! };
  });
  const background = points.map(({ level }) => level).sort((a, b) => a - b)[points.length >> 1]!;
  const contrast = ({ level }: { level: number }): number => Math.abs(level - background);
  points.sort((a, b) => contrast(b) - contrast(a));
  const strongest = contrast(points[0]!);
  const ink = points.filter((point) => contrast(point) >= 0.6 * strongest);
  const paper = points.filter((point) => contrast(point) <= 0.03 * strongest);
  return strongest >= FAINTEST && ink.length >= FEWEST_POINTS && paper.length >= FEWEST_POINTS ? [{ ink, paper }] : [];
}

/** What a box shows, in pieces, so that it is still known when part of it is covered or deleted. */
export function strokesIn(screen: Levels, box: Box): Stroke[] {
  const [, , wide, high] = box;
  const line = Math.min(high, TALLEST_LINE);
  const length = Math.min(wide, line * LINE_HEIGHTS_IN_STROKE);
  const strokes: Stroke[] = [];
  if (wide < line) return strokes;
  for (let y = 0; y + line <= high; y += line) {
    for (let x = 0; x < wide; x += length)
      strokes.push(...strokeOf(screen, box, [Math.min(x, wide - length), y, length, line]));
  }
  return strokes;
}

/** Where the corner of a stroke's box would be, for each place that shows the stroke. */
export function findStroke({ levels, width }: Levels, stroke: Stroke): Point[] {
  const [anchor] = stroke.ink as [Point];
  const offsetsOf = (points: readonly Point[]): number[] =>
    points.map(({ x, y }) => (y - anchor.y) * width + x - anchor.x);
  const [ink, paper] = [offsetsOf(stroke.ink), offsetsOf(stroke.paper)];
  const blank = paper.at(-1)!;
  const found: Point[] = [];
  for (let at = Math.max(0, -blank), end = levels.length - Math.max(0, blank); at < end; at += 1) {
    const background = levels[at + blank]!;
    const contrast = levels[at]! - background;
    if (contrast > -FAINTEST && contrast < FAINTEST) continue;
    const share = (offset: number): number => (levels[at + offset]! - background) / contrast;
    if (ink.every((offset) => share(offset) >= 0.3) && paper.every((offset) => Math.abs(share(offset)) <= 0.3)) {
      found.push({ x: (at % width) - anchor.x, y: Math.floor(at / width) - anchor.y });
    }
  }
  return found;
}
