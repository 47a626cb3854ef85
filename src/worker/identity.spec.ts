import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { Identity } from './identity.js';

const keyOf = (letter) => `tmp_${'0'.repeat(36)}_${letter.repeat(43)}`;
let folder;
beforeEach(async () => void (folder = await mkdtemp(join(tmpdir(), 'testimony-identity-'))));
afterEach(() => rm(folder, { recursive: true }));

describe("a worker's identity", () => {
  it('is the same on a second try with a key, since the server may have taken the first', async () => {
    expect(await Identity.open(folder, keyOf('a'))).toEqual(await Identity.open(folder, ` ${keyOf('a')}\r\n`));
  });

  it('outlasts a new key that no server took, and does not send its own key again', async () => {
    const first = await Identity.open(folder, keyOf('a'));
    await first.keep();
    expect((await Identity.open(folder, keyOf('b'))).credential).not.toBe(first.credential);
    for (const key of [undefined, '', keyOf('a')])
      expect(await Identity.open(folder, key)).toMatchObject({ credential: first.credential, pairingKey: null });
  });

  it.each(['', '{', '{"credential":1}'])(
    'says what to do when its file holds %j, or the key is cut short',
    async (text) => {
      await writeFile(join(folder, 'worker.json'), text);
      await expect(Identity.open(folder, undefined)).rejects.toThrow('Give --pair');
      await expect(Identity.open(folder, keyOf('a').slice(0, -1))).rejects.toThrow('not a whole pairing key');
    },
  );
});
