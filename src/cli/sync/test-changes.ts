import { mkdir, rm } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { Refusal } from '../../domain/common/refusal.js';
import { placeholderOf } from '../../domain/secrets/known-secret.js';
import type { CheckResult } from '../../domain/views/workflow-result.js';
import { isKept, type WorkflowTest } from '../../domain/workflows/workflow-test.js';
import { sidesOf } from '../../workflows/expressions/evaluate.js';
import { readsOf, sourceOf } from '../../workflows/expressions/syntax.js';
import { testText } from '../../workflows/files/read-files.js';
import { equalityCheck } from '../../workflows/planning/write-test.js';
import type { Api } from '../client/api.js';
import { inParts } from '../client/request-parts.js';
import { tell } from '../shell/output.js';
import { type Subject, testFileOf } from '../shell/workflow-project.js';
import { writeWhole } from '../shell/write-whole.js';
import type { SubjectPlan } from './plan-subject.js';

export async function saveText(path: string, text: string): Promise<void> {
  await writeWhole(path, 0o666, (write) => write(Readable.from([text])));
}

export async function saveTest(subject: Subject, id: string, test: WorkflowTest): Promise<void> {
  await mkdir(subject.folder, { recursive: true }).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Refusal('INVALID_INPUT', `${subject.folder} cannot be made (${code}).`);
  });
  await saveText(testFileOf(subject, id), testText(test));
}

export function isAmong(accepted: readonly string[], { name }: Subject, id: string): boolean {
  return accepted.includes(`${name}/${id}`);
}

/** `--accept` takes a test's id or, where that is not enough, `NAME/ID`. Gives the latter. */
export function acceptedAmong(plans: readonly SubjectPlan[], given: readonly string[]): string[] {
  const all = plans.flatMap(({ subject, tests }) =>
    tests.map((one) => ({ ...one, whole: `${subject.name}/${one.id}` })),
  );
  return given.map((name) => {
    const [one, other] = all.filter(({ id, whole }) => name === id || name === whole);
    if (!one) throw new Refusal('NOT_FOUND', `There is no test ${name} to accept a fix for.`);
    if (other) throw new Refusal('INVALID_INPUT', `More than one test is named ${name}. Write it as ${one.whole}.`);
    if (isKept(one.test))
      throw new Refusal('INVALID_INPUT', `${name} is a person's own test, which is never changed. Edit it.`);
    return one.whole;
  });
}

const toWrite = ({ tests }: SubjectPlan): SubjectPlan['tests'] =>
  tests.filter(({ action }) => action === 'create' || action === 'update');

/** Tests copy what their workflow sends, and are there to be committed. */
export async function requireNoSecret(api: Api, planned: SubjectPlan): Promise<void> {
  const lines = new Set(toWrite(planned).flatMap(({ test }) => testText(test).split('\n')));
  for (const part of inParts([...lines])) {
    const name = await api.ask<string | null>('query ($text: String!) { secretIn(text: $text) }', {
      text: part.join('\n'),
    });
    if (name !== null)
      throw new Refusal(
        'INVALID_INPUT',
        `Nothing was written, as the tests of ${planned.subject.file.path} would hold the value of the secret ${name}. Put ${placeholderOf(name)} in its place, there and in any test.`,
      );
  }
}

/** Writes what is new or changed, and removes the tests under review whose removal a person accepts. */
export async function applyPlan(planned: SubjectPlan, accepted: readonly string[]): Promise<SubjectPlan> {
  const { subject, tests, plan } = planned;
  const removed = tests
    .filter(({ id, action }) => action === 'review' && isAmong(accepted, subject, id))
    .map(({ id }) => id);
  for (const { id, test } of toWrite(planned)) await saveTest(subject, id, test);
  for (const file of removed.map((id) => testFileOf(subject, id))) {
    await rm(file);
    tell(`Removed ${file}.`);
  }
  const stays = ({ id }: { id: string }): boolean => !removed.includes(id);
  return { subject, tests: tests.filter(stays), plan: { ...plan, scenarios: plan.scenarios.filter(stays) } };
}

/** For each failed check of the form `value == literal`: the same with what the run saw. */
export function correctedChecks(checks: readonly CheckResult[]): Map<string, string> {
  return new Map(
    checks.flatMap(({ check, holds, left }) => {
      const sides = holds === false && left !== undefined && left !== null ? sidesOf(check) : null;
      return sides?.operator === '==' && readsOf(sides.right).length === 0
        ? [[check, equalityCheck(sourceOf(sides.left), left!)]]
        : [];
    }),
  );
}
