import { messageOf } from '../../domain/common/refusal.js';
import { ActionFailed } from '../action-failed.js';
import type { PageLink } from './page-link.js';

/** Of a longer text only the end is typed key by key; the rest goes in as a paste would. */
export const KEYED_CHARACTERS = 200;

export type Pace = 'steady' | 'burst';

function physicalKey(character: string): { code?: string; windowsVirtualKeyCode?: number; modifiers?: number } {
  const windowsVirtualKeyCode = character.toUpperCase().charCodeAt(0);
  if (character === ' ') return { code: 'Space', windowsVirtualKeyCode };
  if (/^\d$/.test(character)) return { code: `Digit${character}`, windowsVirtualKeyCode };
  if (!/^[a-z]$/i.test(character)) return {};
  return { code: `Key${character.toUpperCase()}`, windowsVirtualKeyCode, modifiers: /[A-Z]/.test(character) ? 8 : 0 };
}

/**
 * Types at the caret, with a key event for each character of any script. Line breaks and tabs go in as text.
 * A `burst` does not wait between keys, which a page that moves the caret or the focus by timer cannot keep up with.
 */
export async function typeText(link: PageLink, text: string, pace: Pace = 'steady'): Promise<void> {
  const cdp = await link.bounded(() => link.tabs.current.cdp);
  const characters = [...text.replace(/\r\n?/g, '\n')];
  const pasted = characters.splice(0, characters.length - KEYED_CHARACTERS).join('');
  if (pasted !== '') await link.send(() => cdp.send('Input.insertText', { text: pasted }));
  const strike = (character: string): Promise<unknown> => {
    if (/\p{Cc}/u.test(character)) return cdp.send('Input.insertText', { text: character });
    const key = { key: character, ...physicalKey(character) };
    return Promise.all([
      cdp.send('Input.dispatchKeyEvent', { type: 'keyDown', text: character, ...key }),
      cdp.send('Input.dispatchKeyEvent', { type: 'keyUp', ...key }),
    ]);
  };
  // The last key always goes alone, so that a dialog which cut the burst short is not taken for the end of the typing.
  const burst = pace === 'burst' ? characters.splice(0, characters.length - 1) : [];
  if (burst.length > 0) await link.send(() => Promise.all(burst.map(strike)));
  for (const character of characters) await link.send(() => strike(character));
}

/** Holds keys down while `act` runs, and lets them go whatever comes of it. */
export async function holding(
  link: PageLink,
  keys: readonly string[] | undefined,
  act: () => Promise<unknown>,
): Promise<void> {
  const { keyboard } = link.page;
  const held: string[] = [];
  try {
    for (const key of keys ?? []) {
      held.unshift(key);
      await link
        .send(() => keyboard.down(key))
        .catch((error: unknown) => {
          if (!messageOf(error).includes('Unknown key')) throw error;
          throw new ActionFailed('unsupported', `There is no key called "${key}".`);
        });
    }
    await act();
  } finally {
    // Sent at once, and awaited only as far as the page allows: a dialog would hold the answers back.
    const released = Promise.allSettled(held.map((key) => keyboard.up(key)));
    if (held.length > 0 && !link.hung) await link.unlessInterrupted(link.bounded(() => released));
  }
}

export async function pressKeys(link: PageLink, keys: readonly string[], holdMs = 0): Promise<void> {
  const [only = ''] = keys;
  if (keys.length === 1 && /^[^ -~]$/u.test(only)) return typeText(link, only);
  const shifted = keys.includes('Shift') && !keys.some((key) => /Control|Meta|Alt/.test(key));
  const spelled = keys.map((key) => (shifted && /^[a-z]$/.test(key) ? key.toUpperCase() : key));
  await holding(link, spelled, async () => holdMs > 0 && link.pause(holdMs));
}
