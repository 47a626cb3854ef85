import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { InputLimits } from '../../domain/common/input-limits.js';
import { Refusal } from '../../domain/common/refusal.js';
import type { Workflow } from '../../domain/workflows/workflow.js';
import type { WorkflowTest } from '../../domain/workflows/workflow-test.js';
import { LocatedYaml } from '../../workflows/files/located-yaml.js';
import { type Panel, readApp, readTest, readWorkflow } from '../../workflows/files/read-files.js';
import { upFrom } from './project-folders.js';
import { ownerOfTest, type SourceKind, sourceKindOf, TEST_FOLDERS } from './workflow-paths.js';

const NOT_SEARCHED = /^(\.|node_modules$|test-reports$)/;
const ROOT_MARKS = ['.git', 'package.json'];

/** A workflow or an app, with the tests that it has. */
export interface Subject {
  readonly kind: SourceKind;
  readonly name: string;
  readonly file: LocatedYaml;
  /** The project's folder, and that of the tests within it. */
  readonly root: string;
  readonly folder: string;
  /** An app has a part for each panel. A workflow is its own only part. */
  readonly parts: readonly Panel[];
  readonly tests: ReadonlyMap<string, WorkflowTest>;
  /** The names of an app's backing workflows. */
  readonly backing: readonly string[];
}

export function shown(path: string): string {
  return relative('.', path) || '.';
}

export function testFileOf({ folder }: Subject, id: string): string {
  return shown(join(folder, `${id}.json`));
}

/** A panel's own test is `PANEL.json`, and a person's further ones are `PANEL.ANYTHING.json`. */
export function partOf({ kind, parts }: Subject, id: string): Workflow | undefined {
  return parts.find(({ name }) => kind === 'WORKFLOW' || name === id.split('.')[0])?.workflow;
}

async function sourcesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const found = entries
    .filter(({ name }) => !NOT_SEARCHED.test(name))
    .map(async (entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? sourcesUnder(path) : sourceKindOf(path) ? [path] : [];
    });
  return (await Promise.all(found)).flat().sort();
}

/** Where its tests already are; else the nearest repository, package or working folder around the file. */
function rootOf(path: string, tests: string): string {
  const folders = upFrom(dirname(resolve(path)));
  const isRoot = (folder: string): boolean => ROOT_MARKS.some((mark) => existsSync(join(folder, mark)));
  const within = folders.slice(0, folders.findIndex(isRoot) + 1 || undefined);
  return (
    within.find((folder) => existsSync(join(folder, tests))) ??
    folders.find((folder) => isRoot(folder) || folder === resolve('.')) ??
    folders[0]!
  );
}

/** Reads the workflows and apps of a project, each once. */
export class Project {
  private readonly read = new Map<string, Subject>();
  private readonly listed = new Map<string, Promise<string[]>>();

  constructor(private readonly limits: InputLimits) {}

  /** Those that a path names or holds, with an app's workflows before it. */
  async subjectsIn(paths: readonly string[]): Promise<Subject[]> {
    for (const path of paths) {
      const found = await stat(path).catch(() => null);
      if (!found) throw new Refusal('NOT_FOUND', `${path} does not exist.`);
      const owner = ownerOfTest(found.isDirectory() ? join(path, 'any.json') : path);
      const sources = owner
        ? [await this.find(owner.root, owner.kind, owner.name, path)]
        : found.isDirectory()
          ? await sourcesUnder(path)
          : [path];
      if (!sourceKindOf(sources[0] ?? '')) {
        const what = found.isDirectory() ? 'holds no' : 'is not named as a';
        throw new Refusal('NOT_FOUND', `${path} ${what} NAME.workflow.yaml or NAME.app.yaml.`);
      }
      for (const source of sources) await this.subjectAt(source);
    }
    const subjects = [...this.read.values()];
    const twin = subjects.find((one, at) =>
      subjects.slice(0, at).some(({ folder }) => folder.toLowerCase() === one.folder.toLowerCase()),
    );
    twin?.file.refuse([
      { place: ['name'], message: `Another file is also named ${twin.name}, and they would share their tests.` },
    ]);
    return subjects.sort((a, b) => Number(a.kind === 'APP') - Number(b.kind === 'APP'));
  }

  private async open(path: string): Promise<LocatedYaml> {
    const unreadable = ({ code }: NodeJS.ErrnoException): never => {
      throw new Refusal('NOT_FOUND', `${shown(path)} cannot be read (${code}).`);
    };
    const { documentBytes } = this.limits;
    if ((await stat(path).catch(unreadable)).size > documentBytes)
      throw new Refusal('TOO_LARGE', `${shown(path)} is larger than the limit of ${documentBytes} bytes.`);
    return LocatedYaml.of(shown(path), await readFile(path).catch(unreadable));
  }

  private async locate(root: string, kind: SourceKind, name: string): Promise<string | undefined> {
    if (!this.listed.has(root)) this.listed.set(root, sourcesUnder(root));
    const isNamedSo = (path: string): number => Number(basename(path).startsWith(`${name}.`));
    const sources = (await this.listed.get(root)!).filter((path) => sourceKindOf(path) === kind);
    for (const path of sources.sort((a, b) => isNamedSo(b) - isNamedSo(a))) {
      if (((await this.open(path)).content as { name?: unknown } | null)?.name === name) return path;
    }
    return undefined;
  }

  private async find(root: string, kind: SourceKind, name: string, test: string): Promise<string> {
    const path = await this.locate(root, kind, name);
    if (path) return path;
    throw new Refusal(
      'NOT_FOUND',
      `${test} is for the ${kind.toLowerCase()} ${name}, and the project has none of that name.`,
    );
  }

  private async backingOf(file: LocatedYaml, root: string, { name, backing }: Panel): Promise<string[]> {
    if (backing === null) return [];
    const path =
      sourceKindOf(backing) === 'WORKFLOW'
        ? resolve(dirname(file.path), backing)
        : await this.locate(root, 'WORKFLOW', backing);
    if (!path || !existsSync(path))
      file.refuse([{ place: ['panels', name, 'workflow'], message: `The project has no workflow ${backing}.` }]);
    return [(await this.subjectAt(path!)).name];
  }

  private async subjectAt(path: string): Promise<Subject> {
    const known = this.read.get(resolve(path));
    if (known) return known;
    const kind = sourceKindOf(path)!;
    const file = await this.open(path);
    const workflow = kind === 'WORKFLOW' ? readWorkflow(file) : null;
    const { name, panels: parts } = workflow
      ? { name: workflow.name, panels: [{ name: 'main', backing: null, workflow }] }
      : readApp(file);
    const within = join('test', TEST_FOLDERS[kind], name);
    const root = rootOf(path, within);
    const folder = join(root, within);
    const tests = new Map<string, WorkflowTest>();
    const names = existsSync(folder) ? await readdir(folder) : [];
    for (const test of names.filter((one) => /^[^.].*\.json$/.test(one)).sort())
      tests.set(basename(test, '.json'), readTest(await this.open(join(folder, test))));
    const backing: string[] = [];
    for (const panel of parts) backing.push(...(await this.backingOf(file, root, panel)));
    const subject = { kind, name, file, root, folder, parts, tests, backing: [...new Set(backing)] };
    this.read.set(resolve(path), subject);
    return subject;
  }
}
