import type { TestCase } from '../../domain/cases/test-case.js';
import { fieldNamed } from './names.js';
import { gherkinOf, mentionsCheck } from './wording.js';

const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\p{L}+|\d+/gu;
/** Words that any two texts about a screen have in common. */
const COMMON =
  /^(?:.{1,2}|the|and|for|are|not|can|has|that|this|with|from|when|then|into|should|must|will|able|users?|pages?|buttons?|fields?|links?|click\w*|show\w*|display\w*|appears?|verif\w*|check\w*|ensures?|validat\w*|confirms?|tests?|correct\w*|success\w*|works?|function\w*)$/;

const wordsIn = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];
const pairsIn = (words: string[]): string[] => words.slice(1).map((word, at) => `${words[at]} ${word}`);

/** What a text is about, as the beginnings of its rarer words. */
export const topicsIn = (text: string): string[] =>
  wordsIn(text.slice(0, 2000))
    .filter((word) => !COMMON.test(word))
    .map((word) => word.slice(0, 4));

/** A reader drops the numbers, labels and keywords between the texts that it keeps. */
const isFraming = (word: string): boolean =>
  word.length < 3 ||
  /^\d|^(?:outline|examples)$/.test(word) ||
  fieldNamed(word) !== undefined ||
  gherkinOf(`${word} x`).word !== '';

/** Finds a source's text again among some of a case's, though it was cut up and lost its list markers on the way. */
export class Texts {
  private whole: Set<string> | undefined;
  private phrases: Set<string> | undefined;

  constructor(readonly texts: string[]) {}

  hasExactly(text: string): boolean {
    return this.texts.length < 100 ? this.texts.includes(text) : (this.whole ??= new Set(this.texts)).has(text);
  }

  /** Each word must stand beside one of its neighbours here too, or alone on a line. */
  has(text: string): boolean {
    const lines = (): string[][] => this.texts.flatMap((each) => each.split('\n')).map(wordsIn);
    const phrases = (this.phrases ??= new Set(lines().flatMap((words) => [...pairsIn(words), ...words.slice(-1)])));
    const words = wordsIn(text);
    const pairs = pairsIn(words);
    const isKept = words.map((word, at) => [word, pairs[at], pairs[at - 1]].some((each) => phrases.has(each ?? '')));
    return (isKept.includes(true) || text.endsWith(':')) && words.every((word, at) => isKept[at] || isFraming(word));
  }
}

/** The texts of a case that a run carries out, checks or is given. */
export class CaseWords {
  readonly used: Texts;
  private wording: string | undefined;

  constructor(readonly testCase: TestCase) {
    const { title, background = [], steps, preconditions, postconditions, passCriteria, failCriteria } = testCase;
    const texts = [title, ...preconditions, ...postconditions, ...passCriteria, ...failCriteria];
    for (const { action, expected, data } of [...background, ...steps]) texts.push(action, expected ?? '', data ?? '');
    this.used = new Texts(texts);
  }

  get checksSomething(): boolean {
    const { steps, passCriteria, failCriteria, postconditions } = this.testCase;
    const criteria = passCriteria.length + failCriteria.length + postconditions.length;
    return criteria > 0 || steps.some(({ action, expected }) => expected !== null || mentionsCheck(action));
  }

  /** Whether a step is given this as data, and is not checked for it. */
  isOnlyData(text: string): boolean {
    const { steps } = this.testCase;
    return steps.some(({ data, expected }) => data?.includes(text) && !expected?.includes(text));
  }

  /** How much of what a sentence is about the case is about too, from 0 to 1. */
  shareOf(text: string): number {
    const known = (this.wording ??= this.used.texts.join('\n').toLowerCase());
    const topics = topicsIn(text);
    return topics.length === 0 ? 1 : topics.filter((topic) => known.includes(topic)).length / topics.length;
  }
}
