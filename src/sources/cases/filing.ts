import type { Line, SourceWarning } from './block.js';
import { Draft, isOutcome } from './draft.js';
import { linesOf, Numbering, readLine, withLineBreaks } from './lines.js';
import {
  type Field,
  isList,
  isRunResult,
  labelOf,
  type Label,
  namesExpectation,
  namesPastRun,
  namesPlainResult,
  reportsRun,
} from './names.js';
import { LABEL_LINE, type Position, type Section, TITLE_LINE } from './position.js';
import { resultOfStep } from './step-results.js';
import { isPlainlyWorded, looksLikeAction, looksLikeStep } from './wording.js';

/** A label that is not known, or that is only implied, has no name. */
export type Opening = Omit<Label, 'name'> & { name?: string };

/** Keeps the open draft and its open part, and puts lines into them. */
export class Filing implements Position {
  readonly root = new Draft('', 0, 'line 1');
  readonly warnings: SourceWarning[] = [];
  readonly numbering = new Numbering();
  draft = this.root;
  section: Section | undefined;
  previous: Line | undefined;
  titleItem: Position['titleItem'];
  stepsItem: Line | undefined;
  lastLabel: Line | undefined;
  /** The id in a heading of its own, just above the title. */
  idAbove: string | undefined;
  /** The last paragraph between steps that was not used. Its later lines are not the step's either. */
  private remark: Line | null = null;
  private enclosing: Draft | undefined;

  /** In a table straight under "Expected", `Status | Approved` is a result, and no part of a form. */
  get isTableOfResults(): boolean {
    const { section } = this;
    return section !== undefined && isOutcome(section.field) && (!section.first || section.first.literal === true);
  }

  get isInSteps(): boolean {
    return (this.section?.field ?? 'steps') === 'steps';
  }

  /** The line that began the last step, while nothing else has begun since. */
  get head(): Line | undefined {
    return this.isInSteps ? this.draft.steps.head : undefined;
  }

  /** A test in a code block stands under the title above it, and is no entry of a label that has nothing yet. */
  enclose(isInside: boolean): void {
    const isUnwritten = isInside && this.draft.steps.length === 0;
    this.enclosing = isUnwritten ? this.draft : undefined;
    if (isUnwritten && this.section?.field === 'steps') this.section = undefined;
  }

  begin(heading: string, level: number, place: string): void {
    let parent = this.draft;
    while (parent.parent && parent !== this.enclosing && parent.depth >= level) parent = parent.parent;
    this.draft = new Draft(heading, level, place, parent);
    if (this.idAbove) this.draft.part('id').push(this.idAbove);
    this.section = this.titleItem = this.stepsItem = this.lastLabel = this.idAbove = undefined;
    this.numbering.end();
  }

  /** Where cases have no headings, a second title or id begins the next one. */
  beginIfRepeated(field: Field, place: string): void {
    const { draft } = this;
    if ((field !== 'title' && field !== 'id') || draft.declared || draft.steps.length === 0) return;
    if (field === 'title' || draft.part('id').length > 0) this.begin('', Math.max(draft.level, TITLE_LINE), place);
  }

  labelSteps(): void {
    this.draft.retractSentences();
    this.draft.labelled = true;
    this.draft.steps.head = undefined;
  }

  open({ field, name = '', value }: Opening, level: number, line?: Line): void {
    if (line) this.beginIfRepeated(field, line.place);
    if (level < LABEL_LINE) this.numbering.end();
    if (level < LABEL_LINE) this.lastLabel = undefined;
    if (field === 'steps' && name && !value) this.draft.retractPreconditions();
    if (field === 'steps' && name) this.draft.stepsName = name;
    if (field === 'steps') this.labelSteps();
    else if (field === 'preconditions') this.draft.retractSentences();
    else if (field === 'expected' && namesExpectation(name)) this.draft.beginExpected();
    this.section = { field, name, level, label: level === LABEL_LINE ? line : undefined };
    if (!line) return;
    if (level === LABEL_LINE) this.draft.opener ??= line;
    if (field === 'steps' && level === LABEL_LINE && line.marker === 'bullet') this.stepsItem = line;
    if (field === 'aside' || field === 'data') this.describe(line);
    else if (value && isList(field))
      for (const text of withLineBreaks(value).split('\n')) {
        const item =
          field === 'steps' ? this.numbering.settle(readLine(text, line.place, 'gap')) : linesOf(text, line.place)[0];
        if (item) this.addToSection({ ...item, indent: line.indent, entry: line.entry });
      }
    else if (value) this.draft.add(field, { ...line, text: value });
    if (value && !isList(field)) this.section = undefined;
  }

  addToSection(line: Line): void {
    const { section, draft } = this;
    if (!section) {
      return draft.steps.head || this.beginsGuess(line) ? this.addToSteps(line) : this.describe(line);
    }
    const { field, name = '', label } = section;
    if (!section.first && /^\W*test/i.test(name) && namesPlainResult(name) && reportsRun(line.text)) {
      this.section = { ...section, field: 'aside', name: 'actual', first: line };
      return this.describe(line);
    }
    section.first ??= line;
    if (field === 'steps') this.addToSteps(line);
    else if (field === 'description' || field === 'aside' || field === 'data') this.describe(line);
    else if (field === 'expected' && namesPlainResult(name))
      draft.addPlainResult(line, name, label?.place === line.place ? label : line);
    else {
      const result = field === 'expected' ? resultOfStep(section, line) : undefined;
      if (!result || !draft.steps.expectAfter(result)) draft.add(field, line);
      if (field === 'id' || field === 'title') this.section = undefined;
    }
  }

  addStep(line: Line): void {
    this.draft.beforeStep();
    this.draft.steps.add(line);
  }

  describe(line: Line): void {
    this.draft.add('description', line);
    if (this.section?.field === 'data') this.draft.addData(line);
  }

  /** A line among the steps that is none, nor are its later lines. */
  addRemark(line: Line): void {
    this.describe((this.remark = line));
  }

  addGuess(line: Line): void {
    this.draft.guessed.push(line);
    this.addStep(line);
  }

  addCaption(line: Line): void {
    line.isCaption = true;
    this.draft.add('description', line);
  }

  private beginsGuess({ marker, literal, text, entry }: Line): boolean {
    if (marker) return true;
    if (literal || this.draft.part('description').length > 1) return false;
    // A file, or what follows its title, may begin with a check.
    return looksLikeAction(text) || (entry! <= 1 && isPlainlyWorded(text));
  }

  /** What a run showed is worded as results are, and may take paragraphs. */
  private goesOnWithRemark({ marker, literal, after, text }: Line): boolean {
    if (marker || !this.remark || this.remark !== this.previous) return false;
    if (literal) return this.remark.bold === true;
    const { name = '', value = '' } = labelOf(this.lastLabel?.text ?? '') ?? {};
    const isOfRun = (namesPastRun(name) || isRunResult(value)) && this.draft.steps.head?.marker;
    return isOfRun ? !looksLikeAction(text) : after !== 'gap' && !looksLikeStep(text);
  }

  private addToSteps(line: Line): void {
    const { draft } = this;
    const isGuess = !this.section;
    if (isGuess && line.marker === 'number') draft.retractSentences();
    const { head } = draft.steps;
    const isWrapped = !line.marker && line.after !== 'gap';
    const isUnder = draft.steps.isUnder(line) && !(isWrapped && !line.literal && this.remark === this.previous);
    if (this.goesOnWithRemark(line)) return this.addRemark(line);
    if (!line.marker && !isUnder && head?.marker) {
      // A paragraph between the items is the rest of the step above it, unless it is only a remark.
      if (looksLikeStep(line.text) || draft.steps.awaitsDetails)
        return this.addStep({ ...line, indent: head.indent + 2 });
      return this.addRemark(line);
    }
    if (isGuess && !isUnder) this.addGuess(line);
    else this.addStep(line);
  }
}
