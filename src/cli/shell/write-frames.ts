import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Config } from '../../features/platform/config.js';
import { PictureFolder } from '../../sources/cases/picture-folder.js';
import { pickFrames } from '../../sources/video/pick-frames.js';
import { tell } from './output.js';
import { requireVideoFile } from './test-files.js';

/** Writes the frames that a model would be shown of a video. */
export async function writeFrames(
  name: string,
  out: string,
  { limits, videoPrograms: programs }: Config,
): Promise<{ seconds: number; place: string; file: string }[]> {
  await requireVideoFile(name, limits);
  const folder = await mkdtemp(join(tmpdir(), 'testimony-frames-'));
  const interrupted = new AbortController();
  process.once('SIGINT', () => interrupted.abort());
  try {
    const pictures = new PictureFolder(folder);
    const video = { name, path: resolve(name), programs, limits, signal: interrupted.signal };
    const { frames, warnings } = await pickFrames(video, pictures, () => undefined);
    for (const { place, message } of warnings) tell(`${name}, ${place}: ${message}`);
    await mkdir(out, { recursive: true });
    const written = [];
    for (const { seconds, place, picture } of frames) {
      const file = join(out, `${seconds.toFixed(2).padStart(7, '0')}.png`);
      await writeFile(file, await pictures.read(picture.blob));
      written.push({ seconds, place, file });
    }
    return written;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
