import { type Command, InvalidArgumentError } from 'commander';
import { dollars, repeated, wholeNumber } from '../shell/options.js';
import { type RunOptions, suiteSettingsFrom, tagFilterFrom, withRunOptions } from './run.js';

interface Options extends RunOptions {
  candidate?: string[];
  only?: string[];
  repeats: number;
  cap: string;
  apply?: string;
  notes?: string;
}

/** Those of `run` that a sweep settles for itself, or has no use for. */
const NOT_FOR_SWEEPS = /^--(change|parallel|title|fresh|(no-)?attended|live-writes|report-dir|junit|ctrf)$/;

function someDollars(given: string): string {
  const amount = dollars(given);
  if (Number(amount) === 0) throw new InvalidArgumentError('Give US dollars above 0, such as 2.50.');
  return amount;
}

export function addSweep(program: Command): void {
  const command = program
    .command('sweep')
    .description("compare models on a workflow's llm nodes, or on the layers that run ordinary tests; only recommends")
    .argument('<path>', 'a workflow, or ordinary tests')
    .option(
      '--candidate <provider:name>',
      "a model to try; may be repeated. By default, each connection's usual ones",
      repeated,
    )
    .option('--only <node|layer>', 'vary only this; may be repeated', repeated)
    .option('--repeats <count>', 'how often each trial runs each test', wholeNumber, 3)
    .option('--cap <usd>', 'the most to spend', someDollars, '5')
    .option('--apply <sweep>', 'approve what an earlier sweep recommends, and apply it')
    .option('--notes <text>', 'any remarks on that approval');
  const { options: ofRuns } = withRunOptions(command.createCommand());
  for (const option of ofRuns) if (!NOT_FOR_SWEEPS.test(option.long!)) command.addOption(option);
  command.action(async (path: string, options: Options) => {
    const { applySweep, sweep } = await import('../sync/sweep.js');
    if (options.apply) return applySweep(command, path, options.apply, options.notes);
    await sweep(command, path, { ...options, settings: suiteSettingsFrom(options), filter: tagFilterFrom(options) });
  });
}
