import { hash } from 'node:crypto';
import type { Check } from '../domain/devices/check.js';
import type {
  ActionOrder,
  Device,
  DeviceSession,
  Observed,
  Purpose,
  ScreenSettings,
  Screenshot,
} from '../domain/devices/device.js';
import type { ActionOutcome, CheckOutcome, Located } from '../domain/devices/outcomes.js';
import type { Target } from '../domain/devices/target.js';
import type { KnownSecret } from '../domain/secrets/known-secret.js';

const LONGEST_SIDE = 1_600;

/** A screen for someone who watches. Its size is the device's, though the picture may be smaller. */
export interface Preview {
  readonly jpeg: Uint8Array;
  readonly width: number;
  readonly height: number;
  readonly hash: string;
}

export interface LiveSession extends Omit<DeviceSession, 'glance'> {
  /** Null if the screen is still the one with the `known` hash, or cannot be shown. It may be called at any moment. */
  preview(known: string | null): Promise<Preview | null>;
}

export interface LiveDevice {
  open(screen: ScreenSettings, hidden: readonly KnownSecret[]): Promise<LiveSession>;
}

/** Keeps a glance apart from the calls of a session that knows a secret, since half of one could not be masked. */
class WatchedSession implements LiveSession {
  private isWorking = false;
  private isClosed = false;
  private glancing: Promise<Screenshot | null> | null = null;
  private latest: Screenshot | null = null;

  constructor(
    private readonly session: DeviceSession,
    private knowsSecret: boolean,
  ) {}

  locate(target: Target, purpose: Purpose, signal: AbortSignal): Promise<Observed<Located>> {
    return this.work(() => this.session.locate(target, purpose, signal));
  }

  perform(order: ActionOrder, signal: AbortSignal): Promise<Observed<ActionOutcome>> {
    this.knowsSecret ||= Boolean(order.secrets?.length || order.signIn);
    return this.work(() => this.session.perform(order, signal));
  }

  check(check: Check, signal: AbortSignal): Promise<Observed<CheckOutcome>> {
    return this.work(() => this.session.check(check, signal));
  }

  async preview(known: string | null): Promise<Preview | null> {
    if (this.isClosed) return null;
    if (!(this.isWorking && this.knowsSecret)) this.latest = (await this.glance()) ?? this.latest;
    if (!this.latest) return null;
    const { png, width, height } = this.latest;
    const pngHash = hash('sha256', png);
    if (pngHash === known) return null;
    const { default: sharp } = await import('sharp');
    const fitted = sharp(png).resize(LONGEST_SIDE, LONGEST_SIDE, { fit: 'inside', withoutEnlargement: true });
    return { jpeg: await fitted.jpeg({ quality: 70 }).toBuffer(), width, height, hash: pngHash };
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.session.close();
  }

  /** Whatever went wrong is for the run's next call to find: watching must not change how a run goes. */
  private glance(): Promise<Screenshot | null> {
    return (this.glancing ??= this.session
      .glance()
      .catch(() => null)
      .finally(() => (this.glancing = null)));
  }

  private async work<Outcome>(call: () => Promise<Observed<Outcome>>): Promise<Observed<Outcome>> {
    this.isWorking = true;
    try {
      if (this.knowsSecret) await this.glancing;
      const observed = await call();
      this.latest = observed.screenshot ?? this.latest;
      return observed;
    } finally {
      this.isWorking = false;
    }
  }
}

export function watchable(device: Device): LiveDevice {
  return { open: async (screen, hidden) => new WatchedSession(await device.open(screen, hidden), hidden.length > 0) };
}

export function whenClosed(session: LiveSession, closed: () => unknown): LiveSession {
  const close = session.close.bind(session);
  return Object.assign(session, { close: () => close().finally(closed) });
}
