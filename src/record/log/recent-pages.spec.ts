import { afterAll, afterEach, beforeAll, describe, expect, it, jest } from '@jest/globals';
import fc from 'fast-check';
import { tamper, temporaryRecord } from '../../../test/support/database.js';
import { newStream, notes } from '../../../test/support/streams.js';
import { DEFAULT_INPUT_LIMITS } from '../../domain/common/input-limits.js';
import { EventLog } from './event-log.js';

describe('the recent pages', () => {
  let record, log;

  async function recentUpTo(from, head) {
    const events = [];
    for (let position = from; position < head;) {
      const page = await log.recent.after(position);
      events.push(...page.events);
      position = page.position;
    }
    return events;
  }

  beforeAll(async () => {
    record = await temporaryRecord();
    log = record.log;
    await log.recent.after(await log.head());
  });
  afterEach(() => jest.restoreAllMocks());
  afterAll(() => record.close());

  it('are exactly the log, whichever process appends, and among appends that conflict', async () => {
    const elsewhere = new EventLog(record.store, record.blobs, record.keyring, DEFAULT_INPUT_LIMITS);
    const append = fc.record({ count: fc.integer({ min: 1, max: 9 }), stream: fc.nat(12), isOwn: fc.boolean() });
    const equalsTheLog = async (appends) => {
      const [from, streams] = [await log.head(), Array.from({ length: 13 }, newStream)];
      await Promise.allSettled(
        appends.map(({ count, stream, isOwn }) =>
          (isOwn ? log : elsewhere).append(streams[stream], 'ann', notes(count)),
        ),
      );
      expect(await recentUpTo(from, await log.head())).toEqual((await log.readAll(from, 1_000)).events);
    };
    await fc.assert(fc.asyncProperty(fc.array(append, { minLength: 1, maxLength: 30 }), equalsTheLog), { numRuns: 40 });
  });

  it("give this process's own events without a read, and as they were stored", async () => {
    const from = await log.head();
    const reads = jest.spyOn(record.store, 'readAll');
    const data = { kept: 1, dropped: undefined };
    await Promise.all([
      log.append(newStream(), 'ann', [{ type: 'Noted', data }]),
      log.append(newStream(), 'ann', notes(2)),
    ]);
    data.kept = 2;
    const { events } = await log.recent.after(from);
    expect(events).toHaveLength(3);
    expect(events[0].data).toStrictEqual({ kept: 1 });
    expect(reads).not.toHaveBeenCalled();
  });

  it('hide no damage from a reader of the store', async () => {
    const [from, ref] = [await log.head(), newStream()];
    await log.append(ref, 'ann', notes(1));
    await tamper(record, `update events set payload = '{}' where stream = $1`, [ref.stream]);
    expect(await log.readAll(from, 10)).toMatchObject({ events: [], damaged: [{ stream: ref.stream }] });
  });
});
