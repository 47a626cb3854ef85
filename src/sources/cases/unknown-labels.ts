import { type Block, excerpt, type Line, type SourceWarning, unused } from './block.js';
import { isOutcome } from './draft.js';
import type { Filing, Opening } from './filing.js';
import { ANY_LABEL } from './labels.js';
import { labelOf } from './names.js';
import { isIndented, LABEL_LINE, type Position } from './position.js';
import { holdsStep, looksLikeAction, mayBeResult } from './wording.js';

const NAMES_CHECKS = /^[^:]*(?:assert|verif|check|expect|validat|result|criteri)/i;
const NAMES_FACT = /^[^:]*\b(?:references?|links?|tickets?|by|scope|coverage|platforms?|browsers?|devices?)\W*:/i;

export const asideOf = ({ text }: Line): Opening => ({ field: 'aside', value: /[:：]$/.test(text) ? '' : text });

/** A label that is not known, after the results, and written as their label is and not as they are. */
export function isLabelAfterResults({ section, draft, lastLabel }: Position, line: Line): boolean {
  if (!ANY_LABEL.test(line.text) || line.marker === 'number' || looksLikeAction(line.text)) return false;
  const first = section && isOutcome(section.field) ? section.first : undefined;
  if (first && section!.level < LABEL_LINE) return !first.stressed && !line.marker && line.stressed === true;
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

/** It is one more result if it is worded as one, and otherwise a fact about the case. Only its name can make that sure. */
export function sortLabelAfterResults(at: Filing, line: Line, next: Block | undefined): void {
  if (NAMES_CHECKS.test(line.text)) return addResult(at, line);
  const isBare = /[:：]$/.test(line.text);
  const value =
    isBare && next?.kind === 'line' ? next : { ...line, text: line.text.replace(/^.*?: /, ''), marker: null };
  const isFact = NAMES_FACT.test(line.text);
  const isWorded = holdsStep(value.text) || mayBeResult(value.text) || value.marker !== null;
  if (!isFact && (isWorded || (!line.stressed && !line.marker && !isBare))) {
    at.warnings.push(takenForResult(line));
    return addResult(at, line);
  }
  if (!isFact) at.warnings.push(unused(line));
  if (isBare || !at.isInSteps) at.open({ ...asideOf(line), name: isFact ? 'references' : '' }, LABEL_LINE, line);
  else at.addRemark(line);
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
