import type { Command } from 'commander';
import { Refusal } from '../../domain/common/refusal.js';
import { type Api, OR_REFUSAL, withApi } from '../client/api.js';
import { choosingToRun, type PasswordOptions } from '../client/password-choice.js';
import { printSuite, readSuite, SUITE, type SuiteResult, tally } from '../client/suite-results.js';
import { wholeNumber, withReportOptions } from '../shell/options.js';
import { oneLine, plural, print } from '../shell/output.js';
import { addReportOn } from './report.js';
import { type RunOptions, suiteSettingsFrom, tagFilterFrom, withRunOptions } from './run.js';

async function runThrough(command: Command, operation: 'Start' | 'Rerun', input: object): Promise<void> {
  const { runSuite, STARTED } = await import('../client/run-suite.js');
  const { clearReports } = await import('../client/write-reports.js');
  await clearReports(command.opts());
  const { parameterAsCase, settlePasswords } = await import('../client/settle-passwords.js');
  const options = command.optsWithGlobals<RunOptions & PasswordOptions>();
  const mutation = `mutation ($input: Suite${operation}Input!) { suite${operation}(input: $input) { ${STARTED} } }`;
  await runSuite(command, async (api) => {
    await settlePasswords(api, (options.param ?? []).map(parameterAsCase), choosingToRun(options));
    return api.ask(mutation, { input });
  });
}

function addRunning(suite: Command): void {
  const run = suite
    .command('run')
    .description('run cases of the library, by their ids or by --tag')
    .argument('[case...]');
  withRunOptions(run).action((caseIds: string[], options: RunOptions, command: Command) => {
    if (caseIds.length === 0 && !options.tag)
      throw new Refusal('INVALID_INPUT', 'Name cases of the library, or give --tag. For files, use "testimony run".');
    return runThrough(command, 'Start', { ...suiteSettingsFrom(options), ...tagFilterFrom(options), caseIds });
  });
  withReportOptions(suite.command('rerun'))
    .description('run what did not pass again, as a new suite')
    .argument('<suite>')
    .option('--base-url <url>', 'another address of the application')
    .option('--build <build>', 'the build under test now, if it is another')
    .option('--parallel <count>', 'how many tests may run at once', wholeNumber)
    .option('--fresh', 'repeat nothing from earlier runs')
    .action((suiteId: string, { baseUrl, build, parallel, fresh }: RunOptions, command: Command) =>
      runThrough(command, 'Rerun', {
        suiteId,
        baseUrl,
        build,
        parallel,
        fresh,
        attended: Boolean(process.stdin.isTTY),
      }),
    );
}

type Reviewable = Record<'id' | 'title' | 'status' | 'verdict' | 'recordHash' | 'reviewState', string>;

async function approve(api: Api, command: Command, suiteId: string): Promise<void> {
  const { notes, passed } = command.opts<{ notes?: string; passed?: true }>();
  const { tests } = await readSuite<Reviewable>(api, suiteId, 'id title status verdict recordHash reviewState');
  const waiting = tests
    .flatMap(({ run }) => run ?? [])
    .filter(({ reviewState, verdict }) => reviewState === 'PENDING' && (!passed || verdict === 'PASS'));
  if (waiting.length === 0)
    throw new Refusal('CONFLICT', `No ${passed ? 'passed ' : ''}run of the suite is waiting for a sign-off.`);
  const runs = waiting.map(({ id, recordHash }) => ({ runId: id, recordHash }));
  const suite = await api.ask<SuiteResult>(
    `mutation ($input: SuiteApproveInput!) { suiteApprove(input: $input) { ... on Suite { ${SUITE} } ${OR_REFUSAL} } }`,
    { input: { suiteId, runs, notes } },
  );
  print(command, { suite, approved: runs }, () => [
    ...waiting.map(({ status, title, id }) => `${status.padEnd(7)} ${oneLine(title)} (run ${id})`),
    `Approved the verdicts of ${plural(runs.length, 'run')}. ${suite.finalVerdict ? `The suite's final verdict is ${suite.finalVerdict}.` : 'The suite has no final verdict yet.'}`,
  ]);
}

export function addSuite(program: Command): void {
  const suite = program.command('suite').description('run, follow and sign off tests together');
  addRunning(suite);
  suite
    .command('list')
    .description('list the newest suites')
    .option('--limit <count>', 'how many', wholeNumber, 20)
    .action(({ limit }: { limit: number }, command: Command) =>
      withApi(command, async (api) => {
        const query = `query ($limit: Int!) { suites(first: $limit) { nodes { ${SUITE} } } }`;
        const { nodes } = await api.ask<{ nodes: SuiteResult[] }>(query, { limit });
        const line = (one: SuiteResult): string =>
          `${one.id}  ${one.startedAt}  ${(one.verdict ?? one.state).padEnd(9)}  ${oneLine(one.title)}: ${tally(one)}`;
        print(command, { suites: nodes }, () => (nodes.length > 0 ? nodes.map(line) : ['There are no suites.']));
      }),
    );
  suite
    .command('show')
    .description('show how a suite and its tests stand')
    .argument('<suite>')
    .action((id: string, _options: object, command: Command) =>
      withApi(command, async (api) => void (await printSuite(api, command, id))),
    );
  suite
    .command('stop')
    .description("stop a suite's runs and start no other; a second stop skips their teardowns")
    .argument('<suite>')
    .action((id: string, _options: object, command: Command) =>
      withApi(command, async (api) => {
        const mutation = `mutation ($id: ID!) { suiteStop(id: $id) { ... on Suite { id state } ${OR_REFUSAL} } }`;
        print(command, await api.ask<object>(mutation, { id }), () => ['Asked the suite to stop.']);
      }),
    );
  suite
    .command('approve')
    .description('sign off, in one act, the runs that wait for it, each with the verdict that it has')
    .argument('<suite>')
    .option('--passed', 'only those that passed')
    .option('--notes <text>', 'any remarks')
    .action((id: string, _options: object, command: Command) => withApi(command, (api) => approve(api, command, id)));
  addReportOn(suite, 'a suite as it stands', '<suite>', (suiteId: string) => ({ suiteId }));
}
