import { beforeAll, describe, expect, it } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { TELLERS } from '../../projections/decisions.js';
import { EVENT_CATALOGUE } from '../../src/domain/catalogue.js';
import { clientOf } from '../support/deployment.js';
import { simulateRun } from '../support/simulated-run.js';
import { addReview, CASES, endedOnes, randomHistory } from './histories.js';
import { useServer } from './server.js';

/** The events that the history does not show, by the reason. */
const LEFT_OUT = {
  'the work of a run, which its action log has': `RunStarted RunClaimed StepStarted StepInterpreted TargetSought
    ActionRequested ActionCompleted ActionAbandoned CheckMade StepEnded AgentInstructed AgentNarrated IssueNoted
    ModelAsked ModelReplied EntryReported RecordingRecalled ScreenCompared RecordingEnded`,
  'the course of a suite, whose runs have the verdicts': `SuiteStarted SuiteTestsAdded SuiteTestDue SuiteRunStarted
    SuiteRunEnded SuiteTestDropped SuiteInterrupted SuiteEnded`,
  "the work of a workflow's test, which its action log has": `ExpressionsEvaluated BranchTaken RequestOrdered
    RequestAnswered TimePassed NodeCompleted`,
  'the work of a sync or a sweep, which decides nothing': `WorkflowPlanned DataRequested DataCaptured InputsProposed
    SweepStarted SweepTrialBegun SweepRunAdded SweepTrialMeasured SweepEnded`,
  'the notice of a run or a suite to its change, which they follow themselves': 'RunAnnounced CasesAnnounced',
  'faults, which the system error log has': 'DeviceLost RunFaulted ModelFailed SessionRestarted',
  'versions of a case, which the library has': 'CaseVersionSaved CaseArchived CaseRestored',
  'the reading of a source, which the list of parses has': `ParseStarted ParseProgressed ParserCalled ParseFinished
    ParseFailed ParseCancelled PieceAnswered`,
  'what a worker says of itself, which the list of workers has': 'WorkerDescribed WorkerHealthChanged',
  'the cost of one call, which the dashboard sums': 'BudgetSpent',
};

const NOTES = [
  '=HYPERLINK("http://example.test","x")',
  'Die ÜBERWEISUNG timed out at /pay/confirm; the buttons were not shown.\nSee "CHG-77" <script>alert(1)</script> \0',
];
const TITLE = '  @SUM(A1);=1+1 <img src=x>';
const ENTRY = 'id time kind event text before after actorName seq hash run { id verdict finalVerdict reviewState }';

const OTHERS = endedOnes(randomHistory('history', Date.parse('2026-01-10T00:00Z'), 50));

const world = useServer({ TESTIMONY_LIMIT_LIST_PAGE: '60' });
let disputed, tester, integrator;

function history(variables, fields = ENTRY, client = world.admin) {
  return client.ask(
    `query ($filter: DecisionFilter, $asOf: DateTime, $after: String, $order: HistoryOrder! = OLDEST) {
      decisionHistory(filter: $filter, asOf: $asOf, after: $after, order: $order) {
        totalCount nodes { ${fields} } pageInfo { hasNextPage endCursor }
      }
    }`,
    variables,
  );
}
const entries = async (filter, fields = 'text before after actorName') => (await history({ filter }, fields)).nodes;

async function everyPage(variables, fields) {
  const nodes = [];
  for (let page; page?.pageInfo.hasNextPage ?? true; nodes.push(...page.nodes))
    page = await history({ ...variables, after: page?.pageInfo.endCursor }, fields);
  return nodes;
}

async function mutate(call) {
  const result = await world.admin.ask(`mutation { ${call} { __typename ... on Refusal { message } } }`);
  expect(result.message).toBeUndefined();
}

beforeAll(async () => {
  const startedAt = Date.parse('2026-03-01T10:00Z');
  const { events } = simulateRun('disputed', { startedAt, trouble: 0, setup: { case: { ...CASES[0], title: TITLE } } });
  disputed = { id: crypto.randomUUID(), events, verdict: events.at(-1).data.verdict };
  addReview(disputed, world.adminId, Date.parse('2026-03-05T10:00Z'), { reason: 'AI_MISJUDGED', notes: NOTES[0] });
  addReview(disputed, world.adminId, Date.parse('2026-03-09T10:00Z'), { notes: NOTES[1] });
  for (const run of [disputed, ...OTHERS]) await world.append(run);
  [tester, integrator] = [await world.as('TESTER'), await world.as('INTEGRATOR')];
});

describe('the decision history', () => {
  it('shows each type of event, or leaves it out for a reason', () => {
    const leftOut = Object.values(LEFT_OUT).flatMap((types) => types.split(/\s+/));
    const known = Object.values(EVENT_CATALOGUE).flatMap(Object.keys);
    expect([...Object.keys(TELLERS), ...leftOut].sort()).toEqual(known.sort());
  });

  it('pages through every decision of the runs once, in order, either way', async () => {
    const expected = world.recorded
      .filter(({ type }) => type in TELLERS)
      .sort(
        (a, b) => Date.parse(a.time) - Date.parse(b.time) || (a.stream < b.stream ? -1 : Number(a.stream > b.stream)),
      )
      .map(({ hash }) => ({ hash }));
    expect(expected.length).toBeGreaterThan(120);
    expect(await everyPage({ filter: { run: {} } }, 'hash')).toEqual(expected);
    expect(await everyPage({ filter: { run: {} }, order: 'NEWEST' }, 'hash')).toEqual(expected.toReversed());
  });

  it("filters by kind, time and actor, and by the run's own fields", async () => {
    const filter = {
      kinds: ['REVIEW'],
      actorId: 'ada',
      from: '2026-01-10T00:00:00.000Z',
      to: '2026-02-01T00:00:00.000Z',
    };
    const run = { tag: 'pay', to: '2026-01-11T00:00:00.000Z' };
    const streams = world.recorded
      .filter(({ type, data, time }) => type === 'RunStarted' && data.case.tags.includes('pay') && time < run.to)
      .map(({ stream }) => stream);
    const expected = world.recorded.filter(
      ({ actor, time, stream }) =>
        actor === 'ada' && time >= filter.from && time < filter.to && streams.includes(stream),
    );
    expect(expected.length).toBeGreaterThan(0);
    const found = await entries({ ...filter, run }, 'hash');
    expect(found.map(({ hash }) => hash).sort()).toEqual(expected.map(({ hash }) => hash).sort());
  });

  it.each([
    ['überweisung', 1],
    ['BUTTON timing', 1],
    ['/pay/confirm', 1],
    ['confirm chg-77', 1],
    ['“not shown”', 1],
    ['"were shown"', 0],
    ['not', 1],
    ['überweisung -buttons', 0],
    ['hyperlink or überweisung', 2],
    ["'); drop table \\ & | ! \0", 0],
    [' ', 2],
  ])('finds for %j %i reviews', async (search, count) => {
    expect(await entries({ search, kinds: ['REVIEW'], runId: disputed.id })).toHaveLength(count);
  });

  it('answers what was known on a past date', async () => {
    const { verdict, id } = disputed;
    const opposite = verdict === 'PASS' ? 'FAIL' : 'PASS';
    const knownAt = async (asOf) =>
      (await history({ asOf, filter: { runId: id, kinds: ['VERDICT', 'REVIEW'] } })).nodes;
    expect(await knownAt('2026-03-01T10:00:00Z')).toEqual([]);
    expect(await knownAt('2026-03-05T09:59:59.999Z')).toMatchObject([
      { kind: 'VERDICT', run: { id, verdict, finalVerdict: null, reviewState: 'PENDING' } },
    ]);
    const run = { verdict, finalVerdict: opposite, reviewState: 'OVERRIDDEN' };
    expect(await knownAt('2026-03-05T10:00:00Z')).toMatchObject([
      { kind: 'VERDICT', run },
      { kind: 'REVIEW', actorName: 'Admin', before: { verdict }, after: { verdict: opposite }, run },
    ]);
    expect((await knownAt(null))[2].text).toContain(NOTES[1]);
  });

  it('tells who changed settings, roles, retention and keys, from what to what', async () => {
    await mutate('budgetSet(input: { monthlyUsd: "50" })');
    await mutate('retentionSet(input: { days: 36500 })');
    await entries({});
    await mutate('retentionSet(input: { days: null })');
    await mutate('signingKeyRotate(input: { reason: "Yearly" })');
    await world.as('REVIEWER', { name: 'tester' });
    expect(await entries({ kinds: ['SETTINGS', 'RETENTION'] })).toMatchObject([
      { actorName: 'Admin', before: null, after: '50' },
      { actorName: 'Admin', before: null, after: { days: 36500 } },
      { actorName: 'Admin', before: { days: 36500 }, after: { days: null } },
    ]);
    expect(await entries({ search: '"granted the reviewer role to tester"' })).toMatchObject([
      { actorName: 'Admin', before: { roles: ['TESTER'] }, after: { roles: ['TESTER', 'REVIEWER'] } },
    ]);
    expect(await entries({ kinds: ['KEY'], search: 'yearly' })).toHaveLength(1);
    expect((await world.admin.ask('{ dashboard { budget { limitUsd used } } }')).budget).toEqual({
      limitUsd: '50',
      used: 0,
    });
  });

  it('tells of roles that are taken away, groups and a new name for the workspace', async () => {
    const { member } = await (await world.as('AUDITOR', { name: 'Leaver' })).ask('{ viewer { member { id } } }');
    await mutate(`memberRevokeRole(input: { memberId: "${member.id}", role: AUDITOR })`);
    await mutate(`memberDeactivate(id: "${member.id}")`);
    await mutate('groupMap(input: { group: "QA", role: TESTER })');
    await mutate(`workspaceRename(input: { id: "${world.workspace}", name: "Payments" })`);
    expect((await entries({ kinds: ['ACCESS'] })).slice(-5)).toMatchObject([
      { text: 'Revoked the auditor role from Leaver.', before: { roles: ['AUDITOR'] }, after: { roles: [] } },
      { text: 'Revoked a token.', before: { memberId: member.id }, after: null },
      { text: 'Deactivated Leaver.', before: { active: true }, after: { active: false } },
      { before: null, after: { group: 'QA', role: 'TESTER' } },
      { actorName: 'Admin', before: 'Default', after: 'Payments' },
    ]);
  });

  it("tells of an environment's changes", async () => {
    await mutate('environmentSet(input: { name: "Staging", baseUrl: "https://a.test/" })');
    await mutate('environmentSet(input: { name: "staging", baseUrl: "https://b.test/" })');
    expect(await entries({ kinds: ['ENVIRONMENT'], search: '"b.test"' })).toMatchObject([
      { actorName: 'Admin', before: { baseUrl: 'https://a.test/' }, after: { baseUrl: 'https://b.test/' } },
    ]);
  });

  it("tells of a secret's changes, and shows no value, vault reference or token hash", async () => {
    await mutate('secretSet(input: { name: "pin", value: "canary-4471" })');
    await mutate('secretSet(input: { name: "pin", value: "canary-4472", origins: ["https://a.test"] })');
    await mutate('secretDelete(name: "pin")');
    expect(await entries({ kinds: ['SECRET'] })).toMatchObject([
      { before: null, after: { name: 'pin', origins: [] } },
      { before: { origins: [] }, after: { origins: ['https://a.test'] } },
      { before: { origins: ['https://a.test'] }, after: null },
    ]);
    expect(JSON.stringify(await entries({ kinds: ['SECRET', 'ACCESS'] }))).not.toMatch(
      /canary|reference|[0-9a-f]{64}/i,
    );
  });

  it('keeps the administration from those who may not read it', async () => {
    const ofRuns = await history({ filter: { run: {} } });
    expect((await history({}, 'id', tester)).totalCount).toBe(ofRuns.totalCount);
    expect((await history({})).totalCount).toBeGreaterThan(ofRuns.totalCount);
    const { errors } = await tester.raw('{ decisionHistory(filter: { kinds: [GATE, SECRET] }) { totalCount } }');
    expect(errors[0].extensions.code).toBe('FORBIDDEN');
  });
});

describe('the CSV', () => {
  const linkFor = (client, filter) =>
    client.ask('query ($filter: DecisionFilter) { decisionHistoryCsvUrl(filter: $filter) }', { filter });
  const rowsAt = async (link) => parse(await (await fetch(link)).text(), { columns: true, bom: true });

  it('holds every entry of the filter, over many pages', async () => {
    const rows = await rowsAt(await linkFor(world.admin));
    expect(rows.map(({ id }) => ({ id }))).toEqual(await everyPage({}, 'id'));
    expect(await rowsAt(await linkFor(world.admin, { search: 'unheard' }))).toEqual([]);
  });

  it('keeps a note, a name or a title that starts with = as text', async () => {
    const question = { step: 'step-1', questionId: 'q', question: '-2+3', safetyChecks: [] };
    const reply = { step: 'step-1', questionId: 'q', text: NOTES[0], approved: null };
    const { member } = await (await world.as('TESTER', { name: '+cmd' })).ask('{ viewer { member { id } } }');
    const events = [
      disputed.events[0],
      { type: 'OperatorAsked', data: question },
      { type: 'OperatorReplied', data: reply, actor: member.id },
      disputed.events.find(({ type }) => type === 'RunEnded'),
    ];
    const id = crypto.randomUUID();
    await world.append({ id, events });
    expect(await rowsAt(await linkFor(world.admin, { runId: id, kinds: ['OPERATOR'] }))).toMatchObject([
      { text: "'-2+3", title: `'${TITLE}` },
      { text: `'${NOTES[0]}`, actor: "'+cmd" },
    ]);
    const reviews = await rowsAt(await linkFor(world.admin, { runId: disputed.id, kinds: ['REVIEW'] }));
    expect(reviews.map(({ text }) => text)).toEqual(NOTES.map((note) => expect.stringContaining(`. ${note}`)));
    const cells = (await rowsAt(await linkFor(world.admin))).flatMap(Object.values);
    expect(cells.filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([]);
  });

  it('gives a role no more than the API would', async () => {
    const kinds = new Set((await rowsAt(await linkFor(integrator))).map(({ kind }) => kind));
    expect([kinds.has('VERDICT'), kinds.has('ACCESS')]).toEqual([true, false]);
    const { adminToken } = await world.admin.ask(
      'mutation { workspaceCreate(input: { name: "Other", adminName: "Admin" }) { ... on NewWorkspace { adminToken } } }',
    );
    const [path] = (await linkFor(world.admin)).split('?');
    const statusOf = async (link, { token }) =>
      (await fetch(link, { headers: { authorization: `Bearer ${token}` } })).status;
    expect(await statusOf(path, world.admin)).toBe(200);
    expect(await statusOf(path, integrator)).toBe(403);
    expect(await statusOf(path.replace('full-', ''), integrator)).toBe(404);
    expect(await statusOf(path, clientOf(world.url, adminToken))).toBe(404);
  });
});

describe('the printable report', () => {
  const reportFor = async (client, args = '') =>
    (await fetch(await client.ask(`{ governanceReportUrl(timeZone: "Asia/Kathmandu" ${args}) }`))).text();

  it("has the period's figures and overrides, in local time, with people's text as text", async () => {
    const args = 'filter: { from: "2026-01-01T00:00:00Z", to: "2026-04-01T00:00:00Z" }';
    const page = await reportFor(world.admin, args);
    const { total } = await world.admin.ask(
      `{ dashboard(${args}) { total { final { passRate { numerator { count } denominator { count } } } } } }`,
    );
    const { numerator, denominator } = total.final.passRate;
    expect(page).toMatch(
      new RegExp(`Final pass rate</dt><dd>[\\d.]+% \\(${numerator.count} of ${denominator.count}\\)`),
    );
    expect(page).toContain('>2026-03-05 15:45</time><br>Admin');
    expect(page).toContain('&lt;img src=x&gt;');
    expect(page).not.toMatch(/<img|<script|NaN|undefined/);
  });

  it('lists changes to the workspace only for those who may read them', async () => {
    expect(await reportFor(world.admin)).toContain('Granted the integrator role to integrator.');
    expect(await reportFor(integrator)).not.toContain('Granted');
  });
});

describe('a download', () => {
  const exportsBy = async (actorId) => {
    const query =
      'query ($filter: DecisionFilter) { decisionHistory(filter: $filter, order: OLDEST) { nodes { text after } } }';
    return (await world.admin.ask(query, { filter: { actorId, kinds: ['EXPORT'] } })).nodes;
  };

  it('is an export of the member who was given the link, recorded when it is fetched', async () => {
    const auditor = await world.as('AUDITOR', { name: 'Downloader' });
    const { id } = (await auditor.ask('{ viewer { member { id } } }')).member;
    await world.admin.ask('mutation { secretSet(input: { name: "sought", value: "Sought-value-93" }) { __typename } }');
    const links = [
      await auditor.ask('{ decisionHistoryCsvUrl(filter: { search: "Sought-value-93" }) }'),
      await auditor.ask('{ governanceReportUrl(filter: { tag: "pay" }) }'),
      ...Object.values(await auditor.run(disputed.id, 'reportUrl(format: JUNIT) recordUrl')),
    ];
    expect(await exportsBy(id)).toEqual([]);
    for (const link of links) await (await fetch(link)).text();
    await fetch(`${world.url}/changes/CHG1/report`, { headers: { authorization: `Bearer ${auditor.token}` } });
    expect(await exportsBy(id)).toMatchObject([
      { text: 'Downloaded the decision history as CSV.', after: { filter: { search: '{{secret:sought}}' } } },
      { text: 'Downloaded the report of a period.', after: { filter: { tag: 'pay' } } },
      { text: 'Downloaded the report of a run.', after: { runId: disputed.id, format: 'junit.xml' } },
      { text: 'Downloaded the whole record of a run.', after: { runId: disputed.id } },
      { text: 'Downloaded the report of a change.', after: { reference: 'CHG1' } },
    ]);
    expect((await fetch(links[0].replace(id, world.adminId))).status).toBe(401);
  });
});
