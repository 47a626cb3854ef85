import { type Branch, branchesOf, conditionsOf, nodesInOrder } from '../../domain/workflows/branches.js';
import type { Workflow } from '../../domain/workflows/workflow.js';
import { ancestorsOf, predecessorsIn } from '../files/workflow-flaws.js';
import { type Clause, Clauses } from './clauses.js';
import type { Contradictions } from './solver.js';

/** What all searches of one workflow share. Each branch is one object, so branches compare by identity. */
export class Graph {
  readonly order: readonly string[];
  readonly branches: ReadonlyMap<string, readonly Branch[]>;
  readonly clauses: Clauses;
  readonly contradictions: Contradictions = new Map();
  private readonly predecessors: Map<string, string[]>;
  private readonly closed = new Set<Branch>();
  /** For each node, a bit for each of `ofInputs` that holds on every way to it. */
  private needs?: Map<string, bigint>;
  private readonly ofInputs = new Map<Clause, bigint>();
  private readonly bits = new Map<Branch, bigint>();
  private readonly ancestors = new Map<string, Set<string>>();

  constructor(readonly workflow: Workflow) {
    this.order = nodesInOrder(workflow);
    this.branches = new Map(Object.entries(workflow.nodes).map(([name, node]) => [name, branchesOf(name, node)]));
    this.clauses = new Clauses(workflow);
    this.predecessors = predecessorsIn(workflow);
  }

  /** For a branch that no values take: no later search tries it, or looks for what lies only behind it. */
  close(branch: Branch): void {
    const before = branch.next === null ? undefined : this.predecessors.get(branch.next)!;
    before?.splice(before.indexOf(branch.node), 1);
    this.closed.add(branch);
    this.ancestors.clear();
    this.needs = undefined;
  }

  openBranchesOf(name: string): Branch[] {
    return this.branches.get(name)!.filter((branch) => !this.closed.has(branch));
  }

  leadsTo(from: string | null, to: string): boolean {
    if (!this.ancestors.has(to)) this.ancestors.set(to, ancestorsOf(to, this.predecessors).add(to));
    return from !== null && this.ancestors.get(to)!.has(from);
  }

  /** The clauses on the inputs alone that hold on every path which takes a branch, its own first. */
  neededFor(goal: Branch): Clause[] {
    const before = (this.needs ??= this.findNeeds()).get(goal.node) ?? 0n;
    const among = (bits: bigint): Clause[] =>
      [...this.ofInputs].filter(([, bit]) => bits & bit).map(([clause]) => clause);
    return [...among(this.bitsOf(goal)), ...among(before & ~this.bitsOf(goal))];
  }

  private bitsOf(branch: Branch): bigint {
    if (!this.bits.has(branch)) {
      const index = this.branches.get(branch.node)!.indexOf(branch);
      // A loop is also done when it has run out, whatever its condition says.
      const conditions =
        branch.when === 'done' ? [] : conditionsOf(this.workflow.nodes[branch.node]!, 1).slice(0, index + 1);
      const own = conditions
        .flatMap((one, at) => this.clauses.of(one, at === index, new Map()))
        .filter(({ counted }) => counted.length === 0);
      for (const clause of own)
        if (!this.ofInputs.has(clause)) this.ofInputs.set(clause, 1n << BigInt(this.ofInputs.size));
      this.bits.set(
        branch,
        own.reduce((bits, clause) => bits | this.ofInputs.get(clause)!, 0n),
      );
    }
    return this.bits.get(branch)!;
  }

  private findNeeds(): Map<string, bigint> {
    const needs = new Map([[this.workflow.start, 0n]]);
    for (let isSettled = false; !isSettled;) {
      isSettled = true;
      for (const name of this.order) {
        const here = needs.get(name);
        if (here === undefined) continue;
        const ways =
          this.branches.get(name)!.length > 0
            ? this.openBranchesOf(name).map((branch) => [branch.next, here | this.bitsOf(branch)] as const)
            : [[this.workflow.nodes[name]!.next, here] as const];
        for (const [next, bits] of ways) {
          const common = bits & (needs.get(next ?? '') ?? bits);
          if (!next || common === needs.get(next)) continue;
          needs.set(next, common);
          isSettled = false;
        }
      }
    }
    return needs;
  }

  /** For each branch, the most of `wanted` that one path from it could take, conditions aside. */
  promiseOf(wanted: ReadonlySet<Branch>): (branch: Branch) => number {
    const best = new Map<string | null | undefined, number>();
    const promise = (branch: Branch): number =>
      branch.when === 'repeat'
        ? wanted.has(branch)
          ? Infinity
          : -1
        : Number(wanted.has(branch)) + (best.get(branch.next) ?? 0);
    for (const name of this.order.toReversed()) {
      const branches = this.openBranchesOf(name).filter(({ when }) => when !== 'repeat');
      best.set(
        name,
        branches.length > 0 ? Math.max(...branches.map(promise)) : (best.get(this.workflow.nodes[name]!.next) ?? 0),
      );
    }
    return promise;
  }
}
