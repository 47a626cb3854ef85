import { isDeepStrictEqual } from 'node:util';
import { watchable, whenClosed } from '../devices/live-session.js';
import { messageOf, Refusal } from '../domain/common/refusal.js';
import type { Device, DeviceKind, ScreenSettings } from '../domain/devices/device.js';
import type { WorkerProfile } from '../domain/devices/worker-profile.js';
import { LONGEST_MESSAGE, type Standing } from './protocol.js';
import type { OpenSession } from './session-host.js';

const TRIAL_SCREEN: ScreenSettings = { width: 320, height: 240, locale: 'en-US', waitMs: 5_000 };

async function captureOnce(device: Device): Promise<null> {
  const session = await device.open(TRIAL_SCREEN);
  if (!(await session.glance().finally(() => session.close()))) throw new Error('The screen cannot be captured.');
  return null;
}

/** The devices that a worker lends out, and whether each can capture its screen. */
export class OfferedDevices {
  onChange: (before: Standing) => void = () => undefined;
  private readonly problems = new Map<DeviceKind, string | null>();
  private readonly trials = new Map<DeviceKind, Promise<void>>();
  private isDesktopTaken = false;

  constructor(
    private readonly devices: Readonly<Record<DeviceKind, Device>>,
    private profile: WorkerProfile,
  ) {}

  get standing(): Standing {
    return { profile: this.profile, problem: [...this.problems.values()].find(Boolean) ?? null };
  }

  /** A desktop can be locked at any time. A browser that has worked is tried again only after it fails to open. */
  async examine(): Promise<void> {
    const isDue = (kind: DeviceKind): boolean =>
      kind === 'desktop' ? !this.isDesktopTaken : this.problems.get(kind) !== null;
    await Promise.all(this.profile.devices.filter(isDue).map((kind) => this.try(kind)));
  }

  readonly open: OpenSession = async ({ device: kind, screen, hidden }) => {
    if (!this.profile.devices.includes(kind))
      throw new Refusal('FORBIDDEN', `The worker was not started to offer its ${kind}.`);
    const release = kind === 'desktop' ? this.takeDesktop() : () => undefined;
    try {
      await this.trials.get(kind);
      return whenClosed(await watchable(this.devices[kind]).open(screen, hidden), release);
    } catch (error) {
      // Before the answer, so that the runs in line behind this one wait for the device instead of failing on it.
      await this.try(kind).finally(release);
      throw error;
    }
  };

  async close(): Promise<void> {
    await Promise.all(this.trials.values());
    await Promise.all(Object.values(this.devices).map((device) => device.close()));
  }

  private takeDesktop(): () => void {
    if (this.isDesktopTaken) throw new Refusal('CONFLICT', "The worker's desktop already has a run.");
    this.isDesktopTaken = true;
    return () => void (this.isDesktopTaken = false);
  }

  private try(kind: DeviceKind): Promise<void> {
    const trial = this.trials.get(kind) ?? this.noteTrial(kind).finally(() => this.trials.delete(kind));
    this.trials.set(kind, trial);
    return trial;
  }

  private async noteTrial(kind: DeviceKind): Promise<void> {
    const device = this.devices[kind];
    const { screen, problem } = await (device.measure?.() ?? captureOnce(device)).then(
      (size) => ({ screen: size, problem: null }),
      (error: unknown) => ({ screen: null, problem: messageOf(error).split('\n')[0] || `The ${kind} failed.` }),
    );
    const before = this.standing;
    this.profile = { ...this.profile, screen: screen ?? this.profile.screen };
    this.problems.set(kind, problem?.slice(0, LONGEST_MESSAGE) ?? null);
    if (!isDeepStrictEqual(before, this.standing)) this.onChange(before);
  }
}
