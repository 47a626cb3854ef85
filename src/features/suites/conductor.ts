import { emptyHead, type Recorded, type StreamRef, SYSTEM_ACTOR } from '../../domain/log/event.js';
import { runIdOf } from '../../domain/runs/run-events.js';
import { isUnderWay, nextInSuite } from '../../domain/suites/pacing.js';
import type { SuiteEvent } from '../../domain/suites/suite-events.js';
import { type Suite, suiteState } from '../../domain/suites/suite.js';
import { fold, type Loaded } from '../../record/aggregates/streams.js';
import { RevisionConflict } from '../../record/store/event-store.js';
import { idNamed } from '../platform/ids.js';
import type { Platform } from '../platform/platform.js';
import type { SuiteRuns } from './suite-runs.js';

/** Carries one suite out. It appends at the revision that it decided from, so two of them could not start a test twice. */
export class Conductor {
  private known: Loaded<Suite | null>;
  /** The runs that were found still going, and have not been heard to end since. */
  private readonly going = new Set<string>();

  constructor(
    private readonly platform: Platform,
    private readonly runs: SuiteRuns,
    private readonly ref: StreamRef,
    /** Whether it is the suite of a command that has gone, which nobody is waiting for. */
    private readonly isOrphan: (suite: Suite) => boolean,
  ) {
    this.known = { state: null, head: emptyHead(ref) };
  }

  /** Whether the event may give it something to do. */
  hear(event: Recorded): boolean {
    if (event.stream === this.ref.stream) return event.seq > this.known.head.seq;
    return event.type === 'RunEnded' && this.going.delete(runIdOf(event)!);
  }

  /** Has the next round look at every run, since the feed says nothing of one that is damaged. */
  doubt(): void {
    this.going.clear();
  }

  /** Does all that can be done now. True when the suite has ended. */
  async advance(signal?: AbortSignal): Promise<boolean> {
    const { streams, log } = this.platform;
    this.known = await streams.catchUp(suiteState, this.known);
    while (!signal?.aborted && !this.known.state!.endedAt) {
      const events = await this.next(this.known.state!);
      if (events.length === 0) break;
      try {
        this.known = fold(suiteState, this.known, await log.append<SuiteEvent>(this.known.head, SYSTEM_ACTOR, events));
      } catch (error) {
        if (!(error instanceof RevisionConflict)) throw error;
        this.doubt();
        this.known = await streams.catchUp(suiteState, this.known);
      }
    }
    return this.known.state!.endedAt !== null;
  }

  private async next(suite: Suite): Promise<SuiteEvent[]> {
    if (!suite.interrupted && this.isOrphan(suite)) return [{ type: 'SuiteInterrupted', data: {} }];
    await this.runs.passOnStops(suite);
    const events: SuiteEvent[] = [];
    for (const test of suite.tests.filter(isUnderWay)) {
      if (test.state === 'STARTING') events.push(await this.runs.start(suite, test));
      else if (!this.going.has(test.runId!)) {
        // Before the read, so that an ending which the read misses is heard.
        this.going.add(test.runId!);
        events.push(...(await this.runs.ending(suite, test)));
      }
    }
    return events.length > 0 ? events : nextInSuite(suite, (n) => idNamed(suite.workspace, `suite ${suite.id} ${n}`));
  }
}
