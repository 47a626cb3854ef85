const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

const VERB = oneOf(`
  accept access activate add adjust answer append apply approve archive assign attach book browse buy cancel change choose clean
  clear click close collapse complete configure connect continue copy create cut deactivate decline delete deselect disable
  disconnect dismiss double.click download drag draw drop duplicate edit empty enable enter expand export fill filter finish
  focus follow go highlight hit hover import input insert install invite launch log login logout mark maximi[sz]e minimi[sz]e
  modify move navigate open paste pay pick pin place press print proceed provide publish put refresh register reject reload
  remove rename reopen repeat replace reply reset resize restart restore return right.click run save scroll search select
  send set share sign sort start stop submit swipe switch take tap tick toggle turn type uncheck undo untick update upload
  use visit withdraw write`);
const LEAD = oneOf('and then now next first finally again also please given when i we you the.user the.tester');
const PARTICLE = oneOf('in out on off up down back forward again');
const DETERMINER = oneOf(
  'the an? this that these those my your its their all any some each every another one two three',
);
const PREPOSITION = oneOf('to into in on at as with for from by over under via using through');

/** After the verb comes the start of what it acts on. Any other word could make a noun of it: "Upload completes". */
const ORDER = new RegExp(
  `^(?:${LEAD} )*(?:${VERB}|(?<=user |tester )${VERB}e?s)(?: ${PARTICLE})?(?:$| (?:${DETERMINER}|${PREPOSITION}|it|them)(?: |$)| (?=""))`,
  'i',
);
/** These also take a name with no quotes. Others do not: "Import Done". */
const NAMED_ORDER = new RegExp(
  `^(?:${LEAD} )*${oneOf('add choose click drag enter hit open press put remove select tap tick type')} (\\S+)`,
  'i',
);

/** A word that may be a second verb, as in "Click on Save brings the receipt", and one that begins another clause. */
const SECOND_VERB = new RegExp(
  `(?<! (?:${DETERMINER}|${PREPOSITION}|of|user|tester)) (?!this |its )\\p{Ll}+[^su' ]s |(?:""| \\p{Lu}\\p{L}*) \\p{Ll}{2,}[^su ]s$`,
  'u',
);
const SECOND_CLAUSE = new RegExp(
  `\\b${oneOf('so which until till because but without not no never to.(?:get|find|reach|have)')}\\b`,
  'i',
);

const VALUE =
  /["“„«`][^"“„«”»`\n]*["”“»`]|(?<!\p{L})['‘][^'‘’\n]*['’](?!\p{L})|\{\{[^{}]*\}\}|(?<!\S)(?:https?:\/)?\/[^\s,;]*[^\s,;.]/gu;
const BREAK = /[.,;:!?](?:\s|$)|[\n()|→⇒–—]|\s-\s|[-=]>|\s(?:and|then|&)\s/i;

function isOrder(clause: string): boolean {
  const beginsAsOne = ORDER.test(clause) || /^[\p{Lu}\d]/u.test(NAMED_ORDER.exec(clause)?.[1] ?? '');
  return beginsAsOne && !SECOND_VERB.test(clause) && !SECOND_CLAUSE.test(clause);
}

/**
 * Whether each clause of an instruction is an order to do something. What is not known to be one may say what must hold,
 * so a word that is missing here costs a call to the judge, and never passes a test.
 */
export function isPlainAction(instruction: string): boolean {
  const clauses = instruction.replace(VALUE, '""').split(BREAK);
  return clauses
    .map((clause) => clause.trim().replace(/\s+/g, ' '))
    .every((clause) => /^(and|then|)$/i.test(clause) || isOrder(clause));
}
