import { Progress } from '@mantine/core';
import type { ReactNode } from 'react';
import type { SuiteRowFragment } from '../api/generated.js';
import { count, words } from '../ui/format.js';
import { Status } from '../ui/pills.js';

const COLOURS = {
  passed: 'good',
  failed: 'bad',
  broken: 'plum',
  skipped: 'neutral',
  notRun: 'neutral',
  running: 'accent',
};

export function SuiteStatus({
  suite: { state, verdict, finalVerdict, stopped },
}: {
  suite: SuiteRowFragment;
}): ReactNode {
  const standing = finalVerdict ?? verdict;
  if (!standing) return <Status of={state} />;
  const label = standing === 'PASS' ? 'Passed' : stopped ? 'Stopped' : 'Failed';
  return <Status of={standing} label={standing === verdict ? label : `${label} on review`} />;
}

/** By the runs' own verdicts. */
export function SuiteProgress({ suite: { counts, verdict, finalVerdict } }: { suite: SuiteRowFragment }): ReactNode {
  const parts = (Object.keys(COLOURS) as (keyof typeof COLOURS)[]).filter((name) => counts[name] > 0);
  const told = parts.map((name) => `${count(counts[name])} ${words(name).toLowerCase()}`);
  return (
    <div style={{ minWidth: 140 }}>
      <Progress.Root size={6} aria-hidden mb={3}>
        {parts.map((name) => (
          <Progress.Section
            key={name}
            value={(100 * counts[name]) / counts.total}
            color={`var(--chart-${COLOURS[name]})`}
            withAria={false}
          />
        ))}
      </Progress.Root>
      <span className="muted small">
        {[...told, ...(counts.waiting > 0 ? [`${count(counts.waiting)} waiting`] : [])].join(' · ')}
        {finalVerdict && finalVerdict !== verdict && ', before review'}
      </span>
    </div>
  );
}
