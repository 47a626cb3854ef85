import { Code } from '@mantine/core';
import { SlidersHorizontal, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { PlansDocument, SweepsDocument } from '../api/generated.js';
import { usePages } from '../api/hooks.js';
import { dollars, words } from '../ui/format.js';
import { Card, Page, Time } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { PLAN_COLUMNS, SweepStatus } from './parts.js';

export function WorkflowsPage(): ReactNode {
  return (
    <Page title="Workflows" about="Tests that are written from a workflow's branches, and the models that it needs">
      <Card flush title="Plans" about="The latest sync of each workflow and app.">
        <PagedTable
          label="Table of plans"
          columns={PLAN_COLUMNS}
          pages={usePages(PlansDocument, { latest: true }, ({ workflowPlans }) => workflowPlans, { live: true })}
          empty={
            <Empty icon={Workflow} title="No workflow has been synced">
              Run <Code>testimony sync</Code> beside your workflow files. It writes a test for each path, and its plan
              appears here.
            </Empty>
          }
        />
      </Card>
      <Card flush title="Model sweeps" about="Each looks for the cheapest models that still pass every test.">
        <PagedTable
          label="Table of sweeps"
          pages={usePages(SweepsDocument, {}, ({ sweeps }) => sweeps, { live: true })}
          empty={
            <Empty icon={SlidersHorizontal} title="No sweeps yet">
              Run <Code>testimony sweep PATH</Code>, then compare its trials and approve the result here.
            </Empty>
          }
          columns={[
            {
              head: 'Sweep',
              cell: ({ id, name, subject, startedBy }) => (
                <Named name={name} about={`${words(subject)} · ${startedBy.name}`} href={`/workflows/sweeps/${id}`} />
              ),
            },
            { head: 'Outcome', cell: (sweep) => <SweepStatus sweep={sweep} /> },
            { head: 'Spent', end: true, cell: ({ spentUsd }) => dollars(spentUsd) },
            { head: 'Started', end: true, cell: ({ startedAt }) => <Time at={startedAt} /> },
          ]}
        />
      </Card>
    </Page>
  );
}
