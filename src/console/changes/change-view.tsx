import { Button, Stack } from '@mantine/core';
import { Download, ListChecks } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  ChangeDocument,
  type ChangeQuery,
  ChangeRunsDocument,
  type CaseStanding,
  type GateState,
} from '../api/generated.js';
import { useApi, useMay, usePages } from '../api/hooks.js';
import { EvidenceDialog } from '../runs/evidence-dialog.js';
import { linkTo, runLink } from '../runs/links.js';
import { RUN_COLUMNS } from '../runs/run-table.js';
import { useParams } from '../ui/address.js';
import { count, plural } from '../ui/format.js';
import { Card, Page, To } from '../ui/page.js';
import { Status } from '../ui/pills.js';
import { Empty, Loaded, Notice, type Tone } from '../ui/states.js';
import { Named, PagedTable, Table } from '../ui/table.js';
import { DefineChange } from './define-change.js';

const GATES: Record<GateState, [Tone, string]> = {
  PASSED: ['good', 'The gate has passed: this change may be released.'],
  PENDING: ['warn', 'The gate is pending: do not release yet.'],
  BLOCKED: ['bad', 'The gate is blocked: do not release.'],
};
const NEXT: Record<CaseStanding, string> = {
  SATISFIED: 'Nothing',
  FAILED: 'Fix it, and run it again',
  NOT_RUN: 'Run it for this change, on this build',
  UNFINISHED: 'Wait for its run to end',
  NOT_SIGNED_OFF: 'Review its run',
  SELF_REVIEWED: 'Have someone other than its starter review it',
  BUILD_UNKNOWN: 'Name the build, or run it again with one',
};

function Gate({ change: { reference, gate } }: ChangeQuery): ReactNode {
  const [mayStart, maySign] = [useMay('START_RUNS'), useMay('SIGN_OFF_RUNS')];
  function nextFor({ id, standing, run }: (typeof gate.cases)[number]): ReactNode {
    const again = linkTo('/test', { case: id, change: reference, build: gate.build, environment: gate.environment });
    if (mayStart && (standing === 'NOT_RUN' || standing === 'FAILED')) return <To href={again}>{NEXT[standing]}</To>;
    return maySign && run && standing === 'NOT_SIGNED_OFF' ? (
      <To href={runLink(run.id)}>{NEXT[standing]}</To>
    ) : (
      NEXT[standing]
    );
  }
  const [tone, headline] = GATES[gate.state];
  const satisfied = gate.cases.filter(({ standing }) => standing === 'SATISFIED').length;
  const told = new Set(gate.cases.map(({ message }) => message));
  const scope = [gate.build && `Build ${gate.build}`, gate.environment].filter(Boolean).join(' · ');
  return (
    <>
      <Notice tone={tone}>
        <b>{headline}</b> <span className="muted">{scope}</span>
        {gate.cases.length > 0 && (
          <div>
            {count(satisfied)} of {plural(gate.cases.length, 'required case')} passed and signed off.
          </div>
        )}
        {gate.reasons
          .filter((reason) => !told.has(reason))
          .map((reason) => (
            <div key={reason}>{reason}</div>
          ))}
      </Notice>
      <Card flush title="Required cases" about="The latest observed run of each must pass, and be signed off.">
        <Table
          label="Table of required cases"
          rows={gate.cases}
          empty={
            <Empty icon={ListChecks} title="No case is required yet">
              Edit the change to name its cases, or start a run with its reference.
            </Empty>
          }
          columns={[
            { head: 'Case', cell: ({ title, run }) => <Named name={title} href={run ? runLink(run.id) : undefined} /> },
            { head: 'Standing', cell: ({ standing }) => <Status of={standing} /> },
            { head: 'Still to do', cell: (one) => <span title={one.message}>{nextFor(one)}</span> },
          ]}
        />
      </Card>
      {gate.notices.length > 0 && (
        <Card title="Worth knowing, whatever the gate says">
          <Stack gap={6}>
            {gate.notices.map(({ message, runId }, at) => (
              <Notice key={at} tone="neutral">
                {message} {runId && <To href={runLink(runId)}>Open the run</To>}
              </Notice>
            ))}
          </Stack>
        </Card>
      )}
    </>
  );
}

export function ChangeView({ reference }: { reference: string }): ReactNode {
  const { build, environment } = useParams();
  const query = useApi(ChangeDocument, { reference, build, environment }, { live: true });
  const runs = usePages(ChangeRunsDocument, { reference }, ({ change }) => change.runs, { live: true });
  const [isExporting, setExporting] = useState(false);
  const change = query.data?.change;
  const actions = (
    <>
      {change && <DefineChange change={change} />}
      {useMay('EXPORT_EVIDENCE') && (
        <Button variant="default" leftSection={<Download size={15} />} onClick={() => setExporting(true)}>
          Evidence bundle
        </Button>
      )}
    </>
  );
  return (
    <Page title={change?.reference ?? reference} about={change?.title} back={['Changes', '/changes']} actions={actions}>
      <Loaded query={query}>{(data) => <Gate {...data} />}</Loaded>
      {runs.total !== 0 && change && (
        <Card flush title="Every run for this change" about="On any build, failed ones too, oldest first.">
          <PagedTable label="Runs" pages={runs} columns={RUN_COLUMNS} />
        </Card>
      )}
      {isExporting && (
        <EvidenceDialog subject={{ change: reference, build, environment }} close={() => setExporting(false)} />
      )}
    </Page>
  );
}
