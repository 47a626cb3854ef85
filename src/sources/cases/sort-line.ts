import { type Block, type Line, resultsWithoutSteps, type SourceWarning, takenForStep, unused } from './block.js';
import { namesCase } from './case-names.js';
import { isFact, isOutcome, OUTCOME_SENTENCE } from './draft.js';
import { splitExpected } from './expectations.js';
import type { Filing } from './filing.js';
import {
  belongsToStep,
  isAfterSteps,
  isBesideSteps,
  isEntryOfStep,
  isFirstCheck,
  isLabel,
  isLikeLastLabel,
  isNoteOnResult,
  isRemark,
  isTrial,
} from './labels.js';
import { isList, isRunResult, type Label, labelIn } from './names.js';
import { fieldOpenedBy, isIndented, LABEL_LINE, TITLE_LINE } from './position.js';
import {
  followsPreconditions,
  hasOwnResult,
  headsNextStep,
  introducesSteps,
  isCaptionOfStep,
  leavesSection,
  restartsSteps,
  resumesSteps,
} from './sections.js';
import { sortScenarioLine } from './scenarios.js';
import { sortHeading } from './sort-heading.js';
import {
  captionsCases,
  headsCases,
  holdsCase,
  isTitle,
  leadsToTitle,
  numbersCase,
  repeatsOpener,
  standsAboveCase,
  standsAmongCases,
} from './titles.js';
import { asideOf, isLabelAfterResults, sortLabelAfterResults } from './unknown-labels.js';
import { isPlaceholder } from './wording.js';

/** Decides whether a line is a title, a label, a step or more of the open part. */
export function sortLine(at: Filing, line: Line, next: Block | undefined): void {
  const label = line.literal ? undefined : labelIn(line);
  sort(at, line, label, next);
  if (label) at.lastLabel = line;
}

function sort(at: Filing, line: Line, label: Label | undefined, next: Block | undefined): void {
  const isBackground = at.section?.field === 'background' && (line.marker !== null || line.indent > 1);
  if (line.headsResults && at.isTableOfResults) return at.draft.add('description', line);
  if (line.headsResults) at.warnings.push(resultsWithoutSteps(line));
  if (line.literal || isBackground) return at.addToSection(line);
  if (line.marker && isPlaceholder(line.text)) return;
  if (isCaptionOfStep(at, line, next)) return at.addCaption(line);
  if (headsCases(line, next)) return at.begin(line.text, TITLE_LINE, line.place);
  if (label && repeatsOpener(at, label, line)) at.begin('', Math.max(at.draft.level, TITLE_LINE), line.place);
  if (!label && sortScenarioLine(at, line, next)) return;
  // Whatever else the line might be, one that ends in an expectation is a step.
  const isWholeStep = !isList(label?.field) && splitExpected(line.text).length > 1;
  if (standsAmongCases(at, line) && !holdsCase(at, line, next)) beginBetweenCases(at, line);
  if (headsNextStep(at, line) || hasOwnResult(at, line, next) || (isWholeStep && !at.isInSteps))
    at.open({ field: 'steps', value: '' }, LABEL_LINE);
  if (isWholeStep) return addWholeStep(at, line);
  leaveSection(at, line, next);
  if (beginsListedCase(at, line, label, next)) return;
  if (!label && (standsAboveCase(at, line, next) || captionsCases(at, line, next)))
    return at.begin(line.text, Math.max(at.draft.level, TITLE_LINE), line.place);
  if (!label && isLabelAfterResults(at, line) && !isAfterSteps(at, line) && !isTitle(at, line, at.head, next))
    return sortLabelAfterResults(at, line);
  if (isBesideSteps(at, line) && !isList(label?.field) && label?.field !== 'data')
    return at.open(label ?? asideOf(line), LABEL_LINE, line);
  if (label) return sortLabel(at, label, line, next);
  if (!isAfterSteps(at, line) || isTitle(at, line, undefined, next)) return sortText(at, line, next);
  at.open(asideOf(line), LABEL_LINE, line);
  at.warnings.push(unused(line));
}

/** Lone items that follow one another are one list, named after the heading above them. */
function beginBetweenCases(at: Filing, { place }: Line): void {
  const { titleItem } = at;
  if (!at.draft.isListed) return;
  at.begin('', TITLE_LINE, place);
  at.titleItem = titleItem;
}

function addWholeStep(at: Filing, line: Line): void {
  // An item that holds all of Given, When and Then is a scenario of its own.
  if (line.marker && !at.draft.labelled && /^given /i.test(line.text)) at.begin(line.text, TITLE_LINE, line.place);
  at.addStep(line);
}

function leaveSection(at: Filing, line: Line, next: Block | undefined): void {
  if (leavesSection(at, line)) at.section = at.draft.labelled ? { field: 'steps', level: LABEL_LINE } : undefined;
  // A title is never a whole list.
  if (at.section?.field === 'title' && line.marker && next?.kind === 'line' && next.marker === line.marker)
    at.section = line.marker === 'number' ? undefined : { ...at.section, field: 'description' };
}

/** Begins a case, if this item of a list is its title. */
function beginsListedCase(at: Filing, line: Line, label: Label | undefined, next: Block | undefined): boolean {
  const isHolder = label?.field !== 'expected' && holdsCase(at, line, next);
  if (isHolder || (!label && numbersCase(at, line, next))) {
    at.begin(line.text, TITLE_LINE, line.place);
    at.draft.isListed = true;
    at.draft.isNested = isHolder;
    at.titleItem = { line, holdsCase: isHolder };
    return true;
  }
  if (label || !line.bold || line.marker !== 'number' || next?.kind !== 'line' || next.number !== 1) return false;
  // No list counts from 1 again just after one of its own items.
  const isBeside = !isIndented(next, line);
  if (isBeside) sortAsHeading(at, line, next);
  else if (!at.section && !namesCase(at.draft.heading)) at.warnings.push(takenForStep(line));
  return isBeside;
}

function sortAsHeading(at: Filing, line: Line, next: Block | undefined): void {
  const { text, place } = line;
  sortHeading(at, { kind: 'heading', level: TITLE_LINE, text, place }, line, next);
}

function sortLabel(at: Filing, label: Label, line: Line, next: Block | undefined): void {
  // Facts about the case that stand beside its test data are no steps.
  if (label.field === 'data' && line.indent === at.head?.indent && at.draft.guessed.every(isFact))
    at.draft.retractSentences();
  const { head } = at;
  if (head ? belongsToStep(label, line, head) : isFirstCheck(at, label, line)) return at.addStep(line);
  if (isTrial(label, line, next)) return at.addStep({ ...line, text: label.value });
  const isAsideOfStep =
    head &&
    label.field === 'aside' &&
    label.value &&
    (!line.marker || at.draft.steps.isUnder(line) || isRunResult(label.value) || isLikeLastLabel(at, line));
  if (isAsideOfStep && isEntryOfStep(at, label, line, head)) return at.addStep(line);
  if (isAsideOfStep || isNoteOnResult(at, label, line)) return at.addRemark(line);
  if (!isLabel(at, label, line, head) || isResultAfterAll(at, label, line, next)) return sortText(at, line, next);
  if (restartsSteps(at, label, next)) at.warnings.push(takenForMoreSteps(line));
  at.open(label, LABEL_LINE, line);
}

function sortText(at: Filing, line: Line, next: Block | undefined): void {
  if (isTitle(at, line, at.head, next)) return sortAsHeading(at, line, next);
  if (introducesSteps(at, line, next) || followsPreconditions(at, line, next) || leadsToTitle(at, line, next))
    return at.describe(line);
  const outcome = line.marker || at.section?.field === 'postconditions' ? null : OUTCOME_SENTENCE.exec(line.text);
  if (outcome) {
    const field = outcome.groups?.passes ? 'passCriteria' : 'failCriteria';
    return at.open({ field, value: line.text.slice(outcome[0].length) }, LABEL_LINE, line);
  }
  if (resumesSteps(at, line)) {
    at.draft.followsPreconditions = at.section?.field === 'preconditions' && at.draft.steps.length === 0;
    at.section = { field: 'steps', level: LABEL_LINE };
  }
  at.addToSection(line);
}

/** After a result, `Status: Approved` is one more, unless it is written as the labels are. Where that does not show, it warns. */
function isResultAfterAll(at: Filing, { field, value }: Label, line: Line, next: Block | undefined): boolean {
  const { section } = at;
  if (!section || !isOutcome(section.field) || isList(field) || isRemark(line.text, value)) return false;
  if (!value && (line.bold || line.text.endsWith(':'))) return false;
  const opened = fieldOpenedBy(next);
  if (field === 'title' && opened === field) return true;
  if (field !== 'aside' && (field === 'data' || (value && opened && opened !== 'aside'))) return false;
  if (value && line.stressed === false && (section.label?.stressed ?? section.level < LABEL_LINE)) return true;
  if (!line.stressed || !section.label?.stressed) at.warnings.push(unused(line));
  return false;
}

function takenForMoreSteps({ place }: Line): SourceWarning {
  const advice = 'If they are another case, put a "Title:" line or a heading above them.';
  return { place, message: `These steps count from 1 again, and were taken for more of the case above. ${advice}` };
}
