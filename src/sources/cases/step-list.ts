import type { CaseStep } from '../../domain/cases/test-case.js';
import { type Line, type SourceWarning, takenFor, takenForPastResult } from './block.js';
import { addEntry, carriesOn } from './lines.js';
import { Doubts } from './doubts.js';
import {
  announcesDetails,
  checksItsList,
  isNote,
  type Part,
  readingOf,
  splitExpected,
  turnsIn,
} from './expectations.js';
import { ListHeads } from './list-heads.js';
import { isBlank, isRunResult, labelIn, namesExpectation, namesPlainResult } from './names.js';
import { finished, type OpenStep, type Scenario, scenarioOf } from './open-steps.js';
import { actsThenChecks, looksLikeAction, looksLikeCheck, mayBeOrder, mentionsCheck } from './wording.js';

/** A figure that changes when a part gains a line, or its last line grows. */
const sizeOf = (lines: string[] = []): number => lines.length * 2 ** 32 + (lines.at(-1)?.length ?? 0);

/** Gathers steps from the lines of a list, with the expectations, data and details that are written under each. */
export class StepList {
  private readonly open: OpenStep[] = [];
  /** The ledger's entries for the lines of its actions and results, and for those of its data. */
  readonly entries: number[] = [];
  readonly dataEntries: number[] = [];
  readonly heads = new ListHeads();
  /** The line that began the last step. A heading has a negative indent. */
  head: Line | undefined;
  /** A result of one of its steps has a label. */
  namesResults = false;
  /** The last number that was written as `Step 2`. */
  lastNamed = 0;
  /** The part of the last step that is being written. */
  private part: Part = 'action';
  /** A label began that part, so what follows belongs to it. */
  private labelled = false;
  /** That label has no text beside it. */
  private isListUnderLabel = false;
  /** The last step has a numbered list under it. */
  private nested = false;
  /** The first item of the list under that label. */
  private firstEntry: Line | undefined;
  private readonly doubtful = new Doubts();
  /** The last step has an `Expected:` label, so a `Result:` after it is not the expected one. */
  private isAfterExpected = false;
  /** Sentences after labels that are not known. They may be results, if no step has any. */
  private readonly wordy: { line: Line; reading: 'action' | 'data' }[] = [];
  private readonly pastResults: SourceWarning[] = [];

  get length(): number {
    return this.open.length;
  }

  get firstNumber(): number {
    return this.open[0]?.number ?? 0;
  }

  get hasExpectation(): boolean {
    return this.open.some((step) => step.expected.length > 0);
  }

  get mentionsCheck(): boolean {
    return this.open.some(({ action }) => action.some(mentionsCheck));
  }

  get endsChecked(): boolean {
    return (this.open.at(-1)?.expected.length ?? 0) > 0;
  }

  get scenario(): Scenario {
    return scenarioOf(this.open);
  }

  /** The last step ends in a colon or a label, so what stands under it is its own, whatever it is called. */
  get introducesEntries(): boolean {
    return this.labelled ? this.isListUnderLabel : (this.open.at(-1)?.action[0]?.endsWith(':') ?? false);
  }

  /** The last step says that something follows, and nothing has yet. */
  get awaitsDetails(): boolean {
    const { action = [], expected = [], data = [] } = this.open.at(-1) ?? {};
    return action.length === 1 && expected.length + data.length === 0 && announcesDetails(action[0]!);
  }

  get doubts(): SourceWarning[] {
    return [
      ...this.doubtful.warnings,
      ...(this.hasExpectation ? [] : this.wordy.map(({ line, reading }) => takenFor(reading, line))),
      ...this.pastResults,
    ];
  }

  clear(): void {
    this.open.length = this.wordy.length = this.entries.length = this.dataEntries.length = 0;
    this.doubtful.clear();
    this.heads.clear();
    this.head = undefined;
  }

  /** Whether the line stands under the last step, not beside it. */
  isUnder(line: Line): boolean {
    const { head } = this;
    if (!head) return false;
    if (line.literal) return true;
    if (head.indent < 0) return line.indent < 0 ? looksLikeCheck(line.text) : !line.namesStep;
    if (line.marker === 'number' && head.marker === 'number' && line.number === (head.number ?? 0) + 1)
      return line.indent > head.indent + 1 && this.nested;
    if (line.indent > head.indent + 1) return true;
    if (line.indent < head.indent - 1) return false;
    if (line.marker)
      return line.marker !== 'number' && line.marker !== head.marker && (head.marker !== null || this.labelled);
    return head.marker ? line.after !== 'gap' || this.awaitsText : this.awaitsText || carriesOn(this.lastText, line);
  }

  add(line: Line): void {
    const step = this.open.at(-1);
    const [run, data] = [sizeOf(step?.action) + sizeOf(step?.expected), sizeOf(step?.data)];
    this.sort(line);
    this.heads.add(line, this.head === line);
    if (line.entry === undefined) return;
    // What the step has gained shows where the line went, whichever way it took.
    if (step !== this.open.at(-1) || run !== sizeOf(step?.action) + sizeOf(step?.expected))
      this.entries.push(line.entry);
    else if (data !== sizeOf(step?.data)) this.dataEntries.push(line.entry);
  }

  private sort(line: Line): void {
    const label = line.literal ? undefined : labelIn(line);
    if (label?.field === 'expected' && this.length === 0) this.begin({ ...line, text: '' });
    const step = this.open.at(-1);
    const under = this.isUnder(line);
    if (step && label && namesPlainResult(label.name) && isRunResult(label.value) && !this.isListUnderLabel) return;
    if (step && this.isAfterExpected && label?.value && namesPlainResult(label.name)) {
      if (this.isListUnderLabel && this.isEntry(line)) this.addUnder(step, line);
      else if (!isRunResult(label.value)) this.pastResults.push(takenForPastResult(line));
    } else if (step && (label?.field === 'expected' || (label?.field === 'data' && (under || !line.marker)))) {
      this.part = label.field;
      [this.labelled, this.isListUnderLabel] = [true, !label.value || label.value.endsWith(':')];
      this.firstEntry = undefined;
      if (label.field === 'expected') [this.isAfterExpected, this.namesResults] = [namesExpectation(label.name), true];
      if (label.value && label.field === 'expected') this.pushExpected(step, label.value);
      else if (label.value) step.data.push(label.value);
    } else if (label?.field === 'steps' && label.value) {
      // Under a caption, `Action:` says how to do it, and is not one more step.
      const isCaptioned =
        step?.action.length === 1 && step.expected.length === 0 && line.indent > (this.head?.indent ?? 0) + 1;
      if (step?.action.length === 0 || (isCaptioned && under)) this.addAction(step, label.value);
      else this.begin({ ...line, text: label.value });
    } else if (step && under) this.addUnder(step, line);
    else this.begin(line);
  }

  push({ action, expected, data, place }: CaseStep): void {
    const last = this.open.at(-1);
    // A row with no action goes on with the step above it.
    const step = last && isBlank(action) ? last : { action: [action], expected: [], data: [], place: place ?? '' };
    if (step !== last) this.open.push(step);
    if (expected) step.expected.push(expected);
    if (data) step.data.push(data);
    this.head = undefined;
  }

  expect(expectations: string[]): void {
    for (const text of expectations) this.open.at(-1)?.expected.push(text);
  }

  /** Gives a result to the step whose number it has, if there is one. */
  expectAfter(line: Line): boolean {
    const { number } = line;
    const step = number ? (this.open.findLast((each) => each.number === number) ?? this.open[number - 1]) : undefined;
    if (step) addEntry(step.expected, line);
    if (step && line.entry !== undefined) this.entries.push(line.entry);
    return step !== undefined;
  }

  steps(): CaseStep[] {
    return finished(this.open);
  }

  private get lastText(): string {
    return this.open.at(-1)?.[this.part].at(-1) ?? '';
  }

  get awaitsText(): boolean {
    return this.lastText === '';
  }

  private begin(line: Line): void {
    const step: OpenStep = { action: [], expected: [], data: [], place: line.place, number: line.number };
    // A bare `Step 1` above a list of steps is not one of them.
    if (this.head?.namesStep && this.part === 'action' && this.awaitsText) this.open.pop();
    this.open.push(step);
    this.head = line;
    if (line.namesStep) this.lastNamed = line.number!;
    this.nested = this.isAfterExpected = false;
    if (line.literal) step.action.push(line.text);
    this.addAction(step, line.literal ? '' : line.text);
  }

  private addAction(step: OpenStep, text: string): void {
    const [action, expected] = splitExpected(text);
    if (action) step.action.push(action);
    [this.part, this.labelled, this.firstEntry] = ['action', false, undefined];
    this.addExpected(step, expected);
  }

  private addExpected(step: OpenStep, expected: string | undefined): void {
    if (expected) this.pushExpected(step, expected);
    if (expected === undefined) return;
    [this.part, this.labelled, this.isListUnderLabel] = ['expected', true, /^$|:$/.test(expected)];
    this.isAfterExpected = true;
  }

  private pushExpected(first: OpenStep, expected: string): void {
    this.namesResults = true;
    let step = first;
    for (const [part, text] of turnsIn(expected)) {
      if (part === 'action') this.open.push((step = { action: [], expected: [], data: [], place: first.place }));
      step[part].push(text);
    }
  }

  /** The list under `Expected:` holds only results, however they are worded. */
  private isEntry({ marker, indent }: Line): boolean {
    const first = this.firstEntry;
    return this.labelled && (this.awaitsText || (marker === first?.marker && indent >= first.indent));
  }

  private addUnder(step: OpenStep, line: Line): void {
    if (line.marker === 'number') this.nested = true;
    if (line.literal && step.action.length === 0) step.isLiteral = true;
    const [start, expected] = line.literal ? [line.text] : splitExpected(line.text);
    if (this.labelled && this.isListUnderLabel) this.firstEntry ??= line;
    if (line.literal || this.isEntry(line) || carriesOn(this.lastText, line)) {
      addEntry(step[this.part], { ...line, text: start });
      return this.addExpected(step, expected);
    }
    const reading = readingOf(line, step.action[0], this.head!.indent < 0);
    const isAction =
      looksLikeAction(line.text) || (reading === 'action' && !this.labelled && actsThenChecks(line.text));
    if (expected === undefined && (isAction || !this.labelled) && this.doubtful.takeForResult(step, line, reading))
      return;
    const isDetail = reading === 'action' && step.action[0]?.endsWith(':') && !checksItsList(step.action[0]);
    const isListedAction =
      line.marker && !this.labelled && (isDetail || (reading === 'doubtful' && mayBeOrder(line.text)));
    if (step.expected.length > 0 && (isAction || isListedAction)) {
      // It comes after the check, so it cannot be part of the action before it.
      const { head, nested } = this;
      this.begin(line);
      [this.head, this.nested] = [head, nested];
      return;
    }
    if (expected !== undefined) return this.addAction(step, line.text);
    if (this.labelled && line.marker !== 'letter') return addEntry(step[this.part], line);
    const isWordy = /^[\p{L} -]{1,30}: \p{L}+ \p{L}+ \p{L}/u.test(line.text) && !step.action[0]?.endsWith(':');
    if (isWordy && !isAction && !isNote(line.text) && (reading === 'data' || reading === 'action'))
      this.wordy.push({ line, reading });
    if (reading !== 'expected' && reading !== 'data') return this.addAction(step, line.text);
    this.part = reading;
    step[reading].push(line.text);
  }
}
