import type { Extraction, Passage } from '../../domain/parses/extraction.js';
import { excerpt, type SourceWarning, unused } from '../cases/block.js';
import { QUOTED } from '../cases/typed-text.js';
import { looksLikeCheck, looksLikeStep } from '../cases/wording.js';

/** A step or a condition, as the model wrote it. */
interface Claim {
  readonly text: string;
  readonly isCheck: boolean;
  readonly cited: readonly Passage[];
}

/** The share of a claim's letter triples that its passages must have. Rewording leaves far more. */
const LEAST_LIKENESS = 0.15;

const plain = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, '');
const wordsOf = (passages: readonly Passage[]): string =>
  passages.flatMap((passage) => ('text' in passage ? passage.text : [])).join(' ');

/** What must be carried over exactly: quoted text, placeholders, addresses and numbers. */
function valuesIn(text: string, withNumbers: boolean): string[] {
  const quoted = (text.match(QUOTED) ?? []).map((span) => span.replace(/^["“„«'‘`]+|[.,]?["”“»'’`]+$/g, ''));
  const bare = text.match(withNumbers ? /https?:\/\/[^\s"”'`)]*[\w/]|\d+(?:[.,:]\d+)*/g : /\{\{[^{}]*\}\}/g) ?? [];
  return [...new Set([...quoted, ...bare])].filter((value) => /[\p{L}\p{N}]/u.test(value));
}

function likeness(text: string, source: string): number {
  const letters = [...plain(text).replace(/[^\p{L}\p{N}]/gu, '')];
  const known = plain(source).replace(/[^\p{L}\p{N}]/gu, '');
  const triples = letters.slice(2).map((_, at) => letters.slice(at, at + 3).join(''));
  return triples.length === 0 ? 1 : triples.filter((triple) => known.includes(triple)).length / triples.length;
}

export function citedBy(from: readonly number[], passages: readonly Passage[]): Passage[] {
  return [...new Set(from)].sort((a, b) => a - b).flatMap((number) => passages[number - 1] ?? []);
}

/** Such as `line 3`, `lines 3–5` or `0:04–0:09`. */
export function placeOf(cited: readonly Passage[]): string | null {
  const [first, last] = [cited[0]?.place, cited.at(-1)?.place];
  if (first === undefined || last === undefined || first === last) return first ?? null;
  const [, unit, start, end] = /^(.*\D) (\d+)\n\1 (\d+)$/.exec(`${first}\n${last}`) ?? [];
  return unit ? `${unit}s ${start}–${end}` : `${first}–${last}`;
}

function claimsOf({ cases }: Extraction, passages: readonly Passage[]): Claim[] {
  return cases.flatMap(({ preconditions, steps, postconditions, passCriteria, failCriteria }) => [
    ...[...preconditions, ...postconditions, ...passCriteria, ...failCriteria].map(({ text, from }) => ({
      text,
      isCheck: true,
      cited: citedBy(from, passages),
    })),
    ...steps.map(({ action, expected, data, from }) => ({
      text: [action, data, expected].filter(Boolean).join(' '),
      isCheck: Boolean(expected?.trim()) || looksLikeCheck(action ?? ''),
      cited: citedBy(from, passages),
    })),
  ]);
}

function invention({ text, cited }: Claim, passages: readonly Passage[]): SourceWarning[] {
  const place = placeOf(cited) ?? placeOf(passages)!;
  const doubt = (why: string): SourceWarning[] => [{ place, message: `${excerpt(text)} may be invented: ${why}.` }];
  if (cited.length === 0) return doubt('the model gave no place for it');
  if (cited.some((passage) => 'picture' in passage)) return [];
  const source = plain(wordsOf(passages));
  if (valuesIn(text, true).some((value) => !source.includes(plain(value))))
    return doubt('it has a value or a label that the source does not');
  return likeness(text, wordsOf(cited)) < LEAST_LIKENESS ? doubt('it has little in common with the text there') : [];
}

function omission(passage: Passage, citing: readonly Claim[], isSetAside: boolean): SourceWarning[] {
  const { place } = passage;
  if ('picture' in passage)
    return citing.length > 0 || isSetAside ? [] : [{ place, message: 'No step accounts for what is shown here.' }];
  const { text } = passage;
  if (citing.length === 0)
    return isSetAside && !looksLikeStep(text) ? [] : [{ place, message: unused(passage).message }];
  const partly = (what: string): SourceWarning[] => [
    { place, message: `${excerpt(text)} was used only in part: ${what}.` },
  ];
  const used = plain(citing.map((claim) => claim.text).join(' '));
  if (valuesIn(text, false).some((value) => !used.includes(plain(value)))) return partly('a value in it is in no step');
  return looksLikeCheck(text) && !citing.some(({ isCheck }) => isCheck) ? partly('nothing checks its outcome') : [];
}

/** Holds a model's answer against the piece that it read, both ways: what it added, and what it left out. */
export function checkAnswer(answer: Extraction, passages: readonly Passage[]): SourceWarning[] {
  const claims = claimsOf(answer, passages);
  const setAside = new Set(citedBy(answer.notSteps, passages));
  const titles = answer.cases.map(({ externalId, title }) =>
    plain(`${externalId ?? ''}${title}`).replace(/\P{L}/gu, ''),
  );
  const isTitle = (passage: Passage): boolean =>
    'text' in passage && titles.some((title) => title.endsWith(plain(passage.text).replace(/\P{L}/gu, '') || '\0'));
  return [
    ...claims.flatMap((claim) => invention(claim, passages)),
    ...passages.flatMap((passage) => {
      const citing = claims.filter(({ cited }) => cited.includes(passage));
      return citing.length === 0 && isTitle(passage) ? [] : omission(passage, citing, setAside.has(passage));
    }),
  ];
}
