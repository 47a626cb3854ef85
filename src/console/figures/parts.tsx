import { BarChart } from '@mantine/charts';
import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { BucketSize, RateFragment, TallyFragment, WaitBand } from '../api/generated.js';
import { tallyLink } from '../runs/links.js';
import { count, percent } from '../ui/format.js';

type Colour = 'good' | 'bad' | 'accent' | 'warn' | 'neutral';
const paint = (colour: Colour): string => `var(--chart-${colour})`;

export const BANDS: Record<WaitBand, string> = {
  UNDER_AN_HOUR: 'Under an hour',
  UNDER_A_DAY: 'An hour to a day',
  UNDER_A_WEEK: 'A day to a week',
  UNDER_30_DAYS: 'A week to 30 days',
  OVER_30_DAYS: 'Over 30 days',
};

export function Stat({
  label,
  value,
  href,
  children,
}: {
  label: string;
  value: string;
  href: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Link href={href} className="card stat">
      <span className="muted">{label}</span>
      <strong>{value}</strong>
      <div className="muted small">{children}</div>
    </Link>
  );
}

export function intervalOf({ interval }: RateFragment): string | undefined {
  return interval ? `95% interval ${percent(interval.low)}–${percent(interval.high)}` : undefined;
}

/** `of` names what it is a share of. A rate comes with its counts and its interval, so that few runs look like few. */
export function RateStat({ label, rate, of }: { label: string; rate: RateFragment; of: string }): ReactNode {
  const { value, numerator, denominator } = rate;
  return (
    <Stat label={label} value={percent(value)} href={tallyLink(numerator, label)}>
      {value === null ? `No ${of} yet` : `${count(numerator.count)} of ${count(denominator.count)} ${of}`}
      <br />
      {intervalOf(rate)}
    </Stat>
  );
}

interface BarsProps {
  readonly rows: readonly (readonly [label: string, runs: TallyFragment])[];
  readonly colour: Colour;
  /** What to say when all are zero. */
  readonly none: string;
  /** The largest first, for rows that have no order of their own. */
  readonly ranked?: boolean;
}

/** Each row leads to exactly the runs that it counts. */
export function Bars({ rows, colour, none, ranked }: BarsProps): ReactNode {
  const shown = rows.filter(([, runs]) => runs.count > 0);
  if (ranked) shown.sort(([, one], [, other]) => other.count - one.count);
  const most = Math.max(...shown.map(([, runs]) => runs.count));
  if (shown.length === 0)
    return (
      <Text c="dimmed" py={6}>
        {none}
      </Text>
    );
  return shown.map(([label, runs], at) => (
    <Link key={at} href={tallyLink(runs, label)} className="bar-row">
      <span className="written two-lines">{label}</span>
      <div className="bar">
        <div style={{ width: `${(100 * runs.count) / most}%`, background: paint(colour) }} />
      </div>
      <span className="figure">{count(runs.count)}</span>
    </Link>
  ));
}

const TICKS: Record<BucketSize, Intl.DateTimeFormatOptions> = {
  HOUR: { hour: 'numeric' },
  DAY: { month: 'short', day: 'numeric' },
  WEEK: { month: 'short', day: 'numeric' },
  MONTH: { month: 'short', year: 'numeric' },
};

interface TrendProps<Figures> {
  readonly bucket: BucketSize;
  readonly points: readonly { from: string; figures: Figures }[];
  readonly series: readonly {
    name: string;
    colour: Colour;
    value: (figures: Figures) => number;
    runs: (figures: Figures) => TallyFragment;
    leadsTo?: string;
  }[];
  readonly format?: (value: number) => string;
}

/** Stacked bars over time. A bar leads to its runs. */
export function Trend<Figures>({ bucket, points, series, format }: TrendProps<Figures>): ReactNode {
  const [, navigate] = useLocation();
  const data = points.map(({ from, figures }) => ({
    when: new Date(from).toLocaleString(undefined, TICKS[bucket]),
    figures,
    ...Object.fromEntries(series.map(({ name, value }) => [name, value(figures)])),
  }));
  return (
    <>
      <BarChart
        h={220}
        type="stacked"
        data={data}
        dataKey="when"
        series={series.map(({ name, colour }) => ({ name, color: paint(colour) }))}
        valueFormatter={format ?? count}
        maxBarWidth={28}
        tickLine="none"
        strokeDasharray="0"
        gridColor="var(--line)"
        textColor="var(--muted)"
        xAxisProps={{ minTickGap: 28, interval: 'equidistantPreserveEnd' }}
        yAxisProps={{
          width: format ? 58 : 36,
          allowDecimals: Boolean(format),
          niceTicks: 'snap125',
          tickCount: 7,
          interval: 0,
        }}
        barChartProps={{
          title: `${series.map(({ name }) => name).join(', ')}, over time`,
          margin: { top: 8, right: 10 },
        }}
        barProps={(bar) => ({
          cursor: 'pointer',
          onClick: ({ payload }) => {
            const { name, runs, leadsTo = name } = series.find((one) => one.name === bar.name)!;
            navigate(tallyLink(runs((payload as { figures: Figures }).figures), leadsTo));
          },
        })}
      />
      {series.length > 1 && (
        <Group gap="md" justify="center" mt={4} className="muted small">
          {series.map(({ name, colour }) => (
            <span key={name}>
              <span aria-hidden style={{ color: paint(colour) }}>
                ●
              </span>{' '}
              {name}
            </span>
          ))}
        </Group>
      )}
    </>
  );
}
