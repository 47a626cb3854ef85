import { CREDENTIAL_OR_PART } from '../../domain/secrets/own-credentials.js';

const HIDDEN = '[hidden]';
const SHORTEST_VALUE = 8;

const SHAPES = [
  CREDENTIAL_OR_PART,
  /\beyJ[\w-]+\.[\w-]+\.[\w-]*/g,
  /(?<=\bbearer )[\w.~+/-]{16,}=*/gi,
  /(?<=[?&](?:signature|sig|code|password|\w*token)=)[^&\s"']+/gi,
  /(?<=:\/\/[^/\s:@]{0,200}:)[^/\s]+(?=@)/g,
];

/** An error's text can quote anything. This hides tokens, links' signatures, passwords and the environment's keys. */
export function withoutCredentials(text: string, environment: NodeJS.ProcessEnv = process.env): string {
  const values = Object.entries(environment)
    .filter(
      ([name, value]) => /(KEY|TOKEN|SECRET|PASSWORD|CONNECTION_STRING)$/.test(name) && value!.length >= SHORTEST_VALUE,
    )
    .map(([, value]) => value!);
  return [...values, ...SHAPES].reduce<string>((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
}
