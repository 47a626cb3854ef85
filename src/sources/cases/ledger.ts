import { type Line, type SourceWarning, unused } from './block.js';
import { isFact } from './draft.js';
import { type Leftover, mayMatter, type Outcome } from './leftovers.js';
import { carriesOn } from './lines.js';
import { labelOf } from './names.js';
import type { Position } from './position.js';

const [USED, DATA] = [1, 2];

/**
 * Accounts for every line. A line counts as used only if a part that is run or checked still holds it when the cases
 * are made, so no way of sorting lines, and no later change of mind about them, can lose one unnoticed.
 */
export class Ledger {
  private readonly entries: Leftover[] = [];

  get size(): number {
    return this.entries.length;
  }

  /** `file` puts the line wherever it seems to belong. */
  enter(line: Line, at: Pick<Position, 'draft' | 'section'>, file: () => void): void {
    const { draft: before, section: open } = at;
    line.entry = this.entries.length;
    file();
    const { draft } = at;
    if (draft !== before && draft.heading !== '' && draft.place === line.place) draft.titleLine = line;
    const section = at.section ?? (draft === before ? open : undefined);
    // The facts that head a case count as its steps until it shows others.
    const isHeader = draft.guessed.at(-1) === line && isFact(line) && isFact(draft.guessed[0]!);
    this.entries.push({ line: slim(line), draft, section, stepsAbove: isHeader ? 0 : draft.steps.length });
  }

  /** One warning for each part that has unused lines that may matter, less those that `told` has the place of. */
  warnings(outcome: Outcome, told: SourceWarning[]): SourceWarning[] {
    const fates = new Uint8Array(this.entries.length);
    for (const draft of outcome.groups) for (const entry of draft.sharedEntries) fates[entry] = USED;
    for (const draft of outcome.cases) {
      for (const entry of draft.steps.dataEntries) fates[entry] = DATA;
      for (const entry of [...draft.sharedEntries, ...draft.steps.entries]) fates[entry] = USED;
    }
    const places = new Set(told.map(({ place }) => place));
    const lists: Leftover[][] = [];
    let list: Leftover[] | undefined;
    for (const [at, entry] of this.entries.entries()) {
      if (fates[at] === USED || list?.[0]!.draft !== entry.draft || list[0].section !== entry.section) list = undefined;
      if (fates[at] === USED || places.has(entry.line.place)) continue;
      const around = { outcome, isData: fates[at] === DATA, isAlone: this.isAlone(at) };
      if (!mayMatter(entry, around)) continue;
      if (!list) lists.push((list = []));
      list.push(entry);
    }
    return lists.map((each) => warningOf(each, outcome));
  }

  /** Whether the line begins the only paragraph or item under its label. */
  private isAlone(at: number): boolean {
    const { entries } = this;
    const { draft, section, line } = entries[at]!;
    if (!section || (section.first ?? line).entry !== at) return false;
    const next = entries[at + 1];
    if (!next || next.draft !== draft || next.line.bold || labelOf(next.line.text)) return true;
    // A title's part ends with its first line, and the list of steps may follow at once.
    return carriesOn(line.text, next.line) || (next.section !== section && next.line.marker !== null);
  }
}

/** A line as it was read takes several times this memory, and all of them are kept until the end. */
function slim(line: Line): Line {
  const { kind, text, place, indent, marker, number, after, entry } = line;
  const { bold, stressed, boxed, literal, headsResults, isCaption } = line;
  return {
    kind,
    text,
    place,
    indent,
    marker,
    number,
    after,
    entry,
    bold,
    stressed,
    boxed,
    literal,
    headsResults,
    isCaption,
  };
}

function adviceOn({ line, draft, section }: Leftover, { cases }: Outcome): string {
  if (line.entry === draft.titleLine?.entry) return ' It was taken for a title.';
  if (section?.field === 'preconditions' && !cases.has(draft))
    return " It is a precondition of no case: put it under a case's title, or above them all.";
  const isPassedList = !section && line.marker && !cases.has(draft) && draft.hasSteps;
  return isPassedList ? ' If it begins a test, put a "Steps" label above it.' : '';
}

function warningOf(list: Leftover[], outcome: Outcome): SourceWarning {
  const warning = unused(list[0]!.line, list.length - 1, list.at(-1)!.line.place);
  return { place: warning.place, message: warning.message + adviceOn(list[0]!, outcome) };
}
