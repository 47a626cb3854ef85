import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { RunFactsFragment } from '../api/generated.js';
import { words } from '../ui/format.js';
import { Notice } from '../ui/states.js';

/** What a workflow's test rests on, and what looks wrong if it did not pass. */
export function WorkflowNotes({ workflow }: Pick<RunFactsFragment, 'workflow'>): ReactNode {
  if (!workflow) return null;
  const { name, path, diagnosis, outOfDate, madeUp, differences } = workflow;
  return (
    <Stack gap={6} p={10} pb={0} className="small" role="group" aria-label="Workflow">
      {path.length > 0 && (
        <div className="written">
          <b>Path through {name}:</b> {path.join(' → ')}
        </div>
      )}
      {diagnosis && (
        <Notice tone="warn">
          <b>Suspect: {words(diagnosis.suspect).toLowerCase()}.</b> {diagnosis.cause} {diagnosis.fix}
        </Notice>
      )}
      {outOfDate && <Notice tone="warn">The workflow has changed on this path since the test was synced.</Notice>}
      {madeUp.length > 0 && <Notice tone="neutral">Answered from made-up data: {madeUp.join(', ')}.</Notice>}
      {differences.map((difference) => (
        <Notice key={difference} tone="neutral">
          {difference}
        </Notice>
      ))}
    </Stack>
  );
}
