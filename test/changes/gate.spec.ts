import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { change } from '../../src/domain/changes/change.js';
import { describeNotices, reasonsOf } from '../../src/domain/changes/describe-gate.js';
import { decideGate } from '../../src/domain/changes/gate.js';
import { requireDistinctForChange } from '../../src/domain/suites/choosing.js';
import { summarise } from '../../src/domain/views/run-summary.js';
import { simulateRun } from '../support/simulated-run.js';

const SETUP = simulateRun(1).events[0].data;
const often = (usual, ...others) => fc.constantFrom(...others.flatMap(() => [usual, usual]), ...others);
const review = (verdict, by = 'ben', decision = 'APPROVED') => ({ verdict, by, decision });

const aRun = fc.record({
  case: often('a', 'b'),
  build: often('v1', 'V1 ', 'v2', null),
  environment: often('stage', 'dev'),
  parameters: often({ user: 'ann' }, { user: 'bob' }),
  origin: often('OBSERVED', 'REPORTED', 'SWEEP'),
  tie: often('started', 'linked', 'onlyAnnounced', 'neverStarted'),
  status: often('PASSED', 'WARN', 'FAILED', 'BROKEN', null),
  reviews: often(
    [review('PASS')],
    [],
    [review('PASS', 'ann')],
    [review('PASS', 'ben', 'OVERRIDDEN')],
    [review('PASS'), review('FAIL', 'ben', 'OVERRIDDEN')],
  ),
  minute: fc.nat(500),
});
const aWorld = fc.record({
  runs: fc.uniqueArray(aRun, { maxLength: 6, selector: ({ minute }) => minute }),
  named: often([], ['a'], ['a', 'b']),
  definedBuild: often(null, 'v1'),
  build: often(null, 'v1', 'v2'),
  environment: often(null, 'STAGE'),
  independentReview: fc.boolean(),
});

const ownVerdict = ({ status }) => status && (status === 'PASSED' || status === 'WARN' ? 'PASS' : 'FAIL');
const reviewsOf = (run) => (run.status ? run.reviews : []);
const finalVerdict = (run) => reviewsOf(run).at(-1)?.verdict ?? ownVerdict(run);
const idOf = ({ minute }) => `at-${minute}`;

function summaryOf(run) {
  const { build, environment, origin, tie, status, workflow, suite, title = run.case } = run;
  const { parameters = {}, device = 'browser', failure = null } = run;
  const changes = tie === 'started' ? ['OTHER', 'chg1'] : ['OTHER'];
  const ran = { id: run.case, version: 1, title, tags: [] };
  const events = [
    {
      type: 'RunStarted',
      data: { ...SETUP, case: ran, build, environment, origin, changes, workflow, suite, parameters, device },
    },
    status && { type: 'RunEnded', data: { status, verdict: ownVerdict(run), failure, caveats: [] } },
    ...reviewsOf(run).map(({ by, ...data }) => ({ type: 'RunReviewed', data, actor: by })),
    tie === 'linked' && { type: 'ChangeLinked', data: { change: 'Chg1' } },
  ];
  const common = { actor: 'ann', stream: `run-${idOf(run)}`, time: new Date(run.minute * 60_000).toISOString() };
  return events.filter(Boolean).reduce((sum, event, at) => summarise(sum, { ...common, seq: at + 1, ...event }), null);
}

function decide({
  runs,
  named = [],
  definedBuild = null,
  build = null,
  environment = null,
  independentReview = false,
}) {
  const after = { title: null, cases: named.map((id) => ({ id, title: id })), build: definedBuild, environment: null };
  const known = [
    { type: 'ChangeDefined', data: { reference: 'CHG1', before: change.initial.definition, after } },
    ...runs.map((run) => ({ type: 'RunAnnounced', data: { reference: 'CHG1', runId: idOf(run) } })),
  ].reduce(change.evolve, change.initial);
  const found = new Map(runs.filter(({ tie }) => tie !== 'neverStarted').map((run) => [idOf(run), summaryOf(run)]));
  const gate = decideGate(known, found, { reference: 'CHG1', build, environment, independentReview });
  return { ...gate, reasons: reasonsOf(gate), notices: describeNotices(gate, known) };
}

/** The rule as the manual states it, over the plain facts. */
function naiveState(world) {
  const tidy = (label) => label?.trim().toLowerCase() ?? null;
  const runs = world.runs.filter(({ tie }) => tie === 'started' || tie === 'linked');
  const firstSeen = (build) => Math.min(...runs.filter((run) => tidy(run.build) === build).map(({ minute }) => minute));
  const builds = runs.map((run) => tidy(run.build)).filter(Boolean);
  const named = world.build ?? world.definedBuild;
  const build = named ?? builds.find((one) => builds.every((other) => firstSeen(other) <= firstSeen(one))) ?? null;
  const states = [...world.named, ...runs.map((run) => run.case)].flatMap((required) => {
    const observed = runs
      .filter((run) => run.case === required && run.origin === 'OBSERVED')
      .filter((run) => !world.environment || run.environment === tidy(world.environment))
      .filter((run) => tidy(run.build) === build || (!named && run.build === null));
    const testOf = (run) => `${run.environment} ${run.parameters.user}`;
    const tries = [...new Set(observed.map(testOf))].map((test) => observed.filter((run) => testOf(run) === test));
    return tries.length > 0 ? tries.map(stateOfTest) : 'PENDING';
  });
  function stateOfTest(observed) {
    const onBuild = observed.filter((run) => tidy(run.build) === build);
    const latest = onBuild.find((run) => onBuild.every((other) => other.minute <= run.minute));
    if (!latest || (!named && observed.some((run) => run.build === null && run.minute > latest.minute)))
      return 'PENDING';
    if (finalVerdict(latest) === 'FAIL') return 'BLOCKED';
    const signer = reviewsOf(latest).at(-1)?.by;
    return signer && !(world.independentReview && signer === 'ann') ? 'PASSED' : 'PENDING';
  }
  if (states.includes('BLOCKED')) return 'BLOCKED';
  return states.length === 0 || states.includes('PENDING') ? 'PENDING' : 'PASSED';
}

describe('the release gate', () => {
  it('says what a naive reading of its rule says, and hides no failure, override or late link', () => {
    const seen = { PASSED: 0, PENDING: 0, BLOCKED: 0 };
    fc.assert(
      fc.property(aWorld, (world) => {
        const gate = decide(world);
        seen[gate.state] += 1;
        expect([gate.state, gate.reasons.length === 0]).toEqual([naiveState(world), gate.state === 'PASSED']);
        const told = (run, kind) => gate.notices.some((notice) => notice.kind === kind && notice.runId === idOf(run));
        for (const run of world.runs.filter(({ tie }) => tie === 'started' || tie === 'linked')) {
          const decides = gate.cases.some((required) => required.run?.id === idOf(run));
          const overridden = reviewsOf(run).at(-1)?.decision === 'OVERRIDDEN';
          expect([told(run, 'OTHER_FAILURE'), told(run, 'OVERRIDDEN_TO_PASS'), told(run, 'LATE_LINK')]).toEqual([
            finalVerdict(run) === 'FAIL' && !decides,
            finalVerdict(run) === 'PASS' && overridden,
            run.tie === 'linked',
          ]);
        }
      }),
      { numRuns: 4_000 },
    );
    for (const count of Object.values(seen)) expect(count).toBeGreaterThan(200);
  });

  const good = {
    case: 'a',
    build: 'v1',
    environment: null,
    origin: 'OBSERVED',
    tie: 'started',
    status: 'PASSED',
    reviews: [review('PASS')],
  };
  const bad = { ...good, status: 'FAILED', reviews: [] };
  const given = (run, parameters) => ({ ...run, parameters });
  const lacking = { ...bad, status: 'BROKEN', failure: { type: 'AI_COULD_NOT_COMPLETE', subType: 'unknownValue' } };
  const inOrder = (...runs) => ({ runs: runs.map((run, minute) => ({ ...run, minute })) });

  it.each([
    ['nothing was run', [], 'PENDING'],
    ['an old build is run again after a newer one failed', [good, { ...bad, build: 'v2' }, good], 'BLOCKED'],
    ['each case passed, on another build', [good, { ...good, case: 'b', build: 'v2' }], 'PENDING'],
    ['a pass is only reported', [bad, { ...good, origin: 'REPORTED' }], 'BLOCKED'],
    ['a pass met only recorded data', [bad, { ...good, workflow: { data: 'RECORDED', usesDevice: false } }], 'BLOCKED'],
    ['a pass met live data', [bad, { ...good, workflow: { data: 'LIVE', usesDevice: false } }], 'PASSED'],
    ['another test with the same id passed', [bad, { ...good, title: 'other' }], 'BLOCKED'],
    ['both tests with one id passed in the end', [bad, { ...good, title: 'other' }, good], 'PASSED'],
    ['it passed with another value', [given(bad, { user: 'bob' }), given(good, { user: 'ann' })], 'BLOCKED'],
    ['it passed with a value less', [given(bad, { user: 'bob' }), good], 'BLOCKED'],
    ['it passed with a value more', [bad, given(good, { user: 'ann' })], 'BLOCKED'],
    ['it passed with the value that it lacked', [lacking, given(good, { user: 'ann' })], 'PASSED'],
    ['it passed with the same values', [given(bad, { a: '1', b: '2' }), given(good, { B: '2', a: '1' })], 'PASSED'],
    ['it passed in another environment', [bad, { ...good, environment: 'dev' }], 'BLOCKED'],
    ['it passed on another device', [{ ...bad, device: 'desktop' }, good], 'BLOCKED'],
    ['one suite ran a case twice', [bad, good].map((run) => ({ ...run, suite: { id: 's' } })), 'BLOCKED'],
    ['a later suite ran it again', [bad, good].map((run, id) => ({ ...run, suite: { id } })), 'PASSED'],
    ['a later run names no build', [good, { ...bad, build: null }], 'PENDING'],
    ['a later run is under way', [good, { ...good, status: null }], 'PENDING'],
    [
      'no run names a build',
      [
        { ...bad, build: null },
        { ...good, build: null },
      ],
      'PASSED',
    ],
  ])('when %s', (_situation, runs, state) => expect(decide(inOrder(...runs)).state).toBe(state));

  it('says why a later pass did not count, and keeps the caveat of an earlier test', () => {
    const other = given(good, { user: 'ann' });
    expect(decide(inOrder(bad, other)).reasons[0]).toContain('The later run at-1 had other parameters');
    const { cases, notices } = decide(inOrder({ ...good, status: 'WARN' }, other));
    expect([cases[0].run.status, notices[0].kind]).toEqual(['WARN', 'PASSED_WITH_CAVEATS']);
  });

  it('takes no suite that has two different tests of one case', () => {
    const test = (version) => ({ case: { id: 'a', version, title: `v${version}` }, parameters: [], folder: {} });
    expect(() => requireDistinctForChange(['CHG1'], [test(1), test(2)])).toThrow('"v1" and "v2" for one case');
    expect(() => requireDistinctForChange(['CHG1'], [test(1), test(1)])).not.toThrow();
    expect(() => requireDistinctForChange([], [test(1), test(2)])).not.toThrow();
  });

  it('does not let an old pass that is linked later outrank a newer failure', () => {
    const runs = [
      { ...bad, minute: 9 },
      { ...good, tie: 'linked', minute: 1 },
    ];
    expect(decide({ runs }).state).toBe('BLOCKED');
  });
});
