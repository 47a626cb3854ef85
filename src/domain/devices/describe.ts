import type { Action } from './action.js';
import type { Check } from './check.js';
import { ORDINALS, type Point, type Scope, type Target } from './target.js';

const COMPARISONS = { is: 'is', contains: 'contains', startsWith: 'starts with', endsWith: 'ends with' };
const CLICKS = ['Click', 'Double-click', 'Triple-click'];

export function describeScope({ kind, text }: Scope): string {
  if (text === null) return `the ${kind}`;
  return kind === 'row' ? `the row containing "${text}"` : `the "${text}" ${kind}`;
}

const inScope = (scope: Scope | null): string => (scope ? ` in ${describeScope(scope)}` : '');

/** As a step could name it. */
export function describeTarget({ name, role, within, ordinal }: Target): string {
  const place = ordinal === null ? '' : ordinal === -1 ? 'last' : (ORDINALS[ordinal - 1] ?? `${ordinal}th`);
  const noun = role === 'menuitem' ? 'menu item' : (role ?? (name === null ? 'element' : ''));
  const words = [place || noun ? 'the' : '', place, name === null ? '' : `"${name}"`, noun];
  return words.filter(Boolean).join(' ') + inScope(within);
}

export function describePoint({ x, y }: Point): string {
  return `(${Math.round(x)}, ${Math.round(y)})`;
}

function describeAim({ target, point }: { target?: Target; point?: Point }, preposition = ''): string {
  if (target) return `${preposition} ${describeTarget(target)}`;
  return point ? ` at ${describePoint(point)}` : '';
}

export function describeAction(action: Action): string {
  switch (action.kind) {
    case 'open':
      return `Open ${action.url}`;
    case 'reload':
      return 'Reload the page';
    case 'back':
    case 'forward':
      return `Go ${action.kind}`;
    case 'click': {
      const button = action.button === 'left' ? '' : ` with the ${action.button} button`;
      const held = action.modifiers?.length ? ` holding ${action.modifiers.join('+')}` : '';
      return `${CLICKS[action.count - 1] ?? 'Click'}${describeAim(action)}${button}${held}`;
    }
    case 'hover':
      return `Hover${describeAim(action, ' over')}`;
    case 'drag':
      return `Drag${describeAim(action)} and drop${describeAim(action.to, ' on')}`;
    case 'mouseDown':
      return 'Press the mouse button';
    case 'mouseUp':
      return 'Release the mouse button';
    case 'type':
      return `Type "${action.text}"${describeAim(action, ' into')}`;
    case 'clear':
      return `Clear${describeAim(action)}`;
    case 'select':
      return `Select "${action.option}"${describeAim(action, ' from')}`;
    case 'setChecked':
      return `${action.checked ? 'Check' : 'Uncheck'}${describeAim(action)}`;
    case 'press': {
      const times = (action.repeat ?? 1) > 1 ? ` ${action.repeat} times` : '';
      return `Press ${action.keys.map((key) => (key === ' ' ? 'Space' : key)).join('+')}${times}${describeAim(action, ' in')}`;
    }
    case 'scroll':
      return `Scroll by ${action.dx} across and ${action.dy} down${describeAim(action, ' in')}`;
    case 'scrollTo':
      return action.edge
        ? `Scroll to the ${action.edge}${describeAim(action, ' of')}`
        : `Scroll${describeAim(action, ' to')}`;
    case 'wait':
      return `Wait ${action.ms / 1000} s`;
    case 'dialog':
      return `${action.accept ? 'Accept' : 'Dismiss'} the dialog${action.text ? ` with "${action.text}"` : ''}`;
    case 'upload':
      return `Upload "${action.file}"${describeAim(action, ' to')}`;
    case 'remember':
      return `Remember${describeAim(action)} as ${action.as}`;
    case 'saveSignIn':
      return `Save the sign-in as "${action.name}"`;
    case 'useSignIn':
      return `Use the sign-in "${action.name}"`;
    case 'screenshot':
      return 'Look at the screen';
    case 'zoom':
      return `Zoom in from ${describePoint(action.from)} to ${describePoint(action.to)}`;
    case 'cursorPosition':
      return 'Read where the pointer is';
  }
}

function describeClaim(check: Check): string {
  switch (check.kind) {
    case 'text':
      return `the page shows "${check.text}"${inScope(check.within)}`;
    case 'title':
    case 'url':
      return `the ${check.kind === 'url' ? 'URL' : 'title'} ${COMPARISONS[check.match]} "${check.text}"`;
    case 'value':
      return `the value of ${describeTarget(check.target)} ${COMPARISONS[check.match]} "${check.text}"`;
    case 'visible':
    case 'checked':
    case 'enabled':
    case 'focused':
      return `${describeTarget(check.target)} is ${check.kind}`;
    case 'downloaded':
      return `${check.name === null ? 'a file' : `"${check.name}"`} was downloaded`;
    case 'dialog':
      return `a dialog ${check.text === null ? 'is open' : `shows "${check.text}"`}`;
  }
}

export function describeCheck(check: Check): string {
  return `Check that ${check.negated ? 'it is not so that ' : ''}${describeClaim(check)}`;
}
