import { type Branch, conditionsOf } from '../../domain/workflows/branches.js';
import type { Clause } from './clauses.js';
import type { Graph } from './graph.js';
import type { Solver } from './solver.js';

const MOST_DECISIONS_ON_A_PATH = 2_000;
const MOST_DECISIONS_TRIED = 100_000;

export interface Path {
  readonly nodes: readonly string[];
  readonly branches: readonly Branch[];
}

/** Why no path goes on from a node: these clauses hold, and these nodes have had these numbers of visits. */
interface DeadEnd {
  readonly clauses: ReadonlySet<Clause>;
  readonly visits: ReadonlyMap<string, number>;
}

/**
 * Looks for one path that takes `goals` in order, and on the way as many `wanted` branches as it can. It remembers why
 * each dead end was one, so it does not try every path that leads there.
 */
export class PathSearch {
  /** The clauses that stood in the way, for telling why a goal cannot be reached. */
  readonly obstacles = new Set<Clause>();
  gaveUp = false;
  private readonly nodes: string[] = [];
  private readonly taken: Branch[] = [];
  private readonly visits = new Map<string, number>();
  private readonly deadEnds = new Map<string, DeadEnd[]>();
  private readonly promise: (branch: Branch) => number;
  private tried = 0;

  constructor(
    private readonly graph: Graph,
    private readonly solver: Solver,
    private readonly goals: readonly Branch[],
    wanted: ReadonlySet<Branch>,
  ) {
    this.promise = graph.promiseOf(wanted);
  }

  find(): Path | null {
    const [goal] = this.goals;
    // What the goal needs of the inputs holds wherever the path goes, and rules most of the wrong ways out.
    let core: ReadonlySet<Clause> | null = null;
    for (const clause of goal ? this.graph.neededFor(goal) : []) core ??= this.solver.add([clause]);
    for (const clause of core ?? []) this.obstacles.add(clause);
    const isFound = !core && !this.pursue(this.walk(this.graph.workflow.start), 0);
    this.gaveUp ||= this.solver.gaveUp;
    return isFound ? { nodes: this.nodes, branches: this.taken } : null;
  }

  /** Visits nodes up to and including the next that decides, and gives that one. */
  private walk(from: string | null): string | null {
    for (let name = from; name !== null; name = this.graph.workflow.nodes[name]!.next ?? null) {
      this.nodes.push(name);
      this.visits.set(name, (this.visits.get(name) ?? 0) + 1);
      if (this.graph.branches.get(name)!.length > 0) return name;
    }
    return null;
  }

  private walkBack(length: number): void {
    for (const name of this.nodes.splice(length)) this.visits.set(name, this.visits.get(name)! - 1);
  }

  private clausesFor(branch: Branch): Clause[] {
    const { workflow, branches, clauses } = this.graph;
    const index = branches.get(branch.node)!.indexOf(branch);
    const completed = { get: (node: string) => (this.visits.get(node) ?? 0) - Number(node === branch.node) };
    return conditionsOf(workflow.nodes[branch.node]!, this.visits.get(branch.node) ?? 0)
      .slice(0, index + 1)
      .flatMap((condition, at) => clauses.of(condition, at === index, completed));
  }

  private inOrder(name: string, goal?: Branch): Branch[] {
    const rank = (branch: Branch): number =>
      branch === goal
        ? Infinity
        : this.taken.includes(branch) && branch.when === 'repeat'
          ? -1
          : Math.min(this.promise(branch), 1e9);
    return this.graph.openBranchesOf(name).sort((a, b) => rank(b) - rank(a) || 0);
  }

  /** Where no branch can be taken, a condition errs. The path ends there, and its test will show it. */
  private finish(from: string | null): void {
    for (let name = from; name !== null;) {
      const branch = this.inOrder(name).find((one) => !this.solver.add(this.clausesFor(one)));
      if (!branch) return;
      this.taken.push(branch);
      name = this.walk(branch.next);
    }
  }

  private knownDeadEnd(name: string | null, reached: number): DeadEnd | undefined {
    return this.deadEnds
      .get(`${reached} ${name}`)
      ?.find(
        ({ clauses, visits }) =>
          [...clauses].every((clause) => this.solver.has(clause)) &&
          [...visits].every(([node, count]) => (this.visits.get(node) ?? 0) === count),
      );
  }

  /** Null once a whole path is found. `reached` counts the goals that have been taken. */
  private pursue(name: string | null, reached: number): DeadEnd | null {
    const goal = this.goals[reached];
    if (!goal) return (this.finish(name), null);
    this.gaveUp ||= ++this.tried > MOST_DECISIONS_TRIED || this.taken.length > MOST_DECISIONS_ON_A_PATH;
    const clauses = new Set<Clause>();
    const counted = new Set(name !== null && 'loop' in this.graph.workflow.nodes[name]! ? [name] : []);
    for (const branch of name === null || this.gaveUp ? [] : this.inOrder(name, goal)) {
      const after = reached + Number(branch === goal);
      if (this.goals[after] && !this.graph.leadsTo(branch.next, this.goals[after].node)) continue;
      const own = this.clausesFor(branch);
      const cause = this.follow(branch, own, after);
      if (!cause) return null;
      for (const node of cause.visits.keys()) counted.add(node);
      for (const clause of cause.clauses) {
        if (own.includes(clause)) clause.counted.forEach((node) => counted.add(node));
        if (this.solver.has(clause)) clauses.add(clause);
      }
    }
    const deadEnd = { clauses, visits: new Map([...counted].map((node) => [node, this.visits.get(node) ?? 0])) };
    this.deadEnds.set(`${reached} ${name}`, [...(this.deadEnds.get(`${reached} ${name}`) ?? []), deadEnd]);
    return deadEnd;
  }

  private follow(branch: Branch, own: readonly Clause[], reached: number): DeadEnd | null {
    const { length } = this.nodes;
    const next = this.walk(branch.next);
    let cause: DeadEnd | null | undefined = this.knownDeadEnd(next, reached);
    const core = cause ? null : this.solver.add(own);
    if (core) {
      cause = { clauses: core, visits: new Map() };
      for (const clause of core) this.obstacles.add(clause);
    } else if (!cause) {
      this.taken.push(branch);
      cause = this.knownDeadEnd(next, reached) ?? this.pursue(next, reached);
      if (!cause) return null;
      this.taken.pop();
      this.solver.remove(own);
    }
    this.walkBack(length);
    return cause;
  }
}
