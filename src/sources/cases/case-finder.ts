import { basename, extname } from 'node:path';
import type { TestCase } from '../../domain/cases/test-case.js';
import { excerpt, type SourceWarning } from './block.js';
import { caseOf } from './case-of.js';
import type { Copies } from './copies.js';
import { idIn, namesCase } from './case-names.js';
import type { Draft } from './draft.js';
import { isMostlyOtherText, standingOf, takenForCase } from './guesses.js';
import { TITLE_LINE } from './position.js';

export interface Found {
  /** The drafts above it whose conditions it was given. */
  groups: Draft[];
  draft: Draft;
  testCase: TestCase;
  isDoubtful: boolean;
}

const NAMES_TESTS = /\bmanual test|\btest (?:cases|scenarios)\b/i;

/** Decides which drafts are cases. */
export class CaseFinder {
  private isAmidOtherText = false;

  constructor(
    private readonly name: string,
    private readonly warnings: SourceWarning[],
    private readonly copies: Copies,
  ) {}

  casesIn(root: Draft, lines: number): Found[] {
    this.isAmidOtherText = isMostlyOtherText(root, lines);
    const found = this.withinChapter(this.casesUnder(root, [], 0));
    const [only] = found;
    if (only && found.length === 1 && only.draft !== root && !only.draft.declared) {
      // What a file says of itself, as in front matter, is about its one case.
      const whole = caseOf(root, [], '');
      only.testCase.externalId = whole.externalId ?? only.testCase.externalId;
      only.testCase.title = root.part('title')[0] ?? only.testCase.title;
      only.testCase.description ??= whole.description;
    }
    this.warnOfGuesses(found);
    return found;
  }

  /** In a guide with a chapter of tests, the lists of its other chapters are use cases and requirements. */
  private withinChapter(found: Found[]): Found[] {
    const chapters = found.map(({ draft }) => chapterOf(draft));
    const chapter = chapters.find((each, at) => each && each === chapters[at + 1]);
    const outside = new Set(chapter && found.filter(({ draft }, at) => !chapters[at] && draft.isGuess));
    return found.filter((each) => !outside.has(each));
  }

  private warnOfGuesses(found: Found[]): void {
    // Where most cases say that they are, a bare list is the odd one.
    const isBare = ({ draft }: Found): boolean => draft.isGuess && !draft.isListed && !draft.steps.scenario.isWhole;
    const areStated = found.filter(isBare).length * 3 < found.length;
    const guesses = found.filter((each) => each.isDoubtful || (areStated && isBare(each)));
    for (const { draft, testCase } of guesses)
      this.warnings.push(takenForCase(testCase.title, draft.place, guesses.length === found.length));
  }

  /** `sharedBytes` is the size of what the groups state for their cases. */
  private casesUnder(draft: Draft, groups: Draft[], sharedBytes: number): Found[] {
    const { name } = this;
    draft.takeInputForStep();
    const standing = draft.declared || draft.hasSteps ? standingOf(draft, name, this.isAmidOtherText) : undefined;
    const isCase = standing !== undefined && standing !== 'noTest';
    if (isCase) draft.adoptOutcomes();
    const above = isCase ? groups : [...groups, draft];
    const bytesAbove = sharedBytes + (isCase ? 0 : draft.sharedBytes);
    const children = draft.children.map((child) => this.casesUnder(child, above, bytesAbove));
    const inner = children.flat();
    if (!isCase && inner.length === 1) nameAfter(draft, groups, inner[0]!);
    if (isCase || inner.length > 0)
      this.warnOfPassed(
        draft.children.filter((_, at) => children[at]!.length === 0),
        inner,
      );
    if (!isCase && (inner.length > 0 || standing || !(draft.statesOutcome || draft.isUnwritten))) return inner;
    this.copies.add(sharedBytes);
    const testCase = caseOf(draft, groups, basename(name, extname(name)));
    return [{ draft, groups, testCase, isDoubtful: standing === 'doubtful' }, ...inner];
  }

  /** Sections that gave no case, though they are named or listed as the cases beside them are. */
  private warnOfPassed(passed: Draft[], cases: Found[]): void {
    const levels = new Set(
      cases.flatMap(({ draft }) => (draft.isNamed && draft.level < TITLE_LINE ? [draft.level] : [])),
    );
    for (const { heading, place, guessed, isListed, isNamed, level } of passed)
      if (guessed.length === 0 && (isListed || (isNamed && levels.has(level)))) {
        const message = `${excerpt(heading)} stands among the cases but has no steps, so it was not used.`;
        this.warnings.push({ place, message });
      }
  }
}

function chapterOf({ parent }: Draft): Draft | undefined {
  return parent && (chapterOf(parent) ?? (NAMES_TESTS.test(parent.heading) ? parent : undefined));
}

/** A title that names a case gives its id to the only one under it, and its name too if that has only a label such as `Main flow:`. */
function nameAfter(draft: Draft, groups: Draft[], { draft: { heading }, testCase }: Found): void {
  if (!namesCase(draft.heading)) return;
  testCase.externalId ??= idIn(draft.heading) ?? null;
  if (!heading.endsWith(':') || namesCase(heading)) return;
  const { externalId, title, description } = caseOf(draft, groups, testCase.title);
  Object.assign(testCase, { externalId, title, description: testCase.description ?? description });
}
