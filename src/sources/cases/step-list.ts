import type { CaseStep } from '../../domain/cases/test-case.js';
import { type Line, type SourceWarning, takenFor, takenForPastResult } from './block.js';
import { addEntry, carriesOn } from './lines.js';
import { outsideQuotes } from './typed-text.js';
import { isBlank, isBlankResult, isRunResult, labelOf, namesExpectation, namesPlainResult } from './names.js';
import {
  gherkinOf,
  looksLikeAction,
  looksLikeCheck,
  looksLikeResult,
  mayBeResult,
  readingAfterThen,
} from './wording.js';

type Part = 'action' | 'expected' | 'data';
type OpenStep = Record<Part, string[]> & { place: string; number?: number };

export const ARROW = / (?:=>|-{1,2}>|→) /g;
const EXPECTED_INLINE =
  /(?:(?<=[\s.,;])\(?(?:Expected|EXPECTED|Expect)|(?<=[.,;|>→–—-] ?)expected|\(expected)(?: (?:[Rr]esults?|RESULTS?|[Oo]utcome))? ?:/;

function thenIn(text: string): RegExpExecArray | null {
  const match = /^(?:given|when) /i.test(text) ? /, then /i.exec(text) : null;
  return match && readingAfterThen(text.slice(match.index + match[0].length)) !== 'action' ? match : null;
}

/** Parts `Click "Save". Expected: "Saved" is shown`. An arrow does so only before a check, since menu paths have arrows too. */
export function splitExpected(text: string): [action: string, expected?: string] {
  if (!/expect|[>→]|, then /i.test(text)) return [text];
  const bare = outsideQuotes(text);
  const arrow = [...bare.matchAll(ARROW)].at(-1);
  const match =
    EXPECTED_INLINE.exec(bare) ??
    thenIn(bare) ??
    (arrow && looksLikeResult(bare.slice(arrow.index + arrow[0].length)) ? arrow : null);
  if (!match) return [text];
  const expected = text.slice(match.index + match[0].length).trim();
  const action = text
    .slice(0, match.index)
    .trimEnd()
    .replace(/(?: [-–—|]| ?(?:=>|-{1,2}>|→)|[,;])$/, '');
  return [action, match[0].startsWith('(') ? expected.replace(/\)\.?$/, '') : expected];
}

type Reading = Part | 'doubtful';

/** What a line with no label is to the action that it stands under. */
function readingOf({ text, marker }: Line, action: string | undefined, isUnderHeading: boolean): Reading {
  if (!action) return 'action';
  const hasColon = action.endsWith(':') || /\b(?:following|as follows)\b/i.test(action.slice(0, 500));
  if (looksLikeAction(text)) return !hasColon && mayBeResult(text) ? 'doubtful' : 'action';
  const isValue = /^[\p{L} -]{1,30}: \S/u.test(text);
  // After an action's colon come its details, but a statement there is what follows from it.
  const isStatement = !isValue && (looksLikeResult(text) || (text.endsWith('.') && mayBeResult(text)));
  if (hasColon) return isStatement && !looksLikeCheck(action) ? 'expected' : 'action';
  if (looksLikeResult(text)) return 'expected';
  if (/^\S+(?: \S+){0,2}[:：]$/.test(text)) return 'doubtful';
  if (marker === 'number' && isUnderHeading && !looksLikeCheck(action)) return 'doubtful';
  if (marker && marker !== 'letter') return isValue && !looksLikeCheck(action) ? 'data' : 'expected';
  return !isValue && /^[\p{Lu}\d]\S* \p{L}/u.test(text) ? 'doubtful' : 'action';
}

/** Gathers steps from the lines of a list, with the expectations, data and details that are written under each. */
export class StepList {
  private readonly open: OpenStep[] = [];
  /** The line that began the last step. A heading has a negative indent. */
  head: Line | undefined;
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
  /** Lines under a step whose wording does not show whether they are to be done or checked. */
  private readonly doubtful: { line: Line; step: OpenStep; isResult: boolean }[] = [];
  /** The last step has an `Expected:` label, so a `Result:` after it is not the expected one. */
  private isAfterExpected = false;
  /** Sentences after labels that are not known. They may be results, if no step has any. */
  private readonly wordy: { line: Line; reading: 'action' | 'data' }[] = [];
  private readonly pastResults: SourceWarning[] = [];

  get length(): number {
    return this.open.length;
  }

  get hasExpectation(): boolean {
    return this.open.some((step) => step.expected.length > 0);
  }

  get endsChecked(): boolean {
    return (this.open.at(-1)?.expected.length ?? 0) > 0;
  }

  /** The last step ends in a colon or a label, so what stands under it is its own, whatever it is called. */
  get introducesEntries(): boolean {
    return this.labelled ? this.isListUnderLabel : (this.open.at(-1)?.action[0]?.endsWith(':') ?? false);
  }

  get doubts(): SourceWarning[] {
    return [
      ...this.doubtful.map(({ line, isResult }) => takenFor(isResult ? 'result' : 'action', line)),
      ...(this.hasExpectation ? [] : this.wordy.map(({ line, reading }) => takenFor(reading, line))),
      ...this.pastResults,
    ];
  }

  clear(): void {
    this.open.length = this.doubtful.length = this.wordy.length = 0;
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
    const label = line.literal ? undefined : labelOf(line.text);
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
      if (label.field === 'expected') this.isAfterExpected = namesExpectation(label.name);
      if (label.value) step[this.part].push(label.value);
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
  expectAfter({ number, text }: Line): boolean {
    const step = number ? (this.open.findLast((each) => each.number === number) ?? this.open[number - 1]) : undefined;
    if (text) step?.expected.push(text);
    return step !== undefined && text !== '';
  }

  steps(): CaseStep[] {
    let keyword = '';
    return this.open.flatMap((step): CaseStep[] => {
      const [action, written, data] = [step.action, step.expected, step.data].map((lines) => {
        const text = lines.join('\n');
        return (lines === step.expected && step.action.length > 0 ? isBlankResult : isBlank)(text) ? null : text;
      });
      const { word, rest } = gherkinOf(action ?? '');
      // Gherkin's `Then`, and each `And` after it, must be checked. In other prose it only means "next".
      if (word !== 'and') keyword = word === 'then' && !keyword ? '' : word;
      const expected = written ?? (keyword === 'then' && readingAfterThen(rest) !== 'action' ? rest : null);
      // An expectation with no action is a check that stands alone.
      const text = action ?? expected;
      return text ? [{ action: text, expected: expected ?? null, data: data ?? null, place: step.place }] : [];
    });
  }

  private get lastText(): string {
    return this.open.at(-1)?.[this.part].at(-1) ?? '';
  }

  get awaitsText(): boolean {
    return this.lastText === '';
  }

  private begin(line: Line): void {
    const step: OpenStep = { action: [], expected: [], data: [], place: line.place, number: line.number };
    this.open.push(step);
    this.head = line;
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
    if (expected) step.expected.push(expected);
    if (expected === undefined) return;
    [this.part, this.labelled, this.isListUnderLabel] = ['expected', true, /^$|:$/.test(expected)];
    this.isAfterExpected = true;
  }

  /** The list under `Expected:` holds only results, however they are worded. */
  private isEntry({ marker, indent }: Line): boolean {
    const first = this.firstEntry;
    return this.labelled && (this.awaitsText || (marker === first?.marker && indent >= first.indent));
  }

  private addUnder(step: OpenStep, line: Line): void {
    if (line.marker === 'number') this.nested = true;
    const [start, expected] = line.literal ? [line.text] : splitExpected(line.text);
    if (this.labelled && this.isListUnderLabel) this.firstEntry ??= line;
    if (line.literal || this.isEntry(line) || carriesOn(this.lastText, line)) {
      addEntry(step[this.part], { ...line, text: start });
      return this.addExpected(step, expected);
    }
    const reading = readingOf(line, step.action[0], this.head!.indent < 0);
    const isAction = looksLikeAction(line.text);
    if (expected === undefined && (isAction || !this.labelled) && this.takesForResult(step, line, reading)) return;
    if (isAction && step.expected.length > 0) {
      // It comes after the check, so it cannot be part of the action before it.
      const { head, nested } = this;
      this.begin(line);
      [this.head, this.nested] = [head, nested];
      return;
    }
    if (expected !== undefined) return this.addAction(step, line.text);
    if (this.labelled && line.marker !== 'letter') return addEntry(step[this.part], line);
    const isWordy = /^[\p{L} -]{1,30}: \p{L}+ \p{L}+ \p{L}/u.test(line.text) && !step.action[0]?.endsWith(':');
    if (isWordy && !isAction && (reading === 'data' || reading === 'action')) this.wordy.push({ line, reading });
    if (reading === 'action' || reading === 'doubtful') return this.addAction(step, line.text);
    this.part = reading;
    step[reading].push(line.text);
  }

  /** A doubtful line is a result if it stands alone or among results, and an action among actions. */
  private takesForResult(step: OpenStep, line: Line, reading: Reading): boolean {
    const last = this.doubtful.at(-1);
    const isAfterLoneDoubt = last?.step === step && last.isResult && step.expected.length === 1;
    if (isAfterLoneDoubt && reading === 'action' && looksLikeAction(line.text)) {
      last.isResult = false;
      step.action.push(step.expected.pop()!);
    }
    if (reading !== 'doubtful') return false;
    const isResult = mayBeResult(line.text) && (step.action.length === 1 || step.expected.length > 0);
    this.doubtful.push({ line, step, isResult });
    if (isResult) step.expected.push(line.text);
    return isResult;
  }
}
