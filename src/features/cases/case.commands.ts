import { Command, CommandBus, CommandHandler } from '@nestjs/cqrs';
import pLimit from 'p-limit';
import type { SavedCase } from '../../../projections/cases.js';
import type { Principal } from '../../domain/access/principal.js';
import { type CaseDraft, draftsOf, identityOf, isUnchangedSource } from '../../domain/cases/library.js';
import { Refusal } from '../../domain/common/refusal.js';
import { counted } from '../../record/files/counted.js';
import { CallerCommand } from '../platform/caller-command.js';
import { idNamed } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { Scrubber } from '../secrets/scrubber.js';
import { CaseKeeper } from './case-keeper.js';
import type { CaseImportInput } from './case.inputs.js';

const SAVES_AT_ONCE = 32;

/** Gives a version with just this content, as a run needs. */
export class SaveCase extends CallerCommand<CaseDraft, SavedCase> {}

@CommandHandler(SaveCase)
class SaveCaseHandler {
  constructor(private readonly keeper: CaseKeeper) {}

  async execute({ caller, input: given }: SaveCase): Promise<SavedCase> {
    const [draft] = (await this.keeper.admit(caller, [given])) as [CaseDraft];
    const [next] = await this.keeper.versionsOf(caller.workspace, [draft]);
    return this.keeper.save(caller, idNamed(caller.workspace, identityOf(draft)), () => next!);
  }
}

/** Makes secrets of the passwords in all of a request's cases, or refuses them, before any of its texts is stored. */
export class SettlePasswords extends CallerCommand<readonly CaseDraft[], number> {}

@CommandHandler(SettlePasswords)
class SettlePasswordsHandler {
  constructor(private readonly keeper: CaseKeeper) {}

  async execute({ caller, input }: SettlePasswords): Promise<number> {
    // An unknown parse is refused before any secret is made.
    await this.keeper.sourcesOf(caller.workspace, input);
    return this.keeper.settlePasswords(caller, input);
  }
}

/** Adds a source's cases to the library. One that its source has not changed keeps the edits made to it since. */
export class AddCases extends CallerCommand<readonly CaseDraft[], SavedCase[]> {}

@CommandHandler(AddCases)
class AddCasesHandler {
  constructor(private readonly keeper: CaseKeeper) {}

  async execute({ caller, input: given }: AddCases): Promise<SavedCase[]> {
    const drafts = await this.keeper.admit(caller, given);
    const versions = await this.keeper.versionsOf(caller.workspace, drafts);
    const add = (draft: CaseDraft, at: number): Promise<SavedCase> => {
      const next = versions[at]!;
      return this.keeper.save(caller, idNamed(caller.workspace, identityOf(draft)), (history) =>
        isUnchangedSource(history, next.contentHash) ? null : next,
      );
    };
    return pLimit(SAVES_AT_ONCE).map(drafts, add);
  }
}

interface Imported {
  readonly cases: SavedCase[];
  readonly warnings: { place: string; message: string }[];
}

export class ImportCases extends CallerCommand<CaseImportInput, Imported> {}

@CommandHandler(ImportCases)
class ImportCasesHandler {
  constructor(
    private readonly platform: Platform,
    private readonly commands: CommandBus,
    private readonly scrubber: Scrubber,
  ) {}

  async execute({ caller, input: { path, text, passwords } }: ImportCases): Promise<Imported> {
    const { readSource } = await import('../../sources/read-source.js');
    const scrub = await this.scrubber.forQuotations(caller.workspace);
    const { cases, warnings } = await readSource(
      { name: path, bytes: Buffer.from(text) },
      this.platform.config.limits,
    ).catch((error: Error) =>
      Promise.reject(error instanceof Refusal ? new Refusal(error.code, scrub(error.message)) : error),
    );
    const drafts = draftsOf(cases, path).map((draft) => ({ ...draft, passwords }));
    return { cases: await this.commands.execute(new AddCases(caller, drafts)), warnings: scrub(warnings) };
  }
}

export class UploadFile extends Command<string> {
  constructor(
    readonly caller: Principal,
    readonly content: AsyncIterable<Uint8Array>,
  ) {
    super();
  }
}

export function fileTooLarge(limit: number): Refusal {
  return new Refusal('TOO_LARGE', `The file is larger than the limit of ${limit} bytes.`);
}

@CommandHandler(UploadFile)
class UploadFileHandler {
  constructor(
    private readonly platform: Platform,
    private readonly scrubber: Scrubber,
  ) {}

  async execute({ caller, content }: UploadFile): Promise<string> {
    const limit = this.platform.config.limits.documentBytes;
    const bounded = counted(content, (bytes) => {
      if (bytes > limit) throw fileTooLarge(limit);
    });
    return this.platform.blobs.put(caller.workspace, await this.scrubber.checkedFile(caller.workspace, bounded));
  }
}

export const CASE_COMMAND_HANDLERS = [
  SaveCaseHandler,
  SettlePasswordsHandler,
  AddCasesHandler,
  ImportCasesHandler,
  UploadFileHandler,
];
