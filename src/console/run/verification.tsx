import { Popover, Stack, Text } from '@mantine/core';
import { ShieldAlert, ShieldCheck, ShieldQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import { type RunFactsFragment, RunVerificationDocument, type RunVerificationQuery } from '../api/generated.js';
import { useApi } from '../api/hooks.js';
import { isProblem } from '../api/http.js';
import { plural } from '../ui/format.js';
import { Loaded, Notice } from '../ui/states.js';

/** The page shows a read model, and what was checked are the events. */
function showsTheEvents(run: RunFactsFragment, { runAt }: RunVerificationQuery): boolean {
  return (['status', 'verdict', 'finalVerdict', 'reviewState'] as const).every((field) => run[field] === runAt[field]);
}

function Outcome({
  runVerification: check,
  runReplay: replay,
  isFaithful,
}: RunVerificationQuery & { isFaithful: boolean }): ReactNode {
  return (
    <Stack gap="xs">
      {!isFaithful && (
        <Notice tone="bad">
          The verdict on this page is not the one in the run's events. Have an admin run "testimony verify --store".
        </Notice>
      )}
      {check.verified && (
        <Notice tone="good">
          A signed checkpoint covers {plural(check.events, 'event')}, none altered or missing.{' '}
          {plural(check.blobs, 'stored file')} checked.
        </Notice>
      )}
      {check.problems.slice(0, 5).map((problem) => (
        <Notice key={problem} tone="bad">
          {problem}
        </Notice>
      ))}
      {replay.outcome === 'MATCHES' && (
        <Notice tone="good">
          A replay comes to the same {plural(replay.decisions, 'decision')}, and the same verdict.
        </Notice>
      )}
      {replay.outcome === 'INCOMPLETE' && (
        <Notice tone="neutral">It cannot be replayed in full. {replay.gaps.join(' ')}</Notice>
      )}
      {replay.difference && (
        <Notice tone="bad">
          A replay differs at entry {replay.difference.seq}: {replay.difference.reason}
        </Notice>
      )}
      <Text size="xs" c="dimmed">
        This is the server's own check. To check the run without trusting the server, download its evidence bundle.
      </Text>
    </Stack>
  );
}

/** Checked again whenever the record grows, as with a review. It waits for a long log, which it would slow. */
export function Verification({ run, enabled }: { run: RunFactsFragment; enabled: boolean }): ReactNode {
  const query = useApi(
    RunVerificationDocument,
    { id: run.id, seq: Number(run.cursor) },
    { fixed: true, fresh: true, enabled },
  );
  const { data, error } = query;
  const isSound = data?.runVerification.verified && data.runReplay.outcome !== 'DIFFERS' && showsTheEvents(run, data);
  const [tone, Icon, label] =
    run.damaged || isProblem(error, 'RECORD_DAMAGED') || (data && !isSound)
      ? ['bad', ShieldAlert, 'Record does not verify']
      : data
        ? ['good', ShieldCheck, 'Record verifies']
        : ['neutral', ShieldQuestion, error ? 'Record not checked' : 'Checking the record…'];
  return (
    <Popover width={380} position="bottom-start">
      <Popover.Target>
        <button type="button" className="pill" data-tone={tone}>
          <Icon size={13} />
          {label}
        </button>
      </Popover.Target>
      <Popover.Dropdown p="sm">
        <Loaded query={query}>{(outcome) => <Outcome {...outcome} isFaithful={showsTheEvents(run, outcome)} />}</Loaded>
      </Popover.Dropdown>
    </Popover>
  );
}
