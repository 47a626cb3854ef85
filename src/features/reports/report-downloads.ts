import { Injectable, type OnModuleInit } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import pLimit from 'p-limit';
import { type RunEvent, runStream } from '../../domain/runs/run-events.js';
import { runOf } from '../../domain/suites/suite.js';
import { ctrfReport } from '../../reports/ctrf.js';
import { htmlReport, htmlSummary } from '../../reports/html.js';
import { junitReport } from '../../reports/junit.js';
import { markdownReport, markdownSummary } from '../../reports/markdown.js';
import { type PictureOf, picturesFrom } from '../../reports/pictures.js';
import { buildReport, type NameOf, type RunReport } from '../../reports/run-report.js';
import { reportOnRuns, reportOnSuite, type SuiteReport } from '../../reports/suite-report.js';
import { GetAccess } from '../access/access.handlers.js';
import { type Download, Downloads } from '../downloads/downloads.js';
import { checkedId, notFound } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { GetSuite } from '../suites/suite.queries.js';

interface Format {
  readonly ending: string;
  readonly mediaType: string;
  readonly run: (report: RunReport, pictureOf: PictureOf) => Download['body'];
  readonly suite: (report: SuiteReport, pictureOf: PictureOf) => Download['body'];
}

const asJson = (report: object): string[] => [`${JSON.stringify(report, null, 2)}\n`];
const ofManyRuns = (write: (report: SuiteReport) => string): Pick<Format, 'run' | 'suite'> => ({
  run: (report) => [write(reportOnRuns([report]))],
  suite: (report) => [write(report)],
});

export const REPORT_FORMATS = {
  HTML: { ending: 'html', mediaType: 'text/html', run: htmlReport, suite: htmlSummary },
  MARKDOWN: {
    ending: 'md',
    mediaType: 'text/markdown',
    run: (report) => [markdownReport(report, () => null)],
    suite: (report) => [markdownSummary(report)],
  },
  JSON: { ending: 'json', mediaType: 'application/json', run: asJson, suite: asJson },
  JUNIT: { ending: 'junit.xml', mediaType: 'application/xml', ...ofManyRuns(junitReport) },
  CTRF: { ending: 'ctrf.json', mediaType: 'application/json', ...ofManyRuns(ctrfReport) },
} satisfies Record<string, Format>;

const READ_AT_ONCE = 8;

@Injectable()
export class ReportDownloads implements OnModuleInit {
  constructor(
    private readonly platform: Platform,
    private readonly queries: QueryBus,
    private readonly downloads: Downloads,
  ) {}

  onModuleInit(): void {
    for (const [kind, subject] of [
      ['reports', 'run'],
      ['suite-reports', 'suite'],
    ] as const)
      this.downloads.offer(kind, {
        needs: 'read runs',
        open: (workspace, name) => this.open(workspace, subject, name),
      });
  }

  /** `name` is the id and the format's ending, such as `….junit.xml`. */
  private async open(workspace: string, subject: 'run' | 'suite', name: string): Promise<Download> {
    const id = checkedId(subject, name.split('.')[0]!);
    const format = Object.values<Format>(REPORT_FORMATS).find(({ ending }) => name.toLowerCase() === `${id}.${ending}`);
    if (!format) throw notFound('report', name);
    const { members } = await this.queries.execute(new GetAccess(workspace));
    const nameOf: NameOf = (member) => members.get(member)?.name ?? member;
    const pictureOf = picturesFrom((blob) => this.platform.blobs.get(workspace, blob));
    const body =
      subject === 'run'
        ? format.run(await this.ofRun(workspace, id, nameOf), pictureOf)
        : format.suite(await this.ofSuite(workspace, id, nameOf), pictureOf);
    const of = { [`${subject}Id`]: id, format: format.ending };
    const exported = { file: subject === 'run' ? 'RUN_REPORT' : 'SUITE_REPORT', of } as const;
    return { mediaType: format.mediaType, fileName: `report-${name}`, exported, body };
  }

  private async ofRun(workspace: string, id: string, nameOf: NameOf): Promise<RunReport> {
    const report = await buildReport(this.platform.log.batches<RunEvent>(runStream(workspace, id)), nameOf);
    if (!report) throw notFound('run', id);
    return report;
  }

  private async ofSuite(workspace: string, id: string, nameOf: NameOf): Promise<SuiteReport> {
    const suite = await this.queries.execute(new GetSuite(workspace, id));
    const runIds = suite.tests.flatMap((test) => runOf(test) ?? []);
    const runs = await pLimit(READ_AT_ONCE).map(runIds, (runId) => this.ofRun(workspace, runId, nameOf));
    return reportOnSuite(suite, runs, nameOf);
  }
}
