import { setTimeout as sleep } from 'node:timers/promises';
import { ActionFailed } from '../../action-failed.js';
import { noSuchKey } from './desktop.js';
import type { NativeLibraries } from './native-libraries.js';

/** The library's names, where they are not the `KeyboardEvent.key` value in lower case. */
const KEY_NAMES = new Map([
  ['Meta', 'command'],
  [' ', 'space'],
  ['\n', 'enter'],
  ['\t', 'tab'],
  ['ArrowUp', 'up'],
  ['ArrowDown', 'down'],
  ['ArrowLeft', 'left'],
  ['ArrowRight', 'right'],
  ['ContextMenu', 'menu'],
  ['NumLock', 'numpad_lock'],
]);
const MODIFIERS = ['Control', 'Shift', 'Alt', 'Meta'];
/** The library presses a sign's key without the Shift that the sign needs. */
const SHIFTED_SIGNS = '~!@#$%^&*()_+{}|:"<>?';
const THEIR_KEYS = "`1234567890-=[]\\;',./";
const BEYOND_16_BITS = /[\u{10000}-\u{10ffff}]/u;
const PASTE_MS = 300;

const nameOf = (key: string): string => KEY_NAMES.get(key) ?? key.toLowerCase();

/** Windows and macOS take characters as they are, so typing depends on no layout. */
export class NativeKeyboard {
  private readonly held = new Set<string>();

  constructor(
    private readonly libraries: NativeLibraries,
    private readonly isMac: boolean,
  ) {}

  get modifiers(): string[] {
    return MODIFIERS.filter((modifier) => this.held.has(modifier));
  }

  async setKey(key: string, down: boolean): Promise<void> {
    if (this.held.size === 0 && /^[^\p{Cc}a-z\d ]$/u.test(key))
      return down ? this.type(key, () => {}, false) : undefined;
    if (!down && !this.held.delete(key)) return;
    const sign = key.length === 1 ? SHIFTED_SIGNS.indexOf(key) : -1;
    // macOS reads the modifiers from each key's own event. Windows remembers which are down.
    const modifiers = [
      ...(this.isMac && !MODIFIERS.includes(key) ? this.modifiers : []),
      ...(sign >= 0 ? ['Shift'] : []),
    ];
    try {
      this.libraries.robot.keyToggle(
        sign >= 0 ? THEIR_KEYS[sign]! : nameOf(key),
        down ? 'down' : 'up',
        modifiers.map(nameOf),
      );
    } catch {
      throw noSuchKey(key);
    }
    if (down) this.held.add(key);
  }

  async type(text: string, mayGoOn: () => Promise<void> | void, isSecret: boolean): Promise<void> {
    const { robot } = this.libraries;
    if (this.isMac && isSecret && BEYOND_16_BITS.test(text)) {
      throw new ActionFailed(
        'unsupported',
        'On macOS a secret cannot hold emoji or rare scripts: they would have to be pasted.',
      );
    }
    for (const character of text) {
      await mayGoOn();
      if (KEY_NAMES.has(character) && character !== ' ') await this.chord([character]);
      else if (this.isMac && BEYOND_16_BITS.test(character)) await this.paste(character);
      else for (const half of character.split('')) robot.unicodeTap(half.charCodeAt(0));
      // Lets a stop be heard, and a slow program keep up.
      await sleep(1);
    }
  }

  private async chord(keys: readonly string[]): Promise<void> {
    for (const key of keys) await this.setKey(key, true);
    for (const key of keys.toReversed()) await this.setKey(key, false);
  }

  /** On macOS the library cuts a character to 16 bits. */
  private async paste(character: string): Promise<void> {
    const { clipboard } = this.libraries;
    const before = await clipboard.read();
    await clipboard.write(character);
    await this.chord(['Meta', 'v']);
    await sleep(PASTE_MS);
    await clipboard.write(before);
  }
}
