/** The screen at a moment, as red, green and blue bytes. */
export interface Screen {
  readonly seconds: number;
  readonly width: number;
  readonly height: number;
  readonly data: Buffer;
}

/** Compression shifts a pixel by less than this, and a letter or a tick by more. */
const STRONG = 72;
const LEAST_PIXELS = 10;
/** A thin, solid line down is a blinking caret. One that is shorter may be all that tells a 3 from an 8. */
const CARET = { width: 4, leastHeight: 14, solidity: 0.85 };
/** A faint change counts if it shifts the mean colour of enough cells, as a highlight or a shade does. */
const CELL = 16;
const FAINT = 9;
const LEAST_CELLS = 8;

/** A screen counts once it has stood for this long, which leaves out typing, scrolling and fading. */
const SETTLED_SECONDS = 0.4;
/** A screen that never rests is taken this often. */
const RESTLESS_SECONDS = 2;

/** Gathers the pixels that changed strongly, from the top down. */
class Marks {
  private count = 0;
  private top = 0;
  private bottom = 0;
  private readonly inColumn = new Map<number, number>();

  add(x: number, y: number): void {
    if (this.count++ === 0) this.top = y;
    this.bottom = y;
    this.inColumn.set(x, (this.inColumn.get(x) ?? 0) + 1);
  }

  /** No further mark could make them a caret or a speck. */
  get areWide(): boolean {
    return this.count >= LEAST_PIXELS && this.inColumn.size > CARET.width;
  }

  get areChange(): boolean {
    const height = this.bottom - this.top + 1;
    const isCaret = height >= CARET.leastHeight && Math.max(...this.inColumn.values()) >= height * CARET.solidity;
    return this.count >= LEAST_PIXELS && !isCaret;
  }
}

export function differs({ data: a, width, height }: Screen, { data: b }: Screen): boolean {
  const shifts = new Int32Array(Math.ceil(width / CELL) * 3);
  const marks = new Marks();
  let cells = 0;
  for (let y = 0; y < height; y++) {
    const [start, end] = [y * width * 3, (y + 1) * width * 3];
    if (a.compare(b, start, end, start, end) !== 0) {
      for (let x = 0, at = start; x < width; x++, at += 3) {
        const red = a[at]! - b[at]!;
        const green = a[at + 1]! - b[at + 1]!;
        const blue = a[at + 2]! - b[at + 2]!;
        const cell = ((x / CELL) | 0) * 3;
        shifts[cell]! += red;
        shifts[cell + 1]! += green;
        shifts[cell + 2]! += blue;
        // By brightness, since codecs keep colour far less well.
        if (Math.abs(red * 2 + green * 5 + blue) > STRONG * 8) marks.add(x, y);
      }
    }
    if (marks.areWide) return true;
    if (y % CELL < CELL - 1) continue;
    for (let cell = 0; cell < shifts.length; cell += 3)
      if (shifts.subarray(cell, cell + 3).some((shift) => Math.abs(shift) > FAINT * CELL * CELL)) cells++;
    if (cells >= LEAST_CELLS) return true;
    shifts.fill(0);
  }
  return marks.areChange;
}

/** The first screen, and each later one that differs from the one picked before it. */
export async function* changesIn(screens: AsyncIterable<Screen>): AsyncGenerator<Screen> {
  let picked: Screen | undefined;
  let showing: Screen | undefined;
  let restlessSince = 0;
  const isNew = (screen: Screen): boolean => !picked || differs(picked, screen);
  for await (const screen of screens) {
    if (showing && !differs(showing, screen)) continue;
    const hasSettled = showing && screen.seconds - showing.seconds >= SETTLED_SECONDS;
    if (showing && (hasSettled || !picked || screen.seconds - restlessSince > RESTLESS_SECONDS)) {
      if (isNew(showing)) yield (picked = showing);
      restlessSince = screen.seconds;
    }
    showing = screen;
  }
  if (showing && isNew(showing)) yield showing;
}
