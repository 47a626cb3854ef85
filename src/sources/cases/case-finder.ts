import { basename, extname } from 'node:path';
import type { TestCase } from '../../domain/cases/test-case.js';
import { excerpt, type Line, type SourceWarning, unused } from './block.js';
import type { Copies } from './copies.js';
import { type Draft, isFact, namesCase } from './draft.js';
import { TITLE_LINE } from './position.js';
import { looksLikeResult, mentionsCheck } from './wording.js';

interface Found {
  draft: Draft;
  testCase: TestCase;
}

const NAMES_TESTS = /\bmanual test|\btest (?:cases|scenarios)\b/i;

/** Headings of lists that are worded as orders, and that nobody is to carry out as a test. */
const NAMES_NO_TEST = new RegExp(
  '^[^\\p{L}]*(?:appendix[^:]{0,4}: )?(?:' +
    '(?:required|planned|future|proposed|possible|remaining|(?:non-?)?functional) ' +
    '(?:evidence|enhancements?|improvements?|features|work|changes|requirements|artifacts)|' +
    'evidence (?:required|to \\p{L}+)|deliverables|out of scope|contributing|best practices)\\W*$',
  'iu',
);

/** A README's instructions are not a test, unless it says that they are. */
export const isReadme = (name: string): boolean => /^readme\./i.test(basename(name));

/** Decides which drafts are cases, and warns of what the others hold that a case should have had. */
export class CaseFinder {
  constructor(
    private readonly name: string,
    private readonly warnings: SourceWarning[],
    private readonly copies: Copies,
  ) {}

  casesIn(root: Draft): Found[] {
    const found = this.withinChapter(this.casesUnder(root, [], 0));
    this.warnOfGuesses(found);
    const [only] = found;
    if (only && found.length === 1 && only.draft !== root && !only.draft.declared) {
      // What a file says of itself, as in front matter, is about its one case.
      const whole = root.toCase([], '');
      only.testCase.externalId = whole.externalId ?? only.testCase.externalId;
      only.testCase.title = root.part('title')[0] ?? only.testCase.title;
      only.testCase.description ??= whole.description;
    }
    return found;
  }

  /** In a guide with a chapter of tests, the lists of its other chapters are use cases and requirements. */
  private withinChapter(found: Found[]): Found[] {
    const chapters = found.map(({ draft }) => chapterOf(draft));
    const chapter = chapters.find((each, at) => each && each === chapters[at + 1]);
    const outside = new Set(chapter && found.filter(({ draft }, at) => !chapters[at] && draft.isGuess));
    const [first] = outside;
    if (!chapter || !first) return found;
    const others = outside.size > 1 ? `, nor were others like it (${outside.size} in all)` : '';
    const message = `${excerpt(first.testCase.title)} stands outside the chapter of tests, and was not taken for a case${others}. If it is one, put a "Steps" label above its list.`;
    this.warnings.push({ place: first.draft.place, message });
    return found.filter((each) => !outside.has(each));
  }

  /** Among cases that say what they expect, a list that checks nothing may be no test. */
  private warnOfGuesses(found: Found[]): void {
    const guesses = found.filter(
      ({ draft, testCase }) =>
        draft.isGuess &&
        !draft.statesOutcome &&
        !draft.isListed &&
        !chapterOf(draft) &&
        !testCase.steps.some(({ action }) => mentionsCheck(action)),
    );
    const [first] = guesses;
    if (!first || found.every(({ draft }) => draft.isGuess)) return;
    const others = guesses.length > 1 ? `, as were others like it (${guesses.length} in all)` : '';
    const message = `${excerpt(first.testCase.title)} checks nothing, and was taken for a case by its wording alone${others}. If it is one, put a "Steps" label above its list.`;
    this.warnings.push({ place: first.draft.place, message });
  }

  /** `sharedBytes` is the size of what the groups state for their cases. */
  private casesUnder(draft: Draft, groups: Draft[], sharedBytes: number): Found[] {
    const { name } = this;
    const isNoTest = draft.isGuess && !draft.statesOutcome && NAMES_NO_TEST.test(draft.heading.slice(0, 99));
    const isCase =
      draft.declared || (draft.hasSteps && !isNoTest && (draft.labelled || draft.statesOutcome || !isReadme(name)));
    if (isCase) draft.adoptOutcomes();
    else if (!draft.guessed.every(isFact)) this.warnOf(draft.guessed);
    const above = isCase ? groups : [...groups, draft];
    const bytesAbove = sharedBytes + (isCase ? 0 : draft.sharedBytes);
    const children = draft.children.map((child) => this.casesUnder(child, above, bytesAbove));
    const inner = children.flat();
    if (isCase) this.warnOfLeftOvers(draft);
    else if (inner.length === 1) nameAfter(draft, groups, inner[0]!);
    if (isCase && draft.labelled) this.warnOf(draft.earlyActions);
    if (isCase ? !draft.labelled && !draft.endsChecked : inner.length === 0) this.warnOf(draft.introduction);
    if (isCase || inner.length > 0)
      this.warnOfPassed(
        draft.children.filter((_, at) => children[at]!.length === 0),
        inner,
      );
    if (!isCase && (inner.length > 0 || !(draft.statesOutcome || draft.isUnwritten))) return inner;
    this.copies.add(sharedBytes);
    return [{ draft, testCase: draft.toCase(groups, basename(name, extname(name))) }, ...inner];
  }

  /** What follows the last step is likely to be its result, whatever its label and language, if nothing else is or it reads like one. */
  private warnOfLeftOvers(draft: Draft): void {
    const mayMatter = ({ text }: Line): boolean => !draft.endsChecked || looksLikeResult(text);
    this.warnOf(draft.leftOver.filter(mayMatter));
    for (const { level, steps, leftOver, children } of draft.children)
      if (steps.length === 0 && children.length === 0)
        this.warnOf(level === TITLE_LINE ? leftOver : leftOver.filter(mayMatter));
  }

  /** Sections beside the cases that gave none: one that is named or listed as they are, and one that has preconditions. */
  private warnOfPassed(passed: Draft[], cases: Found[]): void {
    const levels = new Set(
      cases.flatMap(({ draft }) => (draft.isNamed && draft.level < TITLE_LINE ? [draft.level] : [])),
    );
    for (const draft of passed) {
      const { heading, place, guessed, introduction } = draft;
      const [precondition] = draft.part('preconditions');
      const isLikeCases = draft.isListed || (draft.isNamed && levels.has(draft.level));
      const isWarnedOf = guessed.length + introduction.length > 0;
      if (isLikeCases && !isWarnedOf) {
        const message = `${excerpt(heading)} stands among the cases but has no steps, so it was not used.`;
        this.warnings.push({ place, message });
      } else if (precondition) {
        const message = `${excerpt(precondition)} is a precondition of no case. Put it under a case's title, or above them all.`;
        this.warnings.push({ place: `under ${place}`, message });
      }
    }
  }

  private warnOf(lines: Pick<Line, 'text' | 'place'>[]): void {
    if (lines[0]) this.warnings.push(unused(lines[0], lines.length - 1));
  }
}

function chapterOf({ parent }: Draft): Draft | undefined {
  return parent && (chapterOf(parent) ?? (NAMES_TESTS.test(parent.heading) ? parent : undefined));
}

/** A bold label that is not known, such as `Main flow:`, does not name the case whose steps it heads. */
function nameAfter(draft: Draft, groups: Draft[], { draft: { heading }, testCase }: Found): void {
  if (!namesCase(draft.heading) || !heading.endsWith(':') || namesCase(heading)) return;
  const { externalId, title, description } = draft.toCase(groups, testCase.title);
  Object.assign(testCase, { externalId, title, description: testCase.description ?? description });
}
