import { basename } from 'node:path';
import type { ElementHandle, Frame } from 'playwright-core';
import type { Purpose } from '../../domain/devices/device.js';
import type { Point, Target } from '../../domain/devices/target.js';
import { secretsNamedIn } from '../../domain/wording/placeholders.js';
import { ActionFailed } from '../action-failed.js';
import { chooseAt } from './frames.js';
import type { ControlState } from './in-page/fields.js';
import { quote } from './in-page/phrases.js';
import { type Pace, pressKeys, typeText } from './keyboard.js';
import { locate, type Spot, spotOf } from './locating.js';
import { sentence } from './obstacles.js';
import type { PageLink } from './page-link.js';
import { callInstalled } from './page-script.js';
import { isPicker, pickerExample, pickerValue } from './picker-values.js';
import { type ActionOf, type Aimed, PLAIN_CLICK, type Pointer } from './pointer-actions.js';
import type { SecretTyping } from './secret-typing.js';
import { search } from './target-search.js';

/** How long a control may take to show that it has changed. */
const CHANGE_MS = 300;

interface Control {
  readonly frame: Frame;
  readonly description: string;
  readonly point?: Point;
  click(): Promise<unknown>;
}

function refusal(control: Control, words: string): ActionFailed {
  return new ActionFailed('application', sentence(`the ${control.description} ${words}`));
}

/** A mask may add punctuation, regroup digits or change letter case. It may not lose or add anything else. */
function isReformatted(typed: string, value: string): boolean {
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const marks = typed.toLowerCase().replace(/[\s()]|(?<=\w)[-/]/g, '');
  let kept = 0;
  for (const unit of value.toLowerCase().split('')) if (unit === marks[kept]) kept++;
  const sameAmount = /\d/.test(typed) && Number(typed) === Number(value.replace(/[\p{Sc},\s]/gu, '') || NaN);
  const newDecimals = /^\d+$/.test(typed) && /^\D*[\d,]*\.\d\d?$/.test(value);
  return sameAmount || (letters(typed) === letters(value) && kept === marks.length && !newDecimals);
}

/** The actions that put something into a control, each of which sees that it went in. */
export class FormActions {
  constructor(
    private readonly link: PageLink,
    private readonly pointer: Pointer,
    private readonly secrets: SecretTyping,
  ) {}

  async type(action: Aimed & { text: string }, replace: boolean): Promise<Point | undefined> {
    const { link } = this;
    if (!action.target && action.point) await this.pointer.clickAt(link, action.point, PLAIN_CLICK);
    const control = await this.control({ target: action.target }, 'type');
    const state = await (replace
      ? link.ask(control.frame, 'selectContents')
      : link.ask(control.frame, 'controlState', null));
    const isSecret = secretsNamedIn(action.text).length > 0;
    if (isSecret) await this.secrets.admit(action.text);
    else if (action.target && state.chosenOnly && action.text !== '')
      return this.select({ kind: 'select', target: action.target, option: action.text });
    else if (isPicker(state.type) && (replace || /^\d{4}-\d\d/.test(action.text))) {
      const value = pickerValue(state.type, action.text, link.screen.locale);
      if ((await link.unlessInterrupted(link.ask(control.frame, 'setPickerValue', value))) !== false)
        return control.point;
      throw refusal(
        control,
        `does not take ${quote(action.text)}; it takes a value such as ${pickerExample(state.type)}`,
      );
    }
    if (!replace) {
      // As on a keyboard, where a line break is Enter and a tab moves on.
      for (const part of action.text.split(/(\r?\n|\t)/)) {
        await (/^(\r?\n|\t)$/.test(part)
          ? pressKeys(link, [part === '\t' ? 'Tab' : 'Enter'])
          : this.enter(part, 'steady'));
      }
      return undefined;
    }
    if (!state.typed) throw refusal(control, 'does not take text');
    if (!state.focused) throw refusal(control, 'does not take the focus');
    if (/[\r\n]/.test(action.text) && !/textarea|editor/.test(state.type))
      throw refusal(control, 'holds one line only');
    const text = action.text.replace(/\r\n?/g, '\n');
    const wanted = this.secrets.fill(text).replace(/\r\n?/g, '\n');
    // Numbers and codes are what masks and one-character boxes take.
    const pace = /^\P{L}*$|^(?=.*\d)\w{4,8}$/u.test(wanted) ? 'steady' : 'burst';
    if (text !== '') await this.enter(text, pace);
    else if (state.value !== '') await pressKeys(link, ['Delete']);
    let refused = await this.refusalOfText(control, wanted, isSecret);
    if (refused && pace === 'burst' && (await link.ask(control.frame, 'selectContents')).focused) {
      await this.enter(text, 'steady');
      refused = await this.refusalOfText(control, wanted, isSecret);
    }
    if (refused) throw refused;
    return control.point;
  }

  async select(action: ActionOf<'select'>): Promise<Point | undefined> {
    const { link } = this;
    const option: Target = { name: action.option, quoted: true, role: 'option', within: null, ordinal: null };
    if (!action.target && !action.point) return this.click({ target: option }, PLAIN_CLICK);
    const control = await this.control(action, 'select');
    const state = await link.ask(control.frame, 'controlState', null);
    if (state.type === 'select') {
      await this.pickNative(control, action.option);
      return control.point;
    }
    await link.ask(control.frame, 'noteOptionOwner');
    if (!state.expanded) await control.click();
    const listed = async (): Promise<true | null> => (await search(link, option, 'pick')).fits.length > 0 || null;
    if (state.typed && !(await link.poll(listed, CHANGE_MS))) {
      await link.ask(control.frame, 'selectContents');
      await typeText(link, action.option);
    }
    const location = await locate(link, option, 'pick');
    if (location.status === 'absent') throw refusal(control, `has no option ${quote(action.option)}`);
    const findAgain = (): Promise<Spot> => spotOf(link, option, 'pick');
    await this.pointer.clickSpot(link, location.status === 'found' ? location : await findAgain(), findAgain);
    return control.point;
  }

  async click(aimed: Aimed, press: Parameters<Pointer['clickAt']>[2]): Promise<Point> {
    const { link, pointer } = this;
    const { target } = aimed;
    if (!target) {
      await pointer.clickAt(link, aimed.point ?? pointer.position, press);
      return pointer.position;
    }
    const find = (): Promise<Spot> => spotOf(link, target, 'click');
    const spot = await find();
    if (target.role !== 'option' || (await link.ask(spot.frame, 'controlState', null)).type !== 'option') {
      return (await pointer.clickSpot(link, spot, find, press)).point;
    }
    // The list of a native dropdown is not part of the page.
    await this.pickNative({ ...spot, click: find }, null);
    return spot.point;
  }

  async setChecked(action: ActionOf<'setChecked'>): Promise<Point | undefined> {
    const { link } = this;
    const control = await this.control(action, 'setChecked');
    const before = await link.ask(control.frame, 'controlState', null);
    if (before.checked === null) throw refusal(control, 'cannot be checked');
    if (before.checked === action.checked) return control.point;
    if (before.type === 'radio' && !action.checked)
      throw refusal(control, 'cannot be unchecked; choose another instead');
    await control.click();
    const changed = async (): Promise<boolean | null> => {
      if (link.tabs.navigating) return true;
      const state = await link.unlessInterrupted(link.ask(control.frame, 'controlState', null));
      // A list may drop or redraw the row at once, which leaves nothing to ask.
      return !state?.connected || state.checked === action.checked || state.repurposed || null;
    };
    if (!(await link.poll(changed)))
      throw refusal(control, `did not become ${action.checked ? 'checked' : 'unchecked'}`);
    return control.point;
  }

  async upload(action: ActionOf<'upload'>, contents: Uint8Array | undefined): Promise<Point | undefined> {
    const { link } = this;
    if (!contents)
      throw new ActionFailed('unsupported', `The contents of "${action.file}" were not sent to the browser.`);
    // An empty type has Playwright work it out from the name.
    const file = { name: basename(action.file.replaceAll('\\', '/')), mimeType: '', buffer: Buffer.from(contents) };
    const anyInput: Target = { name: null, quoted: false, role: null, within: null, ordinal: null };
    const aimed = action.target || action.point ? action : link.tabs.chooser ? null : { target: anyInput };
    const control = aimed && (await this.control(aimed, 'upload'));
    const input: ElementHandle | null =
      control &&
      (
        await link.bounded(() => control.frame.evaluateHandle(callInstalled, ['fileInput', []] as [string, unknown[]]))
      ).asElement();
    if (control && !input) {
      link.tabs.chooser = null;
      await control.click();
      if (!(await link.poll(() => link.tabs.chooser))) throw refusal(control, 'did not ask for a file');
    }
    const receiver = input ?? link.tabs.chooser!.element();
    link.tabs.chooser = null;
    await link.send(() => receiver.setInputFiles(file), 60_000);
    return control?.point;
  }

  async remember(action: Aimed): Promise<string> {
    const control = await this.control(action, 'remember');
    const { value, secret } = await this.link.ask(control.frame, 'controlState', action.target?.name ?? null);
    if (secret) throw new ActionFailed('unsupported', 'A password cannot be remembered: it would go into the record.');
    return value;
  }

  async focus(target: Target): Promise<Point | undefined> {
    const control = await this.control({ target }, 'press');
    if (!(await this.link.ask(control.frame, 'focusKeepingText'))) throw refusal(control, 'does not take the focus');
    return control.point;
  }

  private enter(text: string, pace: Pace): Promise<void> {
    return secretsNamedIn(text).length > 0 ? this.secrets.type(text, pace) : typeText(this.link, text, pace);
  }

  private async control({ target, point }: Aimed, purpose: Purpose): Promise<Control> {
    const { link, pointer } = this;
    if (target) {
      const find = (): Promise<Spot> => spotOf(link, target, purpose);
      const spot = await find();
      return { ...spot, click: () => pointer.clickSpot(link, spot, find) };
    }
    const frame = await chooseAt(link, point);
    const click = (): Promise<void> => (point ? pointer.clickAt(link, point, PLAIN_CLICK) : pressKeys(link, [' ']));
    return { frame, description: point ? 'element at that point' : 'focused element', click };
  }

  private async pickNative(control: Control, label: string | null): Promise<void> {
    const { link } = this;
    // Options are often fetched after their dropdown is drawn.
    const outcome = await link.poll(async (last) => {
      link.assertFree();
      const refused = await link.unlessInterrupted(link.ask(control.frame, 'pickOption', label));
      return refused && !last && !refused.ambiguous ? null : { refused };
    });
    if (!outcome?.refused) return;
    const { message } = refusal(control, outcome.refused.reason);
    throw new ActionFailed(outcome.refused.ambiguous ? 'unsupported' : 'application', message);
  }

  private async refusalOfText(control: Control, text: string, isSecret: boolean): Promise<ActionFailed | null> {
    const { link } = this;
    const read = async (last: boolean): Promise<ControlState | 'gone' | null> => {
      const state = link.tabs.navigating
        ? null
        : await link.unlessInterrupted(link.ask(control.frame, 'controlState', null));
      if (!state?.connected) return 'gone';
      return state.value === text || last ? state : null;
    };
    const state = await link.poll(read, CHANGE_MS);
    if (state === null || state === 'gone' || state.value === text) return null;
    // The boxes of a one-time code pass the focus along, and each keeps one character.
    const passedOn = !state.focused && state.value !== '' && text.startsWith(state.value);
    if (passedOn || isReformatted(text, state.value)) {
      link.tabs.note('The field reformatted the text.');
      return null;
    }
    const kept = state.secret || isSecret ? 'something else' : state.value === '' ? 'nothing' : quote(state.value);
    return refusal(control, `did not take the text: it holds ${kept}`);
  }
}
