import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import { caseIdOf, type CaseSaved, type CaseVersion } from '../src/domain/cases/case-events.js';
import { textsOf } from '../src/domain/cases/test-case.js';
import type { Recorded } from '../src/domain/log/event.js';
import { type Projection, saveRows } from '../src/record/projections/projection.js';

const version = 2;

export interface SavedCase extends CaseVersion {
  readonly id: string;
  readonly savedAt: string;
  readonly savedBy: string;
}

export function savedCaseOf(event: Recorded<CaseSaved>): SavedCase {
  return { ...event.data, id: caseIdOf(event), savedAt: event.time, savedBy: event.actor };
}

/** Text as it is searched, whatever the database's locale. */
export function folded(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

/** The latest version of each case. */
@Entity(`cases_v${version}`)
@Index(['workspace'])
export class CaseRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspace!: string;
  @Column('text') title!: string;
  /** Folded, as `words` is. */
  @Column('text', { array: true }) tags!: string[];
  @Column('text', { select: false }) words!: string;
  @Column('simple-json') latest!: SavedCase;
}

/** A case that was ever archived. */
@Entity(`case_archive_v${version}`)
export class CaseArchiveRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('boolean') archived!: boolean;
}

function rowOf(event: Recorded<CaseSaved>): CaseRow {
  const latest = savedCaseOf(event);
  const { id, path, content } = latest;
  const words = folded([content.externalId, path, ...content.tags, ...textsOf(content)].join('\n'));
  return { id, workspace: event.workspace, title: content.title, tags: content.tags.map(folded), words, latest };
}

export const casesProjection: Projection = {
  name: 'cases',
  version,
  entities: [CaseRow, CaseArchiveRow],
  takes: ({ type }) => ['CaseVersionSaved', 'CaseArchived', 'CaseRestored'].includes(type),

  async apply({ events }, db) {
    const rows = new Map<string, CaseRow>();
    const archive = new Map<string, CaseArchiveRow>();
    for (const event of events) {
      if (event.type === 'CaseVersionSaved') rows.set(event.stream, rowOf(event as Recorded<CaseSaved>));
      else archive.set(event.stream, { id: caseIdOf(event), archived: event.type === 'CaseArchived' });
    }
    await saveRows(db, CaseRow, [...rows.values()]);
    await saveRows(db, CaseArchiveRow, [...archive.values()]);
  },
};
