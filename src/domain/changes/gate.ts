import { type RunSummary, standingOf } from '../views/run-summary.js';
import type { RequiredCase } from './change-events.js';
import type { Change } from './change.js';
import { labelKey, sameLabel } from './labels.js';
import { carries } from './link.js';
import { differenceOf } from './same-test.js';

export const GATE_STATES = ['PASSED', 'PENDING', 'BLOCKED'] as const;
export type GateState = (typeof GATE_STATES)[number];

export const CASE_STANDINGS = [
  'SATISFIED',
  'FAILED',
  'NOT_RUN',
  'UNFINISHED',
  'NOT_SIGNED_OFF',
  'SELF_REVIEWED',
  'BUILD_UNKNOWN',
] as const;
export type CaseStanding = (typeof CASE_STANDINGS)[number];

export const NOTICE_KINDS = [
  'OTHER_FAILURE',
  'OVERRIDDEN_TO_PASS',
  'LATE_LINK',
  'PASSED_WITH_CAVEATS',
  'OTHER_RUN_UNFINISHED',
  'NOT_OBSERVED',
  'CASE_DROPPED',
  'RUN_NEVER_STARTED',
] as const;

export interface GateQuestion {
  readonly reference: string;
  readonly build: string | null;
  readonly environment: string | null;
  readonly independentReview: boolean;
}

export interface GateCase extends RequiredCase {
  readonly standing: CaseStanding;
  /** The run that decides. */
  readonly run: RunSummary | null;
}

/** What a reader should know, whatever the gate says. */
export interface Notice {
  readonly kind: (typeof NOTICE_KINDS)[number];
  readonly runId: string | null;
  readonly caseId: string | null;
}

export interface Gate extends GateQuestion {
  readonly state: GateState;
  readonly cases: readonly GateCase[];
  readonly notices: readonly Notice[];
  /** Every run of the change, oldest first. */
  readonly runs: readonly RunSummary[];
}

/** A workflow's test that has its data from a file, and no step on a screen, has not met the application. */
function sawApplication({ origin, workflow }: RunSummary['setup']): boolean {
  return origin === 'OBSERVED' && (workflow?.data !== 'RECORDED' || workflow.usesDevice);
}

/** By its first run: running an old build again does not make it new. */
function newestBuild(runs: readonly RunSummary[]): string | null {
  const builds = new Map<string, string>();
  for (const { setup } of runs) {
    if (setup.build !== null && !builds.has(labelKey(setup.build))) builds.set(labelKey(setup.build), setup.build);
  }
  return [...builds.values()].at(-1) ?? null;
}

function standingBy(run: RunSummary | null, build: string | null, independentReview: boolean): CaseStanding {
  if (!run) return 'NOT_RUN';
  if (!sameLabel(run.setup.build, build)) return 'BUILD_UNKNOWN';
  if (!run.endedAt) return 'UNFINISHED';
  if (standingOf(run).verdict !== 'PASS') return 'FAILED';
  const review = run.reviews.at(-1);
  if (!review) return 'NOT_SIGNED_OFF';
  return independentReview && review.reviewer === run.startedBy ? 'SELF_REVIEWED' : 'SATISFIED';
}

function noticesOn(run: RunSummary, decides: boolean, counts: boolean, reference: string): Notice[] {
  const { verdict } = standingOf(run);
  const holds = {
    OTHER_FAILURE: !decides && verdict === 'FAIL',
    OVERRIDDEN_TO_PASS: verdict === 'PASS' && run.reviews.some(({ decision }) => decision === 'OVERRIDDEN'),
    LATE_LINK: run.links.some(({ change }) => sameLabel(change, reference)),
    PASSED_WITH_CAVEATS: counts && run.status === 'WARN',
    OTHER_RUN_UNFINISHED: !decides && !run.endedAt,
    NOT_OBSERVED: !sawApplication(run.setup),
  };
  const kinds = (Object.keys(holds) as (keyof typeof holds)[]).filter((kind) => holds[kind]);
  return kinds.map((kind) => ({ kind, runId: run.id, caseId: run.setup.case.id }));
}

/** `found` has, by id, each announced run that exists. Signed statements repeat this, so old bundles depend on it. */
export function decideGate(known: Change, found: ReadonlyMap<string, RunSummary>, asked: GateQuestion): Gate {
  const { definition, announced, dropped, inSuites } = known;
  const { reference, independentReview } = asked;
  const runs = announced
    .flatMap((id) => found.get(id) ?? [])
    .filter((run) => carries(run, reference))
    .sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt));
  const namedBuild = asked.build ?? definition.build;
  const build = namedBuild ?? newestBuild(runs);
  const environment = asked.environment ?? definition.environment;

  const required = new Map([...definition.cases, ...inSuites].map(({ id, title }) => [id, title]));
  const latest = new Map<string, RunSummary[]>();
  for (const run of runs) {
    const { setup } = run;
    // A reported run's own case is not in the library, so it could never be run.
    if (setup.case.version > 0) required.set(setup.case.id, setup.case.title);
    // A run that names no build may be of a newer one, unless the build is given.
    const mayBeOfBuild = sameLabel(setup.build, build) || (namedBuild === null && setup.build === null);
    const isThere = environment === null || sameLabel(setup.environment, environment);
    if (!sawApplication(setup) || !mayBeOfBuild || !isThere) continue;
    const standing = (latest.get(setup.case.id) ?? []).filter((earlier) => differenceOf(run, earlier) !== null);
    latest.set(setup.case.id, [run, ...standing]);
  }
  const cases = [...required].map(([id, title]) => {
    const all = (latest.get(id) ?? [null]).map((run) => ({
      id,
      title,
      run,
      standing: standingBy(run, build, independentReview),
    }));
    const worst =
      all.find(({ standing }) => standing === 'FAILED') ??
      all.find(({ standing }) => standing !== 'SATISFIED') ??
      all.find(({ run }) => run!.status !== 'PASSED');
    return worst && worst !== all[0] ? { ...worst, title: worst.run!.setup.case.title } : all[0]!;
  });

  const deciding = new Set(cases.map(({ run }) => run));
  const counting = new Set([...latest.values()].flat());
  const notices: Notice[] = [
    ...runs.flatMap((run) => noticesOn(run, deciding.has(run), counting.has(run), reference)),
    ...dropped
      .filter(({ id }) => !required.has(id))
      .map(({ id }) => ({ kind: 'CASE_DROPPED' as const, runId: null, caseId: id })),
    ...announced
      .filter((id) => !found.has(id))
      .map((id) => ({ kind: 'RUN_NEVER_STARTED' as const, runId: id, caseId: null })),
  ];
  const isSatisfied = cases.length > 0 && cases.every(({ standing }) => standing === 'SATISFIED');
  const state = cases.some(({ standing }) => standing === 'FAILED') ? 'BLOCKED' : isSatisfied ? 'PASSED' : 'PENDING';
  return { reference, build, environment, independentReview, state, cases, notices, runs };
}
