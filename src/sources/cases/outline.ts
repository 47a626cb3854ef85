import { type Block, excerpt, type Heading, type Line, type SourceWarning, unused } from './block.js';
import { Draft, isOutcome, namesCase, OUTCOME_SENTENCE } from './draft.js';
import { linesOf, Numbering, readLine } from './lines.js';
import { splitExpected } from './step-list.js';
import { type Field, isList, isRunResult, type Label, labelOf, namesExpectation, namesPlainResult } from './names.js';
import { looksLikeAction, looksLikeCheck, looksLikeStep } from './wording.js';

/** Below every real heading: a line that serves as a title, then one that serves as a label. */
const TITLE_LINE = 7;
const LABEL_LINE = 8;
/** A title that begins like an action. */
const NAMES_FLOW = /^\p{L}+(?: (?!the |an? )\p{L}+)? (?:flows?|tests|functionality|journey|scenarios)$/iu;
const REMARK = /^\W*(?:notes?|comments?|remarks?|actual|screenshots?|attachments?|pass\W*fail)\b/i;

const isRemark = (text: string, value: string): boolean => REMARK.test(text) || isRunResult(value);

interface Section {
  field: Field;
  name?: string;
  level: number;
  /** The line that holds its label, unless a heading does. */
  label?: Line;
  first?: Line;
}

function fieldOpenedBy(block: Block | undefined): Field | undefined {
  if (block?.kind === 'field') return block.field;
  return block?.kind === 'line' || block?.kind === 'heading' ? labelOf(block.text)?.field : undefined;
}

/** Sorts blocks under their titles and labels, into a tree of drafts. */
export class Outline {
  readonly root = new Draft('', 0, 'line 1');
  readonly warnings: SourceWarning[] = [];
  draft = this.root;
  private section: Section | undefined;
  /** The list item that is the title of this draft, where an outer list holds the cases. */
  private titleItem: Line | undefined;
  /** The list item that is the label of this draft's steps. */
  private stepsItem: Line | undefined;
  private readonly numbering = new Numbering();

  read(block: Block, next: Block | undefined): void {
    if (block.kind === 'line')
      return this.readLine(this.numbering.settle(block, next?.kind === 'line' ? next : undefined), next);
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
    this.section = this.titleItem = this.stepsItem = undefined;
    this.numbering.end();
  }

  /** Where cases have no headings, a second title or id begins the next one. */
  private beginIfRepeated(field: Field, place: string): void {
    const { draft } = this;
    if ((field !== 'title' && field !== 'id') || draft.declared || draft.steps.length === 0) return;
    if (field === 'title' || draft.part('id').length > 0) this.begin('', Math.max(draft.level, TITLE_LINE), place);
  }

  private labelSteps(): void {
    this.draft.retractSentences();
    this.draft.labelled = true;
    this.draft.steps.head = undefined;
  }

  private readHeading({ text, level, place }: Heading, next: Block | undefined): void {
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
    const follows = next?.kind === 'heading' && next.level === level;
    // A case may have a heading for its id, and then one for its title.
    if (label?.field === 'id' && label.value && opened === 'title' && follows) this.begin('', level, place);
    // Where a case's parts are headings like its own, with their values in them, each such heading is one.
    const isInHeader =
      level === this.draft.partLevel &&
      level === this.draft.level &&
      this.draft.steps.length === 0 &&
      this.draft.part('id').length > 0 &&
      label?.field !== 'id' &&
      !namesCase(text) &&
      /^[^:]{1,30}: /.test(text);
    if (isInHeader) return this.open(label ?? { field: 'aside', value: '' }, level, line);
    const hasOwnParts =
      (opened === 'steps' || opened === 'preconditions') && (next?.kind !== 'heading' || next.level > level);
    if (
      label &&
      this.headsPart(label, level) &&
      !(hasOwnParts && this.isCaseNamed(label, level, next?.kind === 'heading'))
    ) {
      // An unknown section among the parts of a case does not take the later ones for its own.
      if (level === this.draft.level && this.draft.isAside && this.draft.parent!.steps.length === 0)
        this.draft = this.draft.parent!;
      const { draft } = this;
      // A part beside the cases, and not in the last of them, is shared by them all.
      const isBeside = draft.partLevel === 0 ? level < draft.level : level <= draft.level && level < draft.partLevel;
      if (isBeside && label.field !== 'steps' && draft.level < TITLE_LINE && draft.parent && draft.hasSteps)
        this.draft = draft.parent;
      this.draft.partLevel ||= level;
      return this.open(label, level, line);
    }
    const { section } = this;
    const number = next?.kind === 'line' ? (next.number ?? 0) : 0;
    const subdivides = section && isList(section.field) && level > section.level && !opened;
    const isNumberedStep = line.marker === 'number' && number === 0 && looksLikeStep(line.text);
    const isStep =
      section?.field === 'steps' &&
      level > section.level &&
      (opened === 'expected' || opened === 'data' || isNumberedStep);
    if (isStep && !namesCase(text)) this.addStep({ ...line, indent: -1 });
    else if (namesCase(text) || !(subdivides || (number > 1 && this.draft.steps.head)))
      this.begin(label?.field === 'title' && label.value ? label.value : text, level, place);
    else if (looksLikeStep(line.text)) this.warnings.push(unused(line));
  }

  /** Beside the cases, `## Data` with steps of its own is one more of them. */
  private isCaseNamed({ field, value }: Label, level: number, isOverHeading: boolean): boolean {
    const { draft } = this;
    if (value || field === 'steps' || field === 'expected' || field === 'title' || field === 'id') return false;
    if (draft.steps.length > 0) return level <= draft.level && level !== draft.partLevel;
    return isOverHeading && !isList(field) && field !== 'description' && draft.partLevel === 0;
  }

  /** `# Checks` and `## Setup: first start` are titles, though they begin like labels. */
  private headsPart({ field, value }: Label, level: number): boolean {
    const isBelow = level > this.draft.level;
    if (field === 'expected' && value) return true;
    const isUntitled = this.draft !== this.root && !this.draft.heading && this.draft.steps.length === 0;
    if (field === 'title') return value ? isUntitled && level === this.draft.level : isBelow && level > 1;
    if (value) return field === 'id' || (isBelow && this.draft !== this.root && field !== 'aside');
    return level > 1 || this.draft !== this.root || field === 'steps' || field === 'preconditions';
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
    if (field === 'aside' || field === 'data') this.describe(line, looksLikeStep(value));
    else if (value && isList(field))
      this.addToSection({
        ...(field === 'steps'
          ? this.numbering.settle(readLine(value, line.place, 'gap'))
          : linesOf(value, line.place)[0]!),
        indent: line.indent,
      });
    else if (value) this.draft.add(field, { ...line, text: value });
    if (value && !isList(field)) this.section = undefined;
  }

  private readLine(line: Line, next: Block | undefined): void {
    const isBackground = this.section?.field === 'background' && (line.marker !== null || line.indent > 1);
    if (line.literal || isBackground) return this.addToSection(line);
    const label = labelOf(line.text);
    // Whatever else the line might be, one that ends in an expectation is a step.
    const endsInExpectation = !isList(label?.field) && splitExpected(line.text).length > 1;
    if (endsInExpectation && (this.section?.field ?? 'steps') !== 'steps')
      this.open({ field: 'steps', value: '' }, LABEL_LINE);
    if (endsInExpectation) return this.addStep(line);
    if (label?.field !== 'expected' && this.isTitleItem(line, next)) {
      this.begin(line.text, TITLE_LINE, line.place);
      this.draft.isListed = true;
      this.titleItem = line;
      return;
    }
    if (!label && line.bold && line.marker === 'number' && next?.kind === 'line' && next.number === 1) {
      // No list counts from 1 again just after one of its own items.
      if (next.indent <= line.indent + 1)
        return this.readHeading({ ...line, kind: 'heading', level: TITLE_LINE }, next);
      if (!this.section && !namesCase(this.draft.heading)) this.warnings.push(takenForStep(line));
    }
    if (
      this.isBesideSteps(line) &&
      /^[^:"]{1,40}: /.test(line.text) &&
      !isList(label?.field) &&
      label?.field !== 'data'
    )
      return this.open(label ?? { field: 'aside', value: line.text }, LABEL_LINE, line);
    const labelItem = this.section?.field === 'steps' ? undefined : this.section?.label;
    // A label that is an item of a list covers only what is under it, not the next item.
    if (labelItem?.marker && line.marker === labelItem.marker && line.indent <= labelItem.indent && this.section?.first)
      this.section = this.draft.labelled ? { field: 'steps', level: LABEL_LINE } : undefined;
    const { section, draft } = this;
    const head = (section?.field ?? 'steps') === 'steps' ? draft.steps.head : undefined;
    const isFirstCheck =
      !head &&
      section?.field === 'steps' &&
      label?.field === 'expected' &&
      label.value &&
      line.marker &&
      draft.steps.length === 0;
    if (isFirstCheck || (label && head && belongsToStep(label, line, head))) return this.addStep(line);
    if (label?.field === 'aside' && label.value && head && (!line.marker || draft.steps.isUnder(line)))
      return this.isEntryOfStep(label, line, head)
        ? this.addStep(line)
        : this.describe(line, looksLikeStep(label.value));
    if (label && this.isLabel(label, line, head) && !this.isResultAfterAll(label, line, next))
      return this.open(label, LABEL_LINE, line);
    if (this.isTitle(line, head, next)) return this.readHeading({ ...line, kind: 'heading', level: TITLE_LINE }, next);
    const introducesList = next?.kind === 'line' && next.number === 1 && next.indent <= line.indent;
    if (section?.field === 'steps' && !head && !line.marker && introducesList && !looksLikeStep(line.text))
      return this.describe(line, true);
    const outcome = line.marker || section?.field === 'postconditions' ? null : OUTCOME_SENTENCE.exec(line.text);
    if (outcome) {
      const field = outcome.groups?.passes ? 'passCriteria' : 'failCriteria';
      return this.open({ field, value: line.text.slice(outcome[0].length) }, LABEL_LINE, line);
    }
    if (section && this.resumesSteps(section, line)) this.section = { field: 'steps', level: LABEL_LINE };
    this.addToSection(line);
  }

  /** Under a step, `Date: 2026-01-31` is something to fill in or to see, though a case may have a date too. */
  private isEntryOfStep({ value }: Label, line: Line, head: Line): boolean {
    const { steps } = this.draft;
    if (/^actual/i.test(line.text) || !steps.isUnder(line)) return false;
    const isEntry = !isRemark(line.text, value);
    if (steps.introducesEntries) return isEntry || line.marker !== null || steps.awaitsText;
    return isEntry && head.indent >= 0 && line.indent > head.indent + 1;
  }

  /** In a list of labels, such as `- Steps:` and `- Owner: Ann`, an unknown one is no step. */
  private isBesideSteps({ marker, indent, text }: Line): boolean {
    const { head } = this.draft.steps;
    const isBeside = marker === 'bullet' && indent === this.stepsItem?.indent && !looksLikeAction(text);
    return isBeside && head !== undefined && (head.marker !== 'bullet' || head.indent > indent);
  }

  private isTitleItem(line: Line, next: Block | undefined): boolean {
    if (!line.marker || next?.kind !== 'line' || next.indent <= line.indent + 1 || labelOf(line.text)?.value === '')
      return false;
    if (this.titleItem) return line.indent <= this.titleItem.indent;
    const opened = fieldOpenedBy(next);
    if (this.section || this.draft.steps.head?.marker || line.text.endsWith(':')) return false;
    return (
      opened === 'steps' ||
      opened === 'preconditions' ||
      (next.marker !== null &&
        looksLikeAction(next.text) &&
        (!looksLikeAction(line.text) || NAMES_FLOW.test(line.text)))
    );
  }

  /** `Status: Approved` in a list of results, or `Title: Trip` under a step, is an entry and not a label. */
  private isLabel({ field, name, value }: Label, line: Line, head: Line | undefined): boolean {
    const { section } = this;
    const label = section?.label;
    const isItem = label
      ? line.indent > label.indent + 1 || (line.marker && line.marker !== label.marker)
      : line.marker;
    const isBareEntry =
      value &&
      (!section?.first || (!section.first.marker && !label?.text.endsWith(section.first.text) && line.after !== 'gap'));
    const isEntry = isList(section?.field) && Boolean(isItem || isBareEntry);
    if (field === 'steps' && value && isItem && section?.first?.marker && isOutcome(section.field)) return false;
    if (value && isEntry && namesPlainResult(name) && namesExpectation(section?.name ?? '')) return isRunResult(value);
    if (isList(field)) return !isEntry || value !== '' || /[:：]$/.test(line.text) || line.bold === true;
    // `Status: Failed` is how a run went, unless it is all that an expectation has to say.
    const isOfRun =
      (isRunResult(value) && !(section?.field === 'expected' && !section.first)) || /^actual/i.test(line.text);
    if (field === 'aside' && !isItem && isOfRun) return true;
    if (field === 'title' && line.marker === 'number' && this.draft.heading) return false;
    const isInStep = head && (line.indent > head.indent + 1 || (line.marker && line.indent >= head.indent));
    return !isEntry && !isInStep;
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

  /** A line with no marker is a title if it names a case, is bold, or stands just before a case's first part. */
  private isTitle(line: Line, head: Line | undefined, next: Block | undefined): boolean {
    const { section, draft } = this;
    if (line.marker || (head && head.indent >= 0 && line.indent > head.indent + 1)) return false;
    if (namesCase(line.text)) return true;
    if ((section && !section.first) || (line.after !== 'gap' && draft.steps.length > 0)) return false;
    if (line.bold) return true;
    if (line.after !== 'gap' || line.text.length > 120 || /[.:!]$/.test(line.text)) return false;
    const opened = fieldOpenedBy(next);
    const beginsCase =
      opened === 'steps' ||
      opened === 'preconditions' ||
      opened === 'description' ||
      (next?.kind === 'line' && next.number === 1);
    const isFirst =
      draft === this.root && !section && draft.part('title').length + draft.part('description').length === 0;
    return beginsCase && (draft.steps.length > 0 ? draft.level >= TITLE_LINE || draft === this.root : isFirst);
  }

  /** The numbered list goes on, or begins, after a label that had no list of its own or one of another kind. */
  private resumesSteps({ field, label, first }: Section, line: Line): boolean {
    const { head } = this.draft.steps;
    if (field === 'steps' || line.marker !== 'number' || first?.marker === 'number') return false;
    const isStep =
      looksLikeAction(line.text) ||
      (field === 'preconditions' && !first?.text.endsWith(':') && looksLikeCheck(line.text.slice(0, 10)));
    if (!head) return (first !== undefined || field === 'description') && line.indent <= (first?.indent ?? 0) && isStep;
    if (!label || line.indent > head.indent + 1) return false;
    return (line.number ?? 0) > 1 || (first !== undefined && isStep);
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
      const isUnder = draft.steps.isUnder(line);
      const listed = draft.steps.head;
      if (!line.marker && !isUnder && listed?.marker) {
        // A paragraph between the items is the rest of the step above it, unless it is only a remark.
        if (!looksLikeStep(line.text)) return this.describe(line, true);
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
      draft.add(field, line);
      if (field === 'id' || field === 'title') this.section = undefined;
    } else this.describe(line, (field !== 'description' || line.marker !== null) && looksLikeStep(line.text));
  }

  private addStep(line: Line): void {
    this.draft.beforeStep();
    this.draft.steps.add(line);
  }

  private describe(line: Line, mayBeStep: boolean): void {
    this.draft.add('description', line);
    if (mayBeStep) this.warnings.push(unused(line));
  }
}

/** `Expected:` belongs to the step above it, unless it stands alone at the margin and heads a list for the case. */
function belongsToStep({ field, value }: Label, line: Line, head: Line): boolean {
  if (field === 'steps') return value !== '' && !readLine(value, '', 'gap').marker;
  if (field !== 'expected' && field !== 'data') return false;
  if (line.indent > head.indent + 1 || head.indent < 0 || (line.marker && line.indent >= head.indent)) return true;
  return (
    value !== '' && line.indent >= head.indent - 1 && !(line.after === 'gap' && /^expected results/i.test(line.text))
  );
}

function takenForStep({ text, place }: Line): SourceWarning {
  const advice = 'If it is the title of a case, make it a heading. If not, put a "Steps" label above the list.';
  return { place, message: `${excerpt(text)} was taken for one step, with the list under it. ${advice}` };
}
