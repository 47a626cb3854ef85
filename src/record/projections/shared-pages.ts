import { LRUCache } from 'lru-cache';
import type { EventLog, LogPage } from '../log/event-log.js';
import type { Position } from '../store/event-store.js';

export const PAGE = 2_000;
const PAGES_KEPT = 10;
const KEPT_MS = 2_000;

/** Pages of the log, each read and checked once for all the projections. They must not change the events. */
export class SharedPages {
  private readonly pages: LRUCache<Position, LogPage>;

  constructor(log: EventLog) {
    this.pages = new LRUCache({
      maxSize: PAGE * PAGES_KEPT,
      sizeCalculation: ({ events }) => events.length + 1,
      ttl: KEPT_MS,
      ttlAutopurge: true,
      // A page that is pushed out while it is being read is still wanted.
      ignoreFetchAbort: true,
      fetchMethod: (after) => log.readAll(after, PAGE),
    });
  }

  /** Small pages that another projection has already been through are joined, to be applied in one transaction. */
  async after(from: Position): Promise<LogPage> {
    const first = await this.pages.forceFetch(from);
    if (first.position === from) this.pages.delete(from);
    const joined = { ...first, events: [...first.events], damaged: [...first.damaged] };
    while (joined.events.length < PAGE) {
      const next = this.pages.get(joined.position);
      if (!next || next.position === joined.position) break;
      joined.events.push(...next.events);
      joined.damaged.push(...next.damaged);
      joined.position = next.position;
    }
    return joined;
  }
}
