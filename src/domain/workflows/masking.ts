import type { Json } from './workflow.js';

export const MASKED = '[masked]';

/** Matched against a field's name in lower case, without "_" and "-". */
const ALWAYS =
  /(password|passwd|passphrase|secret|token|(api|access|private|secret)key|authorization|cookie|sessionid)s?$/;

const plain = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');

function isMarked(path: string, marked: readonly string[]): boolean {
  return marked.some((field) => path.endsWith(`.${plain(field)}`));
}

/** A body that is not JSON has no fields to pick out, so all of it goes if it names one that would be masked. */
export function maskedText(body: string, marked: readonly string[]): string {
  const lastNames = marked.map((field) => field.split('.').at(-1)!);
  const names = [...body.matchAll(/(?<![\w-])[\w-]+(?=["']?\s{0,3}[=:>])|(?<=[<"'])[\w-]+(?=["'\s])/g)];
  return names.some(([name]) => ALWAYS.test(plain(name)) || isMarked(`.${plain(name)}`, lastNames)) ? MASKED : body;
}

/** A marked field is a name or the end of a path, such as `iban` or `owner.email`, at any depth and through lists. */
export function masked(body: Json, marked: readonly string[], path = ''): Json {
  if (Array.isArray(body)) return body.map((item) => masked(item, marked, path));
  if (typeof body !== 'object' || body === null) return body;
  return Object.fromEntries(
    Object.entries(body).map(([name, value]) => {
      const here = `${path}.${plain(name)}`;
      // A plural that is a number is a count, such as of a model's tokens.
      const isHarmless = typeof value === 'boolean' || (typeof value === 'number' && here.endsWith('s'));
      const hides = isMarked(here, marked) || (ALWAYS.test(here) && !isHarmless);
      return [name, hides && value !== null && value !== '' ? MASKED : masked(value, marked, here)];
    }),
  );
}

const isRecord = (value: unknown): value is Record<string, Json> => typeof value === 'object' && value !== null;

/** A line for each field in which a live value is not the recorded one. */
export function differences(recorded: Json | undefined, live: Json | undefined, path: string): string[] {
  if (isRecord(recorded) && isRecord(live) && Array.isArray(recorded) === Array.isArray(live)) {
    return Object.keys({ ...recorded, ...live }).flatMap((key) =>
      differences(recorded[key], live[key], `${path}.${key}`),
    );
  }
  const [was, is] = [recorded, live].map((value) => JSON.stringify(value) ?? 'absent');
  return was === is ? [] : [`${path} was ${was}, and is now ${is}`];
}
