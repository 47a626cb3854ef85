import { Button, EmptyState, Skeleton, Stack } from '@mantine/core';
import { CircleAlert, CircleCheck, Info, type LucideIcon, SearchX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Loading } from '../api/hooks.js';
import { isProblem } from '../api/http.js';

export type Tone = 'good' | 'bad' | 'warn' | 'info' | 'plum' | 'accent' | 'neutral';

const ICONS: Partial<Record<Tone, LucideIcon>> = { good: CircleCheck, bad: CircleAlert, warn: TriangleAlert };

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  const Icon = ICONS[tone] ?? Info;
  return (
    <div className="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon size={16} />
      <div>{children}</div>
    </div>
  );
}

interface EmptyProps {
  readonly icon: LucideIcon;
  readonly title: string;
  /** What to do next. */
  readonly children: ReactNode;
  readonly action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps): ReactNode {
  return (
    <EmptyState
      icon={<Icon strokeWidth={1.5} />}
      data-tone={Icon === CircleAlert ? 'bad' : 'accent'}
      styles={{ indicator: { scale: 0.8, color: 'var(--tone)', background: 'var(--tint)' } }}
      title={title}
      description={children}
      variant="light"
      size="sm"
      py={40}
      px="md"
      maw={480}
      mx="auto"
    >
      {action && <EmptyState.Actions mt={8}>{action}</EmptyState.Actions>}
    </EmptyState>
  );
}

export function Failed({ error, retry }: { error: Error; retry: () => unknown }): ReactNode {
  if (isProblem(error, 'NOT_FOUND')) {
    return (
      <Empty
        icon={SearchX}
        title="Not found"
        action={
          <Button component={Link} href="/" variant="default">
            Go to Home
          </Button>
        }
      >
        {error.message} Check the link, and that you are signed in to its workspace.
      </Empty>
    );
  }
  // Trying the same address again would only be refused again.
  const again =
    (isProblem(error, 'INVALID_INPUT') || isProblem(error, 'BAD_USER_INPUT')) && location.search ? (
      <Button component={Link} href={location.pathname} variant="default">
        Clear the filters
      </Button>
    ) : (
      <Button variant="default" onClick={() => void retry()}>
        Try again
      </Button>
    );
  return (
    <div role="alert">
      <Empty icon={CircleAlert} title="This could not be loaded" action={again}>
        {error.message}
      </Empty>
    </div>
  );
}

export function Waiting(): ReactNode {
  return (
    <Stack p="md" gap="sm" role="status" aria-label="Loading" aria-busy>
      {['45%', '100%', '100%', '70%'].map((width, row) => (
        <Skeleton key={row} height={18} width={width} />
      ))}
    </Stack>
  );
}

/** What was loaded before stays in view when reading it again fails, under a warning. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: Loading<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  const { data, error, refetch } = query;
  if (data === undefined) return error ? <Failed error={error} retry={refetch} /> : <Waiting />;
  return (
    <>
      {error && <Notice tone="warn">This may be out of date. {error.message}</Notice>}
      {children(data)}
    </>
  );
}
