import { InputType, ObjectType } from '@nestjs/graphql';
import { ArrayMaxSize, IsOptional } from 'class-validator';
import { SecretKind } from '../../domain/secrets/secret-events.js';
import { DateTime, enumOf, Has, MayHave } from '../api/fields.js';
import { AreOrigins, IsText } from '../api/validation.js';

const SecretKindEnum = enumOf('SecretKind', 'What a secret holds.', SecretKind.options, {
  TEXT: 'A value that is typed as it is.',
  TOTP: 'The key of an authenticator. Its current one-time code is typed.',
  SIGN_IN: "A browser's cookies and storage, saved by a run.",
});

@InputType({ description: 'A secret to store. It replaces any of the same name.' })
export class SecretInput {
  @Has(() => String, 'What steps call it, in `{{secret:NAME}}`. Letter case makes no difference.') name!: string;
  @Has(() => String, 'Its value, which no operation ever returns.') value!: string;
  @MayHave(
    () => Boolean,
    'Whether the value is the key of an authenticator. If left out, it is one when it is an otpauth URI or replaces one.',
  )
  totp?: boolean | null;
  @MayHave(
    () => [String],
    "The only origins where it may be typed. With none, those are each run's own. If left out, they stay as they were.",
  )
  @IsOptional()
  @AreOrigins()
  origins?: string[] | null;
  @MayHave(
    () => [String],
    'The desktop programs that it may be typed into, such as `notepad`. With some, a browser gets it only at its `origins`. If left out, they stay as they were.',
  )
  @IsOptional()
  @ArrayMaxSize(100)
  @IsText(260, true)
  programs?: string[] | null;
}

@ObjectType('Secret', { description: 'A stored secret, without its value.' })
export class SecretType {
  @Has(() => String, 'Its name, in lower case.') name!: string;
  @Has(() => SecretKindEnum, 'What it holds.') kind!: string;
  @Has(() => [String], "The only origins where it may be used. With none, those are each run's own.")
  origins!: string[];
  programs?: string[];
  @Has(() => DateTime, 'When it was last set.') setAt!: string;
  setBy!: string;
}
