import type { InputLimits } from '../../domain/common/input-limits.js';
import type { Emit } from '../cases/block.js';
import { type Field, fieldNamed, namesExpectation } from '../cases/names.js';
import { looksLikeStep } from '../cases/wording.js';
import { CaseRows } from '../tables/case-rows.js';
import { namesTest } from '../tables/column-names.js';
import { Columns } from '../tables/columns.js';
import { emitCase, emitFields } from '../tables/data-parts.js';
import { entriesOf, type Entry, isObject, namesNumberedStep, readSteps, textIn } from '../tables/data-steps.js';
import { DataValues } from '../tables/data-values.js';
import { type Bodies, bodiesIn, emitBody } from './data-bodies.js';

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

const OF_A_JOB = /^(?:runs-on|docker|executor|machine|pool)$/;
const OF_A_COMMAND =
  /^(?:run|uses|script|task|template|bash|sh|shell|pwsh|powershell|checkout|commands?|image|args|plugins)$/;

/** A build's steps run programs, and none says in words what to do or to expect. */
function isPipeline(entries: Entry[], ofSteps: Entry[]): boolean {
  const isWorded = ([name, value, field]: Entry): boolean =>
    /^(?:steps|expected|description)$/.test(field ?? '') ||
    name === 'target' ||
    (name === 'task' && textIn(value).includes(' '));
  if (entries.some(([name]) => name === 'runs-on')) return true;
  if (ofSteps.some(isWorded) || entries.some(([, , field]) => field === 'expected')) return false;
  return (
    ofSteps.some(([name]) => OF_A_COMMAND.test(name)) ||
    entries.some(([name, value]) => OF_A_JOB.test(name) && typeof value === 'object')
  );
}

/** The entries of an object, in which `steps` or `action` has no meaning unless it is a test's. */
function ownEntriesOf(object: Record<string, unknown>): Entry[] {
  const entries = unwrapped(entriesOf(object));
  const steps = entries.filter(([, , field]) => field === 'steps');
  if (steps.length === 0) return entries;
  const ofSteps: Entry[] = [];
  for (const [, value] of steps)
    for (const step of Array.isArray(value) ? value : [value]) if (isObject(step)) entriesOf(step, ofSteps);
  const isTest =
    !isPipeline(entries, ofSteps) &&
    (steps.some(([name]) => name === 'steps') ||
      ofSteps.some(([name]) => namesExpectation(name)) ||
      namesTest(
        entries.map(([name]) => name),
        entries.map(([, , field]) => field),
      ));
  return isTest ? entries : entries.filter((entry) => !steps.includes(entry));
}

/** An object's entries, with Gherkin's keywords as steps. */
function partsOf(object: Record<string, unknown>): Entry[] {
  const entries = ownEntriesOf(object);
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

export async function readData(name: string, value: unknown, emit: Emit, limits: InputLimits): Promise<void> {
  const bodies = await bodiesIn(name, value, hasSteps, limits);
  // Rows are accounted for below, with all else.
  findCases(value, { bodies, emit: (block) => (block.kind === 'values' ? undefined : emit(block)) });
  new DataValues(emit, bodies).note(value, '');
}

interface Reading {
  bodies: Bodies;
  emit: Emit;
}

/** Finds the cases in JSON or YAML at any depth: a case is an object that has steps. */
function findCases(value: unknown, reading: Reading, path = '', key = '', depth = 1, isAmongCases = false): void {
  const { bodies, emit } = reading;
  const place = path || 'the top level';
  if (Array.isArray(value)) {
    if (!path && value.every((item) => typeof item === 'string') && value.some(looksLikeStep))
      return readSteps(value, '', emit);
    const whole = joined(value);
    if (whole) return findCases(whole, reading, path, key, depth, isAmongCases);
    const rows = value.filter(isObject);
    const isFlat =
      rows.length === value.length &&
      !rows.some((row) => ('when' in row && 'then' in row) || Object.values(row).some((cell) => bodies.has(cell))) &&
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
    } else if (rows.length > 1 && value.every(isLoneStep) && value.some(hasSteps)) readSteps(value, path, emit);
    else {
      const hasCases = value.some(hasSteps);
      value.forEach((item, at) => findCases(item, reading, `${path}[${at}]`, '', depth, hasCases));
    }
    return;
  }
  if (!isObject(value)) return;
  const entries = partsOf(value);
  const inside = (name: string): string => (path ? `${path}.${name}` : name);
  const steps = entries.filter(([, , field]) => field === 'steps');
  const body = steps.length === 0 && entries.find(([, inner]) => bodies.has(inner));
  if (body) {
    const level = Math.min(depth, 3);
    emit({ kind: 'group', level, text: textIn(entries.find(([, , field]) => field === 'title')?.[1]) || key, place });
    emitFields(
      entries.filter((entry) => entry !== body && entry[2] !== 'title'),
      place,
      emit,
    );
    return emitBody(bodies.get(body[1])!, level, inside(body[0]), emit);
  }
  const holdsCases = ([, inner, field]: Entry): boolean =>
    (field === 'title' && typeof inner === 'object') ||
    (field !== undefined && steps.length === 0 && holdsSteps(inner));
  const own = entries.filter((entry) => !holdsCases(entry));
  const has = (part: Field): boolean => own.some(([, , field]) => field === part);
  const isCase = steps.length > 0 || (has('title') && (isAmongCases || has('expected')) && !holdsSteps(value));
  const isNamedPart =
    path !== '' && !isCase && !entries.some(([, inner]) => typeof inner === 'object' && inner !== null);
  if (isCase) emit({ kind: 'case', text: key, place });
  const group = { kind: 'group', level: Math.min(depth, 6), text: '', place } as const;
  if (!isCase && !isNamedPart) emit(group);
  const textOf = (part: Field): string => textIn(own.find(([, , field]) => field === part)?.[1]);
  // Test data is kept in the description, whose first line would otherwise become the title.
  if (isCase && textOf('data') && !(key || textOf('title') || textOf('description')))
    emit({ kind: 'field', field: 'title', text: textOf('id') || `The case at ${place}`, place });
  if (!isNamedPart) emitCase(own, place, inside, emit);
  for (const entry of entries) {
    const [name, inner, field] = entry;
    if (field && !holdsCases(entry)) continue;
    if (name === 'background' && Array.isArray(inner) && steps.length > 0)
      readSteps(inner, inside(name), (block) => emit(block.kind === 'step' ? { ...block, kind: 'background' } : block));
    else if (!isCase) findCases(inner, reading, inside(name), field ? '' : name, depth + 1);
  }
  // What an object says of its own cases does not hold for those after it.
  if (!isCase && !isNamedPart && path && own.some(([, , field]) => field)) emit({ ...group, place: `after ${place}` });
}
