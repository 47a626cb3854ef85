import { Args, ID, Query, Resolver, Subscription } from '@nestjs/graphql';
import { MoreThan } from 'typeorm';
import { RunRow } from '../../../projections/run-rows.js';
import { latestChange, runsProjection } from '../../../projections/runs.js';
import type { Principal } from '../../domain/access/principal.js';
import { type RunEvent, runIdOf, runStream } from '../../domain/runs/run-events.js';
import { Wakeup } from '../../record/log/wakeup.js';
import { countOf, foreignCursor } from '../api/connection.js';
import { Needs } from '../api/permission.guard.js';
import { Caller } from '../api/request-context.js';
import { untilUnsubscribed } from '../api/until-unsubscribed.js';
import { checkedId, notFound } from '../platform/ids.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import { runUpdates } from './run-updates.js';
import { RunChangeType, runTypeOf, RunUpdateType } from './run.types.js';

const CHANGES_PER_READ = 100;
const asIs = (payload: unknown): unknown => payload;

@Resolver()
export class LiveRunsResolver extends UsesPlatform {
  @Subscription(() => RunUpdateType, {
    description: 'Everything in a run after a cursor, or from its start. It stays open after the ending, for reviews.',
    resolve: asIs,
  })
  @Needs('read runs')
  async runUpdated(
    @Caller() { workspace }: Principal,
    @Args('id', { type: () => ID }) id: string,
    @Args('after', { type: () => String, nullable: true }) cursor: string | null,
  ): Promise<AsyncIterable<RunUpdateType>> {
    const ref = runStream(workspace, checkedId('run', id));
    const after = countOf(cursor);
    const has = async (seq: number): Promise<boolean> =>
      (await this.platform.log.read(ref, { after: seq - 1, limit: 1 })).length > 0;
    if (!(await has(Math.max(after, 1)))) throw (await has(1)) ? foreignCursor() : notFound('run', id);
    return untilUnsubscribed((signal) => runUpdates(this.platform.feed.tail<RunEvent>(ref, 0, signal), after));
  }

  @Query(() => String, {
    description: 'Where the changes of runs stand now. Ask for it before a list that you will keep current.',
  })
  @Needs('read runs')
  async runChangesCursor(@Caller() { workspace }: Principal): Promise<string> {
    return String(await latestChange(await this.platform.projector.read(runsProjection), workspace));
  }

  @Subscription(() => RunChangeType, {
    description: 'Each run of the workspace that starts or changes after a cursor, or from now on.',
    resolve: asIs,
  })
  @Needs('read runs')
  async runsChanged(
    @Caller() caller: Principal,
    @Args('after', { type: () => String, nullable: true }) cursor: string | null,
  ): Promise<AsyncIterable<RunChangeType>> {
    const now = await this.runChangesCursor(caller);
    if (countOf(cursor) > Number(now)) throw foreignCursor();
    return untilUnsubscribed((signal) => this.changes(caller.workspace, cursor ?? now, signal));
  }

  private async *changes(workspace: string, after: string, signal: AbortSignal): AsyncGenerator<RunChangeType> {
    const { feed, projector } = this.platform;
    const wakeup = new Wakeup();
    const unlisten = feed.onEvents(
      (events) => events.some((event) => event.workspace === workspace && runIdOf(event)) && wakeup.ring(),
    );
    signal.addEventListener('abort', () => wakeup.ring());
    try {
      for (let cursor = after; !signal.aborted;) {
        const db = await projector.read(runsProjection);
        const rows = await db.find(RunRow, {
          where: { workspace, change: MoreThan(cursor) },
          order: { change: 'ASC' },
          take: CHANGES_PER_READ,
        });
        for (const row of rows) yield { cursor: (cursor = row.change), run: runTypeOf(row) };
        if (rows.length < CHANGES_PER_READ) await wakeup.wait();
      }
    } finally {
      unlisten();
    }
  }
}
