import { join } from 'node:path';
import type { Command } from 'commander';
import type { TagFilter } from '../../domain/suites/choosing.js';
import { Config } from '../../features/platform/config.js';
import { insightsOf } from '../../reports/insights.js';
import type { SuiteReport } from '../../reports/suite-report.js';
import { type Api, OR_REFUSAL } from '../client/api.js';
import { localTestsOf } from '../client/case-inputs.js';
import type { WithChoice } from '../client/password-choice.js';
import { followToEnd, requireDevice, type StartedSuite } from '../client/run-suite.js';
import { startSuiteOf } from '../client/run-tests.js';
import { SourceParser } from '../client/source-parser.js';
import { suiteResults } from '../client/suite-results.js';
import { clearReports, reportOn, writeReports } from '../client/write-reports.js';
import { insightLines } from '../shell/insight-lines.js';
import type { ReportOptions } from '../shell/options.js';
import { plural, print, tell } from '../shell/output.js';
import { workflowCaseOf } from '../shell/workflow-cases.js';
import { Project, shown, type Subject, testFileOf } from '../shell/workflow-project.js';
import { planSubject, type SubjectPlan } from './plan-subject.js';
import { type HelperOptions, serverHelpers } from './server-helpers.js';
import { clearSyncReports, reportOnPlans, writeSyncReports } from './sync-reports.js';
import { planActions, planDocument, planLines, withProposal } from './sync-summary.js';
import { acceptedAmong, applyPlan, correctedChecks, isAmong, requireNoSecret, saveTest } from './test-changes.js';

const RECORD = `mutation ($input: WorkflowPlanRecordInput!) { workflowPlanRecord(input: $input) { ${OR_REFUSAL} } }`;

export interface SyncOptions extends HelperOptions, ReportOptions {
  readonly run: boolean;
  readonly accept?: string[];
  /** The fields of `SuiteStartInput` that do not choose tests. */
  readonly settings: object;
  readonly filter: TagFilter;
  readonly withChoice: WithChoice;
}

export function readSubjects(path: string): Promise<Subject[]> {
  return new Project(new Config().limits).subjectsIn([path]);
}

function printPlans(command: Command, plans: readonly SubjectPlan[], closing: string): void {
  const insights = insightsOf([], plans.flatMap(planActions));
  print(command, { ...planDocument(plans), insights }, () => [
    ...plans.flatMap(planLines),
    ...insightLines(insights),
    '',
    closing,
  ]);
}

export async function preview(command: Command, subjects: readonly Subject[]): Promise<void> {
  const plans: SubjectPlan[] = [];
  for (const subject of subjects) plans.push(await planSubject(subject));
  printPlans(command, plans, 'This is a preview: nothing was written or run.');
}

async function recordPlans(api: Api, plans: readonly SubjectPlan[], suiteId?: string): Promise<void> {
  for (const { plan } of plans) {
    const scenarios = plan.scenarios.map((scenario) => ({ ...scenario, action: scenario.action.toUpperCase() }));
    await api.ask(RECORD, { input: { ...plan, scenarios, suiteId } });
  }
}

/** The plans are recorded whether or not their tests can be started, since their files have been written. */
async function startTests(
  api: Api,
  command: Command,
  plans: readonly SubjectPlan[],
  options: SyncOptions,
): Promise<StartedSuite> {
  let suite: StartedSuite | undefined;
  try {
    const cases = plans.flatMap(({ subject, tests }) =>
      tests.filter(({ action }) => action !== 'review').map(({ id, test }) => workflowCaseOf(subject, id, test)),
    );
    const config = new Config();
    const parser = new SourceParser(command, config);
    const tests = await localTestsOf(
      cases,
      plans.map(({ subject }) => subject.root),
      options.filter,
      config,
      parser,
    );
    requireDevice(command, tests);
    const title = `Sync of ${plans.map(({ plan }) => plan.name).join(', ')}`.slice(0, 200);
    const { title: given, ...settings } = options.settings as { title?: string };
    const unplanned = plans.flatMap(planActions).map(({ title, cause }) => ({ title, reason: `${cause}.` }));
    const leftOut = [...unplanned, ...parser.leftOut];
    return (suite = await startSuiteOf(
      api,
      tests,
      { ...settings, title: given ?? title, leftOut },
      options.withChoice,
    ));
  } finally {
    await recordPlans(api, plans, suite?.id);
  }
}

async function acceptChecks(
  plans: readonly SubjectPlan[],
  { runs }: SuiteReport,
  accepted: readonly string[],
): Promise<void> {
  for (const { subject, tests } of plans) {
    for (const { id, test } of tests.filter((one) => isAmong(accepted, subject, one.id))) {
      const run = runs.find(
        ({ workflow }) => workflow!.kind === subject.kind && workflow!.name === subject.name && workflow!.test === id,
      );
      const corrected = correctedChecks(run?.workflow!.checks ?? []);
      const file = testFileOf(subject, id);
      if (corrected.size === 0) tell(`${file} has no fix that can be written for you.`);
      else await saveTest(subject, id, { ...test, checks: test.checks.map((check) => corrected.get(check) ?? check) });
      for (const [was, is] of corrected) tell(`In ${file}, ${was} is now ${is}. The next sync runs it.`);
    }
  }
}

async function runPlans(
  api: Api,
  command: Command,
  plans: readonly SubjectPlan[],
  options: SyncOptions,
  accepted: readonly string[],
): Promise<boolean> {
  const { reportDir = shown(join(plans[0]!.subject.root, 'test-reports')), junit, ctrf } = options;
  await clearReports({ junit, ctrf });
  await clearSyncReports(reportDir, plans);
  plans.flatMap(planLines).forEach(tell);
  const { id } = await followToEnd(api, startTests(api, command, plans, options));
  const whole = await reportOn(api, { suiteId: id });
  const report = { ...whole, runs: whole.runs.map((run) => withProposal(run, plans)) };
  const reports = await writeSyncReports(api, reportDir, plans, report);
  const project = reportOnPlans(whole.title, plans, report);
  await writeReports(api, whole, { junit, ctrf });
  await acceptChecks(plans, report, accepted);

  const { suite, document, lines } = await suiteResults(api, id);
  const { insights } = project;
  print(command, { ...planDocument(plans), ...document, insights, reports }, () => [
    ...lines,
    '',
    'Reports',
    ...reports.map((page) => `  ${page}`),
    ...insightLines(insights),
  ]);
  return suite.verdict === 'PASS' && insights.actions.length === 0;
}

/** True when every test passed and nothing waits for a person. */
export async function sync(
  api: Api,
  command: Command,
  subjects: readonly Subject[],
  options: SyncOptions,
): Promise<boolean> {
  const planned: SubjectPlan[] = [];
  for (const subject of subjects)
    planned.push(await planSubject(subject, (workflow) => serverHelpers(api, workflow, options)));
  const accepted = acceptedAmong(planned, options.accept ?? []);
  for (const plan of planned) await requireNoSecret(api, plan);
  const plans: SubjectPlan[] = [];
  for (const plan of planned) plans.push(await applyPlan(plan, accepted));
  const tests = plans.flatMap((plan) => plan.tests);
  if (options.run && tests.some(({ action }) => action !== 'review'))
    return runPlans(api, command, plans, options, accepted);
  await recordPlans(api, plans);
  const written = tests.filter(({ action }) => action === 'create' || action === 'update').length;
  printPlans(command, plans, `${plural(written, 'test')} written; none was run.`);
  return !options.run;
}
