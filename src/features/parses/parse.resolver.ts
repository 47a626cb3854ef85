import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { Args, ID, Mutation, Query, Resolver, Subscription } from '@nestjs/graphql';
import type { Principal } from '../../domain/access/principal.js';
import type { PasswordChoice } from '../../domain/cases/library.js';
import { Refusal } from '../../domain/common/refusal.js';
import { type ParseEvent, parseStream } from '../../domain/parses/parse-events.js';
import { cancel, type Parse, parseState, SIGN_OF_LIFE_MS } from '../../domain/parses/parse.js';
import { connectionOf, type Page, PageArgs } from '../api/connection.js';
import { Needs } from '../api/permission.guard.js';
import { orRefusal } from '../api/refusals.js';
import { Caller } from '../api/request-context.js';
import { untilUnsubscribed } from '../api/until-unsubscribed.js';
import { PasswordChoiceEnum } from '../cases/case.inputs.js';
import { CaseImportResult, type CaseImportType, caseTypeOf } from '../cases/case.types.js';
import { Platform } from '../platform/platform.js';
import { Eraser } from '../retention/eraser.js';
import { changeParse, currentParse, ListParses, SaveParse } from './parse.handlers.js';
import { ParseStartInput, ParseType, parseTypeOf } from './parse.types.js';
import { Parses } from './parses.js';

const ParseConnection = connectionOf('Parse', ParseType);
const ParseResult = orRefusal('Parse', ParseType);

@Resolver()
export class ParseResolver {
  constructor(
    private readonly platform: Platform,
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
    private readonly work: Parses,
    private readonly eraser: Eraser,
  ) {}

  @Query(() => ParseType, { description: 'A parse, with the cases that it found.' })
  @Needs('read runs')
  async parse(@Caller() caller: Principal, @Args('id', { type: () => ID }) id: string): Promise<ParseType> {
    return parseTypeOf(await currentParse(this.platform, caller.workspace, id));
  }

  @Query(() => ParseConnection, { description: 'The parses of the workspace, newest first.' })
  @Needs('read runs')
  async parses(@Caller() caller: Principal, @Args() page: PageArgs): Promise<Page<ParseType>> {
    return (await this.queries.execute(new ListParses(caller.workspace, page))).map(parseTypeOf);
  }

  @Subscription(() => ParseType, {
    description: 'A parse as it stands, and again at each change, until it ends.',
    resolve: (parse: ParseType) => parse,
  })
  @Needs('read runs')
  async parseUpdated(
    @Caller() { workspace }: Principal,
    @Args('id', { type: () => ID }) id: string,
  ): Promise<AsyncIterable<ParseType>> {
    const parse = await currentParse(this.platform, workspace, id);
    return untilUnsubscribed((signal) => this.updates(workspace, parse.id, signal));
  }

  @Mutation(() => ParseResult, { description: 'Starts to read a prompt or a linked video. It saves no case.' })
  @Needs('start runs')
  async parseStart(@Caller() caller: Principal, @Args('input') input: ParseStartInput): Promise<ParseType> {
    const { prompt, link } = input;
    if (!prompt === !link) throw new Refusal('INVALID_INPUT', 'Give either a prompt or a link.');
    return this.parse(
      caller,
      await (prompt ? this.work.prompt(caller, prompt, input) : this.work.link(caller, link!, input)),
    );
  }

  @Mutation(() => ParseResult, { description: 'Stops a parse. What it has paid for is kept for the next.' })
  @Needs('start runs')
  async parseCancel(@Caller() caller: Principal, @Args('id', { type: () => ID }) id: string): Promise<ParseType> {
    return parseTypeOf(await changeParse(this.platform, caller, id, cancel));
  }

  @Mutation(() => CaseImportResult, { description: 'Saves to the library each case of a parse that has steps.' })
  @Needs('edit cases')
  async parseSave(
    @Caller() caller: Principal,
    @Args('id', { type: () => ID }) id: string,
    @Args('passwords', { type: () => PasswordChoiceEnum, defaultValue: 'REFUSE' }) passwords: PasswordChoice,
  ): Promise<CaseImportType> {
    const { cases, warnings } = await this.commands.execute(new SaveParse(caller, id, passwords));
    return { cases: cases.map(caseTypeOf), warnings };
  }

  @Mutation(() => ParseResult, {
    description: "Removes a parse's source, frames and drafts for good. Saved cases stay.",
  })
  @Needs('manage the workspace')
  async parseErase(@Caller() caller: Principal, @Args('id', { type: () => ID }) id: string): Promise<ParseType> {
    await this.eraser.eraseSource(caller.workspace, caller.memberId, id);
    return this.parse(caller, id);
  }

  private async *updates(workspace: string, id: string, signal: AbortSignal): AsyncGenerator<ParseType> {
    const look = (): void => void currentParse(this.platform, workspace, id).catch(() => undefined);
    const timer = setInterval(look, SIGN_OF_LIFE_MS).unref();
    try {
      let parse: Parse | null = null;
      for await (const events of this.platform.feed.tail<ParseEvent>(parseStream(workspace, id), 0, signal)) {
        for (const event of events) parse = parseState.evolve(parse, event);
        yield parseTypeOf(parse!);
        if (parse!.state !== 'WORKING') return;
      }
    } finally {
      clearInterval(timer);
    }
  }
}
