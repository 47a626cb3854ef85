import { z } from 'zod';
import type { Workflow, WorkflowNode } from './workflow.js';

/** One way out of a `branch` or `loop` node. */
export const Branch = z.strictObject({
  node: z.string(),
  /** Its condition, or `else`; of a loop, `repeat` or `done`. */
  when: z.string(),
  /** Null where the path ends. */
  next: z.string().nullable(),
});
export type Branch = z.infer<typeof Branch>;

export const OTHERWISE = ['else', 'done'];
/** A condition that is just one of these names is put in parentheses, to tell it from them. */
const WORDS = [...OTHERWISE, 'repeat'];

/** In the order in which they are tried. The last is taken when no other is. Empty for a node that does not decide. */
export function branchesOf(name: string, node: WorkflowNode): Branch[] {
  const branch = (when: string, next?: string): Branch => ({ node: name, when, next: next ?? null });
  if ('loop' in node) return [branch('repeat', node.loop), branch('done', node.next)];
  if (!('branch' in node)) return [];
  const otherwise = node.branch.find((arm) => 'else' in arm)?.else ?? node.next;
  return [
    ...node.branch.flatMap((arm) =>
      'when' in arm ? branch(WORDS.includes(arm.when) ? `(${arm.when})` : arm.when, arm.next) : [],
    ),
    branch('else', otherwise),
  ];
}

/** The condition of each branch but the last, at a node's `visit`. */
export function conditionsOf(node: WorkflowNode, visit: number): string[] {
  if ('loop' in node) return [visit > node.max ? 'false' : (node.while ?? 'true')];
  return 'branch' in node ? node.branch.flatMap((arm) => ('when' in arm ? arm.when : [])) : [];
}

export function describeBranch({ node, when, next }: Branch): string {
  return `${node}: ${when} → ${next ?? 'the end'}`;
}

export function successorsOf(name: string, node: WorkflowNode): string[] {
  const branches = branchesOf(name, node);
  return (branches.length > 0 ? branches : [node]).flatMap(({ next }) => next ?? []);
}

/** The nodes that `start` leads to. Loops aside, each comes before all that it leads to. */
export function nodesInOrder({ start, nodes }: Workflow): string[] {
  const finished: string[] = [];
  const seen = new Set([start]);
  const open = [{ name: start, left: successorsOf(start, nodes[start]!) }];
  for (let top = open.at(-1); top; top = open.at(-1)) {
    const name = top.left.pop();
    if (name === undefined) finished.push(open.pop()!.name);
    else if (!seen.has(name)) open.push({ name, left: successorsOf(name, nodes[name]!) });
    if (name !== undefined) seen.add(name);
  }
  return finished.reverse();
}
