import { type Branch, conditionsOf } from '../../domain/workflows/branches.js';
import { scopeOf } from '../../domain/workflows/scope.js';
import { entryFor, type WorkflowTest } from '../../domain/workflows/workflow-test.js';
import type { Json, WorkflowNode } from '../../domain/workflows/workflow.js';
import { valueOf } from '../expressions/evaluate.js';
import type { Graph } from '../solving/graph.js';
import type { Path } from '../solving/path-search.js';

/** The path that a test's own values lead along, by evaluating the conditions as written. It stops at one that errs. */
export function pathTakenBy(
  graph: Graph,
  { input, data, replies }: Pick<WorkflowTest, 'input' | 'data' | 'replies'>,
): Path {
  const { nodes, start } = graph.workflow;
  const path = { nodes: [] as string[], branches: [] as Branch[] };
  const visits = Object.fromEntries(graph.order.map((name) => [name, 0]));
  const status: Record<string, number> = {};
  const scope = { ...scopeOf(input, { values: {}, sent: {}, status, visits }) } as Record<string, Json | undefined>;
  for (let name: string | null = start; name !== null;) {
    const node: WorkflowNode = nodes[name]!;
    const visit = visits[name]! + 1;
    const response = 'http' in node ? entryFor(data, name, visit) : undefined;
    const value = response ? response.body : entryFor(replies, name, visit);
    path.nodes.push(name);
    if (response) status[name] = response.status;
    if (value !== undefined) scope[name] = value;
    const branches: readonly Branch[] = graph.branches.get(name)!;
    const truths = conditionsOf(node, visit).map((condition) => valueOf(condition, scope));
    visits[name] = visit;
    const index = truths.findIndex((truth) => truth !== false);
    if (index >= 0 && truths[index] !== true) break;
    const branch = branches.at(index);
    if (branch) path.branches.push(branch);
    name = branch ? branch.next : (node.next ?? null);
  }
  return path;
}
