import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import sharp from 'sharp';
import { watchable } from './live-session.js';

const SECRET = { name: 'pin', value: 'Value-1234', origins: [] };
const size = { width: 3200, height: 100 };
const png = await sharp({ create: { ...size, channels: 3, background: 'red' } })
  .png()
  .toBuffer();

/** Glances and acts at once, in both orders, and gives how often the two overlapped. */
async function overlapsOf(hidden, order) {
  let [underWay, overlaps] = [0, 0];
  const slowly = (result) => async () => {
    overlaps += underWay++;
    await sleep(5);
    underWay -= 1;
    return result;
  };
  const device = { open: async () => ({ glance: slowly(null), perform: slowly({ screenshot: null }) }) };
  const session = await watchable(device).open({}, hidden);
  await Promise.all([session.preview(null), session.perform(order)]);
  await Promise.all([session.perform({}), session.preview(null)]);
  return overlaps;
}

describe('a session that is watched', () => {
  it('is captured during an action only while it knows no secret', async () => {
    expect(await overlapsOf([], {})).toBe(2);
    expect(await overlapsOf([SECRET], {})).toBe(0);
    expect(await overlapsOf([], { secrets: [SECRET] })).toBe(0);
    expect(await overlapsOf([], { signIn: {} })).toBe(0);
  });

  it('gives a smaller picture, with the size of the screen, and nothing while that is unchanged', async () => {
    const session = await watchable({ open: async () => ({ glance: async () => ({ png, ...size }) }) }).open({}, []);
    const preview = await session.preview(null);
    expect([preview.width, (await sharp(preview.jpeg).metadata()).width]).toEqual([3200, 1600]);
    expect(await session.preview(preview.hash)).toBeNull();
  });
});
