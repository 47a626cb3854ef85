import { Autocomplete } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { SettingsQuery } from '../api/generated.js';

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
  readonly placeholder: string;
  readonly explained?: boolean;
}

/** Starts with the workspace's choice. Any model of a connection can be typed, as well as those that are listed. */
export function ModelField({
  layer,
  known: { settings, models, executionModels },
  placeholder,
  explained,
}: ModelFieldProps): ReactNode {
  const [name, setName] = useState(settings.pipeline[layer] ?? '');
  const [label, description] = LAYERS[layer];
  const hasPrice = [...settings.prices, ...models].some((model) => model.name === name.trim() && model.price);
  return (
    <div>
      <Autocomplete
        name={layer}
        label={label}
        description={explained && description}
        placeholder={placeholder}
        value={name}
        onChange={setName}
        data={(layer === 'execution' ? executionModels : models).map((model) => model.name)}
      />
      <div role="status" className="toned small" data-tone="warn">
        {/:./.test(name) &&
          !hasPrice &&
          'No price is listed for this model. Without one, its cost is not counted and only the token limit bounds a run.'}
      </div>
    </div>
  );
}
