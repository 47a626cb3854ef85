import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { tamper, temporaryRecord } from '../../../test/support/database.js';
import { anyText, newStream, notes, seqsOf, upTo } from '../../../test/support/streams.js';
import { RevisionConflict } from '../store/event-store.js';
import { blobsOf, hashEnvelope, opensCommitment } from './envelope.js';

let record, log;
beforeAll(async () => {
  record = await temporaryRecord({ payloadBytes: 200 });
  log = record.log;
});
afterAll(() => record.close());

describe('the event log', () => {
  it('reads back what it acknowledged, chained from the first event', async () => {
    const ref = newStream();
    const blob = await record.blobs.put(ref.workspace, Buffer.from('frame'));
    const own = { actor: 'bo', time: '2030-01-02T03:04:05.678Z', blobs: [blob] };
    const first = await log.append(ref, 'ann', notes(2));
    const second = await log.append(first[1], 'ann', [{ type: 'Seen', data: [1], ...own }]);
    expect(await log.read(ref)).toEqual([...first, ...second]);
    expect([...first, ...second]).toMatchObject([{ seq: 1, actor: 'ann', blobs: [] }, { seq: 2 }, { seq: 3, ...own }]);
    const stored = await log.readStored(ref);
    expect(stored.map((event) => event.envelope.previous)).toEqual([null, first[0].hash, first[1].hash]);
    expect(stored.map((event) => hashEnvelope(event.envelope))).toEqual(stored.map((event) => event.hash));
    expect(new Set(stored.map((event) => event.salt)).size).toBe(3);
  });

  it('keeps any text, in the store or spilled to a blob', async () => {
    const survives = async (text) => {
      const [event] = await log.append(newStream(), 'ann', [{ type: 'Typed', data: { [text]: text } }]);
      expect(await log.read(event)).toEqual([event]);
    };
    await fc.assert(fc.asyncProperty(anyText, survives), { examples: [['\0'], ['\ud800'], ['\0\udc00'.repeat(99)]] });
  });

  it('spills a payload only past the limit in bytes, to a blob that its envelope names', async () => {
    const ref = newStream();
    await log.append(
      ref,
      'ann',
      [99, 100].map((count) => ({ type: 'Typed', data: 'é'.repeat(count) })),
    );
    const [kept, spilled] = await log.readStored(ref);
    expect(blobsOf(kept.envelope)).toEqual([]);
    expect(await record.blobs.has(ref.workspace, blobsOf(spilled.envelope)[0])).toBe(true);
    expect(opensCommitment(spilled.envelope, spilled.salt, spilled.payload)).toBe(true);
  });

  it('reads any range of a long stream', async () => {
    const ref = newStream();
    await log.append(ref, 'ann', notes(4_001));
    const edges = fc.constantFrom(0, 1, 2, 1_999, 2_000, 2_001, 4_001, 5_000);
    const matches = async (after, limit) => {
      const expected = upTo(4_001).slice(after, after + (limit ?? Infinity));
      expect(seqsOf(await log.read(ref, { after, limit }))).toEqual(expected);
    };
    await fc.assert(fc.asyncProperty(edges, fc.option(edges, { nil: undefined }), matches), { numRuns: 25 });
  });

  it("reads another workspace's stream, and a name that no stream can have, as empty", async () => {
    const [event] = await log.append(newStream(), 'ann', notes(1));
    expect(await log.read({ ...event, workspace: 'deployment' })).toEqual([]);
    expect(await log.read({ ...event, stream: 'run-\0' })).toEqual([]);
  });

  it('tells a writer whose stream has moved on', async () => {
    const ref = newStream();
    await log.append(ref, 'ann', notes(1));
    await expect(log.append(ref, 'bo', notes(1))).rejects.toThrow(RevisionConflict);
  });

  it('refuses a writer whose stream has lost its end, which no retry could mend', async () => {
    const last = (await log.append(newStream(), 'ann', notes(2))).at(-1);
    await tamper(record, 'delete from events where stream = $1 and seq = 2', [last.stream]);
    await expect(log.append(last, 'ann', notes(1))).rejects.toThrow(/event 2 .* was recorded, and is gone/);
  });

  it.each([{ blobs: ['0'.repeat(64)] }, { time: 'yesterday' }, { actor: '\ud800' }, { type: '' }])(
    'stores nothing of an append with %j',
    async (flaw) => {
      const ref = newStream();
      await expect(log.append(ref, 'ann', [...notes(1), { type: 'Noted', data: 1, ...flaw }])).rejects.toThrow();
      expect(await log.read(ref)).toEqual([]);
    },
  );
});

describe('a damaged stream', () => {
  const damageAt = (ref, seq) => ({
    code: 'RECORD_DAMAGED',
    message: expect.stringContaining(`event ${seq} of stream ${ref.stream}`),
  });
  const copyOfFirst = '(select envelope, mac, salt, payload from events where stream = $1 and seq = 1)';

  it.each([
    `payload = '{"number":7}'`,
    `salt = repeat('0', 32)`,
    `envelope = replace(envelope, 'ann', 'bob')`,
    `envelope = 'not JSON'`,
    `mac = repeat('0', 64)`,
    `key_id = 'unknown'`,
    `(envelope, mac, salt, payload) = ${copyOfFirst}`,
  ])('is reported, and its event is kept from followers, after SET %s', async (change) => {
    const [ref, start] = [newStream(), await log.head()];
    await log.append(ref, 'ann', notes(3));
    await tamper(record, `update events set ${change} where stream = $1 and seq = 2`, [ref.stream]);
    await expect(log.read(ref)).rejects.toMatchObject(damageAt(ref, 2));
    const page = await log.readAll(start, 10);
    expect(seqsOf(page.events)).toEqual([1, 3]);
    expect(page.damaged).toEqual([{ workspace: ref.workspace, stream: ref.stream, seq: 2 }]);
    expect(page.position).toBe(await log.head());
  });

  it.each([1, 2])('is reported when event %i was removed, also to a reader who starts just after it', async (seq) => {
    const ref = newStream();
    await log.append(ref, 'ann', notes(3));
    await tamper(record, 'delete from events where stream = $1 and seq = $2', [ref.stream, seq]);
    await expect(log.read(ref)).rejects.toMatchObject(damageAt(ref, seq));
    await expect(log.read(ref, { after: seq })).rejects.toMatchObject(damageAt(ref, seq));
  });

  it('is reported when an authentic event follows some other event', async () => {
    const [, second] = await log.append(newStream(), 'ann', notes(2));
    await log.append({ ...second, hash: 'f'.repeat(64) }, 'ann', notes(1));
    await expect(log.read(second, { after: 2 })).rejects.toMatchObject(damageAt(second, 3));
  });

  it.each([
    ['altered', (path) => writeFile(path, 'other')],
    ['lost', rm],
  ])('is reported when a spilled payload was %s', async (_, spoil) => {
    const [event] = await log.append(newStream(), 'ann', [{ type: 'Typed', data: 'x'.repeat(300) }]);
    const [{ envelope }] = await log.readStored(event);
    await spoil(join(record.dataDir, 'blobs', event.workspace, envelope.commitment.slice(0, 2), envelope.commitment));
    await expect(log.read(event)).rejects.toMatchObject(damageAt(event, 1));
  });
});
