import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { parseCheckpoint } from '../../src/evidence/notes/checkpoint.js';
import { VerifierKey } from '../../src/evidence/notes/note-keys.js';
import { signerOf } from '../../src/evidence/notes/signed-note.js';
import { verify } from '../../src/index.js';
import { storedRows, tamper } from '../support/database.js';
import { ON_EVENTSTORE } from '../support/deployment.js';
import { evidenceDeployment } from './harness.js';

let site, id, key, oldBundle, oldCheckpoint;
const lose = (...names) => Promise.all(names.map((name) => rm(join(site.dataDir, name), { recursive: true })));

async function expectSoundEvidence() {
  await site.cli(['export', id, '--out', 'new.zip', '--since', oldCheckpoint]);
  expect(await verify(join(site.folder, 'new.zip'), { key, since: oldCheckpoint })).toMatchObject({ verified: true });
  expect(await site.cli(['verify', '--store', '--json'])).toMatchObject({ code: 0, json: { problems: [] } });
}

beforeAll(async () => {
  site = await evidenceDeployment();
  id = await site.run();
  oldBundle = await site.exported({ runId: id });
  oldCheckpoint = (await site.admin.ask('{ checkpoint { note } }')).note;
});
afterAll(() => site?.close());

describe('the signing key', () => {
  it('rotates beside a running server, and old evidence still verifies', async () => {
    const [old] = await readdir(join(site.dataDir, 'keys'));
    const seed = (await readFile(join(site.dataDir, 'keys', old), 'utf8')).trim();
    key = (await site.cli(['key', 'rotate', '--reason', `Someone saw ${seed}.`])).stdout.trim();
    expect((await site.admin.ask('{ verifierKeys { reason } }'))[0].reason).toBe('Someone saw [hidden].');
    const all = (await site.cli(['key', '--all'])).stdout.trim().split('\n');
    expect(all).toEqual([key, site.key]);
    const bridge = parseCheckpoint((await site.admin.ask('{ checkpoint { note } }')).note);
    for (const either of all) expect(signerOf(bridge.note, [VerifierKey.parse(either)])).not.toBeNull();

    expect((await verify(oldBundle, { key: all })).signedBy).toBe(site.key);
    expect((await verify(await site.exported({ runId: id }), { key: all })).signedBy).toBe(key);
    const [file, ...others] = (await readdir(join(site.dataDir, 'keys'))).map((name) =>
      join(site.dataDir, 'keys', name),
    );
    expect([others, (await stat(file)).mode & 0o777]).toEqual([[], 0o600]);
    expect(JSON.stringify(await storedRows(site.record))).not.toContain((await readFile(file, 'utf8')).trim());
    await site.server.stop();
  });

  it('is not replaced silently when lost, and a rotation recovers from that', async () => {
    await lose('keys');
    expect(await site.cli(['approve', id])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Nothing can be signed'),
    });
    expect(await site.cli(['export', id, '--out', 'x.zip'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('key rotate'),
    });
    key = (await site.cli(['key', 'rotate', '--reason', 'The disk failed'])).stdout.trim();
    await expectSoundEvidence();
  });
});

describe("the record's key", () => {
  const recover = (...more) => site.cli(['key', 'recover', '--reason', `It was ${'c0'.repeat(32)}`, '--json', ...more]);

  it('is recovered for what checkpoints vouch for, and for more only on demand', async () => {
    expect(await recover()).toMatchObject({ code: 2, stderr: expect.stringContaining('nothing to recover') });
    const last = (await site.eventsOf(id)).at(-1);
    await site.record.log.append(last, last.actor, [
      { type: 'RunReviewed', data: { ...last.data, recordHash: last.hash } },
    ]);
    await lose('record.key');
    expect(await site.cli(['log', id])).toMatchObject({ code: 2, stderr: expect.stringContaining('key recover') });

    const { rowCount: sealed } = await site.record.pool.query('select from tree_leaves');
    const unsealed = [{ stream: last.stream, seq: last.seq + 1 }];
    expect((await recover()).json).toMatchObject({
      rekeyed: sealed,
      unsealed,
      unsealedAccepted: false,
      reason: 'It was [hidden]',
    });
    expect(await site.cli(['verify', '--store'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`event ${last.seq + 1} of ${last.stream}`),
    });
    expect((await recover('--accept-unsealed')).json).toMatchObject({ unsealed, unsealedAccepted: true });
    await expectSoundEvidence();
    const rows = (await storedRows(site.record)).filter(({ envelope }) => envelope.includes('RecordKeyRecovered'));
    expect(rows).toHaveLength(2);
  });

  const whereEventsCanBeEdited = ON_EVENTSTORE ? it.skip : it;
  whereEventsCanBeEdited(
    'is recovered with a verifier key alone when every key and copy is lost, but not for an altered event',
    async () => {
      await lose('record.key', 'keys', 'checkpoints');
      expect(await recover()).toMatchObject({ code: 2, stderr: expect.stringContaining('--key') });
      const swap = (from, to) =>
        tamper(site.record, 'update events set envelope = replace(envelope, $1, $2) where stream = $3 and seq = 3', [
          from,
          to,
          `run-${id}`,
        ]);
      await swap('"system"', '"nobody"');
      expect((await recover('--key', key)).json.unsealed).toEqual([{ stream: `run-${id}`, seq: 3 }]);
      key = (await site.cli(['key', 'rotate', '--reason', 'The disk failed'])).stdout.trim();
      expect((await site.cli(['verify', '--store'])).code).toBe(1);

      await swap('"nobody"', '"system"');
      expect((await recover()).code).toBe(0);
      await expectSoundEvidence();
    },
  );
});
