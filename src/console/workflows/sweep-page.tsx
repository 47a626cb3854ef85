import { Box, Group, Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import {
  SweepApproveDocument,
  SweepDocument,
  type SweepOutcome,
  type SweepQuery,
  type TrialStage,
} from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useApi, useMay } from '../api/hooks.js';
import { runLink } from '../runs/links.js';
import { dollars, duration, percent, plural } from '../ui/format.js';
import { DialogButton } from '../ui/forms.js';
import { Card, Copyable, Page, Time, To } from '../ui/page.js';
import { Status } from '../ui/pills.js';
import { Loaded, Notice, type Tone } from '../ui/states.js';
import { Named, Table } from '../ui/table.js';

const OUTCOMES: Record<SweepOutcome, [Tone, string]> = {
  RECOMMENDED: ['good', 'Other models pass every run, and were confirmed together.'],
  CURRENT_IS_BEST: ['good', 'The current models pass every run, and none that do are cheaper.'],
  NONE_PASSED: ['bad', 'No choice of models passed every run. Look at the runs that failed.'],
  CAP_REACHED: ['warn', 'The money ran out before a choice was confirmed. Sweep again with a higher cap.'],
  INCOMPLETE: ['warn', 'A trial was stopped, or not all of its runs could be made. Sweep again.'],
};
const STAGES: Record<TrialStage, string> = {
  CURRENT: 'As it is',
  UNIFORM: 'One model everywhere',
  SINGLE: 'One model changed',
  CONFIRMATION: 'The best together',
};

function Recommendation({ sweep: { id, subject, slots, recommended, approval } }: SweepQuery): ReactNode {
  const mayApprove = useMay(subject === 'PIPELINE' ? 'MANAGE_THE_WORKSPACE' : 'SIGN_OFF_RUNS');
  const effect =
    subject === 'PIPELINE'
      ? "Approving sets the workspace's models."
      : "Approving records the decision. The command below also writes it into the workflow's file.";
  const approve = mayApprove && !approval && (
    <DialogButton
      label="Approve"
      look="lead"
      title="Approve these models"
      about={effect}
      verb="Approve"
      send={(fields) => mutate(SweepApproveDocument, { input: { sweepId: id, notes: fields.optional('notes') } })}
    >
      <Textarea name="notes" label="Notes" data-autofocus />
    </DialogButton>
  );
  const about = approval ? (
    <>
      Approved by {approval.approver.name}, <Time at={approval.time} />
      {approval.notes && `: “${approval.notes}”`}
    </>
  ) : (
    effect
  );
  return (
    <Card flush title="Recommendation" about={about} actions={approve}>
      <Table
        label="Recommended models"
        rows={recommended ?? []}
        columns={[
          { head: subject === 'PIPELINE' ? 'Layer' : 'Node', cell: ({ slot }) => <Named name={slot} /> },
          { head: 'Before', cell: ({ slot }) => slots.find(({ name }) => name === slot)?.current ?? '–' },
          { head: 'Recommended', cell: ({ model }) => model },
        ]}
      />
      {subject === 'WORKFLOW' && (
        <Box px="md" pb="md" pt={4}>
          <Copyable text={`testimony sweep FILE --apply ${id}`} label="the command" />
        </Box>
      )}
    </Card>
  );
}

function savingOf(trials: SweepQuery['sweep']['trials']): string | null {
  const [before, after] = [trials[0]?.costUsd, trials.at(-1)?.costUsd].map(Number) as [number, number];
  return after > 0 && after < before ? `They cost ${percent(1 - after / before)} less.` : null;
}

function SweepView({ sweep }: SweepQuery): ReactNode {
  const { name, startedBy, startedAt, spentUsd, capUsd, tests, repeats, outcome, trials } = sweep;
  const [tone, told] = outcome
    ? OUTCOMES[outcome]
    : (['info', 'It has not ended. It goes on for as long as the command that started it runs.'] as const);
  const runs = tests * repeats;
  return (
    <Page
      title={`Sweep of ${name}`}
      back={['Workflows', '/workflows']}
      about={
        <>
          Started by {startedBy.name}, <Time at={startedAt} /> · {dollars(spentUsd)} spent, of at most {dollars(capUsd)}
        </>
      }
    >
      <Notice tone={tone}>
        {told} {outcome === 'RECOMMENDED' && savingOf(trials)}
      </Notice>
      {outcome === 'RECOMMENDED' && <Recommendation sweep={sweep} />}
      <Card
        flush
        title="Trials"
        about={`Each makes ${plural(repeats, 'run')} of ${tests === 1 ? 'the test' : `each of ${tests} tests`}. Its cost is that of the models being compared.`}
      >
        <Table
          label="Table of trials"
          rows={trials}
          columns={[
            { head: 'Trial', cell: ({ stage }) => <Named name={STAGES[stage]} /> },
            {
              head: 'Models',
              cell: ({ slots }) =>
                slots.map(({ slot, model }) => (
                  <div key={slot} className="small">
                    <span className="muted">{slot}:</span> {model}
                  </div>
                )),
            },
            {
              head: 'Passed',
              cell: ({ passed, complete }) =>
                passed === null ? (
                  <Status of="PENDING" />
                ) : (
                  <Status of={complete && passed === runs ? 'PASS' : 'FAIL'} label={`${passed} of ${runs}`} />
                ),
            },
            {
              head: 'Runs',
              wide: true,
              cell: ({ runIds }) => (
                <Group gap="0 10px">
                  {runIds.map((id, at) => (
                    <To key={id} href={runLink(id)}>
                      #{at + 1}
                    </To>
                  ))}
                </Group>
              ),
            },
            { head: 'Time', end: true, cell: ({ durationMs }) => duration(durationMs) },
            { head: 'Cost', end: true, cell: ({ costUsd }) => (costUsd === null ? '–' : dollars(costUsd)) },
          ]}
        />
      </Card>
    </Page>
  );
}

export function SweepPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useApi(SweepDocument, { id }, { everyMs: 3_000, until: ({ sweep }) => sweep.outcome !== null });
  return <Loaded query={query}>{(data) => <SweepView {...data} />}</Loaded>;
}
