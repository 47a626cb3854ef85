import { Button, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ExportsDocument, StoreVerificationDocument, VerifierKeysDocument } from '../api/generated.js';
import { ask } from '../api/graphql.js';
import { useApi, useMay, usePages } from '../api/hooks.js';
import { changeLink, runLink } from '../runs/links.js';
import { moment, plural } from '../ui/format.js';
import { Card, Copyable, Time, To } from '../ui/page.js';
import { Loaded, Notice } from '../ui/states.js';
import { PagedTable } from '../ui/table.js';

function WholeRecord(): ReactNode {
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: async () => (await ask(StoreVerificationDocument, {})).storeVerification,
  });
  const check = (
    <Button size="xs" variant="default" loading={isPending} onClick={() => mutate()}>
      Check now
    </Button>
  );
  return (
    <Card
      title="Check the whole record"
      about="Reads every event, frame and checkpoint, which takes a while in a large workspace."
      actions={check}
    >
      {(data ?? error) && (
        <Stack gap={6}>
          {data?.verified && (
            <Notice tone="good">
              Nothing is wrong in {plural(data.events, 'event')}, {plural(data.runs, 'run')},{' '}
              {plural(data.blobs, 'stored file')} and {plural(data.checkpoints, 'checkpoint')}.
            </Notice>
          )}
          {(data?.problems ?? [error!.message]).map((problem) => (
            <Notice key={problem} tone="bad">
              {problem}
            </Notice>
          ))}
        </Stack>
      )}
    </Card>
  );
}

function Exports(): ReactNode {
  return (
    <Card flush title="Exports" about="Every evidence bundle that was made.">
      <PagedTable
        label="Table of exports"
        pages={usePages(ExportsDocument, {}, ({ exports }) => exports)}
        empty={
          <div className="card-body muted">
            None yet. Download one from a run, from a change, or for a period from Home.
          </div>
        }
        columns={[
          {
            head: 'Of',
            cell: ({ runId, change, runs }) =>
              runId ? (
                <To href={runLink(runId)}>One run</To>
              ) : change ? (
                <To href={changeLink(change)}>{change}</To>
              ) : (
                plural(runs, 'run')
              ),
          },
          {
            head: 'Withheld',
            cell: ({ withheldBlobs, withheldPayloads }) =>
              withheldBlobs + withheldPayloads
                ? `${plural(withheldPayloads, 'payload')}, ${plural(withheldBlobs, 'file')}`
                : 'Nothing',
          },
          { head: 'By', cell: ({ exportedBy }) => exportedBy.name },
          { head: 'When', end: true, cell: ({ time }) => <Time at={time} /> },
        ]}
      />
    </Card>
  );
}

export function Evidence(): ReactNode {
  return (
    <>
      <Card
        title="Verifier key"
        about="Give it to auditors. With it they check any bundle offline, without trusting this server."
      >
        <Loaded query={useApi(VerifierKeysDocument, {})}>
          {({ verifierKeys }) => (
            <Stack gap="xs">
              {verifierKeys.map(({ key, retiredAt }) => (
                <div key={key}>
                  {retiredAt && <span className="muted small">For evidence signed before {moment(retiredAt)}</span>}
                  <Copyable text={key} label="the key" />
                </div>
              ))}
            </Stack>
          )}
        </Loaded>
      </Card>
      {useMay('READ_THE_ADMINISTRATION') && (
        <>
          <WholeRecord />
          <Exports />
        </>
      )}
    </>
  );
}
