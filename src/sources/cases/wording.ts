import { readWording } from '../../engines/direct/read-wording.js';
import { outsideQuotes } from './typed-text.js';

/** These are verbs only before an article or a quotation. */
const NOUN_OR_VERB =
  'run|stop|post|import|export|update|upgrade|restore|reset|test|make|take|assign|apply|focus|record|play|load|review|' +
  'mark|pin|mute|connect|disconnect|exit|cancel|find|follow|place|put|exclude|include|read|duplicate|clone|build|generate|call';
/** To confirm is mostly to check, but these answer a dialog. */
const CONFIRMS =
  'confirm(?=(?: it| (?:the )?(?:deletion|removal|dialog|prompt|pop-?up|action)|(?: in the \\w+))?\\.?$| by (?:click|press|tapp)ing )';
const ANSWERS_DIALOG = new RegExp(`^${CONFIRMS}`, 'i');
const ACTION = new RegExp(
  '^(?:(?:given|when|and|then|now|first|next|finally|i|the user|user)[,:]? ){0,2}(?:' +
    'given:?(?! below| above)|open|go|goto|navigate|visit|browse|launch|start|(?:double|right)[- ]?click|click|tap|press|hit|type|enter|input|fill|' +
    'select|choose|pick|check|uncheck|tick|untick|toggle|hover|drag|drop|scroll|swipe|reload|refresh|wait|accept|' +
    'dismiss|upload|download|attach|remember|clear|close|submit|save|search|log ?(?:in|out|on)|sign ?(?:in|out|up)|' +
    'create|add|delete|remove|edit|change|set|switch|enable|disable|repeat|return|send|leave|try|resize|move|access|insert|provide|view|expand|sort|filter|copy|paste|use|' +
    'look at|locate|restart|install|uninstall|execute|simulate|write|undo|redo|rename|reboot|re-?(?:launch|open|enter|enable)|' +
    `(?:${NOUN_OR_VERB})(?= (?:the|an?|all|some|any|each|another|your|this) | ["\`])|` +
    `${CONFIRMS}|` +
    'quit|invite|join|configure|deploy|modify|perform|unmute|turn (?:on|off)|long[- ]?(?:press|tap)|' +
    'dad[oa] que|angenommen|étant donné|klicken?|öffnen?|wählen?|cliquer|cliquez|ouvrir|ouvrez|saisir|saisissez|sélectionne[rz]|abrir|abra|clicar|clique|' +
    'acessar|acesse|preencher|preencha|digitar|selecc?ionar|selecc?ione|ha(?:cer|ga|z) clic|ingresar|ingrese|acceder' +
    ')(?:e?s)?(?: |\\.?$)',
  'i',
);
/** What may stand before the verb: a tag, or where, when or as whom to act. */
const LEAD_IN =
  /^(?:\[[^\]]{1,30}\] |after step \d+: |(?:in|on|from|at|under|as|using|if|once|before|after|while|with) [^,]{1,100}, )/i;
/** Whatever is done "and verified" is a step, however it begins. */
const THEN_VERIFIED = /(?:,| and| to| [-–—]) (?:verify|ensure that|make sure|check (?:that|if)) /i;
const CHECK =
  /^(?:verify|ensure|confirm|assert|validate|observe|expect|make sure|(?:check|test) (?:that|if|whether)|then|(?:the )?test (?:passes|fails))\b|\b(?:should|must|shows?|displays|appears?|(?:is|are) (?:not )?(?:displayed|shown|visible))\b/i;
const RESULT_VERB =
  '(?:is|are|gets?) (?:not |now )?\\p{L}+|opens|closes|loads|appears|disappears|becomes|contains|shows|displays|should';
const RESULT = new RegExp(`\\S (?:${RESULT_VERB})\\b`, 'u');
const SUBJECT =
  '\\p{L}+(?: (?:in|out|up))?' +
  '(?: (?!(?:the|an?|that|this|if|to|on|in|and|until|for|when|whether|what|which|it|all)\\b)\\p{L}+){0,2}';
/** In `Login page opens` and `Search results are listed`, the first word is no verb. */
const STATEMENT = new RegExp(
  `^(?!(?:given|when|and|then|the|user|i|wait|type|enter|check)\\b)${SUBJECT} (?:${RESULT_VERB})\\b`,
  'iu',
);
/** An action that begins so cannot be a statement, as its first word is no noun. */
const PLAIN_ORDER = /^(?:given|when|and|then|the|user|i|wait|type|enter|check|click|select|fill|choose|press)\b/i;
const INFLECTED = new RegExp(`^(?:(?:[Tt]he|An?) )?${SUBJECT} (?!this\\b)\\p{Ll}{2,}(?:[^\\Wsu]s|ed)\\b`, 'u');

/** Whether a subject and a verb may begin it. `Upload completes` and `Upload files` have the same form. */
export const mayBeResult = (text: string): boolean =>
  INFLECTED.test(text) && !(PLAIN_ORDER.test(text) && ACTION.test(text));
export const looksLikeCheck = (text: string): boolean => CHECK.test(text.replace(ANSWERS_DIALOG, ''));
/** It does something first, though its verb may be unknown, and checks afterwards. */
export function actsThenChecks(text: string): boolean {
  const start = text.slice(0, Math.max(text.search(THEN_VERIFIED), 0));
  return start !== '' && !LEAD_IN.test(`${start}, `) && !looksLikeResult(start) && !asksForCheck(start);
}
export const mentionsCheck = (text: string): boolean =>
  looksLikeCheck(text) || /\b(?:test|verif|check|ensur|confirm|validat|make sure)/i.test(text);
/** For text where a result is likely, as after an arrow. Elsewhere this would take any sentence for a check. */
export const looksLikeResult = (text: string): boolean =>
  looksLikeCheck(text) || (!looksLikeAction(text) && RESULT.test(text));
const OF_OUTCOME = /^(?:["“]|no )|\b(?:will|can|cannot|not|has|have|visible|shown|message|error|\p{L}{2,}ed)\b/iu;
/** For an item under a step, where a result is likely, and is often no whole sentence. */
export const readsLikeOutcome = (text: string): boolean =>
  mayBeResult(text) || (OF_OUTCOME.test(text) && !THEN_VERIFIED.test(text));
export function looksLikeAction(text: string): boolean {
  if (/^check (that|if|whether)/i.test(text) || STATEMENT.test(text)) return false;
  const clause = text.replace(LEAD_IN, '');
  return (
    ACTION.test(text) || (clause !== text && ACTION.test(clause) && !STATEMENT.test(clause) && !mayBeResult(clause))
  );
}
const NO_ORDER =
  'for|from|with(?:out|in)?|when(?:ever)?|where|while|once|after|before|until|under|over|above|below|inside|outside|upon|via|per|' +
  'about|through(?:out)?|between|behind|beside|near|like|despite|since|because|(?:al)?though|whether|and|but|then|now|here|there|' +
  'also|just|even|not|all|both|half|such|what|which|why|how|that|again|still|otherwise|show|display|see|get|have|receive|redirect';
const BEFORE_ARTICLE = new RegExp(`^(?!(?:${NO_ORDER}) )[a-z]{3,}(?<!s|ed|ing|ly) (?:the|an?|another|your) `, 'i');
const ACTOR = /^(?:the )?(?:user|admin|player|customer|client|tester)(?: [a-d1-4])? /i;

/** Its verb is not known, but stands before an article as in an order, or follows who is to act. */
export const mayBeOrder = (text: string): boolean =>
  looksLikeAction(text) ||
  (!looksLikeCheck(text) && (BEFORE_ARTICLE.test(text) || looksLikeAction(text.replace(ACTOR, ''))));
export function looksLikeStep(text: string): boolean {
  const clause = text.replace(LEAD_IN, '');
  return (
    ACTION.test(text) ||
    ACTION.test(clause) ||
    looksLikeCheck(text) ||
    looksLikeCheck(clause) ||
    THEN_VERIFIED.test(clause)
  );
}

const HAPPENS =
  /\S (?:(?:is|are|gets?) (?:not |now |still |no longer )?(?:\p{L}{2,}ed|sent|hidden|empty|gone|open|present|set)|opens|closes|loads|disappears|becomes|contains|reads|says|turns|sees|will (?:be|\p{L}+ (?:the|an?)))\b/u;
const OF_TEST_ITSELF =
  /^(?:(?:this|these|the following)(?: \S+){0,2} (?:tests?|cases?|scenarios?|document|file|plan|suite|guide|section|checklist)|the (?:purpose|goal|aim|objective)|verifies|ensures|checks|tests|validates|to (?:verify|ensure|make sure|check|test|validate))\b/i;

/** Whether any sentence, cell or value in a text of any length is worded as a step or a result. */
export function holdsStep(text: string): boolean {
  return text.split(/\n|\s?\|\s?|(?<=[.!?]) /).some((part) => {
    const sentence = part.slice(0, 500).replace(/^[^\p{L}"“]+/u, '');
    if (!sentence.includes(' ') || OF_TEST_ITSELF.test(sentence)) return false;
    const value = sentence.replace(/^[^:"]{1,40}: (?=\S+ )/, '');
    return looksLikeStep(sentence) || HAPPENS.test(sentence) || (value !== sentence && looksLikeStep(value));
  });
}

const BY_HAND_VERB =
  'open|go|navigate|visit|browse|launch|(?:double|right|long)[- ]?(?:click|press|tap)|click|tap|press|hit|type|enter|input|' +
  'fill|select|choose|pick|uncheck|tick|untick|toggle|hover|drag|scroll|swipe|reload|refresh|wait|dismiss|close|submit|save|' +
  'log ?(?:in|out)|sign ?(?:in|out)';
/** With no subject, `Opens a file` says what a program does. */
const ON_SCREEN = new RegExp(
  `^(?:(?:given|when|and|then|now|first|next|finally|i)[,:]? ){0,2}(?:(?:${BY_HAND_VERB})\\b(?! \\{)|(?:the )?user (?:${BY_HAND_VERB})|` +
    '\\p{L}+ (?:the )?["“]|klicke|öffne|wähle|clique|ouvr|saisi|abr[ai]|clicar|acess|preench|digit|selecc?ion|ingres)',
  'iu',
);

/** An action that is done on a screen, where `Add`, `Remove` or `Install` may as well begin a change or a task. */
export const actsOnScreen = (text: string): boolean =>
  looksLikeAction(text) && ON_SCREEN.test(text.replace(LEAD_IN, ''));

/** It can be carried out with no model. */
export const isPlainlyWorded = (text: string): boolean =>
  text.length <= 500 && readWording(text, 'instruction').understood;

/** A check that is asked for, where `should` and `shows` may as well state a feature. */
export const asksForCheck = (text: string): boolean =>
  /^(?:verify|ensure|confirm|assert|validate|observe|expect|make sure|check|test (?:that|if)|then)\b/i.test(
    text.replace(LEAD_IN, ''),
  ) || THEN_VERIFIED.test(text);

/** What a template leaves to be written, such as `{ more test cases }`. */
export const isPlaceholder = (text: string): boolean => text.length < 300 && /^\{[^{}:"]+ [^{}:"]+\}$/.test(text);

const GHERKIN = new RegExp(
  '^(?:(?<given>given|when|angenommen|gegeben sei|wenn|soit|étant donné|quand|lorsque|dad[oa]s?|cuando|quando)|' +
    '(?<then>then|dann|alors|entonces|então)|and|but|und|aber|et|mais|y|pero|e|mas):? (?<rest>.+)',
  'is',
);

/** The kind of Gherkin keyword that begins a step in a document, and the rest of the step. */
export function gherkinOf(text: string): { word: 'given' | 'then' | 'and' | ''; rest: string } {
  const { given, then, rest = '' } = GHERKIN.exec(text)?.groups ?? {};
  return { word: given ? 'given' : then ? 'then' : rest ? 'and' : '', rest };
}

/** Among the texts are a `Given` or a `When`, and a `Then`. */
export const isScenario = (texts: readonly string[]): boolean =>
  ['given', 'then'].every((word) => texts.some((text) => gherkinOf(text).word === word));

const THEN_STATEMENT =
  / (?:is|are|was|were|has|have|should|must|does|fails?|succeeds?|works?|appears?|shows|contains?)\b/;
const BY_HAND =
  /^(?:(?:the )?user |i )?(?:(?:double|right)[- ]?)?(?:(?:click|tap|press|type|fill|select|choose|scroll|wait)|(?:check|enter)(?=s? (?:"|.*\b(?:in|into|\w*box|password|\w*name)\b)))/i;
const MAY_BE_OUTCOME = /^(?:(?:the )?user |(?:i )?(?:view|access|return|check|locate)s? )/i;

/**
 * What a Gherkin `Then` step is. `access is denied` and `upload completes` only begin like actions, and
 * `the user returns to the list` may be either.
 */
export function readingAfterThen(text: string): 'check' | 'action' | 'doubtful' {
  const [clause = ''] = outsideQuotes(text).split(/ (?:and|until|that|which|when|if) /, 1);
  if (!looksLikeAction(text) || THEN_STATEMENT.test(clause) || mayBeResult(clause)) return 'check';
  return MAY_BE_OUTCOME.test(text) && !BY_HAND.test(text) ? 'doubtful' : 'action';
}

const ONLY_TYPES = /^(?:type|enter|input|fill)\b(?!.*\b(?:and|then|press|click|submit|url|http))/is;
const OF_TYPING = /accept|able|allow|field|box|enter|type|input|fill|populat|mask|hidden|valid|enabled|suggest/i;

/** Whether a result can be that of an action. Typing alone changes little but the field and its text. */
export function mayFollow(action: string, result: string | undefined): boolean {
  if (!result || !/\p{L} \p{L}/u.test(result) || !ONLY_TYPES.test(action) || OF_TYPING.test(result)) return true;
  const seen = result.toLowerCase();
  return (action.toLowerCase().match(/[\p{L}\d]{4,}/gu) ?? []).slice(1, 20).some((word) => seen.includes(word));
}
