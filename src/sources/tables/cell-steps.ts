import type { Emit } from '../cases/block.js';
import { linesOf } from '../cases/lines.js';
import { splitExpected } from '../cases/expectations.js';
import { StepList } from '../cases/step-list.js';
import { isBlank, isBlankResult } from '../cases/names.js';
import { azureSteps, holdsAzureSteps } from './azure-steps.js';
import { linesInCell, listIn, numbered, withFiguresKept, withListBroken, withStepsApart } from './cell-lists.js';
import { pairedByNumber, pairedResults } from './paired-results.js';

export interface StepCells {
  action: string;
  expected: string;
  data: string;
  place: string;
  /** Its column is named for one step, so its lines are that step's unless they show otherwise. */
  isNamedOneStep?: boolean;
}

export function emitStep({ action, expected, data, place }: StepCells, emit: Emit): void {
  const [alone, inline = ''] = splitExpected(action);
  const lines = /^\p{L}.*$/u.test(expected) ? [] : linesOf(expected, place);
  const isList = lines.length > 1 || lines[0]?.marker === 'bullet';
  const outcome = [inline, ...(isList ? lines.map(({ text }) => text) : [expected])]
    .filter((text) => !isBlankResult(text))
    .join('\n');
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
  const [written = '', examples] = cells.action.split(/^[ \t]*Examples:[ \t]*\n(?=\s*\|)/m, 2);
  const script = withStepsApart(withFiguresKept(written, place, emit));
  const all = linesInCell(script, place).filter(
    ({ text, marker }) => marker !== null || !/^(?:feature|scenario(?: outline)?):/i.test(text),
  );
  const lines = listIn(all, cells.isNamedOneStep === true, emit);
  if (!lines) return emitStep(cells, emit);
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
  const own = lines.flatMap(({ marker, indent, number = 0 }) => (marker === 'number' && indent < 2 ? number : []));
  const numbers = own.length === steps.length && new Set(own).size === own.length ? own : steps.map((_, at) => at + 1);
  const results = pairedResults(steps, numbers, cells.expected, place, emit);
  const data = pairedByNumber(numbered(cells.data), numbers);
  const join = (...texts: (string | null | undefined)[]): string | null =>
    texts.filter((text) => text && !isBlankResult(text)).join('\n') || null;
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
