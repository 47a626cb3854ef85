const PROOF = 'testimony-session';

/** The server's refusal, or that it could not be reached. The message is for people. */
export class Problem extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export interface Reply<Data> {
  readonly data?: Data;
  readonly errors?: readonly { message: string; extensions?: { code?: unknown } }[];
}

export function problemIn({ errors }: Reply<unknown>): Problem | null {
  const code = errors?.[0]?.extensions?.code;
  return errors?.[0] ? new Problem(typeof code === 'string' ? code : 'UNKNOWN', errors[0].message) : null;
}

export function isProblem(error: unknown, code: string): error is Problem {
  return error instanceof Problem && error.code === code;
}

/** The half of the session that goes with its cookie. Without it, the cookie opens nothing. */
export const sessionProof = {
  get: (): string | null => localStorage.getItem(PROOF),
  set: (proof: string | null): void => (proof ? localStorage.setItem(PROOF, proof) : localStorage.removeItem(PROOF)),
  onChangeElsewhere: (changed: () => void): void =>
    addEventListener('storage', ({ key }) => key === PROOF && changed()),
};

interface Call {
  readonly method?: string;
  readonly json?: unknown;
  readonly body?: Blob;
  readonly signal?: AbortSignal;
}

export function send(
  path: string,
  { json, body, signal, method = json || body ? 'POST' : 'GET' }: Call = {},
): Promise<Response> {
  const headers = {
    'Testimony-Session': sessionProof.get() ?? '',
    'Content-Type': body ? 'application/octet-stream' : 'application/json',
  };
  return fetch(path, { method, headers, signal, body: body ?? JSON.stringify(json) }).catch(() => {
    throw new Problem('UNAVAILABLE', 'The server cannot be reached. Check that it is running, then try again.');
  });
}

/** Throws the reason for any answer but a good one. */
export async function call(path: string, options?: Call): Promise<Response> {
  const response = await send(path, options);
  if (response.ok) return response;
  const reply = (await response.json().catch(() => ({}))) as Reply<never>;
  throw problemIn(reply) ?? new Problem('UNAVAILABLE', `The server answered ${response.status}. Try again shortly.`);
}

export async function callForJson<Result>(path: string, options?: Call): Promise<Result> {
  return (await (await call(path, options)).json()) as Result;
}
