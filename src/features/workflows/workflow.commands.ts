import { Command, CommandBus, CommandHandler, QueryBus } from '@nestjs/cqrs';
import type { Principal } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/common/refusal.js';
import type { RunSummary } from '../../domain/views/run-summary.js';
import { type PlanEvent, planStream, type RecordedPlan, recordedPlan } from '../../domain/workflows/plan-events.js';
import { newId } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { ReviewRun } from '../reviews/review.commands.js';
import { GetRun } from '../runs/run.queries.js';
import { Scrubber } from '../secrets/scrubber.js';
import { GetSuite } from '../suites/suite.queries.js';
import type { RunJudgeInput, WorkflowPlanRecordInput } from './workflow.inputs.js';
import { GetWorkflowResult } from './workflow.queries.js';

export class RecordPlan extends Command<RecordedPlan> {
  constructor(
    readonly caller: Principal,
    readonly input: WorkflowPlanRecordInput,
  ) {
    super();
  }
}

@CommandHandler(RecordPlan)
class RecordPlanHandler {
  constructor(
    private readonly platform: Platform,
    private readonly queries: QueryBus,
    private readonly scrubber: Scrubber,
  ) {}

  async execute({ caller, input: { idempotencyKey, ...given } }: RecordPlan): Promise<RecordedPlan> {
    const { workspace, memberId } = caller;
    const data = (await this.scrubber.forWorkspace(workspace))({
      ...given,
      scenarios: given.scenarios.map((scenario) => ({ ...scenario, reason: scenario.reason ?? null })),
      unreachable: given.unreachable.map((one) => ({ ...one, when: one.when ?? null, next: one.next ?? null })),
      suiteId: given.suiteId ? (await this.queries.execute(new GetSuite(workspace, given.suiteId, 1))).id : null,
    });
    const ref = planStream(workspace, newId(caller, 'plan', idempotencyKey));
    return (await this.platform.streams.decide(recordedPlan, ref, memberId, (known): PlanEvent[] => {
      if (!known) return [{ type: 'WorkflowPlanned', data }];
      if (known.sourceHash === data.sourceHash && known.suiteId === data.suiteId) return [];
      throw new Refusal('CONFLICT', `That idempotency key recorded the plan ${known.id}, from another request.`);
    }))!;
  }
}

/** A judgement is an override, so it is signed, kept and counted as one. */
export class JudgeRun extends Command<RunSummary> {
  constructor(
    readonly caller: Principal,
    readonly input: RunJudgeInput,
  ) {
    super();
  }
}

@CommandHandler(JudgeRun)
class JudgeRunHandler {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
  ) {}

  async execute({ caller, input: { runId, recordHash, items } }: JudgeRun): Promise<RunSummary> {
    const { summary } = await this.queries.execute(new GetRun(caller.workspace, runId));
    const result = await this.queries.execute(new GetWorkflowResult(summary));
    if (!result?.needsJudge)
      throw new Refusal('CONFLICT', 'The run does not need a judge. To change its verdict, override it.');
    const { rubric } = result;
    if (items.length !== rubric.length)
      throw new Refusal(
        'INVALID_INPUT',
        `Judge each of the ${rubric.length} items of the rubric, in order: ${rubric.join('; ')}`,
      );
    const notes = items
      .map(({ met, reason }, at) => `${met ? 'Met' : 'Not met'}: "${rubric[at]}". ${reason}`)
      .join('\n');
    const verdict = items.every(({ met }) => met) ? 'PASS' : 'FAIL';
    return this.commands.execute(new ReviewRun(caller, { runId, recordHash, reason: 'OTHER', notes, verdict }));
  }
}

export const WORKFLOW_COMMAND_HANDLERS = [RecordPlanHandler, JudgeRunHandler];
