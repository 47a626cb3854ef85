import { isInRange } from '../../domain/workflows/workflow.js';
import type { Assignment, Clause, Variable } from './clauses.js';
import { type Found, partnersOf, searchValues } from './value-search.js';

const LARGEST_CORE_TO_SHRINK = 24;

/** Sets of clauses that cannot hold together, by each of their members. They outlive one path. */
export type Contradictions = Map<Clause, ReadonlySet<Clause>[]>;

/** The clauses of a path so far, and values under which all of them hold. */
export class Solver {
  readonly values: Assignment = new Map();
  /** Whether some search was cut short, so that "none" may only mean "none was found". */
  gaveUp = false;
  private readonly active = new Map<Clause, number>();
  private readonly reading = new Map<Variable, Set<Clause>>();
  private readonly pinned = new Set<Variable>();

  constructor(
    /** Values to try before any other, such as those of an existing test. */
    private readonly preferred: (variable: Variable) => unknown[],
    private readonly contradictions: Contradictions,
  ) {}

  has(clause: Clause): boolean {
    return this.active.has(clause);
  }

  reads(variable: Variable): boolean {
    return Boolean(this.reading.get(variable)?.size);
  }

  /** Adds clauses, or gives a set of them and of earlier ones that cannot hold together. */
  add(clauses: readonly Clause[]): ReadonlySet<Clause> | null {
    const isThere = (clause: Clause): boolean => this.has(clause) || clauses.includes(clause);
    const known = clauses
      .flatMap((clause) => this.contradictions.get(clause) ?? [])
      .find((core) => [...core].every(isThere));
    if (known) return known;
    const variables = [...new Set(clauses.flatMap((clause) => clause.variables))];
    const fresh = variables.filter((variable) => !this.reads(variable) && !this.pinned.has(variable));
    for (const variable of fresh) this.values.delete(variable);
    let found = this.search(fresh, clauses);
    if ('core' in found) found = this.searchAround(clauses);
    if ('core' in found) return this.learn(found);
    this.adopt(found.values);
    for (const clause of clauses) {
      this.active.set(clause, (this.active.get(clause) ?? 0) + 1);
      for (const variable of clause.variables)
        this.reading.set(variable, (this.reading.get(variable) ?? new Set()).add(clause));
    }
    return null;
  }

  remove(clauses: readonly Clause[]): void {
    for (const clause of clauses) {
      this.active.set(clause, this.active.get(clause)! - 1);
      if (this.active.get(clause)) continue;
      this.active.delete(clause);
      for (const variable of clause.variables) this.reading.get(variable)!.delete(clause);
    }
  }

  /** Forgets what was chosen on paths that were given up. */
  settle(): void {
    for (const variable of this.values.keys()) if (!this.reads(variable)) this.values.delete(variable);
  }

  /** Chooses, where it can, the values that a clause lacks so that it holds. It changes none that were chosen. */
  fill(clause: Clause): boolean {
    const found = this.search(
      clause.variables.filter((variable) => !this.values.has(variable)),
      [clause],
    );
    if ('values' in found) this.adopt(found.values);
    return 'values' in found;
  }

  /** Fixes values for good, if the others can be chosen around them. Otherwise nothing changes. */
  pin(given: Assignment, forGood = true): boolean {
    const entries = [...given];
    if (entries.some(([variable, value]) => this.pinned.has(variable) && this.values.get(variable) !== value))
      return false;
    const added = [...given.keys()].filter((variable) => !this.pinned.has(variable));
    const before = added.map((variable): [Variable, unknown] => [variable, this.values.get(variable)]);
    this.adopt(given);
    for (const variable of added) this.pinned.add(variable);
    const found = this.searchAround([...new Set(added.flatMap((variable) => [...(this.reading.get(variable) ?? [])]))]);
    const stays = 'values' in found && forGood;
    this.adopt(stays ? found.values : new Map(before));
    if (!stays) for (const variable of added) this.pinned.delete(variable);
    return 'values' in found;
  }

  private adopt(values: Assignment): void {
    for (const [variable, value] of values) this.values.set(variable, value);
  }

  /**
   * Solves the clauses alone, then adds the oldest other one that their solution breaks, and so on. Few of a long path's
   * clauses ever matter, so each search stays small, and so does a contradiction.
   */
  private searchAround(clauses: readonly Clause[]): Found {
    for (const working = [...clauses]; ;) {
      const free = [...new Set(working.flatMap(({ variables }) => variables))].filter((one) => !this.pinned.has(one));
      const found = this.search(free, working);
      if ('core' in found) return found;
      const values = { get: (one: Variable) => (found.values.has(one) ? found.values : this.values).get(one) };
      const changed = free.filter((variable) => found.values.get(variable) !== this.values.get(variable));
      const broken = changed.flatMap((variable) => {
        for (const clause of this.reading.get(variable) ?? []) if (!clause.holds(values)) return [clause];
        return [];
      });
      if (broken.length === 0) return found;
      working.push(...new Set(broken));
    }
  }

  private search(variables: readonly Variable[], clauses: readonly Clause[]): Found {
    const firstChoices = (variable: Variable): unknown[] =>
      [...(this.values.has(variable) ? [this.values.get(variable)] : []), ...this.preferred(variable)].filter((value) =>
        isInRange(value, variable.range),
      );
    const free = variables.toSorted((a, b) => Number(b.owner === 'input') - Number(a.owner === 'input'));
    const found = searchValues(free, clauses, this.values, firstChoices);
    if ('values' in found || found.gaveUp) return found;
    // In `a == b * 3 && b > 500`, `a` follows from `b` and not the other way round.
    const core = [...found.core];
    if (!free.some((variable) => partnersOf(variable, core).some((other) => free.includes(other)))) return found;
    const other = searchValues(free.toReversed(), clauses, this.values, firstChoices);
    return 'values' in other ? other : { core: new Set([...core, ...other.core]), gaveUp: other.gaveUp };
  }

  /** The smaller a contradiction, the more paths it rules out. */
  private learn({ core: large, gaveUp }: Extract<Found, { core: unknown }>): ReadonlySet<Clause> {
    this.gaveUp ||= gaveUp;
    if (gaveUp) return large;
    const core = new Set(large);
    for (const clause of core.size <= LARGEST_CORE_TO_SHRINK ? [...core].reverse() : []) {
      const rest = [...core].filter((other) => other !== clause);
      const found = this.search([...new Set(rest.flatMap(({ variables }) => variables))], rest);
      if ('core' in found && !found.gaveUp) core.delete(clause);
    }
    for (const clause of core) this.contradictions.set(clause, [...(this.contradictions.get(clause) ?? []), core]);
    return core;
  }
}
