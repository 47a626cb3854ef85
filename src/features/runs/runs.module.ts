import { Module } from '@nestjs/common';
import { DrivingModule } from '../driving/driving.module.js';
import { LiveRunsResolver } from './live-runs.resolver.js';
import { LiveScreenResolver } from './live-screen.resolver.js';
import { FrameResolver, LogEntryResolver, ModelCallResolver } from './log-entry.resolver.js';
import { OperatorResolver } from './operator.resolver.js';
import { RunDownloads } from './run-downloads.js';
import { RunFieldsResolver } from './run-fields.resolver.js';
import { RunSetups } from './run-setups.js';
import { RUN_COMMAND_HANDLERS } from './run.commands.js';
import { RUN_QUERY_HANDLERS } from './run.queries.js';
import { RunResolver } from './run.resolver.js';
import { SweepRuns } from './sweep-runs.js';
import { WorkflowSetups } from './workflow-setups.js';

@Module({
  imports: [DrivingModule],
  providers: [
    RunResolver,
    OperatorResolver,
    LogEntryResolver,
    ModelCallResolver,
    RunFieldsResolver,
    FrameResolver,
    LiveRunsResolver,
    LiveScreenResolver,
    RunSetups,
    WorkflowSetups,
    SweepRuns,
    RunDownloads,
    ...RUN_COMMAND_HANDLERS,
    ...RUN_QUERY_HANDLERS,
  ],
  exports: [RunSetups],
})
export class RunsModule {}
