import { Group, Skeleton } from '@mantine/core';
import { GitPullRequestArrow } from 'lucide-react';
import type { ReactNode } from 'react';
import { ChangesDocument, GateStateDocument } from '../api/generated.js';
import { useApi, usePages } from '../api/hooks.js';
import { changeLink } from '../runs/links.js';
import { SearchParam, useParams } from '../ui/address.js';
import { Page, Time } from '../ui/page.js';
import { Status } from '../ui/pills.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { ChangeView } from './change-view.js';
import { DefineChange } from './define-change.js';

/** A gate is decided from events each time that it is asked, so the list shows first and the gates follow. */
function GateOf({ reference }: { reference: string }): ReactNode {
  const { data, error } = useApi(GateStateDocument, { reference });
  if (error)
    return (
      <span className="muted" title={error.message}>
        Not known
      </span>
    );
  return data ? <Status of={data.change.gate.state} /> : <Skeleton height={18} width={70} />;
}

function ChangeList(): ReactNode {
  const search = useParams().search?.trim() || null;
  const pages = usePages(ChangesDocument, { search }, ({ changes }) => changes, { live: true });
  const empty = (
    <Empty icon={GitPullRequestArrow} title={search ? 'No change fits the search' : 'No changes yet'}>
      Define one here, or name one when you start a run. Its gate then says whether it may be released.
    </Empty>
  );
  return (
    <Page
      title="Changes"
      about="Which tests stand behind each release, and whether it may go"
      actions={<DefineChange />}
    >
      <Group>
        <SearchParam label="Search by reference or title" />
      </Group>
      <div className="card">
        <PagedTable
          label="Changes"
          pages={pages}
          empty={empty}
          columns={[
            {
              head: 'Change',
              cell: ({ reference, title }) => <Named name={reference} about={title} href={changeLink(reference)} />,
            },
            { head: 'Release gate', cell: ({ reference }) => <GateOf reference={reference} /> },
            { head: 'Last touched', cell: ({ updatedAt }) => <Time at={updatedAt} />, end: true },
          ]}
        />
      </div>
    </Page>
  );
}

export function ChangesPage(): ReactNode {
  const { reference } = useParams();
  return reference ? <ChangeView key={reference} reference={reference} /> : <ChangeList />;
}
