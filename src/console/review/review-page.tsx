import './review.css';
import { Button, Group, Kbd } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { ClipboardCheck } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { ReviewQueueDocument, type ReviewQueueQuery, RunToReviewDocument } from '../api/generated.js';
import { type Pages, useApi, useMay, usePages } from '../api/hooks.js';
import { FilterChips, MoreFilters } from '../runs/filter-chips.js';
import { figureFilterIn, runLink } from '../runs/links.js';
import { setParams, SETTLE_MS, useParams } from '../ui/address.js';
import { plural, words } from '../ui/format.js';
import { Page, Time } from '../ui/page.js';
import { labelOf, Pill, StatusIcon } from '../ui/pills.js';
import { Empty, Loaded } from '../ui/states.js';
import { ShowMore } from '../ui/table.js';
import { useKeys } from '../ui/use-keys.js';
import { Preview } from './preview.js';

type Queued = ReviewQueueQuery['reviewQueue']['nodes'][number];

/** Says why a pass may stand before a failure: the queue trusts an exact check more than a model or a report. */
function outcomeOf({ status, finalFailureType, origin, modelCalls }: Queued): string {
  if (finalFailureType) return words(finalFailureType);
  if (!status) return 'No verdict';
  if (origin === 'REPORTED') return 'Reported as passed';
  return status === 'PASSED' && modelCalls > 0 ? 'Passed by AI' : labelOf(status);
}

function Queue({ runs, pages }: { runs: Queued[]; pages: Pages<Queued> }): ReactNode {
  const linked = useParams().run;
  // By id, so that a riskier run that arrives does not take the place of the one being read.
  const [id, setId] = useState((runs.find((run) => run.id === linked) ?? runs[0]!).id);
  // In the address, so that coming back from a run goes on at the same place.
  const [settled] = useDebouncedValue(id, SETTLE_MS);
  useEffect(() => setParams({ run: settled }), [settled]);
  const [, navigate] = useLocation();
  const at = runs.findIndex((run) => run.id === id);
  const query = useApi(RunToReviewDocument, { id }, { live: true });
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => void list.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' }), [id]);

  const move = (by: number) => (): void => setId(runs[at + by]?.id ?? id);
  const signed = (): void => setId((runs[at + 1] ?? runs[at - 1])?.id ?? id);
  useKeys({ j: move(1), k: move(-1), v: () => navigate(runLink(id)) });

  return (
    <div className="review">
      <div className="card queue" ref={list} role="group" aria-label="Runs to review">
        {runs.map((run) => (
          <button
            key={run.id}
            type="button"
            className="choice queued"
            aria-current={run.id === id || undefined}
            onClick={() => setId(run.id)}
          >
            <StatusIcon of={run.status ?? 'PENDING'} />
            <span>
              <span className="written two-lines" style={{ fontWeight: 550 }}>
                {run.title}
              </span>
              <Group component="span" justify="space-between" gap="0 8px" className="muted small">
                {outcomeOf(run)} <Time at={run.startedAt} />
              </Group>
              {run.findings.length > 0 && <Pill tone="warn">{plural(run.findings.length, 'finding')}</Pill>}
            </span>
          </button>
        ))}
        <ShowMore pages={pages} />
      </div>
      <div className="card">
        <Loaded query={query}>{({ run }) => <Preview key={run.id} run={run} signed={signed} />}</Loaded>
      </div>
    </div>
  );
}

export function ReviewPage(): ReactNode {
  const filter = figureFilterIn(useParams());
  const pages = usePages(ReviewQueueDocument, { filter }, ({ reviewQueue }) => reviewQueue, { live: true });
  const keys = { J: 'next', K: 'previous', V: 'view', ...(useMay('SIGN_OFF_RUNS') && { A: 'approve', O: 'override' }) };
  const actions = (
    <>
      {Boolean(pages.total) && (
        <Group gap={12} mr={6} className="muted small" data-wide>
          {Object.entries(keys).map(([key, does]) => (
            <span key={key}>
              <Kbd size="xs">{key}</Kbd> {does}
            </span>
          ))}
        </Group>
      )}
      <MoreFilters />
    </>
  );
  const done = (
    <div className="card">
      <Empty
        icon={ClipboardCheck}
        title="Nothing waits for a review"
        action={
          <Button component={Link} href="/efficacy" variant="default">
            See how the AI did
          </Button>
        }
      >
        Each run comes here when it ends, and stays until a person approves or overrides its verdict.
      </Empty>
    </div>
  );
  return (
    <Page
      title="To review"
      about={
        pages.total
          ? `${plural(pages.total, 'run')} to sign off, the riskiest first`
          : 'No result is final until a person signs it off'
      }
      actions={actions}
    >
      <FilterChips />
      <Loaded query={pages}>{(runs) => (runs.length === 0 ? done : <Queue runs={runs} pages={pages} />)}</Loaded>
    </Page>
  );
}
