import { messageOf, Refusal } from '../../domain/common/refusal.js';
import type { AddressGuard } from '../../network/address-guard.js';
import { counted } from '../../record/files/counted.js';
import type { Video } from './decode.js';
import { startProgram } from './programs.js';
import { requireVideoSize, writeVideo } from './video-files.js';

type Progress = (share: number | null) => void;

/** yt-dlp makes its own requests, past the guard. So it gets only these sites, and only their own extractors. */
const SITES = /^(?:(?:www\.|m\.)?youtube\.com|youtu\.be|(?:www\.|player\.)?vimeo\.com|drive\.google\.com)$/;
const EXTRACTORS = 'youtube,youtubeytbe,vimeo,googledrive';
const MOST_REDIRECTS = 5;

export function linkFrom(text: string): URL {
  const url = URL.parse(text.trim());
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new Refusal('INVALID_INPUT', 'A link must be an http or https address, with no password in it.');
}

/** What is recorded of a link. The rest of its query may be a signature that opens it. */
export function nameOfLink({ origin, pathname, hostname, searchParams }: URL): string {
  const id = SITES.test(hostname) ? ['v', 'id'].find((key) => searchParams.has(key)) : undefined;
  return `${origin}${pathname}${id ? `?${id}=${encodeURIComponent(searchParams.get(id)!)}` : ''}`;
}

function failed({ name }: Video, why: string): Refusal {
  return new Refusal('INVALID_INPUT', `${name} could not be downloaded: ${why}`);
}

async function follow(link: URL, video: Video, guard: AddressGuard): Promise<Response> {
  for (let [url, redirects] = [link, 0]; redirects <= MOST_REDIRECTS; redirects++) {
    const response = await guard.fetch(url, { signal: video.signal });
    if (response.ok && !response.headers.get('content-type')?.startsWith('text/html')) return response;
    await response.body?.cancel();
    const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
    if (response.ok) throw failed(video, 'it is a web page. Link to the file itself, or upload it.');
    if (!location) throw failed(video, `the server answered ${response.status}. Check that it opens with no sign-in.`);
    url = new URL(location, url);
  }
  throw failed(video, `it redirects more than ${MOST_REDIRECTS} times.`);
}

async function fetchFile(link: URL, video: Video, guard: AddressGuard, progress: Progress): Promise<void> {
  const { name, path, limits } = video;
  const { body, headers } = await follow(link, video, guard);
  const length = Number(headers.get('content-length'));
  const content = counted((body ?? []) as AsyncIterable<Uint8Array>, (bytes) => {
    requireVideoSize(name, Math.max(bytes, length), limits);
    progress(length ? Math.min(bytes / length, 1) : null);
  });
  await writeVideo(path, content);
}

async function fetchFromSite(link: URL, video: Video, progress: Progress): Promise<void> {
  const { name, path, limits, programs, signal } = video;
  const args = [
    ...['--ignore-config', '--no-cache-dir', '--no-playlist', '--use-extractors', EXTRACTORS],
    // One file, so that yt-dlp has nothing to join or mend. The sound is not used.
    ...['--format', 'bv*[height<=?1080]/bv*/b', '--fixup', 'never', '--output', '-'],
    ...['--match-filters', `!is_live & duration<=?${limits.videoSeconds}`],
    ...['--newline', '--', link.href.replace(/^http:/, 'https:')],
  ];
  let problem = `yt-dlp got no video from it. It may be live, or longer than ${limits.videoSeconds} seconds.`;
  const hear = (line: string): void => {
    const percent = /^\[download\] +([\d.]+)%/.exec(line)?.[1];
    if (percent) progress(Number(percent) / 100);
    if (line.startsWith('ERROR: ')) problem = line.slice(7).replaceAll(link.href, name).slice(0, 300);
  };
  const program = await startProgram(programs, 'yt-dlp', args, { hear, signal });
  try {
    let size = 0;
    await writeVideo(
      path,
      counted(program.stdout, (bytes) => requireVideoSize(name, (size = bytes), limits)),
    );
    if (!(await program.ended) || size === 0) throw failed(video, problem);
  } finally {
    await program.stop();
  }
}

/** Puts the video of a link at `video.path`. */
export async function download(link: URL, video: Video, guard: AddressGuard, progress: Progress): Promise<void> {
  try {
    if (SITES.test(link.host)) await fetchFromSite(link, video, progress);
    else await fetchFile(link, video, guard, progress);
  } catch (error) {
    video.signal.throwIfAborted();
    if (error instanceof Refusal) throw error;
    throw failed(video, `${messageOf((error as Error).cause ?? error)}.`);
  }
}
