import type { Command } from 'commander';
import { withApi } from '../client/api.js';
import type { ReportSubject } from '../client/write-reports.js';
import { type ReportOptions, withReportOptions } from '../shell/options.js';
import { print } from '../shell/output.js';

export function addReportOn<Ids>(
  parent: Command,
  what: string,
  argument: string,
  subjectOf: (ids: Ids) => ReportSubject,
): void {
  const report = parent
    .command('report')
    .description(`write the reports of ${what} now, sign-offs included; by default into test-reports`)
    .argument(argument);
  withReportOptions(report).action(async (ids: Ids, options: ReportOptions, command: Command) => {
    const { clearReports, writeReports } = await import('../client/write-reports.js');
    const places = Object.keys(options).length > 0 ? options : { reportDir: 'test-reports' };
    await clearReports(places);
    await withApi(command, (api) => writeReports(api, subjectOf(ids), places));
    print(command, places, () => Object.values(places).map((place) => `Wrote ${place}`));
  });
}

export function addReport(program: Command): void {
  addReportOn(program, 'runs as they stand', '<run...>', (runIds: string[]) => ({ runIds }));
}
