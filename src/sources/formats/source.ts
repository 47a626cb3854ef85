import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { InputLimits } from '../../domain/common/input-limits.js';
import type { Frame } from '../../domain/devices/frame.js';
import { type Emit, excerpt } from '../cases/block.js';
import type { PictureFolder } from '../cases/picture-folder.js';
import { withPlainSpaces } from '../cases/typed-text.js';

export interface Source {
  name: string;
  buffer: Buffer;
}

/** Turns one format into blocks. An error that is not a refusal says why the file cannot be read. */
export type Reader = (source: Source, emit: Emit, limits: InputLimits) => void | Promise<void>;

/** A part of a source as it stands, for a model. A text with no place is a whole file, whose lines are its places. */
export type Prose =
  { readonly place: string | null; readonly text: string } | { readonly place: string; readonly picture: Frame };

export interface ProseTools {
  readonly limits: InputLimits;
  readonly pictures: PictureFolder;
  readonly signal: AbortSignal;
}

export type ProseReader = (source: Source, tools: ProseTools) => Prose[] | Promise<Prose[]>;

/** Excel's plain "CSV" and older editors write Windows-1252. No file says that it is, so reading one so is told. */
export function textOf({ buffer }: Source, emit?: Emit): string {
  const encoding = getBOMEncoding(buffer) ?? (isUtf8(buffer) ? 'utf-8' : 'windows-1252');
  const text = legacyHookDecode(buffer, encoding).replace(/\r\n?/g, '\n');
  const placeOf = (at: number): string => `line ${text.slice(0, at).split('\n').length}`;
  const damage = text.search(/[\0\uFFFD]/);
  if (damage >= 0) throw new Error(`${placeOf(damage)} has bytes that are not text. Save the file as UTF-8.`);
  if (encoding === 'windows-1252') {
    const { 0: word, index } = /\p{L}{0,20}\P{ASCII}\p{L}{0,20}/u.exec(text)!;
    const message = `${excerpt(word)} is not UTF-8, so the file was read as Windows-1252. If it reads wrong, save it as UTF-8.`;
    emit?.({ kind: 'warning', place: placeOf(index), message });
  }
  return withPlainSpaces(text);
}
