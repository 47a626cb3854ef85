import { type Block, type Emit, excerpt, type Line } from '../cases/block.js';
import { carriesOn, linesOf, withLineBreaks } from '../cases/lines.js';
import { splitExpected } from '../cases/expectations.js';
import { StepList } from '../cases/step-list.js';
import { splitOutsideQuotes } from '../cases/typed-text.js';
import { isBlank, isBlankResult, labelOf } from '../cases/names.js';
import { looksLikeAction, looksLikeStep, mayFollow } from '../cases/wording.js';
import { azureSteps, holdsAzureSteps } from './azure-steps.js';

export interface StepCells {
  action: string;
  expected: string;
  data: string;
  place: string;
}

/** A cell's list may stand on one line, with numbers or with bullets. */
export const withListBroken = (text: string): string =>
  text.startsWith('•') ? splitOutsideQuotes(text, / (?=•)/g).join('\n') : withLineBreaks(text);

/** Exports do not indent a list under a step. It shows in counting from 1 again, after a colon. */
function linesInCell(text: string, place: string): Line[] {
  const lines = linesOf(withListBroken(text), place);
  const lastAt = new Map(lines.map(({ number }, at) => [number, at]));
  let [outer, inner] = [0, 0];
  return lines.map((line, at) => {
    const { marker, number = 0, indent } = line;
    if (marker !== 'number' || indent > 1) return line;
    const begins = number === 1 && outer > 0 && lines[at - 1]!.text.endsWith(':');
    const goesOn = inner > 0 && number === inner + 1 && (number !== outer + 1 || lastAt.get(number)! > at);
    [outer, inner] = begins || goesOn ? [outer, number] : [number, 0];
    return inner > 0 ? { ...line, indent: 4 } : line;
  });
}

/** The entries of a numbered list by their numbers, if the cell is one and no number comes twice. */
function numbered(text: string): Map<number, string> | undefined {
  const entries = new Map<number, string>();
  let last = 0;
  for (const line of linesInCell(text, '')) {
    const number = line.marker === 'number' && line.indent < 2 ? (line.number ?? 0) : last;
    if (number === 0 || (number !== last && entries.has(number))) return undefined;
    entries.set(number, number === last ? `${entries.get(number)}\n${line.text}` : line.text);
    last = number;
  }
  return entries;
}

const VERB_AND_OBJECT = /^\p{L}+ (?:the|an?|all|your) [^:]+$/u;
/** Words that begin as a sentence does, and are neither a label's value nor code. */
const SENTENCE = /^(?:\p{Lu}\p{Ll}+ |\p{Lo}{2})[^:：={};]+$/u;

function isListOfSteps(lines: Line[]): boolean {
  const [first] = lines;
  // The list under `Fill in:` is what to fill in.
  if (
    first &&
    !first.marker &&
    first.text.endsWith(':') &&
    looksLikeAction(first.text) &&
    !lines.some(({ marker, text }) => marker && looksLikeAction(text))
  )
    return false;
  if (lines.filter(({ text }) => labelOf(text)?.field === 'steps').length > 1) return true;
  if (first?.marker || lines.filter(({ marker }) => marker === 'number').length > 1) return true;
  if (lines.length < 2) return false;
  const known = lines.filter(({ text }) => looksLikeStep(text) || /^(?:given|when|and|but) /i.test(text));
  if (known.length * 2 > lines.length) return true;
  // After a known action, a line may be a value to type. With none known, the cell may be in any language.
  return lines.every(
    (line, at) =>
      !line.marker &&
      !(at > 0 && carriesOn(lines[at - 1]!.text, line)) &&
      (known.length > 0 ? looksLikeStep(line.text) || VERB_AND_OBJECT.test(line.text) : SENTENCE.test(line.text)),
  );
}

export function emitStep({ action, expected, data, place }: StepCells, emit: Emit): void {
  const [alone, inline = ''] = splitExpected(action);
  const all = [
    inline,
    ...linesOf(expected, place).map((line, _, lines) =>
      lines.length > 1 || line.marker === 'bullet' ? line.text : expected,
    ),
  ];
  const outcome = all.filter((text) => !isBlankResult(text)).join('\n');
  if (!isBlank(alone) || outcome || !isBlank(data))
    emit({ kind: 'step', action: alone, expected: outcome || null, data: isBlank(data) ? null : data, place });
}

/** Reads a cell that holds one step or all of them. Results and data that are numbered like the steps go with them. */
export function emitSteps(cells: StepCells, emit: Emit): void {
  const { place } = cells;
  if (holdsAzureSteps(cells.action)) {
    for (const step of azureSteps(cells.action, place, emit)) emitStep({ ...step, data: '', place }, emit);
    return emitRest(cells, emit);
  }
  const [script = '', examples] = cells.action.split(/^[ \t]*Examples:[ \t]*\n(?=\s*\|)/m, 2);
  const lines = linesInCell(script, place).filter(
    ({ text, marker }) => marker !== null || !/^(?:feature|scenario(?: outline)?):/i.test(text),
  );
  if (!isListOfSteps(lines)) return emitStep(cells, emit);
  const [only] = lines;
  // Its list goes on in the next row, and the data beside it is its own.
  if (lines.length === 1 && only!.marker && cells.data && !numbered(cells.data))
    return emitStep({ ...cells, action: only!.text }, emit);
  if (examples)
    emit({
      kind: 'warning',
      place,
      message:
        'Examples in a cell are kept as test data, not run one by one. Move the scenario to a .feature file for that.',
    });

  const list = new StepList();
  for (const line of lines) list.add(list.head?.marker && !line.marker ? { ...line, after: 'break' } : line);
  const steps = list.steps();
  for (const doubt of list.doubts) emit({ kind: 'warning', ...doubt });
  const actions = numbered(script);
  const numbers = actions?.size === steps.length ? [...actions.keys()] : steps.map((_, at) => at + 1);
  const paired = (text: string): Map<number, string> | undefined => {
    const entries = numbered(text);
    if (!entries || [...entries.keys()].some((number) => !numbers.includes(number))) return undefined;
    // A shorter list that merely counts 1, 2, 3 is about the case as a whole.
    return entries.size === steps.length || Math.max(...entries.keys()) > entries.size ? entries : undefined;
  };
  const [results, data] = [paired(cells.expected), paired(cells.data)];
  const join = (...texts: (string | null | undefined)[]): string | null =>
    texts.filter((text) => text && !isBlankResult(text)).join('\n') || null;
  const early = steps.slice(0, -1).findIndex(({ action }, at) => !mayFollow(action, results?.get(numbers[at]!)));
  if (early >= 0) emit(pairedByNumber(results!.get(numbers[early]!)!, early + 1, place));
  steps.forEach((step, at) => {
    const number = numbers[at] ?? 0;
    const rows = /<[^<>]+>/.test(step.action) ? examples?.trim() : undefined;
    emit({
      kind: 'step',
      ...step,
      place,
      expected: join(step.expected, results?.get(number)),
      data: join(step.data, data?.get(number), rows),
    });
  });
  emitRest({ ...cells, expected: results ? '' : cells.expected, data: data ? '' : cells.data }, emit);
}

function pairedByNumber(result: string, step: number, place: string): Block {
  const advice = 'If the results all hold at the end, give them bullets, not numbers.';
  return {
    kind: 'warning',
    place,
    message: `${excerpt(result)} is checked after step ${step}, whose number it has. ${advice}`,
  };
}

/** Results and data that belong to no single step. */
function emitRest({ expected, data, place }: StepCells, emit: Emit): void {
  emit({ kind: 'field', field: 'expected', text: withListBroken(expected), place });
  if (!isBlank(data)) emit({ kind: 'field', field: 'description', text: `Test data: ${data}`, place });
}

/** Qase writes each column as a numbered list of quoted strings, escaped as in JSON. */
export function emitQuotedSteps(cells: StepCells, emit: Emit): void {
  const [actions = [], results = [], data = []] = [cells.action, cells.expected, cells.data].map((text) =>
    text
      .split(/(?:^|(?<=")\s*\n)\s*(?:\d+\.)+\d* (?=")/)
      .slice(1)
      .map((entry) =>
        entry
          .slice(1, -1)
          .replace(/\\([n"\\/])/g, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped))
          .trim(),
      ),
  );
  const isQuoted = [cells.action, cells.expected, cells.data].every((text) => text === '' || /^1\. ".*"$/s.test(text));
  const unquoted = (text: string): string => text.replace(/^(\d+\. )"(.*)"$/gm, '$1$2');
  if (!isQuoted) return emitSteps({ ...cells, expected: unquoted(cells.expected), data: unquoted(cells.data) }, emit);
  for (let at = 0; at < Math.max(actions.length, results.length); at++)
    emitStep(
      { action: actions[at] ?? '', expected: results[at] ?? '', data: data[at] ?? '', place: cells.place },
      emit,
    );
}
