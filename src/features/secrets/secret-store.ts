import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { isRefusal, messageOf, Refusal } from '../../domain/common/refusal.js';
import type { KnownSecret } from '../../domain/secrets/known-secret.js';
import { secretsStream } from '../../domain/secrets/secret-events.js';
import {
  checkValue,
  type Secret,
  type Secrets,
  secrets,
  type SecretSetting,
  setSecret,
} from '../../domain/secrets/secrets.js';
import { settingsStream } from '../../domain/settings/settings-events.js';
import { settings } from '../../domain/settings/settings.js';
import { type Endpoint, keyOf } from '../../domain/webhooks/endpoint.js';
import { activeAmong, webhooks, webhooksStream } from '../../domain/webhooks/webhooks.js';
import { KEY_VARIABLES } from '../../engines/catalogue.js';
import { reportFault } from '../platform/report-fault.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import { readTotp } from './one-time-codes.js';

/** A local model takes any word for its key. */
export const SHORTEST_KEY = 20;

export interface OpenSecret extends Secret {
  readonly value: string;
}

export const isTypable = ({ kind }: Secret): boolean => kind !== 'SIGN_IN';

/** The text that would give a secret away. */
export function knownValueOf({ name, kind, value }: OpenSecret): KnownSecret {
  return { name, value: kind === 'TOTP' ? readTotp(value).secret.base32 : value };
}

/** An outage passes, and so is not taken for a loss. */
function lost(error: unknown): undefined {
  if (isRefusal(error, 'UNAVAILABLE')) throw error;
}

/** A workspace's secrets: their names from the log, their values from the vault. */
@Injectable()
export class SecretStore extends UsesPlatform {
  // A reference's value never changes, so what is kept here cannot be stale.
  readonly #values = new LRUCache<string, string>({ maxSize: 2 ** 25, sizeCalculation: ({ length }) => length + 100 });

  list(workspace: string): Promise<Secrets> {
    return this.platform.streams.state(secrets, secretsStream(workspace));
  }

  /** The wanted secrets with their values. One that cannot be read could not be hidden, so that is a refusal. */
  async open(workspace: string, isWanted: (secret: Secret) => boolean): Promise<OpenSecret[]> {
    const listed = await this.list(workspace);
    try {
      return await Promise.all([...listed.values()].filter(isWanted).map((secret) => this.read(workspace, secret)));
    } catch (error) {
      const wasReplacedMeanwhile = isRefusal(error, 'NOT_SET_UP') && (await this.list(workspace)) !== listed;
      if (wasReplacedMeanwhile) return this.open(workspace, isWanted);
      throw error;
    }
  }

  /** Without those that are lost, for what must work while they are being set again. */
  async readable(workspace: string): Promise<OpenSecret[]> {
    const listed = [...(await this.list(workspace)).values()].filter(isTypable);
    return (await Promise.all(listed.map((secret) => this.read(workspace, secret).catch(lost)))).flatMap(
      (one) => one ?? [],
    );
  }

  /** The keys of the workspace's models and webhooks. No step can type them, but a pasted text may hold one. */
  async keys(workspace: string): Promise<KnownSecret[]> {
    return (await Promise.all([this.providerKeys(workspace), this.webhookKeys(workspace)])).flat();
  }

  private async webhookKeys(workspace: string): Promise<KnownSecret[]> {
    const active = activeAmong(await this.platform.streams.state(webhooks, webhooksStream(workspace)));
    const stored = await Promise.all(active.map(({ reference }) => this.valueAt(workspace, reference).catch(lost)));
    return stored
      .flatMap((text) => (text ? (JSON.parse(text) as Endpoint) : []))
      .flatMap(({ secret, retired }) => (retired ? [secret, retired.secret] : secret))
      .flatMap((secret) => [secret, keyOf(secret)].map((value) => ({ name: 'webhook-secret', value })));
  }

  private async providerKeys(workspace: string): Promise<KnownSecret[]> {
    const { connections } = await this.platform.streams.state(settings, settingsStream(workspace));
    const stored = await Promise.all(
      connections.flatMap(({ keyReference }) =>
        keyReference ? this.valueAt(workspace, keyReference).catch(lost) : [],
      ),
    );
    return [...stored, ...KEY_VARIABLES.map((name) => process.env[name])].flatMap((value = '') =>
      value.length >= SHORTEST_KEY ? { name: 'model-key', value } : [],
    );
  }

  /** The value is durable before the event that names it, and the one that it replaces is removed after. */
  async set(
    workspace: string,
    actor: string,
    secret: Omit<SecretSetting, 'reference'>,
    value: string,
  ): Promise<Secret> {
    const { streams, vault } = this.platform;
    const reference = await vault.put(workspace, value);
    let replaced: Secret | undefined;
    try {
      const all = await streams.decide(secrets, secretsStream(workspace), actor, (before) => {
        replaced = before.get(secret.name);
        return setSecret(before, { ...secret, reference });
      });
      if (replaced) await this.discard(workspace, replaced.reference);
      return all.get(secret.name)!;
    } catch (error) {
      // After an outage the event may be there all the same.
      if (isRefusal(error, 'CONFLICT')) await this.discard(workspace, reference);
      throw error;
    }
  }

  /** Stores a value under the first free one of `stem`, `stem-2` and so on. It never replaces a secret. */
  async add(workspace: string, actor: string, stem: string, value: string): Promise<void> {
    checkValue(value);
    const reference = await this.platform.vault.put(workspace, value);
    await this.platform.streams.decide(secrets, secretsStream(workspace), actor, (all) => {
      let name = stem;
      for (let count = 2; all.has(name); count++) name = `${stem}-${count}`;
      return setSecret(all, { name, kind: 'TEXT', origins: [], runId: null, reference });
    });
  }

  async delete(workspace: string, actor: string, name: string): Promise<Secret> {
    let deleted: Secret | undefined;
    await this.platform.streams.decide(secrets, secretsStream(workspace), actor, (all) => {
      deleted = all.get(name);
      if (!deleted) throw new Refusal('NOT_FOUND', `There is no secret named ${name}.`);
      return [{ type: 'SecretDeleted', data: { name } } as const];
    });
    await this.discard(workspace, deleted!.reference);
    return deleted!;
  }

  /** Nothing refers to the value any more, so failing to remove it fails nothing else. */
  private async discard(workspace: string, reference: string): Promise<void> {
    this.#values.delete(reference);
    await this.platform.vault.remove(workspace, reference).catch(reportFault);
  }

  private async valueAt(workspace: string, reference: string): Promise<string> {
    const value = this.#values.get(reference) ?? (await this.platform.vault.get(workspace, reference));
    this.#values.set(reference, value);
    return value;
  }

  private async read(workspace: string, secret: Secret): Promise<OpenSecret> {
    const { name, reference } = secret;
    try {
      return { ...secret, value: await this.valueAt(workspace, reference) };
    } catch (error) {
      if (isRefusal(error, 'UNAVAILABLE')) throw error;
      throw new Refusal('NOT_SET_UP', `The secret ${name} cannot be read. ${messageOf(error)}`);
    }
  }
}
