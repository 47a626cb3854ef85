import type { Command } from 'commander';
import { Refusal } from '../../domain/common/refusal.js';
import type { Parameter } from '../../domain/environments/environments.js';
import type { TagFilter } from '../../domain/suites/choosing.js';
import {
  enumOption,
  limitOption,
  parameterOption,
  pipelineFrom,
  type PipelineOptions,
  repeated,
  wholeNumber,
  withParserOptions,
  withPasswordOptions,
  withPipelineOptions,
  withReportOptions,
} from '../shell/options.js';

export interface RunOptions extends PipelineOptions {
  title?: string;
  parallel?: number;
  tag?: string[];
  skipTag?: string[];
  baseUrl?: string;
  environment?: string;
  param?: Parameter[];
  build?: string;
  change?: string[];
  model?: string;
  device?: string;
  worker?: string;
  limit?: object;
  attended?: boolean;
  live?: boolean;
  liveWrites?: boolean;
  fresh?: true;
}

/** The options of any command that runs a suite. */
export function withRunOptions(command: Command): Command {
  command
    .option('--base-url <url>', 'the address of the application')
    .option('--environment <name>', 'the environment to run against')
    .addOption(parameterOption())
    .option('--build <build>', 'the build or commit under test')
    .option('--change <ref>', 'a change that the runs are for; may be repeated', repeated)
    .addOption(
      enumOption('--device <device>', 'what to drive; without a worker, the desktop is this one', [
        'BROWSER',
        'DESKTOP',
      ]),
    )
    .option('--worker <worker>', 'the name or label of the worker to run on, or "none"')
    .option('--model <provider:name>', 'the model of every layer, or "none" for the direct engine alone');
  return withPasswordOptions(withReportOptions(withPipelineOptions(command)))
    .option('--tag <tag>', 'only the tests with this tag; may be repeated for any of several', repeated)
    .option('--skip-tag <tag>', 'none of the tests with this tag; may be repeated', repeated)
    .option('--parallel <count>', 'how many tests may run at once; 1 by default', wholeNumber)
    .option('--title <title>', 'what to call the suite')
    .option('--fresh', 'repeat nothing from earlier runs: the model does each of its steps anew')
    .addOption(limitOption('lower a limit; may be repeated'))
    .option('--live', 'send the requests of workflows that only read for real, and list what differs')
    .option('--live-writes', 'also send those that write')
    .option('--attended', "wait for a person's reply when the agent asks (the default at a terminal)")
    .option('--no-attended', 'end the run instead');
}

/** The fields of `SuiteStartInput` that do not choose tests. */
export function suiteSettingsFrom(options: RunOptions): object {
  if (options.liveWrites && !options.live && !('record' in options))
    throw new Refusal('INVALID_INPUT', '--live-writes goes with --live, or with the --record of a sync.');
  const { title, parallel, baseUrl, environment, build, model, device, worker } = options;
  return {
    ...{ title, parallel, baseUrl, environment, build, model, device, worker },
    fresh: options.fresh,
    data: options.live ? (options.liveWrites ? 'LIVE_WITH_WRITES' : 'LIVE') : undefined,
    parameters: options.param,
    changes: options.change,
    pipeline: pipelineFrom(options),
    limits: options.limit,
    attended: options.attended ?? Boolean(process.stdin.isTTY),
  };
}

export function tagFilterFrom({ tag = [], skipTag = [] }: RunOptions): TagFilter {
  return { tags: tag, skipTags: skipTag };
}

export function addRun(program: Command): void {
  const run = program
    .command('run')
    .description('run the tests in files, folders, videos, links or a prompt, as a suite')
    .argument('[path...]');
  withRunOptions(withParserOptions(run)).action(async (paths: string[], options: RunOptions, command: Command) => {
    const { runTests } = await import('../client/run-tests.js');
    const title =
      options.title ??
      (
        (paths.map((path) => path.replace(/^(https?:[^?#]*).*/i, '$1')).join(', ') || 'A prompt').slice(0, 150) +
        (options.tag ? `, tagged ${options.tag.join(' or ')}` : '')
      ).slice(0, 200);
    await runTests(command, paths, tagFilterFrom(options), suiteSettingsFrom({ ...options, title }));
  });
}
