import type { Recorded, StreamRef } from '../../domain/log/event.js';
import type { Position } from '../store/event-store.js';

export const PAGE = 2_000;

/** Events of all streams, in commit order. */
export interface LogPage<Event = Recorded> {
  readonly events: Event[];
  /** Events that failed their checks, and are not in `events`. */
  readonly damaged: (StreamRef & { readonly seq: number })[];
  readonly position: Position;
}
