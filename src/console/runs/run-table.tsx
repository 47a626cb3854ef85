import type { RunRowFragment } from '../api/generated.js';
import { dollars, duration, words } from '../ui/format.js';
import { Time } from '../ui/page.js';
import { type Column, Named } from '../ui/table.js';
import { runLink } from './links.js';
import { ReviewStatus, RunStatus } from './run-status.js';

function aboutOf({ origin, environment, build, startedBy }: RunRowFragment): string {
  return [origin !== 'OBSERVED' && words(origin), startedBy.name, environment, build && `build\u00a0${build}`]
    .filter(Boolean)
    .join(' · ');
}

export const RUN_COLUMNS: Column<RunRowFragment>[] = [
  { head: 'Run', grow: true, cell: (run) => <Named name={run.title} about={aboutOf(run)} href={runLink(run.id)} /> },
  {
    head: 'Result',
    cell: (run) => (
      <>
        <RunStatus run={run} />
        {run.finalFailureType && (
          <div className="muted small" style={{ whiteSpace: 'nowrap' }}>
            {words(run.finalFailureType)}
          </div>
        )}
      </>
    ),
  },
  { head: 'Review', cell: (run) => <ReviewStatus run={run} /> },
  { head: 'Duration', cell: ({ durationMs }) => duration(durationMs), end: true, wide: true },
  {
    head: 'Cost',
    cell: ({ costUsd, origin }) => (origin === 'REPORTED' ? '–' : dollars(costUsd)),
    end: true,
    wide: true,
  },
  { head: 'Started', cell: ({ startedAt }) => <Time at={startedAt} />, end: true },
];
