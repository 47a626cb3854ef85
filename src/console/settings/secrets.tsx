import { Checkbox, Code, PasswordInput, TextInput } from '@mantine/core';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  SecretDeleteDocument,
  type SecretKind,
  SecretsDocument,
  SecretSetDocument,
  type SecretsQuery,
} from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { usePages } from '../api/hooks.js';
import { listOf } from '../ui/format.js';
import type { Fields } from '../ui/forms.js';
import { Card, Time } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { AdminButton, Removal } from './parts.js';

const KINDS: Record<SecretKind, string> = { TEXT: 'Text', TOTP: 'Authenticator key', SIGN_IN: 'Saved sign-in' };

function Editor({ secret }: { secret?: SecretsQuery['secrets']['nodes'][number] }): ReactNode {
  function save(fields: Fields): Promise<unknown> {
    // A name that is in use keeps where it may be typed, unless that was shown and then cleared.
    const [origins, programs] = ['origins', 'programs'].map((name) =>
      secret || fields.text(name) ? listOf(fields.text(name)) : null,
    );
    const input = { name: fields.text('name'), value: fields.exact('value'), origins, programs };
    return mutate(SecretSetDocument, {
      input: { ...input, totp: fields.has('totp') || (secret?.kind === 'TOTP' ? false : null) },
    });
  }
  return (
    <AdminButton
      label={secret ? 'Replace' : 'Add a secret'}
      look={secret ? 'row' : 'card'}
      title="Secret"
      verb="Save"
      send={save}
    >
      <TextInput
        name="name"
        label="Name"
        placeholder="admin_password"
        required
        defaultValue={secret?.name}
        readOnly={Boolean(secret)}
        data-autofocus
      />
      <PasswordInput
        name="value"
        label="Value"
        description="Nobody can read it back."
        required
        autoComplete="new-password"
      />
      <TextInput
        name="origins"
        label="Where it may be typed"
        description="Origins, with commas between. With none, each run's own."
        placeholder="https://app.example.com"
        defaultValue={secret?.origins.join(', ')}
      />
      <TextInput
        name="programs"
        label="Desktop programs that it may be typed into"
        placeholder="notepad"
        defaultValue={secret?.programs.join(', ')}
      />
      <Checkbox
        name="totp"
        label="It is an authenticator's key, so type its current code"
        defaultChecked={secret?.kind === 'TOTP'}
      />
    </AdminButton>
  );
}

export function Secrets(): ReactNode {
  return (
    <Card
      flush
      title="Secrets"
      about="Typed into the application, and kept out of the record, the frames and every model."
      actions={<Editor />}
    >
      <PagedTable
        label="Table of secrets"
        pages={usePages(SecretsDocument, {}, ({ secrets }) => secrets)}
        empty={
          <Empty icon={KeyRound} title="No secrets yet">
            Add one, and name it in a step as <Code>{'{{secret:NAME}}'}</Code>.
          </Empty>
        }
        columns={[
          { head: 'Name', cell: ({ name, kind }) => <Named name={name} about={KINDS[kind]} /> },
          {
            head: 'May be typed at',
            cell: ({ origins, programs }) => [...origins, ...programs].join(', ') || "Each run's own origins",
          },
          {
            head: 'Set',
            wide: true,
            cell: ({ setAt, setBy }) => (
              <>
                <Time at={setAt} />
                <div className="muted small">{setBy?.name ?? 'By a run'}</div>
              </>
            ),
          },
          {
            cell: (secret) => (
              <>
                {secret.kind !== 'SIGN_IN' && <Editor secret={secret} />}
                <Removal
                  verb="Delete"
                  what={secret.name}
                  about="Its value is removed for good, and tests that name it cannot run."
                  send={() => mutate(SecretDeleteDocument, { name: secret.name })}
                />
              </>
            ),
          },
        ]}
      />
    </Card>
  );
}
