import { stripVTControlCharacters } from 'node:util';

/** Spans that reach the engine exactly as they were typed: quotes, inline code and placeholders. */
export const QUOTED =
  /(?<!`)(?<ticks>`{1,3})(?!`).{1,2000}?(?<!`)\k<ticks>(?!`)|["“„][^"“”\n]{0,2000}["”“]|«[^«»\n]{0,2000}»|(?<![\p{L}\p{N}])['‘].{0,500}?['’](?![\p{L}\p{N}])|\{\{[^{}\n]*\}\}/gu;

/** The same text with its quoted spans blanked out, so that a search finds only what stands outside them. */
export function outsideQuotes(text: string): string {
  return text.replace(QUOTED, (span) => '"'.repeat(span.length));
}

export function splitOutsideQuotes(text: string, separator: RegExp): string[] {
  const parts: string[] = [];
  let from = 0;
  for (const match of outsideQuotes(text).matchAll(separator)) {
    parts.push(text.slice(from, match.index));
    from = match.index + match[0].length;
  }
  return [...parts, text.slice(from)];
}

export const sentencesOf = (text: string): string[] =>
  splitOutsideQuotes(text, /(?<=\p{Ll}{2}[.!?]|["”)][.!?])\s+(?=\p{Lu})/gu);

/** What was copied or piped from a terminal keeps the codes of its colours. */
export const withoutColours = (text: string): string =>
  text.includes('\u001b[') ? stripVTControlCharacters(text) : text;

/** Text pasted from a web page has no-break spaces. Only inside quotes can they be meant. */
export function withPlainSpaces(text: string): string {
  if (!text.includes('\u00a0')) return text;
  return splitOutsideQuotes(text, /\u00a0/g).join(' ');
}
