import type { Action } from '../../domain/devices/action.js';
import { ActionFailed } from '../action-failed.js';
import type { SecretKeeper } from '../secret-keeper.js';
import { selectionHere } from './in-world.js';
import type { PageLink } from './page-link.js';
import { PrivateWorld, processRoots } from './private-world.js';
import { wrongOrigin } from './secret-typing.js';

function transferBy(action: Action): { takes: boolean; gives: boolean } {
  const keys = ('keys' in action ? action.keys : 'modifiers' in action ? (action.modifiers ?? []) : []).join(' ');
  const has = (...patterns: RegExp[]): boolean => patterns.every((pattern) => pattern.test(keys));
  const command = /Control|Meta/;
  const copies = has(command, /\b(Key)?[cx]\b|Insert|Numpad0/i) || has(/Shift/, /Delete|NumpadDecimal/);
  const pastes = has(command, /\b(Key)?v\b/i) || has(/Shift/, /Insert|Numpad0/);
  return {
    takes: copies || action.kind === 'drag' || action.kind === 'mouseDown',
    // On Linux the middle button pastes whatever was last selected.
    gives: pastes || (action.kind === 'click' && action.button === 'middle'),
  };
}

/** Keeps a secret from being copied, cut or dragged, and from being pasted where it could not have been typed. */
export async function guardClipboard(link: PageLink, keeper: SecretKeeper, action: Action): Promise<void> {
  const { takes, gives } = transferBy(action);
  if (keeper.isIdle || !(takes || gives)) return;
  const { origin, text, isFilled } = await link.bounded(async () =>
    (await PrivateWorld.ofFocus(await processRoots(link.tabs.current))).callOnFocus(selectionHere),
  );
  if (takes && (isFilled || keeper.onScreen.find(text).length > 0)) {
    throw new ActionFailed('unsupported', 'The selection holds a secret, which may not be copied or dragged.');
  }
  // The page's own button may have copied it. A click can land in any frame.
  const frames = action.kind === 'click' ? link.page.frames().map((frame) => URL.parse(frame.url())?.origin) : [];
  const reached = gives ? [origin, ...frames.filter((other) => other !== undefined)] : [];
  for (const [name, origins] of keeper.typed) {
    const barred = reached.find((other) => !origins.includes(other));
    if (barred === undefined) continue;
    throw new ActionFailed('unsupported', `A paste could hold a secret. ${wrongOrigin(name, origins, barred).message}`);
  }
}
