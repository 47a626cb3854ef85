import { Code, NativeSelect, PasswordInput, TextInput } from '@mantine/core';
import { Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  ConnectionRemoveDocument,
  ConnectionSaveDocument,
  ConnectionTestDocument,
  type Provider,
  SettingsDocument,
  type SettingsQuery,
} from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useApi } from '../api/hooks.js';
import { type Fields, tell } from '../ui/forms.js';
import { Card } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { Named, Table } from '../ui/table.js';
import { AdminButton, Removal } from './parts.js';

type Connection = SettingsQuery['settings']['connections'][number];

const PROVIDERS: Record<Provider, string> = {
  ANTHROPIC: 'Anthropic',
  OPENAI: 'OpenAI or Azure OpenAI',
  CHAT: 'Chat Completions, such as a local server',
};

function save(fields: Fields): Promise<unknown> {
  const [baseUrl, apiKey] = [fields.optional('baseUrl'), fields.optional('apiKey')];
  return mutate(ConnectionSaveDocument, {
    input: { name: fields.text('name'), provider: fields.text<Provider>('provider'), baseUrl, apiKey },
  });
}

function Editor({ connection }: { connection?: Connection }): ReactNode {
  return (
    <AdminButton
      label={connection ? 'Edit' : 'Add a connection'}
      look={connection ? 'row' : 'card'}
      title="AI connection"
      verb="Save"
      send={save}
    >
      <TextInput
        name="name"
        label="Name"
        description="Its models are then called NAME:MODEL."
        placeholder="anthropic"
        required
        defaultValue={connection?.name}
        readOnly={Boolean(connection)}
        data-autofocus
      />
      <NativeSelect
        name="provider"
        label="API"
        defaultValue={connection?.provider}
        data={Object.entries(PROVIDERS).map(([value, label]) => ({ value, label }))}
      />
      <TextInput
        name="baseUrl"
        type="url"
        label="Address"
        placeholder="Leave empty for the provider's own"
        defaultValue={connection?.baseUrl ?? ''}
      />
      <PasswordInput
        name="apiKey"
        label="API key"
        autoComplete="new-password"
        description={
          connection
            ? 'Leave empty to keep the stored key. A new address needs the key again.'
            : 'It is stored as a secret, and never shown.'
        }
      />
    </AdminButton>
  );
}

function Buttons({ connection }: { connection: Connection }): ReactNode {
  const { name, fromEnvironment } = connection;
  async function test(fields: Fields): Promise<void> {
    const { ok, problem } = await mutate(ConnectionTestDocument, { name, model: fields.optional('model') });
    if (!ok) throw new Error(problem!);
    tell(`${name} answered.`);
  }
  return (
    <>
      <AdminButton label="Test" look="row" title={`Test ${name}`} verb="Test" send={test}>
        <TextInput
          name="model"
          label="Model"
          description="With one, it is asked for a few tokens. With none, the provider is asked for its list."
        />
      </AdminButton>
      {!fromEnvironment && <Editor connection={connection} />}
      {!fromEnvironment && (
        <Removal
          verb="Remove"
          what={name}
          about="Its key is deleted, and its models can no longer be used."
          send={() => mutate(ConnectionRemoveDocument, { name })}
        />
      )}
    </>
  );
}

export function Connections(): ReactNode {
  const empty = (
    <Empty icon={Plug} title="No model is connected">
      Plainly worded steps run without one. For freely worded steps, add a connection or set{' '}
      <Code>ANTHROPIC_API_KEY</Code> on the server.
    </Empty>
  );
  return (
    <Card
      flush
      title="AI connections"
      about="Frames and the text of tests go to these providers. Secrets are hidden, except in a video or a scan."
      actions={<Editor />}
    >
      <Loaded query={useApi(SettingsDocument, {})}>
        {({ settings }) => (
          <Table
            label="Connections"
            rows={settings.connections}
            empty={empty}
            columns={[
              {
                head: 'Name',
                cell: ({ name, fromEnvironment }) => (
                  <Named name={name} about={fromEnvironment && "From the server's environment"} />
                ),
              },
              { head: 'API', cell: ({ provider }) => PROVIDERS[provider] },
              { head: 'Address', wide: true, cell: ({ baseUrl }) => baseUrl ?? '–' },
              { cell: (connection) => <Buttons connection={connection} /> },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
