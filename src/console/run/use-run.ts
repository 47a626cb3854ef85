import { useEffect, useState } from 'react';
import { follow } from '../api/follow.js';
import {
  type EntryFragment,
  OpenRunDocument,
  RestOfLogDocument,
  type RunFactsFragment,
  RunUpdatedDocument,
  type RunUpdatedSubscription,
  type StepFragment,
} from '../api/generated.js';
import { ask } from '../api/graphql.js';
import type { Loading } from '../api/hooks.js';

export interface RunRecord {
  readonly run: RunFactsFragment;
  readonly steps: readonly StepFragment[];
  /** The entry with a given `seq` is at `seq - 1`. */
  readonly entries: readonly EntryFragment[];
  /** False while a long log is still arriving. */
  readonly isWhole: boolean;
}

/** Later pages of a log can reach past the cursor that is followed, so an entry can be offered twice. */
function withEntries(entries: RunRecord['entries'], offered: RunRecord['entries']): RunRecord['entries'] {
  return entries.concat(offered.filter(({ seq }) => seq > entries.length));
}

function updated(record: RunRecord, { run, steps, entries }: RunUpdatedSubscription['runUpdated']): RunRecord {
  const byId = new Map([...record.steps, ...steps].map((step) => [step.id, step]));
  return { ...record, run, steps: [...byId.values()], entries: withEntries(record.entries, entries) };
}

/** Shows the run with the start of its log at once, reads the rest, and then follows it from its cursor. */
async function read(id: string, show: (record: RunRecord) => void, signal: AbortSignal): Promise<void> {
  const { phases, log, ...run } = (await ask(OpenRunDocument, { id }, signal)).run;
  let record: RunRecord = { run, steps: phases.flatMap(({ steps }) => steps), entries: [], isWhole: false };
  for (let page = log; ;) {
    const { hasNextPage, endCursor: after } = page.pageInfo;
    show((record = { ...record, entries: withEntries(record.entries, page.nodes), isWhole: !hasNextPage }));
    if (!hasNextPage) break;
    page = (await ask(RestOfLogDocument, { id, after }, signal)).run.log;
  }
  await follow(
    RunUpdatedDocument,
    () => ({ id, after: record.run.cursor }),
    ({ runUpdated }) => show((record = updated(record, runUpdated))),
    signal,
  );
}

export function useRun(id: string): Loading<RunRecord> {
  const [data, setData] = useState<RunRecord>();
  const [error, setError] = useState<Error | null>(null);
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const leaving = new AbortController();
    read(id, setData, leaving.signal).catch((failure: Error) => leaving.signal.aborted || setError(failure));
    return () => leaving.abort();
  }, [id, attempt]);
  return { data, error, refetch: () => (setError(null), setAttempt(attempt + 1)) };
}
