import type { Block, Line } from './block.js';
import { isOutcome } from './draft.js';
import { readLine } from './lines.js';
import {
  fieldNamed,
  isList,
  isRunResult,
  type Label,
  labelOf,
  namesExpectation,
  namesPastRun,
  namesPlainResult,
  reportsRun,
} from './names.js';
import { fieldOpenedBy, isIndented, type Position, type Section } from './position.js';
import { looksLikeAction, looksLikeStep } from './wording.js';

const REMARK = /^\W*(?:notes?|comments?|remarks?|screenshots?|attachments?|pass\W*fail)\b/i;
export const ANY_LABEL = /^[^:："]{1,40}(?::[ "]|:$|：)/;
/** With one word after it, `Pass:` is a password. */
const VERDICT_IF =
  /^(?:[✅❌✔✓]\uFE0F? )?(?:pass(?:es)?|success(?= if| when)|(?<fails>fails?))(?: (?:if|when):?|:) (?<condition>\S+ .*\p{L}.*)/isu;
const PER_STEP = /^expected(?: \w+)? (?:per|by|(?:for|after|at) each) step:?$/i;
const OF_WHOLE_CASE = /^(?:|(?:final|overall|general|global|end)e?s?)$/i;

export const isRemark = (text: string, value: string): boolean =>
  REMARK.test(text) || namesPastRun(text) || isRunResult(value);

/** Gives `Pass:` and `Final expected result:` a known label. Other words may matter, so such a label stays as a caption. */
export function withKnownLabel(block: Block): Block {
  if (block.kind !== 'heading' && (block.kind !== 'line' || block.literal)) return block;
  if (PER_STEP.test(block.text)) return { ...block, text: 'Expected:' };
  const isApart = block.kind === 'heading' ? block.level > 1 : block.stressed === true || !block.marker;
  const { fails, condition } = (isApart && VERDICT_IF.exec(block.text)?.groups) || {};
  if (condition && reportsRun(condition)) return { ...block, text: `Actual result: ${condition}` };
  if (condition && !isRunResult(condition))
    return { ...block, text: `${fails ? 'Fail criteria' : 'Expected'}: ${condition}` };
  const [, name, colon, value = ''] = /^(\S+ [^:："“`]{1,50})(?:([:：])\s*(.*))?$/s.exec(block.text) ?? [];
  const standsOut = block.kind === 'heading' || block.bold === true;
  const isMarked = colon ? !value || standsOut || block.stressed : standsOut;
  if (!name || !isApart || !isMarked || labelOf(block.text) || looksLikeStep(name)) return block;
  const words = name.split(' ').filter((word, at) => (at > 0 ? /[\p{L}\d]/u : /\p{L}/u).test(word));
  if (words.length > 5) return block;
  for (let from = 0; from < words.length; from++)
    for (let to = words.length; to > from + 1; to--) {
      const known = words.slice(from, to).join(' ');
      const rest = words.toSpliced(from, to - from).join(' ');
      if (fieldNamed(known) !== 'expected' || namesPlainResult(known) || (!colon && rest.includes(' '))) continue;
      return { ...block, text: `Expected: ${OF_WHOLE_CASE.test(rest) ? '' : `${name}: `}${value}`.trim() };
    }
  return block;
}

/** `Expected:` belongs to the step above it, unless it stands alone at the margin and heads a list for the case. */
export function belongsToStep({ field, value }: Label, line: Line, head: Line): boolean {
  if (field === 'steps') return value !== '' && !readLine(value, '', 'gap').marker;
  if (field !== 'expected' && field !== 'data') return false;
  if (isIndented(line, head) || head.indent < 0 || (line.marker && line.indent >= head.indent)) return true;
  return (
    value !== '' && line.indent >= head.indent - 1 && !(line.after === 'gap' && /^expected results/i.test(line.text))
  );
}

/** A list of steps may begin with a check, which holds there and not at the end. */
export function isFirstCheck({ draft, section }: Position, { field, name, value }: Label, line: Line): boolean {
  if (field !== 'expected' || !value || !line.marker || draft.steps.length > 0) return false;
  if (section) return section.field === 'steps';
  // Under a case's own steps, such a list holds that case's results.
  return !draft.parent?.steps.length && (line.boxed === true || /^(?:verify|assert)$/i.test(name));
}

/** In a list that takes turns between `Test:` and `Verify:`, the former is a step and no title. */
export function isTrial({ name, value }: Label, line: Line, next: Block | undefined): boolean {
  if (!/^test$/i.test(name) || !value || !line.marker || next?.kind !== 'line' || isIndented(next, line)) return false;
  return line.boxed === true || fieldOpenedBy(next) === 'expected';
}

/** Under a step, `Date: 2026-01-31` is something to fill in or to see, though a case may have a date too. */
export function isEntryOfStep({ draft: { steps } }: Position, { value }: Label, line: Line, head: Line): boolean {
  if (namesPastRun(line.text) || !steps.isUnder(line)) return false;
  const isEntry = !isRemark(line.text, value);
  if (steps.introducesEntries) return isEntry || line.marker !== null || steps.awaitsText;
  return isEntry && (head.indent >= 0 ? isIndented(line, head) : line.marker === 'number');
}

/** In a list of labels, such as `- Steps:` and `- Owner: Ann`, an unknown one is no step. */
export function isBesideSteps({ draft, stepsItem }: Position, line: Line): boolean {
  const { head } = draft.steps;
  if (!head || line.marker !== 'bullet' || !ANY_LABEL.test(line.text) || looksLikeAction(line.text)) return false;
  if (line.indent === stepsItem?.indent)
    return head.marker !== 'bullet' || head.indent > line.indent || labelOf(stepsItem.text)?.value !== '';
  return head.marker === 'number' && isIndented(head, line);
}

/** Where steps have no markers, nothing but a gap and its form tells an unknown label from one more step. */
export function isAfterSteps({ draft, section }: Position, line: Line): boolean {
  const { head, endsChecked } = draft.steps;
  if (section?.field !== 'steps' || !head || head.marker || head.indent < 0 || !endsChecked) return false;
  return !line.marker && line.after === 'gap' && ANY_LABEL.test(line.text) && !looksLikeStep(line.text);
}

/** A bold `Note:` under a result is no further result. */
export const isNoteOnResult = ({ section }: Position, { name, value }: Label, line: Line): boolean =>
  section?.first !== undefined &&
  isOutcome(section.field) &&
  /^notes?$/i.test(name) &&
  value !== '' &&
  line.stressed === true &&
  !line.marker;

/** Under `Test data`, `Name: Ann` is a value, if it is an item or begins the lines there or follows them at once. */
function isAmongData({ label, first }: Section, line: Line, isItem: boolean): boolean {
  if (line.marker) return isItem && line.marker === 'bullet';
  if (line.stressed || labelOf(label?.text ?? '')?.value) return false;
  return !first || (!first.marker && (line.after !== 'gap' || !label || label.stressed === true));
}

/** `Status: Approved` in a list of results, or `Title: Trip` under a step or among test data, is an entry and not a label. */
export function isLabel({ section, draft }: Position, { field, name, value }: Label, line: Line, head?: Line): boolean {
  const label = section?.label;
  const isItem = label ? isIndented(line, label) || (line.marker && line.marker !== label.marker) : line.marker;
  const isBareEntry =
    value &&
    (!section?.first || (!section.first.marker && !label?.text.endsWith(section.first.text) && line.after !== 'gap'));
  const isEntry = isList(section?.field) && Boolean(isItem || isBareEntry);
  if (field === 'steps' && value && isItem && section?.first?.marker && isOutcome(section.field)) return false;
  if (value && isEntry && namesPlainResult(name) && namesExpectation(section?.name ?? '')) return isRunResult(value);
  if (section?.field === 'data' && value && !isList(field) && isAmongData(section, line, Boolean(isItem))) return false;
  if (isList(field)) return !isEntry || value !== '' || /[:：]$/.test(line.text) || line.bold === true;
  // `Status: Failed` is how a run went, unless it is all that an expectation has to say.
  const isOfRun = (isRunResult(value) && !(section?.field === 'expected' && !section.first)) || namesPastRun(name);
  if (field === 'aside' && ((!isItem && isOfRun) || /^notes?:$/i.test(line.text))) return true;
  if (field === 'title' && line.marker === 'number' && draft.heading) return false;
  const isInStep = head && (isIndented(line, head) || (line.marker && line.indent >= head.indent));
  return !isEntry && !isInStep;
}

/** It is the next item of a list of bold labels. */
export const isLikeLastLabel = ({ lastLabel }: Position, { marker, indent, stressed }: Line): boolean =>
  marker === 'bullet' &&
  stressed === true &&
  lastLabel?.stressed === true &&
  lastLabel.marker === marker &&
  lastLabel.indent === indent;
