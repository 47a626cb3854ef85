import { Inject } from '@nestjs/common';
import { Args, ID, Int, ObjectType, Resolver, Subscription } from '@nestjs/graphql';
import type { Principal } from '../../domain/access/principal.js';
import { type RunEvent, runStream } from '../../domain/runs/run-events.js';
import type { RunSummary } from '../../domain/views/run-summary.js';
import { UsesBuses } from '../api/buses.js';
import { DateTime, Has } from '../api/fields.js';
import { Needs } from '../api/permission.guard.js';
import { Caller } from '../api/request-context.js';
import { untilUnsubscribed } from '../api/until-unsubscribed.js';
import { LiveScreens } from '../driving/live-screens.js';
import { Platform } from '../platform/platform.js';
import { GetRun } from './run.queries.js';

@ObjectType('LiveScreen', { description: 'The screen of a run under way, with secrets masked. It is not recorded.' })
class LiveScreenType {
  @Has(() => String, 'A JPEG as a `data:` URL, at most 1,600 pixels a side.') image!: string;
  @Has(() => Int, "The screen's own width, in the pixels that actions use.") width!: number;
  @Has(() => Int, 'Its height.') height!: number;
  @Has(() => DateTime, 'When it arrived.') time!: Date;
}

@Resolver()
export class LiveScreenResolver extends UsesBuses {
  @Inject() private readonly screens!: LiveScreens;
  @Inject() private readonly platform!: Platform;

  @Subscription(() => LiveScreenType, {
    description: "A run's screen each time it changes. A slow viewer misses some. Null, last, once the run has ended.",
    nullable: true,
    resolve: (screen: unknown) => screen,
  })
  @Needs('read runs')
  async runScreen(
    @Caller() { workspace }: Principal,
    @Args('id', { type: () => ID }) id: string,
  ): Promise<AsyncIterable<LiveScreenType | null>> {
    const { summary } = await this.queries.execute(new GetRun(workspace, id));
    return untilUnsubscribed((signal) => this.untilEnded(summary, signal));
  }

  private async *untilEnded(run: RunSummary, left: AbortSignal): AsyncGenerator<LiveScreenType | null> {
    if (!run.endedAt && !run.report) {
      const over = new AbortController();
      void this.ending(run, left).then(() => over.abort());
      yield* this.screens.watch(run.id, over.signal);
    }
    yield null;
  }

  /** Also resolves when the viewer leaves, or the run's stream turns out to be damaged. */
  private async ending({ workspace, id, seq }: RunSummary, left: AbortSignal): Promise<void> {
    try {
      for await (const events of this.platform.feed.tail<RunEvent>(runStream(workspace, id), seq, left))
        if (events.some(({ type }) => type === 'RunEnded')) return;
    } catch {
      // `runUpdated` says why.
    }
  }
}
