import type { ReactNode } from 'react';
import type { RunRowFragment } from '../api/generated.js';
import { Status } from '../ui/pills.js';

type Standing = Pick<RunRowFragment, 'state' | 'status' | 'verdict' | 'finalVerdict'>;

/** What stands. A pass that a person overrode must never read as a pass. */
export function RunStatus({ run: { state, status, verdict, finalVerdict } }: { run: Standing }): ReactNode {
  if (finalVerdict && finalVerdict !== verdict)
    return <Status of={finalVerdict} label={`${finalVerdict === 'PASS' ? 'Passed' : 'Failed'} on review`} />;
  return <Status of={status ?? state} label={!status && state === 'ENDED' ? 'No verdict' : undefined} />;
}

export function ReviewStatus({
  run: { reviewState, origin },
}: {
  run: Pick<RunRowFragment, 'reviewState' | 'origin'>;
}): ReactNode {
  // A sweep's runs wait for nobody.
  if (origin === 'SWEEP' && reviewState === 'PENDING') return null;
  return reviewState !== 'NOT_READY' && <Status of={reviewState === 'PENDING' ? 'TO_REVIEW' : reviewState} />;
}
