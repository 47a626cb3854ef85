import './shell.css';
import { Button } from '@mantine/core';
import { useMediaQuery, useThrottledCallback } from '@mantine/hooks';
import { Compass } from 'lucide-react';
import { Component, type ReactNode, Suspense, useEffect, useSyncExternalStore } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { refreshLive } from '../api/cache.js';
import { connection, follow } from '../api/follow.js';
import { RunChangesCursorDocument, RunsChangedDocument } from '../api/generated.js';
import { useApi, useViewer } from '../api/hooks.js';
import { Page } from '../ui/page.js';
import { Status } from '../ui/pills.js';
import { Empty, Failed, Waiting } from '../ui/states.js';
import { Navigation } from './navigation.js';
import { PAGES } from './pages.js';

const REFRESH_MS = 1_500;

/** Keeps every list and figure current as runs change. */
function useLiveRuns(): void {
  const refresh = useThrottledCallback(refreshLive, REFRESH_MS);
  const start = useApi(RunChangesCursorDocument, {}, { fixed: true }).data?.runChangesCursor;
  useEffect(() => {
    const leaving = new AbortController();
    let after = start;
    const take = ({ runsChanged }: { runsChanged: { cursor: string } }): void => {
      after = runsChanged.cursor;
      refresh();
    };
    // Only a restored record refuses a cursor that it gave, and then nothing on the page can be relied on.
    if (start) follow(RunsChangedDocument, () => ({ after }), take, leaving.signal).catch(() => location.reload());
    return () => leaving.abort();
  }, [start, refresh]);
}

/** A page that cannot be drawn, as when the server was upgraded under it, leaves the navigation standing. */
class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): object {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <Failed error={error} retry={() => location.reload()} /> : this.props.children;
  }
}

function NotFound(): ReactNode {
  return (
    <Page title="Page not found">
      <div className="card">
        <Empty
          icon={Compass}
          title="There is nothing here"
          action={
            <Button component={Link} href="/">
              Go to Home
            </Button>
          }
        >
          The address may be wrong, or your role may not have this page.
        </Empty>
      </div>
    </Page>
  );
}

export function Shell(): ReactNode {
  useLiveRuns();
  const { permissions } = useViewer();
  const [path] = useLocation();
  const isDown = useSyncExternalStore(connection.subscribe, connection.isDown);
  const isSmall = useMediaQuery('(width < 1100px)', false, { getInitialValueInEffect: false });
  const pages = PAGES.filter(({ needs }) => !needs || permissions.includes(needs));
  return (
    <div className="shell">
      <a href="#main" className="skip">
        Skip to the page
      </a>
      <Navigation pages={pages} narrow={isSmall || path.startsWith('/runs/')} />
      <main id="main" tabIndex={-1} key={path.startsWith('/settings') ? '/settings' : path}>
        <Boundary>
          <Suspense
            fallback={
              <div className="page">
                <Waiting />
              </div>
            }
          >
            <Switch>
              {pages.map(({ path, page: Shown }) => (
                <Route key={path} path={path}>
                  <Shown />
                </Route>
              ))}
              <Route>
                <NotFound />
              </Route>
            </Switch>
          </Suspense>
        </Boundary>
      </main>
      <div role="status" className="connection">
        {isDown && <Status of="INTERRUPTED" label="The connection has dropped. Reconnecting…" />}
      </div>
    </div>
  );
}
