import { Command, CommandBus, CommandHandler, Query, QueryBus, QueryHandler } from '@nestjs/cqrs';
import type { SavedCase } from '../../../projections/cases.js';
import { ParseRow, parsesProjection } from '../../../projections/parses.js';
import type { Principal } from '../../domain/access/principal.js';
import { type CaseDraft, draftsOf, type PasswordChoice } from '../../domain/cases/library.js';
import type { TestCase } from '../../domain/cases/test-case.js';
import { Refusal } from '../../domain/common/refusal.js';
import { SYSTEM_ACTOR } from '../../domain/log/event.js';
import { type ParseEvent, parseStream } from '../../domain/parses/parse-events.js';
import { endIfAbandoned, type Parse, parseState } from '../../domain/parses/parse.js';
import type { SourceWarning } from '../../sources/cases/block.js';
import type { SourceContents } from '../../sources/cases/case-builder.js';
import { maskPasswords } from '../../sources/cases/passwords.js';
import { type Page, type PageArgs, pageOfRows } from '../api/connection.js';
import { narrow } from '../api/narrow.js';
import { AddCases } from '../cases/case.commands.js';
import { checkedId, notFound } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { UsesPlatform } from '../platform/uses-platform.js';
import { Scrubber } from '../secrets/scrubber.js';
import { SealedBlobs } from './sealed-blobs.js';

export async function changeParse(
  { streams }: Platform,
  { workspace, memberId }: Pick<Principal, 'workspace' | 'memberId'>,
  id: string,
  decide: (parse: Parse) => ParseEvent[],
): Promise<Parse> {
  return (await streams.decide(parseState, parseStream(workspace, checkedId('parse', id)), memberId, (parse) => {
    if (!parse) throw notFound('parse', id);
    return decide(parse);
  }))!;
}

/** Whoever looks first at a parse whose process was killed records that. */
export function currentParse(platform: Platform, workspace: string, id: string): Promise<Parse> {
  return changeParse(platform, { workspace, memberId: SYSTEM_ACTOR }, id, (parse) => endIfAbandoned(parse, Date.now()));
}

export class ListParses extends Query<Page<Parse>> {
  constructor(
    readonly workspace: string,
    readonly page: PageArgs,
  ) {
    super();
  }
}

@QueryHandler(ListParses)
class ListParsesHandler extends UsesPlatform {
  async execute({ workspace, page }: ListParses): Promise<Page<Parse>> {
    const db = await this.platform.projector.read(parsesProjection);
    const query = narrow(db.createQueryBuilder(ParseRow, 'item'), workspace, {}, {});
    const newest = { name: 'newest', key: 'item.startedAt', direction: 'DESC' } as const;
    const rows = await pageOfRows(query, newest, page, this.platform.config.limits.listPage);
    const parses = await Promise.all(rows.nodes.map(({ id }) => currentParse(this.platform, workspace, id)));
    return rows.map((row) => parses.find(({ id }) => id === row.id)!);
  }
}

export interface Drafts {
  readonly drafts: CaseDraft[];
  /** Each draft goes through this before anyone sees it. */
  readonly shown: (draft: CaseDraft) => CaseDraft;
  readonly warnings: SourceWarning[];
}

const maySeePasswords = ({ memberId, roles }: Principal, parse: Parse): boolean =>
  parse.startedBy === memberId || roles.includes('ADMIN');

/** What a parse found. Nothing, until it has finished. */
export class GetDrafts extends Query<Drafts> {
  constructor(
    readonly caller: Principal,
    readonly parse: Parse,
  ) {
    super();
  }
}

@QueryHandler(GetDrafts)
class GetDraftsHandler {
  constructor(
    private readonly sealed: SealedBlobs,
    private readonly scrubber: Scrubber,
  ) {}

  async execute({ caller, parse }: GetDrafts): Promise<Drafts> {
    const { workspace } = caller;
    const { id, finished, erased } = parse;
    if (!finished || erased) return { drafts: [], shown: (draft) => draft, warnings: [] };
    const contents = await this.sealed.get<SourceContents>(workspace, finished.result);
    if (!contents) throw new Refusal('NOT_FOUND', 'What that parse found is no longer kept. Send the source again.');
    // A password in it may have been made a secret since.
    const scrub = await this.scrubber.forWording(workspace);
    const mask = maySeePasswords(caller, parse) ? (same: TestCase): TestCase => same : maskPasswords;
    return {
      drafts: draftsOf(contents.cases, finished.path).map((draft) => ({ ...draft, parseId: id })),
      shown: (draft) => ({ ...draft, content: mask(scrub(draft.content)) }),
      warnings: (await this.scrubber.forQuotations(workspace))(contents.warnings),
    };
  }
}

export class SaveParse extends Command<{ cases: SavedCase[]; warnings: SourceWarning[] }> {
  constructor(
    readonly caller: Principal,
    readonly id: string,
    readonly passwords: PasswordChoice,
  ) {
    super();
  }
}

@CommandHandler(SaveParse)
class SaveParseHandler {
  constructor(
    private readonly platform: Platform,
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
  ) {}

  async execute({ caller, id, passwords }: SaveParse): Promise<{ cases: SavedCase[]; warnings: SourceWarning[] }> {
    const parse = await currentParse(this.platform, caller.workspace, id);
    if (!parse.finished || parse.erased) throw new Refusal('CONFLICT', 'That parse has no cases to save.');
    if (!maySeePasswords(caller, parse))
      throw new Refusal('CONFLICT', 'Only whoever sent the source, or an admin, can save its cases.');
    const { drafts, warnings } = await this.queries.execute(new GetDrafts(caller, parse));
    const runnable = drafts.filter(({ content }) => content.steps.length > 0).map((draft) => ({ ...draft, passwords }));
    return { cases: await this.commands.execute(new AddCases(caller, runnable)), warnings };
  }
}

export const PARSE_HANDLERS = [ListParsesHandler, GetDraftsHandler, SaveParseHandler];
