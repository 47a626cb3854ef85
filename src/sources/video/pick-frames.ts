import type { Frame } from '../../domain/devices/frame.js';
import { Refusal } from '../../domain/common/refusal.js';
import type { SourceWarning } from '../cases/block.js';
import type { PictureFolder } from '../cases/picture-folder.js';
import { clockOf, examine, screensOf, type Video } from './decode.js';
import { changesIn } from './screen-changes.js';

export interface TimedFrame {
  readonly seconds: number;
  readonly place: string;
  readonly picture: Frame;
}

/** The frames at which a recording's screen changed. `progress` hears null if the video's length is not known. */
export async function pickFrames(
  video: Video,
  pictures: PictureFolder,
  progress: (share: number | null) => void,
): Promise<{ frames: TimedFrame[]; warnings: SourceWarning[] }> {
  const { name, limits } = video;
  const { seconds: length, hasSound } = await examine(video);
  const frames: TimedFrame[] = [];
  let reached = 0;
  const screens = screensOf(video, (seconds) => {
    reached = seconds;
    progress(length ? Math.min(seconds / length, 1) : null);
  });
  for await (const { seconds, ...pixels } of changesIn(screens)) {
    if (frames.length === limits.videoFrames) {
      const why = `The screen changes more than ${limits.videoFrames} times in ${name}`;
      throw new Refusal('TOO_LARGE', `${why}. Cut it into shorter videos.`);
    }
    frames.push({ seconds, place: clockOf(seconds), picture: await pictures.put({ ...pixels, channels: 3 }) });
  }
  const warnings: SourceWarning[] = [];
  if (length !== null && length - reached > 1 + length / 20) {
    const shortfall = `its picture ends at ${clockOf(reached)} of ${clockOf(length)}`;
    // Sound may well outlast the last change of a screen.
    if (!hasSound) throw new Refusal('INVALID_INPUT', `${name} is cut short: ${shortfall}. Copy or export it again.`);
    warnings.push({ place: clockOf(reached), message: `The video may be cut short: ${shortfall}.` });
  }
  if (hasSound) warnings.push({ place: clockOf(0), message: 'The sound was not used. Add what is only said aloud.' });
  return { frames, warnings };
}
