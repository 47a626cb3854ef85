import { EventEmitter, once } from 'node:events';
import type { Readable } from 'node:stream';
import type { InputLimits } from '../../domain/common/input-limits.js';
import { Refusal } from '../../domain/common/refusal.js';
import { startProgram, type VideoPrograms } from './programs.js';
import type { Screen } from './screen-changes.js';

export interface Video {
  readonly name: string;
  /** An absolute path. */
  readonly path: string;
  readonly programs: VideoPrograms;
  readonly limits: InputLimits;
  readonly signal: AbortSignal;
}

export interface VideoFacts {
  /** Null where the file does not say, as a browser's recording does not. */
  readonly seconds: number | null;
  readonly hasSound: boolean;
}

/** Containers that hold their own pictures. Playlists, lists of files and the like name other things to open. */
const CONTAINERS = 'mov,matroska,avi,flv,asf,mpeg,mpegts,mpegvideo';
const SAMPLES_PER_SECOND = 4;
const LONG_EDGE = 1600;

/** Prints the time of each frame that passes, then a line with the key. */
const tell = (key: string): string =>
  `metadata=add:key=${key}:value=1,metadata=print:key=${key}:direct=1:file='pipe\\:2'`;
const FILTERS = [
  `fps=${SAMPLES_PER_SECOND}:round=up`,
  tell('seen'),
  // Drops only what is as good as identical, so that a still screen costs no more than its decoding.
  'mpdecimate=hi=256:lo=128:frac=0.01',
  `scale='min(${LONG_EDGE},iw)':'min(${LONG_EDGE},ih)':force_original_aspect_ratio=decrease`,
  tell('sent'),
].join();

function inputOf({ path, limits }: Video): string[] {
  return [
    ...['-hide_banner', '-nostdin', '-protocol_whitelist', 'file', '-format_whitelist', CONTAINERS],
    ...['-max_pixels', String(limits.screenshotSide ** 2), '-i', `file:${path}`],
  ];
}

/** As a player shows it, such as `1:05` or `0:02.5`. */
export function clockOf(seconds: number): string {
  const clock = new Date(Math.round(seconds * 100) * 10).toISOString().slice(11, 22);
  return clock.replace(/^00:0?|^0/, '').replace(/\.?0{1,2}$/, '');
}

function unreadable({ name, path }: Video, problem: string): Refusal {
  const cause = problem
    .replaceAll(`file:${path}: `, '')
    .replace(/^\[[^\]]*\] /, '')
    .replace(/\.$/, '');
  const why = /whitelist/.test(cause) ? 'it is a playlist or another kind of file' : cause.slice(0, 200);
  return new Refusal('INVALID_INPUT', `${name} is damaged, or is not a video (${why}). Record or export it again.`);
}

function requireLength({ name, limits }: Video, seconds: number): void {
  if (seconds > limits.videoSeconds)
    throw new Refusal(
      'TOO_LARGE',
      `${name} is longer than ${clockOf(limits.videoSeconds)}. Cut it into shorter videos.`,
    );
}

export async function examine(video: Video): Promise<VideoFacts> {
  const lines: string[] = [];
  const hear = (line: string): void => void (lines.length < 1_000 && lines.push(line));
  // With nothing to write, ffmpeg describes its input and fails.
  const { stdout, ended } = await startProgram(video.programs, 'ffmpeg', inputOf(video), {
    hear,
    signal: video.signal,
  });
  stdout.resume();
  await ended;
  video.signal.throwIfAborted();
  const has = (kind: string): boolean => lines.some((line) => new RegExp(`^ +Stream #0:\\S+ ${kind}:`).test(line));
  if (!lines.some((line) => line.startsWith('Input #0')))
    throw unreadable(
      video,
      lines.find((line) => line.includes('whitelist')) ?? lines.at(-1) ?? 'ffmpeg gave no reason',
    );
  if (!has('Video')) throw unreadable(video, 'it has no picture');
  const stated = lines.flatMap((line) => /^ {2}Duration: (\d+):(\d+):([\d.]+)/.exec(line)?.slice(1) ?? []);
  const seconds = stated.length > 0 ? stated.slice(0, 3).reduce((sum, part) => sum * 60 + Number(part), 0) : null;
  requireLength(video, seconds ?? 0);
  return { seconds, hasSound: has('Audio') };
}

/** Reads pictures in the PPM format, whose header gives their size. */
async function* picturesIn(stream: Readable): AsyncGenerator<Omit<Screen, 'seconds'>> {
  let head = Buffer.alloc(0);
  let picture: Omit<Screen, 'seconds'> | undefined;
  let filled = 0;
  for await (let chunk of stream as AsyncIterable<Buffer>) {
    while (chunk.length > 0) {
      if (!picture) {
        head = Buffer.concat([head, chunk]);
        const [header, width, height] = /^P6\n(\d+) (\d+)\n255\n/.exec(head.toString('latin1', 0, 32)) ?? [];
        if (!header) break;
        const size = { width: Number(width), height: Number(height) };
        picture = { ...size, data: Buffer.allocUnsafe(size.width * size.height * 3) };
        [chunk, head, filled] = [head.subarray(header.length), Buffer.alloc(0), 0];
      }
      const copied = chunk.copy(picture.data, filled);
      chunk = chunk.subarray(copied);
      if ((filled += copied) < picture.data.length) continue;
      yield picture;
      picture = undefined;
    }
  }
}

/** The screen a few times a second, less repeats. `reached` hears how far the decoding has come. */
export async function* screensOf(video: Video, reached: (seconds: number) => void): AsyncGenerator<Screen> {
  const times: number[] = [];
  const heard = new EventEmitter();
  let [time, furthest] = [0, 0];
  let problem: string | undefined;
  const hear = (line: string): void => {
    const stated = /^frame:\d+ +pts:(-?\d+) /.exec(line)?.[1];
    if (stated) time = Math.max(0, Number(stated) / SAMPLES_PER_SECOND);
    else if (line === 'seen=1') reached((furthest = time));
    else if (line === 'sent=1') heard.emit('time', times.push(time));
    else problem ??= line;
  };
  const args = [
    ...['-loglevel', 'error', '-xerror', ...inputOf(video), '-map', '0:V:0'],
    // A file may be longer than it says.
    ...['-vf', `trim=end=${video.limits.videoSeconds + 1},${FILTERS}`, '-vsync', 'passthrough'],
    ...['-pix_fmt', 'rgb24', '-c:v', 'ppm', '-f', 'image2pipe', 'pipe:1'],
  ];
  const ffmpeg = await startProgram(video.programs, 'ffmpeg', args, { hear, signal: video.signal });
  try {
    let count = 0;
    for await (const picture of picturesIn(ffmpeg.stdout)) {
      if (times.length === 0) await Promise.race([once(heard, 'time'), ffmpeg.ended]);
      if (problem !== undefined || times.length === 0) break;
      count++;
      yield { ...picture, seconds: times.shift()! };
    }
    const succeeded = problem === undefined && (await ffmpeg.ended);
    // Steps from the half of a video that could be read would make a test that passes too easily.
    if (!succeeded || problem !== undefined || count === 0)
      throw unreadable(
        video,
        `at ${clockOf(furthest)}, ${problem?.replace(/^\[[^\]]*\] /, '') ?? 'no picture could be read'}`,
      );
    requireLength(video, furthest);
  } catch (error) {
    video.signal.throwIfAborted();
    throw error;
  } finally {
    await ffmpeg.stop();
  }
}
