import { Checkbox, SimpleGrid, Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { KnowledgeSaveDocument, PipelineSetDocument, SettingsDocument } from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useApi } from '../api/hooks.js';
import { type LayerName, LAYERS, ModelField } from '../runs/model-field.js';
import { moment } from '../ui/format.js';
import type { Fields } from '../ui/forms.js';
import { Card, To } from '../ui/page.js';
import { Loaded, Notice } from '../ui/states.js';
import { SettingsForm } from './parts.js';

const NAMES = Object.keys(LAYERS) as LayerName[];

function save(fields: Fields): Promise<unknown> {
  const models = Object.fromEntries(NAMES.map((layer) => [layer, fields.optional(layer)]));
  return mutate(PipelineSetDocument, { input: { ...models, everyStepToModel: fields.has('everyStepToModel') } });
}

export function Pipeline(): ReactNode {
  return (
    <Loaded query={useApi(SettingsDocument, {})}>
      {(known) => {
        const { connections, pipeline, knowledge } = known.settings;
        return (
          <>
            {connections.length === 0 && (
              <Notice tone="neutral">
                No model is connected, so there is none to choose.{' '}
                <To href="/settings/connections">See the AI connections</To>
              </Notice>
            )}
            <Card
              title="Pipeline"
              about="The models that runs use unless they name others. An empty field shows the one in use."
            >
              <SettingsForm key={JSON.stringify(pipeline)} send={save}>
                <SimpleGrid cols={{ base: 1, sm: 2 }}>
                  {NAMES.map((layer) => (
                    <ModelField
                      key={layer}
                      layer={layer}
                      known={known}
                      placeholder={pipeline[layer] ? 'Automatic' : undefined}
                      explained
                    />
                  ))}
                </SimpleGrid>
                <Checkbox
                  name="everyStepToModel"
                  label="Give the model every action"
                  description="Also those that the direct engine understands. Exact checks stay exact."
                  defaultChecked={pipeline.everyStepToModel}
                  mt={4}
                />
              </SettingsForm>
            </Card>
            <Card
              title="Knowledge"
              about={`What every model is told of your applications.${knowledge ? ` Version ${knowledge.version}, saved ${moment(knowledge.savedAt)}.` : ''}`}
            >
              <SettingsForm
                key={knowledge?.version}
                send={(fields) => mutate(KnowledgeSaveDocument, { text: fields.text('text') })}
              >
                <Textarea
                  name="text"
                  aria-label="Knowledge"
                  placeholder="Claims are in euros. The cookie banner may be dismissed."
                  autosize
                  minRows={4}
                  maxRows={20}
                  defaultValue={knowledge?.text}
                />
              </SettingsForm>
            </Card>
          </>
        );
      }}
    </Loaded>
  );
}
