import type { Scope, Target } from '../../../domain/devices/target.js';
import { isNew } from './activity.js';
import { choose } from './aim.js';
import { type ControlState, controlState } from './fields.js';
import { findMentions, mentionIn } from './mentions.js';
import { namesOf } from './names.js';
import { findPhrase } from './phrases.js';
import { backdrop, isBehindModal } from './reach.js';
import { isControl, kindOf } from './roles.js';
import { allElements, findScopes, rowOf } from './scopes.js';
import { pageState } from './state.js';
import { fieldsHolding, isInPlainSight, nearestText, passagesOf, sightingsOf } from './text-search.js';
import { closest, elementAt, holds, styleOf } from './tree.js';
import { isShown } from './visibility.js';
import { type Piece, textOf } from './visible-text.js';

export interface TextReading {
  readonly scopes: number;
  readonly shown: boolean;
  /** It is shown in each part that fits the scope. */
  readonly everywhere: boolean;
  /** The last action brought it about. */
  readonly fresh: boolean;
  /** A field for a password holds it in plain sight. Looked for only to prove an absence. */
  readonly unmasked: boolean;
  /** The words that it stands in, likewise. */
  readonly mention: string | null;
}

export function readText(phrase: string, within: Scope | null, sinceActionMs: number, negated: boolean): TextReading {
  const scopes = findScopes(within);
  const search = negated ? findMentions : findPhrase;
  const sightings = scopes.map((roots) => roots.flatMap((root) => sightingsOf(root, phrase, search)));
  const seen = negated && sightings.flat().find(isInPlainSight);
  const shown = sightings.map((inScope) => inScope.some(isInPlainSight));
  return {
    scopes: scopes.length,
    shown: shown.includes(true),
    everywhere: !shown.includes(false),
    fresh: sightings.flat().some((pieces) => pieces.some(({ node }) => isNew(node, sinceActionMs))),
    unmasked: negated && scopes.flat().some((root) => fieldsHolding(root, phrase, search).some(isForPassword)),
    mention: seen ? mentionIn(seen.map(({ text }) => text).join(''), phrase) : null,
  };
}

/** The text of something of the target's kind that has its name among other words, as "Delete claim" has "Delete". */
export function namesakeOf({ name, role, within }: Target): string | null {
  // "Approved" is another control than "Approve".
  const search = role === 'row' || role === 'heading' ? findMentions : findPhrase;
  const holderOf = ({ owner }: Piece): Element | null => {
    if (role !== 'row') return closest(owner, (up) => kindOf(up) === role);
    return owner.closest('thead, nav, [role="navigation"]') ? null : rowOf(owner);
  };
  const [holder] = findScopes(within)
    .flat()
    .flatMap((root) => sightingsOf(root, name!, search))
    .flatMap((sighting) => (isInPlainSight(sighting) && holderOf(sighting[0]!)) || []);
  return holder ? textOf(holder) : null;
}

export function isForPassword(field: Element): boolean {
  const names = [...namesOf(field), field.getAttribute('name'), field.getAttribute('autocomplete')];
  return /pass ?(wor[dt]|code|phrase)|\bpin\b/i.test(names.join(' '));
}

/** Whether what looks like a dialog lies over the page: a dimming sheet, or a box in the middle that is called one. */
export function isOverlaid(text: string | null): boolean {
  const sheet = backdrop();
  const dims = sheet !== null && /(^rgba\(.*,|\/) 0\.\d+\)$/.test(styleOf(sheet).backgroundColor);
  const isBox = (box: Element): boolean =>
    /fixed|absolute/.test(styleOf(box).position) &&
    /modal|dialog|pop-?up/i.test(`${box.id} ${box.getAttribute('class')}`);
  const box = closest(elementAt(innerWidth / 2, innerHeight / 2), isBox);
  if (!dims && !(box && isShown(box))) return false;
  const isAbove = ([piece]: Piece[]): boolean => (box ? holds(box, piece!.owner) : !isBehindModal(piece!.owner));
  return text === null || sightingsOf(document.documentElement, text, findMentions).some(isAbove);
}

export interface TextHint {
  readonly inField: boolean;
  readonly nearest: { text: string; score: number } | null;
}

/** Why a text may have been expected, and what is there instead. */
export function textHints(phrase: string, within: Scope | null): TextHint[] {
  return findScopes(within)
    .flat()
    .map((root) => ({
      inField: fieldsHolding(root, phrase).length > 0,
      nearest: nearestText(root, phrase) ?? (textOf(root) === '' ? null : { text: textOf(root), score: 0 }),
    }));
}

export function scopeTexts(scope: Scope): string[] {
  return findScopes(scope).map((roots) => roots.map(textOf).join(' '));
}

export function matchState(index: number, name: string | null): ControlState {
  choose(index);
  return controlState(name);
}

export function isMatchNew(index: number, sinceActionMs: number): boolean {
  const element = pageState().matches[index]?.element;
  return element !== undefined && isNew(element, sinceActionMs);
}

export function isBlank(): boolean {
  const drawn = (element: Element): boolean =>
    isControl(element) || kindOf(element) === 'image' || element.matches('canvas, video, iframe, frame');
  const anything = allElements().some((element) => drawn(element) && isShown(element));
  return !anything && passagesOf(document.documentElement).length === 0;
}

export function documentTitle(): string {
  return document.title;
}
