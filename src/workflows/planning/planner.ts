import { type Branch, describeBranch } from '../../domain/workflows/branches.js';
import type { ScenarioAction } from '../../domain/workflows/plan-events.js';
import { requestLine } from '../../domain/workflows/templates.js';
import { problemWithInput, type Workflow } from '../../domain/workflows/workflow.js';
import { entryFor, isKept, type WorkflowTest } from '../../domain/workflows/workflow-test.js';
import { testText } from '../files/read-files.js';
import type { Clause, Variable } from '../solving/clauses.js';
import { Graph } from '../solving/graph.js';
import { type Path, PathSearch } from '../solving/path-search.js';
import { Solver } from '../solving/solver.js';
import { pathTakenBy } from './dry-run.js';
import { fingerprintOf } from './fingerprint.js';
import { branchMatcher } from './match-branches.js';
import { type Respond, TestValues, valuesIn } from './test-values.js';
import { titleOf, writeTest } from './write-test.js';

const OBSTACLES_TOLD = 4;
/** Other functions than these, and sums that are not linear: a model may know better what they need. */
const BEYOND_THE_SOLVER = /\b(?!(has|size|startsWith|endsWith|contains)\()\w+\(|%|[a-z_)\]] \* [a-z_(]| \/ [a-z_(]/i;

export interface PlannedTest {
  readonly id: string;
  readonly action: ScenarioAction;
  readonly reason: string | null;
  readonly path: Path;
  readonly test: WorkflowTest;
}

export interface Planned {
  readonly tests: readonly PlannedTest[];
  readonly branches: readonly Branch[];
  readonly unreachable: readonly { readonly branch: Branch; readonly reason: string }[];
  /** The nodes that nothing leads to. */
  readonly stranded: readonly string[];
}

export interface Helpers {
  /** Sends a request for real. */
  readonly capture?: Respond;
  /** Asks a model for values, by the names that the conditions use, under which all of them hold. */
  readonly propose?: (conditions: string[]) => Promise<Record<string, unknown>>;
}

const asCondition = ({ expression, wanted }: Clause): string => (wanted ? expression : `!(${expression})`);
const samePath = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((one, at) => one === b[at]);

class Planner {
  private readonly graph: Graph;
  private readonly branches: readonly Branch[];
  private readonly wanted: Set<Branch>;
  private readonly proposed = new Map<string, unknown[]>();
  private readonly match: ReturnType<typeof branchMatcher>;

  constructor(
    private readonly workflow: Workflow,
    private readonly existing: ReadonlyMap<string, WorkflowTest>,
    private readonly helpers: Helpers,
    private readonly panel?: string,
  ) {
    this.graph = new Graph(workflow);
    this.branches = this.graph.order.flatMap((name) => this.graph.branches.get(name)!);
    this.wanted = new Set(this.branches);
    this.match = branchMatcher(
      this.graph,
      [...existing.values()].filter((test) => !isKept(test)),
    );
  }

  async plan(): Promise<Planned> {
    const tests: PlannedTest[] = [];
    for (const [id, test] of this.existing) tests.push(await this.reconsider(id, test));
    const current = tests.filter(({ action }) => action === 'covered' || action === 'update');
    for (const { path } of current) path.branches.forEach((branch) => this.wanted.delete(branch));

    let created: PlannedTest[] = [];
    const unreachable = new Map<Branch, string>();
    const goals = this.branches.length > 0 ? this.wanted : current.length === 0 ? [undefined] : [];
    for (const goal of goals) {
      const found = await this.solve(goal ? [goal] : [], null);
      if ('reason' in found) unreachable.set(goal!, found.reason);
      else created.push({ ...found, id: this.idFor(goal, created), action: 'create', reason: null });
      for (const branch of 'path' in found ? found.path.branches : [goal!]) this.wanted.delete(branch);
    }
    const takenBy = (some: readonly PlannedTest[]): Set<Branch> => new Set(some.flatMap(({ path }) => path.branches));
    for (const test of this.branches.length > 0 ? created : []) {
      const others = created.filter((other) => other !== test);
      const taken = takenBy([...current, ...others]);
      if (test.path.branches.every((branch) => taken.has(branch))) created = others;
    }
    const taken = takenBy([...current, ...created]);
    return {
      tests: [...tests, ...created].sort((a, b) => (a.id < b.id ? -1 : 1)),
      branches: this.branches,
      unreachable: [...unreachable].flatMap(([branch, reason]) => (taken.has(branch) ? [] : { branch, reason })),
      stranded: Object.keys(this.workflow.nodes).filter((name) => !this.graph.order.includes(name)),
    };
  }

  private idFor(goal: Branch | undefined, created: readonly PlannedTest[]): string {
    const stem = (goal ? `${goal.node}-${goal.next ?? 'end'}` : (this.panel ?? 'main')).toLowerCase();
    const used = [...this.existing.keys(), ...created.map(({ id }) => id)].map((id) => id.toLowerCase());
    for (let number = 1; ; number++) {
      const id = number > 1 ? `${stem}-${number}` : stem;
      if (!used.includes(id)) return id;
    }
  }

  private async reconsider(id: string, old: WorkflowTest): Promise<PlannedTest> {
    const path = pathTakenBy(this.graph, old);
    const asItIs = (action: ScenarioAction, reason: string | null = null): PlannedTest => {
      const known = action === 'review' ? { nodes: old.mustRun, branches: [] } : path;
      return { id, action, reason, path: known, test: old };
    };
    if (isKept(old)) return asItIs('keep');
    const gone = old.branches?.find((branch) => !this.match(branch));
    if (gone) return asItIs('review', `The workflow no longer has the branch ${describeBranch(gone)}.`);
    const goals = (old.branches ?? []).map((branch) => this.match(branch)!);
    const reason =
      this.whyOutdated(old) ?? (samePath(path.branches, goals) ? null : 'Its values no longer lead along its path.');
    if (!reason && !this.helpers.capture) return asItIs('covered');
    const found = await this.solve(goals, old);
    if ('reason' in found)
      return reason ? asItIs('review', `It matches no path any more. ${found.reason}`) : asItIs('covered');
    if (testText(found.test) === testText(old)) return asItIs('covered');
    return { id, action: 'update', reason: reason ?? 'Its data was recorded.', ...found };
  }

  private whyOutdated(test: WorkflowTest): string | null {
    if (test.sync!.fingerprint !== fingerprintOf(this.workflow, test)) return 'The workflow changed on its path.';
    // A run refuses a test that names an unknown node, even one that is off its path.
    const gone = test.mustNotRun.find((name) => !Object.hasOwn(this.workflow.nodes, name));
    if (gone) return `It names the node ${gone}, which the workflow no longer has.`;
    return problemWithInput(this.workflow, test.input);
  }

  private async solve(
    goals: readonly Branch[],
    old: WorkflowTest | null,
    mayAsk = true,
  ): Promise<{ path: Path; test: WorkflowTest } | { reason: string }> {
    const { graph } = this;
    if (!old && goals[0] && !graph.leadsTo(this.workflow.start, goals[0].node))
      return { reason: 'It lies behind a branch that cannot be reached.' };
    const preferred = (variable: Variable): unknown[] => [
      ...valuesIn(graph, old, variable),
      ...(this.proposed.get(variable.name) ?? []),
    ];
    const solver = new Solver(preferred, graph.contradictions);
    // An existing test is not sent out of its way for branches that are new.
    const search = new PathSearch(graph, solver, goals, old ? new Set() : this.wanted);
    const path = search.find();
    if (path) {
      const values = new TestValues(graph, solver, path, old);
      await values.useRealData(this.responder(old));
      const test = writeTest(graph, path, values, titleOf(path, this.panel), old);
      if (samePath(pathTakenBy(graph, test).branches, path.branches)) return { path, test };
    }
    const conditions = [...new Set([...search.obstacles].map(asCondition))];
    const isHard = search.gaveUp || conditions.some((condition) => BEYOND_THE_SOLVER.test(condition));
    if (isHard && mayAsk && this.helpers.propose) {
      for (const [name, value] of Object.entries(await this.helpers.propose(conditions.slice(0, 100))))
        this.proposed.set(name, [value, ...(this.proposed.get(name) ?? [])]);
      graph.contradictions.clear();
      return this.solve(goals, old, false);
    }
    if (!old && !path && !search.gaveUp) graph.close(goals[0]!);
    const told =
      conditions.slice(0, OBSTACLES_TOLD).join(' and ') + (conditions.length > OBSTACLES_TOLD ? ' and more' : '');
    const advice = isHard || path ? ' If there are some, give them as examples in the workflow.' : '';
    return { reason: `No values were found that lead there${told ? `, past ${told}` : ''}.${advice}` };
  }

  /** A new recording, else what the test itself holds, else what another test holds for the same request. */
  private responder(old: WorkflowTest | null): Respond {
    return async (node, visit, request) => {
      const own = old ? entryFor(old.data, node, visit) : undefined;
      const others = [...this.existing.values()].flatMap(({ data }) => (Object.hasOwn(data, node) ? data[node]! : []));
      return (
        (await this.helpers.capture?.(node, visit, request)) ??
        [own, ...others].find((entry) => entry && !entry.madeUp && entry.request === requestLine(request))
      );
    };
  }
}

/** Holds existing tests against a workflow, and adds a few that take the branches which none of them takes. */
export function planTests(
  workflow: Workflow,
  existing: ReadonlyMap<string, WorkflowTest>,
  helpers: Helpers = {},
  panel?: string,
): Promise<Planned> {
  return new Planner(workflow, existing, helpers, panel).plan();
}
