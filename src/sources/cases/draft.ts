import type { Line } from './block.js';
import { Captions } from './captions.js';
import { namesCase } from './case-names.js';
import { addEntry } from './lines.js';
import { bytesOfCopy } from './copies.js';
import { StepList } from './step-list.js';
import { sentencesOf } from './typed-text.js';
import { type Field, isBlank, isRunResult, labelOf } from './names.js';
import { isPlainlyWorded, looksLikeStep } from './wording.js';

const OUTCOMES = ['expected', 'passCriteria', 'failCriteria', 'postconditions'] as const;
const SHARED = [...OUTCOMES, 'title', 'tags', 'preconditions', 'data'] as const;
export const isOutcome = (field: Field): boolean => (OUTCOMES as readonly Field[]).includes(field);

export const OUTCOME_SENTENCE =
  /^(?:the |this )?test (?:case )?(?:(?<passes>passes|is passed)|fails|is failed) (?:if|when):?\s+/i;

/** An item such as `Build: 7`. */
export const isFact = ({ text, marker, stressed }: Line): boolean =>
  (marker === 'bullet' || (marker !== null && stressed === true)) &&
  /^[\p{L} -]{1,30}: \S/u.test(text) &&
  !looksLikeStep(text);

/** What stands under one title. It may turn out to be a case, a group of cases, or neither. */
export class Draft {
  readonly steps = new StepList();
  readonly background = new StepList();
  readonly children: Draft[] = [];
  /** Lines that became steps with no label to say that they are. */
  readonly guessed: Line[] = [];
  /** Its level, unless it stands under a title of a deeper one. */
  readonly depth: number;
  /** The drafts beside it. */
  readonly before: Draft | undefined;
  after: Draft | undefined;
  /** The line that its heading was made from. */
  titleLine: Line | undefined;
  /** The first line that labels a part of it. */
  opener: Line | undefined;
  /** It has a label for its steps. */
  labelled = false;
  /** The name in that label. */
  stepsName = '';
  /** Its source says that it is a case, with or without steps. */
  declared = false;
  /** Its title is an item of a list of cases. */
  isListed = false;
  /** The rest of it is indented under that item. */
  isNested = false;
  /** Its steps so far are a list that followed its preconditions with no label. */
  followsPreconditions = false;
  /** The level of the headings of its parts. */
  partLevel = 0;
  /** What stood under a plain "Result" and is not checked, since the case says elsewhere what it expects. */
  readonly pastResults: Line[] = [];
  /** The lines of such a part that are taken for expected so far, by their index among those. */
  private readonly plainResults = new Map<number, Line>();
  private namesExpected = false;
  private readonly parts: Partial<Record<Field, string[]>> = {};
  /** The ledger's entries for the lines of its conditions, criteria and data. */
  private readonly listed: Record<'preconditions' | 'outcomes' | 'data', number[]> = {
    preconditions: [],
    outcomes: [],
    data: [],
  };
  private readonly beforeSteps = { expected: 0, passCriteria: 0 };
  private readonly captions = new Captions();

  constructor(
    readonly heading: string,
    readonly level: number,
    readonly place: string,
    readonly parent?: Draft,
  ) {
    this.depth = Math.max(level, parent?.depth ?? 0);
    this.before = parent?.children.at(-1);
    if (this.before) this.before.after = this;
    parent?.children.push(this);
  }

  part(field: Field): string[] {
    return (this.parts[field] ??= []);
  }

  add(field: Field, line: Line): void {
    if (field === 'background') this.background.add(line);
    else if (field === 'description') this.part(field).push(line.text);
    else if (field === 'tags')
      for (const tag of line.text.split(/[,;]|\s(?=[@#])/))
        this.part(field).push(tag.replace(/^[\s@#[`]+|[\]`]$/g, '').trim());
    else if (field === 'failCriteria' && !line.literal)
      this.captions.add(this.part(field), { ...line, text: line.text.replace(OUTCOME_SENTENCE, '') });
    else if (isOutcome(field)) this.captions.add(this.part(field), line);
    else addEntry(this.part(field), line);
    if (line.entry === undefined) return;
    if (field === 'preconditions') this.listed.preconditions.push(line.entry);
    else if (isOutcome(field)) this.listed.outcomes.push(line.entry);
  }

  addData(line: Line): void {
    this.part('data').push(line.text);
    if (line.entry !== undefined) this.listed.data.push(line.entry);
  }

  /** Where a case gives only an input and what it must lead to, the input is what to do. */
  takeInputForStep(): void {
    const data = this.part('data');
    if (this.steps.length > 0 || this.children.length > 0 || this.labelled || this.declared) return;
    if (!data.some((text) => !isBlank(labelOf(text)?.value ?? text)) || this.part('expected').length === 0) return;
    this.steps.push({ action: data.join('\n'), expected: null, data: null, place: this.place });
    for (const entry of this.listed.data) this.steps.entries.push(entry);
  }

  /** `whole` is the line with its label, if it has one. */
  addPlainResult(line: Line, label: string, whole: Line): void {
    if (isRunResult(line.text)) return this.add('description', whole);
    if (this.namesExpected || (/^test/i.test(label) && this.steps.hasExpectation)) return this.addPastResult(whole);
    this.plainResults.set(this.part('expected').length, whole);
    this.add('expected', line);
  }

  /** A bug report gives the result first, and then the expected one. */
  beginExpected(): void {
    this.namesExpected = true;
    this.captions.end();
    if (this.plainResults.size === 0) return;
    this.parts.expected = this.part('expected').filter((_, at) => !this.plainResults.has(at));
    for (const line of this.plainResults.values()) this.addPastResult(line);
    this.plainResults.clear();
  }

  private addPastResult(line: Line): void {
    this.add('description', line);
    this.pastResults.push(line);
  }

  /** Results that are listed between steps hold at that point, not at the end. */
  beforeStep(): void {
    if (this.plainResults.size > 0) this.plainResults.clear();
    this.captions.end();
    for (const field of ['expected', 'passCriteria'] as const)
      if (this.steps.length === 0) this.beforeSteps[field] = this.part(field).length;
      else this.steps.expect(this.part(field).splice(this.beforeSteps[field]));
  }

  /** Its title or its id says that it is a case. */
  get isNamed(): boolean {
    return namesCase(this.heading) || this.part('id').some(namesCase);
  }

  /** A document has named it a case or begun its steps, so a table in it holds steps and not cases. */
  get isStatedCase(): boolean {
    return !this.declared && (this.labelled || this.isNamed || this.part('title').length + this.part('id').length > 0);
  }

  /** About how many bytes each case under it gets a copy of. */
  get sharedBytes(): number {
    const steps = this.background.steps().flatMap(({ action, expected, data }) => [action, expected ?? '', data ?? '']);
    const parts = SHARED.flatMap((field) => this.part(field));
    return [...parts, ...steps].reduce((sum, text) => sum + bytesOfCopy(text), this.heading.length);
  }

  /** The ledger's entries for what is run or checked in each case that it is, or that stands under it. */
  get sharedEntries(): number[] {
    return [...this.listed.preconditions, ...this.outcomeEntries, ...this.background.entries];
  }

  private get outcomeEntries(): number[] {
    const past = new Set(this.pastResults.map(({ entry }) => entry));
    return this.listed.outcomes.filter((entry) => !past.has(entry));
  }

  get statesOutcome(): boolean {
    return this.steps.hasExpectation || OUTCOMES.some((field) => this.part(field).length > 0);
  }

  get checksSomething(): boolean {
    return this.statesOutcome || this.steps.mentionsCheck;
  }

  /** Something is checked once its last step is done. */
  get endsChecked(): boolean {
    return this.steps.endsChecked || OUTCOMES.some((field) => this.part(field).length > 0);
  }

  /** Lines with no label are a test only if they read like one, and are not an extra section of the case above. */
  get hasSteps(): boolean {
    const { guessed, steps } = this;
    if (steps.length === 0) return false;
    if (this.labelled || this.declared || this.statesOutcome || namesCase(this.heading)) return true;
    if (guessed.length > 0 && guessed.every(isFact)) return false;
    if (this.isNamed) return true;
    if (this.part('preconditions').length > 0) return true;
    if (this.parent?.labelled && this.parent.steps.length > 0) return false;
    // Its list of cases has shown what it is, whatever its verbs.
    if (this.isListed && guessed.some((line) => line.marker && !isFact(line))) return true;
    if (guessed.length > 1 && guessed.every(({ boxed }) => boxed)) return true;
    const stepLike = guessed.filter(({ text }) => looksLikeStep(text)).length;
    if (guessed.some(({ marker }) => marker === 'number')) return stepLike > 0;
    if (guessed.some(({ marker }) => marker)) return stepLike * 2 >= guessed.length;
    const actions = steps.steps().map(({ action }) => action);
    if (steps.length > 1) return actions.every((action) => sentencesOf(action).length <= 2);
    // Beside other sections, a lone sentence may only introduce them.
    return this.isAlone && actions.some(isPlainlyWorded);
  }

  private get isAlone(): boolean {
    return !this.before && !this.after && this.children.length === 0;
  }

  /** It has begun like a case, so to pass it over would hide a test that did not run. */
  get isUnwritten(): boolean {
    return this.labelled || (this.isNamed && this.part('preconditions').length > 0);
  }

  /** Nothing but the wording of its list says that it is a test. */
  get isGuess(): boolean {
    const namesResults = this.steps.namesResults || OUTCOMES.some((field) => this.part(field).length > 0);
    return !this.declared && !this.labelled && !this.isNamed && !namesResults;
  }

  /** A step that may be the title of a case, where nothing says that all of them are one case. */
  get likelyTitle(): Line | undefined {
    const isOneCase = this.stepsName !== '' || this.isNamed || this.isListed || this.part('expected').length > 0;
    return isOneCase ? undefined : this.steps.heads.likelyTitle;
  }

  /** It only lists facts, as a section of the case above it does. */
  get isAside(): boolean {
    if (this.partLevel > 0 || this.labelled || this.hasSteps || namesCase(this.heading)) return false;
    return this.guessed.length > 0 || namesCase(this.parent?.heading ?? '');
  }

  /** Results under a heading of their own, with no steps, are this case's results. */
  adoptOutcomes(): void {
    for (const child of this.children) {
      if (child.steps.length > 0 || child.children.length > 0 || child.declared || namesCase(child.heading)) continue;
      for (const field of OUTCOMES) for (const text of child.part(field).splice(0)) this.part(field).push(text);
      for (const entry of child.outcomeEntries) this.listed.outcomes.push(entry);
    }
  }

  /** A list under the preconditions was more of them, if the steps have a label after all. */
  retractPreconditions(): void {
    if (!this.followsPreconditions || this.labelled || this.statesOutcome) return;
    for (const { action, data } of this.steps.steps())
      this.part('preconditions').push(data ? `${action}\n${data}` : action);
    for (const entry of [...this.steps.entries, ...this.steps.dataEntries]) this.listed.preconditions.push(entry);
    this.steps.clear();
  }

  /** Sentences and remarks that were taken for steps were an introduction, if a list or a label follows them. */
  retractSentences(): void {
    const { guessed, steps } = this;
    const areSteps = guessed.some(
      (line) => line.marker && !isFact(line) && (line.marker === 'number' || looksLikeStep(line.text)),
    );
    if (this.labelled || guessed.length === 0 || areSteps || steps.hasExpectation) return;
    for (const { action } of steps.steps()) this.part('description').push(action);
    guessed.length = 0;
    steps.clear();
  }
}
