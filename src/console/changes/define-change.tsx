import { Group, MultiSelect, TextInput } from '@mantine/core';
import { type ReactNode, useRef, useState } from 'react';
import { useLocation } from 'wouter';
import { CaseTitlesDocument, ChangeDefineDocument, type ChangeQuery } from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useApi, useMay } from '../api/hooks.js';
import { changeLink } from '../runs/links.js';
import { listOf } from '../ui/format.js';
import { DialogButton, type Fields } from '../ui/forms.js';

type Change = ChangeQuery['change'];

function RequiredCases({ change }: { change?: Change }): ReactNode {
  const [search, setSearch] = useState('');
  const found = useApi(CaseTitlesDocument, { search: search.trim() || null }, { keep: true }).data?.cases.nodes ?? [];
  // Titles are remembered, so that a case that was chosen keeps its own when the search moves on.
  const titles = useRef(new Map<string, string>()).current;
  for (const { id, title } of [...(change?.gate.cases ?? []), ...found]) titles.set(id, title);
  return (
    <MultiSelect
      name="caseIds"
      label="Cases that must pass"
      description="Beside any that are run for it."
      searchable
      searchValue={search}
      onSearchChange={setSearch}
      nothingFoundMessage="The library has no such case"
      defaultValue={change?.caseIds}
      data={[...titles].map(([value, label]) => ({ value, label }))}
    />
  );
}

export function DefineChange({ change }: { change?: Change }): ReactNode {
  const [, navigate] = useLocation();
  async function send(fields: Fields): Promise<void> {
    const reference = fields.text('reference');
    // The reference may be of a change that exists, whose values an empty field must not clear.
    const blank = change ? null : undefined;
    const [title, build, environment] = ['title', 'build', 'environment'].map((name) => fields.optional(name) ?? blank);
    const caseIds = listOf(fields.text('caseIds'));
    await mutate(ChangeDefineDocument, {
      input: { reference, title, build, environment, caseIds: change || caseIds.length > 0 ? caseIds : undefined },
    });
    navigate(changeLink(reference), { replace: Boolean(change) });
  }
  return (
    useMay('LINK_CHANGES') && (
      <DialogButton
        label={change ? 'Edit' : 'Define a change'}
        look={change ? 'plain' : 'main'}
        title="What the change requires"
        verb="Save"
        send={send}
      >
        <TextInput
          name="reference"
          label="Reference"
          placeholder="CHG0031337"
          required
          defaultValue={change?.reference}
          readOnly={Boolean(change)}
          data-autofocus
        />
        <TextInput name="title" label="Title" defaultValue={change?.title ?? ''} />
        <Group grow>
          <TextInput name="build" label="Build" defaultValue={change?.build ?? ''} />
          <TextInput name="environment" label="Environment" defaultValue={change?.environment ?? ''} />
        </Group>
        <RequiredCases change={change} />
      </DialogButton>
    )
  );
}
