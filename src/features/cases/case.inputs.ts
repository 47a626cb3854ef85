import { ID, InputType, Int } from '@nestjs/graphql';
import { Type } from 'class-transformer';
import { ArrayMaxSize, ArrayNotEmpty, IsOptional, Matches, Min, ValidateNested } from 'class-validator';
import type { CaseFile } from '../../domain/cases/case-events.js';
import { type CaseDraft, PASSWORD_CHOICES, type PasswordChoice } from '../../domain/cases/library.js';
import type { CaseStep, TestCase } from '../../domain/cases/test-case.js';
import { enumOf, Has, MayHave } from '../api/fields.js';
import { IsText } from '../api/validation.js';

const LONG_TEXT = 1_000_000;
const NO_BLANKS = [/\S/, { each: true, message: '$property must hold no blank text' }] as const;

export const PasswordChoiceEnum = enumOf('PasswordChoice', 'What to do about a likely password.', PASSWORD_CHOICES, {
  REFUSE: 'Store nothing, and answer `LIKELY_PASSWORD`.',
  MAKE_SECRET: 'Store it as a new secret, and put `{{secret:NAME}}` in its place.',
  KEEP: 'Store it as text.',
});

@InputType({ description: 'A step of a case.' })
class CaseStepInput {
  @Has(() => String, 'What to do, or a check that stands alone.') @IsText(LONG_TEXT) action!: string;
  @MayHave(() => String, 'What must hold afterwards.') @IsOptional() @IsText(LONG_TEXT) expected?: string | null;
  @MayHave(() => String, 'Test data kept beside the step.') data?: string | null;
  @MayHave(() => String, 'Where it stands in its source.') place?: string | null;
}

@InputType({ description: 'A file that a step uploads.' })
class CaseFileInput {
  @Has(() => String, 'The name that the step gives it.') @IsText(1_000) name!: string;
  @Has(() => String, 'The hash that `POST /files` returned for it.') @Matches(/^[0-9a-f]{64}$/) blob!: string;
}

@InputType({ isAbstract: true })
class CaseContentInput {
  @MayHave(() => String, 'Its own id. Without one, its path and title identify it.')
  @IsOptional()
  @IsText(200)
  externalId?: string | null;
  @Has(() => String, 'Its title.') @IsText(LONG_TEXT) title!: string;
  @MayHave(() => String, 'What it is for.') description?: string | null;
  @Has(() => [String], 'Labels to find it by.', []) tags!: string[];
  @Has(() => [CaseStepInput], 'Steps that set the scene, and run in the setup phase.', [])
  @ValidateNested()
  @Type(() => CaseStepInput)
  background?: CaseStepInput[];
  @Has(() => [String], 'What must hold before it starts.', []) @Matches(...NO_BLANKS) preconditions!: string[];
  @Has(() => [CaseStepInput], 'Its steps.')
  @ArrayNotEmpty()
  @ValidateNested()
  @Type(() => CaseStepInput)
  steps!: CaseStepInput[];
  @Has(() => [String], 'What must hold after the last step.', []) @Matches(...NO_BLANKS) postconditions!: string[];
  @Has(() => [String], 'Expected results of the case as a whole.', []) @Matches(...NO_BLANKS) passCriteria!: string[];
  @Has(() => [String], 'What must not hold after the last step.', []) @Matches(...NO_BLANKS) failCriteria!: string[];
  @MayHave(() => PasswordChoiceEnum, 'By default `REFUSE`, but `KEEP` for a case that is handed over to be run.')
  passwords?: PasswordChoice | null;
}

@InputType({ description: 'A test case. Saving the same content again makes no new version.' })
export class CaseInput extends CaseContentInput {
  @MayHave(() => String, 'Where it is kept, relative to its project.') path?: string | null;
  @Has(() => Int, 'Which of the cases with this title in its file it is.', 1) @Min(1) occurrence!: number;
  @MayHave(() => ID, 'The parse that it came from.') parseId?: string | null;
  @Has(() => [CaseFileInput], 'The files that it uploads.', [])
  @ValidateNested()
  @Type(() => CaseFileInput)
  files!: CaseFileInput[];
}

@InputType({ description: 'Cases to save together. If one is refused, none is saved.' })
export class CaseSaveAllInput {
  @Has(() => [CaseInput], 'The cases.') @ValidateNested() @Type(() => CaseInput) cases!: CaseInput[];
}

@InputType({ description: 'Cases that are to be saved or run by later requests.' })
export class CasePasswordsSettleInput extends CaseSaveAllInput {}

@InputType({ description: 'The whole new content of a case in the library.' })
export class CaseEditInput extends CaseContentInput {
  @Has(() => ID, 'The case.') id!: string;
  @MayHave(() => Int, 'The version that was edited. If another has been saved since, the edit is refused.')
  basedOnVersion?: number | null;
  @MayHave(() => [CaseFileInput], 'The files that it uploads. Left out, they stay as they are.')
  @IsOptional()
  @ValidateNested()
  @Type(() => CaseFileInput)
  files?: CaseFileInput[] | null;
}

@InputType({ description: "A change to a case's tags. Letter case makes no difference." })
export class CaseTagInput {
  @Has(() => ID, 'The case.') id!: string;
  @Has(() => [String], 'Tags to add.', []) @ArrayMaxSize(100) @IsText(200, true) add!: string[];
  @Has(() => [String], 'Tags to remove.', []) @ArrayMaxSize(100) remove!: string[];
}

@InputType({ description: 'A document that holds test cases.' })
export class CaseImportInput {
  @Has(() => String, 'Its path in the project. The extension says what kind of document it is.')
  @IsText(1_000)
  path!: string;
  @Has(() => String, 'Its text.') text!: string;
  @Has(() => PasswordChoiceEnum, 'What to do about a likely password.', 'REFUSE') passwords!: PasswordChoice;
}

function stepOf({ action, expected = null, data = null, place = null }: CaseStepInput): CaseStep {
  return { action, expected, data, place };
}

export function contentOf(input: CaseContentInput): TestCase {
  const { title, tags, background, preconditions, postconditions, passCriteria, failCriteria } = input;
  return {
    externalId: input.externalId ?? null,
    description: input.description ?? null,
    ...{ title, tags, preconditions, steps: input.steps.map(stepOf), postconditions, passCriteria, failCriteria },
    ...(background?.length && { background: background.map(stepOf) }),
  };
}

export function filesOf(files: readonly CaseFileInput[]): CaseFile[] {
  return files.map(({ name, blob }) => ({ name, blob }));
}

export function draftOf(input: CaseInput): CaseDraft {
  return {
    path: input.path ?? null,
    occurrence: input.occurrence,
    files: filesOf(input.files),
    content: contentOf(input),
    parseId: input.parseId ?? undefined,
    passwords: input.passwords ?? undefined,
  };
}
