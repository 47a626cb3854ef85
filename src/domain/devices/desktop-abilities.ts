import type { Action, ActionKind } from './action.js';
import type { Check } from './check.js';

const ON_DESKTOP: readonly ActionKind[] = [
  'click',
  'hover',
  'drag',
  'mouseDown',
  'mouseUp',
  'type',
  'press',
  'scroll',
  'back',
  'forward',
  'wait',
  'screenshot',
  'zoom',
  'cursorPosition',
];

/** Why a desktop cannot do this as it stands. It has a screen, a mouse and keys, and knows no control by its name. */
export function objectionOnDesktop(action: Action): string | null {
  if (!ON_DESKTOP.includes(action.kind)) return `A desktop has no "${action.kind}" action. Use the mouse and the keys.`;
  const aims = [action, ...(action.kind === 'drag' ? [action.to] : [])];
  return aims.some((aim) => 'target' in aim && aim.target) ? 'A desktop cannot find a control by its name.' : null;
}

export function objectionToDesktopCheck({ kind }: Check): string | null {
  return kind === 'title' ? null : "A desktop tells only its foreground window's title.";
}
