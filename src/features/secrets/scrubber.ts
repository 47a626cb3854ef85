import { buffer as gather } from 'node:stream/consumers';
import { Injectable } from '@nestjs/common';
import { Refusal } from '../../domain/common/refusal.js';
import { isDistinctive, type KnownSecret } from '../../domain/secrets/known-secret.js';
import { type Scrub, scrubWith, scrubWording } from '../../record/secrets/scrub.js';
import { SecretFinder } from '../../record/secrets/secret-finder.js';
import { secretInFile } from '../../record/secrets/secret-in-file.js';
import { Platform } from '../platform/platform.js';
import { isTypable, knownValueOf, SecretStore, SHORTEST_KEY } from './secret-store.js';

/** Takes secrets' values out of what people and models write, before it is stored. */
@Injectable()
export class Scrubber {
  constructor(
    private readonly platform: Platform,
    private readonly store: SecretStore,
  ) {}

  /** Gives a function that copies a plain value, with a placeholder wherever its texts held a secret's value. */
  async forWorkspace(workspace: string): Promise<Scrub> {
    return scrubWith(await this.wholeValues(workspace));
  }

  /** The same, for texts that a run will act on. */
  async forWording(workspace: string): Promise<Scrub> {
    return scrubWith(await this.wholeValues(workspace), scrubWording);
  }

  /** The same, for messages that quote a text and may cut it short. */
  async forQuotations(workspace: string): Promise<Scrub> {
    return scrubWith(new SecretFinder(await this.values(workspace), 'output'));
  }

  /** The same, for a service's reply to the secrets that it was sent. A part of any other would be there by chance. */
  async forEchoes(workspace: string, names: readonly string[]): Promise<Scrub> {
    const sent = (await this.values(workspace)).filter(
      ({ name, value }) => names.includes(name) && isDistinctive(value),
    );
    return scrubWith(new SecretFinder(sent, 'output'));
  }

  /** For texts in which a placeholder could not stand, such as an address. */
  async refuseIn(workspace: string, what: string, texts: readonly string[]): Promise<void> {
    const [sighting] = (await this.wholeValues(workspace)).find(texts.join('\0'));
    if (sighting) throw holdsSecret(what, sighting.name);
  }

  /**
   * For names and the like, beside values that are `arriving` to be stored. A short value or a plain word is let
   * through: with the password `admin`, the member Admin must still be able to get a token.
   */
  async refuseInNames(
    workspace: string,
    names: readonly { field: string; value: unknown }[],
    arriving: readonly string[],
  ): Promise<void> {
    const [stored, keys] = await Promise.all([this.store.readable(workspace), this.store.keys(workspace)]);
    const own = arriving.flatMap((value) =>
      value.length >= SHORTEST_KEY ? { name: 'that is being stored', value } : [],
    );
    const known = [...stored.map(knownValueOf), ...keys, ...own];
    const finder = new SecretFinder(known.filter(({ value }) => isDistinctive(value)));
    for (const { field, value } of names) {
      const [sighting] = finder.find(JSON.stringify(value));
      if (sighting) throw holdsSecret(field, sighting.name);
    }
  }

  /** A file's content, once it is known to hold no secret's value. */
  async checkedFile(
    workspace: string,
    content: AsyncIterable<Uint8Array>,
  ): Promise<Uint8Array | AsyncIterable<Uint8Array>> {
    const secrets = await this.valuesAndKeys(workspace);
    if (secrets.length === 0) return content;
    const file = await gather(content);
    const name = await secretInFile(file, secrets, this.platform.config.limits.unpackedBytes);
    if (name !== null) throw holdsSecret('The file', name);
    return file;
  }

  /** The name of a secret whose value is in the file. */
  async secretIn(workspace: string, file: Buffer): Promise<string | null> {
    const secrets = await this.valuesAndKeys(workspace);
    return secrets.length === 0 ? null : secretInFile(file, secrets, this.platform.config.limits.unpackedBytes);
  }

  private async wholeValues(workspace: string): Promise<SecretFinder> {
    return new SecretFinder(await this.valuesAndKeys(workspace));
  }

  /** Keys are found only whole: one from the environment is every workspace's, and parts could be guessed one by one. */
  private async valuesAndKeys(workspace: string): Promise<KnownSecret[]> {
    return (await Promise.all([this.values(workspace), this.store.keys(workspace)])).flat();
  }

  private async values(workspace: string): Promise<KnownSecret[]> {
    return (await this.store.open(workspace, isTypable)).map(knownValueOf);
  }
}

function holdsSecret(what: string, name: string): Refusal {
  return new Refusal(
    'INVALID_INPUT',
    `${what} holds the value of the secret ${name}, and would be recorded. Take it out.`,
  );
}
