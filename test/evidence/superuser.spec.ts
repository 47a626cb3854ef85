import { hash, randomUUID } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { verify } from '../../src/index.js';
import { tamper } from '../support/database.js';
import { evidenceDeployment } from './harness.js';

const TABLES = [
  'events',
  'tree_leaves',
  'stream_heads',
  'seals',
  'checkpoints',
  'sealer_position',
  'projection_positions',
];
const PERIOD = { from: '2001-01-01T00:00:00Z', to: '2999-01-01T00:00:00Z' };
let site, id, stream, last;

const sql = (text, values = []) => tamper(site.record, text, values);
const save = (name) =>
  sql(`create schema ${name}; ${TABLES.map((table) => `create table ${name}.${table} as table ${table}`).join(';')}`);
const restore = (name) =>
  sql(TABLES.map((table) => `delete from ${table}; insert into ${table} table ${name}.${table}`).join(';'));

async function expectCaught(...problems) {
  const result = await site.admin.ask('{ storeVerification { verified problems } }');
  expect(result).toEqual({ verified: false, problems: expect.arrayContaining(problems.map(expect.stringMatching)) });
}

const runVerifies = async () => (await site.admin.ask(`{ runVerification(id: "${id}") { verified } }`)).verified;

async function expectNoBundle() {
  expect(await runVerifies()).toBe(false);
  for (const subject of [{ runId: id }, PERIOD])
    expect(await site.tryExport(subject)).toMatchObject({ code: 'RECORD_DAMAGED' });
}

// The run passed, and a person overrode that to a fail. Each test starts from there, as from a backup.
beforeAll(async () => {
  site = await evidenceDeployment({ EVENTSTORE_URL: '' });
  const { rows } = await site.record.pool.query(`select tablename from pg_tables where tablename ~ '_v[0-9]+$'`);
  TABLES.push(...rows.map(({ tablename }) => tablename));
  id = await site.run();
  stream = `run-${id}`;
  await site.admin.ask('{ checkpoint { size } }');
  await save('before_review');
  await site.review(id, { reason: 'AI_MISJUDGED', notes: 'It paid the wrong invoice.' });
  expect(await site.admin.ask('{ storeVerification { problems } }')).toEqual({ problems: [] });
  expect(await runVerifies()).toBe(true);
  last = (await site.eventsOf(id)).at(-1);
  await save('backup');
});
afterEach(() => restore('backup'));
afterAll(() => site?.close());

describe('a database superuser is caught, and gets no false bundle, who', () => {
  it('edits a verdict', async () => {
    await sql(`update events set payload = replace(payload, 'FAIL', 'PASS') where stream = $1 and seq = $2`, [
      stream,
      last.seq,
    ]);
    await expectCaught(`event ${last.seq} of stream ${stream} has an altered payload`);
    await expectNoBundle();
  });

  it('deletes the newest sealed event, with its trace in the index and the read model', async () => {
    await sql('delete from events where stream = $1 and seq = $2', [stream, last.seq]);
    await sql(`update tree_leaves set stream = 'other' where stream = $1 and seq = $2`, [stream, last.seq]);
    await sql('delete from runs_v1; insert into runs_v1 table before_review.runs_v1');
    await expectCaught(/was sealed, and is gone/);
    await expectNoBundle();
    await sql('delete from stream_heads; insert into stream_heads table before_review.stream_heads');
    await expectCaught(/index of what is sealed/);
    await expectNoBundle();
  });

  it('forges an approval, which is not sealed', async () => {
    const { rows } = await site.record.pool.query('select * from events where stream = $1 and seq = $2', [
      stream,
      last.seq,
    ]);
    const [{ salt, key_id, mac, envelope }] = rows;
    const payload = JSON.stringify({ ...last.data, decision: 'APPROVED', verdict: 'PASS', recordHash: last.hash });
    const forged = {
      ...JSON.parse(envelope),
      id: randomUUID(),
      seq: last.seq + 1,
      previous: last.hash,
      commitment: hash('sha256', salt + payload),
    };
    const row = [forged.seq, stream, site.workspace, key_id, mac, salt, JSON.stringify(forged), payload];
    await sql(
      'insert into events values ((select max(position) + 1 from events), $1, $2, $3, $4, $5, $6, $7, $8)',
      row,
    );
    await expectCaught(`event ${forged.seq} of ${stream} was forged or altered`);
    await expectNoBundle();
    expect((await site.record.pool.query('select from tree_leaves where stream = $1', [stream])).rowCount).toBe(
      last.seq,
    );
  });

  it.each([
    ['a column', `update runs_v1 set "finalVerdict" = 'PASS'`, /runs, "finalVerdict" of/],
    ['a summary', 'update runs_v1 set summary = (select summary from before_review.runs_v1)', /runs, "summary" of/],
    ['a step', `update run_steps_v1 set view = replace(view, 'PASSED', 'FAILED')`, /run_steps, "view" of/],
    ['a run out of sight', 'delete from runs_v1', /missing from the read model runs/],
    ['a sum', `update run_sums_v1 set counts = replace(counts, 'final:FAIL', 'final:PASS')`, /run_sums, "counts" of/],
    [
      'in a day of runs',
      'insert into run_sums_v1 select scope, minutes, 0, "pricedUsd", counts, breakdown from run_sums_v1 limit 1',
      /No event accounts for .* run_sums/,
    ],
    [
      'an override out of the history',
      `delete from decisions_v1 where kind = 'REVIEW'`,
      /missing from the read model decisions/,
    ],
    ['the history out of searches', `update decisions_v1 set words = ''`, /decisions, "words" of/],
  ])('edits %s of a read model', async (_what, edit, problem) => {
    await sql(edit);
    await expectCaught(problem);
  });

  it('edits a checkpoint or a leaf', async () => {
    await sql(
      `update checkpoints set note = replace(note, '= ', '') || 'x' where size = (select min(size) from checkpoints where workspace = $1)`,
      [site.workspace],
    );
    await sql('update tree_leaves set hashes = sha256(hashes) where index = 4');
    await expectCaught(/not the event that was sealed/, /^Leaf 5 /, /^The checkpoint of size .* is not signed by us/);
  });

  it('rolls the whole database back while the server is down, after which nothing more is signed', async () => {
    await site.server.stop();
    await restore('before_review');
    const signed = async () =>
      (await site.record.pool.query('select * from checkpoints order by workspace, size')).rows;
    const before = await signed();
    const rolledBack = expect.stringContaining('does not continue its last checkpoint');
    expect(await site.cli(['approve', id])).toMatchObject({ code: 0, stderr: rolledBack });
    expect(await site.cli(['verify', '--store'])).toMatchObject({ code: 1, stdout: rolledBack });
    expect(await site.cli(['export', id, '--out', 'x.zip'])).toMatchObject({ code: 2, stderr: rolledBack });
    expect((await readdir(site.folder)).join()).not.toContain('x.zip');
    expect(await signed()).toEqual(before);
  });
});

// These add to the record, so no backup is to be restored after them.
describe('once the record is whole again', () => {
  afterEach(() => sql('drop schema backup cascade').then(() => save('backup')));

  it('an edited read model changes no bundle, a rebuild mends it, and a lost position seals nothing twice', async () => {
    await sql(
      `update runs_v1 set "finalVerdict" = 'PASS', summary = replace(summary, 'FAIL', 'PASS'); delete from sealer_position`,
    );
    await site.cli(['export', id, '--out', 'true.zip']);
    expect(await verify(join(site.folder, 'true.zip'), { key: site.key })).toMatchObject({
      verified: true,
      runs: [{ finalVerdict: 'FAIL' }],
    });
    await site.cli(['projections', 'rebuild']);
    expect(await site.cli(['verify', '--store', '--json'])).toMatchObject({
      code: 0,
      json: { verified: true, runs: 1 },
    });
  });

  it('an event that the sealer was made to skip is found, and an export seals it', async () => {
    await site.record.log.append(last, last.actor, [
      { type: 'RunReviewed', data: { ...last.data, decision: 'APPROVED', reason: null, recordHash: last.hash } },
    ]);
    await sql('update sealer_position set position = (select max(position) from events)');
    expect((await site.cli(['verify', '--store'])).stdout).toMatch('is authentic, but was never sealed');
    await site.cli(['export', id, '--out', 'true.zip']);
    expect((await verify(join(site.folder, 'true.zip'), { key: site.key })).runs[0].reviews).toHaveLength(2);
    expect((await site.cli(['verify', '--store'])).code).toBe(0);
  });
});

// Last, as the server's read models stay ahead of the record until it is started again.
it('a run that opens after the newest events were deleted is said to be recorded, and the record damaged', async () => {
  const server = await site.serve();
  const open = () => site.mutate('reportOpen', { agent: 'Bot', title: 'A task' }, '... on Run { id }', server.admin);
  const lost = await open();
  await sql('delete from events where position >= (select position from events where stream = $1 and seq = 1)', [
    `run-${lost.id}`,
  ]);
  expect(await open()).toEqual({
    code: 'RECORD_DAMAGED',
    message: expect.stringContaining('is recorded, but missing from the read model'),
  });
});
