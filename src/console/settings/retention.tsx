import { TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import {
  LegalHoldPlaceDocument,
  LegalHoldReleaseDocument,
  LegalHoldsDocument,
  RetentionDocument,
  RetentionSetDocument,
} from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useApi, usePages } from '../api/hooks.js';
import { runLink } from '../runs/links.js';
import { plural } from '../ui/format.js';
import { ReasonField } from '../ui/forms.js';
import { Card, Time, To } from '../ui/page.js';
import { Pill } from '../ui/pills.js';
import { Loaded } from '../ui/states.js';
import { PagedTable } from '../ui/table.js';
import { AdminButton } from './parts.js';

export function Retention(): ReactNode {
  const query = useApi(RetentionDocument, {});
  const change = (
    <AdminButton
      label="Change"
      title="How long to keep frames and sources"
      verb="Save"
      danger
      about="This applies to old runs too, and to the documents and videos that a parser read. What has outlived the period is erased for good within a minute, unless it is under a legal hold."
      send={(fields) =>
        mutate(RetentionSetDocument, { input: { days: fields.text('days') ? Number(fields.text('days')) : null } })
      }
    >
      <TextInput
        name="days"
        type="number"
        min={1}
        label="Days from a run's end"
        placeholder="For ever"
        defaultValue={query.data?.retention.days ?? ''}
        data-autofocus
      />
    </AdminButton>
  );
  const place = (
    <AdminButton
      label="Hold every run"
      title="Place a legal hold on every run"
      verb="Place hold"
      about="To hold one run, use the menu of that run."
      send={(fields) =>
        mutate(LegalHoldPlaceDocument, {
          input: { reason: fields.text('reason'), idempotencyKey: fields.idempotencyKey },
        })
      }
    >
      <ReasonField />
    </AdminButton>
  );
  return (
    <>
      <Card title="Retention" about="Events are kept for ever, whatever this says." actions={query.data && change}>
        <Loaded query={query}>
          {({ retention: { days } }) => (
            <>
              Frames, raw model replies and parsed sources are kept{' '}
              <b>{days === null ? 'for ever' : `for ${plural(days, 'day')}`}</b>.
            </>
          )}
        </Loaded>
      </Card>
      <Card flush title="Legal holds" about="Nothing under a hold can be erased." actions={place}>
        <PagedTable
          label="Table of legal holds"
          pages={usePages(LegalHoldsDocument, {}, ({ legalHolds }) => legalHolds)}
          empty={<div className="card-body muted">There is no hold. Place one before a dispute or an audit.</div>}
          columns={[
            { head: 'Reason', cell: (hold) => hold.reason },
            { head: 'Holds', cell: ({ runId }) => (runId ? <To href={runLink(runId)}>One run</To> : 'Every run') },
            { head: 'Placed', cell: ({ placedAt }) => <Time at={placedAt} /> },
            {
              cell: ({ id, releasedAt }) =>
                releasedAt ? (
                  <Pill>Released</Pill>
                ) : (
                  <AdminButton
                    label="Release"
                    look="row"
                    title="Release the hold?"
                    about="What has outlived the retention period is then erased."
                    verb="Release"
                    danger
                    send={(fields) =>
                      mutate(LegalHoldReleaseDocument, { input: { id, reason: fields.text('reason') } })
                    }
                  >
                    <ReasonField />
                  </AdminButton>
                ),
            },
          ]}
        />
      </Card>
    </>
  );
}
