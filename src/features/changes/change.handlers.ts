import { Command, CommandHandler, Query, QueryBus, QueryHandler } from '@nestjs/cqrs';
import { ChangeRow, changesProjection } from '../../../projections/changes.js';
import type { Principal } from '../../domain/access/principal.js';
import type { RequiredCase } from '../../domain/changes/change-events.js';
import { change, define } from '../../domain/changes/change.js';
import { link } from '../../domain/changes/link.js';
import { type RunSummary, runSummary } from '../../domain/views/run-summary.js';
import { type Page, pageOfRows } from '../api/connection.js';
import { narrow } from '../api/narrow.js';
import { GetCaseVersions } from '../cases/case.queries.js';
import { Platform } from '../platform/platform.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import { announceRun, streamOfChange } from '../runs/announce-run.js';
import { changeRun } from '../runs/change-run.js';
import { Scrubber } from '../secrets/scrubber.js';
import { type ChangeRecord, ChangeRecords } from './change-records.js';
import type { ChangeDefineInput, ChangeLinkInput, ChangeListArgs, ChangeScope } from './change.inputs.js';

export class DefineChange extends Command<void> {
  constructor(
    readonly caller: Principal,
    readonly input: ChangeDefineInput,
  ) {
    super();
  }
}

@CommandHandler(DefineChange)
class DefineChangeHandler {
  constructor(
    private readonly platform: Platform,
    private readonly queries: QueryBus,
    private readonly scrubber: Scrubber,
  ) {}

  async execute({ caller: { workspace, memberId }, input }: DefineChange): Promise<void> {
    const { reference, title, caseIds, build, environment } = input;
    await this.scrubber.refuseIn(workspace, 'The change', [reference, build ?? '', environment ?? '']);
    const cases = caseIds === undefined ? undefined : await this.casesOf(workspace, caseIds ?? []);
    const given = Object.entries({ title, cases, build, environment }).filter(([, value]) => value !== undefined);
    await this.platform.streams.decide(change, streamOfChange(workspace, reference), memberId, (known) =>
      define(known, reference, Object.fromEntries(given)),
    );
  }

  private async casesOf(workspace: string, caseIds: readonly string[]): Promise<RequiredCase[]> {
    const cases = new Map<string, RequiredCase>();
    for (const caseId of caseIds) {
      const { id, content } = (await this.queries.execute(new GetCaseVersions(workspace, caseId))).at(-1)!;
      cases.set(id, { id, title: content.title });
    }
    return [...cases.values()];
  }
}

export class LinkChange extends Command<RunSummary> {
  constructor(
    readonly caller: Principal,
    readonly input: ChangeLinkInput,
  ) {
    super();
  }
}

@CommandHandler(LinkChange)
class LinkChangeHandler {
  constructor(
    private readonly platform: Platform,
    private readonly scrubber: Scrubber,
  ) {}

  async execute({ caller, input: { runId, reference } }: LinkChange): Promise<RunSummary> {
    const { streams } = this.platform;
    await this.scrubber.refuseIn(caller.workspace, 'The change', [reference]);
    return changeRun(streams, runSummary, caller, runId, async (run) => {
      const events = link(run, reference);
      await announceRun(streams, caller, run.id, [reference]);
      return events;
    });
  }
}

export class GetChange extends Query<ChangeRecord> {
  constructor(
    readonly workspace: string,
    readonly scope: ChangeScope,
  ) {
    super();
  }
}

@QueryHandler(GetChange)
class GetChangeHandler {
  constructor(private readonly records: ChangeRecords) {}

  execute({ workspace, scope }: GetChange): Promise<ChangeRecord> {
    return this.records.of(workspace, scope);
  }
}

export class ListChanges extends Query<Page<ChangeRow['listing']>> {
  constructor(
    readonly workspace: string,
    readonly args: ChangeListArgs,
  ) {
    super();
  }
}

@QueryHandler(ListChanges)
class ListChangesHandler extends UsesPlatform {
  async execute({ workspace, args }: ListChanges): Promise<Page<ChangeRow['listing']>> {
    const db = await this.platform.projector.read(changesProjection);
    const conditions = { search: 'strpos(lower(item.searchable), lower(:search)) > 0' };
    const query = narrow(db.createQueryBuilder(ChangeRow, 'item'), workspace, { search: args.search }, conditions);
    const newest = { name: 'NEWEST', key: '"item"."updatedAt"', direction: 'DESC' } as const;
    return (await pageOfRows(query, newest, args, this.platform.config.limits.listPage)).map(({ listing }) => listing);
  }
}

export const CHANGE_HANDLERS = [DefineChangeHandler, LinkChangeHandler, GetChangeHandler, ListChangesHandler];
