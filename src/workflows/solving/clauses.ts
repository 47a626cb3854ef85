import type { ASTNode } from '@marcbachmann/cel-js';
import { type InputRange, rangeOf, type Workflow } from '../../domain/workflows/workflow.js';
import { treeOf, valueOf } from '../expressions/evaluate.js';
import {
  childrenOf,
  expressionFor,
  type Path,
  type Read,
  readsOf,
  sourceOf,
  withValueAt,
} from '../expressions/syntax.js';

/** Something that a test can choose: an input, or a part of what a node gives at one of its visits. */
export interface Variable {
  /** As a condition writes it, such as `policy.limit`. */
  readonly name: string;
  /** `input`, or a node. */
  readonly owner: string;
  readonly visit: number;
  /** Within the owner's value. Null for the status of a response. */
  readonly path: Path | null;
  readonly range: InputRange;
}

/** Undefined stands for a field that is absent. */
export type Assignment = Map<Variable, unknown>;

/** How often each node has been completed. */
export type Visits = Pick<ReadonlyMap<string, number>, 'get'>;

/** A part of a clause with no `&&`, `||` or `!` at its top. */
export interface Atom {
  readonly tree: ASTNode;
  readonly reads: readonly (Read & { readonly variable: Variable })[];
}

/** An expression at one point of a path, and what it is to give there: true, false, or with null any value. */
export class Clause {
  readonly variables: readonly Variable[];
  private readonly known = new Map<unknown, boolean>();

  constructor(
    readonly expression: string,
    readonly wanted: boolean | null,
    readonly atoms: readonly Atom[],
    /** The nodes on whose number of visits it depends. */
    readonly counted: readonly string[],
    private readonly fixed: object,
  ) {
    this.variables = [...new Set(atoms.flatMap(({ reads }) => reads.map(({ variable }) => variable)))];
    this.places = [...new Map(atoms.flatMap(({ reads }) => reads.map((read) => [read.variable, read.path])))].sort(
      ([, a], [, b]) => a.length - b.length,
    );
  }

  private readonly places: readonly [Variable, Path][];

  valueUnder(values: Pick<Assignment, 'get'>, expression = this.expression): unknown {
    let scope: unknown = this.fixed;
    const absent: Path[] = [];
    for (const [variable, path] of this.places) {
      if (absent.some((above) => above.every((key, at) => key === path[at]))) continue;
      if (values.get(variable) === undefined) absent.push(path);
      scope = withValueAt(scope, path, values.get(variable));
    }
    return valueOf(expression, scope as Record<string, unknown>);
  }

  holds(values: Pick<Assignment, 'get'>): boolean {
    const only = this.variables.length === 1 ? values.get(this.variables[0]!) : {};
    if (this.known.has(only)) return this.known.get(only)!;
    const value = this.valueUnder(values);
    const holds = this.wanted === null ? value !== undefined : value === this.wanted;
    if (typeof only !== 'object') this.known.set(only, holds);
    return holds;
  }
}

/** The parts that must each be true or false for the whole to be `wanted`. */
function conjuncts(tree: ASTNode, wanted: boolean): [ASTNode, boolean][] {
  if (tree.op === '!_') return conjuncts(tree.args, !wanted);
  return tree.op === (wanted ? '&&' : '||')
    ? childrenOf(tree).flatMap((part) => conjuncts(part, wanted))
    : [[tree, wanted]];
}

function atomsOf(tree: ASTNode): ASTNode[] {
  return /^(&&|\|\||!_)$/.test(tree.op) ? childrenOf(tree).flatMap(atomsOf) : [tree];
}

/** The node whose latest visit a read is of. */
function nodeRead({ path: [root, , node] }: Read): string | null {
  return root === 'input' ? null : String((root === 'run' ? node : root) ?? '');
}

function kept<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key)!;
}

/** Makes a workflow's variables and clauses, each once, so that they can be compared by identity. */
export class Clauses {
  private readonly variables = new Map<string, Variable>();
  private readonly parsed = new Map<string, { tree: ASTNode; counted: string[] }>();
  private readonly parts = new Map<string, Clause>();
  private readonly made = new Map<string, Clause[]>();

  constructor(private readonly workflow: Workflow) {}

  of(expression: string, wanted: boolean | null, visits: Visits): Clause[] {
    const { tree, counted } = kept(this.parsed, expression, () => {
      const tree = treeOf(expression);
      return { tree, counted: readsOf(tree).flatMap((read) => nodeRead(read) ?? []) };
    });
    return kept(this.made, `${wanted} ${counted.map((node) => visits.get(node) ?? 0).join()} ${expression}`, () =>
      wanted === null
        ? [this.clause(tree, null, visits)]
        : conjuncts(tree, wanted).map(([part, truth]) => this.clause(part, truth, visits)),
    );
  }

  variable(owner: string, visit: number, path: Path | null): Variable {
    const name = expressionFor(path ? [owner, ...path] : ['run', 'status', owner]);
    return kept(this.variables, `${visit} ${name}`, () => ({
      name,
      owner,
      visit,
      path,
      range: this.rangeAt(owner, path),
    }));
  }

  private rangeAt(owner: string, path: Path | null): InputRange {
    if (owner === 'input') return path!.length === 1 ? rangeOf(this.workflow.inputs[path![0]!]!) : {};
    const node = this.workflow.nodes[owner]!;
    if ('http' in node) return path ? {} : { choices: [200, ...(node.http.accept ?? [])] };
    if (path?.length !== 0) return {};
    return 'choices' in node ? { choices: node.choices } : 'llm' in node ? { type: 'string' } : {};
  }

  private variableRead(read: Read, visits: Visits): Variable | null {
    const [root, ...path] = read.path;
    const node = nodeRead(read);
    if (node === null) return path.length > 0 ? this.variable('input', 0, path) : null;
    const visit = visits.get(node);
    if (!visit) return null;
    if (root !== 'run') return this.variable(node, visit, path);
    return path[0] === 'status' && 'http' in this.workflow.nodes[node]! ? this.variable(node, visit, null) : null;
  }

  private clause(tree: ASTNode, wanted: boolean | null, visits: Visits): Clause {
    const atoms = atomsOf(tree).map((atom) => ({
      tree: atom,
      reads: readsOf(atom).flatMap((read) => {
        const variable = this.variableRead(read, visits);
        return variable ? { ...read, variable } : [];
      }),
    }));
    const counted = readsOf(tree).flatMap((read) => nodeRead(read) ?? []);
    const run = {
      status: {},
      sent: {},
      visits: Object.fromEntries(counted.map((node) => [node, visits.get(node) ?? 0])),
    };
    const source = sourceOf(tree);
    return kept(
      this.parts,
      JSON.stringify([source, wanted, run]),
      () => new Clause(source, wanted, atoms, counted, { run }),
    );
  }
}
