import { type Field, fieldNamed, isList, namesExpectation, namesPlainResult, squash } from '../cases/names.js';

/** Names that mean a part only over a column, and only where no other column holds that part. */
const OVER_A_COLUMN: [Field, RegExp][] = [
  ['steps', /^(how|check|task|activity|when|details?|operation|(do|try|type|run|say)this|(what)?youdo)$/],
  [
    'expected',
    /^(then|see|(system|app|application)(response|reaction|behaviou?r)|ergebnis|resultat|resultado|risultato|результат|结果|結果)$/,
  ],
  ['preconditions', /^given$/],
  ['title', /^(case|caso|cas|fall|(test)?(cases|scenarios)|testitem|usecase)$/],
  // Beside a title, they are what to try.
  ['steps', /^testcases$/],
];
/** Words of the columns that file a case, or tell how a run of it went. */
const FILING = new RegExp(
  '^(?:id|key|no|status(?:es)?|state|type|count|date|time|duration|estimated?|by|on|owner|assigned|assignee|tester|' +
    'priority|severity|risk|area|module|feature|component|category|section|suite|folder|path|layer|level|sprint|story|' +
    'epic|parent|ticket|req|requirements?|refs?|references?|coverage|automat\\p{L}+|template|technique|method|browser|platform|' +
    'version|build|bugs?|defects?|evidence|attachments?|notes?|comments?|actual|observed|pass(?:ed)?|fail(?:ed)?|ok|done|' +
    'modul\\p{L}?|tip[oe]|real|obtenido|obtido|obtenu|observe|tatsa\\p{L}+)$',
  'u',
);

const wordsOf = (name: string): string[] =>
  name
    .split(/[^\p{L}\p{M}]+|(?<=\p{Ll})(?=\p{Lu})/u)
    // Chinese and Japanese have no spaces, and put the main word last.
    .flatMap((word) => (/\p{sc=Han}{3}$/u.test(word) ? [word, word.slice(-2)] : word))
    .map(squash)
    .filter(Boolean);

export const namesFiling = (name: string): boolean => wordsOf(name.slice(0, 80)).some((word) => FILING.test(word));

export const namesCheck = (name: string): boolean =>
  namesExpectation(name) ||
  (!namesFiling(name) &&
    /^and$|verif|check(?!box|out|in)|assert|validat|should|success|acceptance|criteri|kriteri|prufung|провер|验证|確認/.test(
      squash(name),
    ));

/** What a step is done with or as, wherever its column stands. */
export const namesInput = (name: string): boolean =>
  /^((user)?role|actor|persona|(start|base|page)?url|route|endpoint|user(name)?|password|email|values?|target|payload|credentials)$/.test(
    squash(name),
  );

/** Logs, stock lists and recipes have these too. */
const OF_ANY_LIST =
  /^(?:(?:user)?(?:actions?|instructions?|procedure)|(?:whatto)?do|how|check|task|activity|details?|operation|a[ck]{1,2}[ct]?(?:ion|ao|oes|ie|ja)(?:e[ns])?|azion[ei]|деиствие|деиствия|操作)$/;
const OF_TESTS = /test|^case|^tc|s[cz]enari|cenario|^caso|^cas$|prueba|тест|测试|用例|场景|テスト|테스트/;

/** Whether the names of some columns or keys show a test, and no other list with an `Action`, a `Result` or an `Expected`. */
export function namesTest(names: string[], fields: (Field | undefined)[]): boolean {
  const keys = names.map((name) => squash(name.slice(0, 80)));
  const steps = keys.filter((_, at) => fields[at] === 'steps');
  const parts = new Set(fields.filter(isList));
  if (keys.some((key) => OF_TESTS.test(key)) || parts.size > 1 || steps.some((key) => !OF_ANY_LIST.test(key)))
    return true;
  const isForeign = (name: string, at: number): boolean =>
    name !== '' && !fields[at] && !namesInput(name) && !/selector|locator|element/i.test(name);
  if (steps.length > 0) return names.filter((name, at) => isForeign(name, at) || fields[at] === 'aside').length < 2;
  const foreign = names.filter((name, at) => isForeign(name, at) && !namesFiling(name));
  return (
    fields.includes('data') ||
    (names.some((name) => !namesPlainResult(name) && fieldNamed(name) === 'expected') && foreign.length < 2)
  );
}

/** What each column surely holds. */
export function fieldsNamed(names: string[]): (Field | undefined)[] {
  const fields = names.map((name) => fieldNamed(name) ?? (namesExpectation(name) ? 'expected' : undefined));
  const keys = names.map((name) => squash(name.slice(0, 40)));
  for (const [field, pattern] of OVER_A_COLUMN) {
    const at = fields.includes(field) ? -1 : keys.findIndex((key) => pattern.test(key));
    if (at >= 0) fields[at] ??= field;
  }
  return fields;
}

/** A part that no column is named for may be one word of a longer name, as in "Exact actions". */
export function withMentioned(names: string[], named: (Field | undefined)[]): (Field | undefined)[] {
  const fields = [...named];
  for (const field of ['steps', 'preconditions', 'title'] as const) {
    const mentions = (name: string, at: number): boolean =>
      !fields[at] &&
      name.length < 40 &&
      !namesFiling(name) &&
      [...wordsOf(name), ...name.split('/')].some(
        (part) => !/^(?:test|name)$/.test(part) && fieldNamed(part) === field,
      );
    const at = fields.includes(field) ? -1 : names.findIndex(mentions);
    if (at >= 0) fields[at] = field;
  }
  // Before all else, an id is the row's own, unless it is that of a requirement, a bug or a user.
  const first = names.findIndex(Boolean);
  const [kind, ...more] = wordsOf(names[first]!).filter((word) => word !== 'id');
  if (!fields.includes('id') && /\bid\b/i.test(names[first]!) && kind && more.length === 0)
    fields[first] ??= namesFiling(kind) || namesInput(kind) ? undefined : 'id';
  return fields;
}

/** Where a row that can only be a header says what is expected, or else -1. In a form, a value would follow that. */
export function resultsAmong(filled: string[]): number {
  const at = filled.findIndex((name) => fieldNamed(name) === 'expected' && namesExpectation(name));
  const isHeader =
    at > 0 &&
    filled.every((name) => name.length < 40 && !/\d/.test(name)) &&
    (at === filled.length - 1 || fieldNamed(filled[at + 1]!) !== undefined || namesFiling(filled[at + 1]!));
  return isHeader ? at : -1;
}

/** A header may take two rows, where "Steps" spans "No." and "Description". This gives its names, if these rows are one. */
export function headerOfTwoRows(upper: string[], lower: string[]): string[] | undefined {
  const isSpanned = lower.some((text, at) => !upper[at] && fieldNamed(text));
  if (!isSpanned || lower.filter(fieldNamed).length < 2) return undefined;
  let span = '';
  return Array.from({ length: Math.max(upper.length, lower.length) }, (_, at) => {
    span = upper[at] || span;
    const whole = `${span} ${lower[at]}`;
    return lower[at] ? (fieldNamed(whole) ? whole : lower[at]) : (upper[at] ?? '');
  });
}
