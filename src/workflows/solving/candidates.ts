import type { ASTNode } from '@marcbachmann/cel-js';
import { isInRange } from '../../domain/workflows/workflow.js';
import { allOf, childrenOf, literalOf, sourceOf } from '../expressions/syntax.js';
import type { Assignment, Atom, Clause, Variable } from './clauses.js';

type Kind = 'number' | 'string' | 'boolean' | 'list' | 'map' | 'absent';

const USUAL_NUMBER = 100;
const FAR = 1_000_000_000;
const LONGEST_MADE = 2_000;
const COMPARISON = /^([<>]=?|[=!]=)$/;

export function usualValue({ range: { type, choices, min = -Infinity, max = Infinity, example } }: Variable): unknown {
  if (example !== undefined || choices) return example ?? choices![0];
  if (type === 'number') return Math.min(Math.max(USUAL_NUMBER, min), max);
  if (type === 'integer') return Math.min(Math.max(USUAL_NUMBER, Math.ceil(min)), Math.floor(max));
  return type === 'boolean' ? true : type === 'list' ? ['example'] : 'example';
}

interface Clues {
  readonly literals: readonly (string | number | boolean | null)[];
  /** The fields that a macro reads of a list's items. */
  readonly fields: readonly string[];
  readonly sides: readonly string[] | null;
  readonly modulus: number;
}

const cluesOfAtoms = new WeakMap<Atom, Clues>();

function cluesOf(atom: Atom): Clues {
  if (!cluesOfAtoms.has(atom)) {
    const inPaths = new Set(atom.reads.flatMap(({ node }) => allOf(node)));
    const parts = allOf(atom.tree).filter((node) => !inPaths.has(node));
    const moduli = parts.flatMap((node) => (node.op === '%' ? Number(literalOf(node.args[1]) ?? 2) : []));
    cluesOfAtoms.set(atom, {
      literals: parts.map(literalOf).filter((literal) => literal !== undefined),
      fields: parts.flatMap((node) => (node.op === '.' ? node.args[1] : [])),
      sides: COMPARISON.test(atom.tree.op) ? childrenOf(atom.tree).map(sourceOf) : null,
      modulus: Math.min(Math.max(0, ...moduli), 100),
    });
  }
  return cluesOfAtoms.get(atom)!;
}

function scalarKind(atom: Atom, operator: string): Kind {
  const sample = cluesOf(atom).literals.findLast((literal) => literal !== null);
  const typed = atom.reads.find(({ variable: { range } }) => range.choices ?? (range.type && range.type !== 'list'));
  const kind = typeof (sample ?? (typed ? usualValue(typed.variable) : /^([=!]=|in)$/.test(operator) ? '' : 0));
  return /^[-*/%]/.test(operator) ? 'number' : (kind as Kind);
}

/** What a value of no declared type must be, from what is done with it. */
function kindsFrom(clause: Clause, atom: Atom, node: ASTNode, parent: ASTNode | null): Kind[] {
  if (!parent) return [clause.wanted === null ? 'string' : 'boolean'];
  if (parent.op === 'call' || parent.op === 'rcall') {
    const [name] = parent.args;
    if (name === 'has') return ['absent'];
    if (/^(all|exists|exists_one|map|filter|join)$/.test(name) && childrenOf(parent)[0] === node) return ['list'];
    if (name === 'size') return ['list', 'string'];
    return /^(int|double|all|exists|exists_one|map|filter)$/.test(name) ? ['number', 'string'] : ['string'];
  }
  if (parent.op === '[]') return parent.args[0] === node ? ['map'] : ['string'];
  if (parent.op === 'in' && parent.args[1] === node) return ['list'];
  const isTest = /^(&&|\|\||!_)$/.test(parent.op) || (parent.op === '?:' && parent.args[0] === node);
  return [isTest ? 'boolean' : scalarKind(atom, parent.op)];
}

const tidy = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(14)));

/** Where a comparison turns, supposing that it is linear in the variable. Evaluation has the last word. */
function turningPoint(variable: Variable, clause: Clause, atom: Atom, values: Assignment): number[] {
  const { sides } = cluesOf(atom);
  const trial = new Map(clause.variables.map((other) => [other, values.get(other)]));
  const gapAt = (value: number): number => {
    const [left, right] = sides!.map((side) => Number(clause.valueUnder(trial.set(variable, value), side) ?? NaN));
    return left! - right!;
  };
  const point = sides ? 1 - gapAt(1) / (gapAt(2) - gapAt(1)) : NaN;
  return Number.isFinite(point) ? [Number(point.toPrecision(11))] : [];
}

const turningPoints = new WeakMap<Atom, number[]>();

/** The boundary and its neighbours come first, since that is where a condition is most often wrong. */
export function numbersAround(points: readonly number[], reach = 1): number[] {
  const sorted = [...new Set(points)].sort((a, b) => a - b);
  const steps = [0, ...Array.from({ length: reach }, (_, step) => [step + 1, -step - 1]).flat()];
  return [
    ...steps.flatMap((step) => points.map((point) => tidy((step < 0 ? Math.ceil(point) : Math.floor(point)) + step))),
    ...points,
    ...sorted.slice(1).map((point, at) => tidy((point + sorted[at]!) / 2)),
  ];
}

function sizesAround(literals: readonly unknown[]): number[] {
  const sizes = numbersAround(literals.filter((literal) => typeof literal === 'number'));
  return sizes.filter((size) => Number.isInteger(size) && size >= 0 && size <= LONGEST_MADE);
}

function textsFrom(literals: readonly unknown[]): string[] {
  const texts = [...new Set(literals.filter((literal) => typeof literal === 'string'))];
  const few = texts.slice(-6);
  return [
    ...texts,
    ...['example', 'other', ''],
    ...few.flatMap((text) => [`${text}x`, `x${text}`, `x${text}x`, ...few.map((other) => text + other)]),
    ...sizesAround(literals).flatMap((size) => ['', ...few].map((text) => text.padEnd(size, 'x'))),
    ...numbersAround(literals.filter((literal) => typeof literal === 'number')).map(String),
  ];
}

function listsFrom(literals: readonly unknown[], scalars: readonly unknown[], fields: readonly string[]): unknown[] {
  const itemOf = (scalar: unknown): unknown =>
    fields.length > 0 ? Object.fromEntries(fields.map((field) => [field, scalar])) : scalar;
  const items = scalars.map(itemOf);
  const sized = (item: unknown): unknown[][] => sizesAround(literals).map((size) => Array<unknown>(size).fill(item));
  const texts = [...new Set(literals.filter((literal) => typeof literal === 'string'))];
  return [...items.map((item) => [item]), [], texts, ...items.slice(0, 4).flatMap(sized)];
}

/** The values worth trying for a variable, given the clauses that read it and what has been chosen for others. */
export function candidatesFor(variable: Variable, clauses: readonly Clause[], values: Assignment): unknown[] {
  const { range } = variable;
  if (range.choices) return [...range.choices];
  const kinds = new Set<Kind>(range.type ? [range.type === 'integer' ? 'number' : range.type] : []);
  const [literals, points, fields]: [unknown[], number[], string[]] = [[], [], []];
  let reach = 1;
  for (const clause of clauses) {
    for (const atom of clause.atoms) {
      const [own, others] = [true, false].map((is) => atom.reads.filter((read) => (read.variable === variable) === is));
      if (own!.length === 0) continue;
      const clues = cluesOf(atom);
      for (const { node, parent } of range.type ? [] : own!)
        kindsFrom(clause, atom, node, parent).forEach((kind) => kinds.add(kind));
      literals.push(...clues.literals, ...others!.flatMap((read) => values.get(read.variable) ?? []));
      fields.push(...clues.fields);
      reach = Math.max(reach, clues.modulus);
      if (!kinds.has('number')) continue;
      const turns = (others!.length === 0 && turningPoints.get(atom)) || turningPoint(variable, clause, atom, values);
      if (others!.length === 0) turningPoints.set(atom, turns);
      points.push(
        ...(turns.length > 0 && !clues.modulus ? turns : clues.literals.filter((one) => typeof one === 'number')),
      );
    }
  }
  const numbers = (near: readonly unknown[]): number[] =>
    numbersAround(
      near.filter((point) => typeof point === 'number'),
      reach,
    );
  const scalars = (): unknown[] => [...literals, ...numbers(literals), 'example', USUAL_NUMBER, true, false];
  const keys = literals.filter((literal) => typeof literal === 'string');
  const makers: Record<Kind, () => unknown[]> = {
    number: () => [...numbers(points), USUAL_NUMBER, ...numbers([range.min, range.max, 0, FAR, -FAR])],
    string: () => textsFrom(literals),
    boolean: () => [true, false],
    list: () => listsFrom(literals, scalars(), fields),
    map: () => scalars().map((scalar) => Object.fromEntries(keys.map((key) => [key, scalar]))),
    absent: () => [undefined, ...(kinds.size === 1 ? ['example'] : [])],
  };
  const all = [...[...kinds].flatMap((kind) => makers[kind]()), ...(literals.includes(null) ? [null] : [])];
  return [...new Set(all)].filter((value) => isInRange(value, range));
}
