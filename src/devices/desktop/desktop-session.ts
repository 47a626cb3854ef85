import { type Action, isDeed } from '../../domain/devices/action.js';
import type { Check } from '../../domain/devices/check.js';
import { objectionOnDesktop } from '../../domain/devices/desktop-abilities.js';
import {
  type ActionOrder,
  DeviceAlreadyLost,
  DeviceLost,
  type DeviceSession,
  type Observed,
  type Screenshot,
  type ScreenSettings,
} from '../../domain/devices/device.js';
import type { ActionOutcome, ActionProblem, CheckOutcome, Located } from '../../domain/devices/outcomes.js';
import { ActionFailed } from '../action-failed.js';
import { OrderGuard } from '../order-guard.js';
import { encode, maskAreas, type Pixels } from '../pixels.js';
import type { SecretKeeper } from '../secret-keeper.js';
import { checkTitle } from './check-title.js';
import { Eyes, type Patience } from './eyes.js';
import { assertRunning, Hands, pause } from './hands.js';
import type { SecretMarks } from './secret-marks.js';
import type { Desktop } from './systems/desktop.js';
import { Typist } from './typist.js';

const REACTION: Patience = { quietMs: 150, untouchedMs: 300, longestMs: 2000 };
const REST_MS = 400;

/** On X11 these paste whatever is selected. */
function pastesSelection(action: Action): boolean {
  return action.kind === 'click'
    ? action.button === 'middle'
    : action.kind === 'press' && action.keys.includes('Insert');
}

export class DesktopSession implements DeviceSession {
  private readonly orders = new OrderGuard();
  private readonly eyes: Eyes;
  private readonly hands: Hands;
  private readonly typist: Typist;
  private readonly rest: Patience;
  private readonly closing = new AbortController();
  private underWay: Promise<unknown> = Promise.resolve();
  private closed: Promise<void> | null = null;

  constructor(
    private readonly desktop: Desktop,
    first: Pixels,
    { waitMs }: ScreenSettings,
    private readonly keeper: SecretKeeper,
    private readonly marks: SecretMarks,
    private readonly release: () => void,
  ) {
    this.eyes = new Eyes(desktop, first);
    this.hands = new Hands(desktop, () => this.eyes.latest);
    this.typist = new Typist(desktop, this.eyes, marks, keeper);
    this.rest = { quietMs: REST_MS, untouchedMs: REST_MS, longestMs: waitMs };
  }

  locate(): Promise<Observed<Located>> {
    const reason = 'On a desktop only a model can find a control by its name.';
    return this.answer(this.observed({ status: 'undecided', reason }));
  }

  perform(order: ActionOrder, signal: AbortSignal): Promise<Observed<ActionOutcome>> {
    return this.answer(this.carryOut(order, AbortSignal.any([signal, this.closing.signal])));
  }

  check(check: Check, signal: AbortSignal): Promise<Observed<CheckOutcome>> {
    const checked = checkTitle(
      this.desktop,
      this.eyes,
      check,
      this.rest,
      AbortSignal.any([signal, this.closing.signal]),
    );
    return this.answer(checked.then((outcome) => this.observed(outcome)));
  }

  async glance(): Promise<Screenshot> {
    return this.masked(await this.desktop.capture());
  }

  close(): Promise<void> {
    return (this.closed ??= this.letGo());
  }

  private async letGo(): Promise<void> {
    this.closing.abort();
    await this.underWay;
    // Each is tried, though on a screen that is gone they all fail.
    await Promise.allSettled([
      this.hands.setPressed(false),
      this.typist.endSecret(),
      this.typist.takeSecretOff('copied').then(() => this.typist.takeSecretOff('selection')),
    ]);
    await this.desktop.close().finally(this.release);
  }

  private answer<Outcome>(call: Promise<Observed<Outcome>>): Promise<Observed<Outcome>> {
    this.underWay = call.catch(() => null);
    return this.keeper.scrubbed(call);
  }

  private async carryOut(order: ActionOrder, signal: AbortSignal): Promise<Observed<ActionOutcome>> {
    const { action, secrets = [] } = order;
    for (const grant of secrets) this.keeper.hide(grant);
    await this.eyes.glance().catch((error: unknown) => {
      throw error instanceof DeviceLost ? new DeviceAlreadyLost(error.message) : error;
    });
    const refusal = this.orders.admit(order);
    if (refusal) return { outcome: { problem: refusal }, screenshot: null, url: null };

    const isInput = isDeed(action);
    const problem = await this.act(order, isInput, signal).then(
      () => null,
      (error: unknown): ActionProblem => {
        if (error instanceof ActionFailed) return { cause: error.cause, message: error.message };
        throw error;
      },
    );
    if (signal.aborted) await this.hands.setPressed(false);
    if (isInput) await this.eyes.settle(REACTION, signal);
    const unsettled = action.kind === 'screenshot' && !(await this.eyes.settle(this.rest, signal));
    if (action.kind === 'wait') await this.eyes.glance();
    const wasCopied = isInput && (await this.typist.takeSecretOff('copied'));
    const pointer = action.kind === 'cursorPosition' && (await this.hands.position());
    const injected = this.typist.takeInjected();
    return this.observed({
      problem,
      desktop: { system: this.desktop.system, scene: this.eyes.scene() },
      ...(pointer && { value: `${pointer.x},${pointer.y}` }),
      ...(wasCopied && { note: 'The clipboard was emptied, since it may have held a secret.' }),
      ...(unsettled && { unsettled, note: 'The screen may not be final: it keeps changing, or its program is busy.' }),
      ...(injected.length > 0 && { injected }),
    });
  }

  private async act({ action, secrets = [] }: ActionOrder, isInput: boolean, signal: AbortSignal): Promise<void> {
    const { hands, typist } = this;
    assertRunning(signal);
    const objection = objectionOnDesktop(action);
    if (objection) throw new ActionFailed('unsupported', objection);
    if (isInput) await typist.endSecret();
    if (pastesSelection(action)) await typist.takeSecretOff('selection');
    if ((action.kind === 'type' || action.kind === 'press') && action.point) {
      await hands.click({ point: action.point, button: 'left', count: 1 });
    }
    switch (action.kind) {
      case 'click':
        return hands.click(action);
      case 'hover':
        return hands.hover(action);
      case 'drag':
        return hands.drag(action, signal);
      case 'mouseDown':
      case 'mouseUp':
        return hands.setPressed(action.kind === 'mouseDown');
      case 'scroll':
        return hands.scroll(action);
      case 'press':
        return hands.press(action, signal);
      case 'back':
      case 'forward': {
        const way = action.kind === 'back' ? 0 : 1;
        const keys =
          this.desktop.system === 'macos' ? ['Meta', '[]'[way]!] : ['Alt', ['ArrowLeft', 'ArrowRight'][way]!];
        return hands.press({ keys }, signal);
      }
      case 'type':
        return typist.type(action.text, secrets, signal);
      case 'wait':
        return pause(action.ms, signal);
      default:
        return;
    }
  }

  private async observed<const Outcome>(outcome: Outcome): Promise<Observed<Outcome>> {
    return { outcome, screenshot: await this.masked(this.eyes.latest), url: null };
  }

  private async masked(pixels: Pixels): Promise<Screenshot> {
    return encode(pixels, maskAreas(await this.marks.boxesIn(pixels, this.desktop), pixels));
  }
}
