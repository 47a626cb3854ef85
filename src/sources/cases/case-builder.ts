import { basename, extname } from 'node:path';
import type { TestCase } from '../../domain/cases/test-case.js';
import type { InputLimits } from '../../domain/common/input-limits.js';
import { type Block, type Line, type SourceWarning, takenForPastResult, unused } from './block.js';
import { type Draft, namesCase } from './draft.js';
import { withKnownLabel } from './labels.js';
import { Outline } from './outline.js';
import { TITLE_LINE } from './position.js';
import { tooManyCases, tooManySteps } from './refusals.js';
import { loneResultOf, reviewCases } from './review.js';
import { changePartOf } from './names.js';
import { looksLikeAction, looksLikeStep } from './wording.js';

export interface SourceContents {
  cases: TestCase[];
  warnings: SourceWarning[];
}

/** The one step from a document's blocks to its cases. It takes them one by one, so that a limit stops the reader early. */
export class CaseBuilder {
  private readonly outline = new Outline();
  private waiting: Block | undefined;
  private counted: Draft | undefined;
  private count = 0;
  private readonly changeParts = new Set<string | undefined>();

  constructor(
    private readonly name: string,
    private readonly limits: InputLimits,
  ) {}

  readonly add = (block: Block | undefined): void => {
    // A warning must not hide the next line from the one before it.
    if (block?.kind === 'warning') return void this.outline.warnings.push(block);
    const next = block && withKnownLabel(block);
    if (this.waiting) this.outline.read(this.waiting, next);
    this.waiting = next;
    if (next?.kind === 'heading' || (next?.kind === 'line' && !next.marker))
      this.changeParts.add(changePartOf(next.text));
    const { draft } = this.outline;
    const { casesPerFile, stepsPerCase } = this.limits;
    if (draft.steps.length > stepsPerCase) throw tooManySteps(this.name, this.limits, draft.place);
    if (draft === this.counted || !(draft.declared || draft.steps.length > 0)) return;
    this.counted = draft;
    if (++this.count > casesPerFile) throw tooManyCases(this.name, this.limits);
  };

  finish(): SourceContents {
    this.add(undefined);
    const { root, warnings } = this.outline;
    const found = this.casesUnder(root, []);
    const [only] = found;
    if (only && found.length === 1 && only.draft !== root && !only.draft.declared) {
      // What a file says of itself, as in front matter, is about its one case.
      const whole = root.toCase([], '');
      only.testCase.externalId = whole.externalId ?? only.testCase.externalId;
      only.testCase.title = root.part('title')[0] ?? only.testCase.title;
      only.testCase.description ??= whole.description;
    }
    const doubts = found.flatMap(({ draft, testCase }) => [
      ...draft.steps.doubts,
      ...draft.pastResults.map(takenForPastResult),
      ...(draft.declared ? loneResultOf(testCase, draft.place) : []),
    ]);
    const review = reviewCases(found.map(({ draft, testCase }) => ({ testCase, place: draft.place })));
    return {
      cases: found.map(({ testCase }) => testCase),
      warnings: [...warnings, ...doubts, ...review].map(({ place, message }) => ({ place, message })),
    };
  }

  /** Its lists say how to make a change and undo it, and must not be carried out as tests. */
  get isChangeRecord(): boolean {
    return this.changeParts.has('undo') && this.changeParts.has('other');
  }

  /** Whether a file with no steps still tells someone what to do, in sentences. */
  readsLikeProse(draft = this.outline.root): boolean {
    const texts = [...draft.part('description'), ...draft.steps.steps().map(({ action }) => action)];
    const clauses = texts.flatMap((text) => text.slice(0, 2000).split(/[.,;] (?:and )?| and /));
    const isProse = clauses.filter(looksLikeStep).length > 1 && clauses.some(looksLikeAction);
    // Numbered lines or rows may be steps in any language.
    const isNumbered =
      draft.guessed.filter(({ marker }) => marker === 'number').length > 1 ||
      texts.some((text) => /^1\.? \| \p{L}+ \p{L}/u.test(text));
    return !this.isReadme && (isProse || isNumbered || draft.children.some((child) => this.readsLikeProse(child)));
  }

  /** A README's instructions are not a test, unless it says that they are. */
  private get isReadme(): boolean {
    return /^readme\./i.test(basename(this.name));
  }

  private casesUnder(draft: Draft, groups: Draft[]): { draft: Draft; testCase: TestCase }[] {
    const { name } = this;
    const isCase = draft.declared || (draft.hasSteps && (draft.labelled || draft.statesOutcome || !this.isReadme));
    if (isCase) draft.adoptOutcomes();
    else if (!draft.guessed.every(isFact)) this.warnOf(draft.guessed);
    const inner = draft.children.flatMap((child) => this.casesUnder(child, isCase ? groups : [...groups, draft]));
    const [only] = inner;
    // A bold label that is not known, such as `Main flow:`, does not name the case whose steps it heads.
    if (
      only &&
      !isCase &&
      inner.length === 1 &&
      namesCase(draft.heading) &&
      only.draft.heading.endsWith(':') &&
      !namesCase(only.draft.heading)
    ) {
      const { externalId, title, description } = draft.toCase(groups, only.testCase.title);
      Object.assign(only.testCase, { externalId, title, description: only.testCase.description ?? description });
    }
    if (isCase) this.warnOfLeftOvers(draft);
    if (isCase ? !draft.labelled && !draft.endsChecked : inner.length === 0) this.warnOf(draft.introduction);
    if (!isCase && (inner.length > 0 || !(draft.statesOutcome || draft.isUnwritten))) return inner;
    return [{ draft, testCase: draft.toCase(groups, basename(name, extname(name))) }, ...inner];
  }

  /** What follows the last step is likely to be its result, whatever its label and language, if nothing else is. */
  private warnOfLeftOvers(draft: Draft): void {
    if (!draft.endsChecked) this.warnOf(draft.leftOver);
    for (const { level, steps, leftOver, children } of draft.children)
      if (steps.length === 0 && children.length === 0 && (level === TITLE_LINE || !draft.endsChecked))
        this.warnOf(leftOver);
  }

  private warnOf(lines: Line[]): void {
    if (lines[0]) this.outline.warnings.push(unused(lines[0], lines.length - 1));
  }
}

/** An item such as `Build: 7`. */
const isFact = ({ text, marker }: Line): boolean =>
  marker === 'bullet' && /^[\p{L} -]{1,30}: \S/u.test(text) && !looksLikeStep(text);
