import type { TestCase } from '../../domain/cases/test-case.js';
import type { InputLimits } from '../../domain/common/input-limits.js';
import { type Block, type SourceWarning, takenForPastResult, takenForStep, type Values } from './block.js';
import { CaseFinder } from './case-finder.js';
import { bytesOfCopy, Copies } from './copies.js';
import type { Draft } from './draft.js';
import { isReadme } from './guesses.js';
import { withKnownLabel } from './labels.js';
import { Ledger } from './ledger.js';
import { outcomeOf } from './leftovers.js';
import { Lookahead } from './lookahead.js';
import { Outline } from './outline.js';
import { tooManyCases, tooManySteps } from './refusals.js';
import { loneResultOf, reviewCases } from './review.js';
import { changePartOf } from './names.js';
import { looksLikeAction, looksLikeStep } from './wording.js';
import { ValueLedger } from './value-ledger.js';

export interface SourceContents {
  cases: TestCase[];
  warnings: SourceWarning[];
}

/** The one step from a document's blocks to its cases. It takes them one by one, so that a limit stops the reader early. */
export class CaseBuilder {
  private readonly ledger = new Ledger();
  private readonly outline = new Outline(this.ledger);
  private readonly values = new ValueLedger();
  private readonly lookahead = new Lookahead((block, next) => this.read(block, next));
  private counted: Draft | undefined;
  private count = 0;
  private readonly copies: Copies;
  private readonly changeParts = new Set<string | undefined>();

  constructor(
    private readonly name: string,
    private readonly limits: InputLimits,
  ) {
    this.copies = new Copies(name, limits);
  }

  readonly add = (block: Block | Values): void => {
    if (block.kind === 'values') return this.values.note(block);
    // A warning must not hide the next line from the one before it.
    if (block.kind === 'warning') return void this.outline.at.warnings.push(block);
    // Readers copy these themselves: a Background, a merged cell, a precondition that is named by its id.
    if (block.kind === 'background') this.copies.add(bytesOfCopy(block.action) + bytesOfCopy(block.data ?? ''));
    if (block.kind === 'field' && block.field === 'preconditions')
      this.copies.add(block.text.split('\n').reduce((sum, text) => sum + bytesOfCopy(text), 0));
    if (block.kind === 'heading' || (block.kind === 'line' && !block.marker))
      this.changeParts.add(changePartOf(block.text));
    this.lookahead.add(withKnownLabel(block));
  };

  private read(block: Block, next: Block | undefined): void {
    this.outline.read(block, next);
    const { draft } = this.outline.at;
    this.values.follow(block.place, draft);
    const { casesPerFile, stepsPerCase } = this.limits;
    if (draft.steps.length > stepsPerCase) throw tooManySteps(this.name, this.limits, draft.place);
    if (draft === this.counted || !(draft.declared || draft.steps.length > 0)) return;
    this.counted = draft;
    if (++this.count > casesPerFile) throw tooManyCases(this.name, this.limits);
  }

  finish(): SourceContents {
    this.lookahead.end();
    const { root, warnings } = this.outline.at;
    const found = new CaseFinder(this.name, warnings, this.copies).casesIn(root, this.ledger.size);
    const told = new Set(warnings.map(({ place }) => place));
    const doubts = found.flatMap(({ draft, testCase }) => [
      ...[draft.likelyTitle].flatMap((line) => (line && !told.has(line.place) ? [takenForStep(line)] : [])),
      ...draft.steps.doubts,
      ...draft.pastResults.map(takenForPastResult),
      ...(draft.declared ? loneResultOf(testCase, draft.place) : []),
    ]);
    const lost = this.ledger.warnings(outcomeOf(found), [...warnings, ...doubts]);
    const lostValues = this.values.warnings(found, [...warnings, ...lost]);
    const review = reviewCases(found.map(({ draft, testCase }) => ({ testCase, place: draft.place })));
    return {
      cases: found.map(({ testCase }) => testCase),
      warnings: [...warnings, ...lost, ...lostValues, ...doubts, ...review].map(({ place, message }) => ({
        place,
        message,
      })),
    };
  }

  /** Its lists say how to make a change and undo it, and must not be carried out as tests. */
  get isChangeRecord(): boolean {
    return this.changeParts.has('undo') && this.changeParts.has('other');
  }

  /** Whether a file with no steps still tells someone what to do, in sentences. */
  readsLikeProse(draft = this.outline.at.root): boolean {
    const texts = [...draft.part('description'), ...draft.steps.steps().map(({ action }) => action)];
    const clauses = texts.flatMap((text) => text.slice(0, 2000).split(/[.,;] (?:and )?| and /));
    const isProse = clauses.filter(looksLikeStep).length > 1 && clauses.some(looksLikeAction);
    // Numbered lines or rows may be steps in any language.
    const isNumbered =
      draft.guessed.filter(({ marker }) => marker === 'number').length > 1 ||
      texts.some((text) => /^1\.? \| \p{L}+ \p{L}|\| 1[.)] [^|\n]{1,500}\n2[.)] /u.test(text));
    return (
      !isReadme(this.name) && (isProse || isNumbered || draft.children.some((child) => this.readsLikeProse(child)))
    );
  }
}
