import { setTimeout as sleep } from 'node:timers/promises';
import { START, type Position, type Wake } from './event-store.js';

const RECONNECT_MS = 200;

/** Those who wait for any process to append. The store listens for that only while there are some. */
export class Watchers {
  private readonly watchers = new Set<{ wake: Wake }>();
  private listening: AbortController | undefined;
  private stopped: Promise<unknown> = Promise.resolve();
  private announced: Position = START;

  /** `listen` lasts until its connection is lost or the signal aborts. */
  constructor(private readonly listen: (watchers: Watchers, signal: AbortSignal) => Promise<void>) {}

  watch(wake: Wake): () => void {
    const watcher = { wake };
    this.watchers.add(watcher);
    if (!this.listening) {
      this.listening = new AbortController();
      this.stopped = Promise.all([this.stopped, this.keepListening(this.listening.signal)]).then(() => undefined);
    }
    return () => {
      if (this.watchers.delete(watcher) && this.watchers.size === 0) this.stop();
    };
  }

  /** This process's own commits are announced twice, by their result and by the server. The first one counts. */
  announce(head: Position): void {
    if (head <= this.announced) return;
    this.announced = head;
    this.wakeAll(head);
  }

  /** Whatever was appended while nobody listened has had no announcement. */
  announceListening(): void {
    this.announced = START;
    this.wakeAll(null);
  }

  async close(): Promise<void> {
    this.watchers.clear();
    this.stop();
    await this.stopped;
  }

  private stop(): void {
    this.listening?.abort();
    this.listening = undefined;
  }

  private wakeAll(head: Position | null): void {
    // Deferred, so that a watcher's failure is never taken for the failure of a commit.
    for (const watcher of this.watchers) queueMicrotask(() => this.watchers.has(watcher) && watcher.wake(head));
  }

  private async keepListening(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      // However the connection was lost, the remedy is a new one.
      await this.listen(this, signal).catch(() => undefined);
      await sleep(RECONNECT_MS, undefined, { signal }).catch(() => undefined);
    }
  }
}
