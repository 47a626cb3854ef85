import { Textarea, TextInput } from '@mantine/core';
import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  EnvironmentDeleteDocument,
  EnvironmentsDocument,
  EnvironmentSetDocument,
  type EnvironmentsQuery,
} from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { usePages } from '../api/hooks.js';
import { parametersIn } from '../runs/parameters.js';
import { listOf } from '../ui/format.js';
import type { Fields } from '../ui/forms.js';
import { Card } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { AdminButton, Removal } from './parts.js';

function Editor({ environment }: { environment?: EnvironmentsQuery['environments']['nodes'][number] }): ReactNode {
  const lines = environment?.parameters.map(({ name, value }) => `${name}=${value}`).join('\n') ?? '';
  async function save(fields: Fields): Promise<void> {
    // Lines cannot hold every value, such as one with a line break, so those that were not edited go back as they came.
    const parameters =
      environment && fields.exact('parameters') === lines
        ? environment.parameters
        : parametersIn(fields.text('parameters'));
    await mutate(EnvironmentSetDocument, {
      input: {
        name: fields.text('name'),
        baseUrl: fields.text('baseUrl'),
        allowedOrigins: listOf(fields.text('origins')),
        parameters,
      },
    });
  }
  return (
    <AdminButton
      label={environment ? 'Edit' : 'Add an environment'}
      look={environment ? 'row' : 'card'}
      title="Environment"
      verb="Save"
      send={save}
    >
      <TextInput
        name="name"
        label="Name"
        placeholder="staging"
        required
        defaultValue={environment?.name}
        readOnly={Boolean(environment)}
        data-autofocus
      />
      <TextInput
        name="baseUrl"
        type="url"
        label="Address of the application"
        required
        defaultValue={environment?.baseUrl}
      />
      <TextInput
        name="origins"
        label="Other origins where secrets may be typed"
        description="With commas between, such as your identity provider's."
        defaultValue={environment?.allowedOrigins.join(', ')}
      />
      <Textarea
        name="parameters"
        label="Parameters"
        description="name=value on each line. Steps use them as {{name}}."
        autosize
        minRows={3}
        defaultValue={lines}
      />
    </AdminButton>
  );
}

export function Environments(): ReactNode {
  return (
    <Card flush title="Environments" about="The places where your application runs." actions={<Editor />}>
      <PagedTable
        label="Table of environments"
        pages={usePages(EnvironmentsDocument, {}, ({ environments }) => environments)}
        empty={
          <Empty icon={Globe} title="No environments yet">
            Add one, so that the same tests run against staging and production.
          </Empty>
        }
        columns={[
          { head: 'Name', cell: ({ name }) => <Named name={name} /> },
          { head: 'Address', cell: ({ baseUrl }) => baseUrl },
          {
            head: 'Parameters',
            wide: true,
            cell: ({ parameters }) => parameters.map(({ name }) => name).join(', ') || '–',
          },
          {
            cell: (environment) => (
              <>
                <Editor environment={environment} />
                <Removal
                  verb="Delete"
                  what={environment.name}
                  about="Its runs keep what they were given."
                  send={() => mutate(EnvironmentDeleteDocument, { name: environment.name })}
                />
              </>
            ),
          },
        ]}
      />
    </Card>
  );
}
