import {
  expressionsOf,
  type HttpRequest,
  isAccepted,
  methodOf,
  requestLine,
  requestOf,
  type Values,
  writes,
} from '../../domain/workflows/templates.js';
import { isInRange, type Json, type NodeOf } from '../../domain/workflows/workflow.js';
import { entryFor, type RecordedResponse, type WorkflowTest } from '../../domain/workflows/workflow-test.js';
import { evaluate } from '../expressions/evaluate.js';
import { valueAt, withValueAt } from '../expressions/syntax.js';
import { expressionFlaw } from '../files/workflow-flaws.js';
import { usualValue } from '../solving/candidates.js';
import type { Assignment, Clause, Variable } from '../solving/clauses.js';
import type { Graph } from '../solving/graph.js';
import type { Path } from '../solving/path-search.js';
import type { Solver } from '../solving/solver.js';

const MOST_REQUESTS_TRIED = 16;

/** Gives the real response to a node's request, if one is known or can be had. */
export type Respond = (node: string, visit: number, request: HttpRequest) => Promise<RecordedResponse | undefined>;

interface Visit {
  readonly name: string;
  readonly visit: number;
  readonly templates: ReadonlyMap<string, Clause>;
  recorded?: RecordedResponse;
}

/** What a variable is in an existing test, then in the workflow's own examples. */
export function valuesIn(
  { workflow }: Graph,
  test: WorkflowTest | null,
  { owner, visit, path, range }: Variable,
): unknown[] {
  const response = test ? entryFor(test.data, owner, visit) : undefined;
  if (!path) return response ? [response.status] : [];
  const own = owner === 'input' ? test?.input : (response?.body ?? (test && entryFor(test.replies, owner, visit)));
  const example = owner === 'input' ? range.example : valueAt(valueAt(workflow.nodes[owner], ['example']), path);
  return [valueAt(own ?? undefined, path), example].filter((value) => value !== undefined);
}

/** The input, data and replies of a test, from the values that were solved for its path. */
export class TestValues {
  private readonly visits: Visit[];
  /** The llm nodes that a condition reads, which must be scripted for the path to be certain. */
  private readonly steering: ReadonlySet<string>;

  constructor(
    private readonly graph: Graph,
    private readonly solver: Solver,
    path: Path,
    private readonly old: WorkflowTest | null,
  ) {
    const { workflow, clauses } = graph;
    solver.settle();
    this.steering = new Set([...solver.values.keys()].map(({ owner }) => owner));
    for (const variable of this.inputs().filter((input) => !solver.values.has(input))) {
      const { range } = variable;
      const kept = valuesIn(graph, old, variable).filter((value) => isInRange(value, range));
      solver.values.set(variable, kept[0] ?? usualValue(variable));
    }
    const counts = new Map<string, number>();
    this.visits = path.nodes.map((name) => {
      const node = workflow.nodes[name]!;
      const expressions = expressionsOf(workflow, node);
      const templates = new Map(expressions.map((one) => [one, clauses.of(one, null, counts)[0]!]));
      counts.set(name, (counts.get(name) ?? 0) + 1);
      return { name, visit: counts.get(name)!, templates };
    });
    // Made-up data gets the fields that are read of it. No input is bent to please a check.
    const checks = [...new Set(path.nodes)].flatMap((name) => workflow.nodes[name]!.checks ?? []);
    const isSound = (check: string): boolean => !expressionFlaw(workflow, check, true);
    for (const clause of [...checks, ...(old?.checks ?? [])]
      .filter(isSound)
      .flatMap((check) => clauses.of(check, true, counts)))
      solver.fill(clause);
    for (const { templates } of this.visits) for (const clause of templates.values()) solver.fill(clause);
  }

  /** Puts real responses in place of made-up ones, wherever inputs can be found that keep the test on its path. */
  async useRealData(respond: Respond): Promise<void> {
    for (const visit of this.visits) {
      const node = this.graph.workflow.nodes[visit.name]!;
      if (!('http' in node) || !this.valuesOf(visit)) continue;
      for (const feeding of this.waysToAsk(visit, node)) {
        const values = this.valuesOf(visit, feeding);
        if (!values || !this.solver.pin(feeding, false)) continue;
        const response = await respond(visit.name, visit.visit, requestOf(node, values));
        if (!response || !isAccepted(node, response.status)) continue;
        const read = this.variablesOf(visit).map((one): [Variable, unknown] => [
          one,
          one.path ? valueAt(response.body, one.path) : response.status,
        ]);
        if (!this.solver.pin(new Map([...feeding, ...read]))) continue;
        visit.recorded = response;
        break;
      }
    }
  }

  result(): Pick<WorkflowTest, 'input' | 'data' | 'replies'> & { readonly sent: ReadonlyMap<string, Values | null> } {
    const { nodes } = this.graph.workflow;
    const data: WorkflowTest['data'] = {};
    const replies: WorkflowTest['replies'] = {};
    for (const visit of this.visits) {
      const { name } = visit;
      const node = nodes[name]!;
      const scripted = this.old ? entryFor(this.old.replies, name, visit.visit) : undefined;
      if ('http' in node) (data[name] ??= []).push(visit.recorded ?? this.madeUp(visit, node));
      else if ('human' in node || ('llm' in node && (this.steering.has(name) || scripted !== undefined))) {
        const usual = node.choices?.includes(scripted as string) === false ? undefined : scripted;
        (replies[name] ??= []).push(
          this.over(usual ?? node.example ?? node.choices?.[0] ?? 'Yes', this.variablesOf(visit)),
        );
      }
    }
    const ofInput = [...this.solver.values.keys()].filter(({ owner, path }) => owner === 'input' && path!.length > 1);
    const input = this.over({}, [...this.inputs(), ...ofInput]) as WorkflowTest['input'];
    return { input, data, replies, sent: new Map(this.visits.map((visit) => [visit.name, this.valuesOf(visit)])) };
  }

  private inputs(): Variable[] {
    return Object.keys(this.graph.workflow.inputs).map((name) => this.graph.clauses.variable('input', 0, [name]));
  }

  private variablesOf({ name, visit }: Visit): Variable[] {
    return [...this.solver.values.keys()].filter((variable) => variable.owner === name && variable.visit === visit);
  }

  /** Shallow fields first. One that is absent takes those below it along. */
  private over(base: Json, variables: readonly Variable[]): Json {
    const isAbsent = (variable: Variable): number => Number(this.solver.values.get(variable) === undefined);
    return variables
      .filter(({ path }) => path)
      .sort((a, b) => isAbsent(a) - isAbsent(b) || a.path!.length - b.path!.length)
      .reduce(
        (value, variable) => (withValueAt(value, variable.path!, this.solver.values.get(variable)) as Json) ?? null,
        base,
      );
  }

  private madeUp(visit: Visit, node: NodeOf<'http'>): RecordedResponse {
    const values = this.valuesOf(visit);
    const variables = this.variablesOf(visit);
    const status = variables.find(({ path }) => !path);
    const before = this.old ? entryFor(this.old.data, visit.name, visit.visit) : undefined;
    return {
      ...(values && { request: requestLine(requestOf(node, values)) }),
      madeUp: true,
      status: status ? (this.solver.values.get(status) as number) : 200,
      body: this.over(before?.body ?? node.example ?? {}, variables),
    };
  }

  /** Of a visit's templates. Null if one errs, or hangs on what a model will say. */
  private valuesOf({ templates }: Visit, instead?: Assignment): Values | null {
    const values = new Map<string, Json>();
    for (const [expression, clause] of templates) {
      const { nodes } = this.graph.workflow;
      const isOpen = ({ owner }: Variable): boolean =>
        owner !== 'input' && 'llm' in nodes[owner]! && !this.steering.has(owner);
      const given = new Map(clause.variables.map((one) => [one, (instead ?? this.solver.values).get(one)]));
      const found = evaluate('value', { value: clause.valueUnder(given) });
      if ('error' in found || clause.variables.some(isOpen)) return null;
      values.set(expression, found.value);
    }
    return values;
  }

  /** The values that go into a request: first as they are, then, for one that only reads, with an input's other choices. */
  private waysToAsk({ templates }: Visit, node: NodeOf<'http'>): Assignment[] {
    const feeding = [...new Set([...templates.values()].flatMap(({ variables }) => variables))];
    let ways = [new Map(feeding.map((variable) => [variable, this.solver.values.get(variable)]))];
    for (const variable of writes(methodOf(node)) ? [] : feeding.filter(({ owner }) => owner === 'input')) {
      const others = (variable.range.choices ?? []).filter((choice) => choice !== this.solver.values.get(variable));
      ways = [...ways, ...others.flatMap((choice) => ways.map((way) => new Map(way).set(variable, choice)))];
      ways = ways.slice(0, MOST_REQUESTS_TRIED);
    }
    return ways;
  }
}
