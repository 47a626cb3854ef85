import { createPublicKey, verify as verifySignature } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { preAuthenticationEncoding, signStatement } from '../../src/evidence/attestation/dsse.js';
import { SigningKey } from '../../src/evidence/notes/note-keys.js';
import { verify } from '../../src/evidence/verify/verify-bundle.js';
import { evidenceDeployment, unzip, zip } from '../evidence/harness.js';
import { editLines, editManifest, signAgain } from '../evidence/tampering.js';
import { tamper } from '../support/database.js';
import { ON_EVENTSTORE, servePages } from '../support/deployment.js';
import { eventually } from '../support/eventually.js';
import { mutate } from '../support/mutate.js';

const COMMIT = 'c0ffee'.padEnd(40, '0');
const TEST_RESULT = 'attestations/test-result.dsse.json';
const REVIEW = 'attestations/review.dsse.json';
let site, admin, reviewer, app, failed, passed, other;
let page = 'Down';

beforeAll(async () => {
  site = await evidenceDeployment();
  app = await servePages({ '/': (_request, response) => response.end(page) });
  [admin, reviewer] = [site.admin, await site.server.as('REVIEWER', { name: 'Rita <b>' })];
});
afterAll(async () => {
  app.close();
  await site.close();
});

async function run(title, input) {
  const id = await admin.start([{ action: `Open "${app.url}"`, expected: 'The page shows "Up"' }], input, { title });
  await admin.ended(id);
  return id;
}
const get = (path, { token } = admin) =>
  fetch(`${site.server.url}/changes/${path}`, { headers: token && { authorization: `Bearer ${token}` } });
const status = async (query = '') => (await get(`CHG1/status${query}`)).json();
const standings = ({ state, cases }) => [state, ...cases.map(({ standing }) => standing)];
const check = (...args) =>
  site.start(['change', 'check', ...args, '--json', '--server', site.server.url], {
    env: { TESTIMONY_TOKEN: reviewer.token },
  });
const bundle = async (query = '') => Buffer.from(await (await get(`CHG1/bundle${query}`)).arrayBuffer());
const statementIn = (files, name) => JSON.parse(Buffer.from(JSON.parse(files.get(name)).payload, 'base64'));
const requireIndependence = (required) =>
  admin.ask(`mutation { independentReviewSet(required: ${required}) { __typename } }`);

describe('the gate of a change', () => {
  it('is pending with no run, and blocked by a failure under any spelling of its reference', async () => {
    expect(await status()).toMatchObject({ state: 'PENDING', reasons: [expect.stringContaining('names no case')] });
    failed = await run('Home', { changes: ['CHG1'], build: COMMIT });
    const { code, json } = await check(' chg1', '--wait').finished;
    expect([code, json.state, json.reasons]).toEqual([1, 'BLOCKED', [expect.stringContaining(failed)]]);
    expect([(await get('CHG1/status')).status, (await get('CHG1/gate')).status]).toEqual([200, 409]);
  });

  it('is not satisfied by a reported pass, and then waits for the sign-off of an observed one', async () => {
    const { case: ran } = await admin.run(failed, 'case { id }');
    const { id } = await mutate(
      admin,
      'reportOpen',
      { agent: 'Bot', caseId: ran.id, changes: ['CHG1'], build: COMMIT },
      'Run { id }',
    );
    await mutate(admin, 'reportFinish', { runId: id, verdict: 'PASS' });
    await site.review(id, null, reviewer);
    expect(standings(await status())).toEqual(['BLOCKED', 'FAILED']);

    page = 'Up';
    passed = await run('Home', { changes: ['chg1'], build: COMMIT });
    const waiting = check('CHG1', '--wait');
    await eventually(() => expect(waiting.output.stderr).toContain('waits for a sign-off'), 60_000);
    await site.review(passed);
    const { code, json } = await waiting.finished;
    expect([code, json.state, json.build, json.reasons]).toEqual([0, 'PASSED', COMMIT, []]);
    expect(json.notices).toMatchObject([
      { kind: 'OTHER_FAILURE', runId: failed },
      { kind: 'NOT_OBSERVED', runId: id },
    ]);
    expect((await get('CHG1/gate')).status).toBe(200);
    expect(standings(await status('?build=other'))).toEqual(['PENDING', 'NOT_RUN']);
  });

  it('can require a reviewer other than the starter, also of sign-offs already given', async () => {
    await requireIndependence(true);
    expect(standings(await status())).toEqual(['PENDING', 'SELF_REVIEWED']);
    const input = { runId: passed, ...(await admin.run(passed, 'recordHash')) };
    expect(await mutate(admin, 'runApprove', input)).toMatchObject({ code: 'FORBIDDEN' });
    await site.review(passed, null, reviewer);
    expect(standings(await status())).toEqual(['PASSED', 'SATISFIED']);
  });

  it('requires the cases that the change names, and tells of late links and overrides to a pass', async () => {
    page = 'Down';
    other = await run('<script>Other</script>', { build: COMMIT });
    const { case: ran } = await admin.run(other, 'case { id }');
    await mutate(admin, 'changeDefine', { reference: 'CHG1', title: 'Release', caseIds: [ran.id] });
    expect(standings(await status())).toEqual(['PENDING', 'NOT_RUN', 'SATISFIED']);
    await mutate(admin, 'changeDefine', { reference: 'CHG1', caseIds: [] });
    expect((await status()).notices.at(-1)).toMatchObject({ kind: 'CASE_DROPPED', caseId: ran.id });

    const link = (reference) => mutate(admin, 'changeLink', { runId: other, reference }, 'Run { changes recordHash }');
    expect(await link('CHG1')).toEqual({ ...(await link('chg1')), changes: ['CHG1'] });
    expect((await status()).state).toBe('BLOCKED');
    await site.review(other, { reason: 'KNOWN_ISSUE', notes: 'Accepted.' }, reviewer);
    const { gate, runs } = await admin.ask(
      '{ change(reference: "CHG1") { gate { state notices { kind runId } } runs { totalCount } } }',
    );
    expect([gate.state, runs.totalCount]).toEqual(['PASSED', 4]);
    expect(gate.notices.filter(({ runId }) => runId === other).map(({ kind }) => kind)).toEqual([
      'OVERRIDDEN_TO_PASS',
      'LATE_LINK',
    ]);
    expect(await admin.ask(`{ runReplay(id: "${other}") { outcome } }`)).toEqual({ outcome: 'MATCHES' });
    expect((await admin.ask('{ changes(search: "relea") { nodes { reference title } } }')).nodes).toEqual([
      { reference: 'CHG1', title: 'Release' },
    ]);
  });

  it("is served to a token alone, refuses a misspelt parameter, and keeps users' text as text", async () => {
    const tester = await site.server.as('TESTER');
    const responses = [
      await get('CHG1/status', {}),
      await get('CHG1/bundle', tester),
      await get('CHG1/gate?Build=x'),
      await get('CHG1/gate?build='),
      await get('NONE/bundle'),
    ];
    expect(responses.map((response) => response.status)).toEqual([401, 403, 400, 400, 404]);
    const report = await (await get('CHG1/report', tester)).text();
    expect(report).toContain('Rita &lt;b&gt;');
    expect(report).toContain(failed);
    expect(report).not.toContain('<script>');
  });
});

describe("a change's bundle", () => {
  it('verifies with every run, and holds statements that plain Ed25519 checks', async () => {
    expect(preAuthenticationEncoding('t/é', 'hello world')).toBe('DSSEv1 4 t/é 11 hello world');
    const bytes = await bundle();
    const verified = await verify(bytes, { key: site.key });
    expect(verified).toMatchObject({ verified: true, gate: { state: 'PASSED', build: COMMIT } });
    expect(verified.runs.map(({ verdict }) => verdict)).toEqual(['FAIL', 'PASS', 'PASS', 'FAIL']);

    const files = await unzip(bytes);
    const x = Buffer.from(site.key.slice(-44), 'base64').subarray(1).toString('base64url');
    const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
    for (const name of [TEST_RESULT, REVIEW]) {
      const { payload, signatures } = JSON.parse(files.get(name));
      const body = Buffer.from(payload, 'base64');
      const signed = Buffer.concat([Buffer.from(`DSSEv1 28 application/vnd.in-toto+json ${body.length} `), body]);
      expect(verifySignature(null, signed, key, Buffer.from(signatures[0].sig, 'base64'))).toBe(true);
    }
    expect(statementIn(files, TEST_RESULT)).toMatchObject({
      _type: 'https://in-toto.io/Statement/v1',
      subject: [{ digest: { gitCommit: COMMIT } }],
      predicateType: 'https://in-toto.io/attestation/test-result/v0.1',
      predicate: { result: 'WARNED', passedTests: ['Home'], warnedTests: ['<script>Other</script>'], failedTests: [] },
    });
    expect(statementIn(files, REVIEW).predicate.runs[3].reviews).toMatchObject([
      { meaning: 'OVERRIDDEN', signer: { name: 'Rita <b>' } },
    ]);
    expect(await admin.ask('{ exports { nodes { change runs } } }')).toEqual({ nodes: [{ change: 'CHG1', runs: 4 }] });
  });

  it('never reads as a pass while the gate is pending, and cannot be made to even with the true key', async () => {
    const bytes = await bundle('?build=v2');
    expect(await verify(bytes, { key: site.key })).toMatchObject({ verified: true, gate: { state: 'PENDING' } });
    const folder = join(site.dataDir, 'keys');
    const key = new SigningKey(
      Buffer.from(
        readFileSync(
          join(
            folder,
            readdirSync(folder).find((name) => name.startsWith('signing-')),
          ),
          'utf8',
        ).trim(),
        'hex',
      ),
    );
    const origin = site.key.split('+')[0];
    const problemAfter = async (edit) => {
      const files = await unzip(bytes);
      edit(files);
      signAgain(files, key, origin);
      return (await verify(await zip(files), { key: site.key })).problem;
    };
    const claimPass = (signer) => (files) => {
      const statement = statementIn(files, TEST_RESULT);
      expect(statement.predicate.result).toBe('FAILED');
      statement.predicate.result = 'PASSED';
      files.set(TEST_RESULT, JSON.stringify(signStatement(statement, origin, signer)));
    };
    const dropFailure = (files) => {
      editLines(files, 'events.jsonl', (lines) => lines.filter((line) => !line.includes(failed)));
      editManifest(files, (manifest) => manifest.runs.shift());
    };
    expect(await problemAfter(() => {})).toBeNull();
    expect(await problemAfter(claimPass(key))).toMatch(/test-result.*does not say what the events do/);
    expect(await problemAfter(claimPass(new SigningKey(Buffer.alloc(32))))).toMatch(/signature is false/);
    expect(await problemAfter(dropFailure)).toMatch(/review.*does not say what the events do/);
    expect(await problemAfter((files) => editLines(files, 'change.jsonl', (lines) => lines.slice(1)))).toMatch(
      /does not follow/,
    );
    expect(await problemAfter((files) => editLines(files, 'change.jsonl', (lines) => lines.slice(0, -1)))).toMatch(
      /does not end/,
    );
  });

  it('can go without frames, but not without what its gate is decided from', async () => {
    const bare = await site.exported({ change: 'chg1', withholdAllFrames: true });
    expect(await verify(bare, { key: site.key })).toMatchObject({ verified: true, blobs: { intact: 0 } });
    expect(await site.tryExport({ change: 'CHG1', withholdTexts: [COMMIT] })).toMatchObject({ code: 'INVALID_INPUT' });
  });
});

describe('change link', () => {
  it('links no run when one id is mistyped, since a link cannot be undone', async () => {
    const { id } = await mutate(admin, 'reportOpen', { agent: 'Bot', title: 'To link' }, 'Run { id }');
    const { code } = await site.cli(['change', 'link', 'CHG9', id, 'mistyped']);
    expect([code, await admin.run(id, 'changes')]).toEqual([2, { changes: [] }]);
  });
});

// Last, since it leaves the record damaged.
(ON_EVENTSTORE ? describe.skip : describe)('a superuser of the database', () => {
  it('cannot open the gate by deleting rows of a read model, an override, a run, or the end of the change', async () => {
    await site.review(other, { reason: 'OTHER', notes: 'Not accepted after all.', verdict: 'FAIL' }, reviewer);
    await admin.ask('{ checkpoint { size } }');
    const { rows } = await site.record.pool.query(
      `select tablename from pg_tables where tablename ~ '^(runs|changes)_v'`,
    );
    expect(rows).toHaveLength(2);
    for (const { tablename } of rows) await site.record.pool.query(`delete from ${tablename}`);
    expect((await status()).state).toBe('BLOCKED');

    const cutLast = 'delete from events where position = (select max(position) from events where stream like $1)';
    for (const [sql, stream, gone] of [
      [cutLast, `run-${other}`, 'run-'],
      ['delete from events where stream = $1', `run-${other}`, 'run-'],
      [cutLast, 'change-%', 'change-'],
    ]) {
      await tamper(site.record, sql, [stream]);
      expect((await status()).errors).toMatchObject([
        { extensions: { code: 'RECORD_DAMAGED' }, message: expect.stringContaining(gone) },
      ]);
    }
    expect((await check('CHG1').finished).code).toBe(2);
  });
});
