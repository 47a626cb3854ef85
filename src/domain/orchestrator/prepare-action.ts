import type { Action } from '../devices/action.js';
import { objectionOnDesktop } from '../devices/desktop-abilities.js';
import type { Decision, Engine } from '../runs/run-events.js';
import { fillIn, secretsNamedIn } from '../wording/placeholders.js';
import { resolveAddress } from './address.js';
import type { RunState } from './run-state.js';

function secretsOfStep(state: RunState): string[] {
  const { action, data } = state.current!.step;
  // A parameter can name one too. A remembered value cannot, since it is the page's word.
  return secretsNamedIn(fillIn(`${action}\n${data ?? ''}`, state.setup.parameters).filled);
}

/** Why an action may not be sent at all, whichever engine wants it. */
export function objectionTo(action: Action, state: RunState): string | null {
  const { baseUrl, files, device } = state.setup;
  const unfit = device === 'desktop' && objectionOnDesktop(action);
  if (unfit) return unfit;
  if (action.kind === 'open' && resolveAddress(action.url, baseUrl) === null) {
    return baseUrl === null
      ? `${action.url} is a path, and the run has no base URL. Give it one, or write the whole address.`
      : `${action.url} is not an address.`;
  }
  if (action.kind === 'upload' && !files.some((file) => file.name === action.file)) {
    return `The test came with no file named "${action.file}". Keep it beside the test.`;
  }
  const typed = action.kind === 'type' ? secretsNamedIn(action.text) : [];
  const [stray] = [
    ...secretsNamedIn(JSON.stringify(action.kind === 'type' ? { ...action, text: '' } : action)),
    ...typed.filter((name) => !secretsOfStep(state).includes(name)),
  ];
  return stray ? `The secret ${stray} can only be typed, and only in a step that names it.` : null;
}

export function requestAction(
  state: RunState,
  engine: Engine,
  action: Action,
  detail: Pick<Extract<Decision, { type: 'ActionRequested' }>['data'], 'asSent'> = {},
): Decision {
  return {
    type: 'ActionRequested',
    data: {
      step: state.current!.step.id,
      actionId: `action-${state.actionCount + 1}`,
      epoch: state.epoch,
      engine,
      action: action.kind === 'open' ? { ...action, url: resolveAddress(action.url, state.setup.baseUrl)! } : action,
      secrets: action.kind === 'type' ? secretsNamedIn(action.text) : [],
      ...detail,
    },
  };
}
