import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';
import { branchesOf } from '../../domain/workflows/branches.js';
import type { Workflow } from '../../domain/workflows/workflow.js';
import type { WorkflowTest } from '../../domain/workflows/workflow-test.js';

export function shortHash(value: unknown, length = 8): string {
  return hash('sha256', canonicalize(JSON.parse(JSON.stringify(value), wellFormed))!).slice(0, length);
}

function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed() : value;
}

/**
 * Changes when the workflow does on a test's path. The branches that the test does not take are not on it, and nor is
 * the choice of a model.
 */
export function fingerprintOf({ nodes, start }: Workflow, { mustRun, branches = [] }: WorkflowTest): string {
  const parts = mustRun.map((name) => {
    if (!Object.hasOwn(nodes, name)) return null;
    const { model, branch, ...node } = { model: null, branch: null, ...nodes[name]! };
    const taken = branchesOf(name, nodes[name]!).filter(({ when }) =>
      branches.some((one) => one.node === name && one.when === when),
    );
    return [name, branch ? { ...node, next: undefined } : node, taken];
  });
  return shortHash([start, parts], 16);
}
