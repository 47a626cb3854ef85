import { Inject, type OnModuleInit } from '@nestjs/common';
import { Args, Context, Query, Resolver } from '@nestjs/graphql';
import { ADMINISTRATIVE_KINDS, type DecisionKind } from '../../../domain/governance/decisions.js';
import { GetAccess, ListWorkspaces } from '../../access/access.handlers.js';
import { UsesBuses } from '../../api/buses.js';
import type { Page } from '../../api/connection.js';
import { Needs } from '../../api/permission.guard.js';
import type { RequestContext } from '../../api/request-context.js';
import type { Download } from '../../downloads/downloads.js';
import { ListRuns } from '../../runs/run.queries.js';
import { GetFigures } from '../figures/figures.queries.js';
import { FigureArgs } from '../figures/period.js';
import { type DecisionType, HistoryArgs } from '../history/decision.types.js';
import { ListDecisions } from '../history/history.queries.js';
import { permitted } from '../history/history.resolver.js';
import { OrderedFiles } from './ordered-files.js';

const ENTRIES_IN_A_REPORT = 200;

@Resolver()
export class GovernanceFiles extends UsesBuses implements OnModuleInit {
  @Inject() private readonly files!: OrderedFiles;

  onModuleInit(): void {
    this.files.offer('history', (workspace, args: HistoryArgs) => this.csv(workspace, args));
    this.files.offer('report', (workspace, args: FigureArgs, isFull) => this.report(workspace, args, isFull));
  }

  @Query(() => String, { description: 'A short-lived link to the decision history as CSV, oldest first.' })
  @Needs('export evidence')
  async decisionHistoryCsvUrl(@Context() context: RequestContext, @Args() given: HistoryArgs): Promise<string> {
    const { principal } = context;
    const args = permitted(principal, given);
    // What is wrong with the filter is told now, not in a download that breaks off.
    await this.queries.execute(new ListDecisions(principal.workspace, args, { first: 0, order: 'NEWEST' }));
    return this.files.linkTo(context, 'history', args);
  }

  @Query(() => String, { description: "A short-lived link to a period's figures and decisions, as a page to print." })
  @Needs('export evidence')
  async governanceReportUrl(@Context() context: RequestContext, @Args() args: FigureArgs): Promise<string> {
    const { principal } = context;
    await (
      await this.queries.execute(new GetFigures(principal.workspace, args))
    ).dashboard.series;
    return this.files.linkTo(context, 'report', args);
  }

  private async csv(workspace: string, args: HistoryArgs): Promise<Download> {
    const { historyCsv } = await import('../history/history-csv.js');
    // Read before the download is recorded, or a search that finds nothing would find itself.
    const pages = this.pages(workspace, args, await this.page(workspace, args));
    const exported = { file: 'HISTORY_CSV', of: { ...args } } as const;
    return { mediaType: 'text/csv', fileName: 'decision-history.csv', exported, body: historyCsv(pages) };
  }

  private page(workspace: string, args: HistoryArgs, after?: string | null): Promise<Page<DecisionType>> {
    return this.queries.execute(
      new ListDecisions(workspace, args, { first: this.limits.listPage, after, order: 'OLDEST' }),
    );
  }

  private async *pages(
    workspace: string,
    args: HistoryArgs,
    first: Page<DecisionType>,
  ): AsyncGenerator<DecisionType[]> {
    for (let page = first; ; page = await this.page(workspace, args, page.pageInfo.endCursor)) {
      yield page.nodes;
      if (!page.pageInfo.hasNextPage) return;
    }
  }

  private async report(workspace: string, args: FigureArgs, withAdministration: boolean): Promise<Download> {
    const figures = await this.queries.execute(new GetFigures(workspace, args));
    const { from, to } = figures.period.filter;
    const page = { first: Math.min(ENTRIES_IN_A_REPORT, this.limits.listPage), order: 'NEWEST' } as const;
    const entriesOf = (kinds: DecisionKind[]): Promise<Page<DecisionType>> =>
      this.queries.execute(new ListDecisions(workspace, { filter: { from, to, kinds } }, page));
    const overridden = { ...figures.period.filter, reviewState: ['OVERRIDDEN'], figure: 'run' };
    const { reportPage } = await import('./report-page.js');
    const html = await reportPage({
      ...figures,
      workspaceName: (await this.queries.execute(new ListWorkspaces())).find((known) => known.id === workspace)!.name,
      members: (await this.queries.execute(new GetAccess(workspace))).members,
      overridden: await this.queries.execute(new ListRuns(workspace, { ...page, filter: overridden })),
      // Listed apart, since a pipeline's exports would soon crowd the changes out.
      administration: withAdministration
        ? {
            'Changes to the workspace': await entriesOf(ADMINISTRATIVE_KINDS.filter((kind) => kind !== 'EXPORT')),
            Exports: await entriesOf(['EXPORT']),
          }
        : {},
    });
    const exported = { file: 'PERIOD_REPORT', of: { ...args } } as const;
    return { mediaType: 'text/html', fileName: 'governance-report.html', exported, body: [html] };
  }
}
