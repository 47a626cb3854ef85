import { Module } from '@nestjs/common';
import { DrivingModule } from '../driving/driving.module.js';
import { PREPARATION_HANDLERS } from './preparation.commands.js';
import { WORKFLOW_COMMAND_HANDLERS } from './workflow.commands.js';
import { WORKFLOW_QUERY_HANDLERS } from './workflow.queries.js';
import { WORKFLOW_RESOLVERS } from './workflow.resolver.js';

@Module({
  imports: [DrivingModule],
  providers: [...WORKFLOW_RESOLVERS, ...WORKFLOW_COMMAND_HANDLERS, ...WORKFLOW_QUERY_HANDLERS, ...PREPARATION_HANDLERS],
})
export class WorkflowsModule {}
