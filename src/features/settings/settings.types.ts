import { ID, Int, ObjectType } from '@nestjs/graphql';
import type { Price } from '../../domain/models/cost.js';
import type { ModelChoice } from '../../domain/settings/settings-events.js';
import type { Knowledge, Settings } from '../../domain/settings/settings.js';
import { DateTime, Has, MayHave } from '../api/fields.js';
import { nameOfModel } from '../models/choose-models.js';
import { usableConnections } from '../models/connections.js';
import { RunLimitsType } from './limits.types.js';
import { ProviderEnum } from './settings.inputs.js';

@ObjectType('ProviderLink', { description: 'A connection to a model provider. Its key is never shown.' })
class ProviderLinkType {
  @Has(() => String, 'Its name.') name!: string;
  @Has(() => ProviderEnum, 'The API that it speaks.') provider!: string;
  @MayHave(() => String, 'Its address, if one is stored.') baseUrl!: string | null;
  @Has(() => Boolean, "Whether it comes from the server's environment, and is not stored.") fromEnvironment!: boolean;
}

@ObjectType('Pipeline', { description: "A workspace's models, each as `CONNECTION:MODEL`. Null where none is chosen." })
export class PipelineType {
  @MayHave(() => String, 'Reads prose into test cases.') textParser!: string | null;
  @MayHave(() => String, 'Reads recordings into test cases.') videoParser!: string | null;
  @MayHave(() => String, 'The planner and the judge.') orchestrator!: string | null;
  @MayHave(() => String, 'Decides whether the planner is needed.') gate!: string | null;
  @MayHave(() => String, 'Drives the screen.') execution!: string | null;
  @Has(() => Boolean, 'Whether the model also takes the actions that the direct engine understands.')
  everyStepToModel!: boolean;
}

@ObjectType('Price', { description: 'US dollars for a million tokens. Very long calls may be priced higher.' })
class PriceType {
  @Has(() => String, 'Input that is not cached.') input!: string;
  @Has(() => String, 'Output.') output!: string;
  @Has(() => String, 'Input read from the cache.') cacheRead!: string;
  @Has(() => String, 'Input written to the cache.') cacheWrite!: string;
}

@ObjectType('Model', { description: 'A model on a connection.' })
export class ModelType {
  @Has(() => String, 'As `CONNECTION:MODEL`.') name!: string;
  @MayHave(
    () => PriceType,
    'Null when it is not known. Its runs then have no cost, and only their token limit bounds them.',
  )
  price!: PriceType | null;
}

export function modelTypeOf({ price, ...choice }: ModelChoice & { price: Price | null }): ModelType {
  return {
    name: nameOfModel(choice),
    price: price && {
      input: price.input.base,
      output: price.output.base,
      cacheRead: price.cacheRead.base,
      cacheWrite: price.cacheWrite.base,
    },
  };
}

@ObjectType('Knowledge', { description: "A version of what the models are told of the workspace's applications." })
export class KnowledgeType implements Knowledge {
  @Has(() => Int, 'Counts from 1. A run names the version that it used.') version!: number;
  @Has(() => String, 'The text.') text!: string;
  @Has(() => DateTime, 'When it was saved.') savedAt!: string;
  @Has(() => ID, 'The id of the member who saved it.') savedBy!: string;
}

@ObjectType('Settings', { description: 'What a new run of the workspace starts from.' })
export class SettingsType {
  @Has(() => [ProviderLinkType], 'The connections that it can use.') connections!: ProviderLinkType[];
  @Has(() => PipelineType, 'Its models.') pipeline!: object;
  @Has(() => RunLimitsType, 'Its limits. A run can lower them.') limits!: object;
  @MayHave(() => String, 'US dollars for a calendar month in UTC.') monthlyBudgetUsd!: string | null;
  @Has(() => Boolean, "Whether a run's reviewer must be someone other than the member who started it.")
  independentReview!: boolean;
  @Has(() => [ModelType], 'Its own prices, which go before the published ones.') prices!: ModelType[];
  @MayHave(() => KnowledgeType, 'The latest knowledge.') knowledge!: Knowledge | null;
}

export function pipelineTypeOf({ models, everyStepToModel }: Settings['pipeline']): PipelineType {
  const names = Object.entries(models).map(([layer, choice]) => [layer, choice && nameOfModel(choice)] as const);
  return { ...Object.fromEntries(names), everyStepToModel } as PipelineType;
}

export function settingsTypeOf(state: Settings): SettingsType {
  return {
    ...state,
    connections: usableConnections(state).map((connection) => ({
      ...connection,
      provider: connection.provider.toUpperCase(),
      fromEnvironment: !state.connections.includes(connection),
    })),
    pipeline: pipelineTypeOf(state.pipeline),
    prices: state.prices.map(modelTypeOf),
    knowledge: state.knowledge.at(-1) ?? null,
  };
}

@ObjectType('ConnectionTest', { description: 'What came of trying a connection.' })
export class ConnectionTestType {
  @Has(() => Boolean, 'Whether the provider answered.') ok!: boolean;
  @MayHave(() => String, 'What went wrong.') problem!: string | null;
}
