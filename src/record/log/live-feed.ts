import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { isRefusal } from '../../domain/common/refusal.js';
import type { DomainEvent, Recorded, StreamRef } from '../../domain/log/event.js';
import type { EventLog } from './event-log.js';
import type { LogPage } from './log-page.js';
import { StreamTail, TAIL_BATCH } from './stream-tail.js';
import { Wakeup } from './wakeup.js';

const RETRY_MS = 250;
/** Served in one turn of the event loop. Appends go on in between, so a crowd of listeners slows no run: each gets more at once. */
const TAILS_PER_TURN = 8;

type Listener = (events: readonly Recorded[]) => void;

/** Follows the log once for the whole process, while anyone listens, and hands each event to those who want it. */
export class LiveFeed {
  private readonly tails = new Map<string, Set<StreamTail>>();
  private readonly listeners = new Set<{ hear: Listener }>();
  private readonly followers = new Set<Promise<void>>();
  private readonly turns = pLimit(TAILS_PER_TURN);
  private following: AbortController | undefined;
  private closed = false;

  constructor(private readonly log: EventLog) {}

  get listenerCount(): number {
    return [...this.tails.values()].reduce((count, tails) => count + tails.size, this.listeners.size);
  }

  /**
   * Yields a stream's events after `after`, each once and in order, until the signal aborts or the feed closes.
   * It waits out an outage, and throws if the stream is damaged. Listeners share the events and must not change them.
   */
  async *tail<Event extends DomainEvent = DomainEvent>(
    ref: StreamRef,
    after: number,
    signal: AbortSignal,
  ): AsyncGenerator<Recorded<Event>[]> {
    if (signal.aborted || this.closed) return;
    // Joining comes before the first read, so each event is in that read or is handed over later.
    const tail = new StreamTail(ref, after);
    const leave = this.join(tail);
    // Not left to `finally`, which never runs if the consumer has stopped asking.
    signal.addEventListener('abort', leave);
    try {
      while (!tail.ended) {
        const events = tail.behind ? await this.catchUp(tail) : await this.takeInTurn(tail);
        if (events.length > 0 && !tail.ended) yield events as Recorded<Event>[];
      }
    } finally {
      signal.removeEventListener('abort', leave);
      leave();
    }
  }

  /** Gives every event of the deployment from now on, perhaps after a few earlier ones, until the result is called. */
  onEvents(hear: Listener): () => void {
    const listener = { hear };
    if (!this.closed) this.listeners.add(listener);
    this.followWhileNeeded();
    return () => {
      this.listeners.delete(listener);
      this.followWhileNeeded();
    };
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const tails of this.tails.values()) for (const tail of tails) tail.end();
    this.tails.clear();
    this.listeners.clear();
    this.followWhileNeeded();
    await Promise.all(this.followers);
  }

  private join(tail: StreamTail): () => void {
    const { stream } = tail.ref;
    const tails = this.tails.get(stream) ?? new Set();
    this.tails.set(stream, tails.add(tail));
    this.followWhileNeeded();
    return () => {
      tail.end();
      if (tails.delete(tail) && tails.size === 0) this.tails.delete(stream);
      this.followWhileNeeded();
    };
  }

  private async takeInTurn(tail: StreamTail): Promise<Recorded[]> {
    await tail.untilHanded();
    await this.turns(() => setImmediate());
    return tail.takeHanded();
  }

  private async catchUp(tail: StreamTail): Promise<Recorded[]> {
    try {
      return await tail.takeRead((after) => this.log.read(tail.ref, { after, limit: TAIL_BATCH }));
    } catch (error) {
      if (!tail.ended && !isRefusal(error, 'UNAVAILABLE')) throw error;
      return [];
    }
  }

  private followWhileNeeded(): void {
    if (this.tails.size + this.listeners.size === 0) {
      this.following?.abort();
      this.following = undefined;
    } else if (!this.following) {
      this.following = new AbortController();
      const follower: Promise<void> = this.follow(this.following.signal).finally(() => this.followers.delete(follower));
      this.followers.add(follower);
    }
  }

  private async follow(signal: AbortSignal): Promise<void> {
    let position = this.log.lastSeen;
    let head = position;
    let mustAsk = true;
    const wakeup = new Wakeup();
    const unwatch = this.log.watch((announced) => {
      if (announced === null) mustAsk = true;
      else if (announced > head) head = announced;
      wakeup.ring();
    });
    signal.addEventListener('abort', () => {
      unwatch();
      wakeup.ring();
    });
    while (!signal.aborted) {
      try {
        if (mustAsk) {
          [mustAsk, head] = [false, position];
          const asked = await this.log.head();
          if (asked > head) head = asked;
        }
        if (position >= head) await wakeup.wait();
        // By then this process's own appends are among the recent pages.
        await setImmediate();
        if (position >= head || signal.aborted) continue;
        const page = await this.log.recent.after(position);
        if (signal.aborted) return;
        mustAsk ||= page.position === position;
        position = page.position;
        this.deliver(page);
      } catch {
        // Each tail now reads for itself, and so reports a lasting failure to its own consumer.
        for (const tails of this.tails.values()) for (const tail of tails) tail.fallBehind();
        mustAsk = true;
        await sleep(RETRY_MS);
      }
    }
  }

  private deliver({ events, damaged }: LogPage): void {
    for (const event of events) this.tails.get(event.stream)?.forEach((tail) => tail.hand(event));
    for (const { stream } of damaged) this.tails.get(stream)?.forEach((tail) => tail.fallBehind());
    if (events.length === 0) return;
    // Deferred, so that a listener that throws cannot stop the feed.
    for (const listener of this.listeners) queueMicrotask(() => this.listeners.has(listener) && listener.hear(events));
  }
}
