import { chmod, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import sharp from 'sharp';
import { DEFAULT_INPUT_LIMITS } from '../../src/domain/common/input-limits.js';
import { AddressGuard } from '../../src/network/address-guard.js';
import { parseAllowance } from '../../src/network/address-rules.js';
import { PictureFolder } from '../../src/sources/cases/picture-folder.js';
import { clockOf } from '../../src/sources/video/decode.js';
import { download, linkFrom, nameOfLink } from '../../src/sources/video/links.js';
import { pickFrames } from '../../src/sources/video/pick-frames.js';
import { removeFolder, temporaryFolder } from '../support/database.js';
import { servePages } from '../support/deployment.js';
import { CHANGES, CODECS, record } from './recordings.js';

let folder, pictures, mp4;
beforeAll(async () => {
  folder = await temporaryFolder();
  pictures = new PictureFolder(join(folder, 'pictures'));
  mp4 = await record(join(folder, 'sample.mp4'));
});
afterAll(() => removeFolder(folder));

const videoAt = (path, { limits = {}, programs = {}, signal = new AbortController().signal } = {}) => ({
  name: 'demo',
  path,
  signal,
  programs: { ffmpeg: 'ffmpeg', ...programs },
  limits: { ...DEFAULT_INPUT_LIMITS, ...limits },
});
const pick = (path, options, progress = () => undefined) => pickFrames(videoAt(path, options), pictures, progress);
async function fileOf(name, content) {
  await writeFile(join(folder, name), content);
  return join(folder, name);
}

describe('a screen recording', () => {
  it.each(Object.keys(CODECS))('as %s gives each settled change, and not typing or a caret', async (container) => {
    const path = await record(join(folder, `demo.${container}`));
    const { frames, warnings } = await pick(path);
    // The screen is looked at four times a second, and a codec may take a frame more to draw a change.
    expect(frames.map(({ seconds }) => seconds)).toEqual(CHANGES.map((time) => expect.closeTo(time + 0.2, 0.3)));
    expect(warnings).toEqual([]);
    const shade = async ({ picture }) =>
      (
        await sharp(await pictures.read(picture.blob))
          .raw()
          .toBuffer()
      ).at(-1);
    expect((await Promise.all(frames.map(shade))).map((blue) => blue < 244)).toEqual([0, 0, 0, 0, 1, 0].map(Boolean));

    const bytes = await readFile(path);
    const garbled = Buffer.from(bytes).fill(0xa5, Math.floor(bytes.length * 0.3), Math.floor(bytes.length * 0.7));
    await expect(pick(await fileOf('garbled', garbled))).rejects.toThrow(/^demo is (damaged|cut short)/);
  });

  it('is refused when it is cut short, empty or no video', async () => {
    const bytes = await readFile(mp4);
    for (const content of [bytes.subarray(0, bytes.length / 2), '', 'Not a video at all']) {
      const { message } = await pick(await fileOf('bad.mp4', content)).catch((error) => error);
      expect(message).toMatch(/^demo is damaged, or is not a video \(.+\)\. Record or export it again\.$/);
      expect(message).not.toContain(folder);
    }
  });

  it('is refused when it is a playlist, and nothing that it names is opened', async () => {
    const pages = await servePages({});
    const playlist = `#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:6,\n${pages.url}/a.ts\n#EXT-X-ENDLIST\n`;
    await expect(pick(await fileOf('list.m3u8', playlist))).rejects.toThrow('it is a playlist');
    await expect(pick(await fileOf('list.mp4', 'ffconcat version 1.0\nfile sample.mp4\n'))).rejects.toThrow(
      'it is a playlist',
    );
    pages.close();
    expect(pages.visits).toEqual([]);
  });

  it('is refused past its limits, can be cancelled, and needs ffmpeg', async () => {
    await expect(pick(mp4, { limits: { videoSeconds: 5 } })).rejects.toThrow('longer than 0:05');
    await expect(pick(mp4, { limits: { videoFrames: 5 } })).rejects.toThrow('more than 5 times');
    const cancel = new AbortController();
    await expect(pick(mp4, { signal: cancel.signal }, () => cancel.abort())).rejects.toThrow('aborted');
    await expect(pick(mp4, { programs: { ffmpeg: join(folder, 'none') } })).rejects.toThrow('set TESTIMONY_FFMPEG');
  });

  it('has its times told as a player tells them', () => {
    expect([0, 2.5, 10, 65.25, 600, 3_600, 7_199.75].map(clockOf)).toEqual(
      '0:00 0:02.5 0:10 1:05.25 10:00 1:00:00 1:59:59.75'.split(' '),
    );
  });
});

describe('a link', () => {
  let pages, unlisted, guard;
  beforeAll(async () => {
    const bytes = await readFile(mp4);
    const redirect = (to) => (_, response) => response.writeHead(302, { location: to() }).end();
    unlisted = await servePages({});
    pages = await servePages({
      '/demo.mp4': (_, response) => response.end(bytes),
      '/unstated': (_, response) => response.write(bytes),
      '/moved': redirect(() => '/demo.mp4'),
      '/away': redirect(() => unlisted.url),
      '/loop': redirect(() => '/loop'),
      '/page': '<h1>Sign in</h1>',
    });
    guard = new AddressGuard([parseAllowance(new URL(pages.url).host)]);
  });
  afterAll(() => [pages, unlisted].forEach((server) => server.close()));
  async function fetched(address, options) {
    const path = join(folder, 'fetched');
    await download(linkFrom(address), videoAt(path, options), guard, () => undefined);
    return readFile(path);
  }

  it('is followed through redirects, each of which passes the guard', async () => {
    expect((await fetched(`${pages.url}/moved`)).equals(await readFile(mp4))).toBe(true);
    await expect(fetched(`${pages.url}/away`)).rejects.toThrow('has no public address');
    expect(unlisted.visits).toEqual([]);
  });

  it('names the cause when it gives no video', async () => {
    await expect(fetched(`${pages.url}/loop`)).rejects.toThrow('redirects more than 5 times');
    await expect(fetched(`${pages.url}/page`)).rejects.toThrow('it is a web page');
    await expect(fetched(`${pages.url}/gone`)).rejects.toThrow('answered 404');
    await expect(fetched(`${pages.url}/unstated`, { limits: { videoBytes: 999 } })).rejects.toThrow('is larger than');
    expect(() => linkFrom(`file://${mp4}`)).toThrow('http or https');
  });

  it('goes to yt-dlp if it is of a video site, without our keys or its own settings', async () => {
    const script = `#!/bin/sh
      case "$*" in *private*) echo "ERROR: [vimeo] 1: This video is private" >&2; exit 1;; esac
      echo "$* key=$OPENAI_API_KEY"`;
    const programs = { 'yt-dlp': await fileOf('yt-dlp', script) };
    await chmod(programs['yt-dlp'], 0o700);
    const key = process.env.OPENAI_API_KEY;
    process.env.OPENAI_API_KEY = 'sk-ours';
    const called = String(await fetched('https://youtu.be/abc', { programs }));
    process.env.OPENAI_API_KEY = key ?? '';
    expect(called).toMatch(/^--ignore-config .*--use-extractors youtube,.* -- https:\/\/youtu.be\/abc key=\n$/);
    await expect(fetched('https://vimeo.com/private', { programs })).rejects.toThrow('This video is private');
  });

  it('is recorded without what opens it', () => {
    const names = [`${pages.url}/a.mp4?sig=s3cret`, 'https://www.youtube.com/watch?v=abc&si=s3cret'];
    expect(names.map((name) => nameOfLink(linkFrom(name)))).toEqual([
      `${pages.url}/a.mp4`,
      'https://www.youtube.com/watch?v=abc',
    ]);
  });
});
