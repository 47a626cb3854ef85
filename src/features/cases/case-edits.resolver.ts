import { Args, ID, Mutation, Resolver } from '@nestjs/graphql';
import type { Principal } from '../../domain/access/principal.js';
import { retagged } from '../../domain/cases/library.js';
import { UsesBuses } from '../api/buses.js';
import { Needs } from '../api/permission.guard.js';
import { Caller } from '../api/request-context.js';
import { ArchiveCase, EditCase } from './case-edits.js';
import { CaseEditInput, CaseTagInput, contentOf, filesOf } from './case.inputs.js';
import { CaseResult, CaseType, caseTypeOf } from './case.types.js';

@Resolver()
export class CaseEditsResolver extends UsesBuses {
  @Mutation(() => CaseResult, { description: 'Replaces the content of a case, title included, as its next version.' })
  @Needs('edit cases')
  async caseEdit(@Caller() caller: Principal, @Args('input') input: CaseEditInput): Promise<CaseType> {
    const edit: EditCase['edit'] = (latest) => ({
      content: contentOf(input),
      files: input.files ? filesOf(input.files) : latest.files,
      passwords: input.passwords ?? 'REFUSE',
    });
    return caseTypeOf(await this.commands.execute(new EditCase(caller, input.id, edit, input.basedOnVersion)));
  }

  @Mutation(() => CaseResult, { description: "Adds and removes tags, as the case's next version." })
  @Needs('edit cases')
  async caseTag(@Caller() caller: Principal, @Args('input') { id, add, remove }: CaseTagInput): Promise<CaseType> {
    const edit: EditCase['edit'] = ({ content, files }) => ({
      content: { ...content, tags: retagged(content.tags, add, remove) },
      files,
    });
    return caseTypeOf(await this.commands.execute(new EditCase(caller, id, edit)));
  }

  @Mutation(() => CaseResult, { description: 'Takes a case out of lists. Its versions and runs stay.' })
  @Needs('edit cases')
  async caseArchive(@Caller() caller: Principal, @Args('id', { type: () => ID }) id: string): Promise<CaseType> {
    return caseTypeOf(await this.commands.execute(new ArchiveCase(caller, id, true)));
  }

  @Mutation(() => CaseResult, { description: 'Brings a case back from the archive.' })
  @Needs('edit cases')
  async caseRestore(@Caller() caller: Principal, @Args('id', { type: () => ID }) id: string): Promise<CaseType> {
    return caseTypeOf(await this.commands.execute(new ArchiveCase(caller, id, false)));
  }
}
