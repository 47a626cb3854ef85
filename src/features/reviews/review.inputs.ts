import { ID, InputType } from '@nestjs/graphql';
import { MaxLength, IsOptional } from 'class-validator';
import type { FailureType, Verdict } from '../../domain/runs/failure.js';
import type { OverrideReason } from '../../domain/runs/run-events.js';
import { Has, MayHave } from '../api/fields.js';
import { FailureTypeEnum, OverrideReasonEnum, VerdictEnum } from '../runs/run.enums.js';

export const NOTES_LENGTH = 20_000;

@InputType({ isAbstract: true })
class ReviewInput {
  @Has(() => ID, 'The run.') runId!: string;
  @Has(
    () => String,
    "The run's `recordHash` as the reviewer saw it. If the record has grown since, the review is refused.",
  )
  recordHash!: string;
}

@InputType({ description: 'An approval of the verdict that stands.' })
export class RunApproveInput extends ReviewInput {
  @MayHave(() => String, 'Any remarks.') @IsOptional() @MaxLength(NOTES_LENGTH) notes?: string | null;
}

@InputType({ description: 'An override of the verdict.' })
export class RunOverrideInput extends ReviewInput {
  @Has(() => OverrideReasonEnum, 'Why.') reason!: OverrideReason;
  @Has(() => String, 'Why, in words.') @MaxLength(NOTES_LENGTH) notes!: string;
  @MayHave(() => VerdictEnum, "The verdict that is to stand. By default, the opposite of the AI's.")
  verdict?: Verdict | null;
  @MayHave(() => FailureTypeEnum, 'For a FAIL, if not EXPECTED_FAILURE.') failureType?: FailureType | null;
}
