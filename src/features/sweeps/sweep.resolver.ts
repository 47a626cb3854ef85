import { Args, Context, ID, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import type { Member } from '../../domain/access/members.js';
import type { Principal } from '../../domain/access/principal.js';
import { MemberType } from '../access/access.types.js';
import { loadMember } from '../access/member-loader.js';
import { UsesBuses } from '../api/buses.js';
import { connectionOf, type Page } from '../api/connection.js';
import { Needs } from '../api/permission.guard.js';
import { orRefusal } from '../api/refusals.js';
import { Caller, type RequestContext } from '../api/request-context.js';
import { AdvanceSweep, ApproveSweep, GetSweep, ListSweeps, StartSweep } from './sweep.handlers.js';
import { SweepApproveInput, SweepListArgs, SweepStartInput } from './sweep.inputs.js';
import { SweepApprovalType, SweepType, sweepTypeOf } from './sweep.types.js';

const SweepConnection = connectionOf('ModelSweep', SweepType);
const SweepResult = orRefusal('ModelSweep', SweepType);

@Resolver(() => SweepType)
export class SweepResolver extends UsesBuses {
  @Query(() => SweepType, { description: 'A sweep.' })
  @Needs('read runs')
  async sweep(@Caller() { workspace }: Principal, @Args('id', { type: () => ID }) id: string): Promise<SweepType> {
    return sweepTypeOf(await this.queries.execute(new GetSweep(workspace, id)));
  }

  @Query(() => SweepConnection, { description: 'The sweeps of the workspace, newest first.' })
  @Needs('read runs')
  async sweeps(@Caller() { workspace }: Principal, @Args() args: SweepListArgs): Promise<Page<SweepType>> {
    return (await this.queries.execute(new ListSweeps(workspace, args))).map(sweepTypeOf);
  }

  @Mutation(() => SweepResult, {
    description:
      'Starts a sweep and its first trial. Run the tests with its id as `sweepId`, then call `sweepAdvance`.',
  })
  @Needs('start runs')
  async sweepStart(@Caller() caller: Principal, @Args('input') input: SweepStartInput): Promise<SweepType> {
    return sweepTypeOf(await this.commands.execute(new StartSweep(caller, input)));
  }

  @Mutation(() => SweepResult, {
    description: "Measures the open trial from its runs' logs, then begins the next or ends the sweep.",
  })
  @Needs('start runs')
  async sweepAdvance(@Caller() caller: Principal, @Args('id', { type: () => ID }) id: string): Promise<SweepType> {
    return sweepTypeOf(await this.commands.execute(new AdvanceSweep(caller, id)));
  }

  @Mutation(() => SweepResult, {
    description:
      "Approves what a sweep recommends. Of the pipeline, it takes an admin, and sets the workspace's models. A workflow's file is its owner's to change.",
  })
  @Needs('sign off runs')
  async sweepApprove(@Caller() caller: Principal, @Args('input') input: SweepApproveInput): Promise<SweepType> {
    return sweepTypeOf(await this.commands.execute(new ApproveSweep(caller, input)));
  }

  @ResolveField(() => MemberType, { description: 'Who started it.' })
  startedBy(@Parent() sweep: SweepType, @Context() context: RequestContext): Promise<Member | null> {
    return loadMember(this.queries, context, sweep.startedById);
  }
}

@Resolver(() => SweepApprovalType)
export class SweepApprovalResolver extends UsesBuses {
  @ResolveField(() => MemberType, { description: 'Who approved.' })
  approver(@Parent() approval: SweepApprovalType, @Context() context: RequestContext): Promise<Member | null> {
    return loadMember(this.queries, context, approval.by);
  }
}
