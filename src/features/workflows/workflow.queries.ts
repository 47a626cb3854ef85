import { Query, QueryHandler } from '@nestjs/cqrs';
import { PlanRow, workflowsProjection } from '../../../projections/workflows.js';
import { type RunEvent, runStream } from '../../domain/runs/run-events.js';
import type { RunSummary } from '../../domain/views/run-summary.js';
import { type WorkflowResult, workflowResult } from '../../domain/views/workflow-result.js';
import { planStream, type RecordedPlan, recordedPlan } from '../../domain/workflows/plan-events.js';
import { type Page, pageOfRows } from '../api/connection.js';
import { narrow } from '../api/narrow.js';
import { checkedId, notFound } from '../platform/ids.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import type { WorkflowPlanListArgs } from './workflow.inputs.js';

export class GetPlan extends Query<RecordedPlan> {
  constructor(
    readonly workspace: string,
    readonly id: string,
  ) {
    super();
  }
}

@QueryHandler(GetPlan)
class GetPlanHandler extends UsesPlatform {
  async execute({ workspace, id }: GetPlan): Promise<RecordedPlan> {
    const plan = await this.platform.streams.state(recordedPlan, planStream(workspace, checkedId('plan', id)));
    if (!plan) throw notFound('plan', id);
    return plan;
  }
}

export class ListPlans extends Query<Page<RecordedPlan>> {
  constructor(
    readonly workspace: string,
    readonly args: WorkflowPlanListArgs,
  ) {
    super();
  }
}

@QueryHandler(ListPlans)
class ListPlansHandler extends UsesPlatform {
  async execute({ workspace, args }: ListPlans): Promise<Page<RecordedPlan>> {
    const db = await this.platform.projector.read(workflowsProjection);
    const query = narrow(
      db.createQueryBuilder(PlanRow, 'item'),
      workspace,
      { name: args.name },
      { name: 'item.name = :name' },
    );
    const later = db
      .createQueryBuilder(PlanRow, 'later')
      .select('1')
      .where('later.workspace = "item".workspace and later.name = "item".name and later.kind = "item".kind')
      .andWhere('(later.plannedAt, later.id) > ("item"."plannedAt", "item".id)');
    if (args.latest) query.andWhere(`not exists (${later.getQuery()})`);
    const newest = { name: 'NEWEST', key: '"item"."plannedAt"', direction: 'DESC' } as const;
    return (await pageOfRows(query, newest, args, this.platform.config.limits.listPage)).map(({ plan }) => plan);
  }
}

export class GetWorkflowResult extends Query<WorkflowResult | null> {
  constructor(readonly run: RunSummary) {
    super();
  }
}

@QueryHandler(GetWorkflowResult)
class GetWorkflowResultHandler extends UsesPlatform {
  async execute({ run: { workspace, id, seq, setup } }: GetWorkflowResult): Promise<WorkflowResult | null> {
    if (!setup.workflow) return null;
    const events = await this.platform.log.read<RunEvent>(runStream(workspace, id), { limit: seq });
    return events.reduce<WorkflowResult | null>(workflowResult, null);
  }
}

export const WORKFLOW_QUERY_HANDLERS = [GetPlanHandler, ListPlansHandler, GetWorkflowResultHandler];
