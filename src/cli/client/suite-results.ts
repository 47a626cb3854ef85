import type { Command } from 'commander';
import type { Failure } from '../../domain/runs/failure.js';
import { type Insights, insightsOf, notRunActions, type RunFigures } from '../../reports/insights.js';
import { insightLines } from '../shell/insight-lines.js';
import { oneLine, plural, print } from '../shell/output.js';
import type { Api, Connection } from './api.js';

export const SUITE = `id title state verdict finalVerdict signedOff stopped parallel rerunOf startedAt durationMs
  counts { total waiting running passed failed broken skipped notRun }`;
const STEP = 'key label action expected interpretation actual status engine modelCalls';
const RUN = `id title status verdict failure { type subType reason } caveats warnings issues { step text }
  steps { ${STEP} } criteria { kind ${STEP} }
  counters { total passed warned failed broken skipped }
  modelCalls tokens costUsd durationMs restarts recordHash reviewState finalVerdict
  workflow {
    kind name test path branches { node when next } checks { check holds error left } needsJudge
    scores { criterion finding actual rationale } differences madeUp modelNodes diagnosis { suspect cause fix }
  }`;

/** After a stop there may be thousands, which would push the results off the screen. */
const MOST_WITHOUT_RUN = 20;

export interface SuiteResult {
  id: string;
  title: string;
  state: string;
  verdict: string | null;
  finalVerdict: string | null;
  signedOff: number;
  parallel: number;
  startedAt: string;
  counts: Record<'total' | 'waiting' | 'running' | 'passed' | 'notRun', number>;
}

export interface TestResult<Run> {
  number: number;
  title: string;
  reason: string | null;
  run: Run | null;
}

interface RunResult extends RunFigures {
  status: string | null;
  failure: Failure | null;
  caveats: string[];
  issues: { text: string }[];
}

function describe({
  id,
  title,
  status,
  failure,
  caveats,
  issues,
  modelCalls,
  costUsd,
  durationMs,
}: RunResult): string[] {
  const cost =
    modelCalls > 0 ? `, ${plural(modelCalls, 'model call')}, ${costUsd === null ? 'cost unknown' : `$${costUsd}`}` : '';
  const took = durationMs === null ? '' : `, ${(durationMs / 1000).toFixed(1)} s`;
  const details = [
    ...(failure ? [`${failure.type}: ${failure.reason}`] : []),
    ...caveats,
    ...issues.map(({ text }) => `Issue: ${text}`),
  ];
  return [
    `${(status ?? 'RUNNING').padEnd(7)} ${oneLine(title)} (run ${id}${took}${cost})`,
    ...details.map((line) => `        ${oneLine(line)}`),
  ];
}

function withoutRun(tests: readonly TestResult<RunResult>[]): string[] {
  const lines = tests
    .filter(({ run }) => !run)
    .map(({ title, reason }) => oneLine(reason === null ? `WAITING ${title}` : `NOT RUN ${title}: ${reason}`));
  return lines.length > MOST_WITHOUT_RUN
    ? [...lines.slice(0, MOST_WITHOUT_RUN), `        … and ${lines.length - MOST_WITHOUT_RUN} more`]
    : lines;
}

/** A suite with all its tests, and these fields of each one's run. */
export async function readSuite<Run>(
  api: Api,
  id: string,
  runFields: string,
): Promise<{ suite: SuiteResult; tests: TestResult<Run>[] }> {
  const query = `query ($id: ID!, $after: String) { suite(id: $id) {
    ${SUITE} tests(first: 200, after: $after) { nodes { number title reason run { ${runFields} } } pageInfo { hasNextPage endCursor } }
  } }`;
  const tests: TestResult<Run>[] = [];
  for (let after: string | null = null; ;) {
    const { tests: page, ...suite }: SuiteResult & { tests: Connection<TestResult<Run>> } = await api.ask(query, {
      id,
      after,
    });
    tests.push(...page.nodes);
    if (!page.pageInfo.hasNextPage) return { suite, tests };
    after = page.pageInfo.endCursor;
  }
}

export function tally({ counts: { total, passed, notRun, waiting, running } }: SuiteResult): string {
  const others = Object.entries({ 'not run': notRun, 'under way': running, waiting });
  return `${passed} of ${plural(total, 'test')} passed${others.map(([word, count]) => (count > 0 ? `; ${count} ${word}` : '')).join('')}.`;
}

/** How a suite stands, for JSON and in lines. */
export async function suiteResults(
  api: Api,
  id: string,
): Promise<{ suite: SuiteResult; document: object; lines: string[]; insights: Insights }> {
  const { suite, tests } = await readSuite<RunResult>(api, id, RUN);
  const ran = tests.flatMap(({ run }) => run ?? []);
  const runs = ran.map((run) => ({ ...run, costUsd: run.costUsd === null ? null : Number(run.costUsd) }));
  const testsNotRun = tests.flatMap(({ number, title, reason }) => (reason === null ? [] : { number, title, reason }));
  return {
    suite,
    document: { suiteId: suite.id, suite, runs, notRun: suite.counts.notRun, testsNotRun },
    lines: ['', ...ran.flatMap(describe), ...withoutRun(tests), '', `${tally(suite)} (suite ${suite.id})`],
    insights: insightsOf(ran, notRunActions(testsNotRun), suite.parallel),
  };
}

/** Prints how a suite stands, and gives it. `more` joins the JSON document. */
export async function printSuite(
  api: Api,
  command: Command,
  id: string,
  more: Record<string, unknown> = {},
): Promise<SuiteResult> {
  const { suite, document, lines, insights } = await suiteResults(api, id);
  print(command, { ...document, insights, ...more }, () => [...lines, ...insightLines(insights)]);
  return suite;
}
