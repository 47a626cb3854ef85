import { passwordsInCase } from '../../sources/cases/passwords.js';
import { type Api, OR_REFUSAL } from './api.js';
import type { LocalCase } from './case-inputs.js';
import type { WithChoice } from './password-choice.js';
import { inParts } from './request-parts.js';

const SETTLE = `mutation ($input: CasePasswordsSettleInput!) { casePasswordsSettle(input: $input) { ${OR_REFUSAL} } }`;

/** Before anything is stored: a file, or an earlier request, may hold the value that a later case shows to be a password. */
export async function settlePasswords(api: Api, cases: readonly LocalCase[], withChoice: WithChoice): Promise<void> {
  await withChoice(async (passwords) => {
    if (passwords === 'KEEP') return;
    const suspects = cases.filter(({ input }) => passwordsInCase(input).length > 0);
    for (const part of inParts(suspects.map(({ input }) => ({ ...input, passwords }))))
      await api.ask(SETTLE, { input: { cases: part } });
  });
}
