import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, jest } from '@jest/globals';
import fc from 'fast-check';
import { tamper, temporaryRecord } from '../../../test/support/database.js';
import { eventually } from '../../../test/support/eventually.js';
import { follow, newStream, notes, seqsOf, upTo } from '../../../test/support/streams.js';
import { LiveFeed } from './live-feed.js';
import { TAIL_BATCH } from './stream-tail.js';

describe('the live feed', () => {
  let record, log, feed;
  const append = async (head, count) => (await log.append(head, 'ann', notes(count))).at(-1);
  const reaches = (follower, seq) => eventually(() => expect(follower.events.at(-1)?.seq).toBe(seq));

  beforeAll(async () => {
    record = await temporaryRecord();
    log = record.log;
  });
  beforeEach(() => {
    feed = new LiveFeed(log);
  });
  afterEach(async () => {
    jest.restoreAllMocks();
    await feed.close();
  });
  afterAll(() => record.close());

  it('gives exactly the log to a listener who leaves and returns at random, and listeners return to zero', async () => {
    const counts = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 10, maxLength: 25 });
    const missesNothing = async (appends, stays) => {
      const ref = newStream();
      const total = appends.reduce((sum, count) => sum + count);
      const writing = appends.reduce(async (head, count) => append(await head, count), ref);
      const seen = [];
      for (let visit = 0; seen.length < total; visit++) {
        const leaveAt = Math.min(total, seen.length + stays[visit % stays.length]);
        for await (const batch of feed.tail(ref, seen.length, AbortSignal.timeout(20_000))) {
          if (seen.push(...batch) >= leaveAt) break;
        }
        expect(seen.length).toBeGreaterThanOrEqual(leaveAt);
      }
      await writing;
      expect(seen).toEqual(await log.read(ref));
      expect(feed.listenerCount).toBe(0);
    };
    await fc.assert(fc.asyncProperty(counts, counts, missesNothing), { numRuns: 12 });
  });

  it('serves listeners who keep up from one follower, with no query of their own', async () => {
    const watches = jest.spyOn(log, 'watch');
    let head = await append(newStream(), 1);
    const followers = upTo(20).map(() => follow(feed, head));
    for (const follower of followers) await reaches(follower, 1);
    const reads = jest.spyOn(log, 'read');
    for (const count of upTo(5)) head = await append(head, count);
    for (const follower of followers) await reaches(follower, 16);
    expect(reads).not.toHaveBeenCalled();
    expect(watches).toHaveBeenCalledTimes(1);
  });

  it('gives each of a crowd every event, though they are served in turns', async () => {
    let head = await append(newStream(), 1);
    const sizes = [];
    const crowd = upTo(100).map(async () => {
      for await (const batch of feed.tail(head, 1, new AbortController().signal)) {
        sizes.push(batch.length);
        if (batch.at(-1).seq === 21) return;
      }
    });
    for (let count = 0; count < 20; count++) head = await append(head, 1);
    await Promise.all(crowd);
    expect(sizes.reduce((sum, size) => sum + size)).toBe(100 * 20);
  });

  it('holds nothing for a slow listener, who catches up from the store in bounded batches', async () => {
    const head = await append(newStream(), 1);
    const slow = feed.tail(head, 0, new AbortController().signal);
    const seen = (await slow.next()).value;
    const quick = follow(feed, head);
    await append(head, 1_500);
    await reaches(quick, 1_501);
    const reads = jest.spyOn(log, 'read');
    while (seen.length < 1_501) {
      const { value } = await slow.next();
      expect(value.length).toBeLessThanOrEqual(TAIL_BATCH);
      seen.push(...value);
    }
    expect(seqsOf(seen)).toEqual(upTo(1_501));
    expect(reads.mock.calls[0][1].after).toBe(1);
  });

  it("gives nothing of another workspace's stream", async () => {
    const ref = newStream();
    const [outsider, owner] = [follow(feed, { ...ref, workspace: 'deployment' }), follow(feed, ref)];
    await append(await append(ref, 1), 1);
    await reaches(owner, 2);
    await outsider.stop();
    expect(outsider.events).toEqual([]);
  });

  it('forgets a listener at its abort, even one that never asks again', async () => {
    const stopping = new AbortController();
    await feed.tail(await append(newStream(), 1), 0, stopping.signal).next();
    expect(feed.listenerCount).toBe(1);
    stopping.abort();
    expect(feed.listenerCount).toBe(0);
  });

  it('ends its tails when it closes', async () => {
    const follower = follow(feed, newStream());
    await feed.close();
    await follower.done;
    expect(feed.listenerCount).toBe(0);
  });

  it('gives every event from the moment of asking, and none from before', async () => {
    await append(newStream(), 3);
    const heard = [];
    const leave = feed.onEvents((events) => heard.push(...events));
    const appended = [await append(newStream(), 1), await append(newStream(), 1)];
    await eventually(() => expect(heard).toEqual(appended));
    leave();
    expect(feed.listenerCount).toBe(0);
  });

  it('tells a listener that a forged event has arrived, and does not pass it on', async () => {
    const head = await append(newStream(), 1);
    const follower = follow(feed, head);
    await reaches(follower, 1);
    const forge = `insert into events select position + 1, 2, stream, workspace, key_id, mac, salt, envelope, payload
      from events where stream = $1`;
    await tamper(record, forge, [head.stream]);
    await append(newStream(), 1);
    await expect(follower.done).rejects.toMatchObject({ code: 'RECORD_DAMAGED' });
    expect(seqsOf(follower.events)).toEqual([1]);
  });
});
