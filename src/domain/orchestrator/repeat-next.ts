import { type Action, isDeed } from '../devices/action.js';
import type { Frame } from '../devices/frame.js';
import type { Aim, Recording } from '../runs/recording.js';
import type { Decision } from '../runs/run-events.js';
import { fillIn } from '../wording/placeholders.js';
import { reachLimit } from './limits.js';
import type { Next } from './next-move.js';
import { objectionTo, requestAction } from './prepare-action.js';
import { aimOf, NO_TARGET, restsOnReading } from './repeat-aims.js';
import type { Repeat, RunState } from './run-state.js';

function wordingOf({ current, variables }: RunState): string {
  return fillIn(`${current!.step.action}\n${current!.step.data ?? ''}`, variables).filled;
}

/** What the agent is to do: a step, which time round, with its values filled in, less what the direct engine has done. */
export function assignmentOf(state: RunState): string {
  const { step, history } = state.current!;
  const round = state.ended.filter((ended) => ended.step === step.id).length;
  return JSON.stringify([step.id, round, wordingOf(state), history.filter((line) => line.startsWith('Done'))]);
}

export function deedsOf({ moves }: Recording, before = moves.length): Action[] {
  return moves
    .slice(0, before)
    .map(({ action }) => action)
    .filter(isDeed);
}

/** What the screen is to be compared with now: the one before the next action, or the one that the step ended on. */
function dueComparison(state: RunState, recording: Recording, index: number): { reference: Frame | null; aim: Aim } {
  const move = recording.moves[index];
  // Where the model only looked, what it saw was all of its work.
  if (!move) return { reference: recording.after, aim: deedsOf(recording).length > 0 ? NO_TARGET : { by: 'screen' } };
  const aim = aimOf(move.action, deedsOf(recording, index));
  return { reference: move.before, aim: restsOnReading(move.action, wordingOf(state)) ? { by: 'screen' } : aim };
}

function end(state: RunState, { recording, index }: Repeat, handover: string | null): Decision {
  const { runId, effort } = recording!;
  const saved = handover === null ? effort : null;
  return { type: 'RecordingEnded', data: { step: state.current!.step.id, runId, repeated: index, handover, saved } };
}

/** Why a recorded action would not mean now what it meant then, whatever the screen shows. */
function objectionToRepeating(action: Action, state: RunState, { baseUrl }: Recording): string | null {
  if (action.kind === 'open' && baseUrl !== state.setup.baseUrl)
    return 'It opens an address, and the base URL is another.';
  if (state.strayed && isDeed(action) && restsOnReading(action, wordingOf(state))) {
    return 'It may rest on something that the model read, and earlier screens were not the same.';
  }
  return objectionTo(action, state);
}

/** The recorded engine. Null where the agent is to have the step, or the rest of it. */
export function nextRepeat(state: RunState): Next | null {
  const { step, repeat } = state.current!;
  if (!state.setup.recordedIn) return null;
  if (!repeat) return { effect: 'recall', step: step.id, assignment: assignmentOf(state) };
  const { recording, index, handover, isCleared, isOver } = repeat;
  if (!recording || isOver) return null;
  if (handover) return end(state, repeat, handover);

  const move = recording.moves[index];
  const objection = move && objectionToRepeating(move.action, state, recording);
  if (objection) return end(state, repeat, objection);
  if (!isCleared && (!move || isDeed(move.action))) {
    const { reference, aim } = dueComparison(state, recording, index);
    const { frame } = state.screen;
    if (reference) return { effect: 'compare', step: step.id, frame, reference, aim };
    // A browser's own dialog blocks every screenshot, and is known by its text.
    const isSameDialog =
      move?.action.kind === 'dialog' && !frame && state.note !== undefined && state.note === move.note;
    if (move ? !isSameDialog : aim.by === 'screen') return end(state, repeat, 'There is no screen to compare.');
  }
  if (!move) return end(state, repeat, null);
  return index >= state.setup.limits.maxSteps
    ? reachLimit(state, 'maxSteps')
    : requestAction(state, 'RECORDED', move.action);
}
