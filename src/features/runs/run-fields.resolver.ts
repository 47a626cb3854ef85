import { Inject } from '@nestjs/common';
import { Args, Context, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { Member } from '../../domain/access/members.js';
import { progressOf, type RunProgress } from '../../domain/views/run-summary.js';
import { isOnPath, statusOfPhase, type StepView } from '../../domain/views/step-views.js';
import { MemberType } from '../access/access.types.js';
import { loadMember } from '../access/member-loader.js';
import { UsesBuses } from '../api/buses.js';
import { connectionOf, type Page } from '../api/connection.js';
import type { RequestContext } from '../api/request-context.js';
import { Downloads } from '../downloads/downloads.js';
import { Leases } from '../driving/leases.js';
import { LogEntryType } from './log-entry.types.js';
import { RunStateEnum } from './run.enums.js';
import { LogArgs } from './run.inputs.js';
import { GetSteps, ReadLog, WhichEnded } from './run.queries.js';
import { RunType } from './run.types.js';
import { RunPhaseType, RunStepType, stepTypeOf } from './step.types.js';

const LogEntryConnection = connectionOf('LogEntry', LogEntryType);

@Resolver(() => RunType)
export class RunFieldsResolver extends UsesBuses {
  @Inject() private readonly leases!: Leases;
  @Inject() private readonly downloads!: Downloads;

  @ResolveField(() => RunStateEnum, { description: 'How far it has got.' })
  async state(@Parent() { summary, stepViews }: RunType, @Context() context: RequestContext): Promise<RunProgress> {
    const progress = progressOf(summary);
    // An update tells of a moment that has passed, which today's leases say nothing about.
    if (progress === 'ENDED' || !summary.claimed || stepViews) return progress;
    const isDriven = await context.batch('leases', summary.id, async (ids) => {
      const held = await this.leases.held(ids);
      const idle = ids.filter((id) => !held.has(id));
      // A lease is also gone when its run has ended since it was read.
      const ended = await this.queries.execute(new WhichEnded(idle));
      return (id) => held.has(id) || ended.has(id);
    });
    return isDriven ? progress : 'INTERRUPTED';
  }

  @ResolveField(() => MemberType, { description: 'Who started it.' })
  startedBy(@Parent() run: RunType, @Context() context: RequestContext): Promise<Member | null> {
    return loadMember(this.queries, context, run.summary.startedBy);
  }

  @ResolveField(() => [RunStepType], { description: 'The steps of the test itself, in order.' })
  steps(@Parent() run: RunType, @Context() context: RequestContext): Promise<RunStepType[]> {
    return this.stepsWhere(run, context, ({ kind, phase }) => kind === 'STEP' && phase === 'TEST');
  }

  @ResolveField(() => [RunPhaseType], { description: 'The phases that it has steps in, in order.' })
  async phases(@Parent() run: RunType, @Context() context: RequestContext): Promise<RunPhaseType[]> {
    const views = await this.views(run, context);
    return [...new Set(views.map(({ phase }) => phase))].map((phase) => {
      const steps = views.filter((view) => view.phase === phase);
      return { phase, status: statusOfPhase(steps), steps: steps.map((view) => stepTypeOf(run.id, view)) };
    });
  }

  @ResolveField(() => RunStepType, { nullable: true, description: 'The step that comes next, if all goes well.' })
  async upcomingStep(@Parent() run: RunType, @Context() context: RequestContext): Promise<RunStepType | null> {
    const views = await this.views(run, context);
    const next = views[views.findLastIndex(({ status }) => status !== 'PENDING') + 1];
    return next ? stepTypeOf(run.id, next) : null;
  }

  @ResolveField(() => [RunStepType], { description: 'Its preconditions, postconditions, and pass and fail criteria.' })
  criteria(@Parent() run: RunType, @Context() context: RequestContext): Promise<RunStepType[]> {
    return this.stepsWhere(run, context, ({ kind }) => kind !== 'STEP');
  }

  @ResolveField(() => LogEntryConnection, { description: 'Its action log, oldest first, up to its `cursor`.' })
  log(@Parent() run: RunType, @Args() args: LogArgs): Promise<Page<LogEntryType>> {
    return this.queries.execute(new ReadLog(run.summary, args));
  }

  @ResolveField(() => String, {
    description: 'A short-lived link to the whole record as JSON: every event, unfiltered.',
  })
  recordUrl(@Parent() run: RunType, @Context() context: RequestContext): string {
    return this.downloads.linkTo(context, 'records', run.id);
  }

  private async stepsWhere(
    run: RunType,
    context: RequestContext,
    holds: (view: StepView) => boolean,
  ): Promise<RunStepType[]> {
    return (await this.views(run, context)).filter(holds).map((view) => stepTypeOf(run.id, view));
  }

  private async views({ id, stepViews }: RunType, context: RequestContext): Promise<readonly StepView[]> {
    const views =
      stepViews ??
      (await context.batch('steps', id, async (ids) => {
        const steps = await this.queries.execute(new GetSteps(ids));
        return (runId) => steps.get(runId)!;
      }));
    return views.filter(isOnPath);
  }
}
