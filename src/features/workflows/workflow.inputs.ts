import { ArgsType, ID, InputType, Int, PickType } from '@nestjs/graphql';
import { Type } from 'class-transformer';
import { ArrayMaxSize, Matches, ValidateNested } from 'class-validator';
import type { Plan, ScenarioAction } from '../../domain/workflows/plan-events.js';
import { PageArgs } from '../api/connection.js';
import { Has, Json, MayHave } from '../api/fields.js';
import { CreatingInput, IsText } from '../api/validation.js';
import { RunApproveInput } from '../reviews/review.inputs.js';
import { RunStartInput } from '../runs/run.inputs.js';
import { PlanKindEnum, ScenarioActionEnum } from './workflow.types.js';

@InputType({ description: 'A scenario of a plan.' })
class ScenarioInput {
  @Has(() => String, "The name of its test's file, without the ending.") id!: string;
  @Has(() => String, 'What it is about.') title!: string;
  @Has(() => ScenarioActionEnum, 'What the sync did about it.') action!: ScenarioAction;
  @MayHave(() => String, 'For an update or a review: why.') reason?: string | null;
  @Has(() => [String], 'The nodes that it visits.') path!: string[];
  @Has(() => String, 'Its test.') testFile!: string;
}

@InputType({ description: 'A branch that no test takes, or a node that nothing leads to.' })
class UnreachableInput {
  @Has(() => String, 'The node.') node!: string;
  @MayHave(() => String, "The branch's condition.") when?: string | null;
  @MayHave(() => String, 'Where the branch leads.') next?: string | null;
  @Has(() => Int, 'Its line in the file.') line!: number;
  @Has(() => String, 'What stands in the way.') reason!: string;
}

@InputType({ description: 'The plan of a sync.' })
export class WorkflowPlanRecordInput extends CreatingInput {
  @Has(() => PlanKindEnum, 'Of a workflow or of an app.') kind!: Plan['kind'];
  @Has(() => String, 'The name of that.') @IsText(80) name!: string;
  @Has(() => String, 'Its file.') @IsText(1_000) file!: string;
  @Has(() => String, "The file's SHA-256.") @Matches(/^[0-9a-f]{64}$/) sourceHash!: string;
  @Has(() => Int, 'How many branches it has.') branches!: number;
  @Has(() => Int, 'How many of them some current test takes.') coveredBranches!: number;
  @Has(() => [ScenarioInput], 'Its scenarios.') scenarios!: ScenarioInput[];
  @Has(() => [UnreachableInput], 'What no test can reach.', []) unreachable!: UnreachableInput[];
  @MayHave(() => ID, 'The suite that runs its tests.') suiteId?: string | null;
}

@ArgsType()
export class WorkflowPlanListArgs extends PageArgs {
  @MayHave(() => String, 'Only those of the workflow or app with this name.') name?: string | null;
  @Has(() => Boolean, 'Only the latest of each workflow and app.', false) latest!: boolean;
}

@InputType({ description: "A request of a workflow's `http` node, to be sent for real." })
export class WorkflowDataCaptureInput extends PickType(RunStartInput, ['baseUrl', 'environment'] as const) {
  @Has(() => String, 'The name of the workflow.') @IsText(80) workflow!: string;
  @Has(() => String, 'The name of the node.') @IsText(80) node!: string;
  @Has(() => Json, 'Its `method` and `url`, and any `headers` and `body`.') request!: unknown;
  @Has(() => [String], 'The secrets whose placeholders may be filled in.', []) secrets!: string[];
  @Has(() => [String], 'Fields of the response to mask.', []) mask!: string[];
  @Has(() => Boolean, 'Without it, a request that writes is refused.', false) mayWrite!: boolean;
}

@InputType({ description: 'Conditions that no values have been found for.' })
export class WorkflowInputsProposeInput extends PickType(RunStartInput, ['model'] as const) {
  @Has(() => String, 'The name of the workflow.') @IsText(80) workflow!: string;
  @Has(() => [String], 'In CEL. All are to hold.') @ArrayMaxSize(100) @IsText(5_000, true) conditions!: string[];
}

@InputType({ description: "A person's finding on one item of a rubric." })
class JudgementInput {
  @Has(() => Boolean, 'Whether the item holds.') met!: boolean;
  @Has(() => String, 'Why.') @IsText(1_000) reason!: string;
}

@InputType({ description: "A person's judgement of a test that needs a judge." })
export class RunJudgeInput extends PickType(RunApproveInput, ['runId', 'recordHash'] as const) {
  @Has(() => [JudgementInput], 'One for each item of the rubric, in order.')
  @ValidateNested()
  @Type(() => JudgementInput)
  items!: JudgementInput[];
}
