import type { Recorded, StreamRef } from '../../domain/log/event.js';
import { Wakeup } from './wakeup.js';

/** The most events that one listener is given, or holds, at a time. */
export const TAIL_BATCH = 256;

/** One listener's place in a stream. It lives on handed events while they follow on, and otherwise on the store. */
export class StreamTail {
  /** The store may hold events that will not be handed over. */
  behind = true;
  ended = false;
  private handed: Recorded[] = [];
  private readonly wakeup = new Wakeup();

  constructor(
    readonly ref: StreamRef,
    private seq: number,
  ) {}

  hand(event: Recorded): void {
    if (this.behind || event.workspace !== this.ref.workspace) return;
    if (this.handed.length === TAIL_BATCH) return this.fallBehind();
    this.handed.push(event);
    this.wakeup.ring();
  }

  fallBehind(): void {
    this.behind = true;
    this.handed = [];
    this.wakeup.ring();
  }

  end(): void {
    this.ended = true;
    this.fallBehind();
  }

  /** Or until the tail has fallen behind or ended instead. */
  async untilHanded(): Promise<void> {
    while (this.handed.length === 0 && !this.behind) await this.wakeup.wait();
  }

  takeHanded(): Recorded[] {
    const events = this.handed.filter((event) => event.seq > this.seq);
    this.handed = [];
    if (events.every((event, index) => event.seq === this.seq + 1 + index)) return this.passOver(events);
    this.fallBehind();
    return [];
  }

  async takeRead(read: (after: number) => Promise<Recorded[]>): Promise<Recorded[]> {
    // Cleared first: an event that commits during the read may not be in it, and must be accepted when handed.
    this.behind = false;
    try {
      const events = await read(this.seq);
      if (events.length === TAIL_BATCH) this.fallBehind();
      return this.passOver(events);
    } catch (error) {
      this.fallBehind();
      throw error;
    }
  }

  private passOver(events: Recorded[]): Recorded[] {
    this.seq += events.length;
    return events;
  }
}
