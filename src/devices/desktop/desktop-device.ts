import { Refusal } from '../../domain/common/refusal.js';
import { type Device, DeviceLost, type DeviceSession, type ScreenSettings } from '../../domain/devices/device.js';
import type { Size } from '../../domain/devices/scale.js';
import type { KnownSecret } from '../../domain/secrets/known-secret.js';
import { SecretKeeper } from '../secret-keeper.js';
import { DesktopSession } from './desktop-session.js';
import { SecretMarks } from './secret-marks.js';
import type { Desktop } from './systems/desktop.js';
import { openDesktop } from './systems/open-desktop.js';

/** This machine's own screen, keyboard and mouse. There is one of each, so a session waits for the one before it. */
export class DesktopDevice implements Device {
  private readonly marks = new SecretMarks();
  private free: Promise<void> = Promise.resolve();
  private session: DeviceSession | null = null;

  constructor(private readonly connect: () => Promise<Desktop> = openDesktop) {}

  /** The size of the screen, if it can be captured. It sends no input, so it may be asked at any time. */
  async measure(): Promise<Size> {
    const desktop = await this.connect();
    const { width, height } = await desktop.capture().finally(() => desktop.close());
    return { width, height };
  }

  /** The screen keeps its own size, and whatever earlier runs left on it. */
  async open(screen: ScreenSettings, hidden: readonly KnownSecret[] = []): Promise<DeviceSession> {
    const before = this.free;
    let release!: () => void;
    this.free = new Promise((resolve) => (release = resolve));
    await before;
    let desktop: Desktop | undefined;
    try {
      desktop = await this.connect();
      const first = await desktop.capture();
      await desktop.takeControl();
      await this.marks.forgetClosedWindows(desktop);
      return (this.session = new DesktopSession(desktop, first, screen, new SecretKeeper(hidden), this.marks, release));
    } catch (error) {
      release();
      await desktop?.close();
      throw error instanceof DeviceLost ? new Refusal('NOT_SET_UP', error.message) : error;
    }
  }

  async close(): Promise<void> {
    await this.session?.close();
  }
}
