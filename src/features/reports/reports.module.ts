import { Module, type Type } from '@nestjs/common';
import { Args, Context, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { enumOf } from '../api/fields.js';
import type { RequestContext } from '../api/request-context.js';
import { Downloads } from '../downloads/downloads.js';
import { RunType } from '../runs/run.types.js';
import { SuiteType } from '../suites/suite.types.js';
import { REPORT_FORMATS, ReportDownloads } from './report-downloads.js';

type ReportFormat = keyof typeof REPORT_FORMATS;
const ReportFormatEnum = enumOf('ReportFormat', 'The form of a test report.', Object.keys(REPORT_FORMATS), {
  HTML: 'One file, with its pictures inside.',
});

function reportResolverOf(type: Type, subject: string, kind: string): Type {
  @Resolver(() => type)
  class ReportResolver {
    constructor(private readonly downloads: Downloads) {}

    @ResolveField(() => String, {
      description: `A short-lived link to the ${subject}'s report, built from its events when it is fetched.`,
    })
    reportUrl(
      @Parent() { id }: { id: string },
      @Args('format', { type: () => ReportFormatEnum, defaultValue: 'HTML', description: 'Its form.' })
      format: ReportFormat,
      @Context() context: RequestContext,
    ): string {
      return this.downloads.linkTo(context, kind, `${id}.${REPORT_FORMATS[format].ending}`);
    }
  }
  return ReportResolver;
}

@Module({
  providers: [
    ReportDownloads,
    reportResolverOf(RunType, 'run', 'reports'),
    reportResolverOf(SuiteType, 'suite', 'suite-reports'),
  ],
})
export class ReportsModule {}
