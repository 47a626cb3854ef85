import type { CaseStep, TestCase } from '../../domain/cases/test-case.js';
import { excerpt, type SourceWarning, takenFor } from './block.js';
import { ARROW } from './expectations.js';
import { isNone } from './names.js';
import { passwordsInCase } from './passwords.js';
import { outsideQuotes, splitOutsideQuotes } from './typed-text.js';
import { looksLikeCheck, mayBeResult } from './wording.js';

export const PASSWORD_WARNING =
  'This seems to hold a password. Make it a secret when the case is run or saved, or the record keeps it.';

/** What needs a look in a source's cases, however they were read. A repeated id is taken from its later cases. */
export function reviewCases(found: readonly { testCase: TestCase; place: string }[]): SourceWarning[] {
  const warnings: SourceWarning[] = [];
  const ids = new Set<string>();
  const passwordPlaces = new Set<string>();
  for (const { testCase, place } of found) {
    const { externalId, steps, title } = testCase;
    if (steps.length === 0) warnings.push({ place, message: `The case ${excerpt(title)} has no steps.` });
    warnings.push(...steps.flatMap((step) => resultAfterArrow(step, place)), ...dropNone(testCase, place));
    warnings.push(...steps.flatMap((step) => secondLabelIn(step, place)), ...dropVerdict(testCase, place));
    for (const password of passwordsInCase(testCase, place)) {
      if (!passwordPlaces.has(password.place)) warnings.push({ place: password.place, message: PASSWORD_WARNING });
      passwordPlaces.add(password.place);
    }
    if (externalId === null) continue;
    if (ids.has(externalId)) {
      const message = `An earlier case has the id ${excerpt(externalId)}, so this one is kept without it.`;
      warnings.push({ place, message });
      testCase.externalId = null;
    }
    ids.add(externalId);
  }
  return warnings;
}

/** `None` mostly stands where there is nothing to expect, but it may be what the screen must show. */
function dropNone(testCase: TestCase, casePlace: string): SourceWarning[] {
  const steps = testCase.steps.filter(({ expected }) => isNone(expected ?? ''));
  const places = [
    ...steps.map(({ place }) => place ?? casePlace),
    ...testCase.passCriteria.filter(isNone).map(() => casePlace),
  ];
  for (const step of steps) step.expected = null;
  testCase.passCriteria = testCase.passCriteria.filter((text) => !isNone(text));
  const message = '"None" was taken to mean that nothing is expected. If it is the text to see, put it in quotes.';
  return [...new Set(places)].map((place) => ({ place, message }));
}

/** `expected_result: pass` is mostly the verdict that is hoped for. Where nothing else is checked, it must be text to see. */
function dropVerdict(testCase: TestCase, place: string): SourceWarning[] {
  const { passCriteria, steps } = testCase;
  const last = steps.at(-1);
  const verdict =
    passCriteria.find((text) => /^(?:pass|fail)(?:ed)?$/i.test(text)) ?? /^pass$/i.exec(last?.expected ?? '')?.[0];
  if (!verdict) return [];
  const isChecked = last !== undefined && (last.expected !== null || looksLikeCheck(last.action));
  const isDropped = isChecked && passCriteria.includes('pass') && verdict === 'pass';
  if (isDropped) testCase.passCriteria = passCriteria.filter((text) => text !== verdict);
  const reading = isDropped
    ? "the case's verdict, and is not checked. If it is the text to see, write 'The page shows \"pass\"'"
    : "something to see. If it is the case's verdict, remove it";
  return [{ place, message: `${excerpt(verdict)} was taken for ${reading}.` }];
}

/** An arrow may lead to a result, or to the next entry of a menu. */
function resultAfterArrow({ action, expected, place }: CaseStep, casePlace: string): SourceWarning[] {
  const [, tail, more] = expected || !/[>→]/.test(action) ? [] : splitOutsideQuotes(action, ARROW);
  if (!tail || more || !mayBeResult(tail)) return [];
  return [takenFor('action', { text: tail, place: place ?? casePlace })];
}

/** Between two `Expected:` labels on one line there is mostly an action, which would be checked and not done. */
function secondLabelIn({ expected, place }: CaseStep, casePlace: string): SourceWarning[] {
  if (!expected?.includes('Expected') || !/[.;] Expected(?: results?)?:/i.test(outsideQuotes(expected))) return [];
  const message = `${excerpt(expected)} was all taken for a result. If it holds an action, make that a step of its own.`;
  return [{ place: place ?? casePlace, message }];
}

/** A table's only result, in the row that begins the case, may be that of its first step or of the whole case. */
export function loneResultOf({ steps, passCriteria }: TestCase, place: string): SourceWarning[] {
  const [first, ...later] = steps;
  if (!first?.expected || first.place !== place || later.length === 0 || passCriteria.length > 0) return [];
  if (later.some((step) => step.expected || step.place === place)) return [];
  const advice = "If it is the whole case's result, move it to the last step's row.";
  return [{ place, message: `${excerpt(first.expected)} is checked after step 1, and nothing later. ${advice}` }];
}
