import type { Line } from './block.js';
import { isIndented, type Section } from './position.js';

const AFTER_STEP = /^(?:(?:after|on|at|in|for) step|after|on) #?(?<number>\d{1,3})(?:[,:.)](?! ?\d)| [-–]|$)\s*/i;

/** The step that an entry in a list of results is about. A list that merely counts 1, 2, 3 is about the whole case. */
export function resultOfStep(section: Section, line: Line): Line | undefined {
  const { 0: prefix = '', groups } = (!line.literal && AFTER_STEP.exec(line.text)) || {};
  const named = groups ? Number(groups.number) : line.namesStep && line.number;
  if (named) return (section.ofStep = { ...line, number: named, text: line.text.slice(prefix.length) });
  const { ofStep, first } = section;
  if (ofStep && goesOnFrom(ofStep, line)) return { ...line, number: ofStep.number };
  section.ofStep = undefined;
  return (first!.number ?? 0) > 1 && !first!.namesStep ? line : undefined;
}

/** An item has what is indented under it. A line that only names a step has the list or the lines after it too. */
function goesOnFrom(named: Line, line: Line): boolean {
  if (isIndented(line, named)) return true;
  return !named.text && named.marker !== 'bullet' && (line.marker !== null || line.after !== 'gap');
}
