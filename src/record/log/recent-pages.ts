import { LRUCache } from 'lru-cache';
import type { Recorded } from '../../domain/log/event.js';
import type { Position } from '../store/event-store.js';
import type { StoredEvent } from './envelope.js';
import { decode } from './event-writer.js';
import { type LogPage, PAGE } from './log-page.js';

const KEPT_CHARACTERS = 16_000_000;
/** Room for all of an event but its payload. */
const EVENT_CHARACTERS = 700;
const KEPT_MS = 2_000;
/** A follower takes a turn of several round trips for each page, so on a busy server small pages would leave it behind. */
const MOST_JOINED = 5 * PAGE;

interface KeptPage extends LogPage<StoredEvent> {
  decoded?: Recorded[];
}

/**
 * The newest pages of the log, by the position that each follows. What this process has just written or checked is not
 * read and checked again by the live feed, each projection and the sealer. They share the events, and must not change them.
 */
export class RecentPages {
  private readonly pages: LRUCache<Position, KeptPage>;
  private isFollowed = false;
  private purge: NodeJS.Timeout | undefined;

  constructor(read: (after: Position, limit: number) => Promise<LogPage<StoredEvent>>) {
    this.pages = new LRUCache<Position, KeptPage>({
      maxSize: KEPT_CHARACTERS,
      sizeCalculation: ({ events }) => events.reduce((sum, { payload }) => sum + payload.length + EVENT_CHARACTERS, 1),
      ttl: KEPT_MS,
      // A page that is pushed out while it is being read is still wanted.
      ignoreFetchAbort: true,
      fetchMethod: (after) => read(after, PAGE),
    });
  }

  keep(after: Position, page: LogPage<StoredEvent>): void {
    if (!this.isFollowed) return;
    this.pages.set(after, page);
    this.purgeLater();
  }

  /** Some of what follows a position. Unlike a page from the store, a short or empty one may not have reached the end. */
  after(from: Position): Promise<LogPage> {
    return this.joined(from, (page) => (page.decoded ??= page.events.map((event) => decode(event))));
  }

  storedAfter(from: Position): Promise<LogPage<StoredEvent>> {
    return this.joined(from, ({ events }) => events);
  }

  private async joined<Event>(from: Position, eventsOf: (page: KeptPage) => Event[]): Promise<LogPage<Event>> {
    this.isFollowed = true;
    const joined = { events: [] as Event[], damaged: [] as LogPage['damaged'], position: from };
    let page: KeptPage | undefined = await this.pages.forceFetch(from);
    // That nothing followed is true only for a moment.
    if (page.position === from) this.pages.delete(from);
    this.purgeLater();
    while (page && page.position !== joined.position && joined.events.length < MOST_JOINED) {
      joined.events.push(...eventsOf(page));
      joined.damaged.push(...page.damaged);
      joined.position = page.position;
      page = this.pages.get(page.position);
    }
    return joined;
  }

  private purgeLater(): void {
    this.purge ??= setTimeout(() => {
      this.purge = undefined;
      this.pages.purgeStale();
      if (this.pages.size > 0) this.purgeLater();
    }, KEPT_MS).unref();
  }
}
