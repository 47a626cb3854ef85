import { declares } from '../../domain/runs/placement.js';
import { type Emit, unused } from '../cases/block.js';
import { readLine } from '../cases/lines.js';
import { withPlainSpaces } from '../cases/typed-text.js';
import { type Field, fieldNamed, looksLikeStep } from '../cases/vocabulary.js';
import { CaseRows } from '../tables/case-rows.js';
import { emitStep, emitSteps } from '../tables/cell-steps.js';
import { Columns } from '../tables/columns.js';
import { cellText } from '../tables/rich-text.js';

type Entry = [name: string, value: unknown, field: Field | undefined];

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
/** Keys under which test tools wrap the fields of a case or a step. */
const WRAPPER = /^(fields|inline|step|test_?script|jira)$/i;

function entriesOf(object: Record<string, unknown>): Entry[] {
  return Object.entries(object).flatMap(([name, value]): Entry[] =>
    isObject(value) && WRAPPER.test(name) ? entriesOf(value) : [[name, value, fieldNamed(name)]],
  );
}

export function textIn(value: unknown): string {
  if (Array.isArray(value)) return value.map(textIn).filter(Boolean).join('\n');
  if (isObject(value))
    return Object.entries(value)
      .flatMap(([name, inner]) => (textIn(inner) ? `${name}: ${textIn(inner)}` : []))
      .join('\n');
  return ['string', 'number', 'boolean'].includes(typeof value)
    ? withPlainSpaces(cellText(String(value)).replace(/\r\n?/g, '\n')).trim()
    : '';
}

/** The parts of a case that are not its steps. A tag may be an object with a name. */
export function emitFields(object: Record<string, unknown>, place: string, emit: Emit): void {
  for (const [name, value, field] of entriesOf(object)) {
    if (typeof value === 'string' && declares(`${name}:${value}`))
      emit({ kind: 'field', field: 'tags', text: `${name}:${value}`, place });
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

function readStep(step: unknown, place: string, emit: Emit): void {
  if (Array.isArray(step)) return step.forEach((inner, at) => readStep(inner, `${place}[${at}]`, emit));
  if (!isObject(step))
    return emitStep({ action: readLine(textIn(step), place, 'gap').text, expected: '', data: '', place }, emit);
  const entries = entriesOf(step).filter(([, value]) => textIn(value));
  const of = (...fields: (Field | undefined)[]): Entry[] => entries.filter(([, , field]) => fields.includes(field));
  const texts = (some: Entry[]): string => textIn(some.map(([, value]) => value));
  const [action] = [
    ...of('steps'),
    ...entries.filter(([name]) => /^(content|text|do)$/i.test(name)),
    ...of('description'),
    ...of('title'),
  ].filter(([, value]) => !/^\d+$/.test(textIn(value)));
  // Any other key, such as `value` or `url`, is something that the step needs. In YAML it may be the step itself, with a colon in it.
  const others = textIn(
    Object.fromEntries(of(undefined).filter(([name]) => name !== action?.[0] && !/hash|_?id$/i.test(name))),
  );
  const nested = of('steps').filter(([, value]) => Array.isArray(value));
  const own = action && !nested.includes(action) ? textIn(action[1]) : undefined;
  const cells = {
    action: own ?? others,
    expected: texts(of('expected', 'passCriteria')),
    data: textIn([texts(of('data')), own ? others : '']),
    place,
  };
  if (own) emitStep(cells, emit);
  for (const [name, value] of nested) readStep(value, `${place}.${name}`, emit);
  if (!own) emitStep(cells, emit);
}

/** Finds the cases in JSON or YAML at any depth: a case is an object that has steps. */
export function readData(value: unknown, emit: Emit, path = '', key = '', depth = 1): void {
  const place = path || 'the top level';
  if (Array.isArray(value)) {
    if (!path && value.every((item) => typeof item === 'string') && value.some(looksLikeStep))
      return readStep(value, '', emit);
    const rows = value.filter(isObject);
    const isFlat =
      rows.length === value.length &&
      rows.every((row) => Object.values(row).every((cell) => typeof cell !== 'object' || cell === null));
    const columns = isFlat ? Columns.inRow([...new Set(rows.flatMap(Object.keys))]) : undefined;
    const table = columns && new CaseRows(columns, emit);
    if (table)
      rows.forEach((row, at) =>
        table.read(
          columns.names.map((name) => textIn(row[name])),
          `${path}[${at}]`,
        ),
      );
    else value.forEach((item, at) => readData(item, emit, `${path}[${at}]`, '', depth));
    return;
  }
  if (!isObject(value))
    return typeof value === 'string' && /\s/.test(value) && looksLikeStep(value)
      ? emit(unused({ text: value, place }))
      : undefined;
  const entries = entriesOf(value);
  const inside = (name: string): string => (path ? `${path}.${name}` : name);
  const steps = entries.filter(([, , field]) => field === 'steps');
  const holdsCases = ([, inner, field]: Entry): boolean => field === 'title' && typeof inner === 'object';
  const own = Object.fromEntries(entries.filter((entry) => !holdsCases(entry)).map(([name, inner]) => [name, inner]));
  const isNamedPart =
    path !== '' && steps.length === 0 && !entries.some(([, inner]) => typeof inner === 'object' && inner !== null);
  if (steps.length > 0) emit({ kind: 'case', text: key, place });
  else if (!isNamedPart) emit({ kind: 'group', level: Math.min(depth, 6), text: '', place });
  if (!isNamedPart) emitFields(own, place, emit);
  for (const [name, inner] of steps) {
    if (typeof inner === 'string')
      emitSteps({ action: textIn(inner), expected: '', data: '', place: inside(name) }, emit);
    else
      readStep(
        isObject(inner) && Object.keys(inner).every((each) => /\d$/.test(each)) ? Object.values(inner) : inner,
        inside(name),
        emit,
      );
  }
  for (const entry of entries) {
    const [name, inner, field] = entry;
    if (field && !holdsCases(entry)) continue;
    if (name === 'background' && Array.isArray(inner) && steps.length > 0)
      readStep(inner, inside(name), (block) => emit(block.kind === 'step' ? { ...block, kind: 'background' } : block));
    else if (steps.length === 0) readData(inner, emit, inside(name), field ? '' : name, depth + 1);
    else if (/\s/.test(textIn(inner)) && looksLikeStep(textIn(inner)))
      emit(unused({ text: textIn(inner), place: inside(name) }));
  }
}
