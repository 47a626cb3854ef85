import { Autocomplete } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { ModelsInUseDocument, type SettingsQuery } from '../api/generated.js';
import { useApi } from '../api/hooks.js';

export const LAYERS = {
  execution: ['Execution', 'Drives the screen, so it must be able to use a computer.'],
  orchestrator: ['Orchestrator', 'Plans, and judges the outcomes.'],
  gate: ['Gate', 'A small model that decides whether the planner is needed.'],
  textParser: ['Text parser', 'Reads prose into steps.'],
  videoParser: ['Video parser', 'Reads recordings into steps.'],
} as const;
export type LayerName = keyof typeof LAYERS;

interface ModelFieldProps {
  readonly layer: LayerName;
  readonly known: SettingsQuery;
  /** What it reads when empty, if not the model that the workspace would use. */
  readonly placeholder?: string;
  readonly onChange?: (name: string) => void;
  readonly explained?: boolean;
}

/** Starts with the workspace's choice. Any model of a connection can be typed, as well as those that are listed. */
export function ModelField({
  layer,
  known: { settings, models, executionModels },
  placeholder,
  explained,
  onChange,
}: ModelFieldProps): ReactNode {
  const [name, setName] = useState(settings.pipeline[layer] ?? '');
  const [label, description] = LAYERS[layer];
  const inUse = useApi(ModelsInUseDocument, {}).data?.settings.pipelineInUse[layer];
  const usual = placeholder ? null : inUse;
  const chosen = name.trim() || (usual ?? '');
  const hasPrice = [...settings.prices, ...models].some((model) => model.name === chosen && model.price);
  return (
    <div>
      <Autocomplete
        name={layer}
        label={label}
        description={explained && description}
        placeholder={placeholder ?? usual ?? 'Automatic'}
        value={name}
        onChange={(typed) => (setName(typed), onChange?.(typed))}
        data={(layer === 'execution' ? executionModels : models).map((model) => model.name)}
      />
      <div role="status" className="toned small" data-tone="warn">
        {/:./.test(chosen) &&
          !hasPrice &&
          'No price is listed for this model. Without one, its cost is not counted and only the token limit bounds a run.'}
      </div>
    </div>
  );
}
