import { type CaseStep, rewordCase, type TestCase } from '../../domain/cases/test-case.js';
import { SHORTEST_SECRET } from '../../domain/secrets/known-secret.js';

const NAME = String.raw`\b(?:pass(?:word|wort|phrase|code)|passwd|pwd|pin|api[ _-]?key|token|mot de passe|contraseña)\b`;
const QUOTE = `["“”'‘’\`]`;
const QUOTED_VALUE = String.raw`(?<=(?<![\p{L}\p{N}])${QUOTE})(?<value>[^\s"“”'‘’\`][^"“”\`\n]{0,200}?)(?=${QUOTE}(?![\p{L}\p{N}]))`;
/** A bare word is a value only if it has something that a plain word does not. */
const BARE_VALUE = String.raw`(?<value>(?=\S{0,60}[\d@#$%!_])[^\s"“'\`]{4,60}?)(?=[,;.]?(?:\s|$))`;
const TYPE = String.raw`\b(?:type|enter|input|insert|paste|fill in)s? `;
const INTO_FIELD = String.raw` (?:in|into|as|for|to) (?:the )?${QUOTE}?(?:\p{L}+ ){0,2}${NAME}`;
const AFTER_NAME = String.raw`${NAME}${QUOTE}?(?: field| box)?(?: (?:with|as|to|is|of)|,? (?:type|enter))? `;

const SHAPES = [
  `${TYPE}${QUOTE}${QUOTED_VALUE}${QUOTE}${INTO_FIELD}`,
  `${TYPE}${BARE_VALUE}${INTO_FIELD}`,
  `${AFTER_NAME}${QUOTE}${QUOTED_VALUE}`,
  `${AFTER_NAME}${BARE_VALUE}`,
  String.raw`${NAME}${QUOTE}? ?[:=] ?${QUOTE}?(?<value>[^\s"“”'‘’\`]{1,200}?)(?=[,;]?(?:\s|$)|${QUOTE})`,
  String.raw`://[^\s/:@]{1,100}:(?<value>[^\s/@]{1,200})@`,
].map((shape) => new RegExp(shape.replaceAll('\\`', '`'), 'giu'));
const NAMED = new RegExp(NAME, 'i');
const LABEL = new RegExp(`^(?:\\p{L}+[ _-]){0,2}${NAME}:?$`, 'iu');
const MENTION = new RegExp(`${NAME}|://`, 'i');
const PLACEHOLDER = /\{\{|^<.*>$|^\$\{?\p{L}+\}?$|^\*+$/u;

/** The values in a step that are probably passwords, written out where `{{secret:NAME}}` should stand. */
export function likelyPasswords(text: string): string[] {
  if (!MENTION.test(text)) return [];
  const values = SHAPES.flatMap((shape) => [...text.matchAll(shape)].map((match) => match.groups?.value ?? ''));
  return [...new Set(values)].filter((value) => !PLACEHOLDER.test(value));
}

export function withoutPasswords(text: string): string {
  return likelyPasswords(text).reduce((rest, value) => rest.replaceAll(value, '•••'), text);
}

/** A table names a value in the cell before it, or at the head of its column. */
function passwordsInTable(text: string): string[] {
  const rows = text.split('\n').flatMap((line) => (line.includes(' | ') ? [line.split(' | ')] : []));
  const isHeaded = rows.length > 1 && rows[0]!.every((cell) => /^[\p{L} _-]*$/u.test(cell));
  const named = (name: string | undefined, value: string): string[] =>
    name !== undefined && LABEL.test(name.trim()) && !PLACEHOLDER.test(value) ? [value] : [];
  return rows.flatMap((cells, row) =>
    cells.flatMap((cell, column) => {
      if (isHeaded && row === 0) return [];
      return [...named(cells[column - 1], cell), ...(isHeaded ? named(rows[0]![column], cell) : [])];
    }),
  );
}

/** Test data that is a password is often a bare value, which only the action beside it names. */
function passwordsInStep({ action, expected, data }: CaseStep): string[] {
  const isBare = data !== null && /^\S+$/.test(data) && !PLACEHOLDER.test(data) && NAMED.test(action);
  const text = [action, data, expected].filter(Boolean).join('\n');
  const found = [...new Set([...likelyPasswords(text), ...passwordsInTable(text)])];
  return isBare && !found.some((value) => data.includes(value)) ? [...found, data] : found;
}

/** A value too short to be hidden is left out, since nothing could be done about it. */
export function passwordsInCase(
  testCase: TestCase,
  place = 'in a condition or a remark',
): { value: string; place: string }[] {
  const { title, description, background = [], preconditions, steps, postconditions, passCriteria } = testCase;
  const rest = [title, description, ...preconditions, ...postconditions, ...passCriteria, ...testCase.failCriteria];
  const inSteps = (some: readonly CaseStep[], kind: string): { value: string; place: string }[] =>
    some.flatMap((step, at) =>
      passwordsInStep(step).map((value) => ({ value, place: step.place ?? `${kind} ${at + 1}` })),
    );
  return [
    ...likelyPasswords(rest.join('\n')).map((value) => ({ value, place })),
    ...inSteps(background, 'background step'),
    ...inSteps(steps, 'step'),
  ].filter(({ value }) => value.trim().length >= SHORTEST_SECRET);
}

/** For those who may see a draft, but not its passwords. */
export function maskPasswords(testCase: TestCase): TestCase {
  const values = passwordsInCase(testCase).map(({ value }) => value);
  const mask = (text: string): string => values.reduce((rest, value) => rest.replaceAll(value, '********'), text);
  return values.length === 0 ? testCase : rewordCase(testCase, mask);
}
