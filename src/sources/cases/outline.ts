import { type Block, type Line, takenForCases, takenForSteps } from './block.js';
import { Filing } from './filing.js';
import type { Ledger } from './ledger.js';
import { linesOf, readLine } from './lines.js';
import { fieldNamed, isList } from './names.js';
import { LABEL_LINE } from './position.js';
import { sortHeading } from './sort-heading.js';
import { sortLine } from './sort-line.js';

type FieldBlock = Extract<Block, { kind: 'field' }>;

/** Sorts blocks under their titles and labels, into a tree of drafts. Every text is entered in the ledger first. */
export class Outline {
  readonly at = new Filing();
  private fence: number | undefined;

  constructor(private readonly ledger: Ledger) {}

  read(block: Block, next: Block | undefined): void {
    const { at, ledger } = this;
    if (block.fence !== this.fence) at.enclose((this.fence = block.fence) !== undefined);
    if (block.kind === 'line') {
      const line = at.numbering.settle(block, next?.kind === 'line' ? next : undefined);
      ledger.enter(line, at, () => sortLine(at, line, next));
      at.previous = line;
      return;
    }
    if (block.kind === 'heading') {
      const line = readLine(block.text, block.place, 'gap');
      line.bold = true;
      return ledger.enter(line, at, () => sortHeading(at, block, line, next));
    }
    if (block.kind === 'warning') return void at.warnings.push(block);
    if (block.kind === 'rows') return void (at.draft.isStatedCase || at.warnings.push(takenForSteps(block)));
    if (block.kind === 'field') return this.readField(block);
    at.section = undefined;
    if (block.kind === 'group') at.begin(block.text, block.level, block.place);
    else if (block.kind === 'case') {
      if (block.isGuess && at.draft.isStatedCase) return;
      if (block.isGuess && !at.draft.declared) at.warnings.push(takenForCases(block));
      at.begin(block.text, LABEL_LINE, block.place);
      at.draft.declared = true;
    } else if (block.kind === 'background') at.draft.background.push(block);
    else {
      at.labelSteps();
      at.draft.beforeStep();
      at.draft.steps.push(block);
    }
  }

  private readField({ field, text, place, row }: FieldBlock): void {
    const { at, ledger } = this;
    const lineOf = (whole: string): Line => ({ ...readLine('', place, 'gap'), text: whole });
    if (row && !isList(field) && at.isTableOfResults)
      return at.addToSection({ ...lineOf(row), after: 'break', literal: true });
    at.section = undefined;
    if (!isList(field)) at.beginIfRepeated(field, place);
    // A form's label is in its row. Other values are named by a column or a key, and their readers answer for them.
    const isEntered = !at.draft.declared && (isList(field) || row !== undefined);
    const name = row?.split(' | ', 1)[0] ?? '';
    const section = { field: fieldNamed(name) ?? field, name, level: LABEL_LINE };
    for (const line of isList(field) ? linesOf(text, place) : [lineOf(text)])
      if (isEntered) ledger.enter(line, { draft: at.draft, section }, () => at.draft.add(field, line));
      else at.draft.add(field, line);
  }
}
