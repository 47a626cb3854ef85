import { ID, InputType, Int, ObjectType } from '@nestjs/graphql';
import { IsOptional, Max, Min } from 'class-validator';
import { DateTime, enumOf, Has, MayHave } from '../api/fields.js';
import { CreatingInput, IsText } from '../api/validation.js';

const REASON_LENGTH = 2_000;

const ErasureCauseEnum = enumOf('ErasureCause', "Why a run's blobs were erased.", ['REQUEST', 'RETENTION'], {
  REQUEST: 'An admin asked.',
  RETENTION: 'The retention period was over.',
});

@ObjectType('Erasure', { description: "The erasure of a run's frames and raw model replies. Its events stay." })
export class ErasureType {
  @Has(() => ErasureCauseEnum, 'What brought it about.') cause!: string;
  @Has(() => String, 'Why, in words.') reason!: string;
  @Has(() => DateTime, 'When.') time!: string;
}

@ObjectType('ErasedBlobs', { description: 'What erasing did in the blob store.' })
export class ErasedBlobsType {
  @Has(() => Int, 'How many runs were erased just now.') runs!: number;
  @Has(() => Int, 'How many sources of parses were erased just now.') sources!: number;
  @Has(() => Int, 'How many blobs were removed.') removed!: number;
  @Has(() => Int, 'How many stay, because another run or a case names them too.') shared!: number;
  @Has(() => Int, 'How many wait for a later sweep, because a run under way might be about to name them.')
  pending!: number;
}

@ObjectType('LegalHold', { description: 'A bar on erasing, by request or by age.' })
export class LegalHoldType {
  @Has(() => ID, 'Its id.') id!: string;
  @MayHave(() => ID, 'The run that it holds. Null for the whole workspace.') runId!: string | null;
  @Has(() => String, 'Why it was placed.') reason!: string;
  @Has(() => DateTime, 'When it was placed.') placedAt!: string;
  @MayHave(() => DateTime, 'When it was released.') releasedAt!: string | null;
}

@ObjectType('Retention', { description: 'How long the workspace keeps blobs. Events are kept for ever.' })
export class RetentionType {
  @MayHave(() => Int, "Days from a run's end until its blobs are erased. Null keeps them.") days!: number | null;
}

@InputType({ description: 'A retention period.' })
export class RetentionSetInput {
  @MayHave(() => Int, "Days from a run's end until its blobs are erased. Null keeps them.")
  @IsOptional()
  @Min(1)
  @Max(36_500)
  days?: number | null;
}

@InputType({ description: 'A run whose blobs are to be erased.' })
export class RunEraseInput {
  @Has(() => ID, 'The run.') runId!: string;

  @Has(() => String, 'Why. It stays in the record and in every bundle, so do not repeat what is being erased.')
  @IsText(REASON_LENGTH)
  reason!: string;
}

@InputType({ description: 'A legal hold to place.' })
export class LegalHoldPlaceInput extends CreatingInput {
  @MayHave(() => ID, 'The run to hold. Left out, every run of the workspace.') runId?: string | null;

  @Has(() => String, 'Why.')
  @IsText(REASON_LENGTH)
  reason!: string;
}

@InputType({ description: 'A legal hold to release.' })
export class LegalHoldReleaseInput {
  @Has(() => ID, 'The hold.') id!: string;

  @Has(() => String, 'Why.')
  @IsText(REASON_LENGTH)
  reason!: string;
}
