import type { CaseStep, TestCase } from '../../domain/cases/test-case.js';
import type { Parameter } from '../../domain/environments/environments.js';
import { passwordsInCase } from '../../sources/cases/passwords.js';
import { type Api, OR_REFUSAL } from './api.js';
import type { WithChoice } from './password-choice.js';
import { inParts } from './request-parts.js';

const SETTLE = `mutation ($input: CasePasswordsSettleInput!) { casePasswordsSettle(input: $input) { ${OR_REFUSAL} } }`;

/** The record keeps rules and parameters too, so they are searched in the shape of a case, which is never stored. */
function asCase(title: string, steps: CaseStep[]): TestCase {
  const conditions = { preconditions: [], postconditions: [], passCriteria: [], failCriteria: [] };
  return { externalId: null, title, description: null, tags: [], steps, ...conditions };
}

export function rulesAsCase(rules: string): TestCase {
  const lines = rules.split('\n').filter((line) => line.trim());
  return asCase(
    'rules.md',
    lines.map((action) => ({ action, expected: null, data: null, place: 'in a rule' })),
  );
}

export function parameterAsCase({ name, value }: Parameter): TestCase {
  const words = name.replace(/[_.-]|(?<=\p{Ll})(?=\p{Lu})/gu, ' ');
  const step = /\s/.test(value) ? { action: `${words} "${value}"`, data: null } : { action: words, data: value };
  return asCase(`--param ${name}`, [{ ...step, expected: null, place: 'as its value' }]);
}

/** Before anything is stored: a file, or an earlier request, may hold the value that a later case shows to be a password. */
export async function settlePasswords(api: Api, cases: readonly TestCase[], withChoice: WithChoice): Promise<void> {
  await withChoice(async (passwords) => {
    if (passwords === 'KEEP') return;
    const suspects = cases.filter((one) => passwordsInCase(one).length > 0);
    for (const part of inParts(suspects.map((one) => ({ ...one, passwords }))))
      await api.ask(SETTLE, { input: { cases: part } });
  });
}
