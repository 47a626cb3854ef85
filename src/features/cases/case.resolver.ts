import { Args, Context, ID, Int, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import type { Member } from '../../domain/access/members.js';
import type { Principal } from '../../domain/access/principal.js';
import type { CaseDraft } from '../../domain/cases/library.js';
import { MemberType } from '../access/access.types.js';
import { loadMember } from '../access/member-loader.js';
import { UsesBuses } from '../api/buses.js';
import { connectionOf, type Page, PageArgs, pageOfList } from '../api/connection.js';
import { Needs } from '../api/permission.guard.js';
import { Caller, type RequestContext } from '../api/request-context.js';
import { AddCases, ImportCases, SettlePasswords } from './case.commands.js';
import { CaseImportInput, CaseInput, CasePasswordsSettleInput, CaseSaveAllInput, draftOf } from './case.inputs.js';
import { FindArchived, GetCaseVersions, ListCases, ListCaseTags, pickVersion } from './case.queries.js';
import {
  CaseFilter,
  CaseImportResult,
  CaseImportType,
  CaseResult,
  CaseType,
  caseTypeOf,
  SettledPasswordsResult,
  SettledPasswordsType,
  TagCountType,
} from './case.types.js';

const CaseConnection = connectionOf('Case', CaseType);
const TagCountConnection = connectionOf('TagCount', TagCountType);

const draftToSave = (input: CaseInput): CaseDraft => ({ ...draftOf(input), passwords: input.passwords ?? 'REFUSE' });

@Resolver(() => CaseType)
export class CaseResolver extends UsesBuses {
  @Query(() => CaseType, { description: 'A case: its latest version, unless another is named.' })
  @Needs('read runs')
  async case(
    @Caller() caller: Principal,
    @Args('id', { type: () => ID }) id: string,
    @Args('version', { type: () => Int, nullable: true }) version: number | null,
  ): Promise<CaseType> {
    return caseTypeOf(pickVersion(await this.queries.execute(new GetCaseVersions(caller.workspace, id)), version));
  }

  @Query(() => CaseConnection, { description: 'The latest version of each case, by title.' })
  @Needs('read runs')
  async cases(
    @Caller() caller: Principal,
    @Args() page: PageArgs,
    @Args('filter', { type: () => CaseFilter, nullable: true }) filter: CaseFilter | null,
  ): Promise<Page<CaseType>> {
    return (await this.queries.execute(new ListCases(caller.workspace, filter ?? {}, page))).map(caseTypeOf);
  }

  @Query(() => CaseConnection, { description: 'Every version of a case, oldest first.' })
  @Needs('read runs')
  async caseVersions(
    @Caller() caller: Principal,
    @Args('id', { type: () => ID }) id: string,
    @Args() page: PageArgs,
  ): Promise<Page<CaseType>> {
    const versions = await this.queries.execute(new GetCaseVersions(caller.workspace, id));
    return pageOfList(versions, page, this.limits.listPage).map(caseTypeOf);
  }

  @Query(() => TagCountConnection, { description: 'The tags that cases have.' })
  @Needs('read runs')
  async caseTags(@Caller() caller: Principal, @Args() page: PageArgs): Promise<Page<TagCountType>> {
    return pageOfList(await this.queries.execute(new ListCaseTags(caller.workspace)), page, this.limits.listPage);
  }

  @ResolveField(() => Boolean, { description: 'Whether the case is in the archive now.' })
  archived(@Parent() { id }: CaseType, @Context() context: RequestContext): Promise<boolean> {
    return context.batch('archived cases', id, async (ids) => {
      const archived = await this.queries.execute(new FindArchived(ids));
      return (one) => archived.has(one);
    });
  }

  @ResolveField(() => String, { description: 'This version as a Markdown file, which reads back the same.' })
  async markdown(@Parent() { content }: CaseType): Promise<string> {
    return (await import('../../sources/write-markdown.js')).writeMarkdown(content);
  }

  @ResolveField(() => MemberType, { description: 'Who saved this version.' })
  savedBy(@Parent() saved: CaseType, @Context() context: RequestContext): Promise<Member | null> {
    return loadMember(this.queries, context, saved.savedById);
  }

  @Mutation(() => CaseResult, { description: 'Saves a case to the library, as a new version if its content changed.' })
  @Needs('edit cases')
  async caseSave(@Caller() caller: Principal, @Args('input') input: CaseInput): Promise<CaseType> {
    return (await this.caseSaveAll(caller, { cases: [input] })).cases[0]!;
  }

  @Mutation(() => CaseImportResult, { description: 'Saves several cases, as `caseSave` does one.' })
  @Needs('edit cases')
  async caseSaveAll(@Caller() caller: Principal, @Args('input') { cases }: CaseSaveAllInput): Promise<CaseImportType> {
    const drafts = cases.map(draftToSave);
    return { cases: (await this.commands.execute(new AddCases(caller, drafts))).map(caseTypeOf), warnings: [] };
  }

  @Mutation(() => SettledPasswordsResult, {
    description:
      'Makes secrets of the likely passwords in cases, or refuses them, and stores no case. Send it before the first of several requests, any of which may hold such a value elsewhere.',
  })
  @Needs('start runs')
  async casePasswordsSettle(
    @Caller() caller: Principal,
    @Args('input') { cases }: CasePasswordsSettleInput,
  ): Promise<SettledPasswordsType> {
    return { secrets: await this.commands.execute(new SettlePasswords(caller, cases.map(draftToSave))) };
  }

  @Mutation(() => CaseImportResult, { description: 'Reads the cases in a document, and saves each to the library.' })
  @Needs('edit cases')
  async caseImport(@Caller() caller: Principal, @Args('input') input: CaseImportInput): Promise<CaseImportType> {
    const { cases, warnings } = await this.commands.execute(new ImportCases(caller, input));
    return { cases: cases.map(caseTypeOf), warnings };
  }
}
