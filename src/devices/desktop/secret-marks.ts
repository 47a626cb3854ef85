import { isDeepStrictEqual } from 'node:util';
import type { Point } from '../../domain/devices/target.js';
import { type Box, brightness, changesBetween, isCaret, type Pixels } from '../pixels.js';
import { findStroke, type Stroke, strokesIn } from './ink.js';
import type { Desktop, ForegroundWindow } from './systems/desktop.js';

interface Mark {
  readonly window: ForegroundWindow;
  /** Measured from the window's corner. */
  readonly box: Box;
  readonly strokes: readonly Stroke[];
}

/** Each costs a pass over every frame. */
const MOST_STROKES = 16;
/** "Show password" swaps dots for letters, which are wider. */
const WIDENING = 1.6;

function thinned(strokes: Stroke[]): Stroke[] {
  const stride = Math.ceil(strokes.length / MOST_STROKES);
  return strokes.filter((_, index) => index % stride === 0);
}

/**
 * A desktop cannot be asked what it shows, so whatever changed while a secret was typed is taken to be the secret.
 * That place is masked for as long as its window is open, and so is any other place where the same shapes turn up.
 * The marks outlast a run, as the windows do.
 */
export class SecretMarks {
  private marks: Mark[] = [];
  /** From a secret's first key until the next input, since a slow program may draw it late. */
  private typing: { window: ForegroundWindow; corner: Point; before: Pixels } | null = null;

  get isEmpty(): boolean {
    return this.marks.length === 0;
  }

  get isTyping(): boolean {
    return this.typing !== null;
  }

  begin(window: ForegroundWindow, corner: Point, before: Pixels): void {
    this.typing = { window, corner, before };
  }

  end(after: Pixels): void {
    if (!this.typing) return;
    const { window, corner, before } = this.typing;
    const screen = { levels: brightness(after), width: after.width };
    for (const changed of changesBetween(before, after).filter((box) => !isCaret(box))) {
      const [left, top, wide, high] = changed;
      const strokes = thinned(strokesIn(screen, changed));
      const mark: Mark = { window, box: [left - corner.x, top - corner.y, wide, high], strokes };
      // A program that stays open is signed in to again and again.
      if (!this.marks.some((known) => isDeepStrictEqual(known, mark))) this.marks.push(mark);
    }
    this.typing = null;
  }

  async forgetClosedWindows(desktop: Desktop): Promise<void> {
    const places = await Promise.all(this.marks.map(({ window }) => desktop.placeOf(window)));
    this.marks = this.marks.filter((_, index) => places[index] !== 'closed');
  }

  /** What to mask in a capture that has just been made. */
  async boxesIn(pixels: Pixels, desktop: Desktop): Promise<Box[]> {
    const { marks, typing } = this;
    const boxes = typing ? changesBetween(typing.before, pixels) : [];
    if (marks.length === 0) return boxes;
    const screen = { levels: brightness(pixels), width: pixels.width };
    for (const { window, box, strokes } of marks) {
      const [left, top, wide, high] = box;
      const corner = await desktop.placeOf(window);
      if (typeof corner === 'object') boxes.push([corner.x + left, corner.y + top, wide * WIDENING, high]);
      for (const { x, y } of strokes.flatMap((stroke) => findStroke(screen, stroke))) boxes.push([x, y, wide, high]);
    }
    return boxes;
  }
}
