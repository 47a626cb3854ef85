import type { Scope } from '../../../domain/devices/target.js';
import { spokenText } from './names.js';
import { fold, foldName, undecorated } from './phrases.js';
import { kindOf } from './roles.js';
import { memo } from './state.js';
import { fieldsHolding, sightingsOf } from './text-search.js';
import { childrenOf, closest, elementsIn, holds, innermost, parentOf, referencedBy, styleOf } from './tree.js';
import { isShown } from './visibility.js';
import { blocksOf, textOf } from './visible-text.js';

/** A document that has only just begun to load has no element yet. The words of the error ask for another look. */
export function pageRoot(): Element {
  if (!document.documentElement) throw new Error('The document changed, and has no content yet');
  return document.documentElement;
}

export function allElements(): Element[] {
  return elementsIn(pageRoot());
}

export function isListed(element: Element): boolean {
  return element.matches('tr, li, [role="row"], [role="listitem"]');
}

export function isRepeatedCard(element: Element): boolean {
  const { display } = styleOf(element);
  if (element.matches('td, th, [role$="cell"], label') || display === 'inline') return false;
  const parts = (card: Element): Node[] =>
    childrenOf(card).filter((part) => part instanceof Element || (part instanceof Text && part.data.trim() !== ''));
  const shape = (card: Element): string => `${card.localName} ${card.classList[0]} ${parts(card)[0]?.nodeName}`;
  return (
    parts(element).length > 1 &&
    [element.previousElementSibling, element.nextElementSibling].some(
      (sibling) => sibling && parts(sibling).length > 1 && shape(sibling) === shape(element),
    )
  );
}

export function rowOf(element: Element): Element | null {
  const loneCard = (card: Element): boolean =>
    card.localName === 'article' || [...card.classList].some((name) => /(^|[-_])(row|card|item|tile)$/i.test(name));
  return closest(element, (up) => isListed(up) || isRepeatedCard(up)) ?? closest(element, loneCard);
}

/** With `evenInFields`, a row that is being edited is still known by the text in its field. */
export function rowsContaining(text: string, evenInFields: boolean): Element[] {
  const root = pageRoot();
  const sightings = sightingsOf(root, text).flatMap((pieces) => {
    const owner = closest(pieces[0]!.owner, (up) => holds(up, pieces.at(-1)!.owner));
    const row = owner && rowOf(owner);
    return row ? [{ row, whole: fold(pieces.map((piece) => piece.text).join('')) === fold(text) }] : [];
  });
  const rows = innermost(sightings.map(({ row }) => row));
  if (rows.length === 0 && evenInFields) return fieldsHolding(root, text).flatMap((field) => rowOf(field) ?? []);
  const spelled = new Set(sightings.filter(({ whole }) => whole).map(({ row }) => row));
  const exact = rows.filter((row) => spelled.has(row) || blocksOf(row).some((block) => fold(block) === fold(text)));
  return exact.length > 0 ? exact : rows;
}

/** The rows of the tables in `root`, or else the items of its lists. Headers and menus are not rows. */
export function rowsIn(root: Element): Element[] {
  const rows = elementsIn(root).filter(
    (row) => isListed(row) && !row.closest('thead, nav, [role="navigation"]') && isShown(row),
  );
  const tabular = rows.filter((row) => row.matches('tr, [role="row"]'));
  if (tabular.length === 0) return rows;
  return tabular.filter((row) => row.querySelector('td, [role="cell"], [role="gridcell"]'));
}

export function openDialogs(): Element[] {
  return memo('dialogs', null, () =>
    innermost(
      allElements().filter(
        (element) =>
          element.matches('dialog, [role="dialog"], [role="alertdialog"], [aria-modal="true"], .modal') &&
          isShown(element) &&
          textOf(element) !== '',
      ),
    ),
  );
}

export function headingLevel(element: Element): number | null {
  if (!element.matches('h1, h2, h3, h4, h5, h6, [role="heading"]')) return null;
  return Number(element.getAttribute('aria-level') ?? /\d/.exec(element.localName)?.[0] ?? 2);
}

/** What a heading heads: all that follows it, up to the next heading of its level. */
export function headedBy(heading: Element): Element[] {
  const level = headingLevel(heading) ?? 7;
  const isPeer = (part: Element): boolean => (headingLevel(part) ?? 8) <= level && part !== heading && isShown(part);
  let start = heading;
  for (let parent = parentOf(start); parent && parent !== document.body; parent = parentOf(start)) {
    const header = parent.matches('header, [class*="head" i], [class*="title" i]') && !elementsIn(parent).some(isPeer);
    if (parent.children.length > 1 && !header) break;
    start = parent;
  }
  const parts = [start];
  for (let next = start.nextElementSibling; next; next = next.nextElementSibling) {
    const peer = elementsIn(next).find(isPeer);
    if (peer || (next.matches('footer') && parentOf(next) === document.body)) break;
    parts.push(next);
  }
  return parts;
}

export function sectionsNamed(text: string): Element[][] {
  const wanted = foldName(text);
  const says = (name: string | null): boolean =>
    name !== null && (foldName(name) === wanted || undecorated(foldName(name)) === wanted);
  const reads = (title: Element): boolean => says(spokenText(title, false)) || says(spokenText(title, true));
  const containers = 'form, fieldset, table, ul, ol, section, nav, aside, main, header, footer, article, div, [role]';
  const sections = allElements().flatMap((element): Element[][] => {
    if (element.matches('legend, caption, summary, figcaption') && reads(element) && isShown(element)) {
      return [[element.parentElement!]];
    }
    if (headingLevel(element) !== null) return reads(element) && isShown(element) ? [headedBy(element)] : [];
    const named = says(element.getAttribute('aria-label')) || referencedBy(element, 'aria-labelledby').some(reads);
    const container = named && element.matches(containers) && (kindOf(element) ?? 'dialog') === 'dialog';
    return container && isShown(element) ? [[element]] : [];
  });
  // A region and the heading that labels it are one section.
  return sections.filter(
    ([first], at) => !sections.slice(0, at).some((other) => other.some((part) => holds(part, first!))),
  );
}

/** Each part of the page that fits the scope, as the elements that make it up. */
export function findScopes(scope: Scope | null): Element[][] {
  if (!scope) return [[pageRoot()]];
  const { kind, text } = scope;
  if (kind === 'section') return text === null ? [] : sectionsNamed(text);
  if (kind === 'row') return (text === null ? rowsIn(document.body) : rowsContaining(text, true)).map((row) => [row]);
  const titled = (dialog: Element, name: string): boolean =>
    fold(dialog.getAttribute('aria-label') ?? '') === fold(name) || sightingsOf(dialog, name).length > 0;
  return openDialogs()
    .filter((dialog) => text === null || titled(dialog, text))
    .map((dialog) => [dialog]);
}
