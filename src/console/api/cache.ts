import { QueryCache, QueryClient } from '@tanstack/react-query';
import { isProblem } from './http.js';

export const VIEWER_KEY = ['viewer'];

/** Asks again who is signed in, which shows the sign-in page if nobody is. */
export function checkSession(): void {
  void cache.invalidateQueries({ queryKey: VIEWER_KEY }, { cancelRefetch: false });
}

export const cache = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, { queryKey }) => queryKey !== VIEWER_KEY && isProblem(error, 'UNAUTHENTICATED') && checkSession(),
  }),
  // The server may be on this machine, so the browser's idea of being offline says nothing.
  defaultOptions: {
    queries: { networkMode: 'always', retry: (failures, error) => failures < 2 && isProblem(error, 'UNAVAILABLE') },
    mutations: { networkMode: 'always' },
  },
});

/** For after a change. What cannot change, such as a frame, is marked `static` and left alone. */
export function refreshAll(): Promise<void> {
  return cache.invalidateQueries();
}

/** Those that depend on runs. One that is already being read is not cut off, or a busy server would never answer. */
export function refreshLive(): void {
  void cache.invalidateQueries({ predicate: ({ meta }) => meta?.live === true }, { cancelRefetch: false });
}
