import { Checkbox, Group, NativeSelect, TextInput } from '@mantine/core';
import { KeySquare } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Role, TokenCreateDocument, TokenRevokeDocument, TokensDocument } from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { usePages } from '../api/hooks.js';
import { options, words } from '../ui/format.js';
import type { Fields } from '../ui/forms.js';
import { Card, Time } from '../ui/page.js';
import { Pill } from '../ui/pills.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { AdminButton, Removal, ShownOnce } from './parts.js';

export const ROLES: Record<Role, string> = {
  TESTER: 'Keeps cases, and starts and steers runs',
  REVIEWER: 'Signs runs off',
  AUDITOR: 'Reads and exports everything, and changes nothing',
  INTEGRATOR: 'Starts runs and exports them, for another system',
  ADMIN: 'Everything in the workspace',
};
const LIFETIMES = [
  ...[30, 90, 365].map((days) => ({ value: String(days), label: `After ${days} days` })),
  { value: '', label: 'Never' },
];
const DAY_MS = 86_400_000;

export function RoleField(): ReactNode {
  return <NativeSelect name="role" label="Role" data={options(Object.keys(ROLES))} />;
}

function NewToken(): ReactNode {
  const [secret, setSecret] = useState('');
  async function create(fields: Fields): Promise<void> {
    const days = Number(fields.text('days'));
    const expiresAt = days ? new Date(Date.now() + days * DAY_MS).toISOString() : null;
    const kind = fields.has('service') ? 'SERVICE' : null;
    setSecret(
      (
        await mutate(TokenCreateDocument, {
          input: { name: fields.text('name'), role: fields.text<Role>('role'), kind, expiresAt },
        })
      ).secret,
    );
  }
  return (
    <AdminButton
      label="Make a token"
      title="API token"
      verb="Make token"
      send={create}
      result={
        <ShownOnce secret={secret} what="the token">
          It signs in to this console, and a program sends it as “Authorization: Bearer”.
        </ShownOnce>
      }
    >
      <TextInput name="name" label="Whose it is" description="A new name adds a member." required data-autofocus />
      <Group grow>
        <RoleField />
        <NativeSelect name="days" label="Expires" data={LIFETIMES} defaultValue="90" />
      </Group>
      <Checkbox name="service" label="It belongs to a program, which can never sign a run off" />
    </AdminButton>
  );
}

export function Tokens(): ReactNode {
  return (
    <Card
      flush
      title="Tokens"
      about="Each belongs to one person or program, and acts in one role."
      actions={<NewToken />}
    >
      <PagedTable
        label="Table of tokens"
        pages={usePages(TokensDocument, {}, ({ tokens }) => tokens)}
        empty={
          <Empty icon={KeySquare} title="No tokens yet">
            Make one for each person, so that reviews carry their names.
          </Empty>
        }
        columns={[
          { head: 'Whose', cell: ({ member, role }) => <Named name={member.name} about={words(role)} /> },
          { head: 'Made', wide: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
          { head: 'Expires', cell: ({ expiresAt }) => (expiresAt ? <Time at={expiresAt} /> : 'Never') },
          {
            cell: ({ id, member, revokedAt }) =>
              revokedAt ? (
                <Pill>Revoked</Pill>
              ) : (
                <Removal
                  verb="Revoke"
                  what={`the token of ${member.name}`}
                  about="It stops working at once, and so do the sessions that were opened with it."
                  send={() => mutate(TokenRevokeDocument, { id })}
                />
              ),
          },
        ]}
      />
    </Card>
  );
}
