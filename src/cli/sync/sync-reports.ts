import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { htmlReport, htmlSummary } from '../../reports/html.js';
import { insightsOf, notRunActions } from '../../reports/insights.js';
import { markdownReport, markdownSummary } from '../../reports/markdown.js';
import type { RunReport } from '../../reports/run-report.js';
import { reportOnRuns, type SuiteReport, type TestWithoutRun } from '../../reports/suite-report.js';
import type { Api } from '../client/api.js';
import { framesIn, save } from '../client/write-reports.js';
import { REPORTS_MARK, requireReportFolder } from '../shell/test-files.js';
import { TEST_FOLDERS } from '../shell/workflow-paths.js';
import type { SubjectPlan } from './plan-subject.js';
import { planActions } from './sync-summary.js';

const SUITE_RESULT = 'suite-result';
const ENDINGS = ['html', 'md', 'json'];

const placeOf = ({ kind, name }: Pick<SubjectPlan['plan'], 'kind' | 'name'>): string => `${TEST_FOLDERS[kind]}/${name}`;
const resultOf = ({ workflow }: RunReport): string => `${placeOf(workflow!)}/${workflow!.test}/result`;
const asJson = (report: object): string => `${JSON.stringify(report, null, 2)}\n`;

/** Before any run, so that no earlier pass is left standing. A folder of someone else's is not touched. */
export async function clearSyncReports(folder: string, plans: readonly SubjectPlan[]): Promise<void> {
  const own = [...plans.map(({ plan }) => placeOf(plan)), ...ENDINGS.map((ending) => `${SUITE_RESULT}.${ending}`)];
  const isTaken = own.some((name) => existsSync(join(folder, name)));
  await requireReportFolder(folder, [], isTaken);
  await save(join(folder, REPORTS_MARK), '');
  for (const name of own) await rm(join(folder, name), { recursive: true, force: true });
}

/** A test under review and a branch that nothing reaches count as not run, so that no format shows only passes. */
export function reportOnPlans(title: string, plans: readonly SubjectPlan[], suite: SuiteReport): SuiteReport {
  const places = plans.map(({ plan }) => placeOf(plan));
  const runs = suite.runs.filter(({ workflow }) => places.includes(placeOf(workflow!)));
  const dropped = suite.notRun.filter(
    (test) => test.caseId && plans.some(({ plan }) => test.title.startsWith(`${plan.name}/`)),
  );
  const actions = plans.flatMap(planActions);
  const unrun = actions.map(({ title, cause }): TestWithoutRun => ({
    number: 0,
    title,
    caseId: null,
    waiting: false,
    reason: `${cause}.`,
  }));
  const insights = insightsOf(runs, [...notRunActions(dropped), ...actions]);
  return { ...reportOnRuns(runs, [...dropped, ...unrun]), title, insights };
}

/** For each test, workflow and app, and for all together. Gives the paths of the pages that sum up. */
export async function writeSyncReports(
  api: Api,
  folder: string,
  plans: readonly SubjectPlan[],
  suite: SuiteReport,
): Promise<string[]> {
  const frames = framesIn(api, folder);
  for (const run of suite.runs) {
    await frames.saveFor(run);
    const stem = join(folder, resultOf(run));
    await save(`${stem}.html`, htmlReport(run, frames.pictureOf));
    await save(
      `${stem}.md`,
      markdownReport(run, (blob) => frames.pathOf(blob) && `../../../${frames.pathOf(blob)}`),
    );
    await save(`${stem}.json`, asJson(run));
  }
  const summaries = plans.map(({ subject, plan }) => ({
    place: placeOf(plan),
    title: `${plan.kind === 'APP' ? 'App' : 'Workflow'} ${plan.name}`,
    among: plans.filter(
      (other) => other.plan === plan || (other.plan.kind === 'WORKFLOW' && subject.backing.includes(other.plan.name)),
    ),
  }));
  const pages: string[] = [];
  for (const { place, title, among } of [{ place: '.', title: 'Workflows and apps', among: plans }, ...summaries]) {
    const report = reportOnPlans(title, among, suite);
    const stem = join(folder, place, SUITE_RESULT);
    const linkTo = (ending: string) => (run: RunReport) =>
      `${posix
        .relative(place, resultOf(run))
        .split('/')
        .map((part) => encodeURIComponent(part).replaceAll('(', '%28').replaceAll(')', '%29'))
        .join('/')}.${ending}`;
    await save(`${stem}.html`, htmlSummary(report, frames.pictureOf, linkTo('html')));
    await save(`${stem}.md`, markdownSummary(report, linkTo('md')));
    await save(`${stem}.json`, asJson({ ...report, plans: among.map(({ plan }) => plan) }));
    pages.push(`${stem}.html`);
  }
  return pages;
}
