import { planned, type PlannedStep } from '../runs/plan.js';
import { branchesOf, describeBranch, nodesInOrder } from '../workflows/branches.js';
import { expressionsOf, methodOf, rewriteTemplates } from '../workflows/templates.js';
import { CRITERIA, type Script, stepIdOfNode } from '../workflows/workflow-run.js';
import type { Workflow, WorkflowNode } from '../workflows/workflow.js';

/** The name under which a step's wording finds the value of the template at `index`. Values are never parsed as wording. */
export function slotOf(expression: string, index: number): string {
  return /^[A-Za-z_][\w.]*$/.test(expression) ? expression : `expression ${index + 1}`;
}

function wordingOf(workflow: Workflow, name: string, node: WorkflowNode): Pick<PlannedStep, 'action' | 'expected'> {
  const only = (action: string): Pick<PlannedStep, 'action' | 'expected'> => ({ action, expected: null });
  if ('http' in node) return only(`${methodOf(node).toUpperCase()} ${node.http[methodOf(node)]}`);
  if ('human' in node) return only(`Ask a person: ${node.human}`);
  if ('llm' in node) return only(`Ask a model: ${node.llm}`);
  if ('wait' in node) return only(`Wait ${node.wait}`);
  if ('loop' in node)
    return only(`Go back to ${node.loop}, at most ${node.max} times${node.while ? `, while ${node.while}` : ''}`);
  if ('branch' in node)
    return only(
      branchesOf(name, node)
        .map((branch) => describeBranch(branch).slice(name.length + 2))
        .join('; '),
    );
  const own = expressionsOf(workflow, node);
  const withSlots = (text: string): string =>
    rewriteTemplates(text, (one) => `{{${own.includes(one) ? slotOf(one, own.indexOf(one)) : one}}}`);
  return { action: withSlots(node.step), expected: node.expect ? withSlots(node.expect) : null };
}

/** A step for each node, of which a run visits some, then the test's criteria: exact ones first. */
export function planScript({ workflow, test }: Script): PlannedStep[] {
  const names = nodesInOrder(workflow);
  const wordings = names.map((name) => ({ ...wordingOf(workflow, name, workflow.nodes[name]!), data: null }));
  const { mustRun, mustNotRun, branches = [], checks, rubric } = test;
  const path = [
    mustRun.length > 0 && `These nodes run: ${mustRun.join(', ')}.`,
    mustNotRun.length > 0 && `These do not: ${mustNotRun.join(', ')}.`,
    branches.length > 0 && "The run takes the test's branches, in order.",
  ];
  const criteria = [
    [CRITERIA.path, path.filter(Boolean).join(' ')],
    [CRITERIA.checks, checks.join('\n')],
    [CRITERIA.rubric, rubric.join('\n')],
  ].filter(([, text]) => text) as [string, string][];
  const texts = criteria.map(([, text]) => text);
  return [
    ...planned('TEST', 'STEP', wordings).map((step, at) => ({
      ...step,
      id: stepIdOfNode(names[at]!),
      node: names[at]!,
    })),
    ...planned('TEST', 'PASS_CRITERION', texts).map((step, at) => ({ ...step, id: criteria[at]![0] })),
  ];
}
