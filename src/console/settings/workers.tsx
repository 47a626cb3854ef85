import { Group, TextInput } from '@mantine/core';
import { MonitorSmartphone } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  PairingKeyCreateDocument,
  PairingKeyRevokeDocument,
  PairingKeysDocument,
  WorkerLabelDocument,
  WorkerRevokeDocument,
} from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useMay, usePages } from '../api/hooks.js';
import { describeWorker, useWorkers, type Worker } from '../runs/workers.js';
import { listOf, moment, words } from '../ui/format.js';
import type { Fields } from '../ui/forms.js';
import { Card, Time } from '../ui/page.js';
import { Pill, Status } from '../ui/pills.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { AdminButton, Removal, ShownOnce } from './parts.js';

function Labels({ given = [] }: { given?: string[] }): ReactNode {
  return (
    <TextInput
      name="labels"
      label="Labels"
      description="With commas between. A run can ask for any worker with a label."
      defaultValue={given.join(', ')}
    />
  );
}

function Pair(): ReactNode {
  const [secret, setSecret] = useState('');
  async function create(fields: Fields): Promise<void> {
    setSecret(
      (
        await mutate(PairingKeyCreateDocument, {
          input: { name: fields.optional('name'), labels: listOf(fields.text('labels')) },
        })
      ).secret,
    );
  }
  return (
    <AdminButton
      label="Pair a worker"
      title="Pair a worker"
      verb="Make a pairing key"
      send={create}
      result={
        <ShownOnce
          what="the command"
          secret={`npx --no -- testimony worker --server ${location.origin} --pair ${secret}`}
        >
          Run it within an hour, where Testimony is installed on the machine. The worker then appears in this list.
        </ShownOnce>
      }
    >
      <TextInput name="name" label="Name" placeholder="Leave empty for its host name" data-autofocus />
      <Labels />
    </AdminButton>
  );
}

function Buttons({ worker: { id, name, labels } }: { worker: Worker }): ReactNode {
  return (
    <>
      <AdminButton
        label="Labels"
        look="row"
        title={`Labels of ${name}`}
        verb="Save"
        send={(fields) => mutate(WorkerLabelDocument, { input: { id, labels: listOf(fields.text('labels')) } })}
      >
        <Labels given={labels} />
      </AdminButton>
      <Removal
        verb="Revoke"
        what={name}
        about="It is cut off for good, and its runs lose their device."
        send={() => mutate(WorkerRevokeDocument, { id })}
      />
    </>
  );
}

function PairingKeys(): ReactNode {
  const pages = usePages(PairingKeysDocument, {}, ({ pairingKeys }) => pairingKeys, { everyMs: 5_000 });
  return (
    pages.total !== 0 && (
      <Card flush title="Pairing keys" about="Each lets one machine join, once.">
        <PagedTable
          label="Table of pairing keys"
          pages={pages}
          columns={[
            {
              head: 'For',
              cell: ({ name, createdAt }) => <Named name={name ?? 'Any name'} about={`Made ${moment(createdAt)}`} />,
            },
            {
              head: 'State',
              cell: ({ state }) => <Pill tone={state === 'OPEN' ? 'accent' : 'neutral'}>{words(state)}</Pill>,
            },
            { head: 'Expires', cell: ({ expiresAt, state }) => state === 'OPEN' && <Time at={expiresAt} /> },
            {
              cell: ({ id, state }) =>
                state === 'OPEN' && (
                  <Removal
                    verb="Revoke"
                    what="this key"
                    about="No machine can then pair with it."
                    send={() => mutate(PairingKeyRevokeDocument, { id })}
                  />
                ),
            },
          ]}
        />
      </Card>
    )
  );
}

export function Workers(): ReactNode {
  return (
    <>
      <Card
        flush
        title="Workers"
        about="Machines that lend their browser or desktop to this workspace."
        actions={<Pair />}
      >
        <PagedTable
          label="Table of workers"
          pages={useWorkers()}
          empty={
            <Empty icon={MonitorSmartphone} title="No workers yet">
              Runs use the server's own browser. Pair a worker to test on another machine, or on a desktop.
            </Empty>
          }
          columns={[
            { head: 'Worker', cell: (worker) => <Named name={worker.name} about={describeWorker(worker)} /> },
            {
              head: 'Health',
              cell: ({ health, healthSince, problem }) => (
                <>
                  <Status of={health} />
                  <div className="muted small">{problem ?? `Since ${moment(healthSince)}`}</div>
                </>
              ),
            },
            {
              head: 'Labels',
              wide: true,
              cell: ({ labels }) => (
                <Group gap={4}>
                  {labels.map((label) => (
                    <Pill key={label}>{label}</Pill>
                  ))}
                </Group>
              ),
            },
            { cell: (worker) => <Buttons worker={worker} /> },
          ]}
        />
      </Card>
      {useMay('READ_THE_ADMINISTRATION') && <PairingKeys />}
    </>
  );
}
