import { Refusal } from '../../domain/common/refusal.js';
import type { DeviceKind } from '../../domain/devices/device.js';
import type { RunSetup } from '../../domain/runs/run-setup.js';
import type { Settings } from '../../domain/settings/settings.js';
import { promptHashes } from '../../engines/prompts/prompt-hashes.js';
import { asksForNoModel, chooseModels } from '../models/choose-models.js';
import type { RunStartInput } from './run.inputs.js';

export async function pipelineOf(
  settings: Settings,
  { model, pipeline, rules }: RunStartInput,
  device: DeviceKind,
): Promise<RunSetup['pipeline']> {
  const models = asksForNoModel(model) ? null : await chooseModels(settings, (layer) => pipeline?.[layer] ?? model);
  if (!models) {
    if (!pipeline?.everyStepToModel) return null;
    throw new Refusal(
      'NOT_SET_UP',
      'Every step is to go to a model, and there is none. Set ANTHROPIC_API_KEY or OPENAI_API_KEY.',
    );
  }
  const knowledge = settings.knowledge.at(-1);
  return {
    models,
    everyStepToModel: pipeline?.everyStepToModel ?? settings.pipeline.everyStepToModel,
    guidance: [knowledge?.text, rules].filter(Boolean).join('\n\n'),
    knowledgeVersion: knowledge?.version ?? 0,
    promptHashes: promptHashes(device),
  };
}
