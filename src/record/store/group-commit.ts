import { isRefusal } from '../../domain/common/refusal.js';
import type { Append, Position } from './event-store.js';

export interface GroupOutcome {
  readonly head: Position;
  /** Where each committed append ends, by its stream. The other streams were not where their append expected. */
  readonly ends: ReadonlyMap<string, Position>;
}

interface Waiting {
  readonly rows: Append;
  readonly resolve: (outcome: GroupOutcome) => void;
  readonly reject: (error: unknown) => void;
}

/** With two, this process prepares one group while the database commits the other. */
export const GROUPS_IN_FLIGHT = 2;
/** Keeps the log's lock short. One append is never split, however long it is. */
const GROUP_CHARACTERS = 2_000_000;

/** Gathers the appends that arrive together, or while others are being written, into one commit. */
export class GroupCommit {
  private waiting: Waiting[] = [];
  private readonly inFlight = new Set<Promise<void>>();
  private appendsInFlight = 0;
  private scheduled = false;

  constructor(private readonly commit: (appends: readonly Append[]) => Promise<GroupOutcome>) {}

  submit(rows: Append): Promise<GroupOutcome> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ rows, resolve, reject });
      this.schedule();
    });
  }

  async drain(): Promise<void> {
    while (this.waiting.length > 0 || this.inFlight.size > 0) {
      this.send();
      await Promise.all(this.inFlight);
    }
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    process.nextTick(() => {
      this.scheduled = false;
      this.send();
    });
  }

  private send(): void {
    while (this.waiting.length > 0 && this.inFlight.size < GROUPS_IN_FLIGHT) {
      const group = this.takeGroup();
      this.appendsInFlight += group.length;
      const flight: Promise<void> = this.write(group).then(() => {
        this.inFlight.delete(flight);
        this.appendsInFlight -= group.length;
        this.schedule();
      });
      this.inFlight.add(flight);
    }
  }

  /** A group holds one append a stream, so that each is judged against what is committed. */
  private takeGroup(): Waiting[] {
    const share = Math.max(16, (this.waiting.length + this.appendsInFlight) / GROUPS_IN_FLIGHT);
    const group = new Map<string, Waiting>();
    const later: Waiting[] = [];
    let characters = 0;
    for (const append of this.waiting) {
      const { stream } = append.rows[0];
      if (group.size >= share || characters >= GROUP_CHARACTERS || group.has(stream)) {
        later.push(append);
        continue;
      }
      group.set(stream, append);
      for (const row of append.rows) characters += row.envelope.length + row.payload.length;
    }
    this.waiting = later;
    return [...group.values()];
  }

  private async write(group: readonly Waiting[]): Promise<void> {
    try {
      const outcome = await this.commit(group.map((append) => append.rows));
      for (const append of group) append.resolve(outcome);
    } catch (error) {
      if (isRefusal(error, 'UNAVAILABLE')) {
        // Those behind would each wait out a timeout of their own, and so have no bound.
        for (const append of [...group, ...this.waiting.splice(0)]) append.reject(error);
      } else if (group.length === 1) {
        group[0]?.reject(error);
      } else {
        // The database rejected something in one of them, which must not fail the rest.
        for (const append of group) await this.write([append]);
      }
    }
  }
}
