import { Button, Group, TextInput } from '@mantine/core';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import {
  AuditSampleDocument,
  FailureType,
  type RunFilter,
  RunOrder,
  RunsDocument,
  RunStatus,
} from '../api/generated.js';
import { useApi, usePages } from '../api/hooks.js';
import { ChoiceParam, SearchParam, setParams, useParams } from '../ui/address.js';
import { everyOption, options, plural } from '../ui/format.js';
import { DialogButton } from '../ui/forms.js';
import { Card, Page } from '../ui/page.js';
import { labelOf } from '../ui/pills.js';
import { Empty, Loaded } from '../ui/states.js';
import { PagedTable, Table } from '../ui/table.js';
import { FilterChips, MoreFilters } from './filter-chips.js';
import { runFilterIn } from './links.js';
import { NoRuns, TestNowButton } from './no-runs.js';
import { RUN_COLUMNS } from './run-table.js';

const STATUSES = Object.values(RunStatus).map((value) => ({ value, label: labelOf(value) }));
const ORDERS = everyOption(RunOrder).filter(({ value }) => value !== RunOrder.Newest);
const REVIEWS = [{ value: 'PENDING', label: 'To review' }, ...options(['APPROVED', 'OVERRIDDEN'])];

const noneFits = (
  <Empty
    icon={SearchX}
    title="No run fits these filters"
    action={
      <Button component={Link} href="/runs" variant="default">
        Clear the filters
      </Button>
    }
  >
    Take a filter away, or search for less.
  </Empty>
);

function Sample({ filter, seed }: { filter: RunFilter; seed: string }): ReactNode {
  const query = useApi(AuditSampleDocument, { filter, seed });
  const population = query.data && `Drawn from ${plural(query.data.auditSample.population.count, 'run')}. `;
  return (
    <Card
      flush
      title={`Audit sample with the seed “${seed}”`}
      about={`${population ?? ''}The same seed and filters draw the same runs.`}
      actions={
        <Button size="xs" variant="default" onClick={() => setParams({ seed: null })}>
          Show all runs
        </Button>
      }
    >
      <Loaded query={query}>
        {({ auditSample }) => (
          <Table label="Sampled runs" columns={RUN_COLUMNS} rows={auditSample.runs} empty={noneFits} />
        )}
      </Loaded>
    </Card>
  );
}

export function ResultsPage(): ReactNode {
  const params = useParams();
  const filter = runFilterIn(params);
  const pages = usePages(RunsDocument, { filter, order: params.order as RunOrder }, ({ runs }) => runs, { live: true });
  const isFiltered = Object.keys(filter).length > 0;
  const actions = (
    <>
      <DialogButton
        label="Audit sample"
        look="plain"
        title="Draw an audit sample"
        verb="Draw"
        about="25 of the runs that fit the filters, at random. Filter by a period that has ended, or new runs will change the draw."
        send={(fields) => Promise.resolve(setParams({ seed: fields.text('seed') }))}
      >
        <TextInput
          name="seed"
          label="Seed"
          description="Any text. Note it down, so that others can repeat the draw."
          required
          data-autofocus
        />
      </DialogButton>
      <TestNowButton />
    </>
  );
  return (
    <Page
      title="Results"
      about={pages.total === undefined ? 'Every run' : plural(pages.total, 'run')}
      actions={actions}
    >
      <Group gap="xs">
        <SearchParam label="Search by title" />
        <ChoiceParam name="status" label="The run's own status" usual="Any status" choices={STATUSES} />
        <ChoiceParam
          name="failureType"
          label="Failure type"
          usual="Any failure type"
          choices={everyOption(FailureType)}
        />
        <ChoiceParam name="reviewState" label="Review" usual="Any review" choices={REVIEWS} />
        <ChoiceParam name="order" label="Order" usual="Newest" choices={ORDERS} />
        <MoreFilters />
      </Group>
      <FilterChips />
      {params.seed ? (
        <Sample filter={filter} seed={params.seed} />
      ) : (
        <div className="card">
          <PagedTable label="Runs" pages={pages} columns={RUN_COLUMNS} empty={isFiltered ? noneFits : <NoRuns />} />
        </div>
      )}
    </Page>
  );
}
