import type { Command } from 'commander';
import type { Parameter } from '../../domain/environments/environments.js';
import type { TagFilter } from '../../domain/suites/choosing.js';
import { Config } from '../../features/platform/config.js';
import type { ReportOptions } from '../shell/options.js';
import { type Api, sharingApi } from './api.js';
import { casesOfTests, type LocalTest, readTests, type TestInput, testInputsOf } from './case-inputs.js';
import { choosingToRun, type WithChoice } from './password-choice.js';
import { inParts } from './request-parts.js';
import { runSuite, STARTED, type StartedSuite, stopSuite } from './run-suite.js';
import { parameterAsCase, rulesAsCase, settlePasswords } from './settle-passwords.js';
import { SourceParser } from './source-parser.js';
import { clearReports } from './write-reports.js';

const START_SUITE = `mutation ($input: SuiteStartInput!) { suiteStart(input: $input) { ${STARTED} } }`;
const EXTEND = `mutation ($input: SuiteExtendInput!) { suiteExtend(input: $input) { ${STARTED} } }`;

/** `settings` holds the other fields of `SuiteStartInput`. */
export async function startSuiteOf(
  api: Api,
  tests: readonly LocalTest[],
  settings: object,
  withChoice: WithChoice,
): Promise<StartedSuite> {
  const send = (mutation: string, input: object, part: readonly TestInput[]): Promise<StartedSuite> =>
    withChoice((passwords) => {
      const chosen = (one: object): object => ({ ...one, passwords });
      const tests = part.map((test) => ({
        ...test,
        case: chosen(test.case),
        setups: test.setups.map(chosen),
        teardowns: test.teardowns.map(chosen),
      }));
      return api.ask<StartedSuite>(mutation, { input: { ...input, tests } });
    });
  const { parameters = [] } = settings as { parameters?: Parameter[] };
  const toBeStored = [
    ...casesOfTests(tests).map(({ input }) => input),
    ...[...new Set(tests.map(({ rules }) => rules))].map(rulesAsCase),
    ...parameters.map(parameterAsCase),
  ];
  await settlePasswords(api, toBeStored, withChoice);
  const [first, ...rest] = inParts(await testInputsOf(api, tests));
  let suite = await send(START_SUITE, { ...settings, more: rest.length > 0 }, first!);
  try {
    for (const part of rest) {
      const input = { suiteId: suite.id, offset: suite.counts.total, more: part !== rest.at(-1) };
      suite = await send(EXTEND, input, part);
    }
    return suite;
  } catch (error) {
    await stopSuite(api, suite.id);
    throw error;
  }
}

export async function runTests(
  command: Command,
  paths: readonly string[],
  filter: TagFilter,
  settings: object,
): Promise<void> {
  await clearReports(command.opts<ReportOptions>());
  await sharingApi(command, async () => {
    const config = new Config();
    const parser = new SourceParser(command, config);
    const tests = await readTests(paths, filter, config, parser);
    const withChoice = choosingToRun(command.optsWithGlobals());
    const start = (api: Api): Promise<StartedSuite> =>
      startSuiteOf(api, tests, { ...settings, leftOut: parser.leftOut }, withChoice);
    await runSuite(command, start, tests, parser);
  });
}
