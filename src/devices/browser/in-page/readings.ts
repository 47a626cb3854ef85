import type { Scope } from '../../../domain/devices/target.js';
import { isNew } from './activity.js';
import { choose } from './aim.js';
import { type ControlState, controlState } from './fields.js';
import { namesOf } from './names.js';
import { backdrop, isBehindModal } from './reach.js';
import { isControl, kindOf } from './roles.js';
import { allElements, findScopes } from './scopes.js';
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
}

export function readText(phrase: string, within: Scope | null, sinceActionMs: number, negated: boolean): TextReading {
  const scopes = findScopes(within);
  const sightings = scopes.map((roots) => roots.flatMap((root) => sightingsOf(root, phrase)));
  const shown = sightings.map((inScope) => inScope.some(isInPlainSight));
  return {
    scopes: scopes.length,
    shown: shown.includes(true),
    everywhere: !shown.includes(false),
    fresh: sightings.flat().some((pieces) => pieces.some(({ node }) => isNew(node, sinceActionMs))),
    unmasked: negated && scopes.flat().some((root) => fieldsHolding(root, phrase).some(isForPassword)),
  };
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
  return text === null || sightingsOf(document.documentElement, text).some(isAbove);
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
