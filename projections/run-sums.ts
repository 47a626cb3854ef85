import { hash } from 'node:crypto';
import { Column, Entity, type EntityManager, PrimaryColumn } from 'typeorm';
import { SLOT_MINUTES, slotStart } from '../src/domain/governance/slots.js';
import {
  addSums,
  type Breakdown,
  type Counts,
  type Group,
  noSums,
  type Sums,
  sumsOf,
} from '../src/domain/governance/totals.js';
import { saveRows, storable } from '../src/record/projections/projection.js';
import { RUNS_VERSION, type RunRow } from './run-rows.js';

/** The sums of the runs of one scope that started in one slot of time. */
@Entity(`run_sums_v${RUNS_VERSION}`)
export class RunSumsRow implements Sums {
  @PrimaryColumn('uuid') scope!: string;
  @PrimaryColumn('integer') minutes!: number;
  @PrimaryColumn('double precision') start!: number;
  @Column('text') pricedUsd!: string;
  @Column('simple-json') counts!: Counts;
  @Column('simple-json') breakdown!: Breakdown;
}

/** The fields of the run filter that have sums of their own, in any combination. Each has few values. */
const SCOPED = {
  tag: (run: RunRow) => run.tags,
  model: (run: RunRow) => [run.model],
  environment: (run: RunRow) => [run.environment],
  worker: (run: RunRow) => [run.worker],
};

/** These have sums only by themselves. Nearly every run has the same origin, and the others have too many values. */
const SCOPED_ALONE = {
  origin: (run: RunRow) => [run.origin],
  caseId: (run: RunRow) => [run.caseId],
  change: (run: RunRow) => run.changes,
};

function scopeNamed(...parts: string[]): string {
  return hash('sha256', JSON.stringify(parts.map(storable))).slice(0, 32);
}

/** The scope whose runs are exactly those that meet these conditions, if there is one. */
export function scopeOf(workspace: string, conditions: object): string | null {
  const given = new Map(Object.entries(conditions).filter(([, value]) => value != null) as [string, string][]);
  const fields = Object.keys(given.size === 1 ? { ...SCOPED, ...SCOPED_ALONE } : SCOPED).filter((field) =>
    given.has(field),
  );
  return fields.length < given.size
    ? null
    : scopeNamed(workspace, ...fields.flatMap((field) => [field, given.get(field)!]));
}

function scopesOf(run: RunRow): Set<string> {
  const combinations = Object.entries(SCOPED).reduce<string[][]>(
    (wider, [field, valuesOf]) => [
      ...wider,
      ...valuesOf(run).flatMap((value) => (value === null ? [] : wider.map((parts) => [...parts, field, value]))),
    ],
    [[]],
  );
  const alone = Object.entries(SCOPED_ALONE).flatMap(([field, valuesOf]) =>
    valuesOf(run).map((value) => [field, value]),
  );
  return new Set([...combinations, ...alone].map((parts) => scopeNamed(run.workspace, ...parts)));
}

function groupOf({ marks, amounts, pricedUsd, model, promptVersion, caseId }: RunRow): Group {
  return { marks, amounts, pricedUsd, model, promptVersion, caseId, runs: 1 };
}

/** So that a row is the same text in whatever order its runs were added. */
function inOrder<Value>(value: Value): Value {
  if (typeof value !== 'object') return value;
  const names = Object.keys(value!).sort() as (keyof Value)[];
  return Object.fromEntries(names.map((name) => [name, inOrder(value![name])])) as Value;
}

/** No amount changes without a mark, nor any scope but these. */
function shareOf({ marks, worker, changes }: RunRow): string {
  return JSON.stringify([marks, worker, changes]);
}

/** Moves each run's share from what it was to what it is. */
export async function updateSums(db: EntityManager, changes: readonly { was?: RunRow; is: RunRow }[]): Promise<void> {
  const rows = new Map<string, RunSumsRow>();
  const keyOf = (scope: string, minutes: number, start: number): string => `${scope} ${minutes} ${start}`;
  function add(run: RunRow, sign: number): void {
    const sums = sumsOf(groupOf(run));
    for (const scope of scopesOf(run)) {
      for (const minutes of SLOT_MINUTES) {
        const start = slotStart(run.startedAt.getTime(), minutes);
        const key = keyOf(scope, minutes, start);
        if (!rows.has(key)) rows.set(key, { scope, minutes, start, ...noSums() });
        addSums(rows.get(key)!, sums, sign);
      }
    }
  }
  for (const { was, is } of changes) {
    if (was && shareOf(was) === shareOf(is)) continue;
    if (was) add(was, -1);
    add(is, 1);
  }
  if (rows.size === 0) return;

  const wanted = [...rows.values()];
  const stored = await db.query<{ place: string; pricedUsd: string; counts: string; breakdown: string }[]>(
    `select place, sums.* from unnest($1::uuid[], $2::integer[], $3::float8[]) with ordinality slot(scope, minutes, start, place),
     lateral (select "pricedUsd", counts, breakdown from run_sums_v${RUNS_VERSION}
              where (scope, minutes, start) = (slot.scope, slot.minutes, slot.start) limit 1) sums`,
    [wanted.map((row) => row.scope), wanted.map((row) => row.minutes), wanted.map((row) => row.start)],
  );
  for (const { place, pricedUsd, counts, breakdown } of stored) {
    const sums = { pricedUsd, counts: JSON.parse(counts) as Counts, breakdown: JSON.parse(breakdown) as Breakdown };
    addSums(wanted[Number(place) - 1]!, sums);
  }
  // A run that moves to another worker can leave a slot empty, and a rebuild may never make that row.
  const isEmpty = ({ counts }: RunSumsRow): boolean => Object.keys(counts).length === 0;
  for (const { scope, minutes, start } of wanted.filter(isEmpty))
    await db.delete(RunSumsRow, { scope, minutes, start });
  await saveRows(db, RunSumsRow, wanted.filter((row) => !isEmpty(row)).map(inOrder));
}
