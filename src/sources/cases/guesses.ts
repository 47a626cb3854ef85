import { basename } from 'node:path';
import { excerpt, type SourceWarning } from './block.js';
import { type Draft, namesCase } from './draft.js';
import { PROMPT_NAME } from './refusals.js';
import { actsOnScreen, asksForCheck, looksLikeAction } from './wording.js';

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

/** Headings of lists that nobody is to carry out as a test, in any document. */
const NAMES_NO_TEST = new RegExp(
  '^[^\\p{L}]*(?:appendix[^:]{0,4}: )?(?:' +
    '(?:required|planned|future|proposed|possible|remaining|(?:non-?)?functional) ' +
    '(?:evidence|enhancements?|improvements?|features|work|changes|requirements|artifacts)|' +
    'evidence (?:required|to \\p{L}+)|deliverables|out of scope|contributing|best practices)\\W*$',
  'iu',
);

/** A README's instructions are not a test, unless it says that they are. */
export const isReadme = (name: string): boolean => /^readme\./i.test(basename(name));

/** The names that a draft stands under, from the file's to its own. */
function namesOf(draft: Draft, file: string): string[] {
  const own = (draft.part('title')[0] ?? draft.heading).slice(0, 99);
  return [...(draft.parent ? namesOf(draft.parent, file) : [basename(file).replace(/\.\w+$|[-_]/g, ' ')]), own];
}

const lastAmong = (names: string[], kind: RegExp): number => names.findLastIndex((name) => kind.test(name));

/** A guess is in doubt unless its words show a test: things done on a screen, or checks in a document of tests. */
export function standingOf(draft: Draft, file: string, isAmidOtherText: boolean): Standing {
  const isNamed = draft.isNamed || namesCase(draft.titleLine?.text ?? '');
  if (file === PROMPT_NAME || draft.declared || draft.labelled || isNamed || draft.steps.isScenario) return 'evident';
  const names = namesOf(draft, file);
  const [lastOfTests, lastOfGuide] = [lastAmong(names, NAMES_TESTS), lastAmong(names, NAMES_GUIDE)];
  // A file of tests may well be named for what they test, such as a history.
  const firstOfTests = names.findIndex((name) => NAMES_TESTS.test(name));
  const isRecord = names.slice(0, firstOfTests < 0 ? undefined : firstOfTests).some((name) => NAMES_RECORD.test(name));
  const isOfTests = lastOfTests >= 0 && !isRecord;
  if (!draft.isGuess && !isAmidOtherText && !isRecord) return 'evident';
  if (!draft.statesOutcome && NAMES_NO_TEST.test(draft.heading.slice(0, 99))) return 'noTest';
  const steps = draft.steps.steps().map(({ action, expected }) => {
    const lines = action.split('\n', 20).map((line) => line.slice(0, 500));
    const isOrder = lines.some(looksLikeAction);
    const isCheck = lines.some(asksForCheck) || (expected !== null && (isOrder || asksForCheck(expected)));
    return { isOrder, isCheck, isOnScreen: isOrder && lines.some(actsOnScreen) };
  });
  const most = (holds: (step: (typeof steps)[number]) => boolean): boolean =>
    steps.filter(holds).length * 2 >= steps.length;
  const [acts, checks] = [steps.some(({ isOnScreen }) => isOnScreen), steps.some(({ isCheck }) => isCheck)];
  const beginsOnScreen = steps[0]?.isOnScreen === true && draft.guessed[0]?.marker !== 'bullet';
  const areSteps = most(({ isOrder, isCheck }) => isOrder || isCheck);

  if (!draft.isGuess) return isOfTests || acts ? 'evident' : 'doubtful';
  if (isRecord || lastOfGuide > lastOfTests) return isOfTests || (acts && checks && areSteps) ? 'doubtful' : 'noTest';
  const isEvident =
    acts && (most(({ isOnScreen, isCheck }) => isOnScreen || isCheck) || (areSteps && (checks || beginsOnScreen)));
  if (isOfTests) return isEvident || (areSteps && (acts || checks)) ? 'evident' : 'doubtful';
  if (isEvident) return isAmidOtherText ? 'doubtful' : 'evident';
  const mayBeTest = acts || areSteps || draft.guessed.some(({ marker }) => marker === 'number');
  return mayBeTest && !isAmidOtherText ? 'doubtful' : 'noTest';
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
