import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { LOCKS } from '../../src/record/database/pool.js';
import { cutOffAfter } from '../../src/record/database/stalls.js';
import { newDeployment, ON_EVENTSTORE } from '../support/deployment.js';
import { eventually } from '../support/eventually.js';
import { follow, logOf, startDatabase, startShop } from './cluster.js';

const LEASE_MS = Number(process.env.TEST_LEASE_MS ?? 2_000);
/** By default, just longer than a lease and than a request waits for the database. */
const OUTAGE_MS = Number(process.env.TEST_OUTAGE_MS ?? 6_000);
const RESULT = 'status restarts failure { type subType }';
const UNKNOWN = { status: 'BROKEN', failure: { type: 'PLATFORM_ERROR', subType: 'actionOutcomeUnknown' } };
const PROJECTION = `select from projection_positions where name = 'cases' for update`;
const SEALER = `select pg_advisory_xact_lock(${LOCKS.sealer})`;

let database, deployment, shop, sql, nodes;

const serve = () => deployment.serve({ TESTIMONY_DRAIN_MS: '60000' });
const rowsOf = async (text, values) => (await sql.query(text, values)).rows;
const waitFor = (text, values) => eventually(async () => expect(await rowsOf(text, values)).not.toEqual([]));
const saveCase = ({ admin }, title) =>
  admin.raw(
    `mutation { caseSave(input: { title: "${title}", steps: [{ action: "Reload" }] }) { __typename ... on Refusal { code } } }`,
  );
const titlesOn = async ({ admin }) =>
  (await admin.ask('{ cases(first: 500) { nodes { title } } }')).nodes.map(({ title }) => title);
const logOfRun = (node, id) => node.admin.log(id, 'seq event');

/** Starts the shop's test, and finds out from their logs which node took it. */
async function startRun(steps = shop.steps) {
  const id = await nodes[0].admin.start(steps);
  const took = (node) => logOf(node).some(({ runId, msg }) => runId === id && msg === 'run taken');
  await eventually(() => expect(nodes.some(took)).toBe(true), 90_000);
  const [owner, other] = took(nodes[0]) ? nodes : nodes.toReversed();
  return { id, owner, other, followed: follow(other.admin, id) };
}

async function whileFrozen(node, work) {
  node.child.kill('SIGSTOP');
  try {
    return await work();
  } finally {
    node.child.kill('SIGCONT');
  }
}

/** Lets the first node ask for locks that this test holds, freezes it, and then lets it have them. */
async function freezeHolding(...locks) {
  const [node, other] = nodes;
  const gate = await database.session();
  await whileFrozen(other, async () => {
    await gate.query(`begin; ${locks.join(';')}`);
    await saveCase(node, randomUUID());
    await waitFor('select from pg_stat_activity where $1 = any(pg_blocking_pids(pid)) having count(*) >= $2', [
      gate.processID,
      locks.length,
    ]);
    node.child.kill('SIGSTOP');
    await gate.query('commit');
  });
}

async function projects(node) {
  const title = randomUUID();
  await saveCase(node, title);
  expect(await titlesOn(node)).toContain(title);
}

async function seals(node) {
  const [{ size }] = await rowsOf('select coalesce(max(size), 0) as size from checkpoints');
  await saveCase(node, randomUUID());
  await waitFor('select from checkpoints where size > $1', [size]);
}

const isIdle = ({ url, admin }) =>
  eventually(
    async () => {
      const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${admin.token}` } });
      expect(await response.text()).toContain('testimony_runs_driving 0');
    },
    60_000,
    100,
  );

beforeAll(async () => {
  [database, shop] = await Promise.all([startDatabase(), startShop()]);
  const timing = { TESTIMONY_LEASE_MS: String(LEASE_MS), TESTIMONY_STALL_MS: String(LEASE_MS / 4) };
  deployment = await newDeployment({ DATABASE_URL: database.url, ...timing });
  nodes = [await serve(), await serve()];
  sql = await database.session();
});
beforeEach(() => shop.reset());

afterAll(async () => {
  shop.close();
  await deployment.close();
  await database.close();
});

const STORES = { PostgreSQL: () => database, EventStoreDB: () => deployment.eventStore };
const OUTAGES = ON_EVENTSTORE ? [['EventStoreDB'], ['EventStoreDB', 'PostgreSQL']] : [['PostgreSQL']];

// A real EventStoreDB server is not this test's to stop.
(process.env.TEST_EVENTSTORE_URL ? describe.skip : describe).each(OUTAGES.map((names) => [names]))(
  'with %j stopped',
  (names) => {
    it('callers are told to retry, nothing acknowledged is lost, and a run and its subscribers go on', async () => {
      const letGo = shop.hold('/pay');
      const pause = (id, verb) => nodes[0].admin.ask(`mutation { run${verb}(id: "${id}") { __typename } }`);
      const { id, other, followed } = await startRun();
      await shop.reached('POST /pay');
      await pause(id, 'Pause');
      letGo();
      await eventually(async () =>
        expect((await logOfRun(other, id)).filter(({ event }) => event === 'ActionCompleted')).toHaveLength(2),
      );
      const changes = other.admin.socket().iterate({ query: 'subscription { runsChanged(after: "0") { cursor } }' });
      await changes.next();

      const acknowledged = [];
      const writers = nodes.map(async (node, index) => {
        for (let count = 0; ; count++) {
          const { data, errors } = await saveCase(node, `${index}.${count}`);
          if (data?.caseSave.__typename === 'Case') acknowledged.push(`${index}.${count}`);
          else return errors?.[0].extensions.code ?? data.caseSave.code;
        }
      });
      await eventually(() => expect(acknowledged.length).toBeGreaterThan(5));
      const stores = names.map((name) => STORES[name]());
      await Promise.all(stores.map((store) => store.stop()));
      const outage = sleep(OUTAGE_MS);
      const headers = { authorization: `Bearer ${other.admin.token}` };
      const [refused, ...probes] = await Promise.all(
        ['/graphql', '/livez', '/readyz', '/healthz'].map((path) => fetch(other.url + path, { headers })),
      );
      expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '1']);
      expect((await refused.json()).errors[0].message).toMatch(
        /^(The database|EventStoreDB) is not available .*try again/,
      );
      expect(probes.map(({ status }) => status)).toEqual([200, 503, 503]);
      expect(await Promise.all(writers)).toEqual(['UNAVAILABLE', 'UNAVAILABLE']);
      await outage;

      await Promise.all(stores.map((store) => store.start()));
      sql = await database.session();
      for (const node of nodes) expect(await titlesOn(node)).toEqual(expect.arrayContaining(acknowledged));
      await pause(id, 'Resume');
      expect(await other.admin.ended(id, RESULT)).toMatchObject({ status: 'PASSED', restarts: 0 });
      expect(await followed).toEqual(await logOfRun(other, id));
      expect(shop.payments()).toBe(1);
      expect((await changes.next()).done).toBe(false);
      await changes.return();
    });
  },
);

describe('a frozen node', () => {
  async function frozenHolding(lock, check) {
    const [node, other] = nodes;
    await freezeHolding(lock);
    await whileFrozen(node, () => check(other));
    expect(await titlesOn(node)).toEqual(await titlesOn(other));
  }

  it('loses a projection that it holds', () => frozenHolding(PROJECTION, projects));

  it('loses the sealer', () => frozenHolding(SEALER, seals));

  it("loses a lock also in the middle of sending a statement, where PostgreSQL's timeout does not run", async () => {
    const holder = await database.session();
    await holder.query(`begin; select from projection_positions for update; ${cutOffAfter(600_000)}`);
    holder.connection.parse({ text: 'select' });
    await saveCase(nodes[0], 'Saved beside half a statement');
    expect(await titlesOn(nodes[0])).toContain('Saved beside half a statement');
  });

  // It holds an append back by a trigger on the events table.
  (ON_EVENTSTORE ? it.skip : it)(
    'does not, once thawed, perform the click that its successor has recorded as unknown',
    async () => {
      // The click is durable in the log, but its driver is frozen before it hears so.
      const gate = await database.session();
      await gate.query(`create function wait_at_click() returns trigger language plpgsql as
      $$ begin perform pg_advisory_xact_lock(1); return new; end $$;
      create trigger wait_at_click before insert on events for each row
      when (new.payload like '%"actionId"%"kind":"click"%') execute function wait_at_click();
      select pg_advisory_lock(1)`);
      const { id, owner, other, followed } = await startRun();
      await waitFor('select from pg_stat_activity where $1 = any(pg_blocking_pids(pid))', [gate.processID]);
      await whileFrozen(owner, async () => {
        await gate.query('select pg_advisory_unlock(1)');
        expect(await other.admin.ended(id, RESULT)).toMatchObject(UNKNOWN);
        // The thawed node cannot read of its successor for a while, so only its own clock can stop it.
        await gate.query('begin; lock table events');
      });
      await sleep(LEASE_MS);
      await gate.query('commit');
      await isIdle(owner);
      await gate.query('drop function wait_at_click cascade');
      expect(shop.payments()).toBe(0);
      expect(await followed).toEqual(await logOfRun(owner, id));
    },
  );

  it('loses its run, which goes on elsewhere, and adds nothing to it once thawed', async () => {
    const letGo = shop.hold('/');
    const { id, owner, other, followed } = await startRun();
    await shop.reached('GET /');
    await whileFrozen(owner, async () => {
      letGo();
      expect(await other.admin.ended(id, RESULT)).toMatchObject({ status: 'PASSED', restarts: 1 });
    });
    await isIdle(owner);
    expect(shop.payments()).toBe(1);
    expect(await followed).toEqual(await logOfRun(owner, id));
  });
});

describe('a node that is killed', () => {
  it('leaves the projection and the sealer that it held to the other', async () => {
    const [node, other] = nodes;
    await freezeHolding(PROJECTION, SEALER);
    await node.stop('SIGKILL');
    await projects(other);
    await seals(other);
    nodes = [other, await serve()];
  });

  it('during a click leaves a run that ends with a type, and the click is not made again', async () => {
    shop.hold('/pay');
    const { id, owner, other, followed } = await startRun();
    await shop.reached('POST /pay');
    await owner.stop('SIGKILL');
    nodes = [other, await serve()];
    expect(await other.admin.ended(id, RESULT)).toMatchObject(UNKNOWN);
    expect(shop.payments()).toBe(1);
    expect(await followed).toEqual(await logOfRun(other, id));
  });

  it('after a click leaves a run that starts again, with as many clicks in its record as the shop saw', async () => {
    const letGo = shop.hold('/receipt');
    const { id, owner, other, followed } = await startRun();
    await shop.reached('GET /receipt');
    await owner.stop('SIGKILL');
    letGo();
    nodes = [other, await serve()];
    expect(await other.admin.ended(id, RESULT)).toMatchObject({ status: 'PASSED', restarts: 1 });
    const story = (await other.admin.log(id)).filter(
      ({ event, data }) =>
        event === 'SessionRestarted' || (event === 'ActionRequested' && data.action.kind === 'click'),
    );
    expect(story.map(({ event }) => event)).toEqual(['ActionRequested', 'SessionRestarted', 'ActionRequested']);
    expect(shop.payments()).toBe(2);
    expect(await followed).toEqual(await logOfRun(other, id));
  });

  it('leaves, after all of this, a record that verifies, and no fault in a log', async () => {
    expect(await nodes[0].admin.ask('{ storeVerification { problems } }')).toEqual({ problems: [] });
    expect(nodes.flatMap(logOf).filter(({ level }) => level === 'error')).toEqual([]);
  });
});

describe('a node that is told to stop', () => {
  it('is not ready, but goes on answering, and finishes its run; told twice, it hands a run over', async () => {
    const [first, second] = nodes;
    const letGo = shop.hold('/receipt');
    // With the other frozen, the first node takes both runs.
    const [id, slow] = await whileFrozen(second, async () => {
      const ids = [
        await first.admin.start(shop.steps),
        await first.admin.start([`Open "${shop.url}/"`, 'The page shows "Never"']),
      ];
      await eventually(
        () => expect(logOf(first).filter(({ runId, epoch }) => ids.includes(runId) && epoch)).toHaveLength(2),
        90_000,
      );
      await first.admin.ask(`mutation { runPause(id: "${ids[1]}") { __typename } }`);
      return ids;
    });
    first.child.kill('SIGTERM');
    await eventually(async () => expect((await fetch(`${first.url}/readyz`)).status).toBe(503));
    letGo();
    expect(await first.admin.ended(id, RESULT)).toMatchObject({ status: 'PASSED', restarts: 0 });
    expect(shop.payments()).toBe(1);

    expect((await first.stop()).code).toBe(0);
    await eventually(
      () => expect(logOf(second)).toContainEqual(expect.objectContaining({ runId: slow, epoch: 2 })),
      60_000,
    );
    await second.admin.ask(`mutation { runStop(id: "${slow}") { __typename } }`);
  });
});
