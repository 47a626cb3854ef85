import * as activity from './in-page/activity.js';
import * as aim from './in-page/aim.js';
import * as childFrames from './in-page/child-frames.js';
import * as fields from './in-page/fields.js';
import * as find from './in-page/find.js';
import * as legibility from './in-page/legibility.js';
import * as matching from './in-page/matching.js';
import * as mentions from './in-page/mentions.js';
import * as names from './in-page/names.js';
import * as phrases from './in-page/phrases.js';
import * as pressGuard from './in-page/press-guard.js';
import * as reach from './in-page/reach.js';
import * as readings from './in-page/readings.js';
import * as roles from './in-page/roles.js';
import * as scopes from './in-page/scopes.js';
import * as scrolling from './in-page/scrolling.js';
import * as state from './in-page/state.js';
import * as textSearch from './in-page/text-search.js';
import * as tree from './in-page/tree.js';
import * as visibility from './in-page/visibility.js';
import * as visibleText from './in-page/visible-text.js';

// The script is the compiled source of these functions, in one scope. So a file of `in-page/` has nothing at its top
// level but types and exported functions, whose names are unique in the folder and are imported as they are.
const functions = {
  ...activity,
  ...aim,
  ...childFrames,
  ...fields,
  ...find,
  ...legibility,
  ...matching,
  ...mentions,
  ...names,
  ...phrases,
  ...pressGuard,
  ...reach,
  ...readings,
  ...roles,
  ...scopes,
  ...scrolling,
  ...state,
  ...textSearch,
  ...tree,
  ...visibility,
  ...visibleText,
};

export type PageFunctions = typeof functions;

type Callable = (...values: unknown[]) => unknown;

function install(installed: PageFunctions): void {
  const call = (name: keyof PageFunctions, values: unknown[]): unknown => {
    try {
      return (installed[name] as Callable)(...values);
    } finally {
      installed.forgetLayout();
    }
  };
  if (Symbol.for('testimony') in window) return;
  Object.defineProperty(window, Symbol.for('testimony'), { value: call });
  installed.watchChanges();
  installed.watchTimers();
  installed.guardPresses();
}

/** Runs in each document before the document's own scripts, which may go on to reuse the names of built-in classes. */
export const PAGE_SCRIPT = `(() => {
const { Element, Text, Node, Event, Map, Set, Promise, Reflect, MessageChannel, getComputedStyle } = window;
${Object.values(functions).join('\n')}
(${install.toString()})({ ${Object.keys(functions).join(', ')} });
})()`;

export const NOT_INSTALLED = 'testimony:not-installed';

/** Evaluated in the page. */
export function callInstalled([name, values]: [string, unknown[]]): unknown {
  const call = (window as unknown as Record<symbol, Callable | undefined>)[Symbol.for('testimony')];
  return call ? call(name, values) : 'testimony:not-installed';
}
