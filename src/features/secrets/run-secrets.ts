import { Injectable } from '@nestjs/common';
import { Refusal } from '../../domain/common/refusal.js';
import type { ActionOrder } from '../../domain/devices/device.js';
import { SYSTEM_ACTOR } from '../../domain/log/event.js';
import type { RunData } from '../../domain/runs/run-events.js';
import type { RunSetup } from '../../domain/runs/run-setup.js';
import type { KnownSecret } from '../../domain/secrets/known-secret.js';
import { secretsNamedBy, type Wording } from '../../domain/runs/named-secrets.js';
import { originsFor, type Secret, secretName, secretToType } from '../../domain/secrets/secrets.js';
import { OneTimeCodes } from './one-time-codes.js';
import { knownValueOf, type OpenSecret, SecretStore } from './secret-store.js';

export interface RunPlace {
  readonly workspace: string;
  readonly runId: string;
  readonly setup: RunSetup;
}

/** Says which secrets a run's device is given, and when. */
@Injectable()
export class RunSecrets {
  constructor(
    private readonly store: SecretStore,
    private readonly codes: OneTimeCodes,
  ) {}

  /** Refuses a run that names a secret which it could not type. */
  async admit(workspace: string, wording: Wording): Promise<void> {
    const names = secretsNamedBy(wording);
    if (names.length === 0) return;
    const all = await this.store.list(workspace);
    for (const name of names) secretToType(all, name);
  }

  /**
   * What the device must hide: the secrets that the run names, and any that an earlier run could have left in this
   * application. One that is bound to other origins is not sent to it.
   */
  async toHide({ workspace, setup }: RunPlace): Promise<KnownSecret[]> {
    const named = secretsNamedBy(setup);
    const isNear = ({ origins, programs }: Secret): boolean =>
      setup.device === 'desktop'
        ? programs !== undefined
        : (origins.length === 0 && !programs) || origins.some((origin) => setup.allowedOrigins.includes(origin));
    const secrets = await this.store.open(
      workspace,
      (secret) => secret.kind !== 'SIGN_IN' && (named.includes(secret.name) || isNear(secret)),
    );
    return secrets.map(knownValueOf);
  }

  /** What one action needs, as it stands in the vault now. */
  async grant(
    run: RunPlace,
    { action, secrets: names }: RunData<'ActionRequested'>,
    signal: AbortSignal,
  ): Promise<Pick<ActionOrder, 'secrets' | 'signIn'>> {
    const { allowedOrigins, baseUrl } = run.setup;
    if (action.kind === 'saveSignIn' || action.kind === 'useSignIn') {
      const name = secretName(action.name);
      if (baseUrl === null) throw new Refusal('INVALID_INPUT', 'A sign-in belongs to an application. Give a base URL.');
      const state = action.kind === 'useSignIn' ? await this.savedSignIn(run.workspace, name, baseUrl) : null;
      return { signIn: { name, origins: allowedOrigins, url: baseUrl, state } };
    }
    if (names.length === 0) return {};
    const opened = await this.opened(run.workspace, names);
    const granted = names.map(async (name) => {
      const secret = secretToType(opened, name);
      const { kind, reference, value } = secret;
      const typed = kind === 'TOTP' ? await this.codes.next(reference, value, signal) : value;
      return { name, value: typed, origins: originsFor(secret, allowedOrigins), programs: secret.programs };
    });
    return { secrets: await Promise.all(granted) };
  }

  async keepSignIn({ workspace, runId, setup }: RunPlace, name: string, state: string): Promise<void> {
    await this.store.set(
      workspace,
      SYSTEM_ACTOR,
      { name, kind: 'SIGN_IN', origins: setup.allowedOrigins, runId },
      state,
    );
  }

  private async opened(workspace: string, names: readonly string[]): Promise<Map<string, OpenSecret>> {
    const secrets = await this.store.open(workspace, ({ name }) => names.includes(name));
    return new Map(secrets.map((secret) => [secret.name, secret]));
  }

  private async savedSignIn(workspace: string, name: string, baseUrl: string): Promise<string> {
    const saved = (await this.opened(workspace, [name])).get(name);
    const advice = `Run a test that signs in and has the step: Save the sign-in as "${name}"`;
    if (saved?.kind !== 'SIGN_IN') throw new Refusal('NOT_FOUND', `No sign-in is saved as ${name}. ${advice}`);
    if (saved.origins[0] === new URL(baseUrl).origin) return saved.value;
    throw new Refusal(
      'FORBIDDEN',
      `The sign-in ${name} was saved for ${saved.origins[0]}, not for this run. ${advice}`,
    );
  }
}
