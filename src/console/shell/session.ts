import { call, callForJson, Problem, sessionProof } from '../api/http.js';

const PENDING = 'testimony-sign-on';

interface PendingSignOn {
  readonly state: string;
  readonly verifier: string;
  readonly workspace: string;
  readonly returnTo: string;
}

export async function signIn(credential: object): Promise<void> {
  sessionProof.set((await callForJson<{ proof: string }>('/session', { json: credential })).proof);
}

/** The page is loaded anew, so that nothing of one person stays in memory for the next. */
export async function signOut(): Promise<void> {
  await call('/session', { method: 'DELETE' });
  sessionProof.set(null);
  location.assign('/');
}

export async function beginSignOn(workspace: string): Promise<void> {
  const { url, ...checks } = await callForJson<{ url: string }>('/session/sign-on', { method: 'POST' });
  sessionStorage.setItem(PENDING, JSON.stringify({ ...checks, workspace, returnTo: location.href }));
  location.assign(url);
}

/** Uses a one-time link, or the identity provider's answer, if the address holds one, and takes it out of the history. */
export async function arrive(): Promise<void> {
  const { pathname, hash, search } = location;
  if (pathname !== '/sign-in') return;
  const pending = JSON.parse(sessionStorage.getItem(PENDING) ?? 'null') as PendingSignOn | null;
  sessionStorage.removeItem(PENDING);
  history.replaceState(null, '', (search && pending?.returnTo) || '/');
  if (hash) return signIn({ link: hash.slice(1) });
  if (!search) return;
  if (!pending) throw new Problem('UNAUTHENTICATED', 'That sign-on did not begin in this tab. Sign in again.');
  await signIn({ ...pending, answer: search });
}
