import { Group, SimpleGrid } from '@mantine/core';
import { Download, Scale } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  type DecisionFilter,
  type DecisionKind,
  DecisionsCsvLinkDocument,
  DecisionsDocument,
  type DecisionsQuery,
  type HistoryOrder,
} from '../api/generated.js';
import { ask, download } from '../api/graphql.js';
import { useMay, usePages } from '../api/hooks.js';
import { FilterChips, MoreFilters } from '../runs/filter-chips.js';
import { figureFilterIn, runLink } from '../runs/links.js';
import { ChoiceParam, type Params, SearchParam, useParams } from '../ui/address.js';
import { options, words } from '../ui/format.js';
import { DeedButton } from '../ui/forms.js';
import { Json, Page, Time, To } from '../ui/page.js';
import { Pill } from '../ui/pills.js';
import { Empty, type Tone } from '../ui/states.js';
import { PagedTable } from '../ui/table.js';

const IN_RUNS: DecisionKind[] = [
  'VERDICT',
  'REVIEW',
  'JUDGE',
  'PLANNER',
  'GATE',
  'OPERATOR',
  'LIMIT',
  'LINK',
  'ERASURE',
];
const OF_THE_WORKSPACE: DecisionKind[] = [
  'ACCESS',
  'SETTINGS',
  'SECRET',
  'ENVIRONMENT',
  'EXPORT',
  'RETENTION',
  'KEY',
  'RESTORE',
];
const TONES: Partial<Record<DecisionKind, Tone>> = {
  VERDICT: 'info',
  REVIEW: 'accent',
  OPERATOR: 'accent',
  JUDGE: 'plum',
  PLANNER: 'plum',
  GATE: 'plum',
  LIMIT: 'warn',
};

function filterIn(params: Params): DecisionFilter {
  const { from, to, ...run } = figureFilterIn(params);
  const { search, runId, actorId, kind } = params;
  const kinds = kind ? [kind as DecisionKind] : undefined;
  return {
    from,
    to,
    runId,
    actorId,
    kinds,
    search: search?.trim() || undefined,
    run: Object.keys(run).length > 0 ? run : undefined,
  };
}

function What({ text, run, seq, before, after }: DecisionsQuery['decisionHistory']['nodes'][number]): ReactNode {
  return (
    <>
      <div className="written">{text}</div>
      {run && (
        <div className="small">
          <To href={runLink(run.id, seq)}>{run.title}</To>
        </div>
      )}
      {!run && (before !== null || after !== null) && (
        <details className="small">
          <summary className="muted">{before === null ? 'Details' : 'Before and after'}</summary>
          <SimpleGrid cols={before === null ? 1 : 2} spacing="xs" mt={4}>
            {before !== null && <Json value={before} />}
            {after === null ? <span className="muted">Nothing is left.</span> : <Json value={after} />}
          </SimpleGrid>
        </details>
      )}
    </>
  );
}

export function DecisionsPage(): ReactNode {
  const params = useParams();
  const asked = { filter: filterIn(params), asOf: params.asOf };
  const pages = usePages(
    DecisionsDocument,
    { ...asked, order: params.order as HistoryOrder },
    ({ decisionHistory }) => decisionHistory,
    { live: true },
  );
  const kinds = useMay('READ_THE_ADMINISTRATION') ? [...IN_RUNS, ...OF_THE_WORKSPACE] : IN_RUNS;
  const csv = useMay('EXPORT_EVIDENCE') && (
    <DeedButton
      leftSection={<Download size={15} />}
      deed={async () => download((await ask(DecisionsCsvLinkDocument, asked)).decisionHistoryCsvUrl)}
    >
      Download CSV
    </DeedButton>
  );
  return (
    <Page title="Decisions" about="What the AI and people decided, and why" actions={csv}>
      <Group gap="xs">
        <SearchParam label="Search the reasons" />
        <ChoiceParam name="kind" label="Kind" usual="Any kind" choices={options(kinds)} />
        <ChoiceParam name="order" label="Order" usual="Newest" choices={options(['OLDEST'])} />
        <MoreFilters times={{ from: 'From', to: 'Before', asOf: 'As it was known at' }} />
      </Group>
      <FilterChips />
      <div className="card">
        <PagedTable
          label="Decisions"
          pages={pages}
          empty={
            <Empty icon={Scale} title="No decision to show">
              Each verdict, review and choice of the AI is listed here. Run a test, or take a filter away.
            </Empty>
          }
          columns={[
            { head: 'Kind', cell: ({ kind }) => <Pill tone={TONES[kind]}>{words(kind)}</Pill> },
            { head: 'Decision', grow: true, cell: (decision) => <What {...decision} /> },
            {
              head: 'Who and when',
              end: true,
              cell: ({ actorName, time }) => (
                <>
                  {actorName ?? 'Testimony'}
                  <div className="muted small">
                    <Time at={time} />
                  </div>
                </>
              ),
            },
          ]}
        />
      </div>
    </Page>
  );
}
