import { Button, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { PlanDocument, type PlanQuery, PlansDocument, type ScenarioAction } from '../api/generated.js';
import { useApi, usePages } from '../api/hooks.js';
import { runLink, suiteLink } from '../runs/links.js';
import { RunStatus } from '../runs/run-status.js';
import { Card, Page, Time } from '../ui/page.js';
import { Pill } from '../ui/pills.js';
import { Loaded, Notice, type Tone } from '../ui/states.js';
import { Named, PagedTable, Table } from '../ui/table.js';
import { Coverage, PLAN_COLUMNS } from './parts.js';

const ACTIONS: Record<ScenarioAction, [Tone, string]> = {
  CREATE: ['info', 'New'],
  UPDATE: ['accent', 'Rewritten'],
  COVERED: ['neutral', 'Unchanged'],
  KEEP: ['neutral', "A person's own"],
  REVIEW: ['warn', 'Needs a person'],
};

function PlanView({ workflowPlan: plan }: PlanQuery): ReactNode {
  const { name, file, plannedBy, plannedAt, suiteId, scenarios, unreachable } = plan;
  const syncs = usePages(PlansDocument, { name, latest: false }, ({ workflowPlans }) => workflowPlans);
  return (
    <Page
      title={name}
      back={['Workflows', '/workflows']}
      about={
        <>
          {file}, synced by {plannedBy.name}, <Time at={plannedAt} />
        </>
      }
      actions={
        suiteId && (
          <Button component={Link} href={suiteLink(suiteId)} variant="default">
            Open its suite
          </Button>
        )
      }
    >
      <Card
        flush
        title="Scenarios"
        about="Each is one path through it, and one test."
        actions={<Coverage plan={plan} />}
      >
        <Table
          label="Table of scenarios"
          rows={scenarios}
          empty={<div className="card-body muted">It has no path that a test can take.</div>}
          columns={[
            {
              head: 'Scenario',
              cell: ({ title, testFile, run }) => (
                <Named name={title} about={testFile} href={run ? runLink(run.id) : undefined} />
              ),
            },
            { head: 'Path', cell: ({ path }) => <span className="small">{path.join(' → ')}</span> },
            {
              head: 'Its test',
              cell: ({ action, reason }) => (
                <>
                  <Pill tone={ACTIONS[action][0]}>{ACTIONS[action][1]}</Pill>
                  <div className="muted small">{reason}</div>
                </>
              ),
            },
            { head: 'Result', cell: ({ run }) => (run ? <RunStatus run={run} /> : <Pill>Not run</Pill>) },
          ]}
        />
      </Card>
      {unreachable.length > 0 && (
        <Card title="What no test can reach" about="These never count as covered.">
          <Stack gap={6}>
            {unreachable.map(({ node, line, when, reason }, at) => (
              <Notice key={at} tone="warn">
                <b>
                  {node}, line {line}
                  {when && `, when ${when}`}:
                </b>{' '}
                {reason}
              </Notice>
            ))}
          </Stack>
        </Card>
      )}
      {(syncs.total ?? 0) > 1 && (
        <Card flush title="Every sync">
          <PagedTable label="Table of syncs" pages={syncs} columns={PLAN_COLUMNS} />
        </Card>
      )}
    </Page>
  );
}

export function PlanPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  return <Loaded query={useApi(PlanDocument, { id }, { live: true })}>{(data) => <PlanView {...data} />}</Loaded>;
}
