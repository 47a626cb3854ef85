import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { startEventStore } from '../../../test/stand-ins/eventstore.js';
import { newPlace, tamper, temporaryRecord } from '../../../test/support/database.js';
import { newDeployment } from '../../../test/support/deployment.js';
import { newStream, notes, seqsOf, upTo } from '../../../test/support/streams.js';
import { ZipReader } from '../../evidence/verify/zip-reader.js';
import { pathOf } from '../../record/blobs/blob-names.js';
import { EventLog } from '../../record/log/event-log.js';
import { openRecord } from '../../record/open-record.js';
import { START } from '../../record/store/event-store.js';
import { POSITION_TABLES } from '../../record/store/store-copy.js';
import { openPlatform } from '../app/open-platform.js';
import { Config } from '../platform/config.js';
import { Sealer } from '../sealing/sealer.js';
import { SigningKeys } from '../sealing/signing-keys.js';
import { backUp } from './back-up.js';
import { PART_BYTES, RECORD_TABLES, SECRETS_TABLE } from './backup-format.js';
import { restore } from './restore.js';

let server;
const platforms = [];
beforeAll(async () => {
  server = await temporaryRecord();
});
afterEach(() => Promise.all(platforms.splice(0).map((platform) => platform.close())));
afterAll(() => server.close());

async function newConfig(more = {}) {
  const { dataDir, databaseUrl } = await newPlace(server);
  return new Config({ TESTIMONY_DATA: dataDir, DATABASE_URL: databaseUrl, ...more });
}

async function open(config) {
  const platform = await openPlatform('command', config, await openRecord(config));
  platforms.push(platform);
  const keys = new SigningKeys(platform);
  return Object.assign(platform, { keys, sealer: new Sealer(platform, keys) });
}

/** A sealed record with one stream of three events, the last of which names a blob. */
async function newRecord() {
  const source = await open(await newConfig());
  const ref = { ...newStream(), stream: 'notes' };
  const blob = await source.blobs.put(ref.workspace, Buffer.from('a frame'));
  const events = await source.log.append(ref, 'ann', [...notes(2), { type: 'Seen', data: '\0😀', blobs: [blob] }]);
  await source.sealer.seal();
  const file = join(source.config.dataDir, '..', 'backup.zip');
  const save = (withKeys = true, onProgress = () => {}) =>
    backUp(source.config, withKeys, (zip) => writeFile(file, zip), onProgress);
  const load = (config, published = []) => restore(config, file, published, () => {});
  const blobFile = join(source.config.dataDir, 'blobs', pathOf(ref.workspace, blob));
  return { source, ref, blob, blobFile, events, file, save, load };
}

const latestCheckpoint = async ({ pool }, { workspace }) =>
  (await pool.query('select note from checkpoints where workspace = $1 order by size desc', [workspace])).rows[0].note;

describe('a backup', () => {
  it('accounts for every table', async () => {
    // A new table belongs here only if it can be lost, or built again from the events.
    const notBackedUp = [
      'events',
      'testimony_migrations',
      'record_store',
      'run_leases',
      'sessions',
      'live_screens',
      'webhook_deliveries',
      ...POSITION_TABLES,
    ];
    const { rows } = await server.pool.query('select tablename from pg_tables where schemaname = current_schema()');
    expect(rows.map((row) => row.tablename).sort()).toEqual([...RECORD_TABLES, SECRETS_TABLE, ...notBackedUp].sort());
  });

  it('brings back events, blobs of any size and secrets in another store, also after it was cut off', async () => {
    const { source, ref, events, save, load } = await newRecord();
    const contents = [randomBytes(PART_BYTES), Buffer.alloc(0), ...upTo(3).map(() => randomBytes(PART_BYTES / 2))];
    const blobs = await Promise.all(contents.map((content) => source.blobs.put(ref.workspace, content)));
    await source.log.append(events.at(-1), 'ann', [{ type: 'Seen', data: 'x'.repeat(300_000), blobs }]);
    const secret = await source.vault.put(ref.workspace, 'hush');
    expect(await save()).toMatchObject({ events: 5, blobs: 7, damage: [] });

    const cluster = await startEventStore();
    try {
      const config = await newConfig({ EVENTSTORE_URL: cluster.url });
      cluster.inject('append', undefined, undefined, 'denied');
      await expect(load(config)).rejects.toThrow('denied access');
      await expect(openRecord(config)).rejects.toThrow('only partly restored');
      expect(await load(config)).toMatchObject({ losses: [], newSigningKey: false });
      const copy = await open(config);
      expect((await copy.log.readAll(START, 5)).events).toEqual((await source.log.readAll(START, 9)).events);
      for (const [index, hash] of blobs.entries())
        expect((await copy.blobs.get(ref.workspace, hash)).equals(contents[index])).toBe(true);
      expect(await copy.vault.get(ref.workspace, secret)).toBe('hush');
      await platforms.pop().close();
    } finally {
      cluster.stop();
    }
  });

  it('holds no key or secret unless asked, and is restored once the key is given', async () => {
    const { source, ref, events, file, save, load } = await newRecord();
    await source.vault.put(ref.workspace, 'hush');
    await save(false);
    const zip = await ZipReader.open(file, Infinity);
    expect(zip.names.filter((name) => /^keys|vault/.test(name))).toEqual([]);
    zip.close();
    const config = await newConfig();
    await expect(load(config)).rejects.toThrow(/record\.key is missing.*run this again/);
    await copyFile(join(source.config.dataDir, 'record.key'), join(config.dataDir, 'record.key'));
    expect(await load(config)).toMatchObject({ newSigningKey: true });
    const copy = await open(config);
    await copy.log.append(events.at(-1), 'ann', notes(1));
    await copy.sealer.seal();
    expect(await latestCheckpoint(copy, ref)).toMatch(/^testimony\/[\w-]+\/\w{16}\n4\n/);
  });

  it('is restored with no key at all, on the word of its checkpoints', async () => {
    const { source, ref, events, save, load } = await newRecord();
    await save(false);
    const config = await newConfig();
    await expect(load(config)).rejects.toThrow('key recover');
    const [key] = await source.keys.verifiers(ref.workspace);
    const site = await newDeployment({
      TESTIMONY_DATA: config.dataDir,
      DATABASE_URL: config.databaseUrl,
      EVENTSTORE_URL: '',
    });
    const recovered = await site.cli(['key', 'recover', '--reason', 'Lost', '--key', String(key)]).finally(site.close);
    expect(recovered).toMatchObject({ code: 0, stdout: expect.stringContaining('Run testimony restore') });
    await load(config);
    expect(await (await open(config)).log.read(ref)).toEqual(events);
  });

  it('mends the blobs of a surviving data folder, records what it shows to be lost, and signs under another origin', async () => {
    const { source, ref, blob, blobFile, events, save, load } = await newRecord();
    await save(false);
    await writeFile(blobFile, 'a flame');
    await source.log.append(events.at(-1), 'ann', notes(2));
    await source.sealer.seal();
    const lost = await latestCheckpoint(source, ref);
    const config = await newConfig({ TESTIMONY_DATA: source.config.dataDir });
    const { id, losses } = await load(config);
    expect(losses).toEqual([{ workspace: ref.workspace, checkpoint: lost, events: 2 }]);
    const copy = await open(config);
    expect(String(await copy.blobs.get(ref.workspace, blob))).toBe('a frame');
    await copy.log.append(events.at(-1), 'bob', notes(2));
    await copy.sealer.seal();
    const [origin, size, root] = lost.split('\n');
    const rival = (await latestCheckpoint(copy, ref)).split('\n');
    expect(rival.slice(0, 2)).toEqual([`${origin}/${id}`, size]);
    expect(rival[2]).not.toBe(root);
  });

  it('goes on to the erasure of a blob that vanishes while it is taken', async () => {
    const { source, ref, events, blobFile, save, load } = await newRecord();
    const other = await source.blobs.put(ref.workspace, Buffer.from('another frame'));
    const padding = await source.log.append(events.at(-1), 'ann', notes(600));
    const [last] = await source.log.append(padding.at(-1), 'ann', [{ type: 'Seen', data: null, blobs: [other] }]);
    await source.log.append({ ...newStream(), stream: 'later' }, 'ann', notes(395));
    // That fills two pages exactly. The erasure comes just after the backup has taken their end as its head.
    const { head } = EventLog.prototype;
    let heads = 0;
    EventLog.prototype.head = async function () {
      const position = await head.call(this);
      if (++heads !== 2) return position;
      await source.log.append(last, 'ann', [{ type: 'BlobsErased', data: { cause: 'REQUEST', reason: 'Asked for' } }]);
      await rm(blobFile);
      return position;
    };
    const manifest = await save().finally(() => (EventLog.prototype.head = head));
    expect(manifest).toMatchObject({ events: 1001, damage: [] });
    const config = await newConfig();
    await load(config);
    expect((await (await open(config)).log.read(ref)).at(-1).type).toBe('BlobsErased');
  });

  it('leaves out an erased blob that is still set aside, unless another stream names it', async () => {
    const { source, ref, blob, events, save, load } = await newRecord();
    const shared = await source.blobs.put(ref.workspace, Buffer.from('a shared frame'));
    const seen = { type: 'Seen', data: null, blobs: [shared] };
    await source.log.append(events.at(-1), 'ann', [seen, { type: 'BlobsErased', data: { cause: 'REQUEST' } }]);
    await source.log.append({ ...ref, stream: 'live' }, 'ann', [seen]);
    for (const hash of [blob, shared]) await source.blobs.setAside(ref.workspace, hash);
    expect(await save()).toMatchObject({ blobs: 1, damage: [] });
    const config = await newConfig();
    await load(config);
    const { blobs } = await open(config);
    expect([await blobs.has(ref.workspace, blob), await blobs.has(ref.workspace, shared)]).toEqual([false, true]);
  });

  it('names the damage that it finds, and restores the rest', async () => {
    const { source, ref, blobFile, save, load } = await newRecord();
    await source.log.append({ ...ref, stream: 'holed' }, 'ann', notes(4));
    await tamper(source, "delete from events where stream = 'holed' and seq = 3");
    await tamper(source, "update events set payload = '1' where stream = 'holed' and seq = 4");
    await rm(blobFile);
    expect((await save()).damage).toEqual([
      'Event 4 of stream holed has an altered payload.',
      expect.stringMatching(/holed has lost the event before 4/),
      expect.stringMatching(/of notes is missing, and was not erased/),
    ]);
    const config = await newConfig();
    await load(config);
    expect(seqsOf(await (await open(config)).log.read({ ...ref, stream: 'holed' }))).toEqual([1, 2]);
  });

  it('is refused by a deployment that holds a record, and touches nothing when it is broken', async () => {
    const { source, file, save, load } = await newRecord();
    await save();
    await expect(load(source.config)).rejects.toMatchObject({ code: 'CONFLICT' });
    await open(source.config);
    const whole = await readFile(file);
    const altered = Buffer.from(whole);
    altered[whole.indexOf('a frame')] ^= 1;
    const config = await newConfig();
    for (const content of [altered, whole.subarray(0, -30), 'not a zip']) {
      await writeFile(file, content);
      await expect(load(config)).rejects.toThrow(/is not a whole backup/);
    }
    expect(existsSync(config.dataDir)).toBe(false);
  });

  it('fails, and does not hang, when its file cannot take it', async () => {
    const { source } = await newRecord();
    const full = () => Promise.reject(new Error('disk full'));
    await expect(backUp(source.config, true, full, () => {})).rejects.toThrow('disk full');
  });
});
