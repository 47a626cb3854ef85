import { ActionFailed } from '../../action-failed.js';
import { noSuchKey } from './desktop.js';
import { FAKE, type X11Connection } from './x11-connection.js';

/** X11's names, where they are not the `KeyboardEvent.key` value itself. */
const KEY_NAMES: Record<string, string> = {
  Control: 'Control_L',
  Shift: 'Shift_L',
  Alt: 'Alt_L',
  Meta: 'Super_L',
  Enter: 'Return',
  '\n': 'Return',
  '\t': 'Tab',
  Backspace: 'BackSpace',
  PageUp: 'Prior',
  PageDown: 'Next',
  ArrowUp: 'Up',
  ArrowDown: 'Down',
  ArrowLeft: 'Left',
  ArrowRight: 'Right',
  CapsLock: 'Caps_Lock',
  NumLock: 'Num_Lock',
  ScrollLock: 'Scroll_Lock',
  PrintScreen: 'Print',
  ContextMenu: 'Menu',
};
const UNICODE_SYMBOLS = 0x1000000;
const CORE_KEYBOARD = 0x100;
const CAPS_LOCK = 2;

/**
 * X11 sends the numbers of keys, not characters, so a character that the layout lacks is lent a key that has no use.
 * Programs learn of that, and look keys up, only when they get round to it. So the program must have caught up both
 * before a lent key is pressed and before it is taken back.
 */
export class X11Keyboard {
  private layout: number[][] = [];
  private readonly lent = new Map<number, number>();
  private readonly held = new Map<string, number[]>();

  constructor(
    private readonly x: X11Connection,
    private readonly catchUp: () => Promise<boolean>,
  ) {}

  /** Also lets go of any key that a killed process left down. */
  async start(): Promise<void> {
    const down = await this.x.ask<Buffer>('QueryKeymap');
    for (let code = 0; code < down.length * 8; code += 1) {
      if (down[code >> 3]! & (1 << (code & 7))) await this.x.fake(FAKE.keyUp, code);
    }
    await this.readLayout();
    // Faked keys come from a keyboard of their own, whose layout the server tells only once it has been used.
    const [unused] = this.unusedKeys();
    if (unused) await this.tap([unused]);
    await this.readLayout();
  }

  async setKey(key: string, down: boolean): Promise<void> {
    if (down) {
      // Shift is named with the letter where it is meant: Control+S is not Control+Shift+s.
      const isShortcut = this.held.size > 0 && /^[A-Z]$/.test(key);
      const named = isShortcut ? key.toLowerCase() : key;
      await this.lendFor([named]);
      const codes = this.keysFor(named)!;
      this.held.set(key, codes);
      for (const code of codes) await this.x.fake(FAKE.keyDown, code);
      return;
    }
    for (const code of this.held.get(key)?.toReversed() ?? []) await this.x.fake(FAKE.keyUp, code);
    this.held.delete(key);
    if (this.held.size === 0) await this.takeBack();
  }

  async type(text: string, mayGoOn: () => Promise<void> | void): Promise<void> {
    const { lockedMods, lockedGroup } = await this.x.ask<{ lockedMods: number; lockedGroup: number }>(
      'GetState',
      [CORE_KEYBOARD],
      'xkb',
    );
    // Caps Lock, or a second layout, would change what the keys mean.
    this.lock(0, 0);
    try {
      await this.readLayout();
      for (const characters = [...text]; characters.length > 0; await this.takeBack()) {
        for (const character of characters.splice(0, await this.lendFor(characters))) {
          await mayGoOn();
          await this.tap(this.keysFor(character)!);
        }
      }
    } finally {
      this.lock(lockedMods & CAPS_LOCK, lockedGroup);
      await this.takeBack();
    }
  }

  private lock(capsLock: number, group: number): void {
    this.x.tell('LatchLockState', [CORE_KEYBOARD, CAPS_LOCK, capsLock, true, group, 0, 0, false, 0], 'xkb');
  }

  private async readLayout(): Promise<void> {
    const { min_keycode: first, max_keycode: last } = this.x.setup;
    this.layout = await this.x.ask('GetKeyboardMapping', [first, last - first + 1]);
  }

  private async tap(codes: readonly number[]): Promise<void> {
    await Promise.all([
      ...codes.map((code) => this.x.fake(FAKE.keyDown, code)),
      ...codes.toReversed().map((code) => this.x.fake(FAKE.keyUp, code)),
    ]);
  }

  private symbolOf(key: string): number {
    const name = Object.hasOwn(KEY_NAMES, key) ? KEY_NAMES[key]! : key;
    if ([...name].length === 1) {
      const point = name.codePointAt(0)!;
      return point > 0xff ? UNICODE_SYMBOLS + point : point;
    }
    const symbol = this.x.keySyms[`XK_${name}`];
    if (!symbol) throw noSuchKey(key);
    return symbol.code;
  }

  /** Shift first, where the layout needs it. */
  private keysFor(key: string): number[] | null {
    const symbol = this.symbolOf(key);
    const [plain, shifted] = [0, 1].map((level) => this.layout.findIndex((symbols) => symbols[level] === symbol));
    const first = this.x.setup.min_keycode;
    if (plain! >= 0) return [first + plain!];
    if (shifted! >= 0) return [...this.keysFor('Shift')!, first + shifted!];
    return this.lent.has(symbol) ? [this.lent.get(symbol)!] : null;
  }

  /** The lowest number is left out, since some programs take it for no key. */
  private unusedKeys(): number[] {
    const first = this.x.setup.min_keycode;
    return this.layout.flatMap((symbols, index) => (index > 0 && !symbols.some(Boolean) ? [first + index] : []));
  }

  /** Gives how many of these keys, from the first, can now be pressed. */
  private async lendFor(keys: readonly string[]): Promise<number> {
    const [unused, lentBefore] = [this.unusedKeys(), this.lent.size];
    const firstWithout = keys.findIndex((key) => {
      if (this.keysFor(key)) return false;
      const [symbol, code] = [this.symbolOf(key), unused[this.lent.size]];
      if (code === undefined) return true;
      this.x.tell('ChangeKeyboardMapping', [code, 2, [symbol, symbol]]);
      this.lent.set(symbol, code);
      return false;
    });
    if (firstWithout === 0) {
      throw new ActionFailed('unsupported', 'The keyboard layout lacks a character, and has no unused key to give it.');
    }
    if (this.lent.size > lentBefore) await this.awaitProgram();
    return firstWithout < 0 ? keys.length : firstWithout;
  }

  private async takeBack(): Promise<void> {
    if (this.lent.size === 0) return;
    await this.awaitProgram().finally(() => {
      for (const code of this.lent.values()) this.x.tell('ChangeKeyboardMapping', [code, 2, [0, 0]]);
      this.lent.clear();
    });
  }

  private async awaitProgram(): Promise<void> {
    if (await this.catchUp()) return;
    throw new ActionFailed('application', 'The program stopped answering while text was typed into it.');
  }
}
