import {
  COMPOUND_NAMES,
  EXPECTED_STEMS,
  NONE_WORDS,
  OF_THE_TEST,
  PAST_RUN_STEMS,
  PLAIN_RESULTS,
  TRANSLATED_NAMES,
} from './translated-names.js';

/** The English names under which people and test tools keep each part of a case, in lower case with only their letters. */
const NAMES = {
  id: '(test|testcase|case|tc|issue|external|scenario|workitem|v)?(id|key|identifier)|(test|testcase|case|tc)(no|number|ref)',
  title:
    '(test|testcase|case|tc|scenario|testscenario)?(title|name|summary)|test|testcase|(test)?scenario|whattotest|usecasename',
  description: '(test|testcase|case|scenario|short|brief)?(description|objectives?|purpose|goals?)|overview|context',
  tags: 'tags?|labels?|keywords',
  preconditions:
    '(test)?(pre(conditions?|requisites?|requisits?|reqs?|requirements?))|pre|preconds|(test)?(environment)?setup|assumptions|beforeyou(begin|start)|initial(state|conditions?)',
  background: 'backgroundsteps',
  steps:
    '(test|testcase|testing|manual(test)?|execution|verify|verification|validation|repro(duction|duce)?|(test)?setup|teardown|design|operation|action|user|detailed|short|quick|scenario)?steps?' +
    '(to(reproduce|execute|perform|test|verify|follow|be(executed|followed|performed))(the)?(test|testcase)?|descriptions?|details?|actions?|step|separated|required|(for|of)(reproduction|execution|testing)|(and|with)(expectedresults?|checks))?|' +
    '(test|testcase|user)?(actions?|procedure|instructions?)|howtotest|idothis|(main|basic)flow|(whatto)?do|cucumberscenario|testscript(stepbystepstep|plaintext|bdd)?|' +
    '(gherkin|unstructured)def(inition)?',
  expected:
    '(steps?|test(step)?|testscriptstepbystep)?(expected((final|overall|end|system|test)?(results?|outcomes?|behaviou?rs?|outputs?|responses?|state))?|results?)|' +
    'what(shouldhappen|to(verify|expect|check|lookfor)|(you|i)?(should|will)see)|youshouldsee|iexpect|(validation|verification)checklist|' +
    'expect(s|ations?|results?)?|outcomes?|verify|verifications?|assert|validations?|assertions?|checks|(check|verification)points',
  data: '(steps?|testscriptstepbystep)?(test|input)?data|(test)?inputs?|(steps)?additionalinfo',
  postconditions: 'post(conditions?|requisites?)|(final|end)(conditions?|state)',
  passCriteria:
    '(pass|passing|success|acceptance|passfail)(criteria|criterion|conditions?)|criteria|testpass(es)?(if|when)?',
  failCriteria: '(fail|failing|failure)(criteria|criterion|conditions?)|testfails?(if|when)?',
  number: '(test)?step(no|nr|num|number|id|index)|(s|sr|sl|serial)?(no|nr)|number|order|position|index',
  /** Known parts that a run does not use. */
  aside:
    '(important|additional|general)?notes?(aboutthis(step|test))?|comments?|remarks?|priority|severity|(test|execution)?status|author|owner|created(by|on)?|date|version|environment|module|' +
    'component|(test|issue|workitem)?type|tester|(tested|executed)by|references?|(related)?requirements?|testenvironment|dependencies|traceability|screenshots?|' +
    'attachments?|actual(results?|outcome|output|behaviou?r)?|passfail|cleanup|teardown|' +
    'evidences?|overallresult|severitytag|category|related(issue|ticket|bug)s?|impact|troubleshooting|known(issue|bug|limitation)s|(tester)?signature|signoff|' +
    'automat(ion|ed)(status|candidate)?|(bug|defect)s?(id|link|ref)|(estimated|execution)(time|duration)|submodule|userstory|' +
    '(observed|obtained)(results?|behaviou?r)?|test(report|log)',
};
export type Field = keyof typeof NAMES;

const PATTERNS = Object.entries(NAMES).map(([field, names]) => [field as Field, new RegExp(`^(?:${names})$`)] as const);
const ANY_NAME = new RegExp(`^(?:${Object.values(NAMES).join('|')})$`);

const TRANSLATED = new Map(
  Object.entries(TRANSLATED_NAMES).flatMap(([field, lists]) =>
    lists.flatMap((list) => list.split(',')).map((name) => [squash(name), field as Field]),
  ),
);
const EXPECTATION = new RegExp(`^expect|[^n]expected|shouldsee$|(?<!in|un|не)(?:${anyOf(EXPECTED_STEMS)})`);

const PAST_RUN = new RegExp(`^(?:actual|observed|obtained)|${anyOf(PAST_RUN_STEMS)}`);

const NAMES_RESULT = new RegExp(anyOf(PLAIN_RESULTS));
const PLAIN_RESULT = new RegExp(`^(?:test)?(?:step)?(?:result|outcome|${anyOf(PLAIN_RESULTS)})s?$`);

function anyOf(names: string): string {
  return names.split(',').map(squash).join('|');
}

export function squash(name: string): string {
  return name
    .normalize('NFD')
    .toLowerCase()
    .replaceAll('#', 'no')
    .replaceAll('&', 'and')
    .replace(/\P{L}+/gu, '');
}

const translatedField = (key: string): Field | undefined =>
  TRANSLATED.get(key) ?? (key.length > 6 ? TRANSLATED.get(key.replace(/s$/, '')) : undefined);

export function fieldNamed(name: string): Field | undefined {
  if (name.length > 60 || /["“`]/.test(name)) return undefined;
  const key = squash(name);
  if (ANY_NAME.test(key)) return PATTERNS.find(([, names]) => names.test(key))?.[0];
  const translated =
    translatedField(key) ?? (OF_THE_TEST.test(name) && translatedField(squash(name.replace(OF_THE_TEST, ''))));
  if (translated) return translated;
  const compound = COMPOUND_NAMES.find(([, form]) => form.test(key));
  if (compound) return compound[0];
  if (name.split(' ').length < 4 && NAMES_RESULT.test(key) && PAST_RUN.test(key)) return 'aside';
  const bare = name.replace(/^custom field \((.*)\)$|\(.*\)|^custom[_ ]|^(?:System|Microsoft\.VSTS\.TCM)\./i, '$1');
  if (bare !== name) return fieldNamed(bare);
  // Two names for one part, as in `Prerequisites / Setup` and `Scenario / Steps`.
  const [one, other] = name.split(/ ?[/&] ?| and /, 3);
  if (!other) return undefined;
  const [first, second] = [fieldNamed(one!), fieldNamed(other)];
  return first === second || (first === 'title' && second === 'steps') ? second : undefined;
}

/** A column or a key that is not known, but is named for something expected, as `expected_url` is. */
export const namesExpectation = (name: string): boolean => name.length < 50 && EXPECTATION.test(squash(name));

/** A label or a line that begins with one, for what an earlier run showed. */
export const namesPastRun = (text: string): boolean => PAST_RUN.test(squash(text.slice(0, 40).split(/[:：]/, 1)[0]!));

const CHANGE_PART =
  /^(?:(?<undo>(?:backout|rollback|fallback|reversion)(?:plan|steps|procedure)?)|implementation(?:plan|steps|procedure)|change(?:request|record|number|type|window)|risk(?:assessment|andimpact(?:analysis)?))$/;

/** Whether a heading or a label names a part of a change record: its way back, or another. */
export function changePartOf(text: string): 'undo' | 'other' | undefined {
  const match = CHANGE_PART.exec(squash(text.slice(0, 50).split(/[:|]/, 1)[0]!));
  return match ? (match.groups!.undo ? 'undo' : 'other') : undefined;
}

/** The fields that hold a list of sentences. */
export const isList = (field: Field | undefined): boolean => LISTS.has(field);
const LISTS = new Set<Field | undefined>([
  'background',
  'preconditions',
  'steps',
  'expected',
  'postconditions',
  'passCriteria',
  'failCriteria',
]);

export interface Label {
  field: Field;
  name: string;
  value: string;
}

/** A name's figures are passed over, so `3 results` and a bare `Status 200` would lose theirs as labels. */
const holdsFigure = (name: string, isBare: boolean): boolean =>
  /^\P{L}*\d /u.test(name) || (isBare && /^\p{L}+ \P{L}*\d\P{L}*$/u.test(name));

/** Reads `Expected: the list is empty`, or a label that stands alone. */
export function labelOf(text: string): Label | undefined {
  const [, name = text, value = ''] = /^(.{1,60}?)(?:[:：]-?|\s[-–—]\s|\s?(?:=>|->|→))\s*(.*)$/s.exec(text) ?? [];
  const field = fieldNamed(name);
  // YAML's marks for text in the lines below are typed in documents too.
  if (field && isList(field) && /^[>|][-+]?$/.test(value)) return { field, name, value: '' };
  // In `Expected (as a guest): …`, the result holds only then.
  const condition = field === 'expected' && value ? /\([^()]{3,}\)/.exec(name)?.[0] : undefined;
  if (condition) return { field: 'expected', name, value: `${condition} ${value}` };
  // `Test 2` is a title, not the label of one.
  if (field && field !== 'number' && !holdsFigure(name, name === text && field !== 'steps'))
    return field === 'title' && /\d/.test(name) ? undefined : { field, name, value };
  const unpunctuated = /^(?:\p{Extended_Pictographic}\S? )?expected(?: results?)?\s+(.+)$/isu.exec(text)?.[1];
  return unpunctuated === undefined ? undefined : { field: 'expected', name: 'expected', value: unpunctuated };
}

/** In a list of steps, `Test Expected: …` is a step and its result. A word that ends a sentence is no label either. */
export function labelIn({ text, marker }: { text: string; marker: string | null }): Label | undefined {
  return (marker ? /^test\W+expected[^:]{0,10}: ./i : /^\p{Ll}+\.$/u).test(text) ? undefined : labelOf(text);
}

/** How an earlier run went, which is no expectation. */
export const isRunResult = (text: string): boolean =>
  /^[\W_]*(?:(?:pass(?:ed)?|fail(?:ed)?|blocked|skipped|not (?:run|executed)|untested|unexecuted|(?:nicht )?bestanden|réussi|échoué|(?:a|re)pro[bv]ado|passou|falhou|fallido|exitoso|(?:не )?пройден|успешно|провален)[\W_]*){1,4}$/i.test(
    text,
  );

/** A verdict with a remark or a case's name beside it, as in `Fail - it hangs` and `Sign in: Passed`. */
export const reportsRun = (text: string): boolean =>
  /^\W*(?:pass|fail)(?:ed)? ?[-–—(]|(?: [-–—]|:) \W*(?:pass|fail)(?:ed)?\W*(?:$| [-–—(])/i.test(text.slice(0, 300));

/** Beside an expected result, a plain "Result" is how the last run went. Alone, it is the expected one. */
export const namesPlainResult = (name: string): boolean => PLAIN_RESULT.test(squash(name.replace(OF_THE_TEST, '')));

/** Under "Result", `Failed` is how a run went. Under "Expected" or "Verify", it is what must be seen. */
export const isRunResultUnder = (name: string, text: string): boolean =>
  isRunResult(text) &&
  (namesPlainResult(name) ||
    /^(?:test)?(?:steps?)?(?:results?|verifications?|validations?|checks)$/.test(squash(name)));

/** What people write in a cell that they have nothing to put in. */
export const isBlank = (text: string): boolean => isBlankResult(text) || isNone(text);
/** As a result, `None` may be the very text to see, so it is left for the review to point out. */
export const isBlankResult = (text: string): boolean => /^(?:n\/?a|[-–—]*)\.?$/i.test(text.trim());
export const isNone = (text: string): boolean => /^none\.?$/i.test(text.trim());

const NO_CONDITION = new RegExp(
  `^(?:${anyOf(NONE_WORDS)}|(?:thereare)?no(?:ne)?(?:special|specific)?(?:(?:pre|post)(?:condition|requisite)s?|setup)?(?:required|needed)?)$`,
);

/** As a condition, `No` and its like say that there is none. As data or a result, they may be a value. */
export const isNoCondition = (text: string): boolean =>
  isBlank(text) || (text.length < 50 && !/["“`\d#]/.test(text) && NO_CONDITION.test(squash(text)));
