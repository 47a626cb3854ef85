import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { TestCase } from '../../domain/cases/test-case.js';
import type { InputLimits } from '../../domain/common/input-limits.js';
import { isRefusal, Refusal, type RefusalCode } from '../../domain/common/refusal.js';
import type { LeftOut } from '../../domain/suites/choosing.js';
import { PASSWORD_WARNING } from '../../sources/cases/review.js';
import {
  isTestSource,
  NeedsModel,
  NoTestFound,
  readSource,
  requireSourceSize,
  type SourceContents,
} from '../../sources/read-source.js';
import { isLink, isVideo, requireVideoSize } from '../../sources/video/video-files.js';
import { tell } from './output.js';
import { folderRoleOf } from './project-folders.js';
import { readText } from './read-text.js';
import type { WorkflowCase } from './workflow-cases.js';
import { isWorkflowFile } from './workflow-paths.js';

export interface TestFile {
  readonly path: string;
  readonly cases: readonly TestCase[];
  readonly parseId?: string;
  /** Of a prompt or a link, which have no place on the disk. */
  readonly libraryPath?: string;
  readonly workflow?: WorkflowCase['workflow'];
}

export type ParsedFile = TestFile & SourceContents;

/** Reads what has no structure. */
export interface Parser {
  /** It is to read also a file that has. */
  readonly asProse: boolean;
  /** What may be a test, and cannot be run. */
  readonly leftOut: LeftOut[];
  /** Throws `withoutModel` if there is none. */
  file(path: string, withoutModel: Refusal): Promise<ParsedFile>;
}

/** A model that is missing, down or out of money says nothing against the other tests of a folder. */
const NO_READING: readonly RefusalCode[] = ['NEEDS_MODEL', 'UNAVAILABLE', 'NOT_SET_UP', 'TOO_LARGE'];

export function leaveOut({ leftOut }: Parser, title: string, reason: string): void {
  leftOut.push({ title, reason });
}

/** Marks a folder of reports, which look like tests and are not. */
export const REPORTS_MARK = '.testimony-reports';
const NOT_TESTS = /^(\.|~\$|node_modules$|package(-lock)?\.json$)/;
/** Tests are often kept in these, which cannot be read. */
const OTHER_OFFICE_FILES = /\.(doc|xls|xlsb|odt|ods|rtf)$/i;

function unreadable(path: string): (error: NodeJS.ErrnoException) => never {
  return ({ code }) => {
    throw new Refusal('NOT_FOUND', code === 'ENOENT' ? `${path} does not exist.` : `${path} cannot be read (${code}).`);
  };
}

/** A run's output goes to build logs, and the lines that a warning quotes have not been checked for secrets. */
function withoutQuotation(warning: string): string | null {
  // Saving a case says so once, and knows which passwords are secrets already.
  if (warning === PASSWORD_WARNING) return null;
  return warning.replace(/^"(?:[^"\\]|\\.)*"/, 'This text').replace(/^The case ".*"/, 'This case');
}

/** A warning as a command shows it, with the flag that the console has no use for. */
export const withFlag = (warning: string): string =>
  warning === PASSWORD_WARNING ? warning.replace('a secret', 'a secret (--make-secrets)') : warning;

async function sizeOf(path: string): Promise<number> {
  const file = await stat(path).catch(unreadable(path));
  if (file.isFile()) return file.size;
  throw new Refusal('INVALID_INPUT', `${path} is not a file.`);
}

export async function requireVideoFile(path: string, limits: InputLimits): Promise<void> {
  if (isLink(path) || !isVideo(path)) throw new Refusal('INVALID_INPUT', `${path} is not a video file.`);
  requireVideoSize(path, await sizeOf(path), limits);
}

/** By its structure. */
export async function readTestFile(
  path: string,
  limits: InputLimits,
  shown = withoutQuotation,
): ReturnType<typeof readSource> {
  requireSourceSize(path, await sizeOf(path), limits);
  const read = (bytes: Buffer): Promise<SourceContents> => readSource({ name: path, bytes }, limits);
  const contents = await read(await readFile(path).catch(unreadable(path))).catch(async (error: unknown) => {
    if (!(error instanceof NoTestFound) || folderRoleOf(path) !== 'setup') throw error;
    // In a test, the heading "Setup" starts the preconditions. In a setup's own file it is only the title.
    return read(Buffer.from((await readText(path)).replace(/^#+ .*/m, ' ')));
  });
  for (const { place, message } of contents.warnings) if (shown(message)) tell(`${path}, ${place}: ${shown(message)}`);
  return contents;
}

/** A file or a link that was named: by its structure if that gives steps, and otherwise by a model. */
export async function readTestSource(
  path: string,
  limits: InputLimits,
  parser: Parser,
  shown = withoutQuotation,
): Promise<ParsedFile> {
  if (isLink(path)) return parser.file(path, new NeedsModel('That link', 'a video'));
  if (isVideo(path))
    return requireVideoFile(path, limits).then(() => parser.file(path, new NeedsModel(path, 'a video')));
  try {
    if (!parser.asProse) return { path, ...(await readTestFile(path, limits, shown)) };
    requireSourceSize(path, await sizeOf(path), limits);
  } catch (error) {
    if (error instanceof NeedsModel || error instanceof NoTestFound) return parser.file(path, error);
    throw error;
  }
  return parser.file(path, new NeedsModel(path, 'prose'));
}

async function sourcesIn(folder: string): Promise<string[]> {
  const all = await readdir(folder).catch(unreadable(folder));
  if (all.includes(REPORTS_MARK)) {
    tell(`Passed over: ${folder} is marked as a folder of reports, by its ${REPORTS_MARK}.`);
    return [];
  }
  const names = all.filter((name) => !NOT_TESTS.test(name));
  const paths: string[] = [];
  for (const path of names.sort(new Intl.Collator('en', { numeric: true }).compare).map((name) => join(folder, name))) {
    if ((await stat(path).catch(unreadable(path))).isDirectory()) paths.push(...(await sourcesIn(path)));
    else if ((isTestSource(path) || isVideo(path) || OTHER_OFFICE_FILES.test(path)) && !folderRoleOf(path))
      paths.push(path);
  }
  return paths;
}

/** Reports replace files, and their mark hides every test in the folder and below. `own` may be there already. */
export async function requireReportFolder(folder: string, own: readonly string[], isTaken = false): Promise<void> {
  const names: string[] = await readdir(folder).catch(() => []);
  if (names.length === 0 || names.includes(REPORTS_MARK)) return;
  const isOther = (path: string): boolean => isTestSource(path) && !own.some((one) => resolve(one) === resolve(path));
  if (isTaken || names.some((name) => /\.(md|html)$/i.test(name)) || (await sourcesIn(folder)).some(isOther)) {
    const advice = 'Give the reports a folder of their own with --report-dir.';
    throw new Refusal('INVALID_INPUT', `${folder} holds other documents. ${advice}`);
  }
}

/** A file of the folder that holds no test is passed over, with a word. One that cannot be read stops everything. */
async function readFolder(
  folder: string,
  limits: InputLimits,
  uploadsOf: (file: TestFile) => string[],
  parser: Parser,
): Promise<TestFile[]> {
  const read = new Map<string, TestFile | Error>();
  for (const path of await sourcesIn(folder)) {
    // Folders often hold recordings of earlier runs, and reading one is slow and dear.
    if (isVideo(path)) read.set(path, new Refusal('NO_TEST_FOUND', `${path} is a video. Name it to run it.`));
    else if (OTHER_OFFICE_FILES.test(path))
      read.set(
        path,
        new Refusal('NO_TEST_FOUND', `${path} is not read. If it holds tests, save it as .docx or .xlsx.`),
      );
    else if (isWorkflowFile(path)) read.set(path, { path, cases: [] });
    else
      read.set(
        path,
        await readTestFile(path, limits).then(
          ({ cases }) => ({ path, cases }),
          (error: Error) => error,
        ),
      );
  }
  const uploads = new Set([...read.values()].flatMap((file) => (file instanceof Error ? [] : uploadsOf(file))));
  const files: TestFile[] = [];
  const candidates = [...read].filter(([path]) => !uploads.has(resolve(path)));
  // Before any model is paid.
  for (const [, file] of candidates)
    if (file instanceof Error && !isRefusal(file, 'NEEDS_MODEL') && !isRefusal(file, 'NO_TEST_FOUND')) throw file;
  for (const [path, first] of candidates) {
    const file = first instanceof NeedsModel ? await parser.file(path, first).catch((error: Error) => error) : first;
    if (!(file instanceof Error)) files.push(file);
    else if (file instanceof Refusal && NO_READING.includes(file.code)) leaveOut(parser, path, file.message);
    else if (isRefusal(file, 'NO_TEST_FOUND')) tell(`Passed over: ${file.message}`);
    else throw file;
  }
  if (files.length > 0) return files;
  const unread = parser.leftOut.at(-1);
  throw new Refusal(
    'INVALID_INPUT',
    `${folder} holds no test${unread ? ` that could be read. ${unread.reason}` : '.'}`,
  );
}

/** `uploadsOf` gives the full paths of the files that a test uploads, which are not tests themselves. */
export async function readTestFiles(
  paths: readonly string[],
  limits: InputLimits,
  uploadsOf: (file: TestFile) => string[],
  parser: Parser,
): Promise<TestFile[]> {
  const files: TestFile[] = [];
  for (const path of paths) {
    if (!isLink(path) && (await stat(path).catch(unreadable(path))).isDirectory())
      files.push(...(await readFolder(path, limits, uploadsOf, parser)));
    else if (isWorkflowFile(path)) files.push({ path, cases: [] });
    else if (!folderRoleOf(path)) files.push(await readTestSource(path, limits, parser));
  }
  const distinct = [...new Map(files.map((file) => [resolve(file.path), file])).values()];
  // The tests that a workflow's files stand for are found once all of those are known.
  const ofWorkflows = distinct.map(({ path }) => path).filter(isWorkflowFile);
  if (ofWorkflows.length === 0) return distinct;
  const { workflowCasesIn } = await import('./workflow-cases.js');
  return [
    ...distinct.filter(({ path }) => !ofWorkflows.includes(path)),
    ...(await workflowCasesIn(ofWorkflows, limits)),
  ];
}

/** A test may upload only what is kept in its own folder or below, so running one cannot send off any other file. */
export async function fileBeside(test: string, name: string): Promise<string | null> {
  const folder = await realpath(dirname(test));
  const path = await realpath(resolve(folder, name)).catch(() => null);
  if (!path) return null;
  const fromFolder = relative(folder, path);
  const isHiddenOrOutside = isAbsolute(fromFolder) || fromFolder.split(sep).some((part) => part.startsWith('.'));
  return !isHiddenOrOutside && (await stat(path)).isFile() ? path : null;
}
