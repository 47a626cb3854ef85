import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { PostgresStore } from '../../src/record/store/postgres-store.js';
import { temporaryRecord } from '../support/database.js';
import { eventually } from '../support/eventually.js';
import { newStream } from '../support/streams.js';
import { describeEventStore, rowsAfter } from './event-store-contract.js';

let record;
beforeAll(async () => {
  record = await temporaryRecord();
});
afterAll(() => record.close());

describeEventStore('PostgreSQL', () => ({ connect: () => new PostgresStore(record.connection), stop() {} }));

describe('the PostgreSQL store', () => {
  let store, other;
  const valueOf = async (sql) => Object.values((await record.pool.query(sql)).rows[0])[0];

  beforeAll(() => {
    [store, other] = [new PostgresStore(record.connection), new PostgresStore(record.connection)];
  });
  afterAll(() => Promise.all([store.close(), other.close()]));

  /** Runs `body` at each insert into a stream, or at its commit, while `work` lasts. */
  async function withTrigger(stream, body, work) {
    await record.pool.query(`
      create function meddle() returns trigger language plpgsql as $$ begin ${body}; return new; end $$;
      create constraint trigger meddle after insert on events deferrable initially deferred
        for each row when (new.stream = '${stream}') execute function meddle()`);
    try {
      await work();
    } finally {
      await record.pool.query('drop function meddle cascade');
    }
  }

  it.each(["update events set payload = '1'", 'delete from events', 'truncate events'])('refuses %s', async (sql) => {
    await expect(record.pool.query(sql)).rejects.toThrow('never changed or removed');
  });

  it('lets no reader pass an event whose commit is delayed', async () => {
    const [slow, quick] = [newStream(), newStream()];
    const start = await store.head();
    const waiters = "select count(*)::int from pg_locks where locktype = 'advisory' and not granted";
    const gate = await record.pool.connect();
    await gate.query('select pg_advisory_lock(7)');
    await withTrigger(slow.stream, 'perform pg_advisory_xact_lock(7)', async () => {
      const appends = [store.append(rowsAfter(slow, 0))];
      await eventually(async () => expect(await valueOf(waiters)).toBe(1));
      appends.push(other.append(rowsAfter(quick, 0)));
      await eventually(async () => expect(await valueOf(waiters)).toBe(2));
      expect(await other.readAll(start, 10)).toEqual({ rows: [], position: start });
      gate.release(true);
      await Promise.all(appends);
    });
    expect((await other.readAll(start, 10)).rows).toMatchObject([{ stream: slow.stream }, { stream: quick.stream }]);
  });

  it('commits concurrent appends together', async () => {
    const start = await store.head();
    await Promise.all(Array.from({ length: 64 }, () => store.append(rowsAfter(newStream(), 0))));
    expect(await valueOf(`select count(distinct xmin::text)::int from events where position > ${start}`)).toBeLessThan(
      5,
    );
  });

  it('fails only the append that the database rejects, and leaves no gap in positions', async () => {
    const refs = [newStream(), newStream(), newStream()];
    await withTrigger(refs[1].stream, "raise exception 'rejected'", async () => {
      const outcomes = await Promise.allSettled(refs.map((ref) => store.append(rowsAfter(ref, 0))));
      expect(outcomes.map((outcome) => outcome.status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    });
    expect(await valueOf('select max(position) = count(*) from events')).toBe(true);
  });

  it('refuses a row that would shift the fields of those after it, and stores those', async () => {
    const [odd, sound] = [rowsAfter(newStream(), 0), rowsAfter(newStream(), 0)];
    const start = await store.head();
    const refused = store.append([{ ...odd[0], payload: '\x1f1'.repeat(8) }]);
    await Promise.all([expect(refused).rejects.toThrow('control character'), store.append(sound)]);
    expect((await store.readAll(start, 10)).rows).toMatchObject([{ payload: sound[0].payload }]);
  });

  it('waits for the disk even where the database is set not to', async () => {
    const ref = newStream();
    const careless = new PostgresStore({ ...record.connection, options: '-c synchronous_commit=off' });
    await withTrigger(
      ref.stream,
      "raise exception 'synchronous_commit is %', current_setting('synchronous_commit')",
      () => expect(careless.append(rowsAfter(ref, 0))).rejects.toThrow('synchronous_commit is on'),
    );
    await careless.close();
  });
});
