import { hash } from 'node:crypto';
import { Column, Entity, type EntityManager, PrimaryColumn } from 'typeorm';
import { type Context, groundOf, isFlip, isQuickApproval, type SignOff } from '../src/domain/governance/precedents.js';
import type { Verdict } from '../src/domain/runs/failure.js';
import type { RunEvent } from '../src/domain/runs/run-events.js';
import type { RunSummary } from '../src/domain/views/run-summary.js';
import { loadRows, saveRows } from '../src/record/projections/projection.js';
import { RUNS_VERSION } from './run-rows.js';

/** The last two verdicts on a ground, or a reviewer's last sign-off. */
@Entity(`run_precedents_v${RUNS_VERSION}`)
export class PrecedentRow {
  @PrimaryColumn('text') id!: string;
  @Column('simple-json') latest!: Verdict[] | SignOff;
}

/** A run just after an event of this type. */
export interface Development {
  readonly type: RunEvent['type'];
  readonly run: RunSummary;
}

function precedentOf({ type, run }: Development): string | null {
  const name = type === 'RunReviewed' ? run.reviews.at(-1)!.reviewer : type === 'RunEnded' && groundOf(run);
  return name ? hash('sha256', run.workspace + name, 'base64') : null;
}

/** Weighs endings and reviews, in the order of the log, against those before. Gives what is new, by run id. */
export async function weighAgainstPrecedents(
  db: EntityManager,
  developments: readonly Development[],
): Promise<Map<string, Partial<Context>>> {
  const contexts = new Map<string, Partial<Context>>();
  const weighed = developments.flatMap((development) => {
    const id = precedentOf(development);
    return id ? [{ ...development, id }] : [];
  });
  if (weighed.length === 0) return contexts;
  const stored = await loadRows(
    db,
    PrecedentRow,
    weighed.map(({ id }) => id),
  );
  const latest = new Map([...stored.values()].map((row) => [row.id, row.latest]));
  for (const { id, type, run } of weighed) {
    if (type === 'RunEnded') {
      const verdicts = (latest.get(id) ?? []) as Verdict[];
      contexts.set(run.id, { flipped: isFlip(run, verdicts) });
      latest.set(id, [run.verdict!, ...verdicts.slice(0, 1)]);
    } else {
      const isQuick = isQuickApproval(run, latest.get(id) as SignOff | undefined);
      if (!isQuick) contexts.set(run.id, { ...contexts.get(run.id), considered: true });
      latest.set(id, { runId: run.id, time: run.reviews.at(-1)!.time });
    }
  }
  await saveRows(
    db,
    PrecedentRow,
    [...latest].map(([id, value]) => ({ id, latest: value })),
  );
  return contexts;
}
