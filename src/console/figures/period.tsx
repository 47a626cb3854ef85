import { Menu } from '@mantine/core';
import { type ReactNode, useMemo, useState } from 'react';
import { BoardReportLinkDocument, type DashboardQueryVariables } from '../api/generated.js';
import { ask, download } from '../api/graphql.js';
import { useMay } from '../api/hooks.js';
import { EvidenceDialog } from '../runs/evidence-dialog.js';
import { MoreFilters } from '../runs/filter-chips.js';
import { figureFilterIn } from '../runs/links.js';
import { ChoiceParam, useParams } from '../ui/address.js';
import { DownloadMenu } from '../ui/download-menu.js';
import { useDeed } from '../ui/forms.js';

const USUAL_DAYS = 30;
const PERIODS = [
  { value: '1', label: 'Today' },
  { value: '7', label: 'Last 7 days' },
  { value: '90', label: 'Last 90 days' },
  { value: '365', label: 'Last 365 days' },
  { value: 'all', label: 'All time' },
];

/** In whole days of the reader's time zone. Dates among the filters take the place of the period. */
export function usePeriod(): DashboardQueryVariables {
  const params = useParams();
  return useMemo(() => {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    const filter = figureFilterIn(params);
    if (filter.from || filter.to || params.days === 'all') return { filter, timeZone };
    const days = Number(PERIODS.find(({ value }) => value === params.days)?.value ?? USUAL_DAYS);
    const now = new Date();
    const from = new Date(now.getFullYear(), now.getMonth(), now.getDate() - days + 1).toISOString();
    return { filter: { ...filter, from }, timeZone, bucket: days === 1 ? 'HOUR' : undefined };
  }, [params]);
}

export function PeriodControls({ period }: { period: DashboardQueryVariables }): ReactNode {
  const { from, to } = useParams();
  const [bundleUntil, setBundleUntil] = useState<string | null>(null);
  const [report] = useDeed(async () => download((await ask(BoardReportLinkDocument, period)).governanceReportUrl));
  return (
    <>
      {!from && !to && <ChoiceParam name="days" label="Period" usual={`Last ${USUAL_DAYS} days`} choices={PERIODS} />}
      <MoreFilters />
      {useMay('EXPORT_EVIDENCE') && (
        <DownloadMenu label="Export">
          <Menu.Item onClick={() => report()}>Report for a board, to print</Menu.Item>
          <Menu.Item onClick={() => setBundleUntil(to ?? new Date().toISOString())}>
            Evidence bundle of all the period's runs…
          </Menu.Item>
        </DownloadMenu>
      )}
      {bundleUntil && (
        <EvidenceDialog
          subject={{ from: period.filter?.from ?? new Date(0).toISOString(), to: bundleUntil }}
          close={() => setBundleUntil(null)}
        />
      )}
    </>
  );
}
