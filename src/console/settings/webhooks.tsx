import { Button, Checkbox, Text, TextInput } from '@mantine/core';
import { Webhook } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  DeliveriesDocument,
  type DeliveriesQuery,
  WebhookCreateDocument,
  WebhookRedeliverDocument,
  WebhookRemoveDocument,
  WebhookRotateSecretDocument,
  WebhooksDocument,
  type WebhooksQuery,
  WebhookTopic,
} from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { type Pages, usePages } from '../api/hooks.js';
import { runLink, suiteLink } from '../runs/links.js';
import { plural, words } from '../ui/format.js';
import { DeedButton, type Fields } from '../ui/forms.js';
import { Card, Time } from '../ui/page.js';
import { Pill, Status } from '../ui/pills.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { AdminButton, Removal, ShownOnce, useIsAdmin } from './parts.js';

type Hook = WebhooksQuery['webhooks']['nodes'][number];

function useDeliveries({ id }: Hook): Pages<DeliveriesQuery['webhookDeliveries']['nodes'][number]> {
  return usePages(DeliveriesDocument, { webhookId: id }, ({ webhookDeliveries }) => webhookDeliveries, {
    everyMs: 5_000,
  });
}

/** A message that waits for another attempt is not merely pending. */
function DeliveryStatus({ state, attempts }: DeliveriesQuery['webhookDeliveries']['nodes'][number]): ReactNode {
  return state === 'PENDING' && attempts.length > 0 ? <Status of="WARN" label="Trying again" /> : <Status of={state} />;
}

function LastDelivery({ hook }: { hook: Hook }): ReactNode {
  const last = useDeliveries(hook).data?.[0];
  return last ? <DeliveryStatus {...last} /> : '–';
}

function Deliveries({ hook }: { hook: Hook }): ReactNode {
  const pages = useDeliveries(hook);
  const maySend = useIsAdmin() && !hook.removedAt;
  return (
    <Card flush title={`Deliveries to ${hook.name ?? hook.origin}`}>
      <PagedTable
        label="Table of deliveries"
        pages={pages}
        empty={<div className="card-body muted">Nothing has been sent yet. Run a test to see a message here.</div>}
        columns={[
          {
            head: 'Message',
            cell: ({ topic, runId, suiteId, createdAt }) => (
              <Named
                name={words(topic)}
                about={<Time at={createdAt} />}
                href={runId ? runLink(runId) : suiteLink(suiteId!)}
              />
            ),
          },
          { head: 'State', cell: (delivery) => <DeliveryStatus {...delivery} /> },
          {
            head: 'Attempts',
            cell: ({ attempts }) => (
              <>
                {plural(attempts.length, 'attempt')}
                <div className="muted small">{attempts.at(-1)?.problem}</div>
              </>
            ),
          },
          maySend && {
            cell: ({ id }) => (
              <DeedButton size="compact-xs" deed={() => mutate(WebhookRedeliverDocument, { id })}>
                Send again
              </DeedButton>
            ),
          },
        ]}
      />
    </Card>
  );
}

export function Webhooks(): ReactNode {
  const [secret, setSecret] = useState('');
  const pages = usePages(WebhooksDocument, {}, ({ webhooks }) => webhooks);
  const [openedId, open] = useState<string>();
  const opened = pages.data?.find(({ id }) => id === openedId);
  const shown = (
    <ShownOnce secret={secret} what="the signing secret">
      The receiver checks each message with it, as Standard Webhooks describes.
    </ShownOnce>
  );
  async function create(fields: Fields): Promise<void> {
    const input = {
      url: fields.text('url'),
      name: fields.optional('name'),
      topics: fields.all<WebhookTopic>('topics'),
      idempotencyKey: fields.idempotencyKey,
    };
    setSecret((await mutate(WebhookCreateDocument, { input })).secret);
  }
  const add = (
    <AdminButton label="Add a webhook" title="Webhook" verb="Add" send={create} result={shown}>
      <TextInput
        name="url"
        type="url"
        label="Address"
        placeholder="https://hooks.example.com/testimony"
        required
        data-autofocus
      />
      <TextInput name="name" label="What it is for" />
      <Text fw={600}>What it hears of</Text>
      {Object.values(WebhookTopic).map((topic) => (
        <Checkbox key={topic} name="topics" value={topic} label={words(topic)} defaultChecked />
      ))}
    </AdminButton>
  );
  const buttons = ({ id, name, origin }: Hook): ReactNode => (
    <>
      <AdminButton
        label="New secret"
        look="row"
        title="Make a new signing secret?"
        about="The old one signs beside it for a day."
        verb="Make secret"
        result={shown}
        send={async () => setSecret((await mutate(WebhookRotateSecretDocument, { id })).secret)}
      />
      <Removal
        verb="Remove"
        what={name ?? origin}
        about="Nothing more is sent to it. Its history stays."
        send={() => mutate(WebhookRemoveDocument, { id })}
      />
    </>
  );
  return (
    <>
      <Card
        flush
        title="Webhooks"
        about="Signed messages to other systems, tried again until they arrive."
        actions={add}
      >
        <PagedTable
          label="Table of webhooks"
          pages={pages}
          empty={
            <Empty icon={Webhook} title="No webhooks yet">
              Add one to hear when a run ends, needs a review or asks a question.
            </Empty>
          }
          columns={[
            { head: 'Webhook', cell: ({ name, origin }) => <Named name={name ?? origin} about={name && origin} /> },
            {
              head: 'Hears of',
              wide: true,
              cell: ({ topics }) =>
                topics.length === Object.keys(WebhookTopic).length ? 'Everything' : topics.map(words).join(', '),
            },
            { head: 'Last message', cell: (hook) => <LastDelivery hook={hook} /> },
            {
              cell: (hook) => (
                <>
                  <Button variant="subtle" size="compact-xs" c="var(--accent)" onClick={() => open(hook.id)}>
                    Deliveries
                  </Button>
                  {hook.removedAt ? <Pill>Removed</Pill> : buttons(hook)}
                </>
              ),
            },
          ]}
        />
      </Card>
      {opened && <Deliveries key={opened.id} hook={opened} />}
    </>
  );
}
