import { Float, ID, InputType, Int, ObjectType } from '@nestjs/graphql';
import { IsOptional } from 'class-validator';
import type { CaseDraft } from '../../domain/cases/library.js';
import { ParseStage } from '../../domain/parses/parse-events.js';
import { type Parse, PARSE_STATES } from '../../domain/parses/parse.js';
import { passwordsInCase } from '../../sources/cases/passwords.js';
import { DateTime, enumOf, Has, MayHave } from '../api/fields.js';
import { RefusalType } from '../api/refusals.js';
import { CreatingInput, IsText } from '../api/validation.js';
import { CaseContentType, SourceKindEnum } from '../cases/case.types.js';

const ParseStateEnum = enumOf('ParseState', 'Where a parse stands.', PARSE_STATES);
const ParseStageEnum = enumOf('ParseStage', 'What a parse is doing.', ParseStage.options);

@InputType({ description: 'A source with no file: either a prompt or a link. Files go to `POST /parses?name=NAME`.' })
export class ParseStartInput extends CreatingInput {
  @MayHave(() => String, 'A test in your own words.') @IsOptional() @IsText(1_000_000) prompt?: string | null;
  @MayHave(() => String, "A video's address: the file's own, or its page on YouTube, Vimeo or Drive.")
  @IsOptional()
  @IsText(4_000)
  link?: string | null;
  @MayHave(() => String, "The parser model as `CONNECTION:MODEL`, or `none`. By default, the workspace's.")
  model?: string | null;
  @MayHave(
    () => Boolean,
    'True pays for a new reading, and false takes any earlier one. Left out, an earlier one is taken unless `model` names another model.',
  )
  fresh?: boolean | null;
  @MayHave(() => Boolean, 'Gives the model also a text that could be read by its structure.') asProse?: boolean | null;
}

@ObjectType('DraftCase', {
  description: 'A case that a parse found. Edit it, and pass it to `caseSave` or `runStart`.',
})
export class DraftCaseType extends CaseContentType {
  @Has(() => ID, 'The parse.') parseId!: string;
  @Has(() => Int, 'Which of the cases with this title in its source it is.') occurrence!: number;
  @Has(() => [String], 'The places in it that seem to hold a password.') likelyPasswords!: string[];
}

export function draftTypeOf({ content, path, occurrence, parseId }: CaseDraft): DraftCaseType {
  const likelyPasswords = [...new Set(passwordsInCase(content).map(({ place }) => place))];
  return { background: [], ...content, path, occurrence, parseId: parseId!, likelyPasswords };
}

@ObjectType('VideoFrame', { description: 'A frame at which the screen of a video changed.' })
export class VideoFrameType {
  @Has(() => Float, 'Its time in the video.') seconds!: number;
  @Has(() => String, 'The same, as the `place` of a step gives it.') place!: string;
  @Has(() => String, 'A short-lived link to it, as a PNG.') url!: string;
}

@ObjectType('Parse', { description: 'The reading of a document, a prompt or a video into cases.' })
export class ParseType {
  @Has(() => ID, 'Its id.') id!: string;
  @Has(() => SourceKindEnum, 'What it reads.') kind!: string;
  @Has(() => String, "The source's name or address.") name!: string;
  @Has(() => ParseStateEnum, 'Where it stands.') state!: string;
  @MayHave(() => ParseStageEnum, 'What it is doing, until it ends.') stage!: string | null;
  @MayHave(() => Int, 'How much of that stage is done, if that is known.') percent!: number | null;
  @MayHave(() => RefusalType, 'Why it failed.') failure!: RefusalType | null;
  @Has(() => [String], 'The models whose answers it used. None for a document with structure.') models!: string[];
  @Has(() => Int, 'The model calls that it paid for.') modelCalls!: number;
  @Has(() => Int, 'The earlier answers that it used again, at no cost.') reusedAnswers!: number;
  @Has(() => Int, 'The tokens of its calls.') tokens!: number;
  @MayHave(() => String, 'Their cost in US dollars. Null if a model has no known price.') costUsd!: string | null;
  @Has(() => Boolean, 'Whether its source, frames and cases were erased.') erased!: boolean;
  @Has(() => DateTime, 'When it started.') startedAt!: string;
  @MayHave(() => DateTime, 'When it ended.') endedAt!: string | null;
  parse!: Parse;
}

export function parseTypeOf(parse: Parse): ParseType {
  return { ...parse, models: parse.finished?.models ?? [], reusedAnswers: parse.finished?.reusedAnswers ?? 0, parse };
}
