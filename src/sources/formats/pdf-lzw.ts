const CLEAR = 256;
const END = 257;
const FIRST_ENTRY = 258;
const ENTRIES = 4096;
const WIDEST_CODE = 12;

/**
 * Gives a function that takes an LZW stream piece by piece, and says how long each is unpacked. It needs only the
 * lengths of the table's entries, and so unpacks nothing. With `earlyChange`, codes grow wider one entry sooner.
 */
export function lzwMeasure(earlyChange: boolean): (piece: Buffer) => number {
  const lengths = new Uint16Array(ENTRIES).fill(1);
  let [held, bits, next, previous, hasEnded] = [0, 0, FIRST_ENTRY, 0, false];
  return (piece) => {
    let total = 0;
    for (let at = 0; at < piece.length && !hasEnded; at++) {
      held = (held << 8) | piece[at]!;
      bits += 8;
      const width = Math.min(32 - Math.clz32(next + Number(earlyChange)), WIDEST_CODE);
      if (bits < width) continue;
      bits -= width;
      const code = (held >>> bits) & ((1 << width) - 1);
      if (code === CLEAR) [next, previous] = [FIRST_ENTRY, 0];
      else if (code === END || code > next) hasEnded = true;
      else {
        if (previous > 0 && next < ENTRIES) lengths[next++] = previous + 1;
        total += previous = lengths[code]!;
      }
    }
    return total;
  };
}
