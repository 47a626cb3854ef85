import { Refusal } from '../../../domain/common/refusal.js';
import type { Size } from '../../../domain/devices/scale.js';
import type { Point } from '../../../domain/devices/target.js';
import type { Pixels } from '../../pixels.js';
import type { Button, Clipboard, Desktop, ForegroundWindow } from './desktop.js';
import { FAKE, X11Connection } from './x11-connection.js';
import { X11Keyboard } from './x11-keyboard.js';
import { X11Windows } from './x11-windows.js';

const BUTTONS = { left: 1, middle: 2, right: 3 };
/** A notch of the wheel is a click of one of these. */
const WHEEL = { up: 4, down: 5, left: 6, right: 7 };
const SELECTIONS = { copied: 'CLIPBOARD', selection: 'PRIMARY' };
const WHOLE_PIXELS = 2;
const ALL_PLANES = 0xffffffff;
const CLIPBOARD_MS = 2000;

export class X11Desktop implements Desktop {
  readonly system = 'linux';
  private readonly windows: X11Windows;
  private readonly keyboard: X11Keyboard;
  private readonly inbox: number;

  private constructor(private readonly x: X11Connection) {
    this.windows = new X11Windows(x);
    this.keyboard = new X11Keyboard(x, () => this.windows.catchUp());
    this.inbox = x.newWindow();
  }

  static async open(display: string): Promise<X11Desktop> {
    return new X11Desktop(await X11Connection.open(display));
  }

  async takeControl(): Promise<void> {
    // The server frees a selection when its owner dies, so this lock cannot be left behind.
    const lock = await this.x.atom('_TESTIMONY_IN_CONTROL');
    this.x.tell('GrabServer', []);
    const owner = await this.x.ask<number>('GetSelectionOwner', [lock]);
    if (!owner) this.x.tell('SetSelectionOwner', [this.inbox, lock, 0]);
    this.x.tell('UngrabServer', []);
    if (owner)
      throw new Refusal('CONFLICT', `Another run is using the display ${this.x.display}. Wait for it, or use another.`);
    await this.keyboard.start();
    for (const button of Object.values(BUTTONS)) await this.x.fake(FAKE.buttonUp, button);
  }

  async capture(): Promise<Pixels> {
    const { width, height } = await this.pointerRange();
    const { data } = await this.x.ask<{ data: Buffer }>('GetImage', [
      WHOLE_PIXELS,
      this.x.root,
      0,
      0,
      width,
      height,
      ALL_PLANES,
    ]);
    // Blue, green, red and a spare byte are reversed, and the spare one is then moved to the end again.
    data.swap32().copyWithin(0, 1);
    return { data, width, height };
  }

  pointerRange(): Promise<Size> {
    return this.x.ask('GetGeometry', [this.x.root]);
  }

  async pointer(): Promise<Point> {
    const { rootX, rootY } = await this.x.ask<{ rootX: number; rootY: number }>('QueryPointer', [this.x.root]);
    return { x: rootX, y: rootY };
  }

  moveTo({ x, y }: Point): Promise<void> {
    return this.x.fake(FAKE.motion, 0, x, y);
  }

  setButton(button: Button, down: boolean): Promise<void> {
    return this.x.fake(down ? FAKE.buttonDown : FAKE.buttonUp, BUTTONS[button]);
  }

  click(button: Button, count: number): Promise<void> {
    return this.clickNumber(BUTTONS[button], count);
  }

  async turnWheel(across: number, down: number): Promise<void> {
    await this.clickNumber(down < 0 ? WHEEL.up : WHEEL.down, Math.abs(down));
    await this.clickNumber(across < 0 ? WHEEL.left : WHEEL.right, Math.abs(across));
  }

  setKey(key: string, down: boolean): Promise<void> {
    return this.keyboard.setKey(key, down);
  }

  type(text: string, mayGoOn: () => Promise<void> | void): Promise<void> {
    return this.keyboard.type(text, mayGoOn);
  }

  catchUp(): Promise<boolean> {
    return this.windows.catchUp();
  }

  foreground(): Promise<ForegroundWindow | null> {
    return this.windows.foreground();
  }

  placeOf(window: ForegroundWindow): Promise<Point | 'hidden' | 'closed'> {
    return this.windows.placeOf(window.id);
  }

  async readClipboard(clipboard: Clipboard): Promise<string | null> {
    const { x, inbox } = this;
    const [selection, text] = await Promise.all([x.atom(SELECTIONS[clipboard]), x.atom('UTF8_STRING')]);
    const answered = x.nextEvent(
      (event) => event.name === 'SelectionNotify' && event.selection === selection,
      CLIPBOARD_MS,
    );
    x.tell('ConvertSelection', [inbox, selection, text, text, 0]);
    const answer = await answered;
    if (!answer) return null;
    if (!answer.property) return '';
    const { type, data } = await x.property(inbox, 'UTF8_STRING');
    return type === text ? data.toString() : null;
  }

  async clearClipboard(clipboard: Clipboard): Promise<void> {
    await this.x.ask('SetSelectionOwner', [0, await this.x.atom(SELECTIONS[clipboard]), 0]);
  }

  async close(): Promise<void> {
    // Waited for, so that the lock is free before the next session asks.
    await this.x.ask('DestroyWindow', [this.inbox]).catch(() => null);
    this.x.close();
  }

  /** Sent at once, since a pause between the clicks of a double click would part them. */
  private async clickNumber(button: number, count: number): Promise<void> {
    const clicks = Array.from({ length: count }, () => [FAKE.buttonDown, FAKE.buttonUp]).flat();
    await Promise.all(clicks.map((type) => this.x.fake(type, button)));
  }
}
