import type { LiveDevice, LiveSession } from '../../devices/live-session.js';
import { isRefusal, messageOf, Refusal } from '../../domain/common/refusal.js';
import type { ActionOrder, Observed } from '../../domain/devices/device.js';
import type { Frame } from '../../domain/devices/frame.js';
import type { ActionOutcome } from '../../domain/devices/outcomes.js';
import type { Effect } from '../../domain/orchestrator/next-move.js';
import type { Input, RunData } from '../../domain/runs/run-events.js';
import { needsStillScreen } from '../../engines/recorded/stillness.js';
import type { Platform } from '../platform/platform.js';
import type { RunPlace, RunSecrets } from '../secrets/run-secrets.js';

export type DeviceEffect = Extract<Effect, { effect: 'locate' | 'perform' | 'check' }>;

/** Carries out a run's effects on its device, and turns what came back into events. */
export class DeviceWork {
  private session: LiveSession | null = null;

  constructor(
    private readonly platform: Platform,
    private readonly device: LiveDevice,
    private readonly secrets: RunSecrets,
    private readonly run: RunPlace,
  ) {}

  async open(): Promise<LiveSession> {
    return (this.session ??= await this.device.open(this.run.setup.screen, await this.secrets.toHide(this.run)));
  }

  async close(): Promise<void> {
    const { session } = this;
    this.session = null;
    await session?.close();
  }

  async carryOut(effect: DeviceEffect, signal: AbortSignal): Promise<Input> {
    const session = await this.open();
    switch (effect.effect) {
      case 'locate': {
        const { step, target, purpose } = effect;
        return {
          type: 'TargetSought',
          data: { step, target, ...(await this.keep(await session.locate(target, purpose, signal))) },
        };
      }
      case 'check': {
        const { step, check } = effect;
        return { type: 'CheckMade', data: { step, check, ...(await this.keep(await session.check(check, signal))) } };
      }
      case 'perform':
        return { type: 'ActionCompleted', data: await this.perform(session, effect.request, signal) };
    }
  }

  private async perform(
    session: LiveSession,
    request: RunData<'ActionRequested'>,
    signal: AbortSignal,
  ): Promise<RunData<'ActionCompleted'>> {
    const { step, actionId, epoch, action } = request;
    const file = action.kind === 'upload' ? await this.readFile(action.file) : undefined;
    const still = needsStillScreen(this.run.setup, request);
    const began = performance.now();
    const observed = await this.withSecrets(request, signal, (granted) =>
      session.perform({ epoch, id: actionId, action, file, still, ...granted }, signal),
    );
    const durationMs = Math.round(performance.now() - began);
    return { step, actionId, durationMs, ...(await this.keep(observed)) };
  }

  /** A secret that has gone since the run began, or a sign-in that was never saved, is the action's problem. */
  private async withSecrets(
    request: RunData<'ActionRequested'>,
    signal: AbortSignal,
    perform: (granted: Pick<ActionOrder, 'secrets' | 'signIn'>) => Promise<Observed<ActionOutcome>>,
  ): Promise<Observed<ActionOutcome>> {
    try {
      const granted = await this.secrets.grant(this.run, request, signal);
      const { signIn, ...observed } = await perform(granted);
      if (signIn) await this.secrets.keepSignIn(this.run, granted.signIn!.name, signIn);
      return observed;
    } catch (error) {
      const isTestsDoing = (['NOT_FOUND', 'INVALID_INPUT', 'FORBIDDEN', 'CONFLICT'] as const).some((code) =>
        isRefusal(error, code),
      );
      if (!isTestsDoing) throw error;
      return { outcome: { problem: { cause: 'unsupported', message: messageOf(error) } }, screenshot: null, url: null };
    }
  }

  private async readFile(name: string): Promise<Uint8Array> {
    const { blob } = this.run.setup.files.find((file) => file.name === name)!;
    const content = await this.platform.blobs.get(this.run.workspace, blob);
    if (!content) throw new Refusal('NOT_FOUND', `The test's file "${name}" is no longer stored.`);
    return content;
  }

  /** The frame is durable before the event that names it. One past the limits is left out. */
  private async keep<Outcome>({
    outcome,
    screenshot,
    url,
  }: Observed<Outcome>): Promise<{ outcome: Outcome; frame: Frame | null; url: string | null }> {
    const { blobs, config } = this.platform;
    const { screenshotBytes, screenshotSide } = config.limits;
    if (
      !screenshot ||
      screenshot.png.length > screenshotBytes ||
      Math.max(screenshot.width, screenshot.height) > screenshotSide
    ) {
      return { outcome, url, frame: null };
    }
    const { png, width, height } = screenshot;
    return { outcome, url, frame: { blob: await blobs.put(this.run.workspace, png), width, height } };
  }
}
