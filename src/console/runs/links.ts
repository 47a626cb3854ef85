import type { FigureFilter, RunFilter } from '../api/generated.js';
import type { Params } from '../ui/address.js';

type Value = string | number | boolean | readonly string[] | null | undefined;

export function linkTo(path: string, params: Record<string, Value>): string {
  const given = Object.entries(params).filter(([, value]) => value != null && value !== '');
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return query.size > 0 ? `${path}?${query}` : path;
}

export const runLink = (id: string, entry?: number): string => linkTo(`/runs/${id}`, { entry });
export const suiteLink = (id: string): string => `/suites/${id}`;
export const changeLink = (reference: string): string => linkTo('/changes', { reference });

/** To exactly the runs that a figure counted. */
export function tallyLink({ filter }: { filter: unknown }, label: string): string {
  return linkTo('/runs', { ...(filter as Record<string, Value>), label });
}

const SHARED = [
  'caseId',
  'suiteId',
  'tag',
  'change',
  'build',
  'environment',
  'model',
  'promptVersion',
  'worker',
  'origin',
  'from',
  'to',
] satisfies (keyof FigureFilter)[];
const TEXTS = ['search', 'finding', 'verdict', 'finalVerdict', 'figure'] satisfies (keyof RunFilter)[];
const LISTS = ['status', 'reviewState', 'failureType'] satisfies (keyof RunFilter)[];

/** The server judges the values, and says which one is wrong. */
function pick(params: Params, names: string[], read: (text: string) => unknown = (text) => text): object {
  return Object.fromEntries(names.filter((name) => params[name]?.trim()).map((name) => [name, read(params[name]!)]));
}

export function figureFilterIn(params: Params): FigureFilter {
  return pick(params, SHARED);
}

export function runFilterIn(params: Params): RunFilter {
  return {
    ...pick(params, [...SHARED, ...TEXTS]),
    ...pick(params, LISTS, (text) => text.split(',')),
    ...pick(params, ['ended'], (text) => text === 'true'),
  };
}
