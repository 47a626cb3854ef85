import type { Line } from './block.js';
import type { Found } from './case-finder.js';
import { namesCase } from './case-names.js';
import { type Draft, isFact } from './draft.js';
import { isBlank, isList, isRunResult, labelOf, namesPastRun } from './names.js';
import { type Section, TITLE_LINE } from './position.js';
import { asksForCheck, holdsStep, looksLikeAction, looksLikeResult } from './wording.js';

/** A line, and where it stood. */
export interface Leftover {
  line: Line;
  draft: Draft;
  section: Section | undefined;
  stepsAbove: number;
}

/** What became of a source's drafts. */
export interface Outcome {
  cases: Set<Draft>;
  groups: Set<Draft>;
}

export const outcomeOf = (found: Found[]): Outcome => ({
  cases: new Set(found.map(({ draft }) => draft)),
  groups: new Set(found.flatMap(({ groups }) => groups)),
});

interface Around {
  outcome: Outcome;
  /** It became a step's test data. */
  isData: boolean;
  /** It is all that stands under its label. */
  isAlone: boolean;
}

const OF_OTHER_WORK = /^\W*(?:related|references?|requirements?|status)\b/i;
const OF_FREE_TEXT = /note|comment|remark|clean|tear|troubleshoot/i;
const BY_HAND = /["“]|^(?:click|tap|press|type)\b/i;
const FACT = /^[\p{L}\d /#()-]{1,30}: \S/u;

/** Whether a line that nothing runs or checks may have been meant as a step or a result. Only what is named here is let pass. */
export function mayMatter(entry: Leftover, { outcome, isData, isAlone }: Around): boolean {
  const { line, draft, section } = entry;
  if (line.entry === draft.titleLine?.entry) return titleMayMatter(entry, outcome);
  const label = line.literal ? undefined : labelOf(line.text);
  const { field, name = '' } = label ?? section ?? {};
  const text = label?.value ?? line.text;
  if (isBlank(text) || isRunResult(text) || repeatsTitle(entry)) return false;

  // A numbered line that is not of its label's own list may go on with the steps.
  const isStray = line.number! > 0 && !label && !line.bold && (isData ? line.indent < 2 : section?.first?.number !== 1);

  // A label says what its one value is, however that is worded.
  const isNamed = label !== undefined || (isAlone && !line.number);
  if (isNamed && (field === 'title' || OF_OTHER_WORK.test(name))) return false;
  if (isNamed && field === 'description' && (!outcome.cases.has(draft) || draft.checksSomething)) return false;
  if (namesPastRun(name) || /^\W*overall/i.test(name))
    return !isNamed && (looksLikeAction(text) || asksForCheck(text) || isStray);
  if (holdsStep(text) || (isStray && !(line.stressed && FACT.test(text)))) return true;

  // Words may be of any language, so the rest is told by where it stands.
  if (isFact(line) && line.entry! < (draft.opener?.entry ?? 0)) return false;
  if (isData || line.headsResults || line.isCaption) return false;
  if (isList(field) || (line.number! > 0 && section?.field === 'steps' && !line.bold)) return true;
  const holdsValues = name !== '' && field !== 'description' && !OF_FREE_TEXT.test(name);
  if (holdsValues || label) return false;
  if (line.literal && /^\s*1[.)] \p{L}/mu.test(text)) return true;
  if (line.marker && !line.bold && (!FACT.test(text) || (line.number && !line.stressed))) return true;
  return name === '' && followsSteps(entry, outcome);
}

/** A title may well be worded as a check or an order. It is in doubt if it heads no case, or only its place made it one. */
function titleMayMatter({ line, draft }: Leftover, { cases, groups }: Outcome): boolean {
  const headsCase = (each: Draft): boolean => cases.has(each) || groups.has(each);
  if (line.bold) return !headsCase(draft) && holdsStep(line.text);
  if (!headsCase(draft)) return line.marker !== null || holdsStep(line.text);
  if (namesCase(line.text) || / test(?: case)?s?$/i.test(line.text) || labelOf(line.text)?.field === 'title')
    return false;
  const { before, after, parent, steps } = draft;
  if (
    draft.isNested &&
    !parent!.isStatedCase &&
    !BY_HAND.test(line.text.replaceAll('"', '')) &&
    (draft.stepsName || steps.scenario.isWhole)
  )
    return false;
  const others = [
    ...(follows(before?.titleLine, line) && headsCase(before!) ? [before!] : []),
    ...(follows(line, after?.titleLine) ? [after!] : []),
  ];
  const isOddItem = line.number! > 1 || parent!.isStatedCase || (parent!.heading !== '' && !draft.isNested);
  const cutsList = steps.firstNumber > 1 && draft.part('preconditions').length === 0;
  if (line.marker && ((others.length === 0 && isOddItem) || cutsList)) return true;
  const isLikeTitles = others.some(({ heading }) => holdsStep(heading)) || (line.entry === 0 && !line.marker);
  return holdsStep(line.text) && (!isLikeTitles || BY_HAND.test(line.text));
}

/** Whether two titles are written alike, and are numbered in order if at all. */
function follows(first: Line | undefined, second: Line | undefined): boolean {
  if (!first || !second || first.marker !== second.marker || first.boxed !== second.boxed) return false;
  return second.number === first.number! + 1 || (second.number! <= 1 && first.number === second.number);
}

const repeatsTitle = ({ line, draft }: Leftover): boolean => !line.marker && draft.heading.endsWith(line.text);

/** What follows a case's steps may be their result, if nothing else is or it reads like one. */
function followsSteps({ line, draft, section, stepsAbove }: Leftover, { cases }: Outcome): boolean {
  if (cases.has(draft) && !section && !line.literal) return stepsAbove > 0;
  const isSection = !cases.has(draft) && draft.steps.length === 0 && draft.children.length === 0;
  const owner = isSection ? draft.parent : stepsAbove > 0 && stepsAbove === draft.steps.length ? draft : undefined;
  if (!owner || !cases.has(owner)) return false;
  return (isSection && draft.level === TITLE_LINE) || !owner.endsChecked || looksLikeResult(line.text);
}
