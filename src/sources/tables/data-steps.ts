import type { Emit } from '../cases/block.js';
import { readLine, settled } from '../cases/lines.js';
import { withPlainSpaces } from '../cases/typed-text.js';
import {
  type Field,
  fieldNamed,
  isRunResult,
  isRunResultUnder,
  namesExpectation,
  namesPlainResult,
} from '../cases/names.js';
import { emitStep, emitSteps } from './cell-steps.js';
import { fragmentText, valueText } from './rich-text.js';

export type Entry = [name: string, value: unknown, field: Field | undefined];

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
/** Keys under which test tools wrap the fields of a case or a step. */
const WRAPPER = /^(fields|inline|step|test_?script|definition|jira)$/i;
/** A test tool's own references, unlike `user_id` or `paid`. */
const BOOKKEEPING =
  /^(?:hash$|actual|attachments?$|created|updated)|(?:step|case|test|issue|editor|status|nested)_?(?:id|hash)$/i;

/** Among results, `error: null` and `rows: []` are something to check. */
function withEmptiesSpelt(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withEmptiesSpelt);
  if (!isObject(value) || 'raw' in value) return value;
  const isEmpty = (inner: unknown): boolean =>
    inner === null || inner === '' || (Array.isArray(inner) && !inner.length);
  return Object.fromEntries(
    Object.entries(value).map(([name, inner]) => [
      name,
      isEmpty(inner) ? JSON.stringify(inner) : withEmptiesSpelt(inner),
    ]),
  );
}

/** A file has few keys, and has each very often. */
const FIELDS = new Map<string, Field | undefined>();

function fieldOfKey(name: string): Field | undefined {
  if (FIELDS.size > 1000) FIELDS.clear();
  if (name.length < 100 && !FIELDS.has(name)) FIELDS.set(name, fieldNamed(name));
  return FIELDS.get(name);
}

export function entriesOf(object: Record<string, unknown>, entries: Entry[] = []): Entry[] {
  for (const name of Object.keys(object)) {
    const [value, field] = [object[name], fieldOfKey(name)];
    // `expected_url: /home` says nothing without its name.
    if (!field && /expect/i.test(name) && namesExpectation(name) && !/step/i.test(name))
      entries.push([name, { [name]: value }, 'expected']);
    else if (!isObject(value) || !WRAPPER.test(name) || 'raw' in value) entries.push([name, value, field]);
    else if (/script/i.test(name) && typeof value.text === 'string')
      entries.push([name, fragmentText(value.text), 'steps']);
    else entriesOf(value, entries);
  }
  return entries;
}

/** Beside an expected result, a plain `result` is how the last run went. */
export function withoutPastResults(entries: readonly Entry[]): readonly Entry[] {
  const results = entries.filter(([, , field]) => field === 'expected');
  if (results.length < 2 || !results.some(([name, value]) => namesExpectation(name) && textIn(value))) return entries;
  return entries.filter(([name]) => !namesPlainResult(name));
}

export const spelt = ([name, value, field]: Entry): Entry => [
  name,
  field === 'expected' || field === 'passCriteria' ? withEmptiesSpelt(value) : value,
  field,
];

export function textIn(value: unknown): string {
  if (typeof value === 'string' && !/[<\r\u00a0]/.test(value)) return value.trim();
  if (Array.isArray(value)) return value.map(textIn).filter(Boolean).join('\n');
  // Xray gives a text both as it was typed and as it is shown, and a precondition among its particulars.
  const wrapped =
    isObject(value) &&
    ('raw' in value ? value.rendered || value.raw : (value.condition ?? value.definition ?? value.results));
  if (wrapped || wrapped === '') return textIn(wrapped);
  if (isObject(value))
    return Object.entries(value)
      .map(([name, inner]) => [name, textIn(inner)])
      .flatMap(([name, text]) => (text ? `${name}: ${text}` : []))
      .join('\n');
  return ['string', 'number', 'boolean'].includes(typeof value)
    ? withPlainSpaces(valueText(String(value)).replace(/\r\n?/g, '\n')).trim()
    : '';
}

/** Zephyr lists steps in any order, each with its index. */
function inOrder(steps: unknown[]): [number, unknown][] {
  const indexOf = (step: unknown): number => (isObject(step) ? Number(step.index ?? NaN) : NaN);
  const isIndexed = steps.every((step) => indexOf(step) >= 0) && new Set(steps.map(indexOf)).size === steps.length;
  return isIndexed ? [...steps.entries()].sort(([, a], [, b]) => indexOf(a) - indexOf(b)) : [...steps.entries()];
}

/** Whether an entry tells of the step, and is nothing that the step needs: its number, its id or how it last went. */
function isBookkeeping([name, value, field]: Entry, position: number): boolean {
  const text = textIn(value);
  if (field === 'id' || /^step_?id$/i.test(name))
    return /^(?:(?:.*[\W_])?(?:step|st|s)[\W_]?\d+|[\W_]?\d+|[\da-f-]{16,})$/i.test(text);
  if (field === 'number' || /^(?:test_?)?step$/i.test(name))
    return text === `${position}` || text === `${position + 1}`;
  return BOOKKEEPING.test(name) || (field === 'aside' ? isRunResult(text) : isRunResultUnder(name, text));
}

/** `step 1: { … }` holds a whole step. */
export const namesNumberedStep = (name: string): boolean => /\d$/.test(name) && fieldNamed(name) === 'steps';

const holdsInnerSteps = ([name, value, field]: Entry): boolean =>
  Array.isArray(value)
    ? field === 'steps' ||
      (!field && value.some((inner) => isObject(inner) && entriesOf(inner).some(([, , part]) => part === 'steps')))
    : isObject(value) && namesNumberedStep(name);

const CHECKING = /^(?:assert|verif|validat|expect)/i;
const GHERKIN = /^(?:given|when|then|and|but)$/i;

/** `type: assertion` or `keyword: Then` says how to take a step's text. */
const isKind = ([name, value]: Entry): boolean =>
  /^(?:(?:step_?)?type|kind|event|keyword)$/i.test(name) &&
  (GHERKIN.test(textIn(value)) ||
    /^(?:action|step|manual|classic|assert(?:ion)?|verify|verification|validat(?:e|ion)|expect(?:ation)?)$/i.test(
      textIn(value),
    ));

/** After an action, these keys say what follows from it. First in a step, `check` may tick a box. */
function asResultIfNamed(entry: Entry, at: number): Entry {
  const [name, value, field] = entry;
  if (at > 0 && /^(?:see|should_?see|then|check|should|validate|acceptance)$/i.test(name))
    return [name, value, 'expected'];
  return !field && /^(?:assert|should)./i.test(name) && at > 0 ? [name, { [name]: value }, 'expected'] : entry;
}

export function readSteps(step: unknown, place: string, emit: Emit, position = 0): void {
  if (Array.isArray(step)) {
    const lines = settled(step.map((inner) => readLine(typeof inner === 'object' ? '' : textIn(inner), place, 'gap')));
    return inOrder(step).forEach(([at, inner], rank) => {
      if (typeof inner === 'object') readSteps(inner, `${place}[${at}]`, emit, rank);
      else emitStep({ action: lines[at]!.text, expected: '', data: '', place: `${place}[${at}]` }, emit);
    });
  }
  if (!isObject(step)) return emitStep({ action: textIn(step), expected: '', data: '', place }, emit);
  const filled = withoutPastResults(entriesOf(step))
    .map(spelt)
    .filter(([, value]) => textIn(value));
  const kind = filled.length > 1 ? filled.find(isKind) : undefined;
  const entries = filled.filter((entry) => entry !== kind && !isBookkeeping(entry, position)).map(asResultIfNamed);
  if (entries.length === 1 && entries[0]![0] === 'value' && !kind)
    return emitSteps({ action: textIn(entries[0]![1]), expected: '', data: '', place }, emit);
  const of = (...fields: (Field | undefined)[]): Entry[] => entries.filter(([, , field]) => fields.includes(field));
  const texts = (some: Entry[]): string => textIn(some.map(([, value]) => value));
  const candidates = [
    ...of('steps'),
    ...entries.filter(([name]) => /^(content|text|do)$/i.test(name)),
    ...of('description'),
    ...of('title'),
  ];
  // `step: 10` numbers the step, if anything else says what to do.
  const first = candidates.find(([name, value]) => !/step$/i.test(name) || /\D/.test(textIn(value))) ?? candidates[0];
  // `action: click` is a tool's keyword, where a description has the step in words.
  const keyword = first?.[2] === 'steps' && /^[a-z][\w-]*$/.test(textIn(first[1])) ? textIn(first[1]) : '';
  const action = (keyword && of('description').find(([, value]) => textIn(value).includes(' '))) || first;
  const nested = entries.filter(holdsInnerSteps);
  const results = of('expected', 'passCriteria', 'postconditions');
  // Any other key, such as `url` or `date`, is something that the step needs. In YAML it may be the step itself, with a colon in it.
  const used = [...(nested.length > 0 ? candidates : [action]), ...nested, ...results, ...of('data')];
  const others = textIn(Object.fromEntries(entries.filter((entry) => !used.includes(entry))));
  const own = action && !nested.includes(action) ? textIn(action[1]) : undefined;
  const [said, how] = [own ?? others, textIn(kind?.[1])];
  const data = textIn([texts(of('data')), own ? others : '']);
  const isCheck = CHECKING.test(how) || CHECKING.test(keyword);
  const cells = {
    action: GHERKIN.test(how) && !said.startsWith(`${how} `) ? `${how} ${said}` : said,
    expected: texts(results) || (isCheck ? textIn([said, data]) : ''),
    data,
    place,
  };
  if (!own && nested.length === 0 && filled.some(([name]) => /shared|call(?:ed)?_?test/i.test(name)))
    return emit({
      kind: 'warning',
      place,
      message: 'These shared steps are only named here, and were not read. Copy them in.',
    });
  if (own) emitStep(cells, emit);
  for (const [name, value] of nested) readSteps(value, `${place}.${name}`, emit);
  if (!own) emitStep(cells, emit);
}

/** Jira exports the steps of an Xray test as JSON in one cell. */
export function stepsInJson(cell: string): unknown[] | undefined {
  if (!/^\[\s*(?:\{\s*"|\]$)/.test(cell)) return undefined;
  try {
    return JSON.parse(cell) as unknown[];
  } catch {
    return undefined;
  }
}
