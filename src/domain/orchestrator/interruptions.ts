import { type Action, type ActionKind, isDeed } from '../devices/action.js';
import { describeAction } from '../devices/describe.js';
import { failure } from '../runs/failure.js';
import type { RunState } from './run-state.js';

const HARMLESS_TWICE: readonly ActionKind[] = [
  'open',
  'back',
  'forward',
  'hover',
  'clear',
  'scroll',
  'scrollTo',
  'wait',
  'remember',
  'screenshot',
  'zoom',
  'cursorPosition',
];

function isHarmlessTwice(action: Action, { setup }: RunState): boolean {
  // A new session finds a desktop as the last one left it, with all that was typed.
  if (setup.device === 'desktop') return !isDeed(action) || action.kind === 'hover';
  return action.kind === 'type' ? !/[\r\n]/.test(action.text) : HARMLESS_TWICE.includes(action.kind);
}

/** Between two appends, this holds only of a run that has lost its worker, and has no driver until it gets another. */
export function awaitsDevice({ outage }: RunState): boolean {
  return outage?.deviceLost === true;
}

/** Whatever was under way will never report back. */
export function orphanWork(state: RunState, mayHaveHappened = true): RunState {
  return { ...state, openCall: null, orphaned: state.openAction && (state.orphaned ?? { mayHaveHappened }) };
}

/**
 * The run starts again from its setup, unless it has already failed, since that could turn the failure into a pass,
 * or unless it would repeat an action that may have gone through unseen, such as a click on "Pay".
 */
export function loseDevice(before: RunState, reason: string, beforeAction = false): RunState {
  const state = orphanWork(before, !beforeAction);
  if (state.halt) return { ...state, abandoned: true };
  const doubtful = state.orphaned?.mayHaveHappened && state.openAction!.action;
  if (!doubtful || isHarmlessTwice(doubtful, state)) return { ...state, outage: { reason, deviceLost: true } };
  const doubt = `Whether "${describeAction(doubtful)}" took effect is unknown, so the run was not started again.`;
  return { ...state, abandoned: true, halt: failure('PLATFORM_ERROR', 'actionOutcomeUnknown', `${reason} ${doubt}`) };
}
