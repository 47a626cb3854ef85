import { declares } from '../../domain/runs/placement.js';
import { type Emit, unused } from '../cases/block.js';
import { linesOf } from '../cases/lines.js';
import { type Field, fieldNamed, namesExpectation } from '../cases/names.js';
import { looksLikeStep } from '../cases/wording.js';
import { CaseRows } from '../tables/case-rows.js';
import { emitSteps } from '../tables/cell-steps.js';
import { namesCheck } from '../tables/column-names.js';
import { Columns } from '../tables/columns.js';
import { entriesOf, type Entry, isObject, namesNumberedStep, readSteps, spelt, textIn } from '../tables/data-steps.js';

/** `expected 1` beside `step 1` holds after that step, not at the end. */
function resultsOfSteps(entries: readonly Entry[]): Set<string> {
  if (!entries.some(([name]) => namesNumberedStep(name))) return new Set();
  return new Set(entries.flatMap(([name, , field]) => (field === 'expected' && /\d$/.test(name) ? name : [])));
}

function holdsExpectation(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([name, inner]) => namesExpectation(name) || holdsExpectation(inner));
}

/** The parts of a case that are not its steps. A tag may be an object with a name. */
export function emitFields(entries: readonly Entry[], place: string, emit: Emit): void {
  const ofSteps = resultsOfSteps(entries);
  for (const [name, value, field] of entries.map(spelt)) {
    if (typeof value === 'string' && declares(`${name}:${value}`))
      emit({ kind: 'field', field: 'tags', text: `${name}:${value}`, place });
    if (/clean|teardown/i.test(name) && field === 'aside' && textIn(value))
      emit(unused({ text: textIn(value), place }));
    if (field === 'data' && holdsExpectation(value)) emit(unused({ text: textIn(value), place }));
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

/** A list may give one case's parts as an item each, such as `- name: Pay` and `- step 1: …`. */
function joined(list: unknown[]): Record<string, unknown> | undefined {
  const parts = list.flatMap((item) => (isObject(item) ? Object.entries(item) : []));
  const names = new Set(parts.map(([name]) => name));
  const isOneCase =
    list.every((item) => isObject(item) && Object.keys(item).length === 1) &&
    names.size === list.length &&
    parts.some(([name, value]) => namesNumberedStep(name) || (fieldNamed(name) === 'steps' && Array.isArray(value)));
  return isOneCase ? Object.fromEntries(parts) : undefined;
}

/** An object with an id is the case, if all that has steps in it is one object with no id. */
function unwrapped(entries: Entry[]): Entry[] {
  const holds = (some: Entry[], wanted: string): boolean => some.some(([, , field]) => field === wanted);
  if (!holds(entries, 'id') || holds(entries, 'steps')) return entries;
  const inner = entries.map(([, value, field]) => (!field && isObject(value) ? entriesOf(value) : []));
  const [only, another] = inner.filter((each) => holds(each, 'steps'));
  if (!only || another || holds(only, 'id')) return entries;
  return [...only, ...entries.filter((_, at) => inner[at] !== only)];
}

/** An object's entries, with Gherkin's keywords as steps. */
function partsOf(object: Record<string, unknown>): Entry[] {
  const entries = unwrapped(entriesOf(object));
  const has = (keyword: string): boolean => entries.some(([name]) => name.toLowerCase() === keyword);
  if (entries.some(([, , field]) => field === 'steps'))
    return entries.map(([name, value, field]) => [
      name,
      value,
      /^given$/i.test(name) ? 'preconditions' : /^then$/i.test(name) ? 'passCriteria' : field,
    ]);
  if (!has('when') || !has('then')) return entries;
  return entries.map(([name, value, field]) => [
    name,
    value,
    /^(?:given|when|and)$/i.test(name) ? 'steps' : /^then$/i.test(name) ? 'passCriteria' : field,
  ]);
}

const hasSteps = (value: unknown): boolean =>
  isObject(value) && partsOf(value).some(([, , field]) => field === 'steps');

/** One action or check with nothing to name it, so that a list of them is one case. */
function isLoneStep(value: unknown): boolean {
  const entries = isObject(value) ? entriesOf(value) : [];
  if (entries.some(([, , field]) => field === 'title' || field === 'id')) return false;
  return entries.some(([name, inner]) => /^(?:step|action|verify)$/i.test(name) && typeof inner === 'string');
}

function holdsSteps(value: unknown): boolean {
  return typeof value === 'object' && value !== null && (hasSteps(value) || Object.values(value).some(holdsSteps));
}

/** Whether a key that a case has, and that is not known, may hold steps or results. */
function mayBePartOfTest([name, value]: Entry): boolean {
  const text = textIn(value);
  if (namesExpectation(name) || holdsExpectation(value)) return true;
  const isWorded = /[^\s:] \S|[^\p{ASCII}]{4}/u.test(text);
  return (/\s/.test(text) && looksLikeStep(text)) || (isWorded && (namesCheck(name) || holdsSteps(value)));
}

/** Finds the cases in JSON or YAML at any depth: a case is an object that has steps. */
export function readData(value: unknown, emit: Emit, path = '', key = '', depth = 1, isAmongCases = false): void {
  const place = path || 'the top level';
  if (Array.isArray(value)) {
    if (!path && value.every((item) => typeof item === 'string') && value.some(looksLikeStep))
      return readSteps(value, '', emit);
    const whole = joined(value);
    if (whole) return readData(whole, emit, path, key, depth, isAmongCases);
    const rows = value.filter(isObject);
    const isFlat =
      rows.length === value.length &&
      !rows.some((row) => 'when' in row && 'then' in row) &&
      rows.every((row) => Object.values(row).every((cell) => typeof cell !== 'object' || cell === null));
    const columns = isFlat ? Columns.inRow([...new Set(rows.flatMap(Object.keys))]) : undefined;
    const table = columns && new CaseRows(columns, emit);
    if (table) {
      rows.forEach((row, at) =>
        table.read(
          columns.names.map((name) => textIn(row[name])),
          `${path}[${at}]`,
        ),
      );
      table.end();
    } else if (rows.length > 1 && value.every(isLoneStep)) readSteps(value, path, emit);
    else {
      const hasCases = value.some(hasSteps);
      value.forEach((item, at) => readData(item, emit, `${path}[${at}]`, '', depth, hasCases));
    }
    return;
  }
  if (!isObject(value))
    return typeof value === 'string' && /\s/.test(value) && looksLikeStep(value)
      ? emit(unused({ text: value, place }))
      : undefined;
  const entries = partsOf(value);
  const inside = (name: string): string => (path ? `${path}.${name}` : name);
  const steps = entries.filter(([, , field]) => field === 'steps');
  const holdsCases = ([, inner, field]: Entry): boolean =>
    (field === 'title' && typeof inner === 'object') ||
    (field !== undefined && steps.length === 0 && holdsSteps(inner));
  const own = entries.filter((entry) => !holdsCases(entry));
  const isCase =
    steps.length > 0 || (isAmongCases && own.some(([, , field]) => field === 'title') && !holdsSteps(value));
  const isNamedPart =
    path !== '' && !isCase && !entries.some(([, inner]) => typeof inner === 'object' && inner !== null);
  if (isCase) emit({ kind: 'case', text: key, place });
  else if (!isNamedPart) emit({ kind: 'group', level: Math.min(depth, 6), text: '', place });
  if (!isNamedPart) emitFields(own, place, emit);
  const textOf = (part: Field): string => textIn(own.find(([, , field]) => field === part)?.[1]);
  // Test data is kept in the description, whose first line would otherwise become the title.
  if (isCase && textOf('data') && !(key || textOf('title') || textOf('description')))
    emit({ kind: 'field', field: 'title', text: textOf('id') || `The case at ${place}`, place });
  emitOwnSteps(entries, inside, emit);
  for (const entry of entries) {
    const [name, inner, field] = entry;
    if (field && !holdsCases(entry)) continue;
    if (name === 'background' && Array.isArray(inner) && steps.length > 0)
      readSteps(inner, inside(name), (block) => emit(block.kind === 'step' ? { ...block, kind: 'background' } : block));
    else if (!isCase) readData(inner, emit, inside(name), field ? '' : name, depth + 1);
    else if (mayBePartOfTest(entry)) emit(unused({ text: textIn(inner), place: inside(name) }));
  }
}
