import { spawnSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import type { CaseStep } from '../../domain/cases/test-case.js';
import { Refusal } from '../../domain/common/refusal.js';
import { Config } from '../../features/platform/config.js';
import { oneLine, tell } from '../shell/output.js';
import { readTestFile } from '../shell/test-files.js';
import { type Api, OR_REFUSAL, withApi } from './api.js';
import { CASE, CONTENT, type Content, type ListedCase } from './case-fields.js';
import { caseInputsOf, EVERY_TEST, HERE, readTests, uploadsBeside } from './case-inputs.js';
import { choosingToSave, type PasswordOptions } from './password-choice.js';
import { inParts } from './request-parts.js';
import { settlePasswords } from './settle-passwords.js';
import { SourceParser } from './source-parser.js';

const SAVE = `mutation ($input: CaseSaveAllInput!) {
  caseSaveAll(input: $input) { ... on CaseImport { cases { ${CASE} } } ${OR_REFUSAL} }
}`;
const EDIT = `mutation ($input: CaseEditInput!) { caseEdit(input: $input) { ... on Case { ${CASE} } ${OR_REFUSAL} } }`;
const LATEST = `query ($id: ID!) { case(id: $id) { version markdown ${CONTENT} } }`;

/** Call it while the API is shared. */
export async function addCases(command: Command, paths: readonly string[]): Promise<ListedCase[]> {
  const config = new Config();
  const parser = new SourceParser(command, config);
  const tests = await readTests(paths, EVERY_TEST, config, parser);
  const withChoice = choosingToSave(command.opts());
  const saved: ListedCase[] = [];
  await withApi(command, async (api) => {
    await settlePasswords(
      api,
      tests.map(({ input }) => input),
      withChoice,
    );
    for (const part of inParts(await caseInputsOf(api, tests))) {
      const { cases } = await withChoice((passwords) =>
        api.ask<{ cases: ListedCase[] }>(SAVE, { input: { cases: part.map((input) => ({ ...input, passwords })) } }),
      );
      saved.push(...cases);
    }
  });
  for (const { title, reason } of parser.leftOut) tell(oneLine(`NOT SAVED ${title}: ${reason}`));
  if (parser.leftOut.length > 0) process.exitCode = 1;
  return saved;
}

async function openInEditor(markdown: string): Promise<{ folder: string; file: string }> {
  const editor = process.env.VISUAL || process.env.EDITOR;
  if (!editor) throw new Refusal('NOT_SET_UP', 'Name a file with the new content, or set EDITOR.');
  const folder = await mkdtemp(join(tmpdir(), 'testimony-case-'));
  const file = join(folder, 'case.md');
  await writeFile(file, markdown);
  // Through the shell, as EDITOR often has arguments.
  if (spawnSync(`${editor} "${file}"`, { shell: true, stdio: 'inherit' }).status === 0) return { folder, file };
  await rm(folder, { recursive: true });
  throw new Refusal('INVALID_INPUT', 'The editor did not end well, so nothing was saved.');
}

/** A line of the edited file is no place in the source. A step that stays as it was keeps its own. */
function placed(steps: readonly CaseStep[], earlier: readonly CaseStep[]): CaseStep[] {
  const unclaimed = [...earlier];
  return steps.map((step) => {
    const at = unclaimed.findIndex(({ action }) => action === step.action);
    return { ...step, place: at < 0 ? null : unclaimed.splice(at, 1)[0]!.place };
  });
}

export async function editCase(
  api: Api,
  id: string,
  given: string | undefined,
  options: PasswordOptions,
): Promise<ListedCase> {
  const latest = await api.ask<Content & { version: number; markdown: string }>(LATEST, { id });
  const { folder, file } = given === undefined ? await openInEditor(latest.markdown) : { folder: null, file: given };
  try {
    const [content, ...others] = (await readTestFile(file, new Config().limits)).cases;
    if (others.length > 0) throw new Refusal('INVALID_INPUT', `${file} holds several cases. Leave one in it.`);
    const { steps, background = [] } = content!;
    const input = {
      ...{ ...content, steps: placed(steps, latest.steps), background: placed(background, latest.background) },
      ...{ id, basedOnVersion: latest.version, files: await uploadsBeside(api, given ?? HERE, content!) },
    };
    const saved = await choosingToSave(options)((passwords) =>
      api.ask<ListedCase>(EDIT, { input: { ...input, passwords } }),
    );
    if (folder) await rm(folder, { recursive: true });
    return saved;
  } catch (error) {
    if (folder) tell(`Your edit is kept in ${file}.`);
    throw error;
  }
}
