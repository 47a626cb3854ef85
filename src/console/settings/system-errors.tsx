import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { SystemErrorsDocument } from '../api/generated.js';
import { usePages } from '../api/hooks.js';
import { runLink } from '../runs/links.js';
import { words } from '../ui/format.js';
import { Card, Time } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';

export function SystemErrors(): ReactNode {
  return (
    <Card
      flush
      title="System errors"
      about="Faults of a provider, a device or Testimony itself, whether or not the run recovered."
    >
      <PagedTable
        label="Table of system errors"
        pages={usePages(SystemErrorsDocument, {}, ({ systemErrors }) => systemErrors, { live: true })}
        empty={
          <Empty icon={CircleCheck} title="No system errors">
            Look here first when a run ends in a platform error.
          </Empty>
        }
        columns={[
          {
            head: 'Error',
            grow: true,
            cell: ({ code, message, runId, seq }) => (
              <Named name={words(code)} about={message} href={runLink(runId, seq)} />
            ),
          },
          { head: 'When', end: true, cell: ({ time }) => <Time at={time} /> },
        ]}
      />
    </Card>
  );
}
