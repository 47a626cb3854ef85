import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { DEFAULT_INPUT_LIMITS } from '../../domain/common/input-limits.js';
import { Refusal } from '../../domain/common/refusal.js';
import { readTestFiles } from './test-files.js';

it('says why, when no file of a folder could be read', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'testimony-'));
  await writeFile(
    join(folder, 'story.txt'),
    'Someone must look at this. Open the list, click Save and check that it is saved. Then leave.',
  );
  const parser = { leftOut: [], file: () => Promise.reject(new Refusal('UNAVAILABLE', 'The model is down.')) };
  const reading = readTestFiles([folder], DEFAULT_INPUT_LIMITS, () => [], parser);
  await expect(reading.finally(() => rm(folder, { recursive: true }))).rejects.toThrow('The model is down.');
});
