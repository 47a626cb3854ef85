import { Button, SegmentedControl, SimpleGrid } from '@mantine/core';
import { Gauge } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { EfficacyDocument, type EfficacyQuery, type RateFragment } from '../api/generated.js';
import { useApi } from '../api/hooks.js';
import { FilterChips } from '../runs/filter-chips.js';
import { tallyLink } from '../runs/links.js';
import { count, duration, percent, words } from '../ui/format.js';
import { Card, Page, To } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { Named, Table } from '../ui/table.js';
import { BANDS, Bars, intervalOf, RateStat, Stat, Trend } from './parts.js';
import { PeriodControls, usePeriod } from './period.js';

const kappaOf = (kappa: number | null): string => kappa?.toFixed(2) ?? '–';

function rateCell(rate: RateFragment, label: string): ReactNode {
  if (rate.value === null) return '–';
  return (
    <span title={intervalOf(rate)}>
      <To href={tallyLink(rate.numerator, label)}>{percent(rate.value)}</To>
      <div className="muted small">
        {count(rate.numerator.count)} of {count(rate.denominator.count)}
      </div>
    </span>
  );
}

function ByModel({ aiEfficacy: { byModel, byPromptVersion } }: EfficacyQuery): ReactNode {
  const [by, setBy] = useState<string>('Model');
  return (
    <Card
      flush
      title="By model"
      actions={
        <SegmentedControl
          size="xs"
          aria-label="Split by"
          data={['Model', 'Prompt version']}
          value={by}
          onChange={setBy}
        />
      }
    >
      <Table
        label="Figures by model"
        rows={by === 'Model' ? byModel : byPromptVersion}
        columns={[
          { head: 'Model', cell: ({ model, promptVersion }) => <Named name={model} about={promptVersion} /> },
          {
            head: 'Runs',
            end: true,
            cell: ({ figures: { counted } }) => <To href={tallyLink(counted, 'Counted')}>{count(counted.count)}</To>,
          },
          { head: 'Reviewed', end: true, cell: ({ figures }) => rateCell(figures.reviewRate, 'Reviewed') },
          { head: 'Overridden', end: true, cell: ({ figures }) => rateCell(figures.overrideRate, 'Overridden') },
          { head: 'False passes', end: true, cell: ({ figures }) => rateCell(figures.falsePassRate, 'False passes') },
          { head: 'False fails', end: true, cell: ({ figures }) => rateCell(figures.falseFailRate, 'False fails') },
          { head: 'Kappa', end: true, cell: ({ figures }) => kappaOf(figures.kappa) },
        ]}
      />
    </Card>
  );
}

function Figures({ aiEfficacy }: EfficacyQuery): ReactNode {
  const { total, series, bucket } = aiEfficacy;
  const reviewed = total.reviewRate.numerator;
  return (
    <>
      <SimpleGrid cols={{ base: 2, sm: 4 }} spacing={{ base: 'xs', md: 'md' }}>
        <RateStat label="Review rate" rate={total.reviewRate} of="AI verdicts" />
        <RateStat label="Override rate" rate={total.overrideRate} of="reviewed runs" />
        <RateStat label="False passes" rate={total.falsePassRate} of="reviewed passes" />
        <RateStat label="False fails" rate={total.falseFailRate} of="reviewed fails" />
        <Stat label="Agreement" value={kappaOf(total.kappa)} href={tallyLink(reviewed, 'Reviewed')}>
          Cohen's kappa: 1 is full agreement, and 0 is chance
        </Stat>
        <Stat label="Time to review" value={duration(total.meanTimeToReviewMs)} href={tallyLink(reviewed, 'Reviewed')}>
          The mean, from a run's end to its first sign-off
        </Stat>
        <RateStat label="Gate escalations" rate={total.gateEscalationRate} of="gated runs" />
        <RateStat label="A person stepped in" rate={total.interventionRate} of="runs" />
      </SimpleGrid>
      <div className="two-thirds">
        <Card
          title="AI verdicts over time"
          about="The queue puts risky runs first, so for a fair estimate review an audit sample from Results."
        >
          <Trend
            bucket={bucket}
            points={series}
            series={[
              {
                name: 'Agreed',
                colour: 'accent',
                value: (of) => of.reviewRate.numerator.count - of.overrideRate.numerator.count,
                runs: (of) => of.reviewRate.numerator,
                leadsTo: 'Reviewed',
              },
              {
                name: 'Overridden',
                colour: 'warn',
                value: (of) => of.overrideRate.numerator.count,
                runs: (of) => of.overrideRate.numerator,
              },
              {
                name: 'Not reviewed',
                colour: 'neutral',
                value: (of) => of.counted.count - of.reviewRate.numerator.count,
                runs: (of) => of.counted,
                leadsTo: 'Counted',
              },
            ]}
          />
        </Card>
        <Card title="Why people overrode" about="The reason that each reviewer chose.">
          <Bars
            ranked
            colour="warn"
            none="No verdict was overridden."
            rows={total.overrideReasons.map(({ reason, runs }) => [words(reason), runs])}
          />
        </Card>
      </div>
      <ByModel aiEfficacy={aiEfficacy} />
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Card title="How verdicts were signed off" about="Only a real review counts as agreement.">
          <Bars
            colour="accent"
            none=""
            rows={[
              ['Reviewed', reviewed],
              ['Approved within 10 s', total.quicklyApproved],
              ['Approved in a batch', total.approvedInBatch],
              ['Not signed off', total.unreviewed],
            ]}
          />
        </Card>
        <Card title="How long reviews took" about="From a run's end to its first sign-off.">
          <Bars
            colour="accent"
            none="No run has been reviewed."
            rows={total.timeToReview.map(({ band, runs }) => [BANDS[band], runs])}
          />
        </Card>
      </SimpleGrid>
    </>
  );
}

export function EfficacyPage(): ReactNode {
  const period = usePeriod();
  const query = useApi(EfficacyDocument, period, { live: true, keep: true });
  const none = (
    <div className="card">
      <Empty
        icon={Gauge}
        title="No model has given a verdict in this period"
        action={
          <Button component={Link} href="/settings/connections" variant="default">
            See the AI connections
          </Button>
        }
      >
        These figures count runs in which a model took part. Connect a provider, run a freely worded test, and review
        it.
      </Empty>
    </div>
  );
  return (
    <Page
      title="AI Efficacy"
      about="How often people checked the AI, and disagreed"
      actions={<PeriodControls period={period} />}
    >
      <FilterChips />
      <Loaded query={query}>
        {({ aiEfficacy }) => {
          const { counted, apart } = aiEfficacy.total;
          return (
            <>
              {counted.count === 0 ? none : <Figures aiEfficacy={aiEfficacy} />}
              {Object.values(apart).some((runs) => runs.count > 0) && (
                <Card title="Runs that are not counted" about="Their outcome is no model's verdict.">
                  <Bars
                    colour="neutral"
                    none=""
                    ranked
                    rows={[
                      ['No model took part', apart.direct],
                      ['Repeated from a recording', apart.recorded],
                      ['Reported by another agent', apart.reported],
                      ['Stopped by a person', apart.stopped],
                      ['Ended by a platform error', apart.platformError],
                    ]}
                  />
                </Card>
              )}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
