import { useEffect, useState } from 'react';
import { follow } from '../api/follow.js';
import { RunScreenDocument, type RunScreenSubscription } from '../api/generated.js';

/** The screen as it changes, while `isWanted`. With none, the caller has the recorded frames to show. */
export function useLiveScreen(id: string, isWanted: boolean): RunScreenSubscription['runScreen'] {
  const [screen, setScreen] = useState<RunScreenSubscription['runScreen']>(null);
  useEffect(() => {
    const leaving = new AbortController();
    const clear = (): void => setScreen(null);
    if (isWanted)
      follow(
        RunScreenDocument,
        () => ({ id }),
        ({ runScreen }) => setScreen(runScreen),
        leaving.signal,
      ).catch(clear);
    return () => (leaving.abort(), clear());
  }, [id, isWanted]);
  return screen;
}
