import type { ActionOrder } from '../../domain/devices/device.js';
import type { Point } from '../../domain/devices/target.js';
import { ActionFailed } from '../action-failed.js';
import { unreachableMessage } from './addresses.js';
import { guardClipboard } from './clipboard-guard.js';
import { answerBy } from './dialog-buttons.js';
import { FormActions } from './form-actions.js';
import { chooseAt } from './frames.js';
import { pressKeys } from './keyboard.js';
import { spotOf } from './locating.js';
import { answerDialog, goThroughHistory, open, reload } from './navigation-actions.js';
import type { PageLink } from './page-link.js';
import { type ActionOf, PLAIN_CLICK, type Pointer } from './pointer-actions.js';
import type { SecretTyping } from './secret-typing.js';
import { awaitReaction, awaitRest, awaitStillness } from './settling.js';
import { saveSignIn, useSignIn } from './sign-ins.js';

/** These leave the page as it is, so a check after them still waits for the action before. */
const PASSIVE = new Set(['wait', 'remember', 'screenshot', 'zoom', 'cursorPosition', 'saveSignIn']);

export interface Effect {
  readonly point?: Point;
  readonly value?: string;
  readonly signIn?: string;
  readonly unsettled?: true;
}

async function scrollTo(link: PageLink, { target, point, edge }: ActionOf<'scrollTo'>): Promise<Point | undefined> {
  const spot = target && (await spotOf(link, target, 'scrollTo'));
  const frame = spot?.frame ?? (point ? await chooseAt(link, point) : link.page.mainFrame());
  if (edge) await link.ask(frame, 'scrollToEdge', edge, Boolean(spot ?? point));
  await link.unlessInterrupted(link.ask(link.page.mainFrame(), 'awaitScrollEnd'));
  return spot?.point;
}

async function press(
  link: PageLink,
  pointer: Pointer,
  secrets: SecretTyping,
  action: ActionOf<'press'>,
): Promise<Point | undefined> {
  const point = action.target && (await new FormActions(link, pointer, secrets).focus(action.target));
  if (!action.target && action.point) await pointer.clickAt(link, action.point, PLAIN_CLICK);
  await guardClipboard(link, secrets.keeper, action);
  for (let pressed = 0; pressed < (action.repeat ?? 1); pressed++) await pressKeys(link, action.keys, action.holdMs);
  return point;
}

async function act(
  link: PageLink,
  pointer: Pointer,
  secrets: SecretTyping,
  { action, file, signIn }: ActionOrder,
): Promise<Effect | void> {
  const forms = new FormActions(link, pointer, secrets);
  // A key is judged once the focus is where it will land.
  if (action.kind !== 'press') await guardClipboard(link, secrets.keeper, action);
  switch (action.kind) {
    case 'open':
      return open(link, action.url);
    case 'reload':
      return reload(link);
    case 'back':
    case 'forward':
      return goThroughHistory(link, action.kind);
    case 'dialog':
      return answerDialog(link, action);
    case 'click': {
      const answer = action.target && !action.point && answerBy(action.target, link.tabs.dialogs[0]);
      return answer ? answerDialog(link, { kind: 'dialog', ...answer }) : { point: await forms.click(action, action) };
    }
    case 'hover':
      return { point: await pointer.hoverHolding(link, action) };
    case 'drag':
      return { point: await pointer.drag(link, action) };
    case 'mouseDown':
      return link.send(() => link.page.mouse.down());
    case 'mouseUp':
      return link.send(() => link.page.mouse.up());
    case 'scroll':
      return { point: await pointer.scroll(link, action) };
    case 'scrollTo':
      return { point: await scrollTo(link, action) };
    case 'type':
      return { point: await forms.type(action, action.target !== undefined) };
    case 'clear':
      return { point: await forms.type({ ...action, text: '' }, true) };
    case 'select':
      return { point: await forms.select(action) };
    case 'setChecked':
      return { point: await forms.setChecked(action) };
    case 'upload':
      return { point: await forms.upload(action, file) };
    case 'press':
      return { point: await press(link, pointer, secrets, action) };
    case 'remember':
      return { value: await forms.remember(action) };
    case 'saveSignIn':
      return { signIn: await saveSignIn(link, secrets.keeper, signIn!) };
    case 'useSignIn':
      return useSignIn(link, secrets.keeper, signIn!);
    case 'wait':
      return link.pause(action.ms);
    case 'cursorPosition':
      return { value: `${pointer.position.x},${pointer.position.y}` };
    case 'screenshot':
      return awaitRest(link);
    case 'zoom':
      return;
  }
}

/** Carries out an action and waits for the page to react. Throws `ActionFailed` or `Blocked` where it did not complete. */
export async function perform(
  link: PageLink,
  pointer: Pointer,
  secrets: SecretTyping,
  order: ActionOrder,
): Promise<Effect> {
  const { tabs } = link;
  const { traffic } = tabs;
  link.assertRunning();
  if (PASSIVE.has(order.action.kind)) return (await act(link, pointer, secrets, order)) ?? {};
  traffic.actedAt = performance.now();
  tabs.refused = null;
  const effect = (await act(link, pointer, secrets, order)) ?? {};
  if (!(await awaitReaction(link))) {
    tabs.stopLoading();
    throw new ActionFailed('unreachable', 'The next page did not answer in time.');
  }
  if (order.still) await awaitStillness(link);
  if (tabs.refused) throw new ActionFailed('unsupported', tabs.refused);
  const { failure } = traffic;
  if (failure && failure.at >= traffic.actedAt) {
    throw new ActionFailed('unreachable', unreachableMessage(failure.url, failure.code));
  }
  const status = tabs.page && traffic.loadedAt >= traffic.actedAt ? traffic.statuses.get(tabs.page) : undefined;
  if (status !== undefined && status >= 400) tabs.note(`The page came with the HTTP status ${status}.`);
  return effect;
}
