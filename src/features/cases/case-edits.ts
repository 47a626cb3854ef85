import { Command, CommandHandler } from '@nestjs/cqrs';
import { type SavedCase, savedCaseOf } from '../../../projections/cases.js';
import type { Principal } from '../../domain/access/principal.js';
import { caseStream, type CaseVersion } from '../../domain/cases/case-events.js';
import { type CaseDraft, caseHistory, setArchived } from '../../domain/cases/library.js';
import { Refusal } from '../../domain/common/refusal.js';
import { passwordsInCase } from '../../sources/cases/passwords.js';
import { checkedId, notFound } from '../platform/ids.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import { CaseKeeper } from './case-keeper.js';

/** Changes a case under its id, so that its title can change too. */
export class EditCase extends Command<SavedCase> {
  constructor(
    readonly caller: Principal,
    readonly id: string,
    readonly edit: (latest: CaseVersion) => Pick<CaseDraft, 'content' | 'files' | 'passwords'>,
    /** The version that the editor saw. */
    readonly basedOn?: number | null,
  ) {
    super();
  }
}

@CommandHandler(EditCase)
class EditCaseHandler {
  constructor(private readonly keeper: CaseKeeper) {}

  execute({ caller, id, edit, basedOn }: EditCase): Promise<SavedCase> {
    return this.keeper.save(caller, checkedId('case', id), async ({ versions }) => {
      const latest = versions.at(-1)?.data;
      if (!latest) throw notFound('case', id);
      const { version, path, source, content } = latest;
      if ((basedOn ?? version) !== version) {
        throw new Refusal(
          'RECORD_CHANGED',
          `The case is at version ${version}, and this edit was made to version ${basedOn}. Read it again.`,
        );
      }
      const kept = passwordsInCase(content).map(({ value }) => value);
      const drafts = await this.keeper.admit(caller, [{ ...edit(latest), path, occurrence: 1 }], kept);
      const [next] = await this.keeper.versionsOf(caller.workspace, drafts);
      return { ...next!, ...(source && { source }), edited: true };
    });
  }
}

export class ArchiveCase extends Command<SavedCase> {
  constructor(
    readonly caller: Principal,
    readonly id: string,
    readonly archived: boolean,
  ) {
    super();
  }
}

@CommandHandler(ArchiveCase)
class ArchiveCaseHandler extends UsesPlatform {
  async execute({ caller: { workspace, memberId }, id, archived }: ArchiveCase): Promise<SavedCase> {
    const stream = caseStream(workspace, checkedId('case', id));
    const { versions } = await this.platform.streams.decide(caseHistory, stream, memberId, (history) => {
      if (history.versions.length === 0) throw notFound('case', id);
      return setArchived(history, archived);
    });
    return savedCaseOf(versions.at(-1)!);
  }
}

export const CASE_EDIT_HANDLERS = [EditCaseHandler, ArchiveCaseHandler];
