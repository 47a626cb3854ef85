import { Progress, SimpleGrid } from '@mantine/core';
import { CalendarX } from 'lucide-react';
import type { ReactNode } from 'react';
import { DashboardDocument, type DashboardQuery, type RunFilter, RunsDocument } from '../api/generated.js';
import { useApi } from '../api/hooks.js';
import { FilterChips } from '../runs/filter-chips.js';
import { linkTo, tallyLink } from '../runs/links.js';
import { NoRuns, TestNowButton } from '../runs/no-runs.js';
import { RUN_COLUMNS } from '../runs/run-table.js';
import { count, dollars, duration, moment, percent, plural, words } from '../ui/format.js';
import { Card, Page, To } from '../ui/page.js';
import { Empty, Loaded, Notice } from '../ui/states.js';
import { Table } from '../ui/table.js';
import { BANDS, Bars, RateStat, Stat, Trend } from './parts.js';
import { PeriodControls, usePeriod } from './period.js';

function Headlines({ dashboard: { total, backlog, parsing } }: DashboardQuery): ReactNode {
  const { runs, ended, unpriced, costUsd, tokens, meanDurationMs, final, repeated, saved } = total;
  const { oldestStartedAt } = backlog;
  return (
    <SimpleGrid cols={{ base: 2, sm: repeated.count > 0 ? 5 : 4 }} spacing={{ base: 'xs', md: 'md' }}>
      <Stat label="Runs" value={count(runs.count)} href={tallyLink(runs, 'All runs')}>
        {meanDurationMs !== null && (
          <>
            {duration(meanDurationMs)} each, on average
            <br />
          </>
        )}
        {runs.count > ended.count && `${count(runs.count - ended.count)} under way`}
      </Stat>
      <RateStat label="Pass rate" rate={final.passRate} of="verdicts" />
      <Stat
        label="To review"
        value={count(backlog.runs.count)}
        href={linkTo('/review', { ...(runs.filter as object), figure: null })}
      >
        {oldestStartedAt ? `Oldest: ${moment(oldestStartedAt)}` : 'Every verdict is signed off'}
      </Stat>
      <Stat label="Cost" value={dollars(costUsd)} href={`${tallyLink(runs, 'All runs')}&order=COSTLIEST`}>
        {plural(tokens, 'token')}
        {Number(parsing.costUsd) > 0 && <div>Plus {dollars(parsing.costUsd)} for parsing</div>}
        {unpriced.count > 0 && <div>{plural(unpriced.count, 'run')} not fully priced</div>}
      </Stat>
      {repeated.count > 0 && (
        <Stat
          label="Saved by repeats"
          value={dollars(saved.costUsd)}
          href={tallyLink(repeated, 'Repeated from a recording')}
        >
          {plural(saved.modelCalls, 'model call')}
          <br />
          {duration(saved.durationMs)} in {plural(repeated.count, 'run')}
        </Stat>
      )}
    </SimpleGrid>
  );
}

/** Of the runs that the figures count, so a sweep's do not crowd them out. */
function LatestRuns({ filter }: { filter: RunFilter }): ReactNode {
  return (
    <Card flush title="Latest runs" actions={<To href="/runs">All results</To>}>
      <Loaded query={useApi(RunsDocument, { filter, first: 5 }, { live: true, keep: true })}>
        {({ runs }) => <Table label="Table of the latest runs" columns={RUN_COLUMNS} rows={runs.nodes} />}
      </Loaded>
    </Card>
  );
}

function NoFigures(): ReactNode {
  return (
    <div className="card">
      <Loaded query={useApi(RunsDocument, { first: 1 }, { live: true })}>
        {({ runs }) =>
          runs.totalCount === 0 ? (
            <NoRuns />
          ) : (
            <Empty icon={CalendarX} title="No run fits this period and these filters">
              Choose a longer period, or take a filter away.
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}

function Figures({ dashboard }: DashboardQuery): ReactNode {
  const { total, series, bucket, backlog, budget, flakyCases } = dashboard;
  return (
    <>
      {budget.used !== null && budget.used >= 0.8 && (
        <Notice tone={budget.used >= 1 ? 'bad' : 'warn'}>
          {percent(budget.used)} of this month's budget is spent. Once it is all spent, no model is called.{' '}
          <To href="/settings/limits">See the budget</To>
        </Notice>
      )}
      <Headlines dashboard={dashboard} />
      <div className="two-thirds">
        <Card title="Runs over time" about="By the verdict that stands. Choose a bar to see its runs.">
          <Trend
            bucket={bucket}
            points={series}
            series={[
              {
                name: 'Passed',
                colour: 'good',
                value: ({ final }) => final.passRate.numerator.count,
                runs: ({ final }) => final.passRate.numerator,
              },
              {
                name: 'Failed',
                colour: 'bad',
                value: ({ final }) => final.failed.count,
                runs: ({ final }) => final.failed,
              },
            ]}
          />
        </Card>
        <Card title="Failures by type" about="Only an expected failure says that the application is wrong.">
          <Bars
            colour="bad"
            none="No run has failed in this period."
            ranked
            rows={total.final.failures.map(({ type, runs }) => [words(type), runs])}
          />
        </Card>
      </div>
      <LatestRuns filter={total.runs.filter as RunFilter} />
      <div className="two-thirds">
        <Card
          title="Cost over time"
          about={`${dollars(budget.spentUsd)} this month${budget.limitUsd ? `, of a budget of ${dollars(budget.limitUsd)}` : ''}`}
          actions={
            budget.used !== null && (
              <Progress w={140} value={budget.used * 100} aria-label="Share of the budget that is spent" />
            )
          }
        >
          {Number(total.costUsd) > 0 ? (
            <Trend
              bucket={bucket}
              points={series}
              format={dollars}
              series={[
                {
                  name: 'Cost',
                  colour: 'accent',
                  value: ({ costUsd }) => Number(costUsd),
                  runs: ({ runs }) => runs,
                  leadsTo: 'All runs',
                },
              ]}
            />
          ) : (
            <span className="muted">
              No model with a price was called in this period. Plainly worded steps cost nothing.
            </span>
          )}
        </Card>
        <Card title="Review backlog" about="By how long each run has waited.">
          <Bars
            colour="warn"
            none="Nothing waits for a review."
            rows={backlog.byAge.map(({ band, runs }) => [BANDS[band], runs])}
          />
        </Card>
      </div>
      <div className="two-thirds">
        <Card title="Flaky cases" about="How often a verdict flipped although nothing had changed.">
          <Bars
            colour="neutral"
            none="No case has flipped."
            rows={flakyCases.slice(0, 8).map(({ title, flips }) => [title, flips])}
          />
        </Card>
        <Card title="Findings" about="Runs in which what the agent said and what it did disagree.">
          <Bars
            ranked
            colour="warn"
            none="No run has a finding."
            rows={total.findings.map(({ kind, runs }) => [words(kind), runs])}
          />
        </Card>
      </div>
    </>
  );
}

export function HomePage(): ReactNode {
  const period = usePeriod();
  const query = useApi(DashboardDocument, period, { live: true, keep: true });
  return (
    <Page
      title="Home"
      about="Every figure leads to the runs behind it"
      actions={
        <>
          <PeriodControls period={period} />
          <TestNowButton />
        </>
      }
    >
      <FilterChips />
      <Loaded query={query}>
        {({ dashboard }) => (dashboard.total.runs.count === 0 ? <NoFigures /> : <Figures dashboard={dashboard} />)}
      </Loaded>
    </Page>
  );
}
