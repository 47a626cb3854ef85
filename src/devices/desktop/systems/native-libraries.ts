import { optionalLibrary } from './desktop.js';

type Toggle = 'down' | 'up';

/** What is used of `robotjs`. */
export interface Robot {
  setKeyboardDelay(ms: number): void;
  setMouseDelay(ms: number): void;
  updateScreenMetrics(): void;
  getScreenSize(): { width: number; height: number };
  getMousePos(): { x: number; y: number };
  moveMouse(x: number, y: number): void;
  dragMouse(x: number, y: number): void;
  mouseToggle(toggle: Toggle, button: string): void;
  scrollMouse(x: number, y: number): void;
  keyToggle(key: string, toggle: Toggle, modifiers: string[]): void;
  unicodeTap(codeUnit: number): void;
  getAccessibilityPermission(): boolean | null;
  getScreenCapturePermission(): boolean | null;
}

export interface NativeMonitor {
  isPrimary(): boolean;
  width(): number;
  captureImage(): Promise<{ width: number; height: number; toRaw(copy: boolean): Promise<Buffer> }>;
}

export interface NativeWindow {
  id(): number;
  pid(): number;
  title(): string;
  x(): number;
  y(): number;
  isFocused(): boolean;
  isMinimized(): boolean;
}

export interface NativeLibraries {
  readonly robot: Robot;
  /** `node-screenshots`. It lists windows from the front to the back. */
  readonly screens: { Monitor: { all(): NativeMonitor[] }; Window: { all(): NativeWindow[] } };
  /** `clipboardy`. */
  readonly clipboard: { read(): Promise<string>; write(text: string): Promise<void> };
}

export async function loadNativeLibraries(): Promise<NativeLibraries> {
  return {
    robot: await optionalLibrary('robotjs'),
    screens: await optionalLibrary('node-screenshots'),
    clipboard: await optionalLibrary('clipboardy'),
  };
}
