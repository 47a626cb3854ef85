import type { Command } from 'commander';
import { Refusal } from '../../domain/common/refusal.js';
import type { TagFilter } from '../../domain/suites/choosing.js';
import { Config } from '../../features/platform/config.js';
import type { ReportOptions } from '../shell/options.js';
import { type Api, sharingApi } from './api.js';
import { type LocalTest, readTests, testInputsOf } from './case-inputs.js';
import { inParts } from './request-parts.js';
import { runSuite, STARTED, type StartedSuite, stopSuite } from './run-suite.js';
import { SourceParser } from './source-parser.js';
import { clearReports } from './write-reports.js';

const START_SUITE = `mutation ($input: SuiteStartInput!) { suiteStart(input: $input) { ${STARTED} } }`;
const EXTEND = `mutation ($input: SuiteExtendInput!) { suiteExtend(input: $input) { ${STARTED} } }`;

/** `settings` holds the other fields of `SuiteStartInput`. */
export async function startSuiteOf(api: Api, tests: readonly LocalTest[], settings: object): Promise<StartedSuite> {
  const [first, ...rest] = inParts(await testInputsOf(api, tests));
  let suite = await api.ask<StartedSuite>(START_SUITE, { input: { ...settings, tests: first, more: rest.length > 0 } });
  try {
    for (const part of rest) {
      const input = { suiteId: suite.id, offset: suite.counts.total, tests: part, more: part !== rest.at(-1) };
      suite = await api.ask<StartedSuite>(EXTEND, { input });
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
    const [unread] = parser.unread;
    if (unread && command.opts<{ change?: string[] }>().change?.length)
      throw new Refusal(
        'INVALID_INPUT',
        `Nothing was run, as the change's gate could pass without ${unread.source}. ${unread.reason}`,
      );
    await runSuite(command, (api) => startSuiteOf(api, tests, settings), tests, parser);
  });
}
