import { hash } from 'node:crypto';
import { type Branch, branchesOf } from '../../domain/workflows/branches.js';
import type { Plan, Unreachable } from '../../domain/workflows/plan-events.js';
import type { Workflow } from '../../domain/workflows/workflow.js';
import { isKept } from '../../domain/workflows/workflow-test.js';
import type { Place } from '../../workflows/files/located-yaml.js';
import { type Helpers, type PlannedTest, planTests } from '../../workflows/planning/planner.js';
import { partOf, type Subject, testFileOf } from '../shell/workflow-project.js';

export interface SubjectPlan {
  readonly subject: Subject;
  readonly tests: readonly PlannedTest[];
  readonly plan: Plan;
}

function placeOf({ nodes }: Workflow, { node, when, next }: Branch): Place {
  const index = branchesOf(node, nodes[node]!).findIndex((branch) => branch.when === when && branch.next === next);
  return ['nodes', node, 'branch', index];
}

/** With no helpers it reads nothing but the files, and in no case does it write any. */
export async function planSubject(
  subject: Subject,
  helpersFor?: (workflow: Workflow) => Helpers,
): Promise<SubjectPlan> {
  const { kind, name, file, parts } = subject;
  const tests: PlannedTest[] = [];
  const unreachable: Unreachable[] = [];
  let branches = 0;
  for (const { name: part, workflow } of parts) {
    const existing = new Map([...subject.tests].filter(([id]) => partOf(subject, id) === workflow));
    const planned = await planTests(workflow, existing, helpersFor?.(workflow), kind === 'APP' ? part : undefined);
    tests.push(...planned.tests);
    branches += planned.branches.length;
    unreachable.push(
      ...planned.unreachable.map(({ branch, reason }) => ({
        ...branch,
        line: file.lineOf(placeOf(workflow, branch)),
        reason,
      })),
      ...planned.stranded.map((node) => ({
        node,
        when: null,
        next: null,
        line: file.lineOf(['nodes', node]),
        reason: 'Nothing leads to it.',
      })),
    );
  }
  for (const [id, test] of [...subject.tests].filter(([id]) => !partOf(subject, id))) {
    const reason = `The app has no panel ${id.split('.')[0]}.`;
    tests.push({
      id,
      action: isKept(test) ? 'keep' : 'review',
      reason,
      path: { nodes: test.mustRun, branches: [] },
      test,
    });
  }
  const scenarios = tests.map(({ id, action, reason, path, test }) => ({
    ...{ id, title: test.scenario, action, reason },
    path: [...path.nodes],
    testFile: testFileOf(subject, id),
  }));
  const coveredBranches = branches - unreachable.filter(({ when }) => when !== null).length;
  const sourceHash = hash('sha256', file.text);
  return {
    subject,
    tests,
    plan: { kind, name, file: file.path, sourceHash, branches, coveredBranches, scenarios, unreachable },
  };
}
