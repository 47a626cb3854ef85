import { Module } from '@nestjs/common';
import { CASE_EDIT_HANDLERS } from './case-edits.js';
import { CaseEditsResolver } from './case-edits.resolver.js';
import { CaseKeeper } from './case-keeper.js';
import { CASE_COMMAND_HANDLERS } from './case.commands.js';
import { CASE_QUERY_HANDLERS } from './case.queries.js';
import { CaseResolver } from './case.resolver.js';

@Module({
  providers: [
    CaseKeeper,
    CaseResolver,
    CaseEditsResolver,
    ...CASE_COMMAND_HANDLERS,
    ...CASE_EDIT_HANDLERS,
    ...CASE_QUERY_HANDLERS,
  ],
})
export class CasesModule {}
