import { type Field, fieldNamed, namesExpectation, squash } from '../cases/names.js';

/** Names that mean a part only over a column, and only where no other column holds that part. */
const OVER_A_COLUMN: [Field, RegExp][] = [
  ['steps', /^(how|check|task|activity|when|details?|operation|(do|try|type|run|say)this|(what)?youdo)$/],
  [
    'expected',
    /^(then|see|(system|app|application)(response|reaction|behaviou?r)|ergebnis|resultat|resultado|risultato|результат|结果|結果)$/,
  ],
  ['preconditions', /^given$/],
  ['title', /^(case|caso|cas|fall|(test)?(cases|scenarios)|testitem|usecase)$/],
];
/** Words of the columns that file a case, or tell how a run of it went. */
const FILING = new RegExp(
  '^(?:id|key|no|status(?:es)?|state|type|count|date|time|duration|estimated?|by|on|owner|assigned|assignee|tester|' +
    'priority|severity|risk|area|module|feature|component|category|section|suite|folder|path|layer|level|sprint|story|' +
    'epic|ticket|req|requirements?|refs?|references?|coverage|automat\\p{L}+|template|technique|method|browser|platform|' +
    'version|build|bugs?|defects?|evidence|attachments?|notes?|comments?|actual|observed|pass(?:ed)?|fail(?:ed)?|ok|done|' +
    'modul\\p{L}?|tip[oe]|real|obtenido|obtido|obtenu|observe|tatsa\\p{L}+)$',
  'u',
);

const wordsOf = (name: string): string[] =>
  name
    .split(/[^\p{L}\p{M}]+|(?<=\p{Ll})(?=\p{Lu})/u)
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
  /^((user)?role|actor|persona|url|route|endpoint|user(name)?|password|email|values?|target|payload|credentials)$/.test(
    squash(name),
  );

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
      wordsOf(name).some((word) => word !== 'test' && word !== 'name' && fieldNamed(word) === field);
    const at = fields.includes(field) ? -1 : names.findIndex(mentions);
    if (at >= 0) fields[at] = field;
  }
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
