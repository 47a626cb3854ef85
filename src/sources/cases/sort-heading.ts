import { type Block, excerpt, type Heading, type Line, type SourceWarning } from './block.js';
import { namesCase } from './case-names.js';
import { splitExpected } from './expectations.js';
import type { Filing } from './filing.js';
import {
  dividesPart,
  headsPart,
  isIdAboveTitle,
  isInHeader,
  isPastSection,
  isPastTable,
  isSharedPart,
  namesTitle,
  numbersResults,
} from './headings.js';
import { type Label, labelOf } from './names.js';
import { fieldOpenedBy, LABEL_LINE } from './position.js';
import { looksLikeStep } from './wording.js';

/** Decides whether a heading is a step, a label, a title or only a caption. `line` is its text less any number. */
export function sortHeading(at: Filing, heading: Heading, line: Line, next: Block | undefined): void {
  const { text, level, place } = heading;
  const opened = fieldOpenedBy(next);
  const label = labelOfHeading(line.text);
  const isAboveAction = next?.kind === 'line' && /^action\b/i.test(next.text) && opened === 'steps';
  if ((line.marker && /^step/i.test(text)) || (!label && splitExpected(text).length > 1)) {
    at.open({ field: 'steps', value: '' }, level);
    if (isAboveAction) at.addCaption(line);
    else if (line.text) at.addStep({ ...line, indent: -1 });
    return;
  }
  if (isIdAboveTitle(heading, next)) {
    if (next?.kind === 'heading') return void (at.idAbove = text);
    at.begin(text, level, place);
    return at.open({ field: 'title', value: '' }, LABEL_LINE);
  }
  // A case may have a heading for its id, and then one for its title.
  const isAboveTitle = opened === 'title' && next?.kind === 'heading' && next.level === level;
  const isUnderCases = level > at.draft.level && /\b(?:cases|scenarios|tests)\W*$/i.test(at.draft.heading.slice(-20));
  if (label?.field === 'id' && label.value && (isAboveTitle || isUnderCases)) at.begin('', level, place);
  if (label && !label.value && namesTitle(label) && at.draft.steps.length > 0) at.begin('', level, place);
  if (isInHeader(at, heading, label)) return at.open(label ?? { field: 'aside', value: '' }, level, line);
  if (label && isPastTable(at, label)) at.draft = at.draft.parent!;
  if (label?.field === 'steps' && at.draft.children.at(-1)?.declared) at.begin(text, level, place);
  if (label && numbersResults(at, label, level)) return;
  if (label && headsPart(at, label, level, next)) return openPart(at, label, level, line);
  const isNumberedStep =
    line.marker === 'number' && !(next?.kind === 'line' && next.number) && looksLikeStep(line.text);
  const isUnderSteps = at.section?.field === 'steps' && level > at.section.level;
  if (isUnderSteps && (opened === 'expected' || opened === 'data' || isNumberedStep) && !namesCase(text))
    at.addStep({ ...line, indent: -1 });
  else if (
    namesCase(text) ||
    !((isUnderSteps && isAboveAction && at.draft.steps.lastNamed > 0) || dividesPart(at, level, next))
  )
    at.begin(label?.field === 'title' && label.value ? label.value : text, level, place);
  else at.addCaption(line);
}

/** `Expected User Experience` names a part, and is no result in it. */
function labelOfHeading(text: string): Label | undefined {
  const label = labelOf(text.replace(/^\d+ /, ''));
  return label && /^Expected(?: (?:\p{Lu}\p{Ll}+|[/&]))+$/u.test(text) ? { ...label, value: '' } : label;
}

function openPart(at: Filing, label: Label, level: number, line: Line): void {
  // An unknown section among the parts of a case does not take the later ones for its own.
  if (level === at.draft.level && at.draft.isAside && at.draft.parent!.steps.length === 0) at.draft = at.draft.parent!;
  if (isPastSection(at, label, level)) {
    if (at.draft.hasSteps) at.warnings.push(takenForOuterPart(line, at.draft.heading));
    at.draft = at.draft.parent!;
  }
  if (isSharedPart(at, label, level)) at.draft = at.draft.parent!;
  at.draft.partLevel ||= level;
  at.open(label, level, line);
}

function takenForOuterPart({ text, place }: Line, section: string): SourceWarning {
  const advice = "If it is that section's own, make its heading a deeper one.";
  return { place, message: `${excerpt(text)} was given to the steps above ${excerpt(section)}. ${advice}` };
}
