import { Button, Checkbox, Group, Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Redirect, useLocation, useParams, useSearch } from 'wouter';
import {
  type ReportFormat,
  SuiteApproveDocument,
  SuiteDocument,
  type SuiteQuery,
  SuiteReportLinkDocument,
  SuiteRerunDocument,
  SuiteStopDocument,
  SuiteTestsDocument,
  type SuiteTestsQuery,
} from '../api/generated.js';
import { ask, download, mutate } from '../api/graphql.js';
import { useApi, useMay, usePages } from '../api/hooks.js';
import { linkTo, runLink, suiteLink } from '../runs/links.js';
import { ReportItems } from '../runs/report-items.js';
import { ReviewStatus, RunStatus } from '../runs/run-status.js';
import { DownloadMenu } from '../ui/download-menu.js';
import { count, dollars, duration, plural } from '../ui/format.js';
import { DeedButton, DialogButton, type Fields } from '../ui/forms.js';
import { Card, Page, Time, To } from '../ui/page.js';
import { Pill, Status } from '../ui/pills.js';
import { Loaded, Notice } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { SuiteProgress, SuiteStatus } from './suite-parts.js';

type Run = NonNullable<SuiteTestsQuery['suite']['tests']['nodes'][number]['run']>;

const POLL_MS = 2_000;

/** A sweep's runs wait for nobody. */
const isOpen = (run: Run | null): run is Run => run?.reviewState === 'PENDING' && run.origin !== 'SWEEP';

function Actions({ suite: { id, state, verdict, finalVerdict, build } }: SuiteQuery): ReactNode {
  const [, navigate] = useLocation();
  const [maySteer, mayStart] = [useMay('STEER_RUNS'), useMay('START_RUNS')];
  async function rerun(fields: Fields): Promise<void> {
    const input = { suiteId: id, build: fields.optional('build'), idempotencyKey: fields.idempotencyKey };
    navigate(suiteLink((await mutate(SuiteRerunDocument, { input })).id));
  }
  return (
    <>
      {state !== 'ENDED' && maySteer && (
        <DeedButton c="var(--bad)" deed={() => mutate(SuiteStopDocument, { id })}>
          Stop
        </DeedButton>
      )}
      {(finalVerdict ?? verdict) === 'FAIL' && mayStart && (
        <DialogButton
          label="Run the failures again"
          look="plain"
          title="Run the failures again"
          about="A new suite takes each test that did not pass, and those that it waits for."
          verb="Run"
          send={rerun}
        >
          <TextInput name="build" label="Build" defaultValue={build ?? ''} />
        </DialogButton>
      )}
      <DownloadMenu label="Report">
        <ReportItems
          fetch={async (format: ReportFormat) =>
            download((await ask(SuiteReportLinkDocument, { id, format })).suite.reportUrl)
          }
        />
      </DownloadMenu>
    </>
  );
}

function Tests({ suite }: SuiteQuery): ReactNode {
  const version = JSON.stringify([suite.counts, suite.signedOff]);
  const pages = usePages(SuiteTestsDocument, { id: suite.id }, (data) => data.suite.tests, { live: true, version });
  // With the hash that each had when it was chosen, so that a record that has grown since is refused.
  const [ticked, setChosen] = useState<readonly Run[]>([]);
  // One that someone else has signed off loses its box, so it could never be taken out again.
  const open = new Set(pages.data?.flatMap(({ run }) => (isOpen(run) ? run.id : [])));
  const chosen = ticked.filter(({ id }) => open.has(id));
  const maySign = useMay('SIGN_OFF_RUNS');
  const plain =
    pages.data?.flatMap(({ run }) =>
      isOpen(run) && run.status === 'PASSED' && run.findings.length === 0 ? [run] : [],
    ) ?? [];
  async function approve(fields: Fields): Promise<void> {
    const runs = chosen.map(({ id, recordHash }) => ({ runId: id, recordHash }));
    await mutate(SuiteApproveDocument, { input: { suiteId: suite.id, runs, notes: fields.optional('notes') } });
    setChosen([]);
  }
  const only = useSearch() === 'open=run' && pages.data?.[0]?.run;
  if (only) return <Redirect to={runLink(only.id)} replace />;
  const actions = (
    <>
      {maySign && open.size > 0 && <To href={linkTo('/review', { suiteId: suite.id })}>Review one by one</To>}
      {maySign && plain.length > 0 && (
        <Button size="xs" variant="default" onClick={() => setChosen(plain)}>
          Choose the clean passes
        </Button>
      )}
      {chosen.length > 0 && (
        <DialogButton
          label={`Approve ${count(chosen.length)}`}
          look="lead"
          title={`Approve ${plural(chosen.length, 'run')}`}
          verb="Approve"
          send={approve}
          about="Each keeps the verdict that it has. The record shows that they were approved in one act, which AI Efficacy does not count as agreement."
        >
          <Textarea name="notes" label="Notes" data-autofocus />
        </DialogButton>
      )}
    </>
  );
  const box = (run: Run): ReactNode => (
    <Checkbox
      size="xs"
      aria-label={`Choose ${run.title}`}
      checked={chosen.some(({ id }) => id === run.id)}
      onChange={({ target }) => setChosen(target.checked ? [...chosen, run] : chosen.filter(({ id }) => id !== run.id))}
    />
  );
  return (
    <Card
      flush
      title="Tests"
      about={`${count(suite.signedOff)} of ${count(suite.counts.total)} signed off`}
      actions={actions}
    >
      <PagedTable
        label="Table of tests"
        pages={pages}
        columns={[
          maySign && { head: 'Choose', quiet: true, cell: ({ run }) => isOpen(run) && box(run) },
          {
            head: 'Test',
            grow: true,
            cell: ({ title, run, reason }) => (
              <Named name={title} href={run ? runLink(run.id) : undefined} about={reason ?? run?.failure?.reason} />
            ),
          },
          {
            head: 'Findings',
            quiet: true,
            cell: ({ run }) =>
              Boolean(run?.findings.length) && <Pill tone="warn">{plural(run!.findings.length, 'finding')}</Pill>,
          },
          { head: 'Result', cell: ({ run, state }) => (run ? <RunStatus run={run} /> : <Status of={state} />) },
          { head: 'Review', cell: ({ run }) => run && <ReviewStatus run={run} /> },
          { head: 'Duration', end: true, wide: true, cell: ({ run }) => duration(run?.durationMs ?? null) },
        ]}
      />
    </Card>
  );
}

function SuiteView({ suite }: SuiteQuery): ReactNode {
  const { title, startedBy, startedAt, durationMs, costUsd, environment, build, rerunOf, approvals } = suite;
  const facts = [
    durationMs !== null && duration(durationMs),
    dollars(costUsd),
    environment,
    build && `build ${build}`,
  ].filter(Boolean);
  const about = (
    <>
      Started by {startedBy.name}, <Time at={startedAt} /> · {facts.join(' · ')}{' '}
      {rerunOf && (
        <>
          · <To href={suiteLink(rerunOf)}>The suite that it repeats</To>
        </>
      )}
    </>
  );
  return (
    <Page title={title} about={about} back={['Suites', '/suites']} actions={<Actions suite={suite} />}>
      <Group className="card" p="md" wrap="nowrap">
        <SuiteStatus suite={suite} />
        <div style={{ flex: 1 }}>
          <SuiteProgress suite={suite} />
        </div>
      </Group>
      {approvals.map(({ batchId, reviewer, runs, time, notes }) => (
        <Notice key={batchId} tone="accent">
          <b>{reviewer.name}</b> approved {plural(runs.length, 'run')} in one act, <Time at={time} />
          {notes && `: “${notes}”`}
        </Notice>
      ))}
      <Tests suite={suite} />
    </Page>
  );
}

export function SuitePage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useApi(
    SuiteDocument,
    { id },
    { live: true, everyMs: POLL_MS, until: ({ suite }) => suite.state === 'ENDED' },
  );
  return <Loaded query={query}>{(data) => <SuiteView {...data} />}</Loaded>;
}
