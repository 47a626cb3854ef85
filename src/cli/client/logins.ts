import { randomUUID } from 'node:crypto';
import { readFile, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { Refusal } from '../../domain/common/refusal.js';
import { makePrivateFolder, unlessMissing, writeSynced } from '../../record/files/durable-files.js';
import { RemoteApi } from './remote-api.js';
import { baseOf } from './server-address.js';

const RENEW_BEFORE_MS = 30_000;

const Login = z.object({
  issuer: z.string(),
  clientId: z.string(),
  scope: z.string(),
  workspace: z.string().optional(),
  accessToken: z.string(),
  refreshToken: z.string().optional(),
  expiresAt: z.number(),
});
export type Login = z.infer<typeof Login>;

/** A file for each server, so that its tokens are never sent to another. */
function fileOf(base: string): string {
  const folder = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  return join(folder, 'testimony', 'logins', `${encodeURIComponent(base)}.json`);
}

export async function readLogin(base: string): Promise<Login | undefined> {
  const text = await unlessMissing(readFile(fileOf(base), 'utf8'));
  try {
    return Login.parse(JSON.parse(text ?? ''));
  } catch {
    // Signing on again mends a damaged file too.
    return undefined;
  }
}

export async function saveLogin(base: string, login: Login): Promise<void> {
  const file = fileOf(base);
  const draft = `${file}.${randomUUID()}`;
  await makePrivateFolder(dirname(file));
  await writeSynced(draft, JSON.stringify(login));
  await rename(draft, file);
}

export function forgetLogin(base: string): Promise<void> {
  return rm(fileOf(base), { force: true });
}

function noToken(base: string): Refusal {
  return new Refusal(
    'UNAUTHENTICATED',
    `Set TESTIMONY_TOKEN to a token of that server ("testimony token create" makes one), or run "testimony login --server ${base}".`,
  );
}

/** The saved access token, renewed first if it is about to expire. */
export async function signedOnToken(base: string): Promise<string> {
  const login = await readLogin(base);
  if (!login) throw noToken(base);
  if (!login.refreshToken || login.expiresAt - Date.now() > RENEW_BEFORE_MS) return login.accessToken;
  const { renew } = await import('../../features/access/provider-client.js');
  const renewed = { ...login, ...(await renew(login, login.refreshToken, `Run "testimony login --server ${base}".`)) };
  await saveLogin(base, renewed);
  return renewed.accessToken;
}

export async function connectTo(server: string, workspace: string | undefined): Promise<RemoteApi> {
  const base = baseOf(server);
  const given = process.env.TESTIMONY_TOKEN?.trim();
  if (given && /^[\w.-]+$/.test(given)) return new RemoteApi(base, () => Promise.resolve(given), workspace);
  const login = given ? undefined : await readLogin(base);
  if (!login) throw noToken(base);
  // A refresh token may be good only once, so requests that go out together share one renewal.
  let pending: Promise<string> | undefined;
  const token = (): Promise<string> => (pending ??= signedOnToken(base).finally(() => (pending = undefined)));
  return new RemoteApi(base, token, workspace ?? login.workspace);
}
