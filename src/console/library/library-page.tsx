import { Button, Checkbox, Group, TextInput } from '@mantine/core';
import { Library } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { CasesDocument, CaseTagsDocument, SuiteStartDocument } from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useApi, useMay, usePages } from '../api/hooks.js';
import { suiteLink } from '../runs/links.js';
import { ChoiceParam, SearchParam, useParams } from '../ui/address.js';
import { count, plural } from '../ui/format.js';
import { DialogButton, type Fields } from '../ui/forms.js';
import { Page, Time } from '../ui/page.js';
import { Pill } from '../ui/pills.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { Engines, runSettingsIn, Target, WorkerChoice } from './run-settings.js';

function RunTogether({ caseIds }: { caseIds: string[] }): ReactNode {
  const [, navigate] = useLocation();
  async function send(fields: Fields): Promise<void> {
    const input = {
      ...runSettingsIn(fields),
      caseIds,
      title: fields.optional('title'),
      parallel: Number(fields.text('parallel')),
    };
    navigate(suiteLink((await mutate(SuiteStartDocument, { input })).id));
  }
  const label = `Run ${plural(caseIds.length, 'case')}`;
  return (
    <DialogButton label={label} look="main" title={`${label} as a suite`} verb="Run" send={send}>
      <Group>
        <TextInput name="title" label="Title" flex={1} />
        <TextInput
          name="parallel"
          type="number"
          min={1}
          label="Runs at once"
          defaultValue={1}
          required
          withAsterisk={false}
          w={110}
        />
      </Group>
      <Target />
      <WorkerChoice />
      <Engines />
    </DialogButton>
  );
}

export function LibraryPage(): ReactNode {
  const { search, tag, archived } = useParams();
  const filter = { search: search?.trim() || null, tag, archived: Boolean(archived) };
  const pages = usePages(CasesDocument, { filter }, ({ cases }) => cases);
  const tags = useApi(CaseTagsDocument, {}).data?.caseTags.nodes ?? [];
  const [chosen, setChosen] = useState<string[]>([]);
  const mayStart = useMay('START_RUNS');
  const add = mayStart && (
    <Button component={Link} href="/test" variant="default">
      Add a test
    </Button>
  );
  const actions = (
    <>
      {add}
      {mayStart && Boolean(pages.total) && (
        <Button variant="default" onClick={() => setChosen(chosen.length > 0 ? [] : pages.data!.map(({ id }) => id))}>
          {chosen.length > 0 ? 'Choose none' : pages.loadMore ? 'Choose all shown' : 'Choose all'}
        </Button>
      )}
      {chosen.length > 0 && <RunTogether caseIds={chosen} />}
    </>
  );
  const empty =
    (search ?? tag ?? archived) ? (
      <Empty icon={Library} title="No case fits">
        Search for fewer words, or take a filter away.
      </Empty>
    ) : (
      <Empty icon={Library} title="The library is empty" action={add}>
        Each test that is run or saved is kept here, with every version of it.
      </Empty>
    );
  return (
    <Page
      title="Library"
      about={pages.total === undefined ? 'Every case' : plural(pages.total, 'case')}
      actions={actions}
    >
      <Group gap="xs">
        <SearchParam label="Search titles and steps" />
        <ChoiceParam
          name="tag"
          label="Tag"
          usual="Any tag"
          choices={tags.map(({ tag }) => ({ value: tag, label: tag }))}
        />
        <ChoiceParam name="archived" label="Archive" usual="In use" choices={[{ value: 'true', label: 'Archived' }]} />
      </Group>
      <div className="card">
        <PagedTable
          label="Cases"
          pages={pages}
          empty={empty}
          columns={[
            mayStart && {
              head: 'Choose',
              quiet: true,
              cell: ({ id, title }) => (
                <Checkbox
                  size="xs"
                  aria-label={`Choose ${title}`}
                  checked={chosen.includes(id)}
                  onChange={({ target }) =>
                    setChosen(target.checked ? [...chosen, id] : chosen.filter((other) => other !== id))
                  }
                />
              ),
            },
            {
              head: 'Case',
              grow: true,
              cell: ({ id, title, path }) => <Named name={title} about={path} href={`/library/${id}`} />,
            },
            {
              head: 'Tags',
              wide: true,
              cell: ({ tags }) => (
                <Group gap={4} wrap="nowrap">
                  {tags.slice(0, 3).map((name) => (
                    <Pill key={name}>{name}</Pill>
                  ))}
                  {tags.length > 3 && <span className="muted small">+{tags.length - 3}</span>}
                </Group>
              ),
            },
            { head: 'Steps', end: true, cell: ({ steps }) => count(steps.length) },
            { head: 'Version', end: true, cell: ({ version }) => version },
            { head: 'Saved', end: true, cell: ({ savedAt }) => <Time at={savedAt} /> },
          ]}
        />
      </div>
    </Page>
  );
}
