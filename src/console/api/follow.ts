import { createClient } from 'graphql-ws';
import { checkSession } from './cache.js';
import type { Operation } from './graphql.js';
import { isProblem, Problem, problemIn, sessionProof } from './http.js';

const RETRY_MS = [250, 1_000, 2_000, 5_000];
const PING_MS = 10_000;
const PASSING = ['UNAVAILABLE', 'RATE_LIMITED', 'UNAUTHENTICATED'];

let unanswered: ReturnType<typeof setTimeout> | undefined;
const listeners = new Set<() => void>();
let isDown = false;

function setDown(down: boolean): void {
  isDown = down;
  for (const listener of listeners) listener();
}

export const connection = {
  isDown: (): boolean => isDown,
  subscribe: (listener: () => void): (() => void) => (listeners.add(listener), () => listeners.delete(listener)),
};

const client = createClient({
  url: `${location.origin.replace('http', 'ws')}/graphql`,
  connectionParams: () => ({ session: sessionProof.get() }),
  // Its own retries would send the first cursor again.
  retryAttempts: 0,
  keepAlive: PING_MS,
  on: {
    connected: () => setDown(false),
    // A connection that has died without closing answers no ping.
    ping: (received) => void (received || (unanswered = setTimeout(() => client.terminate(), PING_MS))),
    pong: () => clearTimeout(unanswered),
    closed: () => clearTimeout(unanswered),
  },
});

/**
 * Subscribes until the signal aborts, and again whenever the connection drops. `variables` is asked each time, so that
 * it can give the latest cursor. It rejects only with a refusal that trying again would not change.
 */
export async function follow<Result, Variables extends Record<string, unknown>>(
  operation: Operation<Result, Variables>,
  variables: () => NoInfer<Variables>,
  take: (result: Result) => void,
  signal: AbortSignal,
): Promise<void> {
  for (let failures = 0; !signal.aborted;) {
    const results = client.iterate<Result>({ query: String(operation), variables: variables() });
    const leave = (): void => void results.return?.();
    signal.addEventListener('abort', leave);
    try {
      for await (const reply of results) {
        const problem = problemIn(reply);
        if (problem) throw problem;
        failures = 0;
        take(reply.data!);
      }
      return;
    } catch (error) {
      const problem = Array.isArray(error) ? problemIn({ errors: error }) : error;
      if (problem instanceof Problem && !PASSING.some((code) => isProblem(problem, code))) throw problem;
      // A refusal came over a connection that is still up.
      if (!(problem instanceof Problem)) setDown(true);
      checkSession();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS[failures++] ?? RETRY_MS.at(-1)));
    } finally {
      signal.removeEventListener('abort', leave);
    }
  }
}
