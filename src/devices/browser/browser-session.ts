import { setTimeout as sleep } from 'node:timers/promises';
import type { Check } from '../../domain/devices/check.js';
import {
  type ActionOrder,
  DeviceAlreadyLost,
  type DeviceSession,
  type Observed,
  type Purpose,
  type ScreenSettings,
  type Screenshot,
} from '../../domain/devices/device.js';
import type { ActionOutcome, ActionProblem, CheckOutcome, Located } from '../../domain/devices/outcomes.js';
import type { Target } from '../../domain/devices/target.js';
import { ActionFailed } from '../action-failed.js';
import { OrderGuard } from '../order-guard.js';
import type { SecretKeeper } from '../secret-keeper.js';
import { isWebAddress } from './addresses.js';
import { decide } from './checking.js';
import { answerBy } from './dialog-buttons.js';
import { locate } from './locating.js';
import { captureMasked } from './masking.js';
import { Blocked, PageChanged } from './obstacles.js';
import { PageLink } from './page-link.js';
import { type Effect, perform } from './performing.js';
import { Pointer } from './pointer-actions.js';
import { SecretTyping } from './secret-typing.js';
import { describeDialog, type Tabs } from './tabs.js';

const CLOSE_MS = 5000;

function reasonOf(error: unknown): string {
  if (error instanceof Blocked) return error.message;
  throw error;
}

function problemOf(error: unknown): ActionProblem {
  if (error instanceof ActionFailed) return { cause: error.cause, message: error.message };
  if (error instanceof PageChanged)
    return { cause: 'unsupported', message: 'The page was replaced during the action.' };
  return { cause: 'unsupported', message: reasonOf(error) };
}

export class BrowserSession implements DeviceSession {
  private readonly orders = new OrderGuard();
  private readonly pointer = new Pointer();

  constructor(
    private readonly tabs: Tabs,
    private readonly screen: ScreenSettings,
    private readonly keeper: SecretKeeper,
  ) {}

  locate(target: Target, purpose: Purpose, signal: AbortSignal): Promise<Observed<Located>> {
    return this.keeper.scrubbed(this.seek(target, purpose, signal));
  }

  perform(order: ActionOrder, signal: AbortSignal): Promise<Observed<ActionOutcome>> {
    return this.keeper.scrubbed(this.carryOut(order, signal));
  }

  check(check: Check, signal: AbortSignal): Promise<Observed<CheckOutcome>> {
    return this.keeper.scrubbed(this.examine(check, signal));
  }

  glance(): Promise<Screenshot | null> {
    return captureMasked(new PageLink(this.tabs, this.screen, null), this.keeper);
  }

  /** The keyboard and mouse are the context's own, so whatever is held goes with it, as do its downloads. */
  async close(): Promise<void> {
    await Promise.race([this.tabs.context.close().catch(() => undefined), sleep(CLOSE_MS, null, { ref: false })]);
  }

  private async seek(target: Target, purpose: Purpose, signal: AbortSignal): Promise<Observed<Located>> {
    const link = new PageLink(this.tabs, this.screen, signal);
    const location = await locate(link, target, purpose).catch(
      (error: unknown) => ({ status: 'undecided', reason: reasonOf(error) }) as const,
    );
    const [dialog] = this.tabs.dialogs;
    if (purpose === 'click' && answerBy(target, dialog)) {
      const description = `button "${target.name}" of ${describeDialog(dialog!)}`;
      return { outcome: { status: 'found', point: null, description }, screenshot: null, url: this.address };
    }
    if (location.status !== 'found') return this.observed(link, location);
    const { frame, ...found } = location;
    return { outcome: found, screenshot: null, url: this.address };
  }

  private async carryOut(order: ActionOrder, signal: AbortSignal): Promise<Observed<ActionOutcome>> {
    const link = new PageLink(this.tabs, this.screen, signal);
    const { action } = order;
    if (this.tabs.lost) throw new DeviceAlreadyLost(this.tabs.lost);
    let problem = this.orders.admit(order);
    if (problem) return { outcome: { problem }, screenshot: null, url: this.address };
    const secrets = new SecretTyping(link, this.keeper, order.secrets);
    let effect: Effect = {};
    try {
      effect = await perform(link, this.pointer, secrets, order);
    } catch (error) {
      problem = problemOf(error);
    }
    const { point, value, signIn, unsettled } = effect;
    const recorded = 'target' in action && action.target ? action.point : point;
    const moved = point && (point.x !== recorded?.x || point.y !== recorded.y);
    const { screenshot, url } = await this.observed(link, null);
    const note = this.tabs.takeNotes();
    const injected = [...secrets.injected];
    const outcome = {
      problem,
      ...(value !== undefined && { value }),
      ...(moved && { point }),
      ...(note && { note }),
      ...(unsettled && { unsettled }),
      ...(injected.length > 0 && { injected }),
    };
    return { outcome, screenshot, url, ...(signIn && { signIn }) };
  }

  private async examine(check: Check, signal: AbortSignal): Promise<Observed<CheckOutcome>> {
    const link = new PageLink(this.tabs, this.screen, signal);
    const outcome = await decide(link, check).catch(
      (error: unknown) => ({ status: 'undecided', actual: reasonOf(error) }) as const,
    );
    return this.observed(link, outcome);
  }

  private get address(): string | null {
    const address = this.tabs.page?.url() ?? '';
    return isWebAddress(address) ? address : null;
  }

  private async observed<Outcome>(link: PageLink, outcome: Outcome): Promise<Observed<Outcome>> {
    // A stopped run still gets its last frame.
    const screenshot = link.hung ? null : await this.glance();
    return { outcome, screenshot, url: this.address };
  }
}
