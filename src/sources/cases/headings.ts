import type { Block, Heading, Line } from './block.js';
import { idIn, namesCase } from './case-names.js';
import { isOutcome } from './draft.js';
import { type Label, isList } from './names.js';
import { fieldOpenedBy, isIndented, type Position, TITLE_LINE } from './position.js';
import { looksLikeAction, looksLikeStep, mayBeResult, mentionsCheck } from './wording.js';

/** Its subheadings and lists say what to do if a test fails. */
const ADVICE = /troubleshooting|^known /i;

/** A heading that is only an id, just above the title: another heading, or a bold line. */
export function isIdAboveTitle({ text, level }: Heading, next: Block | undefined): boolean {
  const isTitle = next?.kind === 'heading' ? next.level <= level : next?.kind === 'line' && next.bold && !next.marker;
  return isTitle === true && idIn(text) === text && !fieldOpenedBy(next) && !namesCase((next as Heading | Line).text);
}

/** Where a case's parts are headings like its own, with their values in them, each such heading is one. */
export function isInHeader({ draft }: Position, { text, level }: Heading, label: Label | undefined): boolean {
  const hasBegun = level === draft.partLevel && level === draft.level && draft.part('id').length > 0;
  return (
    hasBegun && draft.steps.length === 0 && label?.field !== 'id' && !namesCase(text) && /^[^:]{1,30}: /.test(text)
  );
}

/** `Test name` is only ever a label, where `Test` and `Summary` may be titles themselves. */
export const namesTitle = ({ field, name }: Label): boolean => field === 'title' && /(?:title|name)\W*$/i.test(name);

/** `# Checks` and `## Setup: first start` are titles, though they begin like labels. */
export function headsPart(at: Position, label: Label, level: number, next: Block | undefined): boolean {
  const { draft, root } = at;
  const { field, value } = label;
  const isBelow = level > draft.level;
  if (isCaseNamed(at, label, level, next)) return false;
  if (field === 'expected' && value) return true;
  const isUntitled = draft !== root && !draft.heading && draft.steps.length === 0;
  if (field === 'title' && !value && namesTitle(label) && draft !== root && draft.steps.length === 0) return true;
  if (field === 'title') return value ? isUntitled && level === draft.level : isBelow && level > 1;
  if (value) return field === 'id' || (isBelow && draft !== root && field !== 'aside');
  return level > 1 || draft !== root || field === 'steps' || field === 'preconditions';
}

/** Beside the cases, `## Data` with steps of its own is one more of them. */
function isCaseNamed({ draft }: Position, { field, value }: Label, level: number, next: Block | undefined): boolean {
  const opened = fieldOpenedBy(next);
  const hasOwnParts =
    ((opened === 'steps' || opened === 'preconditions') && (next?.kind !== 'heading' || next.level > level)) ||
    (field === 'data' && next?.kind === 'line' && next.boxed === true && looksLikeStep(next.text));
  if (!hasOwnParts || value || field === 'steps' || field === 'expected' || field === 'title' || field === 'id')
    return false;
  if (draft.steps.length > 0) return level <= draft.level && level !== draft.partLevel;
  return next?.kind === 'heading' && !isList(field) && field !== 'description' && draft.partLevel === 0;
}

/** Results that are headed as the parts of a case with none are that case's, though another section stands between. */
export function isPastSection({ draft }: Position, { field }: Label, level: number): boolean {
  const { parent } = draft;
  if (!parent || !isOutcome(field) || level !== draft.level || level !== parent.partLevel) return false;
  const isCase = draft.partLevel > 0 || draft.stepsName !== '' || draft.isNamed || draft.declared;
  return !isCase && parent.stepsName !== '' && parent.steps.length > 0 && parent.part(field).length === 0;
}

/** A part beside the cases, and not in the last of them, is shared by them all. */
export function isSharedPart({ draft }: Position, { field }: Label, level: number): boolean {
  const isBeside = draft.partLevel === 0 ? level < draft.level : level <= draft.level && level < draft.partLevel;
  return isBeside && field !== 'steps' && draft.level < TITLE_LINE && draft.parent !== undefined && draft.hasSteps;
}

/** `### Result 2` under `## Expected results` only numbers them. */
export const numbersResults = ({ section }: Position, { field, value }: Label, level: number): boolean =>
  field === 'expected' && !value && section?.field === field && level > section.level;

const givesOrder = ({ marker, text }: Line): boolean =>
  marker !== null && looksLikeAction(text) && !mayBeResult(text) && !mentionsCheck(text);

/** Whether a heading only divides a part of the case, which goes on under it. */
export function dividesPart({ draft, section }: Position, level: number, next: Block | undefined): boolean {
  const isDivisible = section && (isList(section.field) || ADVICE.test(section.name ?? ''));
  const headsActions = section && isOutcome(section.field) && next?.kind === 'line' && givesOrder(next);
  if (isDivisible && level > section.level && !fieldOpenedBy(next) && !headsActions) return true;
  const { head } = draft.steps;
  if (!head || next?.kind !== 'line') return false;
  return (
    ((next.number ?? 0) > 1 && !isIndented(head, next)) ||
    (/^(?:when|then) /i.test(next.text) && draft.steps.scenario.awaitsThen)
  );
}

/** A part under a table of cases is not the last row's own. */
export const isPastTable = ({ draft }: Position, { field }: Label): boolean =>
  draft.declared && (draft.before?.declared === true || (field === 'steps' && draft.steps.length > 0));
