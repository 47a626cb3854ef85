import type { OnModuleInit } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import { Args, Context, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { Member } from '../../domain/access/members.js';
import { rolesThatMay } from '../../domain/access/roles.js';
import { clockOf } from '../../sources/video/decode.js';
import { MemberType } from '../access/access.types.js';
import { loadMember } from '../access/member-loader.js';
import { connectionOf, type Page, PageArgs, pageOfList } from '../api/connection.js';
import type { RequestContext } from '../api/request-context.js';
import { SourceWarningType } from '../cases/case.types.js';
import { type Download, Downloads } from '../downloads/downloads.js';
import { notFound } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { currentParse, GetDrafts } from './parse.handlers.js';
import { DraftCaseType, draftTypeOf, ParseType, VideoFrameType } from './parse.types.js';

const DraftCaseConnection = connectionOf('DraftCase', DraftCaseType);
const VideoFrameConnection = connectionOf('VideoFrame', VideoFrameType);

/** Nothing in a source is masked, so not every reader of runs may look at one. */
const LOOKING = 'edit cases';
const mayLook = ({ principal }: RequestContext, { erased }: ParseType): boolean =>
  !erased && principal.roles.some((role) => rolesThatMay(LOOKING).includes(role));

@Resolver(() => ParseType)
export class ParseFieldsResolver implements OnModuleInit {
  constructor(
    private readonly platform: Platform,
    private readonly queries: QueryBus,
    private readonly downloads: Downloads,
  ) {}

  onModuleInit(): void {
    this.downloads.offer('sources', { needs: LOOKING, open: (workspace, id) => this.source(workspace, id) });
  }

  @ResolveField(() => DraftCaseConnection, {
    description: 'The cases that it found. Likely passwords are shown only to whoever sent the source, and to admins.',
  })
  async cases(
    @Parent() { parse }: ParseType,
    @Args() page: PageArgs,
    @Context() { principal }: RequestContext,
  ): Promise<Page<DraftCaseType>> {
    const { drafts, shown } = await this.queries.execute(new GetDrafts(principal, parse));
    return pageOfList(drafts, page, this.platform.config.limits.listPage).map(shown).map(draftTypeOf);
  }

  @ResolveField(() => [SourceWarningType], { description: 'What was not used, may be invented, or needs a look.' })
  async warnings(@Parent() { parse }: ParseType, @Context() context: RequestContext): Promise<SourceWarningType[]> {
    return (await this.queries.execute(new GetDrafts(context.principal, parse))).warnings;
  }

  @ResolveField(() => VideoFrameConnection, {
    description: 'The frames that the model was shown. Only admins and testers get them.',
  })
  frames(@Parent() type: ParseType, @Args() page: PageArgs, @Context() context: RequestContext): Page<VideoFrameType> {
    const frames = (mayLook(context, type) && type.parse.finished?.frames) || [];
    return pageOfList(frames, page, this.platform.config.limits.listPage).map(({ seconds, blob }) => ({
      seconds,
      place: clockOf(seconds),
      url: this.downloads.linkTo(context, 'frames', blob),
    }));
  }

  @ResolveField(() => String, {
    nullable: true,
    description: 'A short-lived link to the source, for admins and testers. One that holds a password is not kept.',
  })
  sourceUrl(@Parent() type: ParseType, @Context() context: RequestContext): string | null {
    return mayLook(context, type) && type.parse.finished?.source
      ? this.downloads.linkTo(context, 'sources', type.id)
      : null;
  }

  @ResolveField(() => MemberType, { description: 'Who sent the source.' })
  startedBy(@Parent() { parse }: ParseType, @Context() context: RequestContext): Promise<Member | null> {
    return loadMember(this.queries, context, parse.startedBy);
  }

  private async source(workspace: string, id: string): Promise<Download> {
    const { name, finished, erased } = await currentParse(this.platform, workspace, id);
    if (!finished?.source || erased) throw notFound('source of the parse', id);
    const { blobs } = this.platform;
    async function* body(parts: readonly string[]): AsyncGenerator<Buffer> {
      for (const part of parts) yield (await blobs.get(workspace, part)) ?? Promise.reject(notFound('file', part));
    }
    return { mediaType: 'application/octet-stream', fileName: name, body: body(finished.source.parts) };
  }
}
