import { Query, QueryHandler } from '@nestjs/cqrs';
import { Any, type EntityManager, type SelectQueryBuilder } from 'typeorm';
import {
  CaseArchiveRow,
  CaseRow,
  casesProjection,
  folded,
  type SavedCase,
  savedCaseOf,
} from '../../../projections/cases.js';
import { caseStream } from '../../domain/cases/case-events.js';
import { caseHistory } from '../../domain/cases/library.js';
import { storable } from '../../record/projections/projection.js';
import { type Page, type PageArgs, pageOfRows } from '../api/connection.js';
import { narrow } from '../api/narrow.js';
import { checkedId, notFound } from '../platform/ids.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import type { CaseFilter, TagCountType } from './case.types.js';

/** Oldest first, and never empty. */
export class GetCaseVersions extends Query<SavedCase[]> {
  constructor(
    readonly workspace: string,
    readonly id: string,
  ) {
    super();
  }
}

@QueryHandler(GetCaseVersions)
class GetCaseVersionsHandler extends UsesPlatform {
  async execute({ workspace, id }: GetCaseVersions): Promise<SavedCase[]> {
    const { versions } = await this.platform.streams.state(caseHistory, caseStream(workspace, checkedId('case', id)));
    if (versions.length === 0) throw notFound('case', id);
    return versions.map(savedCaseOf);
  }
}

export function pickVersion(versions: readonly SavedCase[], version: number | null | undefined): SavedCase {
  const saved = versions[(version ?? versions.length) - 1];
  if (!saved) throw notFound(`version ${version} of the case`, versions[0]!.id);
  return saved;
}

export class ListCases extends Query<Page<SavedCase>> {
  constructor(
    readonly workspace: string,
    readonly filter: CaseFilter,
    readonly page: PageArgs,
  ) {
    super();
  }
}

function casesIn(db: EntityManager, workspace: string, filter: CaseFilter): SelectQueryBuilder<CaseRow> {
  const archive = db.dataSource.getMetadata(CaseArchiveRow).tableName;
  const wanted = {
    words: filter.search && folded(storable(filter.search)).split(/\s+/),
    tag: filter.tag && folded(filter.tag.replace(/^@/, '')),
    archived: filter.archived ?? false,
  };
  return narrow(
    db.createQueryBuilder(CaseRow, 'item'),
    workspace,
    { ...wanted, words: wanted.words || null },
    {
      words: 'not exists (select from unnest(cast(:words as text[])) as word where strpos(item.words, word) = 0)',
      tag: ':tag = any(item.tags)',
      archived: `(item.id in (select id from ${archive} where archived)) = :archived`,
    },
  );
}

@QueryHandler(ListCases)
class ListCasesHandler extends UsesPlatform {
  async execute({ workspace, filter, page }: ListCases): Promise<Page<SavedCase>> {
    const query = casesIn(await this.platform.projector.read(casesProjection), workspace, filter);
    const byTitle = { name: 'title', key: 'lower(item.title)', direction: 'ASC' } as const;
    return (await pageOfRows(query, byTitle, page, this.platform.config.limits.listPage)).map((row) => row.latest);
  }
}

export class ListCaseTags extends Query<TagCountType[]> {
  constructor(readonly workspace: string) {
    super();
  }
}

@QueryHandler(ListCaseTags)
class ListCaseTagsHandler extends UsesPlatform {
  async execute({ workspace }: ListCaseTags): Promise<TagCountType[]> {
    const db = await this.platform.projector.read(casesProjection);
    const [tags, values] = casesIn(db, workspace, {}).select('unnest(item.tags)', 'tag').getQueryAndParameters();
    return db.query(`select tag, count(*)::int as cases from (${tags}) as tags group by tag order by tag`, values);
  }
}

/** Gives those of the cases that are archived. */
export class FindArchived extends Query<Set<string>> {
  constructor(readonly ids: readonly string[]) {
    super();
  }
}

@QueryHandler(FindArchived)
class FindArchivedHandler extends UsesPlatform {
  async execute({ ids }: FindArchived): Promise<Set<string>> {
    const db = await this.platform.projector.read(casesProjection);
    return new Set((await db.findBy(CaseArchiveRow, { id: Any(ids), archived: true })).map(({ id }) => id));
  }
}

export const CASE_QUERY_HANDLERS = [GetCaseVersionsHandler, ListCasesHandler, ListCaseTagsHandler, FindArchivedHandler];
