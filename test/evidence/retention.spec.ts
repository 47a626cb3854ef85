import { randomBytes, randomUUID } from 'node:crypto';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { replay, verify } from '../../src/index.js';
import { eventually } from '../support/eventually.js';
import { aged, evidenceDeployment, REFUSAL, unzip } from './harness.js';

const SWEPT = '... on ErasedBlobs { runs removed shared pending }';
let site, template;

const cli = async (...args) =>
  (await site.cli([...args, '--json', '--server', site.server.url], { env: { TESTIMONY_TOKEN: site.admin.token } }))
    .json;
const erase = (runId) => site.mutate('runErase', { runId, reason: 'Personal data' }, SWEPT);
const apply = () => site.admin.ask(`mutation { retentionApply { ${SWEPT} ${REFUSAL} } }`);
const framesOf = async (id) => [...new Set((await site.eventsOf(id)).flatMap(({ blobs }) => blobs))];
const isOnDisk = async (hash) =>
  (await readdir(join(site.dataDir, 'blobs'), { recursive: true })).some((name) => name.endsWith(hash));
const expectSoundStore = async () =>
  expect((await site.admin.ask('{ storeVerification { problems } }')).problems).toEqual([]);

/** The events of a run whose every frame is this content. */
async function showing(content) {
  const blob = await site.record.blobs.put(site.workspace, content);
  const events = template.map((event) =>
    event.data.frame
      ? { ...event, blobs: [blob], data: { ...event.data, frame: { ...event.data.frame, blob } } }
      : event,
  );
  return { blob, events };
}

/** A run that has begun under a driver that we stand in for. `finish` records the rest. */
async function begin() {
  const id = randomUUID();
  await site.record.pool.query(`insert into run_leases values ($1, 'test', 'server', now() + '1 hour')`, [id]);
  const head = (
    await site.record.log.append(
      { workspace: site.workspace, stream: `run-${id}`, seq: 0, hash: null },
      'system',
      template.slice(0, 2),
    )
  ).at(-1);
  return { id, finish: (events) => site.record.log.append(head, 'system', events.slice(2)) };
}

/** The blob of a source that was read some days ago. */
async function sourceRead(days) {
  const blob = await site.record.blobs.put(site.workspace, randomBytes(64));
  const time = new Date().toISOString();
  const source = { sha256: blob, bytes: 64, parts: [blob] };
  const found = { path: 'a.pdf', result: { blob, keyId: 'k' }, cases: 0, models: [], reusedAnswers: 0, frames: [] };
  const events = [
    { type: 'ParseStarted', time, data: { kind: 'DOCUMENT', name: 'a.pdf' } },
    { type: 'ParseFinished', time, data: { ...found, source }, blobs: [blob] },
  ];
  const head = { workspace: site.workspace, stream: `parse-${randomUUID()}`, seq: 0, hash: null };
  await site.record.log.append(head, 'system', aged(events, days));
  return blob;
}

beforeAll(async () => {
  site = await evidenceDeployment();
  template = await site.eventsOf(await site.run());
});
afterAll(() => site?.close());

describe('erasure', () => {
  it('removes blobs once no run needs them, is an event, and shows as erased', async () => {
    const [first, second] = [await site.run({ invoice: 'B' }), await site.run({ invoice: 'B' })];
    const [own, others] = [await framesOf(first), await framesOf(second)];
    const shared = own.filter((hash) => others.includes(hash)).length;
    const { url } = await site.tryExport({ runId: first });
    expect(shared).toBeGreaterThan(0);
    expect(await cli('erase', first, '--reason', 'Personal data')).toEqual({
      runs: 1,
      sources: 0,
      removed: own.length - shared,
      shared,
      pending: 0,
    });
    expect((await fetch(url)).status).toBe(404);
    expect(await erase(first)).toMatchObject({ runs: 0 });
    expect(await site.admin.run(first, 'verdict erasure { cause reason }')).toEqual({
      verdict: 'PASS',
      erasure: { cause: 'REQUEST', reason: 'Personal data' },
    });

    const bundle = await site.exported({ runId: first });
    expect(await verify(bundle, { key: site.key })).toMatchObject({
      verified: true,
      blobs: { intact: 0, erased: own.length },
    });
    expect([...(await unzip(bundle)).keys()].join()).not.toContain('blobs/');
    expect((await replay(bundle)).runs).toMatchObject([
      { outcome: 'INCOMPLETE', gaps: [expect.stringContaining('erased')] },
    ]);
    expect(await verify(await site.exported({ runId: second }), { key: site.key })).toMatchObject({
      blobs: { intact: others.length, erased: 0 },
    });

    expect(await erase(second)).toMatchObject({ removed: others.length, shared: 0 });
    for (const hash of [...own, ...others]) expect(await isOnDisk(hash)).toBe(false);
    await expectSoundStore();
  });

  it('is told apart from a blob that was altered or just removed', async () => {
    const { blob, events } = await showing(randomBytes(64));
    const runId = await site.plant(events);
    const path = join(site.dataDir, 'blobs', site.workspace, blob.slice(0, 2), blob);
    const content = await readFile(path);
    for (const [spoil, problem] of [
      [() => writeFile(path, 'other'), 'has been altered'],
      [() => rm(path), 'is missing'],
    ]) {
      await spoil();
      expect((await site.admin.ask('{ storeVerification { problems } }')).problems).toEqual([
        expect.stringContaining(problem),
      ]);
      expect(await site.tryExport({ runId })).toMatchObject({
        code: 'RECORD_DAMAGED',
        message: expect.stringContaining(problem),
      });
    }
    await writeFile(path, content);
  });

  it('spares a frame that a run under way has stored and not yet recorded', async () => {
    const [kept, dropped] = [await showing(randomBytes(64)), await showing(randomBytes(64))];
    const live = await begin();
    expect(await erase(live.id)).toMatchObject({ code: 'RUN_NOT_ENDED' });
    expect(await erase(await site.plant(kept.events))).toMatchObject({ removed: 0, pending: 1 });
    expect(await erase(await site.plant(dropped.events))).toMatchObject({ removed: 0, pending: 2 });
    await live.finish(kept.events);
    await apply();
    expect([await isOnDisk(kept.blob), await isOnDisk(dropped.blob)]).toEqual([true, false]);
    await expectSoundStore();
  });

  it('loses no frame in a race with runs that see the same screen', async () => {
    for (let round = 0; round < 30; round++) {
      const content = randomBytes(64);
      const { blob, events } = await showing(content);
      const old = await site.plant(events);
      const racer = async () => {
        await new Promise((resolve) => setTimeout(resolve, round * 2));
        await (await begin()).finish((await showing(content)).events);
      };
      await Promise.all([erase(old), racer()]);
      await apply();
      expect(await site.record.blobs.get(site.workspace, blob)).toEqual(content);
    }
    await expectSoundStore();
  });
});

describe('retention', () => {
  it('keeps everything until a period is set, and a legal hold blocks both ways of erasing', async () => {
    const runs = [];
    for (const days of [40, 40, 20]) {
      const { blob, events } = await showing(randomBytes(64));
      runs.push({ blob, id: await site.plant(aged(events, days)) });
    }
    const onDisk = () => Promise.all(runs.map(({ blob }) => isOnDisk(blob)));
    const sources = [await sourceRead(40), await sourceRead(20)];
    expect([await cli('retention'), await apply()]).toMatchObject([{ days: null }, { runs: 0 }]);

    const [ofRun, ofAll] = await Promise.all([
      cli('hold', 'place', runs[0].id, '--reason', 'Case 12'),
      cli('hold', 'place', '--reason', 'Audit'),
    ]);
    expect(await cli('retention', 'set', '30')).toEqual({ days: 30 });
    expect([await apply(), await erase(runs[2].id)]).toMatchObject([
      { runs: 0 },
      { code: 'CONFLICT', message: expect.stringContaining('Audit') },
    ]);
    expect(await onDisk()).toEqual([true, true, true]);

    await cli('hold', 'release', ofAll.id, '--reason', 'Done');
    await cli('retention', 'apply');
    expect(await erase(runs[0].id)).toMatchObject({ code: 'CONFLICT' });
    expect(await onDisk()).toEqual([true, false, true]);
    expect(await Promise.all(sources.map(isOnDisk))).toEqual([true, true]);
    expect(await site.admin.run(runs[1].id, 'erasure { cause }')).toEqual({ erasure: { cause: 'RETENTION' } });

    await cli('hold', 'release', ofRun.id, '--reason', 'Settled');
    expect((await cli('hold', 'list')).holds.map(({ releasedAt }) => releasedAt)).toEqual([
      expect.any(String),
      expect.any(String),
    ]);
    // A server sweeps when it starts, as it does each minute.
    await site.server.stop();
    await site.serve();
    await eventually(async () => expect(await onDisk()).toEqual([false, false, true]));
    expect(await Promise.all(sources.map(isOnDisk))).toEqual([false, true]);
  });
});
