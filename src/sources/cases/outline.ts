import {
  type Block,
  excerpt,
  type Heading,
  type Line,
  resultsWithoutSteps,
  type SourceWarning,
  takenForCases,
  unused,
} from './block.js';
import { Draft, isOutcome, namesCase, OUTCOME_SENTENCE } from './draft.js';
import { splitExpected } from './expectations.js';
import { resultOfStep } from './step-results.js';
import { dividesPart, headsPart, isIdAboveTitle, isInHeader, isSharedPart, numbersResults } from './headings.js';
import {
  belongsToStep,
  isAfterSteps,
  isBesideSteps,
  isEntryOfStep,
  isFirstCheck,
  isLabel,
  isNoteOnResult,
  isRemark,
  isTrial,
  mayBeStepUnder,
} from './labels.js';
import { linesOf, Numbering, readLine, withLineBreaks } from './lines.js';
import { type Field, isList, type Label, labelOf, namesExpectation, namesPlainResult } from './names.js';
import { fieldOpenedBy, isIndented, LABEL_LINE, type Position, type Section, TITLE_LINE } from './position.js';
import { Remarks } from './remarks.js';
import {
  hasOwnResult,
  headsNextStep,
  introducesSteps,
  isCaptionOfStep,
  leavesSection,
  resumesSteps,
} from './sections.js';
import { holdsCase, isTitle, numbersCase, standsAmongCases } from './titles.js';
import { isPlaceholder, looksLikeAction, looksLikeStep } from './wording.js';

/** Sorts blocks under their titles and labels, into a tree of drafts. */
export class Outline implements Position {
  readonly root = new Draft('', 0, 'line 1');
  readonly warnings: SourceWarning[] = [];
  draft = this.root;
  section: Section | undefined;
  previous: Line | undefined;
  titleItem: Position['titleItem'];
  stepsItem: Line | undefined;
  private readonly numbering = new Numbering();
  /** The last paragraph between steps that was not used. Its later lines are not the step's either. */
  private remark: Line | null = null;
  /** The id in a heading of its own, just above the title. */
  private idAbove: string | undefined;
  private readonly remarks = new Remarks(this.warnings);

  read(block: Block, next: Block | undefined): void {
    if (block.kind === 'line') {
      const line = this.numbering.settle(block, next?.kind === 'line' ? next : undefined);
      this.readLine(line, next);
      this.previous = line;
      return;
    }
    if (block.kind === 'heading') return this.readHeading(block, next);
    if (block.kind === 'warning') return void this.warnings.push(block);
    if (block.kind === 'field' && block.row && !isList(block.field) && this.isTableOfResults)
      return this.addToSection({ ...readLine('', block.place, 'break'), text: block.row, literal: true });
    this.section = undefined;
    if (block.kind === 'group') this.begin(block.text, block.level, block.place);
    else if (block.kind === 'case') {
      if (block.isGuess && this.draft.isStatedCase) return;
      if (block.isGuess && !this.draft.declared) this.warnings.push(takenForCases(block));
      this.begin(block.text, LABEL_LINE, block.place);
      this.draft.declared = true;
    } else if (block.kind === 'background') this.draft.background.push(block);
    else if (block.kind === 'step') {
      this.labelSteps();
      this.draft.beforeStep();
      this.draft.steps.push(block);
    } else if (isList(block.field)) {
      for (const line of linesOf(block.text, block.place)) this.draft.add(block.field, line);
    } else {
      this.beginIfRepeated(block.field, block.place);
      this.draft.add(block.field, { ...readLine('', block.place, 'gap'), text: block.text });
    }
  }

  /** In a table straight under "Expected", `Status | Approved` is a result, and no part of a form. */
  private get isTableOfResults(): boolean {
    const { section } = this;
    return section !== undefined && isOutcome(section.field) && (!section.first || section.first.literal === true);
  }

  private begin(heading: string, level: number, place: string): void {
    let parent = this.draft;
    while (parent.parent && parent.level >= level) parent = parent.parent;
    this.draft = new Draft(heading, level, place, parent);
    if (this.idAbove) this.draft.part('id').push(this.idAbove);
    this.section = this.titleItem = this.stepsItem = this.idAbove = undefined;
    this.numbering.end();
  }

  /** Where cases have no headings, a second title or id begins the next one. */
  private beginIfRepeated(field: Field, place: string): void {
    const { draft } = this;
    if ((field !== 'title' && field !== 'id') || draft.declared || draft.steps.length === 0) return;
    if (field === 'title' || draft.part('id').length > 0) this.begin('', Math.max(draft.level, TITLE_LINE), place);
  }

  /** Lone items that follow one another are one list, named after the heading above them. */
  private beginBetweenCases({ place }: Line): void {
    const { titleItem } = this;
    if (!this.draft.isListed) return;
    this.begin('', TITLE_LINE, place);
    this.titleItem = titleItem;
  }

  private labelSteps(): void {
    this.draft.retractSentences();
    this.draft.labelled = true;
    this.draft.steps.head = undefined;
  }

  private readHeading(heading: Heading, next: Block | undefined): void {
    const { text, level, place } = heading;
    const line = readLine(text, place, 'gap');
    const opened = fieldOpenedBy(next);
    const label = labelOf(line.text.replace(/^\d+ /, ''));
    if ((line.marker && /^step/i.test(text)) || (!label && splitExpected(text).length > 1)) {
      this.open({ field: 'steps', value: '' }, level);
      const isCaption = next?.kind === 'line' && /^action\b/i.test(next.text) && opened === 'steps';
      if (isCaption) this.describe(line, false);
      else if (line.text) this.addStep({ ...line, indent: -1 });
      return;
    }
    if (isIdAboveTitle(heading, next)) {
      if (next?.kind === 'heading') return void (this.idAbove = text);
      this.begin(text, level, place);
      return this.open({ field: 'title', value: '' }, LABEL_LINE);
    }
    // A case may have a heading for its id, and then one for its title.
    const isAboveTitle = opened === 'title' && next?.kind === 'heading' && next.level === level;
    if (label?.field === 'id' && label.value && isAboveTitle) this.begin('', level, place);
    if (isInHeader(this, heading, label)) return this.open(label ?? { field: 'aside', value: '' }, level, line);
    if (label && numbersResults(this, label, level)) return;
    if (label && headsPart(this, label, level, next)) return this.openPart(label, level, line);
    const isNumberedStep =
      line.marker === 'number' && !(next?.kind === 'line' && next.number) && looksLikeStep(line.text);
    const isUnderSteps = this.section?.field === 'steps' && level > this.section.level;
    if (isUnderSteps && (opened === 'expected' || opened === 'data' || isNumberedStep) && !namesCase(text))
      this.addStep({ ...line, indent: -1 });
    else if (namesCase(text) || !dividesPart(this, level, next))
      this.begin(label?.field === 'title' && label.value ? label.value : text, level, place);
    else {
      this.draft.add('description', line);
      if (looksLikeStep(line.text)) this.warnings.push(unused(line));
    }
  }

  private openPart(label: Label, level: number, line: Line): void {
    // An unknown section among the parts of a case does not take the later ones for its own.
    if (level === this.draft.level && this.draft.isAside && this.draft.parent!.steps.length === 0)
      this.draft = this.draft.parent!;
    if (isSharedPart(this, label, level)) this.draft = this.draft.parent!;
    this.draft.partLevel ||= level;
    this.open(label, level, line);
  }

  private open({ field, name = '', value }: Omit<Label, 'name'> & { name?: string }, level: number, line?: Line): void {
    if (line) this.beginIfRepeated(field, line.place);
    if (level < LABEL_LINE) this.numbering.end();
    if (field === 'steps' && name && !value) this.draft.retractPreconditions();
    if (field === 'steps') this.labelSteps();
    else if (field === 'preconditions') this.draft.retractSentences();
    else if (field === 'expected' && namesExpectation(name)) this.draft.beginExpected();
    this.section = { field, name, level, label: level === LABEL_LINE ? line : undefined };
    if (!line) return;
    if (field === 'steps' && level === LABEL_LINE && line.marker === 'bullet') this.stepsItem = line;
    if (field === 'aside' || field === 'data') this.describe(line, mayBeStepUnder(name, value));
    else if (value && isList(field))
      for (const text of withLineBreaks(value).split('\n')) {
        const entry =
          field === 'steps' ? this.numbering.settle(readLine(text, line.place, 'gap')) : linesOf(text, line.place)[0];
        if (entry) this.addToSection({ ...entry, indent: line.indent });
      }
    else if (value) this.draft.add(field, { ...line, text: value });
    if (value && !isList(field)) this.section = undefined;
  }

  private readLine(line: Line, next: Block | undefined): void {
    const isBackground = this.section?.field === 'background' && (line.marker !== null || line.indent > 1);
    if (line.headsResults && this.isTableOfResults) return this.draft.add('description', line);
    if (line.headsResults) this.warnings.push(resultsWithoutSteps(line));
    if (line.literal || isBackground) return this.addToSection(line);
    if (line.marker && isPlaceholder(line.text)) return void this.warnings.push(unused(line));
    if (isCaptionOfStep(this, line, next)) return this.draft.add('description', line);
    const label = labelOf(line.text);
    // Whatever else the line might be, one that ends in an expectation is a step.
    const isWholeStep = !isList(label?.field) && splitExpected(line.text).length > 1;
    if (standsAmongCases(this, line) && !holdsCase(this, line, next)) this.beginBetweenCases(line);
    if (headsNextStep(this, line) || hasOwnResult(this, line, next) || (isWholeStep && !this.isInSteps))
      this.open({ field: 'steps', value: '' }, LABEL_LINE);
    if (isWholeStep) return this.addWholeStep(line);
    this.leaveSection(line, next);
    if (this.beginsListedCase(line, label, next)) return;
    if (isBesideSteps(this, line) && !isList(label?.field) && label?.field !== 'data')
      return this.open(label ?? asideOf(line), LABEL_LINE, line);
    if (label) return this.readLabel(label, line, next);
    if (!isAfterSteps(this, line) || isTitle(this, line, undefined, next)) return this.readText(line, next);
    this.open(asideOf(line), LABEL_LINE, line);
    this.warnings.push(unused(line));
  }

  private get isInSteps(): boolean {
    return (this.section?.field ?? 'steps') === 'steps';
  }

  /** The line that began the last step, while nothing else has begun since. */
  private get head(): Line | undefined {
    return this.isInSteps ? this.draft.steps.head : undefined;
  }

  private addWholeStep(line: Line): void {
    // An item that holds all of Given, When and Then is a scenario of its own.
    if (line.marker && !this.draft.labelled && /^given /i.test(line.text))
      this.begin(line.text, TITLE_LINE, line.place);
    this.addStep(line);
  }

  private leaveSection(line: Line, next: Block | undefined): void {
    if (leavesSection(this, line))
      this.section = this.draft.labelled ? { field: 'steps', level: LABEL_LINE } : undefined;
    // A title is never a whole list.
    if (this.section?.field === 'title' && line.marker && next?.kind === 'line' && next.marker === line.marker)
      this.section = line.marker === 'number' ? undefined : { ...this.section, field: 'description' };
  }

  /** Begins a case, if this item of a list is its title. */
  private beginsListedCase(line: Line, label: Label | undefined, next: Block | undefined): boolean {
    const isHolder = label?.field !== 'expected' && holdsCase(this, line, next);
    if (isHolder || (!label && numbersCase(this, line, next))) {
      this.begin(line.text, TITLE_LINE, line.place);
      this.draft.isListed = true;
      this.titleItem = { line, holdsCase: isHolder };
      return true;
    }
    if (label || !line.bold || line.marker !== 'number' || next?.kind !== 'line' || next.number !== 1) return false;
    // No list counts from 1 again just after one of its own items.
    const isBeside = !isIndented(next, line);
    if (isBeside) this.readHeading({ ...line, kind: 'heading', level: TITLE_LINE }, next);
    else if (!this.section && !namesCase(this.draft.heading)) this.warnings.push(takenForStep(line));
    return isBeside;
  }

  private readLabel(label: Label, line: Line, next: Block | undefined): void {
    const { head } = this;
    if (head ? belongsToStep(label, line, head) : isFirstCheck(this, label, line)) return this.addStep(line);
    if (isTrial(label, line, next)) return this.addStep({ ...line, text: label.value });
    const isAsideOfStep =
      head && label.field === 'aside' && label.value && (!line.marker || this.draft.steps.isUnder(line));
    if (isAsideOfStep && isEntryOfStep(this, label, line, head)) return this.addStep(line);
    if (isAsideOfStep || isNoteOnResult(this, label, line))
      return this.describe(line, mayBeStepUnder(label.name, label.value));
    if (isLabel(this, label, line, head) && !this.isResultAfterAll(label, line, next))
      this.open(label, LABEL_LINE, line);
    else this.readText(line, next);
  }

  private readText(line: Line, next: Block | undefined): void {
    if (isTitle(this, line, this.head, next))
      return this.readHeading({ ...line, kind: 'heading', level: TITLE_LINE }, next);
    if (introducesSteps(this, line, next)) return this.describe(line, true);
    const outcome = line.marker || this.section?.field === 'postconditions' ? null : OUTCOME_SENTENCE.exec(line.text);
    if (outcome) {
      const field = outcome.groups?.passes ? 'passCriteria' : 'failCriteria';
      return this.open({ field, value: line.text.slice(outcome[0].length) }, LABEL_LINE, line);
    }
    if (resumesSteps(this, line)) {
      this.draft.followsPreconditions = this.section?.field === 'preconditions' && this.draft.steps.length === 0;
      this.section = { field: 'steps', level: LABEL_LINE };
    }
    this.addToSection(line);
  }

  /** After a result, `Status: Approved` is one more, unless it is written as the labels are. Where that does not show, it warns. */
  private isResultAfterAll({ field, value }: Label, line: Line, next: Block | undefined): boolean {
    const { section } = this;
    if (!section || !isOutcome(section.field) || isList(field) || isRemark(line.text, value)) return false;
    if (!value && (line.bold || line.text.endsWith(':'))) return false;
    const opened = fieldOpenedBy(next);
    if (field === 'title' && opened === field) return true;
    if (field !== 'aside' && (field === 'data' || (value && opened && opened !== 'aside'))) return false;
    if (value && line.stressed === false && (section.label?.stressed ?? section.level < LABEL_LINE)) return true;
    if (!line.stressed || !section.label?.stressed) this.warnings.push(unused(line));
    return false;
  }

  private addToSection(line: Line): void {
    const { section, draft } = this;
    if (!section) {
      const beginsGuess =
        line.marker ?? (!line.literal && looksLikeAction(line.text) && draft.part('description').length < 2);
      return draft.steps.head || beginsGuess ? this.addToSteps(line) : this.describe(line, looksLikeStep(line.text));
    }
    const { field, name = '', label } = section;
    section.first ??= line;
    if (field === 'steps') this.addToSteps(line);
    else if (field === 'description' || field === 'aside' || field === 'data')
      this.describe(line, (field !== 'description' || line.marker !== null) && mayBeStepUnder(name, line.text));
    else if (field === 'expected' && namesPlainResult(name))
      draft.addPlainResult(line, name, label?.place === line.place ? label : line);
    else {
      const result = field === 'expected' ? resultOfStep(section, line) : undefined;
      if (!result || !draft.steps.expectAfter(result)) draft.add(field, line);
      if (field === 'id' || field === 'title') this.section = undefined;
    }
  }

  private addToSteps(line: Line): void {
    const { draft } = this;
    const isGuess = !this.section;
    if (isGuess && line.marker === 'number') draft.retractSentences();
    const { head } = draft.steps;
    const isWrapped = !line.marker && line.after !== 'gap';
    const isUnder = draft.steps.isUnder(line) && !(isWrapped && !line.literal && this.remark === this.previous);
    if (!line.marker && !isUnder && head?.marker) {
      // A paragraph between the items is the rest of the step above it, unless it is only a remark.
      if (looksLikeStep(line.text) || draft.steps.awaitsDetails)
        return this.addStep({ ...line, indent: head.indent + 2 });
      return this.describe((this.remark = line), true);
    }
    const above = isGuess && !head && isWrapped ? draft.part('description').at(-1) : undefined;
    if (above) this.warnings.push(unused({ text: above, place: `above ${line.place}` }));
    if (isGuess && !isUnder) draft.guessed.push(line);
    this.addStep(line);
  }

  private addStep(line: Line): void {
    this.draft.beforeStep();
    this.draft.steps.add(line);
  }

  private describe(line: Line, mayBeStep: boolean): void {
    this.remarks.add(this, line, mayBeStep);
  }
}

const asideOf = ({ text }: Line): Omit<Label, 'name'> => ({ field: 'aside', value: /[:：]$/.test(text) ? '' : text });

function takenForStep({ text, place }: Line): SourceWarning {
  const advice = 'If it is the title of a case, make it a heading. If not, put a "Steps" label above the list.';
  return { place, message: `${excerpt(text)} was taken for one step, with the list under it. ${advice}` };
}
