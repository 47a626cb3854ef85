import { isDeed } from '../devices/action.js';
import { describeAction } from '../devices/describe.js';
import type { AgentProgress, Move } from './run-state.js';

export const LOOP_REPEATS = 3;
const MOVES_WITHOUT_CHANGE = 5;

export function deeds(moves: readonly Move[]): Move[] {
  return moves.filter(({ action }) => isDeed(action));
}

/** The same action leaving the same screen again and again. Scrolling that gets somewhere leaves a new screen. */
function findLoop(moves: readonly Move[]): Move | undefined {
  const counts = new Map<string, number>();
  return moves.find(({ action, screen }) => {
    const key = JSON.stringify([action, screen]);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return counts.get(key)! >= LOOP_REPEATS;
  });
}

/** The checks that cost nothing. Gives the reason to consult the planner, if there is one. */
export function concernAbout({ moves, plannedMoves, finished, gaveUp }: AgentProgress): string | null {
  if (gaveUp !== null) return `The agent gave up: ${gaveUp}`;
  const recent = deeds(moves.slice(plannedMoves));
  if (finished) {
    return deeds(moves).at(-1)?.failed ? 'The agent holds the step to be done, but its last action failed.' : null;
  }
  const loop = findLoop(recent);
  if (loop) return `A loop: "${describeAction(loop.action)}" has led to the same screen ${LOOP_REPEATS} times.`;
  const latest = recent.slice(-MOVES_WITHOUT_CHANGE);
  return latest.length === MOVES_WITHOUT_CHANGE && latest.every((move) => !move.changedScreen)
    ? `The screen has not changed in ${MOVES_WITHOUT_CHANGE} actions.`
    : null;
}
