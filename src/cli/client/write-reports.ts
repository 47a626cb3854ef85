import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { isRefusal, Refusal } from '../../domain/common/refusal.js';
import { ctrfReport } from '../../reports/ctrf.js';
import { htmlReport, htmlSummary } from '../../reports/html.js';
import { junitReport } from '../../reports/junit.js';
import { markdownReport, markdownSummary } from '../../reports/markdown.js';
import { type PictureOf, picturesFrom } from '../../reports/pictures.js';
import { type RunReport, stepsOf } from '../../reports/run-report.js';
import { reportOnRuns, type SuiteReport } from '../../reports/suite-report.js';
import type { ReportOptions } from '../shell/options.js';
import { tell } from '../shell/output.js';
import { REPORTS_MARK, requireReportFolder } from '../shell/test-files.js';
import type { Api } from './api.js';

export async function save(path: string, content: string | AsyncIterable<Uint8Array | string>): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(
      'INVALID_INPUT',
      `${path} cannot be written (${(error as NodeJS.ErrnoException).code}). Choose another place.`,
    );
  }
}

/** Before any run: a place that cannot be written is found early, and no earlier run's passes are left standing there. */
export async function clearReports({ reportDir, junit, ctrf }: ReportOptions): Promise<void> {
  const named = [junit, ctrf].filter((given) => given !== undefined);
  if (reportDir) await requireReportFolder(reportDir, named);
  const summaries = reportDir ? ['index.html', 'summary.md', 'summary.json'].map((name) => join(reportDir, name)) : [];
  for (const path of [...named, ...summaries]) {
    await save(path, '');
    await rm(path);
  }
}

/** Saves a run's frames, and gives where each is. An erased one is named by its hash alone. */
async function saveFrames(api: Api, folder: string, run: RunReport, saved: Map<string, string | null>): Promise<void> {
  for (const blob of stepsOf(run).flatMap(({ frame }) => frame?.blob ?? [])) {
    if (saved.has(blob)) continue;
    const path = `frames/${blob}.png`;
    saved.set(blob, path);
    await save(join(folder, path), api.transport.download(`/files/frames/${blob}`)).catch((error: Error) => {
      if (!isRefusal(error, 'NOT_FOUND')) throw error;
      saved.set(blob, null);
      return rm(join(folder, path));
    });
  }
}

/** The frames of a folder of reports. Each is fetched once. */
export function framesIn(
  api: Api,
  folder: string,
): { saveFor: (run: RunReport) => Promise<void>; pathOf: (blob: string) => string | null; pictureOf: PictureOf } {
  const frames = new Map<string, string | null>();
  const pathOf = (blob: string): string | null => frames.get(blob) ?? null;
  const pictureOf = picturesFrom(async (blob) => (pathOf(blob) ? readFile(join(folder, pathOf(blob)!)) : null));
  return { saveFor: (run) => saveFrames(api, folder, run, frames), pathOf, pictureOf };
}

async function writeFolder(api: Api, folder: string, report: SuiteReport): Promise<void> {
  const { saveFor, pathOf, pictureOf } = framesIn(api, folder);
  await save(join(folder, REPORTS_MARK), '');
  for (const run of report.runs) {
    await saveFor(run);
    await save(join(folder, `${run.id}.html`), htmlReport(run, pictureOf));
    await save(join(folder, `${run.id}.md`), markdownReport(run, pathOf));
  }
  await save(join(folder, 'summary.json'), `${JSON.stringify(report, null, 2)}\n`);
  await save(
    join(folder, 'summary.md'),
    markdownSummary(report, ({ id }) => `${id}.md`),
  );
  await save(
    join(folder, 'index.html'),
    htmlSummary(report, pictureOf, ({ id }) => `${id}.html`),
  );
  tell(`The reports are in ${join(folder, 'index.html')}`);
}

export type ReportSubject = { readonly suiteId: string } | { readonly runIds: readonly string[] };

export async function reportOn(api: Api, subject: ReportSubject): Promise<SuiteReport> {
  const fetched = (kind: string, id: string): Promise<unknown> =>
    json(api.transport.download(`/files/${kind}/${encodeURIComponent(id)}.json`));
  if ('suiteId' in subject) return (await fetched('suite-reports', subject.suiteId)) as SuiteReport;
  const runs: RunReport[] = [];
  for (const id of subject.runIds) runs.push((await fetched('reports', id)) as RunReport);
  return reportOnRuns(runs);
}

export async function writeReports(
  api: Api,
  subject: ReportSubject | SuiteReport,
  { reportDir, junit, ctrf }: ReportOptions,
): Promise<void> {
  if (!reportDir && !junit && !ctrf) return;
  const report = 'runs' in subject ? subject : await reportOn(api, subject);
  if (junit) await save(junit, junitReport(report));
  if (ctrf) await save(ctrf, ctrfReport(report));
  if (reportDir) await writeFolder(api, reportDir, report);
}
