import { Args, Context, ID, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import type { Member } from '../../domain/access/members.js';
import type { Principal } from '../../domain/access/principal.js';
import { runOf } from '../../domain/suites/suite.js';
import type { RecordedPlan } from '../../domain/workflows/plan-events.js';
import { caseIdFor } from '../../domain/workflows/workflow-run.js';
import { MemberType } from '../access/access.types.js';
import { loadMember } from '../access/member-loader.js';
import { UsesBuses } from '../api/buses.js';
import { connectionOf, type Page } from '../api/connection.js';
import { Needs } from '../api/permission.guard.js';
import { orRefusal } from '../api/refusals.js';
import { Caller, type RequestContext } from '../api/request-context.js';
import { idNamed } from '../platform/ids.js';
import { RunResult, RunType, runTypeOf } from '../runs/run.types.js';
import { GetRunsOfSuites, GetSuite } from '../suites/suite.queries.js';
import { CaptureData, ProposeInputs } from './preparation.commands.js';
import { JudgeRun, RecordPlan } from './workflow.commands.js';
import {
  WorkflowDataCaptureInput,
  WorkflowInputsProposeInput,
  RunJudgeInput,
  WorkflowPlanRecordInput,
  WorkflowPlanListArgs,
} from './workflow.inputs.js';
import { GetPlan, GetWorkflowResult, ListPlans } from './workflow.queries.js';
import {
  CapturedResponseType,
  ProposedInputsType,
  ScenarioType,
  WorkflowPlanType,
  WorkflowResultType,
} from './workflow.types.js';

const PlanConnection = connectionOf('WorkflowPlan', WorkflowPlanType);
const PlanResult = orRefusal('WorkflowPlan', WorkflowPlanType);
const CaptureResult = orRefusal('CapturedResponse', CapturedResponseType);
const ProposalResult = orRefusal('ProposedInputs', ProposedInputsType);

function planTypeOf(workspace: string, plan: RecordedPlan): WorkflowPlanType {
  const { kind, name, suiteId } = plan;
  const scenarios = plan.scenarios.map(({ id: key, ...scenario }) => {
    const caseId = idNamed(workspace, JSON.stringify([caseIdFor({ kind, name, test: key })]));
    return { ...scenario, key, suiteId, caseId };
  });
  return { ...plan, scenarios };
}

@Resolver(() => WorkflowPlanType)
class WorkflowPlanResolver extends UsesBuses {
  @Query(() => WorkflowPlanType, { description: 'The plan of one sync of a workflow or an app.' })
  @Needs('read runs')
  async workflowPlan(
    @Caller() { workspace }: Principal,
    @Args('id', { type: () => ID }) id: string,
  ): Promise<WorkflowPlanType> {
    return planTypeOf(workspace, await this.queries.execute(new GetPlan(workspace, id)));
  }

  @Query(() => PlanConnection, { description: 'The plans of syncs, newest first.' })
  @Needs('read runs')
  async workflowPlans(
    @Caller() { workspace }: Principal,
    @Args() args: WorkflowPlanListArgs,
  ): Promise<Page<WorkflowPlanType>> {
    return (await this.queries.execute(new ListPlans(workspace, args))).map((plan) => planTypeOf(workspace, plan));
  }

  @Mutation(() => PlanResult, { description: 'Records what a sync planned.' })
  @Needs('start runs')
  async workflowPlanRecord(
    @Caller() caller: Principal,
    @Args('input') input: WorkflowPlanRecordInput,
  ): Promise<WorkflowPlanType> {
    return planTypeOf(caller.workspace, await this.commands.execute(new RecordPlan(caller, input)));
  }

  @Mutation(() => CaptureResult, { description: "Sends an `http` node's request, and records it with its response." })
  @Needs('start runs')
  workflowDataCapture(
    @Caller() caller: Principal,
    @Args('input') input: WorkflowDataCaptureInput,
  ): Promise<CapturedResponseType> {
    return this.commands.execute(new CaptureData(caller, input));
  }

  @Mutation(() => ProposalResult, { description: 'Asks the orchestrator model for values that would reach a branch.' })
  @Needs('start runs')
  async workflowInputsPropose(
    @Caller() caller: Principal,
    @Args('input') input: WorkflowInputsProposeInput,
  ): Promise<ProposedInputsType> {
    return { values: await this.commands.execute(new ProposeInputs(caller, input)) };
  }

  @ResolveField(() => MemberType, { description: 'Who ran the sync.' })
  plannedBy(@Parent() plan: WorkflowPlanType, @Context() context: RequestContext): Promise<Member | null> {
    return loadMember(this.queries, context, plan.plannedById);
  }
}

@Resolver(() => ScenarioType)
class ScenarioResolver extends UsesBuses {
  @ResolveField(() => RunType, { nullable: true, description: "Its run in the plan's suite, once it has one." })
  async run(@Parent() { suiteId, caseId }: ScenarioType, @Context() context: RequestContext): Promise<RunType | null> {
    if (suiteId === null) return null;
    return context.batch(`runs of the plans of ${suiteId}`, caseId, async (caseIds) => {
      const { tests } = await this.queries.execute(new GetSuite(context.principal.workspace, suiteId));
      const runIds = tests.flatMap((test) => (caseIds.includes(test.case.id) ? (runOf(test) ?? []) : []));
      const rows = [...(await this.queries.execute(new GetRunsOfSuites(runIds))).values()];
      const runs = new Map(rows.map((row) => [row.caseId, runTypeOf(row)]));
      return (id) => runs.get(id) ?? null;
    });
  }
}

@Resolver(() => RunType)
class WorkflowRunResolver extends UsesBuses {
  @ResolveField(() => WorkflowResultType, {
    nullable: true,
    description: "Of a run of a workflow's or a panel's test.",
  })
  workflow(@Parent() { summary }: RunType): Promise<WorkflowResultType | null> | null {
    return summary.setup.workflow ? this.queries.execute(new GetWorkflowResult(summary)) : null;
  }

  @Mutation(() => RunResult, {
    description: 'Scores the rubric of a test that needs a judge, and signs the run off so.',
  })
  @Needs('sign off runs')
  async runJudge(@Caller() caller: Principal, @Args('input') input: RunJudgeInput): Promise<RunType> {
    return runTypeOf({ summary: await this.commands.execute(new JudgeRun(caller, input)) });
  }
}

export const WORKFLOW_RESOLVERS = [WorkflowPlanResolver, ScenarioResolver, WorkflowRunResolver];
