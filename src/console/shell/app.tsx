import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { VIEWER_KEY } from '../api/cache.js';
import { ViewerDocument } from '../api/generated.js';
import { ask } from '../api/graphql.js';
import { type Viewer, ViewerContext } from '../api/hooks.js';
import { isProblem, sessionProof } from '../api/http.js';
import { Failed, Waiting } from '../ui/states.js';
import { arrive } from './session.js';
import { Shell } from './shell.js';
import { SignIn } from './sign-in.js';

const arrival = arrive().then(
  () => undefined,
  (error: Error) => error.message,
);
sessionProof.onChangeElsewhere(() => location.reload());

async function whoIsHere(): Promise<{ viewer?: Viewer; problem?: string }> {
  const problem = await arrival;
  if (!sessionProof.get()) return { problem };
  try {
    return await ask(ViewerDocument, {});
  } catch (error) {
    if (!isProblem(error, 'UNAUTHENTICATED') && !isProblem(error, 'FORBIDDEN')) throw error;
    return { problem: problem ?? error.message };
  }
}

export function App(): ReactNode {
  const { data, error, refetch } = useQuery({ queryKey: VIEWER_KEY, queryFn: whoIsHere });
  if (!data) return <main className="page">{error ? <Failed error={error} retry={refetch} /> : <Waiting />}</main>;
  if (!data.viewer) return <SignIn problem={data.problem} />;
  return (
    <ViewerContext value={data.viewer}>
      <Shell />
    </ViewerContext>
  );
}
