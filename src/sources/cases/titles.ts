import type { Block, Line } from './block.js';
import { namesCase } from './case-names.js';
import { isOutcome } from './draft.js';
import { dividesPart } from './headings.js';
import { type Field, isList, type Label, labelOf } from './names.js';
import { fieldOpenedBy, isIndented, type Position, TITLE_LINE } from './position.js';
import {
  actsOnScreen,
  gherkinOf,
  holdsStep,
  isScenario,
  looksLikeAction,
  looksLikeCheck,
  looksLikeStep,
  mayBeOrder,
} from './wording.js';

/** A title that begins like an action. */
const NAMES_FLOW = /^\p{L}+(?: (?!the |an? )\p{L}+)? (?:flows?|tests|functionality|journey|scenarios)$/iu;
/** `Deleting a person`, where a step would say `Delete`. */
const NAMES_ACTIVITY = /^(?!using|during|bring|ping|string)\p{L}{2,}ing /iu;
const NAMES_CASES = /^(?:test ?(?:cases|scenarios)|scenarios):?$/i;
const isCaseItem = (text: string): boolean => /^test ?case ?\d*: \S/i.test(text);
const FIRST_PARTS = new Set<Field | undefined>(['steps', 'preconditions', 'description']);

const mayBeTitle = (label: Label | undefined): boolean =>
  !label || (label.value !== '' && label.field !== 'description');

const beginsScenario = (lines: Line[]): boolean =>
  gherkinOf(lines[0]?.text ?? '').word === 'given' && isScenario(lines.map(({ text }) => text));

/** The lines do several things, and then check. */
function isWholeTest(lines: Line[]): boolean {
  const checkAt = lines.findIndex(({ text }) => looksLikeCheck(text));
  return checkAt > 1 && lines.slice(0, checkAt).some(({ text }) => mayBeOrder(text));
}

/** Whether an item of an outer list is a title, with its case indented under it. */
export function holdsCase({ draft, section, titleItem }: Position, line: Line, next: Block | undefined): boolean {
  if (!line.marker || next?.kind !== 'line' || !mayBeTitle(labelOf(line.text))) return false;
  const opened = fieldOpenedBy(next);
  const beginsCase = opened === 'preconditions' || (next.marker !== null && isCaseItem(next.text));
  if (!isIndented(next, line) && !(beginsCase && next.indent > line.indent)) return false;
  if (titleItem?.holdsCase) return line.indent <= titleItem.line.indent;
  const introducesDetails = line.text.endsWith(':') && !(line.bold && line.marker === 'bullet');
  if (section || draft.steps.head?.marker || introducesDetails) return false;
  if (beginsCase || opened === 'steps') return true;
  if (!next.marker) return beginsScenario(line.nested ?? []);
  if (namesCase(line.text) && !opened) return true;
  const hasOwnList = !opened && next.marker === 'number' && line.nested?.[1]?.marker === 'number';
  if (hasOwnList && NAMES_CASES.test(draft.heading) && !line.text.endsWith('.')) return true;
  const isOrder = (line.marker === 'bullet' ? actsOnScreen : mayBeOrder)(line.text);
  if (!isOrder && isWholeTest(line.nested ?? [])) return true;
  if (NAMES_ACTIVITY.test(line.text) && !looksLikeStep(line.text) && next.marker !== 'bullet') return true;
  // Boxes to tick are the steps, and what has none only names them.
  const namesSteps = !looksLikeAction(line.text) || NAMES_FLOW.test(line.text) || (next.boxed === true && !line.boxed);
  return looksLikeAction(next.text) && namesSteps && !line.text.endsWith('.');
}

/** An item with nothing under it, in a list whose items are cases, is no step of the case above. */
export function standsAmongCases({ titleItem }: Position, line: Line): boolean {
  if (!titleItem?.holdsCase || line.indent > titleItem.line.indent || line.marker !== titleItem.line.marker)
    return false;
  return !labelOf(line.text);
}

/** Under a step, `Title: Trip` is something to fill in. */
function opensCase(line: Line, next: Line): boolean {
  const opened = fieldOpenedBy(next);
  if (opened === 'steps' || opened === 'preconditions') return !/^(?:action|step)\b/i.test(next.text);
  if ((opened !== 'id' && opened !== 'title' && opened !== 'description') || line.text.endsWith(':')) return false;
  const mayBeEntry = /^(?:id|title|name|description|summary):/i.test(next.text) && looksLikeAction(line.text);
  return (
    !mayBeEntry && (line.bold === true || !isIndented(next, line) || /^(?:description|objective):$/i.test(next.text))
  );
}

/** Whether a numbered line is a title, with the labelled parts of its case after it. */
export function numbersCase(at: Position, line: Line, next: Block | undefined): boolean {
  const { draft, section, previous, titleItem } = at;
  if (line.marker !== 'number' || line.namesStep || next?.kind !== 'line' || next.marker === 'number') return false;
  if (!opensCase(line, next) || (isList(section?.field) && !section?.first)) return false;
  if (!titleItem) return draft.steps.length === 0 && !isList(section?.field);
  const signs = [line.number === titleItem.line.number! + 1, line.after === 'gap', previous?.marker !== 'number'];
  return draft.steps.length > 0 && signs.filter(Boolean).length > 1;
}

/** A line with no marker is a title if it names a case, is bold, or stands just before a case's first part. */
export function isTitle(at: Position, line: Line, head: Line | undefined, next: Block | undefined): boolean {
  const { section, draft, root } = at;
  if (line.marker || (head && head.indent >= 0 && isIndented(line, head))) return false;
  if (namesCase(line.text)) return true;
  if ((section && !section.first) || (line.after !== 'gap' && draft.steps.length > 0)) return false;
  const beginsCase = FIRST_PARTS.has(fieldOpenedBy(next)) || (next?.kind === 'line' && next.number === 1);
  const isInCase = section && (isOutcome(section.field) || (section.field === 'steps' && draft.steps.length > 0));
  const isCaption = isInCase && line.text.endsWith(':') && next?.kind === 'line';
  if (line.bold) return !isCaption || beginsCase || looksLikeAction(next.text);
  if (line.after !== 'gap' || line.text.length > 120 || /[.:!]$/.test(line.text)) return false;
  if (dividesPart(at, TITLE_LINE, next)) return false;
  const isFirst = draft === root && !section && draft.part('title').length + draft.part('description').length === 0;
  return beginsCase && (draft.steps.length > 0 ? draft.level >= TITLE_LINE || draft === root : isFirst);
}

/** The id or title with which this case began, written again in the same way, begins the next case. */
export function repeatsOpener({ draft }: Position, { field, name, value }: Label, line: Line): boolean {
  const { opener } = draft;
  if (!opener || !value || draft.steps.length === 0 || draft.heading !== '') return false;
  if (field !== 'id' && !(field === 'title' && line.after === 'gap')) return false;
  return line.marker === opener.marker && line.indent <= opener.indent && labelOf(opener.text)?.name === name;
}

/** A line just above the next case's id or title, and apart from the last case's steps and results, is of the next. */
export function standsAboveCase({ draft, section, previous }: Position, line: Line, next: Block | undefined): boolean {
  const opened = fieldOpenedBy(next);
  if ((opened !== 'id' && opened !== 'title') || next?.kind !== 'line' || line.marker) return false;
  if (draft.steps.length === 0 || !draft.opener || draft.part(opened).length === 0) return false;
  const isApart = labelOf(previous!.text)?.field === 'aside' || (line.after === 'gap' && previous!.marker !== null);
  return isApart && (!section || section.first !== undefined) && !holdsStep(line.text) && !/[.!]$/.test(line.text);
}

/** A line that is apart from a case's results, and just above the next title, is no result. */
export function leadsToTitle({ section }: Position, line: Line, next: Block | undefined): boolean {
  if (!section?.first || !isOutcome(section.field) || line.marker || line.after !== 'gap') return false;
  if (next?.kind !== 'line' || next.after === 'gap' || next.marker || !namesCase(next.text)) return false;
  return !holdsStep(line.text) && !namesCase(line.text) && !line.bold && !/[.!]$/.test(line.text);
}

/** `Test cases:` heads some, as does an item that has it under it. */
export function headsCases(line: Line, next: Block | undefined): boolean {
  if (next?.kind !== 'line') return false;
  if (!line.marker) return NAMES_CASES.test(line.text) && next.marker === 'number' && isIndented(next, line);
  return !next.marker && NAMES_CASES.test(next.text) && isIndented(next, line) && !looksLikeStep(line.text);
}

/** Cases that are numbered count on past the captions between them. */
export function captionsCases({ draft, titleItem }: Position, line: Line, next: Block | undefined): boolean {
  if (!titleItem || line.marker || line.after !== 'gap' || isIndented(line, titleItem.line)) return false;
  const isAboveItem = next?.kind === 'line' && next.marker === 'number' && draft.steps.head?.marker !== 'number';
  return isAboveItem && draft.steps.length > 0 && !/[.:!]$/.test(line.text) && !looksLikeStep(line.text);
}
