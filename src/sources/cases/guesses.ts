import { basename } from 'node:path';
import { excerpt, type SourceWarning } from './block.js';
import { namesCase } from './case-names.js';
import type { Draft } from './draft.js';
import { PROMPT_NAME } from './refusals.js';
import {
  actsOnScreen,
  asksForCheck,
  isPlainlyWorded,
  looksLikeAction,
  looksLikeCheck,
  looksLikeResult,
  mayBeOrder,
} from './wording.js';

/** How sure it is that a list with no label is a test. */
export type Standing = 'evident' | 'doubtful' | 'noTest';

/** In lines. */
const SHORT_DOCUMENT = 20;

const NAMES_TESTS =
  /(?<!\p{L})(?:test(?:s|es?|ing|plan|cases?)?|qa|uat|scenarios?|smoke|sanity|regression|acceptance|pruebas?)(?!\p{L})/iu;

/** Documents whose lists are worded as orders and are no tests, even in a chapter on testing. */
const NAMES_RECORD =
  /^\P{L}*(?:(?:readme|change ?log|release notes|agenda|minutes|roadmap|what.s new)(?!\p{L})|(?:changes|history|news)\W*$)|(?:meeting|agenda)\W*$|^\W*(?:v|version )\d+\.\d+\.\d+/iu;

/** Documents and chapters that tell how to use or make something. */
const NAMES_GUIDE =
  /^\P{L}*(?:(?:contribut(?:ing|e)|code of conduct|install(?:ation|ing)|getting started|quick ?start|how to|tutorial|faq)(?!\p{L})|(?:install|usage|(?:key |main )?features|to ?dos?|tasks|action items|next steps|tips)\W*$)|(?:guide(?:lines)?|policy)\W*$/iu;

/** Its list may only help with the tests beside it. */
const NAMES_AID =
  /^\P{L}*(?:install|debug|note)\b|(?:set-?up|preparations?|pre-?flight|clean-? ?up|requirements|conventions)\W*$/iu;

/** What is done to get a program running, and seldom to test it. */
const OF_TOOLS =
  /\b(?:terminal|command[- ](?:line|prompt)|docker|git (?:clone|pull|checkout)|(?:npm|yarn|pnpm|pip3?|mvn|gradle) \w|clone .{0,30}\brepo|install .{0,20}\bdependencies|(?:start|run) .{0,20}\b(?:server|backend))|\B\.env\b/i;

/** Headings of lists that nobody is to carry out as a test, in any document. */
const NAMES_NO_TEST = new RegExp(
  '^[^\\p{L}]*(?:appendix[^:]{0,4}: )?(?:' +
    '(?:required|planned|future|proposed|possible|remaining|(?:non-?)?functional) ' +
    '(?:evidence|enhancements?|improvements?|features|work|changes|requirements|artifacts)|' +
    'evidence (?:required|to \\p{L}+)|deliverables|recommendations|debugging tips|out of scope|contributing|best practices)\\W*$',
  'iu',
);

/** A README's instructions are not a test, unless it says that they are. */
export const isReadme = (name: string): boolean => /^readme\./i.test(basename(name));

/** The names that a draft stands under, from the file's to its own. */
function namesOf(draft: Draft, file: string): string[] {
  const own = (draft.part('title')[0] ?? draft.heading).slice(0, 99);
  return [...(draft.parent ? namesOf(draft.parent, file) : [basename(file).replace(/\.\w+$|[-_]/g, ' ')]), own];
}

/** What the names above a list say that it is. A file of tests may well be named for what they test, such as a history. */
function settingOf(draft: Draft, file: string): { isOfTests: boolean; isOfOther: boolean } {
  const names = namesOf(draft, file);
  const ofTests = names.map((name) => NAMES_TESTS.test(name));
  const above = ofTests.includes(true) ? names.slice(0, ofTests.indexOf(true)) : names;
  if (above.some((name) => NAMES_RECORD.test(name))) return { isOfTests: false, isOfOther: true };
  const isOfOther = names.findLastIndex((name) => NAMES_GUIDE.test(name)) > ofTests.lastIndexOf(true);
  return { isOfTests: ofTests.includes(true), isOfOther };
}

/** What a list's words show: whether it acts on a screen, checks, is mostly steps, and is plainly a test. */
function signsIn(
  { steps, guessed }: Draft,
  isOfTests: boolean,
): Record<'acts' | 'checks' | 'areSteps' | 'isPlain', boolean> {
  const items = steps.steps().map(({ action, expected }) => {
    const lines = action.split('\n', 20).map((line) => line.slice(0, 500));
    const isOrder = lines.some(mayBeOrder);
    const isCheck =
      lines.some(asksForCheck) ||
      (isOfTests && lines.some(looksLikeCheck)) ||
      (expected !== null && (isOrder || asksForCheck(expected)));
    const isOnScreen = (isOrder && lines.some(actsOnScreen)) || (/["“]/.test(action) && isPlainlyWorded(action));
    return { isOrder, isCheck, isOnScreen };
  });
  const most = (holds: (item: (typeof items)[number]) => boolean): boolean =>
    items.filter(holds).length * 2 >= items.length;
  const [acts, checks] = [items.some(({ isOnScreen }) => isOnScreen), items.some(({ isCheck }) => isCheck)];
  const areSteps = most(({ isOrder, isCheck }) => isOrder || isCheck);
  const beginsOnScreen = items[0]?.isOnScreen === true && guessed[0]?.marker !== 'bullet';
  const isPlain =
    acts && (most(({ isOnScreen, isCheck }) => isOnScreen || isCheck) || (areSteps && (checks || beginsOnScreen)));
  return { acts, checks, areSteps, isPlain };
}

/** Its name, or else its tools or the name above it, are those of a setup. */
function mayOnlyPrepare({ heading, parent, guessed }: Draft, checks: boolean): boolean {
  const isAid = (name = ''): boolean => NAMES_AID.test(name.slice(0, 99));
  const usesTools = (): boolean => guessed.some(({ text }) => OF_TOOLS.test(text.slice(0, 500)));
  return isAid(heading) || (!checks && (isAid(parent?.heading) || usesTools()));
}

/** A guess is in doubt unless its words show a test: things done on a screen, or checks in a document of tests. */
export function standingOf(draft: Draft, file: string, isAmidOtherText: boolean): Standing {
  const isNamed = draft.isNamed || namesCase(draft.titleLine?.text ?? '');
  if (draft.declared || isNamed || draft.steps.scenario.isWhole) return 'evident';
  if (file === PROMPT_NAME || /^(?:setup|teardown)\./i.test(basename(file))) return 'evident';
  if (draft.labelled) return /set-?up/i.test(draft.stepsName) && !draft.checksSomething ? 'doubtful' : 'evident';
  const { isOfTests, isOfOther } = settingOf(draft, file);
  if (!draft.isGuess && !isAmidOtherText && !isOfOther) return 'evident';
  const heading = draft.heading.slice(0, 99);
  if (!draft.statesOutcome && NAMES_NO_TEST.test(heading)) return 'noTest';
  const { acts, checks, areSteps, isPlain } = signsIn(draft, isOfTests);
  if (!draft.isGuess) return isOfTests || acts ? 'evident' : 'doubtful';

  const isList = draft.guessed.some(({ marker }) => marker);
  // Sentences above cases introduce them.
  if (!isList && !isPlain && draft.children.some(({ hasSteps }) => hasSteps)) return 'noTest';
  const hasOddParagraph =
    !isList &&
    draft.guessed.some(
      ({ after, text }, at) => at > 0 && after === 'gap' && !mayBeOrder(text) && !looksLikeResult(text),
    );
  if (isOfOther) return isOfTests || (acts && checks && areSteps) ? 'doubtful' : 'noTest';
  if (isPlain || (isOfTests && isList && areSteps && (acts || checks)))
    return (isAmidOtherText && !isOfTests) || hasOddParagraph || mayOnlyPrepare(draft, checks) ? 'doubtful' : 'evident';
  const mayBeTest = acts || areSteps || draft.guessed.some(({ marker }) => marker === 'number');
  return isOfTests || (mayBeTest && !isAmidOtherText) ? 'doubtful' : 'noTest';
}

/** A document of tests is mostly tests. In a manual, the lists that read like steps are a few lines among many. */
export function isMostlyOtherText(root: Draft, lines: number): boolean {
  const stepLines = (draft: Draft): number =>
    draft.children.reduce(
      (sum, child) => sum + stepLines(child),
      !draft.hasSteps ? 0 : draft.labelled ? Infinity : draft.guessed.filter(({ text }) => actsOrChecks(text)).length,
    );
  return lines > SHORT_DOCUMENT && stepLines(root) * 8 < lines;
}

const actsOrChecks = (text: string): boolean => looksLikeAction(text) || asksForCheck(text);

export function takenForCase(title: string, place: string, isAlone: boolean): SourceWarning {
  const doubt = isAlone ? ', and the file may hold no test' : '';
  const advice = 'If it is one, put a "Steps" label above its list.';
  return { place, message: `${excerpt(title)} was taken for a case by its wording alone${doubt}. ${advice}` };
}
