import type { Block, Line } from './block.js';
import { isOutcome } from './draft.js';
import { isList, type Label, labelOf } from './names.js';
import { fieldOpenedBy, isIndented, type Position } from './position.js';
import { looksLikeAction, looksLikeCheck, looksLikeStep } from './wording.js';

// Where a part of a case begins or ends with no label to say so.

/** A bare `Step 2` or a first `Step 1: …` ends the part before it. Among results, it does so only if it goes on counting the steps. */
export function headsNextStep({ draft, section }: Position, { namesStep, number, text }: Line): boolean {
  if (!namesStep || !section || section.field === 'steps') return false;
  if (isOutcome(section.field)) return !text && number === draft.steps.lastNamed + 1 && number > 1;
  return !text || (number === 1 && section.first !== undefined && draft.steps.length === 0);
}

/** An item with an expectation under it is a step, though it stands among the preconditions. */
export function hasOwnResult({ section }: Position, line: Line, next: Block | undefined): boolean {
  if (section?.field !== 'preconditions' || !line.marker || next?.kind !== 'line' || !isIndented(next, line))
    return false;
  return fieldOpenedBy(next) === 'expected' && !isList(labelOf(line.text)?.field);
}

/** Under a bare `Step 1`, a line that is set off as a caption, or repeats the title, is not what to do. */
export function isCaptionOfStep({ draft }: Position, line: Line, next: Block | undefined): boolean {
  const { head, awaitsText } = draft.steps;
  if (line.marker || !head?.namesStep || !awaitsText || next?.kind !== 'line' || fieldOpenedBy(next)) return false;
  const isSetOff = line.stressed === true && !looksLikeAction(line.text) && !labelOf(line.text);
  const isAboveList = beginsList(line, next) || next.marker === 'bullet';
  return line.underlined === true || (isAboveList && (isSetOff || draft.heading.endsWith(line.text)));
}

/** A caption between the items of the preconditions and a numbered list. */
export function followsPreconditions({ section }: Position, line: Line, next: Block | undefined): boolean {
  if (section?.field !== 'preconditions' || section.first?.marker !== 'bullet' || line.marker) return false;
  return line.after === 'gap' && !/[.:]$/.test(line.text) && beginsList(line, next) && !looksLikeStep(line.text);
}

/** A line between the label of the steps, or a bare `Step 1`, and their numbered list. */
export function introducesSteps({ draft, section }: Position, line: Line, next: Block | undefined): boolean {
  const { head, awaitsText } = draft.steps;
  const isFirst = head ? head.namesStep === true && awaitsText : section?.field === 'steps';
  return isFirst && !line.marker && beginsList(line, next) && !looksLikeStep(line.text);
}

const beginsList = (line: Line, next: Block | undefined): boolean =>
  next?.kind === 'line' && next.number === 1 && !next.namesStep && next.indent <= line.indent;

/** Whether the line is past the part that a label began, though no other label has come. */
export function leavesSection({ section }: Position, line: Line): boolean {
  if (!section?.label || !section.first || !line.marker || section.field === 'steps') return false;
  const { label, first, field } = section;
  // A label that is an item of a list covers only what is under it, not the next item.
  if (label.marker) return line.marker === label.marker && line.indent <= label.indent;
  return !isList(field) && line.indent < label.indent && (!first.marker || line.indent < first.indent);
}

/** The numbered list goes on, or begins, after a label that had no list of its own or one of another kind. */
export function resumesSteps({ draft, section }: Position, line: Line): boolean {
  if (!section) return false;
  const { field, label, first } = section;
  const { head } = draft.steps;
  if (field === 'steps' || line.marker !== 'number' || first?.marker === 'number') return false;
  const isStep =
    looksLikeAction(line.text) ||
    (field === 'preconditions' && !first?.text.endsWith(':') && looksLikeCheck(line.text.slice(0, 10)));
  // With no steps above it, a list of actions under "Verification" is the test itself.
  const mayHeadSteps =
    field === 'description' || (draft.steps.length === 0 && /^v(?:erif|alid)/i.test(section.name ?? ''));
  if (!head) return (first !== undefined || mayHeadSteps) && line.indent <= (first?.indent ?? 0) && isStep;
  if (!label || isIndented(line, head)) return false;
  // Results may carry the numbers of their steps, or count on from them.
  if (isOutcome(field) && !isStep && (!first || line.number! <= (head.number ?? 0))) return false;
  return (line.number ?? 0) > 1 || (first !== undefined && isStep);
}

/** A second label of steps whose list counts from 1 again may begin a case whose title was not recognised. */
export const restartsSteps = ({ draft }: Position, { field, name }: Label, next: Block | undefined): boolean =>
  field === 'steps' && name === draft.stepsName && draft.steps.length > 0 && next?.kind === 'line' && next.number === 1;
