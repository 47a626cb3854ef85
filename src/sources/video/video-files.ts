import { createWriteStream } from 'node:fs';
import { extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { InputLimits } from '../../domain/common/input-limits.js';
import { Refusal } from '../../domain/common/refusal.js';
import { megabytes } from '../cases/refusals.js';

const EXTENSIONS = /^\.(mp4|m4v|mpe?g|mov|avi|flv|webm|mkv|wmv|3gpp?)$/i;

export const isVideo = (name: string): boolean => EXTENSIONS.test(extname(name));
export const isLink = (name: string): boolean => /^https?:\/\//i.test(name);

export function requireVideoSize(name: string, bytes: number, limits: InputLimits): void {
  if (bytes > limits.videoBytes)
    throw new Refusal(
      'TOO_LARGE',
      `${name} is larger than ${megabytes(limits.videoBytes)}. Cut it into shorter videos.`,
    );
}

export function writeVideo(path: string, content: AsyncIterable<Uint8Array>): Promise<void> {
  return pipeline(content, createWriteStream(path, { mode: 0o600 }));
}
