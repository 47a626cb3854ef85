import { type Command, Option } from 'commander';
import { Refusal } from '../../domain/common/refusal.js';
import { withApi } from '../client/api.js';
import { choosingToRun } from '../client/password-choice.js';
import { repeated, type ReportOptions } from '../shell/options.js';
import { type RunOptions, suiteSettingsFrom, tagFilterFrom, withRunOptions } from './run.js';

interface Options extends RunOptions, ReportOptions {
  preview?: boolean;
  run: boolean;
  watch?: boolean;
  record?: boolean;
  accept?: string[];
}

export function addSync(program: Command): void {
  const command = program
    .command('sync')
    .description('plan, write and run the tests that workflows and apps need')
    .argument('[path]', 'a NAME.workflow.yaml, a NAME.app.yaml, or a folder that holds some', '.')
    .addOption(new Option('--preview', 'print the plan, and change nothing').conflicts(['record', 'accept', 'watch']))
    .option('--no-run', 'write the tests without running them')
    .addOption(new Option('--watch', 'sync again after each change').conflicts('accept'))
    .option('--record', 'fill the tests with real responses to their requests')
    .option('--accept <test>', 'apply the fix that is proposed for a test; may be repeated', repeated);
  withRunOptions(command).action(async (path: string, given: Options) => {
    const { preview, readSubjects, sync } = await import('../sync/sync.js');
    const { clearReports } = await import('../client/write-reports.js');
    const withChoice = choosingToRun(command.optsWithGlobals());
    const options = { ...given, withChoice, settings: suiteSettingsFrom(given), filter: tagFilterFrom(given) };
    if (given.watch) {
      if (command.optsWithGlobals().json)
        throw new Refusal('INVALID_INPUT', '--json prints one document, so it cannot go with --watch.');
      const { watchAndSync } = await import('../sync/watch.js');
      return withApi(command, (api) => watchAndSync(path, (subjects) => sync(api, command, subjects, options)));
    }
    if (given.run && !given.preview) await clearReports({ junit: given.junit, ctrf: given.ctrf });
    const subjects = await readSubjects(path);
    if (given.preview) return preview(command, subjects);
    await withApi(
      command,
      async (api) => void (process.exitCode = (await sync(api, command, subjects, options)) ? 0 : 1),
    );
  });
}
