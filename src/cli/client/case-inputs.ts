import { createReadStream } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { draftsOf } from '../../domain/cases/library.js';
import type { TestCase } from '../../domain/cases/test-case.js';
import { Refusal } from '../../domain/common/refusal.js';
import { isChosenBy, noTestChosen, type TagFilter } from '../../domain/suites/choosing.js';
import { readWording } from '../../engines/direct/read-wording.js';
import type { Config } from '../../features/platform/config.js';
import { passwordsInCase } from '../../sources/cases/passwords.js';
import { tell } from '../shell/output.js';
import { folderFilesOf, type FolderRole, folderRoleOf, projectPath } from '../shell/project-folders.js';
import { readText } from '../shell/read-text.js';
import { fileBeside, leaveOut, readTestFiles, readTestSource, type TestFile } from '../shell/test-files.js';
import type { Api } from './api.js';
import type { SourceParser } from './source-parser.js';

/** Stands for a source with no place on the disk, whose uploads are looked for in the current folder. */
export const HERE = './-';

export const EVERY_TEST: TagFilter = { tags: [], skipTags: [] };

export interface LocalCase {
  readonly source: string;
  readonly input: TestCase & { path: string | null; occurrence: number; parseId?: string };
  /** Each file that it uploads: the name in its step, and where it is. */
  readonly files: ReadonlyMap<string, string>;
}

/** A case, with what its folders put around it. */
export interface LocalTest extends LocalCase {
  readonly setups: readonly LocalCase[];
  readonly teardowns: readonly LocalCase[];
  readonly rules: string;
  readonly needsDevice: boolean;
}

/** The files that steps upload. Of a step that is left to a model, any quoted file name may be one. */
function uploadsIn({ background = [], preconditions, steps }: TestCase): { name: string; certain: boolean }[] {
  return [...preconditions, ...[...background, ...steps].map(({ action }) => action)].flatMap((text) => {
    if (!/upload|attach|import/i.test(text)) return [];
    const reading = readWording(text, 'instruction');
    const names = reading.understood
      ? reading.operations.flatMap((operation) =>
          'action' in operation && operation.action.kind === 'upload' ? [operation.action.file] : [],
        )
      : (text.match(/(?<=["“'`])[^"“”'`]+\.\w+(?=["”'`])/g) ?? []);
    return names.map((name) => ({ name, certain: reading.understood }));
  });
}

/** `missing` hears of a file that a step certainly uploads, and that is not there. */
async function filesOf(
  beside: string,
  content: TestCase,
  missing: (name: string) => void,
): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const { name, certain } of uploadsIn(content)) {
    const path = await fileBeside(beside, name);
    if (path) files.set(name, path);
    else if (certain) missing(name);
  }
  return files;
}

async function casesIn(
  file: TestFile,
  filter: TagFilter,
  { dataDir }: Config,
  parser: SourceParser,
): Promise<LocalCase[]> {
  const { path: source, cases, parseId, libraryPath, workflow } = file;
  const missing = (name: string): void => {
    const message = `${source} uploads "${name}", which is not a file in its folder or below. Put it there.`;
    // What a model wrote has to get into the library before anyone can correct it.
    if (!parseId) throw new Refusal('NOT_FOUND', message);
    tell(message);
  };
  const found: LocalCase[] = [];
  for (const { content, path, occurrence } of draftsOf(cases, libraryPath ?? projectPath(source, dataDir))) {
    if (!isChosenBy(filter, content.tags)) continue;
    if (content.steps.length === 0) {
      leaveOut(parser, content.title, `${source} has no steps for this case. Give it some, or remove it.`);
      continue;
    }
    const files = workflow
      ? new Map([
          ...[workflow.file, source].map((own) => [basename(own), own] as const),
          ...(await filesOf(workflow.file, { ...content, steps: [...workflow.steps] }, missing)),
        ])
      : await filesOf(libraryPath ? HERE : source, content, missing);
    found.push({ source, input: { ...content, path, occurrence, parseId }, files });
  }
  return found;
}

/** Reads everything before anything is run or stored, so that a bad file costs nothing. */
export async function readTests(
  paths: readonly string[],
  filter: TagFilter,
  config: Config,
  parser: SourceParser,
): Promise<LocalTest[]> {
  const { givenPrompt } = parser;
  if (paths.length === 0 && givenPrompt === undefined)
    throw new Refusal('INVALID_INPUT', 'Name a file, a folder or a link, or give --prompt.');
  const uploadsOf = ({ path, cases }: TestFile): string[] =>
    cases.flatMap(uploadsIn).map(({ name }) => resolve(dirname(path), name));
  const files = await readTestFiles(paths, config.limits, uploadsOf, parser);
  if (givenPrompt !== undefined) files.push(await parser.prompt(givenPrompt));
  return localTestsOf(files, paths, filter, config, parser);
}

/** A workflow is stored as the file that it is, so only its author can take a password out of it. */
function pointOutPasswords(files: readonly TestFile[]): void {
  const suspects = files.flatMap(({ workflow, cases }) =>
    workflow && passwordsInCase({ ...cases[0]!, steps: [...workflow.steps] }).length > 0 ? workflow.file : [],
  );
  for (const file of new Set(suspects))
    tell(`A step of ${file} seems to hold a password, which the record keeps. Put {{secret:NAME}} in its place.`);
}

/** `paths` are where the files were looked for, and so how far out the files of their folders are. */
export async function localTestsOf(
  files: readonly TestFile[],
  paths: readonly string[],
  filter: TagFilter,
  config: Config,
  parser: SourceParser,
): Promise<LocalTest[]> {
  pointOutPasswords(files);
  const folderCases = new Map<string, LocalCase[]>();
  const tests: LocalTest[] = [];
  for (const file of files) {
    const needsDevice = file.workflow?.steps.length !== 0;
    const all = file.libraryPath ? [] : await folderFilesOf(file.path, ['.', ...paths]);
    const around = all.filter((path) => needsDevice || folderRoleOf(path) === 'rules');
    const being = (role: FolderRole): string[] => around.filter((path) => folderRoleOf(path) === role);
    for (const path of [...being('setup'), ...being('teardown')].filter((known) => !folderCases.has(known))) {
      folderCases.set(
        path,
        await casesIn(await readTestSource(path, config.limits, parser), EVERY_TEST, config, parser),
      );
    }
    const setups = being('setup').flatMap((path) => folderCases.get(path)!);
    const teardowns = being('teardown')
      .reverse()
      .flatMap((path) => folderCases.get(path)!);
    const rules = (await Promise.all(being('rules').map(readText))).map((text) => text.trim()).join('\n\n');
    tests.push(
      ...(await casesIn(file, filter, config, parser)).map((local) => ({
        ...local,
        setups,
        teardowns,
        rules,
        needsDevice,
      })),
    );
  }
  if (tests.length > 0) return tests;
  if (parser.leftOut[0]) throw new Refusal('INVALID_INPUT', `No test can be run. ${parser.leftOut[0].reason}`);
  if (filter.tags.length + filter.skipTags.length > 0) throw noTestChosen(filter);
  throw new Refusal('INVALID_INPUT', 'No test is there: setup, teardown and rules files only go with tests.');
}

/** Uploads the cases' files, each once, and gives a `CaseInput` for each. */
export async function caseInputsOf(api: Api, cases: readonly LocalCase[]): Promise<LocalCase['input'][]> {
  const blobs = new Map<string, string>();
  for (const path of cases.flatMap(({ files }) => [...files.values()]))
    if (!blobs.has(path)) blobs.set(path, await api.transport.upload(createReadStream(path)));
  return cases.map(({ input, files }) => ({
    ...input,
    files: [...files].map(([name, path]) => ({ name, blob: blobs.get(path) })),
  }));
}

/** The `files` of an edited case, if all that it uploads lie beside `beside`. Otherwise it keeps those that it has. */
export async function uploadsBeside(api: Api, beside: string, content: TestCase): Promise<object[] | undefined> {
  let isWhole = true;
  const files = await filesOf(beside, content, () => (isWhole = false));
  if (!isWhole || files.size === 0) return undefined;
  const upload = async ([name, path]: [string, string]): Promise<object> => ({
    name,
    blob: await api.transport.upload(createReadStream(path)),
  });
  return Promise.all([...files].map(upload));
}

export interface TestInput {
  readonly case: object;
  readonly setups: readonly object[];
  readonly teardowns: readonly object[];
  readonly rules: string;
}

export function casesOfTests(tests: readonly LocalTest[]): LocalCase[] {
  return [...new Set(tests.flatMap((test) => [test, ...test.setups, ...test.teardowns]))];
}

/** Gives a `SuiteTestInput` for each test. */
export async function testInputsOf(api: Api, tests: readonly LocalTest[]): Promise<TestInput[]> {
  const cases = casesOfTests(tests);
  const inputs = new Map((await caseInputsOf(api, cases)).map((input, at) => [cases[at], input]));
  const inputOf = (local: LocalCase): object => inputs.get(local)!;
  return tests.map((test) => ({
    case: inputOf(test),
    setups: test.setups.map(inputOf),
    teardowns: test.teardowns.map(inputOf),
    rules: test.rules,
  }));
}
