import { Float, Int, ObjectType } from '@nestjs/graphql';
import { Layer, type RunSetup } from '../../domain/runs/run-setup.js';
import { NO_SPENDING } from '../../domain/runs/spending.js';
import type { RunSummary } from '../../domain/views/run-summary.js';
import { DateTime, enumOf, Has, MayHave } from '../api/fields.js';
import { nameOfModel } from '../models/choose-models.js';
import { ModelType, modelTypeOf } from '../settings/settings.types.js';
import { SpendingFields } from './step.types.js';

const LayerEnum = enumOf(
  'Layer',
  'The job that a model has in a run.',
  Layer.options.map((layer) => layer.toUpperCase()),
  {
    ORCHESTRATOR: 'The planner and the judge.',
  },
);

@ObjectType('RunLayer', { description: "A layer of a run's pipeline, and what it has spent." })
export class RunLayerType extends SpendingFields {
  @Has(() => LayerEnum, 'Which.') layer!: string;
  @Has(() => ModelType, 'Its model, at the price when the run started.') model!: ModelType;
}

export function layersOf({ setup: { pipeline }, spendingByLayer }: RunSummary): RunLayerType[] {
  return (pipeline ? Layer.options : []).map((layer) => ({
    ...(spendingByLayer[layer] ?? NO_SPENDING),
    layer: layer.toUpperCase(),
    model: modelTypeOf(pipeline!.models[layer]),
  }));
}

export function warningsOf(pipeline: RunSetup['pipeline']): string[] {
  const unpriced = Object.values(pipeline?.models ?? {}).filter(({ price }) => !price);
  return [...new Set(unpriced.map(nameOfModel))].map(
    (name) =>
      `${name} has no known price. Its cost is unknown, so only the token limit bounds it, and no budget counts it.`,
  );
}

@ObjectType('Question', { description: 'What a run is waiting to hear from a person.' })
export class QuestionType {
  @Has(() => String, 'Name it in `runReply`.') questionId!: string;
  @Has(() => String, 'The key of the step that asks.') step!: string;
  @Has(() => String, 'The question.') text!: string;
  @Has(() => Boolean, "Whether it is a provider's safety check, which needs `approved` in the reply.")
  isSafetyCheck!: boolean;
}

@ObjectType('OperatorMessage', { description: "A person's reply to the agent." })
export class OperatorMessageType {
  @Has(() => String, 'The key of the step that asked.') step!: string;
  @Has(() => String, 'The question.') question!: string;
  @Has(() => String, 'The reply.') text!: string;
  @MayHave(() => Boolean, 'For a safety check, whether it was approved.') approved!: boolean | null;
  @Has(() => DateTime, 'When.') time!: string;
  authorId!: string;
}

@ObjectType('Issue', {
  description: 'Something unexpected that the agent got past, such as a pop-up. A pass keeps it too.',
})
export class IssueType {
  @Has(() => String, 'The key of its step.') step!: string;
  @Has(() => String, "The agent's account.") text!: string;
}

@ObjectType('TokenUsage', { description: 'The tokens of a model call. Each is counted once.' })
class UsageType {
  @Has(() => Float, 'Input that was neither read from nor written to the cache.') input!: number;
  @Has(() => Float, 'Input read from the cache.') cacheRead!: number;
  @Has(() => Float, 'Input written to the cache.') cacheWrite!: number;
  @Has(() => Float, 'Input written to the cache for an hour.') cacheWriteLong!: number;
  @Has(() => Float, 'Output, reasoning included.') output!: number;
}

@ObjectType('ModelCall', { description: 'A call that a model answered.' })
export class ModelCallType {
  @Has(() => LayerEnum, 'Its layer.') layer!: string;
  @Has(() => String, 'The model.') model!: string;
  @Has(() => String, 'SHA-256 of the request.') promptHash!: string;
  @Has(() => String, "SHA-256 of the provider's own reply.") raw!: string;
  @Has(() => UsageType, 'Its tokens.') usage!: UsageType;
  @MayHave(() => String, 'US dollars, as an exact decimal. Null when the model had no price.') costUsd!: string | null;
  @Has(() => Int, 'How long it took.') durationMs!: number;
}
