import { Module } from '@nestjs/common';
import { DrivingModule } from '../driving/driving.module.js';
import { RunsModule } from '../runs/runs.module.js';
import { ApproveSuiteHandler } from './approve-suite.js';
import { Conductors } from './conductors.js';
import { SUITE_FIELD_RESOLVERS } from './suite-fields.resolver.js';
import { SuiteRuns } from './suite-runs.js';
import { SuiteTests } from './suite-tests.js';
import { SUITE_COMMAND_HANDLERS } from './suite.commands.js';
import { SUITE_QUERY_HANDLERS } from './suite.queries.js';
import { SuiteResolver } from './suite.resolver.js';

@Module({
  imports: [DrivingModule, RunsModule],
  providers: [
    SuiteResolver,
    SuiteTests,
    SuiteRuns,
    Conductors,
    ApproveSuiteHandler,
    ...SUITE_FIELD_RESOLVERS,
    ...SUITE_COMMAND_HANDLERS,
    ...SUITE_QUERY_HANDLERS,
  ],
})
export class SuitesModule {}
