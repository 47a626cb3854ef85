import { isInRange } from '../../domain/workflows/workflow.js';
import { candidatesFor, numbersAround } from './candidates.js';
import type { Assignment, Clause, Variable } from './clauses.js';

const MOST_TRIALS = 50_000;

export type Found =
  | { readonly values: Assignment }
  // `core`: clauses that no values were found for together.
  | { readonly core: ReadonlySet<Clause>; readonly gaveUp: boolean };

/** The other variables that one is compared or calculated with. */
export function partnersOf(variable: Variable, clauses: readonly Clause[]): Variable[] {
  const atoms = clauses.flatMap((clause) => (clause.variables.length > 1 ? clause.atoms : []));
  return atoms
    .map(({ reads }) => reads.map((read) => read.variable))
    .flatMap((read) => (read.includes(variable) ? read.filter((other) => other !== variable) : []));
}

/**
 * Finds values for `free` under which all clauses hold, by trying candidates in order. From a dead end it jumps back to
 * the latest variable that had a part in it.
 */
export function searchValues(
  free: readonly Variable[],
  clauses: readonly Clause[],
  held: Assignment,
  firstChoices: (variable: Variable) => unknown[],
): Found {
  const place = new Map(free.map((variable, at) => [variable, at]));
  const values: Assignment = new Map();
  const reading = free.map((): Clause[] => []);
  const due = free.map((): Clause[] => []);
  const core = new Set<Clause>();
  let trials = 0;
  for (const clause of clauses) {
    const places = clause.variables.flatMap((variable) => place.get(variable) ?? []);
    for (const variable of clause.variables) if (!place.has(variable)) values.set(variable, held.get(variable));
    if (places.length === 0 && !clause.holds(values)) return { core: new Set([clause]), gaveUp: false };
    for (const at of places) reading[at]!.push(clause);
    if (places.length > 0) due[Math.max(...places)]!.push(clause);
  }
  // Those that need no other choice are asked first, since they blame none.
  const isAlone = (clause: Clause): boolean => clause.variables.filter((variable) => place.has(variable)).length === 1;
  const alone = due.map((list) => list.filter(isAlone));
  const shared = due.map((list) => list.filter((clause) => !isAlone(clause)));

  function broken(at: number, value: unknown, among: readonly Clause[]): Clause | undefined {
    values.set(free[at]!, value);
    const clause = among.find((one) => !one.holds(values));
    values.delete(free[at]!);
    if (clause) core.add(clause);
    return clause;
  }

  /** In `a > b && b > 500`, only `b` tells what is worth trying for `a`. */
  function nearPartners(at: number): number[] {
    const linked = new Set([at]);
    for (const one of linked)
      for (const partner of partnersOf(free[one]!, reading[one]!))
        if (place.get(partner)! > at) linked.add(place.get(partner)!);
    const points = [...linked]
      .slice(1)
      .flatMap((other) =>
        [...firstChoices(free[other]!), ...candidatesFor(free[other]!, reading[other]!, values)].filter(
          (value): value is number => typeof value === 'number' && !broken(other, value, alone[other]!),
        ),
      );
    return numbersAround([...new Set(points)], 2).filter((value) => isInRange(value, free[at]!.range));
  }

  function* candidates(at: number): Generator<unknown> {
    yield* firstChoices(free[at]!);
    const own = candidatesFor(free[at]!, reading[at]!, values);
    yield* own;
    if (own.some((value) => typeof value === 'number')) yield* nearPartners(at);
  }

  /** Null on success, else the earlier variables that are to blame. */
  function choose(at: number): Set<number> | null {
    if (at === free.length) return null;
    const blamed = new Set<number>();
    const tried = new Set<unknown>();
    for (const value of candidates(at)) {
      if (tried.has(value) || broken(at, value, alone[at]!)) continue;
      if (++trials > MOST_TRIALS) break;
      tried.add(value);
      const clause = broken(at, value, shared[at]!);
      if (!clause) values.set(free[at]!, value);
      const culprits = clause
        ? new Set(clause.variables.flatMap((variable) => place.get(variable) ?? []))
        : choose(at + 1);
      if (!culprits) return null;
      values.delete(free[at]!);
      if (!culprits.delete(at)) return culprits;
      for (const culprit of culprits) blamed.add(culprit);
    }
    return blamed;
  }

  if (!choose(0)) return { values };
  return trials > MOST_TRIALS ? { core: new Set(clauses), gaveUp: true } : { core, gaveUp: false };
}
