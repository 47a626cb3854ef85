import { interpret } from '../runs/plan.js';
import type { RunEvent } from '../runs/run-events.js';
import type { ReadWording } from '../wording/reading.js';
import { evolve, type Timed } from './evolve.js';
import { next } from './next.js';
import type { RunState } from './run-state.js';

/**
 * The events that happened, followed by all that can be decided from them without the outside world. They are appended
 * together, so nothing can come between an outcome and what was decided from it.
 */
export function advance(before: RunState, happened: readonly RunEvent[], time: string, read: ReadWording): Timed[] {
  const events: Timed[] = [];
  let state = before;
  const record = (event: RunEvent): void => {
    const timed = { ...event, time };
    events.push(timed);
    state = evolve(state, timed);
  };
  happened.forEach(record);
  for (let move = next(state); move; move = next(state)) {
    if (!('effect' in move)) record(move);
    else if (move.effect === 'compare' && move.frame?.blob === move.reference.blob) {
      const { effect, ...compared } = move;
      record({ type: 'ScreenCompared', data: { ...compared, changes: { atAim: 0, elsewhere: 0, permille: 0 } } });
    } else if (move.effect !== 'interpret') break;
    else record({ type: 'StepInterpreted', data: { step: move.step.id, ...interpret(move.step, read) } });
  }
  return events;
}
