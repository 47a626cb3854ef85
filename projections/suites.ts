import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import type { Recorded } from '../src/domain/log/event.js';
import { type SuiteEvent, suiteIdOf } from '../src/domain/suites/suite-events.js';
import { suiteProgressOf, type SuiteSummary, summariseSuite } from '../src/domain/suites/suite-summary.js';
import { loadRows, type Projection, saveRows } from '../src/record/projections/projection.js';

const version = 1;

/** For lists. A suite's tests are read from its events. */
@Entity(`suites_v${version}`)
@Index(['workspace', 'startedAt', 'id'])
@Index(['startedAt'], { where: `state <> 'ENDED'` })
export class SuiteRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspace!: string;
  @Column('text') title!: string;
  @Column('text') state!: string;
  @Column('text') conductor!: string;
  @Column('text', { nullable: true }) verdict!: string | null;
  @Column('timestamptz') startedAt!: Date;
  @Column('simple-json') summary!: SuiteSummary;
}

function rowOf(summary: SuiteSummary): SuiteRow {
  const { id, workspace, title, conductor, verdict, startedAt } = summary;
  const state = suiteProgressOf(summary);
  return { id, workspace, title, state, conductor, verdict, startedAt: new Date(startedAt), summary };
}

export const suitesProjection: Projection = {
  name: 'suites',
  version,
  entities: [SuiteRow],
  takes: (event) => suiteIdOf(event) !== null,

  async apply(page, db) {
    const events = page.events as Recorded<SuiteEvent>[];
    const rows = await loadRows(db, SuiteRow, events.map(suiteIdOf));
    const suites = new Map([...rows.values()].map(({ id, summary }) => [id, summary]));
    for (const event of events) {
      const id = suiteIdOf(event)!;
      const before = suites.get(id) ?? null;
      // After a damaged event, nothing of the stream can be trusted to follow from what came before.
      if (event.seq === (before?.seq ?? 0) + 1) suites.set(id, summariseSuite(before, event));
    }
    await saveRows(db, SuiteRow, [...suites.values()].map(rowOf));
  },
};
