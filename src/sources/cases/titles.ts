import type { Block, Line } from './block.js';
import { isOutcome, namesCase } from './draft.js';
import { type Field, isList, type Label, labelOf } from './names.js';
import { fieldOpenedBy, isIndented, type Position, TITLE_LINE } from './position.js';
import { looksLikeAction } from './wording.js';

/** A title that begins like an action. */
const NAMES_FLOW = /^\p{L}+(?: (?!the |an? )\p{L}+)? (?:flows?|tests|functionality|journey|scenarios)$/iu;
const FIRST_PARTS = new Set<Field | undefined>(['steps', 'preconditions', 'description']);

/** Whether an item of an outer list is a title, with its case indented under it. */
export function holdsCase({ draft, section, titleItem }: Position, line: Line, next: Block | undefined): boolean {
  if (!line.marker || next?.kind !== 'line' || !isIndented(next, line) || labelOf(line.text)?.value === '')
    return false;
  if (titleItem?.holdsCase) return line.indent <= titleItem.line.indent;
  const opened = fieldOpenedBy(next);
  const introducesDetails = line.text.endsWith(':') && !(line.bold && line.marker === 'bullet');
  if (section || draft.steps.head?.marker || introducesDetails) return false;
  if (opened === 'steps' || opened === 'preconditions') return true;
  // Boxes to tick are the steps, and what has none only names them.
  const namesSteps = !looksLikeAction(line.text) || NAMES_FLOW.test(line.text) || (next.boxed === true && !line.boxed);
  return next.marker !== null && looksLikeAction(next.text) && namesSteps && !line.text.endsWith('.');
}

/** Under a step, `Title: Trip` is something to fill in. */
function opensCase(line: Line, next: Line): boolean {
  const opened = fieldOpenedBy(next);
  if (opened === 'steps' || opened === 'preconditions') return !/^(?:action|step)\b/i.test(next.text);
  if ((opened !== 'id' && opened !== 'title' && opened !== 'description') || line.text.endsWith(':')) return false;
  const mayBeEntry = /^(?:id|title|name|description|summary):/i.test(next.text) && looksLikeAction(line.text);
  return !mayBeEntry && (line.bold === true || !isIndented(next, line));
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
  const isFirst = draft === root && !section && draft.part('title').length + draft.part('description').length === 0;
  return beginsCase && (draft.steps.length > 0 ? draft.level >= TITLE_LINE || draft === root : isFirst);
}

/** Beside the cases, `## Data` with steps of its own is one more of them. */
export function isCaseNamed({ draft }: Position, { field, value }: Label, level: number, next: Block): boolean {
  if (value || field === 'steps' || field === 'expected' || field === 'title' || field === 'id') return false;
  if (draft.steps.length > 0) return level <= draft.level && level !== draft.partLevel;
  return next.kind === 'heading' && !isList(field) && field !== 'description' && draft.partLevel === 0;
}

/** `# Checks` and `## Setup: first start` are titles, though they begin like labels. */
export function headsPart({ draft, root }: Position, { field, value }: Label, level: number): boolean {
  const isBelow = level > draft.level;
  if (field === 'expected' && value) return true;
  const isUntitled = draft !== root && !draft.heading && draft.steps.length === 0;
  if (field === 'title') return value ? isUntitled && level === draft.level : isBelow && level > 1;
  if (value) return field === 'id' || (isBelow && draft !== root && field !== 'aside');
  return level > 1 || draft !== root || field === 'steps' || field === 'preconditions';
}
