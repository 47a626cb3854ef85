import type { Action } from '../devices/action.js';
import type { Point } from '../devices/target.js';
import type { Aim } from '../runs/recording.js';

const ALL: Aim = { by: 'screen' };
/** For an action with no target, which needs only to be on much the same screen. */
export const NO_TARGET: Aim = { by: 'points', at: [] };

function pointing(...points: (Point | undefined)[]): Aim {
  return points.every((point) => point !== undefined) ? { by: 'points', at: points } : ALL;
}

/** Where the focus is known to be: in what was clicked, if only plain text has been typed since. */
function focusAfter(earlier: readonly Action[]): Aim {
  const latest = earlier.findLast((action) => action.kind !== 'type' || /[\t\r\n]/.test(action.text));
  return latest?.kind === 'click' && latest.point ? { by: 'types', at: [latest.point] } : ALL;
}

/** What must look as it did for an action to mean what it meant. `earlier` are its step's deeds before it. */
export function aimOf(action: Action, earlier: readonly Action[]): Aim {
  switch (action.kind) {
    case 'click':
    case 'hover':
    case 'scroll':
    case 'select':
    case 'upload':
    case 'clear':
    case 'setChecked':
    case 'scrollTo':
    case 'remember':
      return pointing(action.point);
    case 'drag':
      return pointing(action.point, ...(action.via ?? []), action.to.point);
    case 'mouseDown':
    case 'mouseUp': {
      const latest = earlier.at(-1);
      return pointing(latest?.kind === 'hover' ? latest.point : undefined);
    }
    case 'type':
      return action.point ? pointing(action.point) : focusAfter(earlier);
    // A click that took no text may have opened a dialog anywhere, and a key would answer that.
    case 'press':
      return earlier.at(-1)?.kind === 'type' ? focusAfter(earlier) : ALL;
    case 'dialog':
      return ALL;
    case 'open':
    case 'reload':
    case 'back':
    case 'forward':
    case 'saveSignIn':
    case 'useSignIn':
    case 'wait':
    case 'screenshot':
    case 'zoom':
    case 'cursorPosition':
      return NO_TARGET;
  }
}

function valueOf(action: Action): string {
  if (action.kind === 'type' || action.kind === 'dialog') return action.text ?? '';
  if (action.kind === 'open') return action.url.replace(/^\w+:\/\/[^/]*\/?/, '');
  return action.kind === 'select' ? action.option : '';
}

/** Whether all that an action enters is in the step's own words. */
function isDictated(action: Action, wording: string): boolean {
  const words = (text: string): string =>
    ` ${text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim()} `;
  return valueOf(action)
    .split(/[\t\r\n]/)
    .every((piece) => words(piece).trim() === '' || words(wording).includes(words(piece)));
}

const LEAVES_A_CHOICE =
  /\b(if|unless|whether|whichever|depending|otherwise|until|all|every|each|most|least|(cheap|dear|high|low|larg|bigg|small|new|old|lat|earli|long|short)est)\b/i;

/** Whether the model may have gone by something that it read far from the target, or on an earlier screen. */
export function restsOnReading(action: Action, wording: string): boolean {
  return LEAVES_A_CHOICE.test(wording.replace(/"[^"]*"|“[^”]*”/g, '')) || !isDictated(action, wording);
}
