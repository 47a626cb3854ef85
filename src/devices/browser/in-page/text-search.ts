import { isPaintedOver } from './legibility.js';
import { findPhrase, likeness, tidy } from './phrases.js';
import { isSecret, isTextBox, takesTyping } from './roles.js';
import { memo } from './state.js';
import { elementsIn } from './tree.js';
import { isShown } from './visibility.js';
import { blocksOf, type Passage, type Piece, readPassages, textOf } from './visible-text.js';

export function passagesOf(root: Element): Passage[] {
  return memo('passages', root, () => readPassages(root, true));
}

/** Each place where a person can read `phrase`, as the pieces that spell it. */
export function sightingsOf(root: Element, phrase: string, search = findPhrase): Piece[][] {
  return passagesOf(root).flatMap(({ text, pieces }) =>
    search(text, phrase).map(({ start, end }) =>
      pieces
        .filter((entry, at) => entry.start < end && (pieces[at + 1]?.start ?? text.length) > start)
        .map((entry) => entry.piece),
    ),
  );
}

export function isInPlainSight(sighting: Piece[]): boolean {
  return !sighting.some(({ owner, first }) => first && isPaintedOver(owner, first));
}

export function fieldsHolding(root: Element, phrase: string, search = findPhrase): Element[] {
  return elementsIn(root).filter(
    (field) =>
      takesTyping(field) &&
      !isSecret(field) &&
      search(tidy(isTextBox(field) ? field.value : textOf(field)), phrase).length > 0 &&
      isShown(field),
  );
}

/** The stretch of visible text that is most like `phrase`. */
export function nearestText(root: Element, phrase: string): { text: string; score: number } | null {
  const length = phrase.trim().split(/\s+/).length + 2;
  let best: { text: string; score: number } | null = null;
  for (const block of new Set(blocksOf(root).slice(0, 5000))) {
    const words = block.split(' ', 500);
    for (let at = 0; at <= Math.max(words.length - length, 0); at++) {
      const text = words.slice(at, at + length).join(' ');
      const score = likeness(text, phrase);
      if (score <= (best?.score ?? 0.25)) continue;
      const marked = `${at > 0 ? '…' : ''}${text}${at + length < words.length ? '…' : ''}`;
      best = { text: block.length <= 100 ? block : marked, score };
    }
  }
  return best;
}
