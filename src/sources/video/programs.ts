import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { Refusal } from '../../domain/common/refusal.js';

export interface VideoPrograms {
  readonly ffmpeg: string;
  readonly 'yt-dlp': string;
}

const SETTINGS = { ffmpeg: 'TESTIMONY_FFMPEG', 'yt-dlp': 'TESTIMONY_YT_DLP' };
const NEEDED_FOR = { ffmpeg: 'videos', 'yt-dlp': 'links to YouTube, Vimeo and Drive' };
/** These programs read other people's files, so they are not given our keys. */
const PASSED_ON =
  /^(PATH|PATHEXT|HOME|USERPROFILE|SYSTEMROOT|TE?MP|TMPDIR|LANG|LC_\w+|LD_LIBRARY_PATH|\w+_PROXY|SSL_CERT_\w+)$/i;

export interface Running {
  readonly stdout: Readable;
  /** Whether it succeeded, once all its output has been read. */
  readonly ended: Promise<boolean>;
  stop(): Promise<void>;
}

/** `hear` is given each line of its standard error. */
export async function startProgram(
  programs: VideoPrograms,
  name: keyof VideoPrograms,
  args: readonly string[],
  { hear, signal }: { hear: (line: string) => void; signal?: AbortSignal },
): Promise<Running> {
  signal?.throwIfAborted();
  const env = Object.fromEntries(Object.entries(process.env).filter(([variable]) => PASSED_ON.test(variable)));
  // In a group of its own, so that what it starts ends with it, and Ctrl-C reaches it only through us.
  const detached = process.platform !== 'win32';
  const child: ChildProcessByStdio<null, Readable, Readable> = spawn(programs[name], args, {
    env,
    detached,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  await new Promise((resolve, reject) => child.once('spawn', resolve).once('error', reject)).catch(() => {
    const advice = `Install it, or set ${SETTINGS[name]} to its path.`;
    throw new Refusal('NOT_SET_UP', `${name} is needed for ${NEEDED_FOR[name]}, and could not be started. ${advice}`);
  });
  createInterface({ input: child.stderr }).on('line', hear);
  const ended = new Promise<boolean>((resolve) => child.once('close', (code) => resolve(code === 0)));
  const stop = async (): Promise<void> => {
    if (child.exitCode === null && child.signalCode === null)
      process.kill(detached ? -child.pid! : child.pid!, 'SIGKILL');
    child.stdout.destroy();
    await ended;
  };
  const abort = (): void => void stop().catch(() => undefined);
  signal?.addEventListener('abort', abort);
  if (signal?.aborted) abort();
  void ended.then(() => signal?.removeEventListener('abort', abort));
  return { stdout: child.stdout, ended, stop };
}

export async function versionOf(programs: VideoPrograms, name: keyof VideoPrograms): Promise<string> {
  const flag = name === 'ffmpeg' ? '-version' : '--version';
  const { stdout, ended } = await startProgram(programs, name, [flag], { hear: () => undefined });
  const version = /^(?:ffmpeg version )?(\S+)/.exec((await stdout.toArray()).join(''))?.[1];
  if ((await ended) && version) return version;
  throw new Refusal('NOT_SET_UP', `${programs[name]} does not work as ${name}. Set ${SETTINGS[name]} to its path.`);
}
