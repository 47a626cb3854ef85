import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import { type ChangeEvent, changeIdOf } from '../src/domain/changes/change-events.js';
import type { Recorded } from '../src/domain/log/event.js';
import { loadRows, type Projection, saveRows } from '../src/record/projections/projection.js';

const version = 1;

/** Only for finding a change. What a change holds, and its gate, are read from events. */
@Entity(`changes_v${version}`)
@Index(['workspace', 'updatedAt', 'id'])
export class ChangeRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspace!: string;
  @Column('timestamptz') updatedAt!: Date;
  @Column('text') searchable!: string;
  @Column('simple-json') listing!: { reference: string; title: string | null; updatedAt: string };
}

export const changesProjection: Projection = {
  name: 'changes',
  version,
  entities: [ChangeRow],
  takes: (event) => changeIdOf(event) !== null,

  async apply(page, db) {
    const events = page.events as Recorded<ChangeEvent>[];
    const rows = await loadRows(db, ChangeRow, events.map(changeIdOf));
    for (const event of events) {
      const { workspace, time, type, data } = event;
      const id = changeIdOf(event)!;
      const before = rows.get(id)?.listing ?? { reference: data.reference, title: null };
      const listing = { ...before, ...(type === 'ChangeDefined' && { title: data.after.title }), updatedAt: time };
      const searchable = `${listing.reference} ${listing.title ?? ''}`;
      rows.set(id, { id, workspace, updatedAt: new Date(time), searchable, listing });
    }
    await saveRows(db, ChangeRow, [...rows.values()]);
  },
};
