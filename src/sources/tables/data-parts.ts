import { declares } from '../../domain/runs/placement.js';
import type { Emit } from '../cases/block.js';
import { linesOf } from '../cases/lines.js';
import { fieldNamed, isList } from '../cases/names.js';
import { withListBroken } from './cell-lists.js';
import { emitSteps } from './cell-steps.js';
import { namesInput } from './column-names.js';
import { type Entry, isObject, namesNumberedStep, readSteps, spelt, textIn, withoutPastResults } from './data-steps.js';
import { pairedResults } from './paired-results.js';

/** `expected 1` beside `step 1` holds after that step, not at the end. */
function resultsOfSteps(entries: readonly Entry[]): Set<string> {
  if (!entries.some(([name]) => namesNumberedStep(name))) return new Set();
  return new Set(entries.flatMap(([name, , field]) => (field === 'expected' && /\d$/.test(name) ? name : [])));
}

/** The parts of a case that are not its steps. A tag may be an object with a name. */
export function emitFields(entries: readonly Entry[], place: string, emit: Emit): void {
  const ofSteps = resultsOfSteps(entries);
  for (const [name, value, known] of entries.map(spelt)) {
    const field = known ?? (namesInput(name) ? 'data' : undefined);
    if (typeof value === 'string' && declares(`${name}:${value}`))
      emit({ kind: 'field', field: 'tags', text: `${name}:${value}`, place });
    if (ofSteps.has(name)) continue;
    if (!field || field === 'steps' || field === 'aside' || field === 'number') continue;
    for (const item of [value].flat()) {
      const text = textIn(field === 'tags' && isObject(item) ? (item.name ?? item.title) : item);
      if (text)
        emit(
          field === 'data'
            ? { kind: 'field', field: 'description', text: `${name}: ${text}`, place }
            : { kind: 'field', field, text, place },
        );
    }
  }
}

/** The steps under each key that has any. A bare list that another one repeats, with results, is read once. */
export function emitOwnSteps(entries: readonly Entry[], placeOf: (name: string) => string, emit: Emit): void {
  const lists = entries.filter(
    ([name, value, field]) => field === 'steps' && Array.isArray(value) && !namesNumberedStep(name),
  );
  const ofSteps = resultsOfSteps(entries);
  for (const [name, inner, field] of entries) {
    const place = placeOf(name);
    if (ofSteps.has(name)) readSteps({ expected: inner }, place, emit);
    if (field !== 'steps') continue;
    const items: unknown = typeof inner === 'string' ? linesOf(inner, place).map(({ text }) => text) : inner;
    const isRepeatedIn = ([, other]: Entry): boolean =>
      Array.isArray(items) &&
      Array.isArray(other) &&
      items.length === other.length &&
      other.every((step, at) => isObject(step) && Object.values(step).includes(items[at]));
    if (lists.some(isRepeatedIn)) continue;
    if (typeof inner === 'string') emitSteps({ action: textIn(inner), expected: '', data: '', place }, emit);
    else if (isObject(inner) && Object.keys(inner).every((each) => /\d$/.test(each)))
      readSteps(
        Object.entries(inner).map(([key, step]) => (fieldNamed(key) === 'expected' ? { expected: step } : step)),
        place,
        emit,
      );
    else readSteps(inner, place, emit);
  }
}

const isText = (value: unknown): value is string => typeof value === 'string';

/** `2: …` and `{ step: 2, result: … }` are numbered lines. So is `{ id: 1, text: … }`, where the ids only count sentences. */
function withItemsNumbered([name, value, field]: Entry): Entry {
  const keyed = isList(field) && isObject(value) ? Object.entries(value) : [];
  if (keyed.length > 0 && keyed.every(([key, text]) => /^\d\d?$/.test(key) && isText(text)))
    return [name, keyed.map(([key, text]) => `${key}. ${textIn(text)}`), field];
  if (field === 'steps' || !isList(field) || !Array.isArray(value)) return [name, value, field];
  const lines = value.map((item, at) => {
    const [[key = '', number] = [], [, text] = [], more] = isObject(item) ? Object.entries(item) : [];
    if (more || !isText(text) || !/^\d+$/.test(textIn(number))) return undefined;
    const counts = /^(?:id|number)$/.test(fieldNamed(key) ?? '') && textIn(number) === `${at + 1}`;
    return /step/i.test(key) || (counts && /[ \P{ASCII}]/u.test(text)) ? `${textIn(number)}. ${text}` : undefined;
  });
  return [name, lines.includes(undefined) ? value : lines, field];
}

/** A case's steps and its other parts. Plain texts of steps and of results may go together, as they do in two cells. */
export function emitCase(given: readonly Entry[], place: string, placeOf: (name: string) => string, emit: Emit): void {
  const entries = withoutPastResults(given).map(withItemsNumbered);
  const [steps, results] = ['steps', 'expected'].map((wanted) => {
    const [only, another] = entries.filter(([, , field]) => field === wanted);
    return only && !another && [only[1]].flat().every(isText) ? only : undefined;
  });
  const emitAll = (some: readonly Entry[], emitStep = emit): void => {
    emitFields(some, place, emit);
    emitOwnSteps(some, placeOf, emitStep);
  };
  const expected = textIn(results?.[1]);
  if (!steps || !/\n|^\d+[.)] /.test(withListBroken(expected))) return emitAll(entries);
  const others = entries.filter((entry) => entry !== results);
  const [name, value] = steps;
  if (!Array.isArray(value)) {
    emitFields(others, place, emit);
    return emitSteps({ action: textIn(value), expected, data: '', place: placeOf(name) }, emit);
  }
  const written = value.map((step) => ({ action: textIn(step) }));
  const paired = pairedResults(
    written,
    written.map((_, at) => at + 1),
    expected,
    placeOf(results![0]),
    emit,
  );
  if (!paired || written.some(({ action }) => !action)) return emitAll(entries);
  let number = 0;
  emitAll(others, (block) => {
    emit(block);
    const result = block.kind === 'step' && paired.get(++number);
    if (result) emit({ kind: 'step', action: '', expected: result, data: null, place: block.place });
  });
}
