import { ArgsType, ID, InputType, Int } from '@nestjs/graphql';
import { Type } from 'class-transformer';
import { ArrayMaxSize, IsOptional, MaxLength, ValidateNested } from 'class-validator';
import type { DeviceKind } from '../../domain/devices/device.js';
import { type EntryType, type LogView } from '../../domain/views/action-log.js';
import type { DataMode } from '../../domain/workflows/workflow-run.js';
import { PageArgs } from '../api/connection.js';
import { enumOf, Has, MayHave } from '../api/fields.js';
import { CreatingInput, IsText, IsWebAddress } from '../api/validation.js';
import { CaseInput } from '../cases/case.inputs.js';
import { HasParameters, ParameterInput } from '../environments/environment.types.js';
import { RunLimitsInput } from '../settings/limits.types.js';
import { RunPipelineInput } from '../settings/settings.inputs.js';
import { RunFilter } from './run-filter.js';
import { DataModeEnum, DeviceEnum, EntryTypeEnum, LogViewEnum } from './run.enums.js';

@InputType({ isAbstract: true })
export class RunContextInput extends CreatingInput {
  @MayHave(() => String, 'The address of the application. Paths in steps are taken from it.')
  @IsOptional()
  @IsWebAddress()
  baseUrl?: string | null;
  @MayHave(() => String, 'The environment to run against. With a base URL, a name that is not defined is only a label.')
  @IsOptional()
  @IsText(200)
  environment?: string | null;
  @MayHave(() => String, 'The build or commit under test.') @IsOptional() @IsText(200) build?: string | null;
  @Has(() => [String], 'References of the changes that it is for.', [])
  @ArrayMaxSize(100)
  @IsText(200, true)
  changes!: string[];
}

@InputType({ description: 'A run to start. Give either `caseId` or `case`.' })
export class RunStartInput extends RunContextInput {
  @MayHave(() => ID, 'A case in the library.') caseId?: string | null;
  @MayHave(() => Int, 'Its version, if not the latest.') caseVersion?: number | null;
  @MayHave(() => CaseInput, 'A case, which is saved to the library.')
  @IsOptional()
  @ValidateNested()
  @Type(() => CaseInput)
  case?: CaseInput | null;
  @Has(() => [CaseInput], 'What to do first, in order. Each is saved to the library.', [])
  @ArrayMaxSize(50)
  @ValidateNested()
  @Type(() => CaseInput)
  setups!: CaseInput[];
  @Has(() => [CaseInput], 'What to do last, in order, also after a failure or a stop.', [])
  @ArrayMaxSize(50)
  @ValidateNested()
  @Type(() => CaseInput)
  teardowns!: CaseInput[];
  @Has(() => String, "Rules for the models, beside the workspace's knowledge.", '') @MaxLength(50_000) rules!: string;
  @HasParameters("Values for its steps, which win over its environment's.") parameters!: ParameterInput[];
  @MayHave(() => String, 'The model of every layer, as `CONNECTION:MODEL`, or `none` for the direct engine alone.')
  model?: string | null;
  @MayHave(() => RunPipelineInput, "Models for single layers. They go before `model`, and that before the workspace's.")
  pipeline?: RunPipelineInput | null;
  @MayHave(() => RunLimitsInput, "Limits lower than the workspace's.")
  @IsOptional()
  @ValidateNested()
  @Type(() => RunLimitsInput)
  limits?: RunLimitsInput | null;
  @MayHave(() => DeviceEnum, 'By default, what the case or its rules declare, else the browser.')
  device?: DeviceKind | null;
  @MayHave(() => String, "A worker's name or label, or `none`. By default, what the case or its rules declare.")
  @IsOptional()
  @IsText(200)
  worker?: string | null;
  @MayHave(() => DataModeEnum, "What answers a workflow's `http` nodes. By default, the test's own data.")
  data?: DataMode | null;
  @MayHave(() => ID, 'A sweep whose trial it is part of. That sets its models, and keeps it out of figures and gates.')
  sweepId?: string | null;
  @MayHave(() => Boolean, "Whether a person is there to answer the agent. By default, true for a person's token.")
  attended?: boolean | null;
  @MayHave(() => Boolean, 'Whether to repeat nothing from earlier runs, so that the model does each of its steps anew.')
  fresh?: boolean | null;
}

const RunOrderEnum = enumOf('RunOrder', 'The order of a list of runs.', [
  'NEWEST',
  'OLDEST',
  'TITLE',
  'LONGEST',
  'COSTLIEST',
  'RISKIEST',
]);
export type RunOrder = keyof typeof RunOrderEnum;

@ArgsType()
export class RunListArgs extends PageArgs {
  @MayHave(() => RunFilter, 'Which runs.') filter?: RunFilter | null;
  @Has(() => RunOrderEnum, 'Their order.', 'NEWEST') order!: RunOrder;
}

@ArgsType()
export class LogArgs {
  @Has(() => LogViewEnum, 'How much to show.', 'RAW') view!: LogView;
  @Has(() => Int, 'How many entries to return.', 500) first!: number;
  @MayHave(() => String, 'The cursor to go on after.') after?: string | null;
  @MayHave(() => [EntryTypeEnum], 'Only entries of these types.') types?: EntryType[] | null;
  @MayHave(() => String, 'Only entries of the step with this key.') step?: string | null;
}
