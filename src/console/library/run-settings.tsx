import { Checkbox, Group, NativeSelect, Radio, SimpleGrid, Stack, Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import {
  Device,
  EnvironmentsDocument,
  type RunStartInput,
  SettingsDocument,
  type SuiteStartInput,
} from '../api/generated.js';
import { useApi, useMay } from '../api/hooks.js';
import { ModelField } from '../runs/model-field.js';
import { parametersIn } from '../runs/parameters.js';
import { describeWorker, useWorkers } from '../runs/workers.js';
import { useParams } from '../ui/address.js';
import { everyOption, listOf } from '../ui/format.js';
import type { Fields } from '../ui/forms.js';
import { To } from '../ui/page.js';
import { Status } from '../ui/pills.js';
import { Loaded } from '../ui/states.js';

const RUN_LAYERS = ['execution', 'orchestrator', 'gate'] as const;
const LAST_ADDRESS = 'last-base-url';

/** What the fields of this file say, for a run or a suite. */
export function runSettingsIn(fields: Fields): Pick<RunStartInput, keyof RunStartInput & keyof SuiteStartInput> {
  const baseUrl = fields.optional('baseUrl');
  if (baseUrl) sessionStorage.setItem(LAST_ADDRESS, baseUrl);
  const engine = fields.text('engine');
  const models = Object.fromEntries(
    RUN_LAYERS.flatMap((layer) => (fields.text(layer) ? [[layer, fields.text(layer)]] : [])),
  );
  return {
    ...(engine === 'direct'
      ? { model: 'none' }
      : { pipeline: { ...models, everyStepToModel: engine ? engine === 'model' : undefined } }),
    baseUrl,
    worker: fields.optional('worker'),
    device: fields.optional<Device>('device'),
    fresh: fields.has('fresh'),
    environment: fields.optional('environment'),
    build: fields.optional('build'),
    changes: listOf(fields.text('changes')),
    parameters: parametersIn(fields.text('parameters')),
    attended: fields.has('attended'),
    idempotencyKey: fields.idempotencyKey,
  };
}

const ENGINES = [
  { value: 'both', label: 'A model, where needed' },
  { value: 'model', label: 'A model, always' },
  { value: 'direct', label: 'No model' },
];

export function Engines(): ReactNode {
  const [engine, setEngine] = useState<string>();
  const [execution, setExecution] = useState('');
  const mayConnect = useMay('MANAGE_THE_WORKSPACE');
  return (
    <Loaded query={useApi(SettingsDocument, {})}>
      {(known) => {
        const { connections, pipeline } = known.settings;
        if (connections.length === 0)
          return (
            <p className="muted" style={{ margin: 0 }}>
              No model is connected, so each step must be plainly worded, as in Click "Sign in".{' '}
              {mayConnect ? <To href="/settings/connections">Connect a model</To> : 'An admin can connect one.'}
            </p>
          );
        return (
          <Stack gap="xs">
            <NativeSelect
              name="engine"
              label="Who takes the steps"
              data={ENGINES}
              value={engine ?? (pipeline.everyStepToModel ? 'model' : 'both')}
              onChange={({ target }) => setEngine(target.value)}
            />
            {engine !== 'direct' &&
              RUN_LAYERS.map((layer) => (
                <ModelField
                  key={layer}
                  layer={layer}
                  known={known}
                  {...(layer === 'execution'
                    ? { onChange: setExecution }
                    : { placeholder: pipeline[layer] ? undefined : execution.trim() || undefined })}
                />
              ))}
            {engine !== 'direct' && <Checkbox name="fresh" label="Repeat nothing from earlier runs" mt={4} />}
          </Stack>
        );
      }}
    </Loaded>
  );
}

export function Target(): ReactNode {
  const params = useParams();
  const environments = useApi(EnvironmentsDocument, {}).data?.environments.nodes ?? [];
  const [name, setName] = useState(params.environment ?? '');
  const environment = environments.find((known) => known.name === name);
  return (
    <Stack gap="xs">
      {environments.length > 0 && (
        <NativeSelect
          name="environment"
          label="Environment"
          data={[{ value: '', label: 'None' }, ...environments.map((known) => known.name)]}
          value={environment?.name ?? ''}
          onChange={({ target }) => setName(target.value)}
        />
      )}
      {/* Made anew for each environment, or an address typed earlier would silently win over the environment's. */}
      <TextInput
        key={environment?.name}
        name="baseUrl"
        type="url"
        label="Address of the application"
        description={!environment && 'A step such as Open "/login" needs it.'}
        placeholder={environment?.baseUrl ?? 'https://app.example.com'}
        defaultValue={environment ? '' : (params.baseUrl ?? sessionStorage.getItem(LAST_ADDRESS) ?? '')}
      />
      <details open={Boolean(params.build ?? params.change)}>
        <summary className="muted">Build, change and parameters</summary>
        <Stack gap="xs" mt="xs">
          <SimpleGrid cols={2} spacing="xs">
            <TextInput name="build" label="Build" defaultValue={params.build} />
            <TextInput name="changes" label="Change" placeholder="CHG0031337" defaultValue={params.change} />
          </SimpleGrid>
          <Textarea name="parameters" label="Parameters" placeholder="name=value on each line" autosize />
          {useMay('ANSWER_THE_AGENT') && (
            <Checkbox name="attended" label="I will answer if the agent asks" defaultChecked />
          )}
        </Stack>
      </details>
    </Stack>
  );
}

export function WorkerChoice(): ReactNode {
  const [chosen, choose] = useState('');
  return (
    <Stack gap="xs">
      <Loaded query={useWorkers()}>
        {(workers) => (
          <Stack
            gap="xs"
            role="radiogroup"
            aria-label="Worker"
            onChange={({ target }) => choose((target as HTMLInputElement).value)}
            mah={220}
            style={{ overflow: 'auto' }}
          >
            <Radio
              name="worker"
              value=""
              label="This server"
              description="Or the worker that the test names"
              defaultChecked
            />
            {workers.map((worker) => (
              // One that goes offline once chosen stays in the form, so that the run is refused and not sent elsewhere.
              <Radio
                key={worker.id}
                name="worker"
                value={worker.name}
                label={
                  <Group justify="space-between" gap={6} component="span">
                    <span className="written">{worker.name}</span> <Status of={worker.health} />
                  </Group>
                }
                description={worker.problem ?? describeWorker(worker)}
                disabled={!worker.selectable && worker.name !== chosen}
                styles={{ labelWrapper: { flex: 1 } }}
              />
            ))}
          </Stack>
        )}
      </Loaded>
      <NativeSelect
        name="device"
        label="Device"
        data={[{ value: '', label: 'As the test says' }, ...everyOption(Device)]}
      />
    </Stack>
  );
}
