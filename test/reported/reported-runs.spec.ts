import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { transformSync } from '@swc/core';
import { replay } from '../../src/evidence/replay/replay-bundle.js';
import { newDeployment } from '../support/deployment.js';
import { mutate } from '../support/mutate.js';
import { anthropic, askUi, browserUse, picture, responses } from './transcripts.js';

const SECRET = 'correct-horse "battery"';
let deployment, server, admin, agent, png;

beforeAll(async () => {
  deployment = await newDeployment({
    TESTIMONY_LIMIT_SCREENSHOT_SIDE: '100',
    TESTIMONY_LIMIT_SCREENSHOT_BYTES: '5000',
  });
  server = await deployment.serve();
  [admin, agent, png] = [server.admin, await server.as('INTEGRATOR'), await picture()];
});
afterAll(() => deployment.close());

const open = async (input = {}) =>
  (await mutate(agent, 'reportOpen', { agent: 'Bot', title: 'A task', ...input }, 'Run { id }')).id;
const append = (runId, offset, entries, client = agent) =>
  mutate(client, 'reportAppend', { runId, offset, entries }, 'ReportReceipt { entries added }');
const finish = (runId, input = {}, client = agent) =>
  mutate(client, 'reportFinish', { runId, ...input }, 'Run { state status verdict reviewState recordHash durationMs }');
const said = (...texts) => texts.map((text) => ({ kind: 'NARRATION', text }));
const remote = (...args) =>
  deployment.cli([...args, '--json', '--server', server.url], { env: { TESTIMONY_TOKEN: agent.token } });

describe('a reported run', () => {
  it('is marked, is followed live, and keeps its own times beside ours', async () => {
    const id = await open({ startedAt: '2020-01-01T01:00:00+01:00' });
    const socket = admin.socket();
    const updates = socket.iterate({
      query: `subscription { runUpdated(id: "${id}", after: "1") { entries { type text reportedAt time } } }`,
    });
    await append(id, 0, [{ kind: 'ACTION', actionId: '1', name: 'click', time: '2020-01-01T00:00:01Z' }]);
    const [entry] = (await updates.next()).value.data.runUpdated.entries;
    await socket.dispose();
    expect(entry).toMatchObject({ type: 'ACTION', text: 'click', reportedAt: '2020-01-01T00:00:01.000Z' });
    expect(Date.now() - Date.parse(entry.time)).toBeLessThan(60_000);
    expect(await admin.run(id, 'origin state limits { maxSteps } costUsd')).toEqual({
      origin: 'REPORTED',
      state: 'REPORTING',
      limits: null,
      costUsd: null,
    });
    expect(await finish(id, { verdict: 'FAIL', endedAt: '2020-01-01T00:00:05Z' })).toMatchObject({
      verdict: 'FAIL',
      durationMs: 5_000,
    });
  });

  it('takes each entry once, whatever is sent again, at once or out of turn', async () => {
    const id = await open({ idempotencyKey: 'once' });
    expect(await open({ idempotencyKey: 'once' })).toBe(id);
    const receipts = await Promise.all([1, 2, 3, 4].map(() => append(id, 0, said('a', 'b'))));
    expect(receipts.map(({ added }) => added).sort()).toEqual([0, 0, 0, 2]);
    await mutate(admin, 'changeLink', { runId: id, reference: 'BETWEEN' });
    expect(await append(id, 1, said('b', 'c'))).toEqual({ entries: 3, added: 1 });
    expect(await append(id, 2, said('other', 'd'))).toMatchObject({
      code: 'CONFLICT',
      message: expect.stringContaining('offset 2'),
    });
    expect(await append(id, 4, said('e'))).toMatchObject({ code: 'CONFLICT', message: expect.stringContaining('gap') });
    expect(await append(id, 3, [...said('d'), { kind: 'ACTION' }])).toMatchObject({ code: 'INVALID_INPUT' });
    expect(await finish(id)).toEqual(await finish(id));
    expect(await append(id, 2, said('c'))).toEqual({ entries: 3, added: 0 });
    expect([(await append(id, 3, said('d'))).code, (await finish(id, { verdict: 'PASS' })).code]).toEqual([
      'RUN_ALREADY_ENDED',
      'RUN_ALREADY_ENDED',
    ]);
    expect((await admin.log(id)).filter(({ event }) => event === 'EntryReported').map(({ text }) => text)).toEqual([
      'a',
      'b',
      'c',
    ]);
  });

  it('is written to by its opener alone, is never driven or steered, and can be closed by an admin', async () => {
    const id = await open();
    const observed = await admin.start(['Do nothing that can be understood']);
    await admin.ended(observed);
    const other = await server.as('TESTER');
    const refusals = [
      await append(id, 0, said('a'), other),
      await append(id, 0, said('a'), admin),
      await finish(id, {}, other),
      await finish(id, { verdict: 'PASS' }, admin),
      await append(observed, 0, said('a'), admin),
      await finish(observed, {}, admin),
      await admin.ask(`mutation { runStop(id: "${id}") { ... on Refusal { code } } }`),
      await admin.ask(`mutation { runPause(id: "${id}") { ... on Refusal { code } } }`),
    ];
    expect(refusals.map(({ code }) => code)).toEqual([...Array(4).fill('FORBIDDEN'), ...Array(4).fill('CONFLICT')]);
    const forged = await agent.raw(
      `mutation { reportAppend(input: { runId: "${id}", offset: 0, entries: [{ kind: RunReviewed }] }) { __typename } }`,
    );
    expect(forged.errors[0].message).toContain('ReportedKind');
    expect(await finish(id, {}, admin)).toMatchObject({ state: 'ENDED', verdict: null });
    expect((await admin.log(id)).map(({ event }) => event)).toEqual(['RunStarted', 'ReportEnded']);
    expect(server.output.stderr).not.toContain('steered');
  });

  it('with no verdict gets one only from a reviewer who names it, and exports as evidence that no replay matches', async () => {
    const runId = await open();
    await append(runId, 0, [{ kind: 'OBSERVATION', image: png }]);
    const { recordHash, ...ended } = await finish(runId);
    expect(ended).toEqual({ state: 'ENDED', status: null, verdict: null, reviewState: 'PENDING', durationMs: null });
    const overriding = { runId, recordHash, reason: 'OTHER', notes: 'I looked.' };
    expect((await mutate(admin, 'runApprove', { runId, recordHash })).code).toBe('CONFLICT');
    expect((await mutate(admin, 'runOverride', overriding)).code).toBe('INVALID_INPUT');
    expect(
      await mutate(admin, 'runOverride', { ...overriding, verdict: 'PASS' }, 'Run { verdict finalVerdict }'),
    ).toEqual({ verdict: null, finalVerdict: 'PASS' });
    const { url } = await mutate(admin, 'evidenceExport', { runId }, 'Export { url }');
    const replayed = await replay(Buffer.from(await (await fetch(url)).arrayBuffer()));
    expect(replayed).toMatchObject({ problem: null, matches: false, runs: [{ outcome: 'INCOMPLETE' }] });
  });

  it('has known secrets taken out of all its texts', async () => {
    await deployment.cli(['secret', 'set', 'password', '--origin', 'https://app.test', '--server', server.url], {
      input: SECRET,
      env: { TESTIMONY_TOKEN: admin.token },
    });
    const id = await open({ title: `Use ${SECRET}`, agent: SECRET });
    const typed = {
      kind: 'ACTION',
      actionId: SECRET,
      name: SECRET,
      step: SECRET,
      text: JSON.stringify({ [SECRET]: SECRET }),
    };
    await append(id, 0, [typed, { kind: 'OBSERVATION', url: `https://app.test/?p=${encodeURIComponent(SECRET)}` }]);
    await finish(id, { verdict: 'FAIL', summary: SECRET });
    const log = JSON.stringify(await admin.log(id));
    expect(log).not.toContain('horse');
    expect(log).toContain('{{secret:password}}');
  });

  it("has the key of a model's connection taken out too", async () => {
    const apiKey = 'sk-a-key-that-the-agent-also-uses';
    const save = 'mutation ($input: ConnectionInput!) { connectionSave(input: $input) { __typename } }';
    await admin.ask(save, { input: { name: 'own', provider: 'OPENAI', apiKey } });
    const id = await open();
    await append(id, 0, [{ kind: 'NARRATION', text: `OPENAI_API_KEY=${apiKey}` }]);
    expect((await admin.log(id, 'text')).at(-1).text).toBe('OPENAI_API_KEY={{secret:model-key}}');
  });

  it('keeps frames as PNG, and refuses what is too large or no image', async () => {
    const id = await open();
    const post = (body) =>
      fetch(`${server.url}/frames`, { method: 'POST', body, headers: { authorization: `Bearer ${agent.token}` } });
    const { blob } = await (await post(Buffer.from(await picture('jpeg'), 'base64'))).json();
    expect([(await post(Buffer.alloc(5_001))).status, (await post('text')).status, (await post('')).status]).toEqual([
      413, 400, 400,
    ]);
    const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>').toString('base64');
    const codes = [];
    for (const frame of [{ image: await picture('png', 101) }, { image: svg }, { frame: '0'.repeat(64) }])
      codes.push((await append(id, 0, [{ kind: 'OBSERVATION', ...frame }])).code);
    expect(codes).toEqual(['TOO_LARGE', 'INVALID_INPUT', 'NOT_FOUND']);
    await append(id, 0, [{ kind: 'OBSERVATION', frame: blob }]);
    const [, { frame }] = await admin.log(id, 'frame { url width height }');
    expect(frame).toMatchObject({ width: 40, height: 30 });
    expect(Buffer.from(await (await fetch(frame.url)).arrayBuffer()).toString('latin1', 1, 4)).toBe('PNG');
  });

  it('is what the example reports', async () => {
    const { code } = transformSync(readFileSync('examples/report-run.ts', 'utf8'), {
      jsc: { parser: { syntax: 'typescript' }, target: 'es2022' },
    });
    const env = { TESTIMONY_URL: server.url, TESTIMONY_TOKEN: agent.token };
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', code], { env });
    expect(stdout).toMatch(/^[0-9a-f-]{36} UNVERIFIED_CLAIM\n$/);
  });
});

describe('import', () => {
  it('records each format with its findings and no verdict, and adds nothing the second time, by anyone', async () => {
    const documents = [anthropic(png), responses(png), askUi(), browserUse(png)];
    const save = (indent) =>
      Promise.all(
        documents.map((document, at) => deployment.write(`${at}.json`, JSON.stringify(document, null, indent))),
      );
    const { json } = await remote('import', ...(await save(0)), '--base-url', 'https://app.test');
    expect(
      json.runs.map(({ actions, verdict, findings }) => [actions, verdict, findings.map(({ kind }) => kind)]),
    ).toEqual([
      [2, null, ['UNVERIFIED_CLAIM']],
      [2, null, ['ACTION_WITHOUT_RESULT']],
      [2, null, []],
      [3, null, ['LEFT_ALLOWED_ORIGINS']],
    ]);
    const cursor = await admin.ask('{ runChangesCursor }');
    const again = await deployment.cli(['import', ...(await save(2)), '--json']);
    expect(again.json.runs).toEqual(json.runs.map((run) => ({ ...run, isNew: false })));
    expect(await admin.ask('{ runChangesCursor }')).toBe(cursor);
  });

  it('gets a transcript past the limit of a request by batching', async () => {
    const turns = Array.from({ length: 1_500 }, (_, at) => [
      { role: 'assistant', content: [{ type: 'tool_use', id: `${at}`, name: 'read', input: {} }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: `${at}`, content: 'é'.repeat(1_000) }] },
    ]);
    const { json } = await remote('import', await deployment.write('long.json', JSON.stringify(turns.flat())));
    expect(json.runs).toMatchObject([{ actions: 1_500, report: { entries: 3_000 }, findings: [] }]);
  });

  it('records nothing when one of its files cannot be read', async () => {
    const cursor = await admin.ask('{ runChangesCursor }');
    const good = await deployment.write('good.json', JSON.stringify(anthropic(null, 'New.')));
    const { code, json } = await remote('import', good, await deployment.write('bad.json', '[{'));
    expect([code, json.error.message]).toEqual([
      2,
      expect.stringContaining('bad.json cannot be imported: it is not JSON'),
    ]);
    expect(await admin.ask('{ runChangesCursor }')).toBe(cursor);
  });

  it('leaves a store that verifies', async () => {
    expect(await admin.ask('{ storeVerification { problems } }')).toEqual({ problems: [] });
  });
});
