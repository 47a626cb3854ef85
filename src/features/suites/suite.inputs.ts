import { applyDecorators } from '@nestjs/common';
import { ArgsType, ID, InputType, Int, OmitType, PickType } from '@nestjs/graphql';
import { Type } from 'class-transformer';
import { ArrayMaxSize, ArrayNotEmpty, IsOptional, Max, MaxLength, Min, ValidateNested } from 'class-validator';
import type { TestState } from '../../domain/suites/suite.js';
import { PageArgs } from '../api/connection.js';
import { Has, MayHave } from '../api/fields.js';
import { IsText } from '../api/validation.js';
import { NOTES_LENGTH } from '../reviews/review.inputs.js';
import { RunStartInput } from '../runs/run.inputs.js';
import { VerdictEnum } from '../runs/run.enums.js';
import { SuiteStateEnum, TestStateEnum } from './suite.types.js';

/** The fields of a run's request that say what to run. Every other one is the same for all the runs of a suite. */
const OF_ONE_TEST = ['caseId', 'caseVersion', 'case', 'setups', 'teardowns', 'rules'] as const;

/** A client follows each run under way, and a connection may hold 100 subscriptions. */
const MOST_IN_PARALLEL = 50;

const LEFT_OUT_LENGTH = 100_000;

const IsParallel = (): PropertyDecorator => applyDecorators(IsOptional(), Min(1), Max(MOST_IN_PARALLEL));
const HasTags = (description: string): PropertyDecorator =>
  applyDecorators(
    Has(() => [String], description, []),
    ArrayMaxSize(100),
    IsText(200, true),
  );
const HasTests = (description: string): PropertyDecorator =>
  applyDecorators(
    Has(() => [SuiteTestInput], description, []),
    ValidateNested(),
    Type(() => SuiteTestInput),
  );

@InputType({ description: "A test of a suite. Give either `caseId` or `case`. Its parameters win over the suite's." })
export class SuiteTestInput extends PickType(RunStartInput, [...OF_ONE_TEST, 'parameters'] as const) {}

@InputType({ description: 'What belongs in a suite and cannot be run, such as a file that could not be read.' })
class LeftOutInput {
  @Has(() => String, 'What it is.') @IsText(LEFT_OUT_LENGTH) title!: string;
  @Has(() => String, 'Why it cannot be run.') @IsText(LEFT_OUT_LENGTH) reason!: string;
}

@InputType({
  description: 'A suite to start: its `tests`, then its `caseIds`. With neither, `tags` search the library.',
})
export class SuiteStartInput extends OmitType(RunStartInput, OF_ONE_TEST) {
  @MayHave(() => String, 'What to call it.') @IsOptional() @IsText(200) title?: string | null;
  @HasTests('Tests, each with just what it is given here.') tests!: SuiteTestInput[];
  @Has(() => [ID], 'Cases of the library, each with the setups, teardowns and rules of its last run in a suite.', [])
  caseIds!: string[];
  @Has(() => [LeftOutInput], 'Listed first, as not run, so the suite does not pass. Refused beside `changes`.', [])
  @ValidateNested()
  @Type(() => LeftOutInput)
  leftOut!: LeftOutInput[];
  @HasTags('Only the tests with one of these tags.') tags!: string[];
  @HasTags('None of the tests with one of these tags.') skipTags!: string[];
  @Has(() => Int, 'How many of its runs may be under way at once.', 1) @IsParallel() parallel!: number;
  @Has(() => Boolean, 'More tests follow with `suiteExtend`. No run starts until all are there.', false) more!: boolean;
}

@InputType({ description: 'Further tests for a suite that was too large for one request.' })
export class SuiteExtendInput {
  @Has(() => ID, 'The suite.') suiteId!: string;
  @Has(() => Int, 'How many tests it has before these. Sending the same request again adds nothing.') offset!: number;
  @HasTests('The tests.') tests!: SuiteTestInput[];
  @Has(() => Boolean, 'Whether still more follow.', false) more!: boolean;
}

@InputType({ description: 'A suite whose failures to run again. What is left out stays as it was.' })
export class SuiteRerunInput extends PickType(RunStartInput, [
  'idempotencyKey',
  'baseUrl',
  'build',
  'attended',
  'fresh',
] as const) {
  @Has(() => ID, 'The suite.') suiteId!: string;
  @MayHave(() => Int, 'How many runs may be under way at once.') @IsParallel() parallel?: number | null;
}

@InputType({ description: 'A run, as its reviewer saw it.' })
class SignedRunInput {
  @Has(() => ID, 'The run.') runId!: string;
  @Has(() => String, 'Its `recordHash`.') recordHash!: string;
}

@InputType({ description: 'An approval of the verdicts that stand, for runs of one suite.' })
export class SuiteApproveInput {
  @Has(() => ID, 'The suite.') suiteId!: string;
  @Has(() => [SignedRunInput], "The runs. If any one's record has grown since it was read, none is approved.")
  @ArrayNotEmpty()
  runs!: SignedRunInput[];
  @MayHave(() => String, 'Any remarks.') @IsOptional() @MaxLength(NOTES_LENGTH) notes?: string | null;
}

@InputType({ description: 'Narrows a list of suites. All that is given must hold.' })
export class SuiteFilter {
  @MayHave(() => String, 'Part of the title, in any letter case.') search?: string | null;
  @MayHave(() => [SuiteStateEnum], 'In one of these states.') state?: string[] | null;
  @MayHave(() => VerdictEnum, 'Its own verdict.') verdict?: string | null;
}

@ArgsType()
export class SuiteListArgs extends PageArgs {
  @MayHave(() => SuiteFilter, 'Which suites.') filter?: SuiteFilter | null;
}

@ArgsType()
export class SuiteTestsArgs extends PageArgs {
  @MayHave(() => [TestStateEnum], 'Only those in one of these states.') state?: TestState[] | null;
}
