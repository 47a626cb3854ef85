import { basename, resolve } from 'node:path';
import type { CaseStep, TestCase } from '../../domain/cases/test-case.js';
import type { InputLimits } from '../../domain/common/input-limits.js';
import { Refusal } from '../../domain/common/refusal.js';
import { caseIdFor } from '../../domain/workflows/workflow-run.js';
import { isKept, type WorkflowTest } from '../../domain/workflows/workflow-test.js';
import { tell } from './output.js';
import { partOf, Project, type Subject, testFileOf } from './workflow-project.js';

const TITLE_LENGTH = 300;

/** A workflow's test as a case of the library, which holds its files and so has a new version when either changes. */
export interface WorkflowCase {
  readonly path: string;
  readonly cases: readonly [TestCase];
  readonly workflow: {
    readonly file: string;
    /** Its `step` nodes that the test may come to. */
    readonly steps: readonly CaseStep[];
  };
}

const stepOf = (action: string): CaseStep => ({ action, expected: null, data: null, place: null });

export function workflowCaseOf(subject: Subject, id: string, test: WorkflowTest): WorkflowCase {
  const { kind, name, file } = subject;
  const path = testFileOf(subject, id);
  const workflow = partOf(subject, id);
  if (!workflow)
    throw new Refusal('INVALID_INPUT', `${path} is for a panel that ${file.path} does not have. Rename or remove it.`);
  const nodes = Object.entries(workflow.nodes).filter(([node]) => isKept(test) || test.mustRun.includes(node));
  const content = {
    externalId: caseIdFor({ kind, name, test: id }),
    title: `${name}/${id}: ${test.scenario}`.slice(0, TITLE_LENGTH).toWellFormed(),
    description: null,
    tags: [kind.toLowerCase(), name],
    steps: [stepOf(`Run ${basename(file.path)} as ${id}.json says`)],
    ...{ preconditions: [], postconditions: [], passCriteria: [], failCriteria: [] },
  };
  const steps = nodes.flatMap(([, node]) => ('step' in node ? stepOf(node.step) : []));
  return { path, cases: [content], workflow: { file: file.path, steps } };
}

/** The existing tests that some files stand for: a test for itself, and a workflow or an app for all of its own. */
export async function workflowCasesIn(paths: readonly string[], limits: InputLimits): Promise<WorkflowCase[]> {
  const subjects = await new Project(limits).subjectsIn(paths);
  const given = new Set(paths.map((path) => resolve(path)));
  const isGiven = ({ file }: Subject): boolean => given.has(resolve(file.path));
  const backing = subjects.filter(isGiven).flatMap((subject) => subject.backing);
  return subjects.flatMap((subject) => {
    const isWhole = isGiven(subject) || (subject.kind === 'WORKFLOW' && backing.includes(subject.name));
    if (isWhole && subject.tests.size === 0)
      tell(`Passed over: ${subject.file.path} has no tests. Write them with "testimony sync".`);
    return [...subject.tests]
      .filter(([id]) => isWhole || given.has(resolve(testFileOf(subject, id))))
      .map(([id, test]) => workflowCaseOf(subject, id, test));
  });
}
