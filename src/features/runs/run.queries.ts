import { Query, QueryHandler } from '@nestjs/cqrs';
import { In } from 'typeorm';
import { RunRow, RunStepRow } from '../../../projections/run-rows.js';
import { runsProjection } from '../../../projections/runs.js';
import { Refusal } from '../../domain/common/refusal.js';
import { type RunEvent, runStream } from '../../domain/runs/run-events.js';
import { entryStepOf, entryTypeOf, isInView } from '../../domain/views/action-log.js';
import type { RunSummary } from '../../domain/views/run-summary.js';
import type { StepView } from '../../domain/views/step-views.js';
import { countOf, type Ordering, Page, pageOfRows, pageSize } from '../api/connection.js';
import { checkedId, notFound } from '../platform/ids.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import { entryOf, type LogEntryType } from './log-entry.types.js';
import { runsMatching } from './run-filter.js';
import type { LogArgs, RunListArgs, RunOrder } from './run.inputs.js';

export class GetRun extends Query<RunRow> {
  constructor(
    readonly workspace: string,
    readonly id: string,
  ) {
    super();
  }
}

@QueryHandler(GetRun)
class GetRunHandler extends UsesPlatform {
  async execute({ workspace, id }: GetRun): Promise<RunRow> {
    const { projector, log } = this.platform;
    const runId = checkedId('run', id);
    const find = async (): Promise<RunRow | null> =>
      (await projector.read(runsProjection)).findOneBy(RunRow, { workspace, id: runId });
    const row = await find();
    if (row) return row;
    // A run whose first event is damaged has no row. Reading its stream says so.
    if ((await log.read(runStream(workspace, runId), { limit: 1 })).length === 0) throw notFound('run', id);
    const justStarted = await find();
    if (justStarted) return justStarted;
    throw new Refusal(
      'RECORD_DAMAGED',
      `The run ${runId} is recorded, but missing from the read model, as happens once events have been removed. Run "testimony verify --store", then "testimony projections rebuild", and restart the server.`,
    );
  }
}

const ORDERINGS: Record<RunOrder, Omit<Ordering, 'name'>> = {
  NEWEST: { key: '"item"."startedAt"', direction: 'DESC' },
  OLDEST: { key: '"item"."startedAt"', direction: 'ASC' },
  TITLE: { key: 'lower("item"."title")', direction: 'ASC' },
  LONGEST: { key: 'coalesce("item"."durationMs", -1)', direction: 'DESC' },
  RISKIEST: { key: '"item"."queuePlace"', direction: 'ASC' },
  COSTLIEST: { key: 'coalesce("item"."costUsd", -1)', direction: 'DESC' },
};

export class ListRuns extends Query<Page<RunRow>> {
  constructor(
    readonly workspace: string,
    readonly args: RunListArgs,
  ) {
    super();
  }
}

@QueryHandler(ListRuns)
class ListRunsHandler extends UsesPlatform {
  async execute({ workspace, args }: ListRuns): Promise<Page<RunRow>> {
    const db = await this.platform.projector.read(runsProjection);
    const query = runsMatching(db, workspace, args.filter ?? {});
    return pageOfRows(
      query,
      { name: args.order, ...ORDERINGS[args.order] },
      args,
      this.platform.config.limits.listPage,
    );
  }
}

/** The steps of runs that the caller has already been given, by run id. */
export class GetSteps extends Query<Map<string, StepView[]>> {
  constructor(readonly runIds: string[]) {
    super();
  }
}

@QueryHandler(GetSteps)
class GetStepsHandler extends UsesPlatform {
  async execute({ runIds }: GetSteps): Promise<Map<string, StepView[]>> {
    const db = await this.platform.projector.read(runsProjection);
    const steps = new Map(runIds.map((id) => [id, [] as StepView[]]));
    for (const { runId, view } of await db.findBy(RunStepRow, { runId: In(runIds) }))
      steps.get(runId)![view.index] = view;
    return steps;
  }
}

export class WhichEnded extends Query<Set<string>> {
  constructor(readonly runIds: string[]) {
    super();
  }
}

@QueryHandler(WhichEnded)
class WhichEndedHandler extends UsesPlatform {
  async execute({ runIds }: WhichEnded): Promise<Set<string>> {
    if (runIds.length === 0) return new Set();
    const db = await this.platform.projector.read(runsProjection);
    const rows = await db.find(RunRow, { select: { id: true }, where: { id: In(runIds), state: 'ENDED' } });
    return new Set(rows.map(({ id }) => id));
  }
}

/** Reads no further than `run` has got, so that the log and the run's cursor meet exactly. */
export class ReadLog extends Query<Page<LogEntryType>> {
  constructor(
    readonly run: RunSummary,
    readonly args: LogArgs,
  ) {
    super();
  }
}

function isFiltered({ types, step, view }: LogArgs): boolean {
  return Boolean(types ?? step) || view !== 'RAW';
}

function isWanted(event: RunEvent, { types, step, view }: LogArgs): boolean {
  return (
    (!types || types.includes(entryTypeOf(event))) && (!step || entryStepOf(event) === step) && isInView(event, view)
  );
}

@QueryHandler(ReadLog)
class ReadLogHandler extends UsesPlatform {
  async execute({ run, args }: ReadLog): Promise<Page<LogEntryType>> {
    const size = pageSize(args, this.platform.config.limits.logPage);
    const found = await this.find(run, args, countOf(args.after), size + 1);
    const edges = found.slice(0, size).map((node) => ({ cursor: String(node.seq), node }));
    const count = async (): Promise<number> =>
      isFiltered(args) ? (await this.find(run, args, 0, Infinity)).length : run.seq;
    return new Page(edges, found.length > size, count);
  }

  private async find(run: RunSummary, args: LogArgs, start: number, most: number): Promise<LogEntryType[]> {
    const found: LogEntryType[] = [];
    const range = { after: start, limit: Math.min(run.seq - start, isFiltered(args) ? Infinity : most) };
    let reached = start;
    for await (const events of this.platform.log.batches<RunEvent>(runStream(run.workspace, run.id), range)) {
      reached += events.length;
      // Each becomes an entry at once, so that the collector need not keep moving the rest of it.
      for (const event of events) if (isWanted(event, args)) found.push(entryOf(event));
      if (found.length >= most) return found;
    }
    if (reached < run.seq)
      throw new Refusal('RECORD_DAMAGED', `The record is damaged: the run ${run.id} has lost its newest events.`);
    return found;
  }
}

export const RUN_QUERY_HANDLERS = [GetRunHandler, ListRunsHandler, GetStepsHandler, WhichEndedHandler, ReadLogHandler];
