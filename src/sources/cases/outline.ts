import { type Block, excerpt, type Heading, type Line, type SourceWarning, unused } from './block.js';
import { Draft, isOutcome, namesCase, OUTCOME_SENTENCE } from './draft.js';
import { resultOfStep, splitExpected } from './expectations.js';
import { dividesPart, headsPart, isIdAboveTitle, isInHeader, isSharedPart, numbersResults } from './headings.js';
import {
  belongsToStep,
  introducesSteps,
  isCaptionOfStep,
  hasOwnResult,
  headsNextStep,
  isAfterSteps,
  isBesideSteps,
  isEntryOfStep,
  isFirstCheck,
  isLabel,
  isNoteOnResult,
  isRemark,
  isTrial,
  leavesSection,
  mayBeStepUnder,
  resumesSteps,
} from './labels.js';
import { linesOf, Numbering, readLine, withLineBreaks } from './lines.js';
import { type Field, isList, type Label, labelOf, namesExpectation, namesPlainResult } from './names.js';
import { fieldOpenedBy, LABEL_LINE, type Position, type Section, TITLE_LINE } from './position.js';
import { holdsCase, isTitle, numbersCase, standsAmongCases } from './titles.js';
import { looksLikeAction, looksLikeStep } from './wording.js';

/** What a template leaves to be written, such as `{ more test cases }`. */
const PLACEHOLDER = /^\{[^{}:"]+ [^{}:"]+\}$/;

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
  /** The last warning of unused lines, which the next such lines of its section join. */
  private unusedRun: { lines: Line[]; section: Section; at: number } | undefined;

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
    if (line.literal || isBackground) return this.addToSection(line);
    if (line.marker && line.text.length < 300 && PLACEHOLDER.test(line.text))
      return void this.warnings.push(unused(line));
    const label = labelOf(line.text);
    if (headsNextStep(this, line) || hasOwnResult(this, line, next))
      this.open({ field: 'steps', value: '' }, LABEL_LINE);
    if (isCaptionOfStep(this, line, next)) return this.draft.add('description', line);
    if (standsAmongCases(this, line) && !holdsCase(this, line, next)) this.beginBetweenCases(line);
    // Whatever else the line might be, one that ends in an expectation is a step.
    const endsInExpectation = !isList(label?.field) && splitExpected(line.text).length > 1;
    if (endsInExpectation && (this.section?.field ?? 'steps') !== 'steps')
      this.open({ field: 'steps', value: '' }, LABEL_LINE);
    // An item that holds all of Given, When and Then is a scenario of its own.
    if (endsInExpectation && line.marker && !this.draft.labelled && /^given /i.test(line.text))
      this.begin(line.text, TITLE_LINE, line.place);
    if (endsInExpectation) return this.addStep(line);
    if (leavesSection(this, line))
      this.section = this.draft.labelled ? { field: 'steps', level: LABEL_LINE } : undefined;
    // A title is never a whole list.
    if (this.section?.field === 'title' && line.marker && next?.kind === 'line' && next.marker === line.marker)
      this.section = line.marker === 'number' ? undefined : { ...this.section, field: 'description' };
    const isHolder = label?.field !== 'expected' && holdsCase(this, line, next);
    if (isHolder || (!label && numbersCase(this, line, next))) {
      this.begin(line.text, TITLE_LINE, line.place);
      this.draft.isListed = true;
      this.titleItem = { line, holdsCase: isHolder };
      return;
    }
    if (!label && line.bold && line.marker === 'number' && next?.kind === 'line' && next.number === 1) {
      // No list counts from 1 again just after one of its own items.
      if (next.indent <= line.indent + 1)
        return this.readHeading({ ...line, kind: 'heading', level: TITLE_LINE }, next);
      if (!this.section && !namesCase(this.draft.heading)) this.warnings.push(takenForStep(line));
    }
    if (isBesideSteps(this, line) && !isList(label?.field) && label?.field !== 'data')
      return this.open(label ?? asideOf(line), LABEL_LINE, line);
    if (!label && isAfterSteps(this, line) && !isTitle(this, line, undefined, next)) {
      this.open(asideOf(line), LABEL_LINE, line);
      return void this.warnings.push(unused(line));
    }
    const { section, draft } = this;
    const head = (section?.field ?? 'steps') === 'steps' ? draft.steps.head : undefined;
    if (label && (head ? belongsToStep(label, line, head) : isFirstCheck(this, label, line))) return this.addStep(line);
    if (label && isTrial(label, line, next)) return this.addStep({ ...line, text: label.value });
    if (label?.field === 'aside' && label.value && head && (!line.marker || draft.steps.isUnder(line)))
      return isEntryOfStep(this, label, line, head)
        ? this.addStep(line)
        : this.describe(line, mayBeStepUnder(label.name, label.value));
    if (label && isNoteOnResult(this, label, line)) return this.describe(line, mayBeStepUnder(label.name, label.value));
    if (label && isLabel(this, label, line, head) && !this.isResultAfterAll(label, line, next))
      return this.open(label, LABEL_LINE, line);
    if (isTitle(this, line, head, next)) return this.readHeading({ ...line, kind: 'heading', level: TITLE_LINE }, next);
    if (introducesSteps(this, line, next)) return this.describe(line, true);
    const outcome = line.marker || section?.field === 'postconditions' ? null : OUTCOME_SENTENCE.exec(line.text);
    if (outcome) {
      const field = outcome.groups?.passes ? 'passCriteria' : 'failCriteria';
      return this.open({ field, value: line.text.slice(outcome[0].length) }, LABEL_LINE, line);
    }
    if (resumesSteps(this, line)) this.section = { field: 'steps', level: LABEL_LINE };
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
    const field = section?.field;
    const { head } = draft.steps;
    const beginsGuess =
      line.marker ?? (!line.literal && looksLikeAction(line.text) && draft.part('description').length < 2);
    if (section) section.first ??= line;
    if (field === 'steps' || (!field && (head || beginsGuess))) {
      if (!field && line.marker === 'number') draft.retractSentences();
      const carriesOnRemark = !line.marker && !line.literal && line.after !== 'gap' && this.remark === this.previous;
      const isUnder = draft.steps.isUnder(line) && !carriesOnRemark;
      const listed = draft.steps.head;
      if (!line.marker && !isUnder && listed?.marker) {
        // A paragraph between the items is the rest of the step above it, unless it is only a remark.
        if (!looksLikeStep(line.text)) return this.describe((this.remark = line), true);
        return this.addStep({ ...line, indent: listed.indent + 2 });
      }
      const above =
        !field && !head && !line.marker && line.after !== 'gap' ? draft.part('description').at(-1) : undefined;
      if (above) this.warnings.push(unused({ text: above, place: `above ${line.place}` }));
      if (!field && !isUnder) draft.guessed.push(line);
      this.addStep(line);
    } else if (field === 'expected' && namesPlainResult(section?.name ?? ''))
      draft.addPlainResult(line, section!.name!, section!.label?.place === line.place ? section!.label : line);
    else if (field && field !== 'description' && field !== 'aside' && field !== 'data') {
      const result = field === 'expected' ? resultOfStep(section, line) : undefined;
      if (!result || !draft.steps.expectAfter(result)) draft.add(field, line);
      if (field === 'id' || field === 'title') this.section = undefined;
    } else
      this.describe(
        line,
        (field !== 'description' || line.marker !== null) && mayBeStepUnder(section?.name ?? '', line.text),
      );
  }

  private addStep(line: Line): void {
    this.draft.beforeStep();
    this.draft.steps.add(line);
  }

  private describe(line: Line, mayBeStep: boolean): void {
    const { draft, section, warnings } = this;
    draft.add('description', line);
    if (section?.field === 'data') draft.part('data').push(line.text);
    if (!section && draft.steps.length === 0 && !line.literal && !looksLikeAction(line.text))
      (mayBeStep ? draft.introduction : draft.leftOver).push(line);
    else if (!mayBeStep && !section?.name && !labelOf(line.text) && draft.steps.length > 0) draft.leftOver.push(line);
    else if (mayBeStep && (!section || section.field === 'steps')) warnings.push(unused(line));
    else if (mayBeStep && section) {
      if (this.unusedRun?.section !== section) this.unusedRun = { lines: [], section, at: warnings.length };
      const { lines, at } = this.unusedRun;
      warnings[at] = unused(lines[0] ?? line, lines.push(line) - 1);
    }
  }
}

const asideOf = ({ text }: Line): Omit<Label, 'name'> => ({ field: 'aside', value: /[:：]$/.test(text) ? '' : text });

function takenForStep({ text, place }: Line): SourceWarning {
  const advice = 'If it is the title of a case, make it a heading. If not, put a "Steps" label above the list.';
  return { place, message: `${excerpt(text)} was taken for one step, with the list under it. ${advice}` };
}
