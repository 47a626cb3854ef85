import { Refusal } from '../common/refusal.js';
import type { Aggregate } from '../log/aggregate.js';
import { RESPELLED, SHORTEST_SECRET } from './known-secret.js';
import type { SecretEvent } from './secret-events.js';

export type SecretSetting = Extract<SecretEvent, { type: 'SecretSet' }>['data'];

export interface Secret extends SecretSetting {
  readonly setAt: string;
  readonly setBy: string;
}

export type Secrets = ReadonlyMap<string, Secret>;

/** A workspace's secrets by name. */
export const secrets: Aggregate<Secrets, SecretEvent> = {
  initial: new Map(),
  longLived: true,
  evolve(all, event) {
    const next = new Map(all);
    if (event.type === 'SecretDeleted') next.delete(event.data.name);
    else next.set(event.data.name, { ...event.data, setAt: event.time, setBy: event.actor });
    return next;
  },
};

const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.@-]{0,99}$/u;
const LONGEST_SECRET = 16_384;

/** No refusal here repeats what it was given, since a value may have been put where the name belongs. */
export function secretName(given: string): string {
  if (NAME.test(given.trim())) return given.trim().toLowerCase();
  throw new Refusal('INVALID_INPUT', "A secret's name has up to 100 letters, digits and _ . @ -, and no spaces.");
}

/** `C:\Windows\Notepad.exe` and `notepad` are one program. */
export function programName(given: string): string {
  return given
    .trim()
    .replace(/^.*[\\/]/, '')
    .replace(/\.(exe|app)$/i, '')
    .toLowerCase();
}

export function checkValue(value: string): void {
  if (value.trim().length < SHORTEST_SECRET) {
    throw new Refusal(
      'INVALID_INPUT',
      `A value of fewer than ${SHORTEST_SECRET} characters cannot be kept hidden. Use a longer one, or a parameter.`,
    );
  }
  if (value.length > LONGEST_SECRET)
    throw new Refusal('TOO_LARGE', `A value has at most ${LONGEST_SECRET} characters.`);
  if (/[^\P{Cc}\t\r\n]|\p{Cs}/u.test(value)) {
    throw new Refusal('INVALID_INPUT', 'The value has characters that cannot be typed. Give it as UTF-8 text.');
  }
}

export function setSecret(all: Secrets, setting: SecretSetting): SecretEvent[] {
  const existing = all.get(setting.name);
  // Otherwise any test could replace a password that an admin set.
  if (existing && existing.kind !== 'SIGN_IN' && setting.kind === 'SIGN_IN') {
    throw new Refusal('CONFLICT', `There is a secret named ${setting.name}. Save the sign-in under another name.`);
  }
  return [{ type: 'SecretSet', data: setting }];
}

/** The secret that a placeholder names. */
export function secretToType<Found extends Secret>(all: ReadonlyMap<string, Found>, name: string): Found {
  const secret = all.get(name);
  if (secret && secret.kind !== 'SIGN_IN') return secret;
  if (secret) {
    throw new Refusal(
      'INVALID_INPUT',
      `${name} is a saved sign-in, and cannot be typed. Write: Use the sign-in "${name}"`,
    );
  }
  if (name.endsWith(RESPELLED)) {
    throw new Refusal(
      'INVALID_INPUT',
      `The test holds the value of the secret ${name.replace(RESPELLED, '')}, encoded or respelled. Take it out, or keep that spelling as a secret of its own.`,
    );
  }
  throw new Refusal('NOT_FOUND', `There is no secret named ${name}. Store it with: testimony secret set ${name}`);
}

/** Where a secret may be used in a run whose application lives at `runOrigins`. */
export function originsFor({ origins, programs }: Secret, runOrigins: readonly string[]): readonly string[] {
  return origins.length > 0 || programs?.length ? origins : runOrigins;
}
