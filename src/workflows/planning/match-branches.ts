import { type Branch, OTHERWISE } from '../../domain/workflows/branches.js';
import type { WorkflowTest } from '../../domain/workflows/workflow-test.js';
import type { Graph } from '../solving/graph.js';

const isSame = (a: Branch, b: Branch): boolean => a.when === b.when && a.next === b.next;

/**
 * Finds the branch of today's workflow that a test's branch has become: the same one, else the one with its condition,
 * else the one with its target. A branch that some test names exactly is no other's successor.
 */
export function branchMatcher(graph: Graph, tests: readonly WorkflowTest[]): (old: Branch) => Branch | undefined {
  const ofNode = ({ node }: Branch): readonly Branch[] => graph.branches.get(node) ?? [];
  const exactly = (old: Branch): Branch | undefined => ofNode(old).find((branch) => isSame(branch, old));
  const spokenFor = new Set(tests.flatMap(({ branches = [] }) => branches.map(exactly)));
  return (old) =>
    exactly(old) ??
    ofNode(old).find(({ when }) => when === old.when) ??
    ofNode(old).find(
      (branch) =>
        branch.next === old.next &&
        !spokenFor.has(branch) &&
        ![branch, old].some(({ when }) => OTHERWISE.includes(when)),
    );
}
