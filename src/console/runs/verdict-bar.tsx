import './runs.css';
import { Button, Group } from '@mantine/core';
import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type ReviewableFragment, RunApproveDocument } from '../api/generated.js';
import { mutate } from '../api/graphql.js';
import { useMay } from '../api/hooks.js';
import { words } from '../ui/format.js';
import { useDeed } from '../ui/forms.js';
import { Time } from '../ui/page.js';
import { StatusIcon, toneOf } from '../ui/pills.js';
import { useKeys } from '../ui/use-keys.js';
import { JudgeButton } from './judge-dialog.js';
import { OverrideDialog, ownVerdictOf } from './override-dialog.js';
import { ReviewStatus } from './run-status.js';

function Review({ review }: { review: ReviewableFragment['reviews'][number] }): ReactNode {
  const { decision, verdict, reason, notes, time, reviewer } = review;
  return (
    <div className="written">
      <b>{reviewer.name}</b> {decision === 'APPROVED' ? 'approved it as' : 'overrode it to'} {words(verdict)}
      {reason && ` (${words(reason)})`}
      {notes && `: “${notes}”`}{' '}
      <span className="muted small">
        <Time at={time} />
      </span>
    </div>
  );
}

interface VerdictBarProps {
  readonly run: ReviewableFragment;
  /** With it, A approves and O overrides, and it is called after either. */
  readonly signed?: () => void;
}

/** The verdict that stands, with the AI's own and every review kept in view. */
export function VerdictBar({ run, signed }: VerdictBarProps): ReactNode {
  const { id, recordHash, status, verdict, finalVerdict, finalFailureType, reviewState, failure, caveats, reviews } =
    run;
  const [isOverriding, setOverriding] = useState(false);
  const [approve, isApproving] = useDeed(() =>
    mutate(RunApproveDocument, { input: { runId: id, recordHash } }).then(signed),
  );
  const maySign = useMay('SIGN_OFF_RUNS');
  const mayApprove = maySign && reviewState === 'PENDING' && verdict !== null && !run.workflow?.needsJudge;
  // A key that is held down must not sign off the runs that follow.
  const keys = { a: ({ repeat }: KeyboardEvent) => mayApprove && !repeat && approve(), o: () => setOverriding(true) };
  useKeys(signed && maySign && !isApproving ? keys : {});
  const isOverridden = reviewState === 'OVERRIDDEN';
  const standing = (isOverridden ? finalVerdict : status) ?? 'PENDING';
  return (
    <section className="verdict" aria-label="Verdict" data-tone={toneOf(standing)}>
      <StatusIcon of={standing} size={22} />
      <div className="verdict-words" tabIndex={0} role="group" aria-label="The verdict and its reviews">
        <Group gap="xs">
          <h2>
            {isOverridden
              ? `Final verdict: ${words(standing)}${finalFailureType ? ` (${words(finalFailureType)})` : ''}`
              : ownVerdictOf(run)}
          </h2>
          <ReviewStatus run={run} />
        </Group>
        {reviews.toReversed().map((review, at) => (
          <Review key={at} review={review} />
        ))}
        {(isOverridden || failure) && (
          <div className="written">
            {isOverridden && <b>{ownVerdictOf(run)}. </b>}
            {failure?.reason}
          </div>
        )}
        {caveats.map((caveat, at) => (
          <div key={at} className="written">
            {caveat}
          </div>
        ))}
        {reviewState === 'PENDING' && (
          <div className="muted small">
            {failure
              ? `Look first at ${failure.lookAtFirst.replace(/^./, (first) => first.toLowerCase())}`
              : 'No result is final until a person signs it off.'}
          </div>
        )}
      </div>
      {maySign && (
        <Group gap="xs" flex="none">
          <Button variant="default" onClick={() => setOverriding(true)}>
            Override
          </Button>
          {reviewState === 'PENDING' && <JudgeButton run={run} signed={signed} />}
          {mayApprove && (
            <Button leftSection={<Check size={16} />} loading={isApproving} onClick={() => approve()}>
              Approve
            </Button>
          )}
        </Group>
      )}
      {isOverriding && <OverrideDialog run={run} close={() => setOverriding(false)} signed={signed} />}
    </section>
  );
}
