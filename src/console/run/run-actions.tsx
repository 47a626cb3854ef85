import { ActionIcon, Button, Group, Menu, TextInput } from '@mantine/core';
import { Ellipsis, Pause, Play, RotateCw, Square } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import {
  ChangeLinkDocument,
  RecordLinkDocument,
  ReportLinkDocument,
  RunEraseDocument,
  type RunFactsFragment,
  LegalHoldPlaceDocument,
  RunPauseDocument,
  RunResumeDocument,
  RunStopDocument,
} from '../api/generated.js';
import { ask, download, mutate } from '../api/graphql.js';
import { useMay } from '../api/hooks.js';
import { EvidenceDialog } from '../runs/evidence-dialog.js';
import { linkTo } from '../runs/links.js';
import { ReportItems } from '../runs/report-items.js';
import { DownloadMenu } from '../ui/download-menu.js';
import { DeedButton, FormDialog, ReasonField, tell, useDeed } from '../ui/forms.js';

function Steering({ run: { id, state } }: { run: RunFactsFragment }): ReactNode {
  return (
    <>
      {state === 'PAUSED' && (
        <DeedButton size="xs" leftSection={<Play size={14} />} deed={() => mutate(RunResumeDocument, { id })}>
          Resume
        </DeedButton>
      )}
      {state === 'RUNNING' && (
        <DeedButton size="xs" leftSection={<Pause size={14} />} deed={() => mutate(RunPauseDocument, { id })}>
          Pause
        </DeedButton>
      )}
      <DeedButton
        size="xs"
        c="var(--bad)"
        leftSection={<Square size={13} />}
        deed={() => mutate(RunStopDocument, { id })}
      >
        Stop
      </DeedButton>
    </>
  );
}

function Downloads({ id }: { id: string }): ReactNode {
  const [isExporting, setExporting] = useState(false);
  const [record] = useDeed(async () => download((await ask(RecordLinkDocument, { id })).run.recordUrl));
  return (
    <>
      <DownloadMenu label="Download" size="xs">
        {useMay('EXPORT_EVIDENCE') && <Menu.Item onClick={() => setExporting(true)}>Evidence bundle…</Menu.Item>}
        <Menu.Item onClick={() => record()}>Every event, as JSON</Menu.Item>
        <Menu.Divider />
        <Menu.Label>The report</Menu.Label>
        <ReportItems
          fetch={async (format) => download((await ask(ReportLinkDocument, { id, format })).run.reportUrl)}
        />
      </DownloadMenu>
      {isExporting && <EvidenceDialog subject={{ runId: id }} close={() => setExporting(false)} />}
    </>
  );
}

function MoreActions({ run }: { run: RunFactsFragment }): ReactNode {
  const [open, setOpen] = useState<'link' | 'hold' | 'erase' | null>(null);
  const [runId, close, isAdmin] = [run.id, () => setOpen(null), useMay('MANAGE_THE_WORKSPACE')];
  return (
    <>
      <Menu width={220}>
        <Menu.Target>
          <ActionIcon variant="default" size={30} aria-label="More actions">
            <Ellipsis size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {run.case.version > 0 && (
            <Menu.Item component={Link} href={linkTo(`/library/${run.case.id}`, { version: run.case.version })}>
              Open its case
            </Menu.Item>
          )}
          <Menu.Item component={Link} href={linkTo('/decisions', { runId })}>
            Show its decisions
          </Menu.Item>
          {useMay('LINK_CHANGES') && <Menu.Item onClick={() => setOpen('link')}>Link to a change…</Menu.Item>}
          {isAdmin && <Menu.Item onClick={() => setOpen('hold')}>Place a legal hold…</Menu.Item>}
          {isAdmin && run.endedAt && !run.erasure && (
            <Menu.Item c="var(--bad)" onClick={() => setOpen('erase')}>
              Erase its frames…
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      {open === 'link' && (
        <FormDialog
          title="Link to a change"
          about="The run will count towards the change's release gate. This cannot be undone."
          verb="Link"
          close={close}
          send={(fields) => mutate(ChangeLinkDocument, { input: { runId, reference: fields.text('reference') } })}
        >
          <TextInput name="reference" label="Reference" placeholder="CHG0031337" required data-autofocus />
        </FormDialog>
      )}
      {open === 'hold' && (
        <FormDialog
          title="Place a legal hold"
          about="Nothing of this run can be erased until the hold is released, in Settings."
          verb="Place hold"
          close={close}
          send={(fields) =>
            mutate(LegalHoldPlaceDocument, {
              input: { runId, reason: fields.text('reason'), idempotencyKey: fields.idempotencyKey },
            }).then(() => tell('The hold is placed.'))
          }
        >
          <ReasonField />
        </FormDialog>
      )}
      {open === 'erase' && (
        <FormDialog
          title="Erase the frames"
          about="Its frames and raw model replies go for good. Its events stay, with your reason, so do not repeat what is being erased."
          verb="Erase"
          danger
          close={close}
          send={(fields) => mutate(RunEraseDocument, { input: { runId, reason: fields.text('reason') } })}
        >
          <ReasonField />
        </FormDialog>
      )}
    </>
  );
}

export function RunActions({ run }: { run: RunFactsFragment }): ReactNode {
  const [maySteer, mayStart] = [useMay('STEER_RUNS'), useMay('START_RUNS')];
  const { endedAt, report, baseUrl, environment } = run;
  return (
    <Group gap={6} flex="none">
      {!endedAt && !report && maySteer && <Steering run={run} />}
      {endedAt && run.case.version > 0 && mayStart && (
        <Button
          component={Link}
          href={linkTo('/test', { case: run.case.id, baseUrl, environment })}
          size="xs"
          variant="default"
          leftSection={<RotateCw size={14} />}
        >
          Run again
        </Button>
      )}
      <Downloads id={run.id} />
      <MoreActions run={run} />
    </Group>
  );
}
