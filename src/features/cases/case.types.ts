import { ID, InputType, Int, ObjectType } from '@nestjs/graphql';
import type { SavedCase } from '../../../projections/cases.js';
import type { TestCase } from '../../domain/cases/test-case.js';
import { SourceKind } from '../../domain/parses/parse-events.js';
import { DateTime, enumOf, Has, MayHave } from '../api/fields.js';
import { orRefusal } from '../api/refusals.js';

export const SourceKindEnum = enumOf('SourceKind', 'What cases were read from.', SourceKind.options);

@ObjectType('CaseStep', { description: 'A step as it was written.' })
class CaseStepType {
  @Has(() => String, 'What to do, or a check that stands alone.') action!: string;
  @MayHave(() => String, 'What must hold afterwards.') expected!: string | null;
  @MayHave(() => String, 'Test data kept beside the step.') data!: string | null;
  @MayHave(() => String, 'Where it stands in its source: a line, a row, a page or a time.') place!: string | null;
}

@ObjectType({ isAbstract: true })
export class CaseContentType {
  @MayHave(() => String, 'The id that its author gave it.') externalId!: string | null;
  @MayHave(() => String, 'Where it is kept, relative to its project.') path!: string | null;
  @Has(() => String, 'Its title.') title!: string;
  @MayHave(() => String, 'What it is for.') description!: string | null;
  @Has(() => [String], 'Labels to find it by.') tags!: string[];
  @Has(() => [CaseStepType], 'Steps that set the scene, and run in the setup phase.') background!: CaseStepType[];
  @Has(() => [String], 'What must hold before it starts.') preconditions!: string[];
  @Has(() => [CaseStepType], 'Its steps.') steps!: CaseStepType[];
  @Has(() => [String], 'What must hold after the last step.') postconditions!: string[];
  @Has(() => [String], 'Expected results of the case as a whole.') passCriteria!: string[];
  @Has(() => [String], 'What must not hold after the last step.') failCriteria!: string[];
}

@ObjectType('CaseSource', { description: 'The parse that a case came from.' })
class CaseSourceType {
  @Has(() => ID, 'The parse.') parseId!: string;
  @Has(() => SourceKindEnum, 'What it read.') kind!: string;
  @Has(() => String, "The source's name or address.") name!: string;
  @MayHave(() => String, "The source's SHA-256, if it was kept.") sha256!: string | null;
  @Has(() => [String], 'The models that read it. None for a document with structure.') models!: string[];
}

@ObjectType('Case', { description: 'A version of a test case in the library.' })
export class CaseType extends CaseContentType {
  @Has(() => ID, 'The id of the case, the same in all its versions.') id!: string;
  @Has(() => Int, 'Counts from 1, and rises with each change of content.') version!: number;
  @Has(() => String, 'SHA-256 of the content of this version.') contentHash!: string;
  @Has(() => [String], 'The names of the files that it uploads.') files!: string[];
  @MayHave(() => CaseSourceType, 'The parse that it came from.') source?: CaseSourceType;
  @Has(() => Boolean, 'Whether this version was made in the library, and not read from a source.') edited!: boolean;
  @Has(() => DateTime, 'When this version was saved.') savedAt!: string;
  savedById!: string;
  content!: TestCase;
}

export const CaseResult = orRefusal('Case', CaseType);

export function caseTypeOf({ files, savedBy, ...version }: SavedCase): CaseType {
  const names = files.map(({ name }) => name);
  return { edited: false, background: [], ...version, ...version.content, files: names, savedById: savedBy };
}

@ObjectType('SourceWarning', { description: 'Something in a source that was not used, or that needs a look.' })
export class SourceWarningType {
  @Has(() => String, 'Where it stands.') place!: string;
  @Has(() => String, 'What is the matter.') message!: string;
}

@ObjectType('CaseImport', { description: 'What a source held.' })
export class CaseImportType {
  @Has(() => [CaseType], 'The cases, as saved.') cases!: CaseType[];
  @Has(() => [SourceWarningType], 'What needs a look.') warnings!: SourceWarningType[];
}

export const CaseImportResult = orRefusal('CaseImport', CaseImportType);

@ObjectType('TagCount', { description: 'A tag that is in use.' })
export class TagCountType {
  @Has(() => String, 'The tag, in lower case.') tag!: string;
  @Has(() => Int, 'How many cases have it, archived ones aside.') cases!: number;
}

@InputType({ description: 'Narrows a list of cases. All that is given must hold.' })
export class CaseFilter {
  @MayHave(() => String, 'Words, or parts of words, that all stand somewhere in the case, in any letter case.')
  search?: string | null;
  @MayHave(() => String, 'A tag, in any letter case.') tag?: string | null;
  @MayHave(() => Boolean, 'True for the archived cases, which are otherwise left out.') archived?: boolean | null;
}

@ObjectType('SettledPasswords', { description: 'What became of the likely passwords in some cases.' })
export class SettledPasswordsType {
  @Has(() => Int, 'How many of them became secrets.') secrets!: number;
}

export const SettledPasswordsResult = orRefusal('SettledPasswords', SettledPasswordsType);
