import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { type SavedCase, savedCaseOf } from '../../../projections/cases.js';
import { authorize, type Principal } from '../../domain/access/principal.js';
import { caseStream, type CaseSource, type CaseVersion } from '../../domain/cases/case-events.js';
import {
  type CaseDraft,
  type CaseHistory,
  caseHistory,
  identityOf,
  requireStepLimit,
  saveVersion,
  versionedPartOf,
} from '../../domain/cases/library.js';
import { Refusal } from '../../domain/common/refusal.js';
import { parseStream } from '../../domain/parses/parse-events.js';
import { parseState } from '../../domain/parses/parse.js';
import { isDistinctive } from '../../domain/secrets/known-secret.js';
import { passwordsInCase } from '../../sources/cases/passwords.js';
import { checkedId, contentHash, idNamed, notFound } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { Scrubber } from '../secrets/scrubber.js';
import { SecretStore } from '../secrets/secret-store.js';

export type NextVersion = Omit<CaseVersion, 'version'>;

/** The one way into the library. */
@Injectable()
export class CaseKeeper {
  /** Cases that are saved at once and share a password must not each make a secret of it. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly platform: Platform,
    private readonly scrubber: Scrubber,
    private readonly secrets: SecretStore,
  ) {}

  /** Gives the drafts as they may be stored, or refuses them all. `known` are passwords that an earlier version kept. */
  async admit(caller: Principal, given: readonly CaseDraft[], known: readonly string[] = []): Promise<CaseDraft[]> {
    const { workspace } = caller;
    for (const { content, files } of given) {
      requireStepLimit(content, this.platform.config.limits);
      for (const { name, blob } of files) {
        if (!(await this.platform.blobs.has(workspace, blob)))
          throw new Refusal('NOT_FOUND', `Upload "${name}" to /files before the case.`);
      }
    }
    await this.settlePasswords(caller, given, known);
    return (await this.scrubber.forWording(workspace))([...given]);
  }

  /** Makes secrets of the drafts' likely passwords, or refuses them, as each draft says. Gives how many it made. */
  async settlePasswords(
    caller: Principal,
    given: readonly CaseDraft[],
    known: readonly string[] = [],
  ): Promise<number> {
    const { workspace } = caller;
    const suspects = given.filter(
      ({ content, passwords = 'KEEP' }) => passwords !== 'KEEP' && passwordsInCase(content).length > 0,
    );
    if (suspects.length === 0) return 0;
    const values = new Set<string>();
    for (const draft of (await this.scrubber.forWording(workspace))(suspects)) {
      const { content, passwords } = draft;
      for (const { value, place } of passwordsInCase(content)) {
        if (passwords === 'MAKE_SECRET') values.add(value);
        else if (!known.includes(value) && !(await this.isStored(workspace, draft, value)))
          throw likelyPassword(content.title.replaceAll(value, '•••'), place);
      }
    }
    if (values.size === 0) return 0;
    authorize(caller, 'edit cases');
    if (![...values].every(isDistinctive) && !caller.roles.includes('ADMIN')) throw tooPlain();
    for (const value of values) await this.inTurn(() => this.makeSecret(caller, value));
    return values.size;
  }

  /** By the ids of the parses that the drafts name. An unknown one is refused. */
  async sourcesOf(workspace: string, drafts: readonly CaseDraft[]): Promise<Map<string | undefined, CaseSource>> {
    const sources = new Map<string | undefined, CaseSource>();
    for (const id of new Set(drafts.flatMap(({ parseId }) => parseId ?? [])))
      sources.set(id, await this.sourceOf(workspace, id));
    return sources;
  }

  async versionsOf(workspace: string, drafts: readonly CaseDraft[]): Promise<NextVersion[]> {
    const sources = await this.sourcesOf(workspace, drafts);
    return drafts.map(({ path, content, files, parseId }) => ({
      ...{ contentHash: contentHash(versionedPartOf({ content, files })), path, content, files: [...files] },
      ...(parseId && { source: sources.get(parseId) }),
    }));
  }

  /** `next` gives null when there is nothing to save. */
  async save(
    { workspace, memberId }: Principal,
    id: string,
    next: (history: CaseHistory) => NextVersion | null | Promise<NextVersion>,
  ): Promise<SavedCase> {
    const { versions } = await this.platform.streams.decide(
      caseHistory,
      caseStream(workspace, id),
      memberId,
      async (history) => {
        const version = await next(history);
        const blobs = [...new Set(version?.files.map(({ blob }) => blob))];
        return version ? saveVersion(history, version).map((event) => ({ ...event, blobs })) : [];
      },
    );
    return savedCaseOf(versions.at(-1)!);
  }

  /** Someone has chosen to keep it in this case before, and the record has it for good. */
  private async isStored(workspace: string, draft: CaseDraft, password: string): Promise<boolean> {
    const stream = caseStream(workspace, idNamed(workspace, identityOf(draft)));
    const { versions } = await this.platform.streams.state(caseHistory, stream);
    return versions.some(({ data }) => passwordsInCase(data.content).some(({ value }) => value === password));
  }

  private async makeSecret({ workspace, memberId }: Principal, value: string): Promise<void> {
    const isKnown = (await this.scrubber.secretIn(workspace, Buffer.from(value))) !== null;
    if (!isKnown) await this.secrets.add(workspace, memberId, 'password', value);
  }

  private async sourceOf(workspace: string, parseId: string): Promise<CaseSource> {
    const parse = await this.platform.streams.state(parseState, parseStream(workspace, checkedId('parse', parseId)));
    if (!parse?.finished) throw notFound('finished parse', parseId);
    const { id, kind, name, finished } = parse;
    return { parseId: id, kind, name, sha256: finished.source?.sha256 ?? null, models: finished.models };
  }
}

function likelyPassword(title: string, place: string): Refusal {
  return new Refusal(
    'LIKELY_PASSWORD',
    `${JSON.stringify(title)} seems to hold a password (${place}), and was not stored. Make it a secret, or keep it as text.`,
  );
}

function tooPlain(): Refusal {
  return new Refusal(
    'FORBIDDEN',
    'That password is short or a plain word, and as a secret it would be hidden wherever it turns up. Only an admin may make it one.',
  );
}
