import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { waitAfter } from '../../src/domain/webhooks/retries.js';
import { clientOf, newDeployment, servePages } from '../support/deployment.js';
import { eventually } from '../support/eventually.js';
import { mutate } from '../support/mutate.js';

let deployment, server, admin, receiver, unlisted, hook;
const received = [];
/** What the receiver answers next, before it goes back to 204. `hang` is no answer. */
const answers = [];

beforeAll(async () => {
  unlisted = await servePages({});
  receiver = await servePages({
    '/hook/private-path': async (request, response) => {
      const body = await text(request);
      received.push({ headers: request.headers, body, ...JSON.parse(body) });
      const answer = answers.shift() ?? 204;
      if (answer !== 'hang') response.writeHead(answer, { location: unlisted.url }).end();
    },
  });
  deployment = await newDeployment({
    TESTIMONY_ALLOWED_HOSTS: new URL(receiver.url).host,
    TESTIMONY_WEBHOOK_RETRY_MS: '5',
    TESTIMONY_LEASE_MS: '1500',
  });
  server = await deployment.serve();
  ({ admin } = server);
});
afterAll(async () => {
  await deployment.close();
  [receiver, unlisted].forEach((pages) => pages.close());
});

const create = (input, client = admin) =>
  mutate(
    client,
    'webhookCreate',
    { url: `${receiver.url}/hook/private-path`, ...input },
    'WebhookSecret { secret webhook { id } }',
  );
async function finishedRun(client = admin) {
  const { id } = await mutate(client, 'reportOpen', { agent: 'Bot', title: 'Prüfung' }, 'Run { id }');
  return mutate(client, 'reportFinish', { runId: id, verdict: 'PASS' }, 'Run { id recordHash }');
}
const about = ({ id }) => received.filter(({ data }) => data.runId === id);
const history = async ({ id }) => {
  const page = await admin.ask(
    `{ webhookDeliveries(webhookId: "${hook.webhook.id}") { nodes { id runId topic state attempts { status problem } } } }`,
  );
  return page.nodes.filter(({ runId }) => runId === id).reverse();
};
const settled = (run, count) =>
  eventually(
    async () => {
      const deliveries = await history(run);
      expect(deliveries.filter(({ state }) => state !== 'PENDING')).toHaveLength(count);
      return deliveries;
    },
    30_000,
    50,
  );
const otherWorkspace = async (name) =>
  clientOf(
    server.url,
    (await mutate(admin, 'workspaceCreate', { name, adminName: 'Admin' }, 'NewWorkspace { adminToken }')).adminToken,
  );

describe('a webhook', () => {
  it('hears, signed, of what happens in its workspace after it was added', async () => {
    await finishedRun();
    hook = await create({ idempotencyKey: 'first' });
    expect(await create({ idempotencyKey: 'first' })).toEqual(hook);
    await finishedRun(await otherWorkspace('Other'));
    const run = { id: await admin.start(['Do nothing that can be understood'], { changes: ['CHG1'] }) };
    const { recordHash } = await admin.ended(run.id, 'recordHash');
    await mutate(admin, 'runApprove', { runId: run.id, recordHash });
    const deliveries = await settled(run, 3);
    expect(received.map(({ body, headers }) => new Webhook(hook.secret).verify(body, headers))).toMatchObject([
      {
        type: 'run.finished',
        data: { runId: run.id, verdict: 'FAIL', finalVerdict: null, changes: ['CHG1'], origin: 'OBSERVED' },
      },
      { type: 'run.review_needed', data: { recordHash, reviewState: 'PENDING' } },
      { type: 'run.reviewed', data: { finalVerdict: 'FAIL' } },
    ]);
    expect(received.map(({ headers }) => headers['webhook-id'])).toEqual(deliveries.map(({ id }) => id));
  });

  it('is tried again with the same id and body, follows no redirect, and stops at 410 until asked', async () => {
    await admin.ask(`mutation { webhookRemove(id: "${hook.webhook.id}") { __typename } }`);
    hook = await create({ topics: ['RUN_FINISHED'] });
    answers.push(500, 307, 410);
    const run = await finishedRun();
    const [delivery] = await settled(run, 1);
    expect(delivery).toMatchObject({ state: 'FAILED', attempts: [{ status: 500 }, { status: 307 }, { status: 410 }] });
    await admin.ask(`mutation { webhookRedeliver(deliveryId: "${delivery.id}") { __typename } }`);
    expect(await settled(run, 1)).toMatchObject([{ state: 'DELIVERED' }]);
    expect(about(run).map(({ headers, body }) => [headers['webhook-id'], body])).toEqual(
      Array(4).fill([delivery.id, about(run)[0].body]),
    );
    expect(unlisted.visits).toEqual([]);
  });

  it('signs with the old secret and the new after a rotation', async () => {
    const { json } = await deployment.cli(['webhook', 'rotate', hook.webhook.id, '--json', '--server', server.url], {
      env: { TESTIMONY_TOKEN: admin.token },
    });
    const run = await finishedRun();
    await settled(run, 1);
    const [{ body, headers }] = about(run);
    expect(json.secret).not.toBe(hook.secret);
    for (const secret of [hook.secret, json.secret])
      expect(new Webhook(secret).verify(body, headers).data.title).toBe('Prüfung');
    expect(() => new Webhook(json.secret).verify(body.replace('PASS', 'FAIL'), headers)).toThrow();
  });

  it('is sent nothing by a rebuild, nothing twice by two servers, and again what a killed server was sending', async () => {
    const second = await deployment.serve();
    const before = received.length;
    await admin.ask('mutation { projectionsRebuild { __typename } }');
    const runs = await Promise.all([admin, second.admin, admin, second.admin].map(finishedRun));
    for (const run of runs) await settled(run, 1);
    expect(
      received
        .slice(before)
        .map(({ data }) => data.runId)
        .sort(),
    ).toEqual(runs.map(({ id }) => id).sort());

    answers.push('hang');
    const run = await finishedRun();
    await eventually(() => expect(about(run)).toHaveLength(1));
    await server.stop('SIGKILL');
    [server, admin] = [second, second.admin];
    expect(await settled(run, 1)).toMatchObject([{ state: 'DELIVERED' }]);
    expect(about(run).map(({ body }) => body)).toEqual(Array(2).fill(about(run)[0].body));
  });

  it('shows neither its path nor its secret to an auditor', async () => {
    const auditor = await server.as('AUDITOR');
    const { nodes } = await auditor.ask('{ webhooks { nodes { id name origin topics removedAt } } }');
    expect(nodes).toMatchObject([{ removedAt: expect.any(String) }, { origin: receiver.url, removedAt: null }]);
    expect(JSON.stringify(nodes) + server.output.stderr).not.toMatch(/private-path|whsec_/);
  });

  it('keeps its secret, and the one before, out of whatever it is pasted into', async () => {
    const client = await otherWorkspace('Pasting');
    const { secret: before, webhook } = await create({}, client);
    const { secret } = await client.ask(
      `mutation { webhookRotateSecret(id: "${webhook.id}") { ... on WebhookSecret { secret } } }`,
    );
    const reason = `Was ${before}, is ${secret.slice('whsec_'.length)}`;
    expect(await mutate(client, 'legalHoldPlace', { reason }, 'LegalHold { reason }')).toEqual({
      reason: 'Was {{secret:webhook-secret}}, is {{secret:webhook-secret}}',
    });
    const saved = await mutate(
      client,
      'caseSaveAll',
      { cases: [{ title: secret, steps: [{ action: 'Reload' }] }] },
      'CaseImport { cases { title } }',
    );
    expect(saved.cases).toEqual([{ title: '{{secret:webhook-secret}}' }]);
    expect((await mutate(client, 'tokenCreate', { name: secret, role: 'TESTER' })).message).toContain('webhook-secret');
  });

  it('is refused an address that is neither public nor listed, as is a model of a later workspace', async () => {
    expect(await create({ url: unlisted.url })).toMatchObject({
      code: 'INVALID_INPUT',
      message: expect.stringContaining('TESTIMONY_ALLOWED_HOSTS'),
    });
    const tenant = await otherWorkspace('Tenant');
    const save = (client, baseUrl) =>
      client.ask(
        `mutation { connectionSave(input: { name: "local", provider: CHAT, baseUrl: "${baseUrl}" }) { __typename } }`,
      );
    const saved = [await save(tenant, unlisted.url), await save(admin, unlisted.url), await save(tenant, receiver.url)];
    expect(saved.map(({ __typename }) => __typename)).toEqual(['Refusal', 'Settings', 'Settings']);
    await tenant.ask('mutation { connectionTest(name: "local") { __typename } }');
    expect([receiver.visits.at(-1), unlisted.visits]).toEqual(['GET /models', []]);
  });

  it('is sent by a server alone, which checks the address again, as it does for a model', async () => {
    await server.stop();
    const visits = receiver.visits.length;
    const file = await deployment.write('run.json', '[{"role":"user","content":"Hello"}]');
    const [run] = (await deployment.cli(['import', file, '--json'])).json.runs;
    expect(receiver.visits).toHaveLength(visits);

    server = await deployment.serve({ TESTIMONY_ALLOWED_HOSTS: '' });
    ({ admin } = server);
    await eventually(
      async () => expect((await history(run))[0].attempts[0].problem).toContain('no public address'),
      30_000,
      50,
    );
    const { stdout, stderr } = await deployment.cli(['connection', 'test', 'local', '--workspace', 'Tenant'], {
      env: { TESTIMONY_ALLOWED_HOSTS: '' },
    });
    expect(stdout + stderr).toContain('no public address');
    expect(receiver.visits).toHaveLength(visits);
  });
});

describe('the waits between attempts', () => {
  const failed = { status: 503, retryAfterMs: 0 };

  it('grow, and end after about three days', () => {
    const waits = Array.from({ length: 11 }, (_, at) => waitAfter(failed, at + 1, 5_000, 0));
    expect(waits.pop()).toBeNull();
    expect(waits).toEqual(waits.toSorted((a, b) => a - b));
    expect(Math.round(waits.reduce((sum, wait) => sum + wait) / 86_400_000)).toBe(3);
  });

  it('heed Retry-After, up to a day', () => {
    expect(waitAfter({ ...failed, retryAfterMs: 60_000 }, 1, 5_000, 0)).toBe(60_000);
    expect(waitAfter({ ...failed, retryAfterMs: Infinity }, 1, 5_000, 0)).toBe(86_400_000);
  });
});
