import type { Aggregate } from '../../domain/log/aggregate.js';
import { type DomainEvent, emptyHead, type Recorded, type StreamHead, type StreamRef } from '../../domain/log/event.js';
import type { EventLog } from '../log/event-log.js';
import type { NewEvent } from '../log/event-writer.js';
import { RevisionConflict } from '../store/event-store.js';
import { SharedReads } from './shared-reads.js';

export interface Loaded<State> {
  readonly state: State;
  readonly head: StreamHead;
}

export function fold<State, Event extends DomainEvent>(
  aggregate: Aggregate<State, Event>,
  { state, head }: Loaded<State>,
  events: readonly Recorded<Event>[],
): Loaded<State> {
  return { state: events.reduce((sum, event) => aggregate.evolve(sum, event), state), head: events.at(-1) ?? head };
}

/** Reads aggregates from the log and records what is decided about them. */
export class Streams {
  private readonly kept = new Map<string, Loaded<unknown>>();
  private readonly reads = new SharedReads<Loaded<unknown>>();

  constructor(private readonly log: EventLog) {}

  /** The state as of now. Of a long-lived stream, only what is new since the last time is read. */
  async load<State, Event extends DomainEvent>(
    aggregate: Aggregate<State, Event>,
    ref: StreamRef,
  ): Promise<Loaded<State>> {
    const empty = { state: aggregate.initial, head: emptyHead(ref) };
    if (!aggregate.longLived) return this.catchUp(aggregate, empty, ref);
    // Every request asks for its caller's rights, and many for the secrets.
    return this.reads.read(`${ref.workspace} ${ref.stream}`, async () => {
      const loaded = await this.catchUp(aggregate, (this.kept.get(ref.stream) as Loaded<State>) ?? empty, ref);
      if (loaded.head.seq > 0) this.kept.set(ref.stream, loaded);
      return loaded;
    }) as Promise<Loaded<State>>;
  }

  /** Reads only what has been appended since `known`. */
  async catchUp<State, Event extends DomainEvent>(
    aggregate: Aggregate<State, Event>,
    known: Loaded<State>,
    ref: StreamRef = known.head,
  ): Promise<Loaded<State>> {
    return fold(aggregate, known, await this.log.read<Event>(ref, { after: known.head.seq }));
  }

  async state<State, Event extends DomainEvent>(aggregate: Aggregate<State, Event>, ref: StreamRef): Promise<State> {
    return (await this.load(aggregate, ref)).state;
  }

  /** Appends what `decide` gives, and returns the state after it. If another writer got in first, it decides again. */
  async decide<State, Event extends DomainEvent>(
    aggregate: Aggregate<State, Event>,
    ref: StreamRef,
    actor: string,
    decide: (state: State) => readonly NewEvent<Event>[] | Promise<readonly NewEvent<Event>[]>,
  ): Promise<State> {
    for (;;) {
      const loaded = await this.load(aggregate, ref);
      try {
        return fold(aggregate, loaded, await this.log.append<Event>(loaded.head, actor, await decide(loaded.state)))
          .state;
      } catch (error) {
        if (!(error instanceof RevisionConflict)) throw error;
      }
    }
  }
}
