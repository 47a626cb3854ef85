import { excerpt, type Line, type SourceWarning } from './block.js';
import { isOutcome } from './draft.js';
import type { Filing, Opening } from './filing.js';
import { ANY_LABEL } from './labels.js';
import { labelOf } from './names.js';
import { isIndented, LABEL_LINE, type Position } from './position.js';
import { looksLikeAction } from './wording.js';

const NAMES_CHECKS = /^[^:]*(?:assert|verif|check|expect|validat|result|criteri|should|must)|^(?:and|then):/i;
const NAMES_FACT =
  /^\W*(?:(?:doc\w*|design|spec\w*|requirements?|ticket) references?|scope|coverage|platforms?|(?:prepared|reviewed|written) by):/i;

export const asideOf = ({ text }: Line): Opening => ({ field: 'aside', value: /[:：]$/.test(text) ? '' : text });

/** A label that is not known, after the results, and written as their label is and not as they are. */
export function isLabelAfterResults({ section, draft, lastLabel }: Position, line: Line): boolean {
  if (!ANY_LABEL.test(line.text) || line.marker === 'number' || looksLikeAction(line.text)) return false;
  const first = section && isOutcome(section.field) ? section.first : undefined;
  if (first && section!.level < LABEL_LINE) return first.marker !== null && !line.marker && line.stressed === true;
  const label = lastLabel && labelOf(lastLabel.text);
  if (!label || !(first ?? (isOutcome(label.field) || (draft.steps.endsChecked && label.field === 'aside'))))
    return false;
  if (line.marker !== lastLabel.marker || line.indent > lastLabel.indent || line.stressed !== lastLabel.stressed)
    return false;
  if (label.value !== '') return true;
  return (
    first !== undefined && (first.marker !== line.marker || first.stressed !== line.stressed || isIndented(first, line))
  );
}

/** To drop a result is worse than to check too much, so it is one unless its name says that it is a fact about the case. */
export function sortLabelAfterResults(at: Filing, line: Line): void {
  if (NAMES_FACT.test(line.text))
    return at.open({ ...asideOf(line), name: line.text.split(':', 1)[0] }, LABEL_LINE, line);
  if (!NAMES_CHECKS.test(line.text)) at.warnings.push(takenForResult(line));
  addResult(at, line);
}

function addResult(at: Filing, line: Line): void {
  const { section, head } = at;
  if (head && !/[:：]$/.test(line.text)) return at.addStep({ ...line, text: `Expected: ${line.text}` });
  if (!section || !isOutcome(section.field)) at.open({ field: 'expected', value: '' }, LABEL_LINE, line);
  at.addToSection(line);
}

function takenForResult({ text, place }: Line): SourceWarning {
  return { place, message: `${excerpt(text)} was taken for a result. If it is none, put it under a "Notes" label.` };
}
