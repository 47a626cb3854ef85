import { ORDINALS, type Scope, type Target, type TargetRole } from '../../domain/devices/target.js';
import { either, type Match, optional, Parser, token } from './parser.js';
import { phrase, words, wordsFor } from './phrase.js';
import { listOf } from './lists.js';
import { quoted } from './values.js';

export const plainDialogNoun = words('dialog [box|window] | modal [dialog|window] | (popup|pop-up) [window]');
export const dialogNoun = either(
  phrase`[browser] [confirmation|confirm] ${plainDialogNoun}`.as(null),
  words('[browser] [confirmation] prompt | [browser] alert (dialog|box) | browser alert'),
);
const rowNoun = words('[table] row | [list] item | entry | line | card');
const sectionNoun = words('section | form | table | list | panel | area | region | group | fieldset');
const showing = words(
  '(containing | with | for | of | showing | (that|which) (contains|shows|has)) [the text] | named | called | labelled | labeled',
);
const named = words(
  'named | called | labelled | labeled | titled | with [the] (text|label|name|placeholder|title) | that says | saying',
);

const roleNoun = wordsFor<TargetRole>({
  radio: 'radio [button|option] | radiobutton',
  button: 'button',
  link: 'link | hyperlink',
  field: '[text|input] field | (text|input) box | [text] input | textbox | textarea | text area',
  checkbox: 'checkbox | check box | check-box | tickbox | tick box | toggle | switch',
  dropdown: '(dropdown | drop-down | drop down) [list|menu|field] | select (box|list|menu) | combobox | combo box',
  menuitem: 'menu (item|option|entry)',
  option: 'option',
  tab: 'tab',
  heading: 'heading',
  image: 'image | picture',
});

const pluralRoleNoun = wordsFor<TargetRole>({
  radio: 'radio buttons',
  button: 'buttons',
  link: 'links',
  field: '[text|input] fields | inputs',
  checkbox: 'checkboxes | check boxes',
  dropdown: 'dropdowns | drop-downs',
  menuitem: 'menu items',
  option: 'options',
  tab: 'tabs',
  heading: 'headings',
  image: 'images',
});

const ordinal = token(({ word }) => {
  if (word === 'last') return -1;
  if (ORDINALS.includes(word)) return ORDINALS.indexOf(word) + 1;
  return /^[1-9]\d{0,3}(?:st|nd|rd|th)$/.test(word) ? parseInt(word, 10) : undefined;
}).notBefore(words('name | page'));

const MAX_NAME_WORDS = 6;
const NAME_WORD = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}'/-]*$|^&$/u;
const wordSet = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Words that carry grammar, a condition or a qualifier. A name that holds one must be quoted. */
const NEVER_IN_A_NAME =
  wordSet(`the and or nor but then if unless when whenever while until after before once twice times
  again not no never only except without each every any some either neither both it its them this that these those which
  is are was were be been has have should must will can may might does do there here anywhere somewhere outside
  same other another random valid invalid correct incorrect wrong appropriate desired quickly slowly repeatedly
  button link field checkbox radio dropdown drop-down tab row dialog key icon box textbox into onto from inside within
  under above below near beside`);
const NEVER_FIRST_IN_A_NAME = wordSet('a an in on at to of for as with by over your his her their our');
const NEVER_LAST_IN_A_NAME = wordSet('a an at to of for with by &');

/** Any words can be a name, so reading one does not count as having understood them. */
const bareName = new Parser<string>(({ tokens }, at) => {
  const matches: Match<string>[] = [];
  const name: string[] = [];
  if (NEVER_FIRST_IN_A_NAME.has(tokens[at]?.word ?? '')) return matches;
  for (const { word, text } of tokens.slice(at, at + MAX_NAME_WORDS)) {
    if (!NAME_WORD.test(word) || NEVER_IN_A_NAME.has(word)) break;
    name.push(text);
    if (!NEVER_LAST_IN_A_NAME.has(word)) matches.push({ value: name.join(' '), end: at + name.length });
  }
  return matches;
});

function partOfPage(kind: Scope['kind'], noun: Parser<null>, link: Parser<null>): Parser<Scope> {
  return either(
    phrase`[the|a] ${noun} ${optional(link)} ${quoted}`.map(([, , text]) => ({ kind, text })),
    phrase`[the|a] ${quoted} ${noun}`.map(([text]) => ({ kind, text })),
  );
}

export const row = partOfPage('row', rowNoun, showing);
export const namedDialog = partOfPage('dialog', dialogNoun, words('named | called | titled'));

/** A part of the page. Its name must be quoted, since a part that is absent fails the test. */
export const part = either<Scope>(
  row,
  partOfPage('section', sectionNoun, named),
  namedDialog,
  phrase`[the] ${dialogNoun}`.as({ kind: 'dialog', text: null }),
);

export const scope = either<Scope>(
  phrase`(in|inside|within|on|of|from|under) ${part}`.map(([within]) => within),
  phrase`(for | next to | beside) ${row}`.map(([within]) => within),
  phrase`(for | next to | beside | in the same row as) ${quoted}`.map(([text]) => ({ kind: 'row', text })),
);

type Naming = Pick<Target, 'name' | 'quoted' | 'role'>;

function namings(noun: Parser<TargetRole | null>): Parser<Naming> {
  return either<Naming>(
    phrase`${quoted} ${optional(noun)}`.map(([name, role]) => ({ name, quoted: true, role })),
    phrase`${noun} ${optional(named)} ${quoted}`.map(([role, , name]) => ({ name, quoted: true, role })),
    roleNoun.map((role) => ({ name: null, quoted: false, role })),
    phrase`${bareName} ${noun}`.map(([name, role]) => ({ name, quoted: false, role })),
  );
}

function targetNamed(naming: Parser<Naming>, article: string): Parser<Target> {
  return phrase`${words(article)} ${optional(ordinal)} ${naming} ${optional(scope)}`.map(
    ([, position, name, within]) => ({
      ...name,
      // `the checkbox in the row containing "x"` is as definite as the text that it quotes.
      quoted: name.quoted || (name.name === null && within?.text != null),
      within,
      ordinal: position,
    }),
  );
}

export function quotedTarget(name: string | null, role: TargetRole): Target {
  return { name, quoted: true, role, within: null, ordinal: null };
}

const looseNoun = either(roleNoun, words('box | icon | menu | filter | item | element | label | text').as(null));
const wholeRow = either(
  partOfPage('row', words('[table] row | list item | card'), showing).map(({ text }) => quotedTarget(text, 'row')),
  phrase`[the] ${ordinal} row`.map(([position]) => ({
    ...quotedTarget(null, 'row'),
    quoted: false,
    ordinal: position,
  })),
);

/** `the "Edit" and "Delete" buttons`: the last word says what each of them is. */
export const targetsOfOneKind = phrase`[the|a|an] ${listOf(quoted)} ${either(pluralRoleNoun, roleNoun)}`.map(
  ([{ items, conjunction }, role]) =>
    items.length > 1 ? { items: items.map((name) => quotedTarget(name, role)), conjunction } : undefined,
);

/** A quoted name, or words that end by saying what kind of thing they name: `the Email field`. */
export const definiteTarget = either(wholeRow, targetNamed(namings(looseNoun), '[the]'));

/** Anything that can be acted on, `Save` included. */
export const target = either(
  definiteTarget,
  targetNamed(
    bareName.map((name) => ({ name, quoted: false, role: null })),
    '[the]',
  ),
);

/** What a check may be about. A mere description (`the dashboard`) could match some text by accident. */
export const checkedTarget = targetNamed(namings(either(roleNoun, words('box').as(null))), '[the|a|an]').where(
  ({ quoted: isQuoted, role }) => isQuoted || role !== null,
);

export function hasRole(...roles: (TargetRole | null)[]): (target: Target) => boolean {
  return ({ role }) => roles.includes(role);
}
