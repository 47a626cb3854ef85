import { Checkbox, Group, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import {
  GroupMapDocument,
  GroupMappingsDocument,
  GroupUnmapDocument,
  IndependentReviewSetDocument,
  MemberDeactivateDocument,
  MemberGrantRoleDocument,
  MemberReactivateDocument,
  MemberRevokeRoleDocument,
  MembersDocument,
  type MembersQuery,
  type Role,
  SettingsDocument,
} from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useApi, usePages, useViewer } from '../api/hooks.js';
import { words } from '../ui/format.js';
import type { Fields } from '../ui/forms.js';
import { Card } from '../ui/page.js';
import { Pill } from '../ui/pills.js';
import { Loaded } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { AdminButton, Removal, SettingsForm } from './parts.js';
import { RoleField, ROLES, Tokens } from './tokens.js';

function Buttons({
  member: { id, name, active, roles, groupRoles },
}: {
  member: MembersQuery['members']['nodes'][number];
}): ReactNode {
  async function setRoles(fields: Fields): Promise<void> {
    const wanted = [...fields.all<Role>('roles'), ...groupRoles];
    for (const role of wanted)
      if (!roles.includes(role)) await mutate(MemberGrantRoleDocument, { input: { memberId: id, role } });
    for (const role of roles)
      if (!wanted.includes(role)) await mutate(MemberRevokeRoleDocument, { input: { memberId: id, role } });
  }
  if (!active)
    return (
      <AdminButton
        label="Reactivate"
        look="row"
        title={`Reactivate ${name}?`}
        about="Their old tokens stay revoked."
        verb="Reactivate"
        send={() => mutate(MemberReactivateDocument, { id })}
      />
    );
  return (
    <>
      <AdminButton
        label="Roles"
        look="row"
        title={`Roles of ${name}`}
        about="Taking a role away revokes the tokens that act in it."
        verb="Save"
        send={setRoles}
      >
        {(Object.keys(ROLES) as Role[]).map((role) => (
          <Checkbox
            key={role}
            name="roles"
            value={role}
            label={words(role)}
            description={groupRoles.includes(role) ? 'Given by a group' : ROLES[role]}
            defaultChecked={roles.includes(role)}
            disabled={groupRoles.includes(role)}
          />
        ))}
      </AdminButton>
      <Removal
        verb="Deactivate"
        what={name}
        about="Their tokens and sessions end at once. Their name stays on all that they did."
        send={() => mutate(MemberDeactivateDocument, { id })}
      />
    </>
  );
}

function Groups(): ReactNode {
  const add = (
    <AdminButton
      label="Map a group"
      title="Give a group a role"
      verb="Save"
      send={(fields) =>
        mutate(GroupMapDocument, { input: { group: fields.text('group'), role: fields.text<Role>('role') } })
      }
    >
      <TextInput
        name="group"
        label="Group"
        description="Exactly as access tokens name it, or client:ID for one service."
        required
        data-autofocus
      />
      <RoleField />
    </AdminButton>
  );
  return (
    <Card
      flush
      title="Single sign-on groups"
      about="Whoever signs on as a member of one of these gets its role."
      actions={add}
    >
      <PagedTable
        label="Table of groups"
        pages={usePages(GroupMappingsDocument, {}, ({ groupMappings }) => groupMappings)}
        empty={
          <div className="card-body muted">No group has a role. Map one once the server has an identity provider.</div>
        }
        columns={[
          { head: 'Group', cell: ({ group }) => <Named name={group} /> },
          { head: 'Role', cell: ({ role }) => words(role) },
          {
            cell: (input) => (
              <Removal
                verb="Remove"
                what={`this role from ${input.group}`}
                about="Its members lose the role at once."
                send={() => mutate(GroupUnmapDocument, { input })}
              />
            ),
          },
        ]}
      />
    </Card>
  );
}

export function People(): ReactNode {
  const you = useViewer().member.id;
  return (
    <>
      <Card flush title="Members" about="A member is added by their first token, or their first sign-on.">
        <PagedTable
          label="Table of members"
          pages={usePages(MembersDocument, {}, ({ members }) => members)}
          columns={[
            {
              head: 'Name',
              cell: ({ id, name, kind, identity, localOperator }) => (
                <Named
                  name={id === you ? `${name} (you)` : name}
                  about={
                    localOperator
                      ? 'Whoever holds the data folder'
                      : `${words(kind)}${identity ? ', by single sign-on' : ''}`
                  }
                />
              ),
            },
            {
              head: 'Roles',
              cell: ({ roles, active }) =>
                active ? (
                  <Group gap={4}>
                    {roles.map((role) => (
                      <Pill key={role} tone="accent">
                        {words(role)}
                      </Pill>
                    ))}
                  </Group>
                ) : (
                  <Pill>Deactivated</Pill>
                ),
            },
            { cell: (member) => !member.localOperator && <Buttons member={member} /> },
          ]}
        />
      </Card>
      <Tokens />
      <Groups />
      <Card title="Independent review">
        <Loaded query={useApi(SettingsDocument, {})}>
          {({ settings: { independentReview } }) => (
            <SettingsForm
              key={String(independentReview)}
              send={(fields) => mutate(IndependentReviewSetDocument, { required: fields.has('required') })}
            >
              <Checkbox
                name="required"
                label="Nobody may sign off a run that they started"
                description="Release gates apply this to earlier sign-offs too."
                defaultChecked={independentReview}
              />
            </SettingsForm>
          )}
        </Loaded>
      </Card>
    </>
  );
}
