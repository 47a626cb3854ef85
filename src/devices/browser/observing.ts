import type { Check } from '../../domain/devices/check.js';
import { describeScope, describeTarget } from '../../domain/devices/describe.js';
import type { Scope, Target } from '../../domain/devices/target.js';
import { compareAddress } from './addresses.js';
import { shownFrames } from './frames.js';
import type { ControlState } from './in-page/fields.js';
import type { Use } from './in-page/matching.js';
import { holdsInPart, saysPhrase } from './in-page/mentions.js';
import { compareText, type Comparison, fold, quote, spaced } from './in-page/phrases.js';
import { sentence } from './obstacles.js';
import type { PageLink } from './page-link.js';
import type { Download } from './tabs.js';
import { distinctWordings, search, similarTargets } from './target-search.js';

/** One look at what a check claims, before any negation. */
export interface Observation {
  readonly finding: boolean | 'targetAbsent' | 'undecided';
  /** The last action brought it about. */
  readonly fresh?: boolean;
  /** Put off until it is wanted, since looking for what is there instead takes time. */
  readonly actual: () => Promise<string> | string;
}

type CheckOf<Kind extends Check['kind']> = Extract<Check, { kind: Kind }>;

function missingScope(scope: Scope): Observation {
  return { finding: 'targetAbsent', actual: () => sentence(`${describeScope(scope)} is not on the page`) };
}

async function observeText(
  link: PageLink,
  { text, within, negated }: Omit<CheckOf<'text'>, 'kind'>,
): Promise<Observation> {
  if (spaced(text) === '') return { finding: 'undecided', actual: () => 'There is no text to look for.' };
  const frames = await shownFrames(link, within);
  const readings = await Promise.all(
    frames.map(({ frame, scope }) => link.ask(frame, 'readText', text, scope, link.sinceActionMs, negated)),
  );
  const scopes = readings.reduce((sum, reading, at) => sum + (frames[at]!.scope ? reading.scopes : 0), 0);
  if (within && scopes === 0) return missingScope(within);
  const place = within ? describeScope(within) : 'the page';
  const shown = readings.some((reading) => reading.shown);
  // Where all of several rows agree, it does not matter which was meant.
  if (scopes > 1 && shown && readings.some((reading) => !reading.everywhere)) {
    return { finding: 'undecided', actual: () => `${scopes} parts of the page fit ${place}, and they differ.` };
  }
  if (negated && readings.some((reading) => reading.unmasked))
    return { finding: true, actual: () => 'A field for a password shows that text unmasked.' };
  const actual = async (): Promise<string> => {
    const mention = readings.find((reading) => reading.mention)?.mention;
    const among = mention && fold(mention) !== fold(text) ? `, in ${quote(mention)}` : '';
    if (shown) return sentence(`${place} shows ${quote(text)}${among}`);
    const hints = (
      await Promise.all(frames.map(({ frame, scope }) => link.ask(frame, 'textHints', text, scope)))
    ).flat();
    const [nearest] = hints.flatMap((hint) => hint.nearest ?? []).sort((one, other) => other.score - one.score);
    const instead = hints.some((hint) => hint.inField)
      ? "; it is only in a field, which a check of the field's value would read"
      : nearest
        ? `; ${nearest.score > 0 ? 'the nearest text is' : 'it shows'} ${quote(nearest.text)}`
        : '';
    return sentence(`${place} does not show ${quote(text)}${instead}`);
  };
  return { finding: shown, fresh: readings.some((reading) => reading.fresh), actual };
}

async function absenceOf(link: PageLink, target: Target): Promise<string> {
  const similar = await similarTargets(link, target);
  const instead = similar.length > 0 ? `; there is ${similar.slice(0, 3).join(', ')}` : '';
  return sentence(`${describeTarget(target)} is not visible${instead}`);
}

const UNMARKED_DIALOG: Observation = {
  finding: 'undecided',
  actual: () => 'Something lies over the page, though it is not marked as a dialog. Check that its text is not shown.',
};

async function hasUnmarkedDialog(link: PageLink, text: string | null): Promise<boolean> {
  const frames = await shownFrames(link, null);
  return (await Promise.all(frames.map(({ frame }) => link.ask(frame, 'isOverlaid', text)))).includes(true);
}

/** A row is known by any of its text. A control with a longer name may or may not be the one that was meant. */
async function observeNamesake(link: PageLink, target: Target): Promise<Observation | null> {
  if (!/^(button|link|tab|menuitem|heading|row)$/.test(target.role!)) return null;
  const frames = await shownFrames(link, target.within);
  const texts = await Promise.all(
    frames.map(({ frame, scope }) => link.ask(frame, 'namesakeOf', { ...target, within: scope })),
  );
  const text = texts.find(Boolean);
  if (!text) return null;
  if (target.role === 'row') return { finding: true, actual: () => `A row shows ${quote(text)}.` };
  return {
    finding: 'undecided',
    actual: () => `The ${target.role} ${quote(text)} is visible, and may be the one meant.`,
  };
}

async function observeVisible(link: PageLink, { target, negated }: CheckOf<'visible'>): Promise<Observation> {
  const { scopes, fits } = await search(link, target, 'see');
  if (target.within && scopes === 0) return missingScope(target.within);
  const [fit] = fits;
  if (fit && scopes > 1 && target.within?.kind === 'row' && fits.length < scopes && target.ordinal === null) {
    return { finding: 'undecided', actual: () => `${scopes} rows fit ${describeTarget(target)}, and they differ.` };
  }
  if (fit) {
    const fresh = await link.ask(fit.frame, 'isMatchNew', fit.index, link.sinceActionMs);
    return { finding: true, fresh, actual: () => sentence(`${describeTarget(target)} is visible`) };
  }
  if (negated && target.role === 'dialog') {
    const dialog = await observePageDialog(link, { kind: 'dialog', text: target.name, negated });
    const meansAny = target.ordinal === null && target.within === null;
    if (dialog === UNMARKED_DIALOG || (dialog.finding && meansAny)) return dialog;
  }
  if (target.name !== null && target.ordinal === null && (target.role === null || negated)) {
    const text = await observeText(link, { text: target.name, within: target.within, negated });
    if (target.role === null) return text;
    // The tester may call it a button though nothing in the page does, and then its absence is not shown.
    const plain =
      text.finding === true && (await search(link, { ...target, role: null }, 'see')).fits.some((other) => other.plain);
    if (plain && /button|link|tab|menuitem|option|heading|row/.test(target.role)) {
      return {
        finding: 'undecided',
        actual: () => `${quote(target.name ?? '')} is visible, though not marked as a ${target.role}.`,
      };
    }
    const namesake = text.finding === true && (await observeNamesake(link, target));
    if (namesake) return namesake;
  }
  return { finding: false, actual: () => absenceOf(link, target) };
}

async function observeState(
  link: PageLink,
  target: Target,
  use: Use,
  judge: (state: ControlState) => [finding: Observation['finding'], words: string],
): Promise<Observation> {
  const found = await search(link, target, use);
  if (found.ambiguous) {
    const actual = async (): Promise<string> =>
      `More than one thing fits; write ${(await distinctWordings(link, target, found)).join(' or ')}.`;
    return { finding: 'undecided', actual };
  }
  const [fit] = found.fits;
  if (!fit) return { finding: 'targetAbsent', actual: () => absenceOf(link, target) };
  const [finding, words] = judge(await link.ask(fit.frame, 'matchState', fit.index, target.name));
  return { finding, actual: () => sentence(`${describeTarget(target)} ${words}`) };
}

function compareValue({ value, typed }: ControlState, comparison: Comparison): boolean {
  if (comparison.match === 'is' && typed) return spaced(value) === spaced(comparison.text);
  return compareText(value, comparison) && (!typed || spaced(value).includes(spaced(comparison.text)));
}

/** When a check first found each download, and when one first found it by its name. */
const [foundAt, namedAt] = [new WeakMap<Download, number>(), new WeakMap<Download, number>()];

function observeDownloads(link: PageLink, { name, negated, anew }: CheckOf<'downloaded'>): Observation {
  const { downloads, traffic } = link.tabs;
  const fitting = downloads.filter((download) => name === null || fold(download.name) === fold(name));
  const isSpent = (one: Download): boolean =>
    ((name === null ? foundAt : namedAt).get(one) ?? Infinity) < traffic.actedAt;
  const counting = fitting.filter(({ state }) => state === 'done' || (negated && state === 'running'));
  const found = counting.findLast((one) => !(anew && isSpent(one)));
  for (const times of name === null ? [foundAt] : [foundAt, namedAt])
    for (const one of counting) times.set(one, times.get(one) ?? performance.now());
  if (!found && counting.length > 0) return { finding: false, actual: () => 'No further file was downloaded.' };
  const states = { done: 'was downloaded', running: 'is still downloading', failed: 'failed to download' };
  const listed = (found ? [found] : downloads.slice(-5)).map((one) => `${quote(one.name)} ${states[one.state]}`);
  const actual = listed.length === 0 ? 'No file was downloaded.' : `${listed.join('; ')}.`;
  return { finding: found !== undefined, fresh: true, actual: () => actual };
}

async function observePageDialog(link: PageLink, { text, negated }: CheckOf<'dialog'>): Promise<Observation> {
  const frames = await shownFrames(link, null);
  const any: Scope = { kind: 'dialog', text: null };
  const texts = (await Promise.all(frames.map(({ frame }) => link.ask(frame, 'scopeTexts', any)))).flat();
  const fitting = texts.find((shown) => text === null || saysPhrase(shown, text, negated));
  if (negated && fitting === undefined && (await hasUnmarkedDialog(link, text))) return UNMARKED_DIALOG;
  const said = fitting ?? texts[0];
  const actual = said === undefined ? 'No dialog is open.' : `A dialog is open, saying ${quote(said)}.`;
  return { finding: fitting !== undefined, actual: () => actual };
}

export async function observe(link: PageLink, check: Check): Promise<Observation> {
  switch (check.kind) {
    case 'text':
      return observeText(link, check);
    case 'visible':
      return observeVisible(link, check);
    case 'title': {
      const title = await link.ask(link.page.mainFrame(), 'documentTitle');
      return {
        finding: compareText(title, check) || holdsInPart(title, check),
        actual: () => `The title is ${quote(title)}.`,
      };
    }
    case 'url': {
      const address = link.page.url();
      const { pathname, search: query, hash } = new URL(address);
      const finding = compareAddress(address, check) || holdsInPart(pathname + query + hash, check);
      return { finding, actual: () => `The address is ${address}.` };
    }
    case 'value':
      return observeState(link, check.target, 'read', (state) => [
        compareValue(state, check) ||
          (state.typed || check.match !== 'contains'
            ? holdsInPart(state.value, check)
            : check.negated && saysPhrase(state.value, check.text, true)),
        state.value === '' ? 'is empty' : state.secret ? 'holds a hidden value' : `holds ${quote(state.value)}`,
      ]);
    case 'checked':
      return observeState(link, check.target, 'toggle', ({ checked }) =>
        checked === 'mixed'
          ? [check.negated, 'is partly checked']
          : [checked === true, checked ? 'is checked' : 'is not checked'],
      );
    case 'enabled':
      return observeState(link, check.target, 'inspect', ({ enabled, operable }) =>
        operable || !enabled
          ? [enabled, enabled ? 'is enabled' : 'is disabled']
          : ['undecided', 'is plain text, not a control'],
      );
    case 'focused':
      return observeState(link, check.target, 'inspect', ({ focused }) => [
        focused,
        focused ? 'has the focus' : 'does not have the focus',
      ]);
    case 'downloaded':
      return observeDownloads(link, check);
    case 'dialog':
      return observePageDialog(link, check);
  }
}
