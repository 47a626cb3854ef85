import { ArgsType, ID, InputType, Int, PickType } from '@nestjs/graphql';
import { Type } from 'class-transformer';
import { ArrayMaxSize, ArrayNotEmpty, IsOptional, Max, MaxLength, Min, ValidateNested } from 'class-validator';
import type { Sweep } from '../../domain/sweeps/sweep.js';
import { PageArgs } from '../api/connection.js';
import { Has, MayHave } from '../api/fields.js';
import { IsText } from '../api/validation.js';
import { NOTES_LENGTH } from '../reviews/review.inputs.js';
import { RunStartInput } from '../runs/run.inputs.js';
import { IsUsd } from '../settings/limits.types.js';
import { SweepSubjectEnum } from './sweep.types.js';

@InputType({ description: 'An `llm` node, or one of the layers `execution`, `orchestrator` and `gate`.' })
class SweepSlotInput {
  @Has(() => String, 'Its name.') @IsText(80) name!: string;
  @MayHave(() => String, 'The model that the node names, if it names one.') model?: string | null;
}

@InputType({ description: 'A sweep to start. `model` and `pipeline` are those that its runs will be started with.' })
export class SweepStartInput extends PickType(RunStartInput, ['idempotencyKey', 'model', 'pipeline'] as const) {
  @Has(() => SweepSubjectEnum, 'Whose models to compare.') subject!: Sweep['subject'];
  @Has(() => String, 'The name of the workflow, or what to call the tests.') @IsText(200) name!: string;
  @Has(() => [SweepSlotInput], 'What to vary.')
  @ArrayNotEmpty()
  @ArrayMaxSize(200)
  @ValidateNested()
  @Type(() => SweepSlotInput)
  slots!: SweepSlotInput[];
  @Has(
    () => [String],
    "The models to try, as `CONNECTION:MODEL`. Each needs a price. By default, each connection's usual ones.",
    [],
  )
  @ArrayMaxSize(20)
  candidates!: string[];
  @Has(() => Int, 'How many tests each trial runs.') @Min(1) tests!: number;
  @Has(() => Int, 'How often each.', 3) @Min(1) @Max(100) repeats!: number;
  @Has(() => String, 'US dollars after which no further model call is made.') @IsUsd() capUsd!: string;
}

@InputType({ description: 'An approval of what a sweep recommends.' })
export class SweepApproveInput {
  @Has(() => ID, 'The sweep.') sweepId!: string;
  @MayHave(() => String, 'Any remarks.') @IsOptional() @MaxLength(NOTES_LENGTH) notes?: string | null;
}

@ArgsType()
export class SweepListArgs extends PageArgs {
  @MayHave(() => String, 'Only those with this name.') name?: string | null;
}
