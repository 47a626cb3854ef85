import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { EntitySchema } from 'typeorm';
import { saveRows } from '../../src/record/projections/projection.js';
import { Projector } from '../../src/record/projections/projector.js';
import { recordOf, tamper } from '../support/database.js';
import { newDeployment, ON_EVENTSTORE, servePages } from '../support/deployment.js';
import { mutate } from '../support/runs.js';

const REBUILD = 'mutation { projectionsRebuild { ... on Rebuild { projections } } }';
const CLICKS = Array(12).fill({ action: 'Click "Add"', expected: 'The page shows "Add"' });

let deployment, pages, server, admin, record;
const select = async (sql) => (await record.pool.query(sql)).rows;
const tablesLike = async (pattern) =>
  (
    await select(
      `select tablename from pg_tables where schemaname = current_schema() and tablename ~ '${pattern}' order by 1`,
    )
  ).map(({ tablename }) => tablename);
const readModels = () => tablesLike('^(runs|run_steps|cases)_v\\d+$');

async function rows() {
  await admin.ask('{ runs { totalCount } cases { totalCount } }');
  const tables = await readModels();
  return Promise.all(tables.map((table) => select(`select item::text from ${table} item order by 1`)));
}

async function endedRun(title) {
  const id = await admin.start(CLICKS.slice(0, 1), { baseUrl: pages.url }, { title });
  await admin.ended(id);
  return id;
}

beforeAll(async () => {
  deployment = await newDeployment();
  pages = await servePages({ '/': '<button>Add</button>' });
  server = await deployment.serve();
  ({ admin } = server);
  record = await recordOf(deployment);
});
afterAll(async () => {
  pages.close();
  await record.close();
  await deployment.close();
});

describe('a rebuild', () => {
  it('leaves the rows as they would have been, while runs go on and queries are answered', async () => {
    const runId = await endedRun('Reviewed\0');
    await mutate(admin, 'runApprove', 'RunApproveInput', { runId, ...(await admin.run(runId, 'recordHash')) });
    await Promise.all(['One', 'Two'].map((title) => admin.start(CLICKS, { baseUrl: pages.url }, { title })));
    let rebuilds = 0;
    for (let unended = 2; unended > 0; rebuilds++) {
      const counts = '{ all: runs { totalCount } unended: runs(filter: { ended: false }) { totalCount } }';
      const [, { data }] = await Promise.all([admin.ask(REBUILD), admin.raw(counts)]);
      expect(data.all.totalCount).toBe(3);
      unended = data.unended.totalCount;
    }
    expect(rebuilds).toBeGreaterThan(2);
    const before = await rows();
    expect(before.map(({ length }) => length).sort()).toEqual([25, 3, 3]);
    await admin.ask(REBUILD);
    expect(await rows()).toEqual(before);
  });

  it('mends rows that were changed and tables that were dropped, and acts on nothing', async () => {
    const [before, visits] = [await rows(), pages.visits.length];
    const [cases, ...others] = await readModels();
    await record.pool.query(`update ${cases} set title = 'Forged'; drop table ${others}`);
    expect(await deployment.cli(['projections', 'rebuild'])).toMatchObject({ code: 0, stderr: '' });
    expect(await rows()).toEqual(before);
    expect(pages.visits).toHaveLength(visits);
  });
});

describe('a new version of a projection', () => {
  const versioned = (version) => {
    const Row = new EntitySchema({
      name: `starts_v${version}`,
      columns: { id: { type: 'text', primary: true }, version: { type: 'int' } },
    });
    const apply = ({ events }, db) =>
      saveRows(
        db,
        Row,
        events.map(({ stream }) => ({ id: stream, version })),
      );
    return { name: 'starts', version, entities: [Row], takes: ({ type }) => type === 'RunStarted', apply };
  };

  it('is built beside the old, which goes on working until a rebuild drops it', async () => {
    const [older, newer] = [versioned(1), versioned(2)];
    const open = (projection) => Projector.open(record.connection, record.log, [projection]);
    const count = async (projector, projection) => (await projector.read(projection)).count(projection.entities[0]);
    const first = await open(older);
    expect(await count(first, older)).toBe(3);
    const second = await open(newer);
    await endedRun('Later');
    expect([await count(first, older), await count(second, newer)]).toEqual([4, 4]);
    await first.close();
    await second.rebuild().finally(() => second.close());
    expect(await tablesLike('^starts_')).toEqual(['starts_v2']);
  });
});

const whereEventsCanBeEdited = ON_EVENTSTORE ? describe.skip : describe;
whereEventsCanBeEdited('an event that was altered in the database', () => {
  const alter = (id, type) =>
    tamper(
      record,
      `update events set payload = replace(payload, $3, 'Forged') where stream = $1 and envelope like $2`,
      [`run-${id}`, `%"type":"${type}"%`, type === 'RunEnded' ? 'PASSED' : 'Altered'],
    );
  const codeOf = async (id, fields) =>
    (await admin.raw(`{ run(id: "${id}") { ${fields} } }`)).errors?.[0].extensions.code;

  it('is reported as damage, and is never shown, downloaded, signed off or projected', async () => {
    const runId = await endedRun('Altered at its end');
    const { recordHash, recordUrl } = await admin.run(runId, 'recordHash recordUrl');
    await alter(runId, 'RunEnded');
    expect(await codeOf(runId, 'log { nodes { text } }')).toBe('RECORD_DAMAGED');
    const download = await fetch(recordUrl);
    expect(await download.json()).toMatchObject({ errors: [{ extensions: { code: 'RECORD_DAMAGED' } }] });
    expect(await mutate(admin, 'runApprove', 'RunApproveInput', { runId, recordHash })).toMatchObject({
      code: 'RECORD_DAMAGED',
    });
    await admin.ask(REBUILD);
    expect(await admin.run(runId, 'damaged verdict')).toEqual({ damaged: true, verdict: null });
  });

  it("does not pass for a run that never was, if it was the run's first", async () => {
    const id = await endedRun('Altered at its start');
    await alter(id, 'RunStarted');
    await admin.ask(REBUILD);
    expect(await codeOf(id, 'title')).toBe('RECORD_DAMAGED');
  });
});
