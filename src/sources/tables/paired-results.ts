import { type Emit, excerpt } from '../cases/block.js';
import { carriesOn, linesOf } from '../cases/lines.js';
import { mayFollow } from '../cases/wording.js';
import { topicsIn } from '../cases/case-words.js';
import { numbered } from './cell-lists.js';

type Entries = Map<number, string>;

const BULLETS = 'If the results all hold at the end, give them bullets.';
const NUMBERS = 'If each belongs to a step, give every step a result of its number.';

/** The entries of a list that is numbered as the steps are. A shorter one that merely counts 1, 2, 3 is about the whole case. */
export function pairedByNumber(entries: Entries | undefined, numbers: number[]): Entries | undefined {
  if (!entries || [...entries.keys()].some((number) => !numbers.includes(number))) return undefined;
  return entries.size === numbers.length || Math.max(...entries.keys()) > entries.size ? entries : undefined;
}

function isAbout(action: string, result: string): boolean {
  const topics = new Set(topicsIn(result));
  return topicsIn(action).some((topic) => topics.has(topic));
}

const isOfFirstStep = (result: string, actions: string[]): boolean =>
  isAbout(actions[0] ?? '', result) && !isAbout(actions.at(-1) ?? '', result);

/** The first step before the last whose result cannot well be its own, or else -1. */
function firstMisfit(actions: string[], results: (string | undefined)[]): number {
  const typed = actions.map((action) => /^(?:type|enter|input|search for) ["“']([^"”']{3,80})["”']/i.exec(action)?.[1]);
  return actions.slice(0, -1).findIndex((action, at) => {
    const result = results[at];
    if (!result) return false;
    if (!mayFollow(action, result)) return true;
    // No screen shows a value before it is typed.
    return typed.some((value, when) => value && when > at && result.includes(value) && typed.indexOf(value) === when);
  });
}

/** The result of each step by its number, unless the results all hold after the last. Any guess gets a warning. */
export function pairedResults(
  steps: readonly { action: string }[],
  numbers: number[],
  text: string,
  place: string,
  emit: Emit,
): Entries | undefined {
  const actions = steps.map(({ action }) => action);
  const warn = (result: string, when: string, advice: string): void =>
    emit({ kind: 'warning', place, message: `${excerpt(result)} is checked after ${when}. ${advice}` });
  const entries = numbered(text);
  if (entries) {
    const paired = pairedByNumber(entries, numbers);
    const at = paired
      ? firstMisfit(
          actions,
          numbers.map((number) => paired.get(number)),
        )
      : -1;
    if (at >= 0) warn(entries.get(numbers[at]!)!, `step ${at + 1}, whose number it has`, BULLETS);
    const [first = ''] = entries.values();
    if (!paired && entries.size > 1 && isOfFirstStep(first, actions)) warn(first, 'the last step', NUMBERS);
    return paired;
  }
  if (actions.length < 2 || !text.includes('\n')) return undefined;
  const lines = linesOf(text, place);
  const isPlain = lines.every(
    (line, at) =>
      (line.marker ?? 'letter') === 'letter' &&
      !line.text.endsWith(':') &&
      !(at > 0 && carriesOn(lines[at - 1]!.text, line)),
  );
  if (!isPlain || lines.length !== actions.length) return undefined;
  const inOrder = new Map(lines.map((line, at) => [numbers[at]!, line.text]));
  if (firstMisfit(actions, [...inOrder.values()]) >= 0) return undefined;
  // Two steps and two results are often chance.
  const first = lines[0]!.text;
  const isPaired = lines.length > 2 || isOfFirstStep(first, actions);
  if (isPaired) warn(first, 'step 1, and so on, since there are as many results as steps', BULLETS);
  else warn(first, 'the last step', NUMBERS);
  return isPaired ? inOrder : undefined;
}
