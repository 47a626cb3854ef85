/** An API token, a pairing key and a worker's credential. Only their hashes are kept, so they are known by their shape. */
const PREFIXES = { token: 'tmy', pairingKey: 'tmp', worker: 'tmw' } as const;
type Kind = keyof typeof PREFIXES;

const WORKSPACE = '[0-9a-f-]{36}';
/** 32 random bytes in base64url. */
const RANDOM = String.raw`[\w-]{43}`;
const ANY_PREFIX = `(?:${Object.values(PREFIXES).join('|')})`;

/** Each names its workspace, so it is checked against that workspace's events alone. */
export function credentialOf(kind: Kind, workspace: string, random: string): string {
  return `${PREFIXES[kind]}_${workspace}_${random}`;
}

/** Matches a whole credential, and captures its workspace. */
export function shapeOf(kind: Kind): RegExp {
  return new RegExp(`^${credentialOf(kind, `(${WORKSPACE})`, RANDOM)}$`);
}

export const ANY_CREDENTIAL = new RegExp(`${ANY_PREFIX}_${WORKSPACE}_${RANDOM}`, 'g');

/** Also one that a message has cut short. */
export const CREDENTIAL_OR_PART = new RegExp(String.raw`(?:${PREFIXES.token}|${ANY_PREFIX}_${WORKSPACE})_[\w-]+`, 'g');
