import { Query, QueryHandler } from '@nestjs/cqrs';
import { LRUCache } from 'lru-cache';
import { In } from 'typeorm';
import { RunRow } from '../../../projections/run-rows.js';
import { runsProjection } from '../../../projections/runs.js';
import { SuiteRow, suitesProjection } from '../../../projections/suites.js';
import { type SuiteEvent, suiteStream } from '../../domain/suites/suite-events.js';
import type { SignOffCounts, SuiteSummary } from '../../domain/suites/suite-summary.js';
import { type Suite, suiteState } from '../../domain/suites/suite.js';
import { type Page, pageOfRows } from '../api/connection.js';
import { narrow, TITLE_HOLDS } from '../api/narrow.js';
import { checkedId, notFound } from '../platform/ids.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import type { SuiteListArgs } from './suite.inputs.js';

/** Read from its events: all of them, or the first `upTo`. */
export class GetSuite extends Query<Suite> {
  constructor(
    readonly workspace: string,
    readonly id: string,
    readonly upTo = Infinity,
  ) {
    super();
  }
}

@QueryHandler(GetSuite)
class GetSuiteHandler extends UsesPlatform {
  /** Or paging through a long suite would read all its events again for each page. */
  private readonly recent = new LRUCache<string, Suite>({ max: 20, ttl: 60_000 });

  async execute({ workspace, id, upTo }: GetSuite): Promise<Suite> {
    const ref = suiteStream(workspace, checkedId('suite', id));
    const key = `${workspace} ${ref.stream}`;
    const kept = this.recent.get(key);
    const known = kept && kept.seq <= upTo ? kept : null;
    const after = known?.seq ?? 0;
    const events = await this.platform.log.read<SuiteEvent>(ref, { after, limit: upTo - after });
    const suite = events.reduce((state, event) => suiteState.evolve(state, event), known);
    if (!suite) throw notFound('suite', id);
    if (suite.seq > (kept?.seq ?? 0)) this.recent.set(key, suite);
    return suite;
  }
}

export class ListSuites extends Query<Page<SuiteSummary>> {
  constructor(
    readonly workspace: string,
    readonly args: SuiteListArgs,
  ) {
    super();
  }
}

@QueryHandler(ListSuites)
class ListSuitesHandler extends UsesPlatform {
  async execute({ workspace, args }: ListSuites): Promise<Page<SuiteSummary>> {
    const db = await this.platform.projector.read(suitesProjection);
    const query = narrow(db.createQueryBuilder(SuiteRow, 'item'), workspace, args.filter ?? {}, {
      search: TITLE_HOLDS,
      state: 'item.state = any(:state)',
      verdict: 'item.verdict = :verdict',
    });
    const newest = { name: 'NEWEST', key: '"item"."startedAt"', direction: 'DESC' } as const;
    return (await pageOfRows(query, newest, args, this.platform.config.limits.listPage)).map((row) => row.summary);
  }
}

/** The ids come from things that the caller has already been given. */
abstract class ById<Found> extends Query<Map<string, Found>> {
  constructor(readonly ids: string[]) {
    super();
  }
}

export class GetSuiteSummaries extends ById<SuiteSummary> {}
export class GetRunsOfSuites extends ById<RunRow> {}
export class CountSignOffs extends ById<SignOffCounts> {}

@QueryHandler(GetSuiteSummaries)
class GetSuiteSummariesHandler extends UsesPlatform {
  async execute({ ids }: GetSuiteSummaries): Promise<Map<string, SuiteSummary>> {
    const db = await this.platform.projector.read(suitesProjection);
    return new Map((await db.findBy(SuiteRow, { id: In(ids) })).map(({ id, summary }) => [id, summary]));
  }
}

@QueryHandler(GetRunsOfSuites)
class GetRunsOfSuitesHandler extends UsesPlatform {
  async execute({ ids }: GetRunsOfSuites): Promise<Map<string, RunRow>> {
    const db = await this.platform.projector.read(runsProjection);
    return new Map((await db.findBy(RunRow, { id: In(ids) })).map((row) => [row.id, row]));
  }
}

@QueryHandler(CountSignOffs)
class CountSignOffsHandler extends UsesPlatform {
  async execute({ ids }: CountSignOffs): Promise<Map<string, SignOffCounts>> {
    const db = await this.platform.projector.read(runsProjection);
    const rows = await db
      .createQueryBuilder(RunRow, 'run')
      .select('run.suiteId', 'id')
      .addSelect('cast(count(run.finalVerdict) as integer)', 'signedOff')
      .addSelect(`cast(count(*) filter (where run.finalVerdict = 'PASS') as integer)`, 'signedAsPass')
      .where('run.suiteId = any(:ids)', { ids })
      .groupBy('run.suiteId')
      .getRawMany<SignOffCounts & { id: string }>();
    return new Map(rows.map((row) => [row.id, row]));
  }
}

export const SUITE_QUERY_HANDLERS = [
  GetSuiteHandler,
  ListSuitesHandler,
  GetSuiteSummariesHandler,
  GetRunsOfSuitesHandler,
  CountSignOffsHandler,
];
