import { Progress } from '@mantine/core';
import type { ReactNode } from 'react';
import type { PlanRowFragment, SweepRowFragment } from '../api/generated.js';
import { count, words } from '../ui/format.js';
import { Time } from '../ui/page.js';
import { Pill, Status } from '../ui/pills.js';
import { type Column, Named } from '../ui/table.js';

export function Coverage({ plan: { branches, coveredBranches } }: { plan: PlanRowFragment }): ReactNode {
  if (branches === 0) return <span className="muted small">It has no branches</span>;
  return (
    <div style={{ width: 160 }}>
      <Progress
        size={6}
        mb={3}
        value={(100 * coveredBranches) / branches}
        color={`var(--chart-${coveredBranches < branches ? 'warn' : 'good'})`}
        aria-label="Branches that a test takes"
      />
      <span className="muted small">
        {count(coveredBranches)} of {count(branches)} {branches === 1 ? 'branch' : 'branches'} covered
      </span>
    </div>
  );
}

export const PLAN_COLUMNS: Column<PlanRowFragment>[] = [
  {
    head: 'Name',
    cell: ({ id, name, kind, file }) => (
      <Named name={name} about={`${words(kind)} · ${file}`} href={`/workflows/plans/${id}`} />
    ),
  },
  { head: 'Coverage', cell: (plan) => <Coverage plan={plan} /> },
  { head: 'By', wide: true, cell: ({ plannedBy }) => plannedBy.name },
  { head: 'Synced', end: true, cell: ({ plannedAt }) => <Time at={plannedAt} /> },
];

export function SweepStatus({ sweep: { outcome, approval } }: { sweep: SweepRowFragment }): ReactNode {
  if (approval) return <Status of="APPROVED" />;
  if (!outcome) return <Status of="PENDING" label="Not ended" />;
  if (outcome === 'RECOMMENDED') return <Pill tone="info">Waits for approval</Pill>;
  return <Pill tone={outcome === 'CURRENT_IS_BEST' ? 'good' : 'warn'}>{words(outcome)}</Pill>;
}
