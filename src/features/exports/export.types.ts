import { ID, InputType, Int, ObjectType } from '@nestjs/graphql';
import { ArrayMaxSize, IsOptional, MaxLength, MinLength } from 'class-validator';
import { DateTime, Has, MayHave } from '../api/fields.js';
import { CreatingInput, IsText } from '../api/validation.js';

@InputType({ description: 'What to export: a run, a period or a change.' })
export class EvidenceExportInput extends CreatingInput {
  @MayHave(() => ID, 'The run.') runId?: string | null;
  @MayHave(() => DateTime, 'The start of the period.') from?: string | null;
  @MayHave(() => DateTime, 'The first moment after the period.') to?: string | null;
  @MayHave(() => String, 'The reference of the change.') @IsOptional() @IsText(200) change?: string | null;
  @MayHave(() => String, 'The build that its gate is about.') @IsOptional() @IsText(200) build?: string | null;
  @MayHave(() => String, 'The environment whose runs count.') @IsOptional() @IsText(200) environment?: string | null;

  @MayHave(() => String, "An earlier checkpoint's note. The bundle will prove that the log has only grown since.")
  @IsOptional()
  @MaxLength(20_000)
  since?: string | null;

  @MayHave(() => Boolean, 'Adds the sources that parses read the cases from. Videos and scans may show secrets.')
  withSources?: boolean | null;

  @MayHave(() => [Int], 'Entries of the run whose payloads to withhold, with the blobs that they name.')
  withholdEntries?: number[] | null;
  @MayHave(() => [Int], 'Entries of the run whose frames to withhold.') withholdFrames?: number[] | null;
  @MayHave(() => Boolean, 'Whether to withhold every frame.') withholdAllFrames?: boolean | null;

  @MayHave(
    () => [String],
    'Withholds each payload, raw reply and file that holds one of these. They are not recorded, nor sought in frames.',
  )
  @IsOptional()
  @ArrayMaxSize(100)
  @MinLength(2, { each: true })
  withholdTexts?: string[] | null;
}

@ObjectType('Export', { description: 'The record of an evidence bundle that was made.' })
export class ExportType {
  @Has(() => ID, "Its id, which the bundle's manifest repeats.") id!: string;
  @Has(() => DateTime, 'When it was made.') time!: string;
  @MayHave(() => ID, 'The run, if it is of one.') runId!: string | null;
  @MayHave(() => DateTime, 'The start of the period, if it is of one.') from!: string | null;
  @MayHave(() => DateTime, 'The first moment after the period.') to!: string | null;
  @MayHave(() => String, 'The reference of the change, if it is of one.') change!: string | null;
  @Has(() => DateTime, 'Nothing that was recorded of its subject before this is missing.') completeAsOf!: string;
  @Has(() => Int, 'The size of its checkpoint.') checkpointSize!: number;
  @Has(() => Int, 'How many runs it holds.') runs!: number;
  @Has(() => Int, 'How many payloads were withheld.') withheldPayloads!: number;
  @Has(() => Int, 'How many frames, raw replies and files were withheld.') withheldBlobs!: number;
  exportedById!: string;
}
