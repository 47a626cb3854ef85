import { readLine } from '../cases/lines.js';
import { type Reader, textOf } from './source.js';

/** Plain text has no marks to drop, but people underline its titles or begin them with `#`. */
export const read: Reader = (source, emit) => {
  const raws = textOf(source, emit).split('\n');
  const isRule = (at: number): boolean => /^\s*[-=_*~]{3,}\s*$/.test(raws[at] ?? '');
  raws.forEach((raw, at) => {
    const place = `line ${at + 1}`;
    if (isRule(at) || !raw.trim()) return;
    const [, hashes, title] = /^(#{1,6}) +(.+)/.exec(raw) ?? [];
    const after = raws[at - 1]?.trim() && !isRule(at - 1) ? 'wrap' : 'gap';
    if (hashes && title) emit({ kind: 'heading', level: hashes.length, text: title.trim(), place });
    else emit({ ...readLine(raw, place, after), stressed: false, bold: after === 'gap' && isRule(at + 1) });
  });
};
