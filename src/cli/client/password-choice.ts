import { createInterface } from 'node:readline/promises';
import type { PasswordChoice } from '../../domain/cases/library.js';
import { isRefusal, Refusal } from '../../domain/common/refusal.js';
import { tell } from '../shell/output.js';

export interface PasswordOptions {
  makeSecrets?: true;
  keepPasswords?: true;
}

/** Makes a request with the choice about passwords. The first one that is refused for a password settles it for all. */
export type WithChoice = <Saved>(save: (choice: PasswordChoice) => Promise<Saved>) => Promise<Saved>;

function withAdvice({ message, code }: Refusal): Refusal {
  return new Refusal(code, `${message.replace(/\.$/, '')}: add --make-secrets or --keep-passwords.`);
}

async function ask(refusal: Refusal): Promise<PasswordChoice> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const interrupted = new AbortController();
  const interrupt = (): void => interrupted.abort();
  process.once('SIGINT', interrupt);
  tell(refusal.message);
  const answer = await terminal
    .question('  Secret, keep or stop? (s, k, or Enter to stop) ', interrupted)
    .catch(() => '');
  process.off('SIGINT', interrupt);
  terminal.close();
  if (/^(s|secret|k|keep)$/i.test(answer.trim())) return /^s/i.test(answer.trim()) ? 'MAKE_SECRET' : 'KEEP';
  throw withAdvice(refusal);
}

function choosing(
  options: PasswordOptions,
  choose: (refusal: Refusal) => PasswordChoice | Promise<PasswordChoice>,
): WithChoice {
  let choice: PasswordChoice = options.makeSecrets ? 'MAKE_SECRET' : options.keepPasswords ? 'KEEP' : 'REFUSE';
  return (save) =>
    save(choice).catch(async (error: unknown) => {
      if (!isRefusal(error, 'LIKELY_PASSWORD')) throw error;
      return save((choice = await choose(error)));
    });
}

export function choosingToSave(options: PasswordOptions): WithChoice {
  return choosing(options, (refusal) => (process.stdin.isTTY ? ask(refusal) : Promise.reject(withAdvice(refusal))));
}

/** A script's test must run as it is written, which it might not with a secret: that is typed only at some origins. */
export function choosingToRun(options: PasswordOptions & { attended?: boolean; json?: boolean }): WithChoice {
  const mayAsk = process.stdin.isTTY && process.stderr.isTTY && options.attended !== false && !options.json;
  return choosing(options, (refusal) => {
    if (mayAsk && !process.env.CI) return ask(refusal);
    tell(
      `${refusal.message.replace(/, and was not stored\..*?$/, '.')} The record keeps it and any other as text. To store such values as secrets, add --make-secrets.`,
    );
    return 'KEEP';
  });
}
