import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { RevisionConflict, START } from '../../src/record/store/event-store.js';
import { eventually } from '../support/eventually.js';
import { anyText, newStream, seqsOf, upTo } from '../support/streams.js';

/** An append of `count` events after `seq`. */
export function rowsAfter({ workspace, stream }, seq, count = 1, data = {}) {
  return Array.from({ length: count }, (_, index) => {
    const id = randomUUID();
    const row = { workspace, stream, seq: seq + 1 + index, id, type: 'Noted', keyId: 'ab', mac: 'cd', salt: 'ef' };
    return { ...row, envelope: JSON.stringify({ id }), payload: JSON.stringify(data) };
  });
}

const stored = (rows) => rows.map(({ id: _id, type: _type, ...row }) => row);

/**
 * What every EventStore must do. `startBackend` gives `{ connect, stop }`; each `connect()` is a store with
 * connections of its own, as another process would have.
 */
export function describeEventStore(name, startBackend) {
  describe(`${name} as an event store`, () => {
    let backend, store, other;
    const readWhole = (ref) => store.read(ref, 0, 10_000);

    beforeAll(async () => {
      backend = await startBackend();
      [store, other] = [await backend.connect(), await backend.connect()];
    });
    afterAll(async () => {
      await Promise.all([store.close(), other.close()]);
      await backend.stop();
    });

    it('gives back any text exactly', async () => {
      const survives = async (text) => {
        const rows = rowsAfter(newStream(), 0, 2, text);
        await store.append(rows);
        expect(await other.read(rows[0], 0, 2)).toMatchObject(stored(rows));
      };
      await fc.assert(fc.asyncProperty(anyText, survives), {
        examples: [['\0\x1e\x1f\\"\'{,}\r\n'], ['😀'.repeat(9000)]],
      });
    });

    it('keeps an empty payload and a name full of punctuation', async () => {
      const [row] = rowsAfter({ workspace: 'NULL', stream: `a"b\\c,{d}'${randomUUID()}` }, 0);
      await store.append([{ ...row, payload: '' }]);
      expect(await readWhole(row)).toMatchObject(stored([{ ...row, payload: '' }]));
      await expect(store.append(rowsAfter(row, 0))).rejects.toThrow(RevisionConflict);
    });

    it('reads a range of a stream', async () => {
      const ref = newStream();
      await store.append(rowsAfter(ref, 0, 5));
      expect(seqsOf(await store.read(ref, 1, 3))).toEqual([2, 3, 4]);
      expect(await store.read(ref, 5, 3)).toEqual([]);
      expect(await store.read(ref, 2 ** 40, 3)).toEqual([]);
    });

    it("reads an unknown stream and another workspace's stream as empty", async () => {
      const ref = newStream();
      await store.append(rowsAfter(ref, 0));
      expect(await readWhole(newStream())).toEqual([]);
      expect(await readWhole({ ...ref, workspace: randomUUID() })).toEqual([]);
    });

    it.each([0, 1, 3])('stores nothing of an append after event %i when the stream is at 2', async (seq) => {
      const ref = newStream();
      await store.append(rowsAfter(ref, 0, 2));
      await expect(store.append(rowsAfter(ref, seq, 4))).rejects.toThrow(RevisionConflict);
      expect(seqsOf(await readWhole(ref))).toEqual([1, 2]);
    });

    it("refuses to start a stream under the name of another workspace's", async () => {
      const ref = newStream();
      await store.append(rowsAfter(ref, 0));
      await expect(store.append(rowsAfter({ ...ref, workspace: randomUUID() }, 0))).rejects.toThrow(RevisionConflict);
    });

    it('stores a repeated append once, at the same moment or after later ones', async () => {
      const ref = newStream();
      const rows = rowsAfter(ref, 0, 2);
      await Promise.all([store.append(rows), store.append(rows), other.append(rows)]);
      await store.append(rowsAfter(ref, 2));
      await other.append(rows);
      expect(seqsOf(await readWhole(ref))).toEqual([1, 2, 3]);
    });

    it('refuses an append that only partly repeats an earlier one', async () => {
      const ref = newStream();
      const [first, second] = rowsAfter(ref, 0, 2);
      await store.append([first]);
      await expect(store.append([first, second])).rejects.toThrow(RevisionConflict);
    });

    it('lets one of many rivals win, and fails no bystander', async () => {
      const contested = newStream();
      const rivals = upTo(10).map(() => rowsAfter(contested, 0, 2));
      const bystanders = upTo(10).map(() => rowsAfter(newStream(), 0));
      const outcomes = await Promise.allSettled(
        [...rivals, ...bystanders].map((rows, index) => (index % 2 ? store : other).append(rows)),
      );
      const winners = rivals.filter((_, index) => outcomes[index].status === 'fulfilled');
      expect(winners).toHaveLength(1);
      expect(await readWhole(contested)).toMatchObject(stored(winners[0]));
      expect(outcomes.filter((outcome) => outcome.reason instanceof RevisionConflict)).toHaveLength(9);
      for (const rows of bystanders) expect(await readWhole(rows[0])).toMatchObject(stored(rows));
    });

    it('shows a follower every event once and in order while others write', async () => {
      let position = await store.head();
      const refs = upTo(24).map(newStream);
      const writing = refs.map(async (ref, index) => {
        for (let seq = 0; seq < 30; seq += 3) await (index % 2 ? store : other).append(rowsAfter(ref, seq, 3));
      });
      const seen = [];
      const deadline = Date.now() + 30_000;
      while (seen.length < 24 * 30 && Date.now() < deadline) {
        const page = await store.readAll(position, 50);
        expect(page.rows.length).toBeLessThanOrEqual(50);
        expect(page.position).toBeGreaterThanOrEqual(position);
        seen.push(...page.rows);
        position = page.position;
      }
      await Promise.all(writing);
      for (const { stream } of refs) expect(seqsOf(seen.filter((row) => row.stream === stream))).toEqual(upTo(30));
      const head = await store.head();
      const last = await store.readAll(position, 50);
      expect(last.rows).toEqual([]);
      expect(last.position).toBeGreaterThanOrEqual(head);
    });

    it('fills each page but the last, which reaches the head', async () => {
      let position = await store.head();
      for (let count = 0; count < 7; count++) await store.append(rowsAfter(newStream(), 0, 10));
      const head = await store.head();
      const sizes = [];
      do {
        const page = await other.readAll(position, 33);
        sizes.push(page.rows.length);
        position = page.position;
      } while (sizes.at(-1) === 33);
      expect(sizes).toEqual([33, 33, 4]);
      expect(position).toBeGreaterThanOrEqual(head);
    });

    it('gives a position that covers the append', async () => {
      const before = await store.head();
      const { position } = await store.append(rowsAfter(newStream(), 0, 2));
      expect(before).toBeGreaterThanOrEqual(START);
      expect(await other.head()).toBeGreaterThanOrEqual(position);
      expect((await other.readAll(before, 10)).rows).toHaveLength(2);
      expect((await other.readAll(position, 10)).rows).toEqual([]);
    });

    it('says what an append follows only where its rows are all that lies between', async () => {
      const repeated = rowsAfter(newStream(), 0, 3);
      await store.append(repeated);
      const appends = [1, 4, 2, 7].map((count) => rowsAfter(newStream(), 0, count)).toSpliced(2, 0, repeated);
      const places = await Promise.all(appends.map((rows) => store.append(rows)));
      for (const [index, { after, position }] of places.entries()) {
        if (after === null) continue;
        const page = await other.readAll(after, appends[index].length);
        expect(page.rows.map(({ envelope }) => envelope)).toEqual(appends[index].map(({ envelope }) => envelope));
        expect(page.position).toBe(position);
      }
      expect(places[2].position).toBeGreaterThan(START);
    });

    it('wakes a watcher for appends made here or elsewhere, until it leaves', async () => {
      let [wakes, wakesOfLeaver] = [0, 0];
      const leave = store.watch(() => wakes++);
      store.watch(() => wakesOfLeaver++)();
      for (const writer of [other, other, store, other]) {
        const before = wakes;
        await writer.append(rowsAfter(newStream(), 0));
        await eventually(() => expect(wakes).toBeGreaterThan(before));
      }
      leave();
      expect(wakesOfLeaver).toBe(0);
    });

    it('finishes the appends under way before it closes', async () => {
      const closing = await backend.connect();
      const appends = upTo(100).map(() => rowsAfter(newStream(), 0));
      await Promise.all([...appends.map((rows) => closing.append(rows)), closing.close()]);
      expect(await readWhole(appends.at(-1)[0])).toHaveLength(1);
    });
  });
}
