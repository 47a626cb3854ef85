import type { CaseStep } from '../../domain/cases/test-case.js';
import type { Part } from './expectations.js';
import { isBlank, isBlankResult } from './names.js';
import { gherkinOf, isScenario, readingAfterThen } from './wording.js';

/** `isLiteral`: its action is a code block, whose first word is no keyword. */
export type OpenStep = Record<Part, string[]> & { place: string; number?: number; isLiteral?: boolean };

/** How far steps are a scenario of Given, When and Then. */
export interface Scenario {
  /** They begin with a `Given`, and have come to no `Then` yet. */
  awaitsThen: boolean;
  /** They have a `Given` or a `When`, and a `Then`. */
  isWhole: boolean;
  /** Besides, each of them begins with a keyword. */
  isPure: boolean;
}

export function scenarioOf(open: OpenStep[]): Scenario {
  const actions = open.map(({ action }) => action[0] ?? '');
  const isWhole = isScenario(actions);
  const awaitsThen = /^given /i.test(actions[0] ?? '') && !actions.some((text) => gherkinOf(text).word === 'then');
  return { awaitsThen, isWhole, isPure: isWhole && actions.every((text) => gherkinOf(text).word) };
}

export function finished(open: OpenStep[]): CaseStep[] {
  let keyword = '';
  return open.flatMap((step): CaseStep[] => {
    const [action, written, data] = [step.action, step.expected, step.data].map((lines) => {
      const text = lines.join('\n');
      return (lines === step.expected && step.action.length > 0 ? isBlankResult : isBlank)(text) ? null : text;
    });
    const { word, rest } = gherkinOf(step.isLiteral ? '' : (action ?? ''));
    // Gherkin's `Then`, and each `And` after it, must be checked. In other prose it only means "next".
    if (word !== 'and') keyword = word === 'then' && !keyword ? '' : word;
    const expected = written ?? (keyword === 'then' && readingAfterThen(rest) !== 'action' ? rest : null);
    // An expectation with no action is a check that stands alone.
    const text = action ?? expected;
    return text ? [{ action: text, expected: expected ?? null, data: data ?? null, place: step.place }] : [];
  });
}
