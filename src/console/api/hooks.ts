import { keepPreviousData, useInfiniteQuery, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { createContext, use } from 'react';
import type { MoreFragment, Permission, ViewerQuery } from './generated.js';
import { ask, type Operation } from './graphql.js';

interface Options<Result> {
  readonly enabled?: boolean;
  /** Read again whenever a run changes. */
  readonly live?: boolean;
  /** The answer can never change. */
  readonly fixed?: boolean;
  /** Never shows an answer from an earlier visit, as a form that starts from it must not. */
  readonly fresh?: boolean;
  /** Shows the last answer while the next one loads. */
  readonly keep?: boolean;
  readonly everyMs?: number;
  /** Ends the reading at intervals. */
  readonly until?: (result: Result) => boolean;
  /** Read again when this differs. */
  readonly version?: string;
}

export function useApi<Result, Variables>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  { enabled, live, fixed, fresh, keep, everyMs, until, version }: Options<NoInfer<Result>> = {},
): UseQueryResult<Result> {
  return useQuery<Result>({
    queryKey: [String(operation), variables, version],
    queryFn: ({ signal }) => ask(operation, variables, signal),
    enabled,
    meta: { live },
    staleTime: fixed ? 'static' : 0,
    ...(fresh && { gcTime: 0 }),
    placeholderData: keep ? keepPreviousData : undefined,
    refetchInterval: ({ state }) => (state.data && until?.(state.data) ? false : everyMs),
  });
}

/** As much of a query as it takes to show that it is loading, or why it failed. */
export interface Loading<Data> {
  readonly data: Data | undefined;
  readonly error: Error | null;
  readonly refetch: () => unknown;
}

export interface Pages<Row> extends Loading<Row[]> {
  readonly total: number | undefined;
  readonly isFetching: boolean;
  /** Null on the last page. */
  readonly loadMore: (() => void) | null;
}

interface Connection<Row> {
  readonly nodes: Row[];
  readonly totalCount?: number;
  readonly pageInfo: MoreFragment;
}

export function usePages<Result, Variables extends { after?: string | null }, Row>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  listIn: (result: Result) => Connection<Row>,
  { live, everyMs, version }: Options<never> = {},
): Pages<Row> {
  const { data, error, refetch, hasNextPage, fetchNextPage, isFetchingNextPage } = useInfiniteQuery({
    queryKey: [String(operation), variables, version, 'pages'],
    queryFn: async ({ pageParam, signal }) => listIn(await ask(operation, { ...variables, after: pageParam }, signal)),
    initialPageParam: null as string | null,
    getNextPageParam: ({ pageInfo }) => (pageInfo.hasNextPage ? pageInfo.endCursor : null),
    meta: { live },
    placeholderData: keepPreviousData,
    refetchInterval: everyMs,
  });
  return {
    data: data?.pages.flatMap(({ nodes }) => nodes),
    total: data?.pages[0]?.totalCount,
    error,
    refetch,
    isFetching: isFetchingNextPage,
    loadMore: hasNextPage ? () => void fetchNextPage() : null,
  };
}

export type Viewer = ViewerQuery['viewer'];
export const ViewerContext = createContext<Viewer | null>(null);

export function useViewer(): Viewer {
  return use(ViewerContext)!;
}

/** Only decides what is offered. The server decides what is allowed. */
export function useMay(permission: Permission): boolean {
  return useViewer().permissions.includes(permission);
}
