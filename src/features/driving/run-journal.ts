import { setTimeout as sleep } from 'node:timers/promises';
import { isRefusal } from '../../domain/common/refusal.js';
import { emptyHead, type Recorded, type StreamHead, type StreamRef, SYSTEM_ACTOR } from '../../domain/log/event.js';
import { advance } from '../../domain/orchestrator/advance.js';
import { evolve } from '../../domain/orchestrator/evolve.js';
import type { RunState } from '../../domain/orchestrator/run-state.js';
import { blobsNamedBy, isDecision, isInput, type RunEvent } from '../../domain/runs/run-events.js';
import { readWording } from '../../engines/direct/read-wording.js';
import type { EventLog } from '../../record/log/event-log.js';
import type { NewEvent } from '../../record/log/event-writer.js';
import { RevisionConflict } from '../../record/store/event-store.js';

const RETRY_MS = 500;

/** `happened`, and what the orchestrator decides from it, ready to append. */
export function withDecisions(state: RunState, happened: readonly RunEvent[]): NewEvent<RunEvent>[] {
  return advance(state, happened, new Date().toISOString(), readWording).map((event) => ({
    ...event,
    blobs: blobsNamedBy(event),
    ...((isDecision(event) || isInput(event)) && { actor: SYSTEM_ACTOR }),
  }));
}

/** For a driver that is leaving. Unless they end the run, the decisions are left to the driver that can act on them. */
export function withEndingOnly(state: RunState, happened: readonly RunEvent[]): NewEvent<RunEvent>[] {
  const events = withDecisions(state, happened);
  return events.at(-1)?.type === 'RunEnded' ? events : events.slice(0, happened.length);
}

/** A driver's copy of its run's stream. Its state only ever follows from events that are durable. */
export class RunJournal {
  private head: StreamHead;
  private folded: RunState | null = null;
  /** Counts the events that only a driver appends. */
  progress = 0;

  constructor(
    private readonly log: EventLog,
    readonly ref: StreamRef,
    private readonly shutdown: AbortSignal,
  ) {
    this.head = emptyHead(ref);
  }

  get seq(): number {
    return this.head.seq;
  }

  get state(): RunState {
    return this.folded!;
  }

  /** Events reach it from its own appends and from the live feed, so it takes each one once. */
  adopt(events: readonly Recorded<RunEvent>[]): void {
    for (const event of events) {
      if (event.seq !== this.head.seq + 1) continue;
      this.folded = evolve(this.folded, event);
      this.head = event;
      if (isDecision(event) || isInput(event)) this.progress += 1;
    }
  }

  async catchUp(): Promise<void> {
    this.adopt(await this.log.read<RunEvent>(this.ref, { after: this.head.seq }));
  }

  /** False if someone else appended first, in which case the journal now holds their events. */
  async tryAppend(happened: readonly RunEvent[], complete = withDecisions): Promise<boolean> {
    try {
      this.adopt(await this.log.append(this.head, SYSTEM_ACTOR, complete(this.state, happened)));
      return true;
    } catch (error) {
      if (!(error instanceof RevisionConflict)) throw error;
      await this.catchUp();
      return false;
    }
  }

  /**
   * Appends what `happened` gives, waiting out an outage: a result that is dropped could never be had again.
   * An append that failed may have been stored, so `happened` is asked anew each time. Null means not to append.
   */
  async append(happened: () => readonly RunEvent[] | null, complete = withDecisions): Promise<void> {
    for (let events = happened(); events; events = happened()) {
      try {
        if (await this.tryAppend(events, complete)) return;
      } catch (error) {
        if (!isRefusal(error, 'UNAVAILABLE') || this.shutdown.aborted) throw error;
        await sleep(RETRY_MS);
      }
    }
  }
}
