import { messageOf, Refusal } from '../../../domain/common/refusal.js';
import type { DesktopSystem } from '../../../domain/devices/outcomes.js';
import type { Size } from '../../../domain/devices/scale.js';
import type { Point } from '../../../domain/devices/target.js';
import { ActionFailed } from '../../action-failed.js';
import type { Pixels } from '../../pixels.js';

export type Button = 'left' | 'right' | 'middle';

/** `selection` is X11's second clipboard: whatever is selected, which the middle button pastes. */
export type Clipboard = 'copied' | 'selection';

export interface ForegroundWindow {
  readonly id: number;
  readonly processId: number | null;
  readonly title: string;
  /** What the system calls the program that owns it. Empty where it will not say. */
  readonly programNames: readonly string[];
}

/** What an operating system must do for a run. Its calls throw `DeviceLost` once the screen is gone. */
export interface Desktop {
  readonly system: DesktopSystem;
  /** Readies the keyboard and mouse. Until then, nothing has been sent to the screen. */
  takeControl(): Promise<void>;
  capture(): Promise<Pixels>;
  /** The screen in the units of `moveTo` and `pointer`, which on a scaled display are not the pixels of a capture. */
  pointerRange(): Promise<Size>;
  pointer(): Promise<Point>;
  moveTo(point: Point): Promise<void>;
  setButton(button: Button, down: boolean): Promise<void>;
  click(button: Button, count: number): Promise<void>;
  /** Notches of the wheel, to the right and down. */
  turnWheel(across: number, down: number): Promise<void>;
  /** `key` is a `KeyboardEvent.key` value. */
  setKey(key: string, down: boolean): Promise<void>;
  /** Types exactly, whatever the layout. `mayGoOn` is awaited before each character, and stops the typing by throwing. */
  type(text: string, mayGoOn: () => Promise<void> | void, isSecret: boolean): Promise<void>;
  /** Waits until the foreground program has taken in all input so far, where it can be asked. False if it has not in time. */
  catchUp(): Promise<boolean>;
  foreground(): Promise<ForegroundWindow | null>;
  /** A window's top left corner, in the pixels of a capture. */
  placeOf(window: ForegroundWindow): Promise<Point | 'hidden' | 'closed'>;
  /** Null where it holds something that could not be read. */
  readClipboard(clipboard: Clipboard): Promise<string | null>;
  clearClipboard(clipboard: Clipboard): Promise<void>;
  close(): Promise<void>;
}

export function noSuchKey(key: string): ActionFailed {
  return new ActionFailed('unsupported', `This desktop has no key called "${key}".`);
}

/** Loads an optional dependency. Its name is not a literal, so that Testimony builds and starts without it. */
export async function optionalLibrary<Library>(name: string): Promise<Library> {
  try {
    return ((await import(name)) as { default: Library }).default;
  } catch (error) {
    const [cause] = messageOf(error).split('\n');
    throw new Refusal(
      'NOT_SET_UP',
      `The desktop needs the optional package ${name}, which did not load (${cause}). Install it with: npm install --include=optional`,
    );
  }
}
