import { execFile } from 'node:child_process';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { messageOf, Refusal } from '../../../domain/common/refusal.js';
import { DeviceLost } from '../../../domain/devices/device.js';
import type { Size } from '../../../domain/devices/scale.js';
import type { Point } from '../../../domain/devices/target.js';
import type { Pixels } from '../../pixels.js';
import type { Button, Clipboard, Desktop, ForegroundWindow } from './desktop.js';
import { NativeKeyboard } from './native-keyboard.js';
import type { NativeLibraries } from './native-libraries.js';

/** Gives what a program prints. */
export type RunProgram = (program: string, args: string[]) => Promise<string>;

const runProgram: RunProgram = async (program, args) =>
  (await promisify(execFile)(program, args, { timeout: 10_000, windowsHide: true })).stdout;

/** A click goes to where the system says that the pointer is, and a move takes a moment to get there. */
const MOVE_MS = 20;
/** Windows counts 120 for a notch of the wheel, and macOS counts pixels. */
const NOTCH = { windows: 120, macos: 100 };
/** Core Graphics' numbers: the event of a button going down (up is the next), and the button. */
const MAC_BUTTONS = { left: [1, 0], right: [3, 1], middle: [25, 2] };
const MAC_FLAGS: Record<string, number> = { Shift: 0x20000, Control: 0x40000, Alt: 0x80000, Meta: 0x100000 };
/** On macOS a click must itself say which of a series it is and which keys are held, and the library's cannot. */
const MAC_CLICK = `ObjC.import('CoreGraphics');
function run(values) {
  const [x, y, type, button, count, flags] = values.map(Number);
  for (let click = 1; click <= count; click++) for (const up of [0, 1]) {
    const event = $.CGEventCreateMouseEvent(null, type + up, { x, y }, button);
    $.CGEventSetIntegerValueField(event, 1, click);
    $.CGEventSetFlags(event, flags);
    $.CGEventPost(0, event);
    delay(0.01);
  }
}`;

function isRunning(processId: number): boolean {
  try {
    // Signal 0 only asks.
    return process.kill(processId, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** The main display of Windows or macOS. */
export class NativeDesktop implements Desktop {
  private readonly keyboard: NativeKeyboard;
  private isDragging = false;
  /** Pixels of a capture for each unit in which windows are placed. */
  private scale = 1;
  private owner: { key: string; names: Promise<string[]> } | null = null;

  constructor(
    readonly system: 'windows' | 'macos',
    private readonly libraries: NativeLibraries,
    private readonly run = runProgram,
  ) {
    const { robot } = libraries;
    // Without these, macOS drops input and captures an empty desktop, and says nothing.
    if (robot.getAccessibilityPermission() === false || robot.getScreenCapturePermission() === false) {
      throw new Refusal(
        'NOT_SET_UP',
        'macOS does not let this program use the screen. In System Settings, under Privacy & Security, allow it Accessibility and Screen Recording.',
      );
    }
    this.keyboard = new NativeKeyboard(libraries, system === 'macos');
  }

  takeControl(): Promise<void> {
    // The library's delays would block the whole process.
    this.libraries.robot.setKeyboardDelay(0);
    return Promise.resolve(this.libraries.robot.setMouseDelay(0));
  }

  async capture(): Promise<Pixels> {
    try {
      const monitors = this.libraries.screens.Monitor.all();
      const monitor = monitors.find((one) => one.isPrimary()) ?? monitors[0];
      if (!monitor) throw new Error('there is no display');
      const image = await monitor.captureImage();
      this.scale = image.width / monitor.width();
      return { data: await image.toRaw(true), width: image.width, height: image.height };
    } catch (error) {
      throw new DeviceLost(
        `The screen cannot be captured (${messageOf(error)}). It may be locked, or nobody is logged on.`,
      );
    }
  }

  pointerRange(): Promise<Size> {
    this.libraries.robot.updateScreenMetrics();
    return Promise.resolve(this.libraries.robot.getScreenSize());
  }

  pointer(): Promise<Point> {
    return Promise.resolve(this.libraries.robot.getMousePos());
  }

  async moveTo({ x, y }: Point): Promise<void> {
    this.libraries.robot[this.isDragging ? 'dragMouse' : 'moveMouse'](x, y);
    await sleep(MOVE_MS);
  }

  setButton(button: Button, down: boolean): Promise<void> {
    this.isDragging = down;
    return Promise.resolve(this.libraries.robot.mouseToggle(down ? 'down' : 'up', button));
  }

  async click(button: Button, count: number): Promise<void> {
    const flags = this.keyboard.modifiers.reduce((sum, modifier) => sum + MAC_FLAGS[modifier]!, 0);
    if (this.system === 'macos' && (count > 1 || flags > 0)) {
      const { x, y } = await this.pointer();
      const values = [x, y, ...MAC_BUTTONS[button], count, flags].map(String);
      await this.run('osascript', ['-l', 'JavaScript', '-e', MAC_CLICK, ...values]);
      return;
    }
    for (let clicks = 0; clicks < count; clicks += 1)
      for (const down of [true, false]) await this.setButton(button, down);
  }

  /** The library counts to the left and up. */
  turnWheel(across: number, down: number): Promise<void> {
    return Promise.resolve(this.libraries.robot.scrollMouse(-across * NOTCH[this.system], -down * NOTCH[this.system]));
  }

  setKey(key: string, down: boolean): Promise<void> {
    return this.keyboard.setKey(key, down);
  }

  type(text: string, mayGoOn: () => Promise<void> | void, isSecret: boolean): Promise<void> {
    return this.keyboard.type(text, mayGoOn, isSecret);
  }

  catchUp(): Promise<boolean> {
    return Promise.resolve(true);
  }

  async foreground(): Promise<ForegroundWindow | null> {
    try {
      const window = this.libraries.screens.Window.all().find((one) => one.isFocused());
      if (!window) return null;
      const key = `${window.id()} ${window.pid()}`;
      if (this.owner?.key !== key) this.owner = { key, names: this.programNamesOf(window.pid()) };
      return { id: window.id(), processId: window.pid(), title: window.title(), programNames: await this.owner.names };
    } catch {
      // It closed while it was being asked about.
      return null;
    }
  }

  placeOf({ id, processId }: ForegroundWindow): Promise<Point | 'hidden' | 'closed'> {
    const window = this.libraries.screens.Window.all().find((one) => one.id() === id);
    // One on another workspace is not listed either, so only the end of its program shows that it is closed.
    if (!window) return Promise.resolve(isRunning(processId!) ? 'hidden' : 'closed');
    const corner = { x: Math.round(window.x() * this.scale), y: Math.round(window.y() * this.scale) };
    return Promise.resolve(window.isMinimized() ? 'hidden' : corner);
  }

  async readClipboard(clipboard: Clipboard): Promise<string | null> {
    return clipboard === 'copied' ? this.libraries.clipboard.read().catch(() => null) : '';
  }

  /** A space, since PowerShell takes no empty text. */
  clearClipboard(): Promise<void> {
    return this.libraries.clipboard.write(' ');
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  /** The name of the program's file, not the description that the program gives of itself. */
  private async programNamesOf(pid: number): Promise<string[]> {
    const listed = await (
      this.system === 'windows'
        ? this.run('tasklist', ['/FI', `PID eq ${pid}`, '/FO', 'CSV', '/NH']).then(
            (row) => /^"([^"]+)"/m.exec(row)?.[1],
          )
        : this.run('ps', ['-o', 'comm=', '-p', String(pid)]).then((path) => basename(path.trim()))
    ).catch(() => undefined);
    return listed ? [listed] : [];
  }
}
