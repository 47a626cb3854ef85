import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import sharp from 'sharp';

const SIZE = { width: 704, height: 576 };
const RATE = 5;

/** A form as a browser would draw it. */
export function screenOf({ amount = '', ticked = false, caret = false, page = 'New claim', background = '#fff' }) {
  const text = (x, y, words) => `<text x="${x}" y="${y}" font-family="sans-serif" font-size="15">${words}</text>`;
  const filler = [0, 1, 2, 3, 4, 5].map((row) =>
    text(40, 300 + row * 24, `Claim ${row}: a taxi to the airport, 41.20`),
  );
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${SIZE.width}" height="${SIZE.height}">
    <rect width="100%" height="100%" fill="${background}"/><rect width="100%" height="48" fill="#2b4c7e"/>
    ${text(40, 90, page)}${text(40, 140, 'Amount')}${text(130, 140, amount)}${text(64, 186, 'Urgent')}${filler.join('')}
    <g fill="none" stroke="#555"><rect x="120" y="120" width="200" height="30"/><rect x="40" y="172" width="16" height="16"/></g>
    ${ticked ? '<path d="M43 180l4 5 7-10" fill="none" stroke="#000" stroke-width="2"/>' : ''}
    ${caret ? '<rect x="200" y="126" width="1" height="18"/>' : ''}</svg>`;
  return sharp(Buffer.from(svg)).removeAlpha().raw().toBuffer();
}

/** Each scene is how long it lasts, and what `screenOf` draws. The screen changes at `CHANGES`. */
export const SCENES = [
  [0.6, {}],
  [0.4, { caret: true }],
  [0.2, { amount: '1' }],
  [0.2, { amount: '12' }],
  [1, { amount: '123' }],
  [1, { amount: '128' }],
  [1, { amount: '128', ticked: true }],
  [1, { amount: '128', ticked: true, background: '#e8e8e8' }],
  [1, { page: 'Submitted' }],
];
export const CHANGES = [0, 1.4, 2.4, 3.4, 4.4, 5.4];

/** The codec that each container usually has. */
export const CODECS = {
  mp4: '-c:v libx264 -preset ultrafast -movflags +faststart',
  mov: '-c:v libx264 -preset ultrafast',
  mpeg: '-c:v mpeg1video -r 25',
  avi: '-c:v mpeg4',
  flv: '-c:v flv',
  webm: '-c:v libvpx -deadline good -cpu-used 5 -crf 10 -b:v 1M',
  wmv: '-c:v wmv2',
  '3gpp': '-c:v h263 -f 3gp',
};

export async function record(path, scenes = SCENES) {
  const input = `-f rawvideo -pix_fmt rgb24 -s ${SIZE.width}x${SIZE.height} -r ${RATE} -i -`;
  const args = `-v error -y ${input} -pix_fmt yuv420p ${CODECS[path.split('.').at(-1)]}`.split(' ');
  const ffmpeg = spawn('ffmpeg', [...args, path], { stdio: ['pipe', 'ignore', 'inherit'] });
  await once(ffmpeg, 'spawn').catch(() => Promise.reject(new Error('These tests need ffmpeg. Install it.')));
  const closed = once(ffmpeg, 'close');
  async function* frames() {
    for (const [seconds, look] of scenes) yield* Array(Math.round(seconds * RATE)).fill(await screenOf(look));
  }
  await pipeline(Readable.from(frames()), ffmpeg.stdin);
  if ((await closed)[0] !== 0) throw new Error(`ffmpeg could not make ${path}.`);
  return path;
}
