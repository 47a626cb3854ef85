import { Injectable, type INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { CommandBus } from '@nestjs/cqrs';
import { AbstractGraphQLDriver, GraphQLModule, GraphQLSchemaHost } from '@nestjs/graphql';
import { execute, type ExecutionArgs, type FormattedExecutionResult, parse, subscribe } from 'graphql';
import type { OpenRecord } from '../../record/open-record.js';
import { Authenticator } from '../access/authenticator.js';
import { formatResult } from '../api/refusals.js';
import { RequestContext } from '../api/request-context.js';
import { UploadFile } from '../cases/case.commands.js';
import { Downloads } from '../downloads/downloads.js';
import { Parses, type Upload } from '../parses/parses.js';
import type { Config } from '../platform/config.js';
import type { Platform } from '../platform/platform.js';
import { ReportedFrames } from '../reported/frames.js';
import { AppModule } from './app.module.js';
import { openPlatform } from './open-platform.js';

/** Builds the schema and serves it to nobody, which spares a command the loading of an HTTP server. */
@Injectable()
class SchemaOnlyDriver extends AbstractGraphQLDriver {
  async start(): Promise<void> {}
  async stop(): Promise<void> {}
}

/** The API inside a command's own process, used as the local operator. */
export class InProcessApi {
  private constructor(
    private readonly app: INestApplicationContext,
    private readonly platform: Platform,
    private readonly context: RequestContext,
  ) {}

  static async open(config: Config, record: OpenRecord, workspace: string | undefined): Promise<InProcessApi> {
    const platform = await openPlatform('command', config, record);
    // A server checks the same schema at each start, so a command need not.
    const schema = { autoSchemaFile: true, buildSchemaOptions: { skipCheck: true } };
    const graphql = GraphQLModule.forRoot({ driver: SchemaOnlyDriver, ...schema });
    const app = await NestFactory.createApplicationContext(AppModule.with(platform, graphql), {
      logger: false,
      abortOnError: false,
    });
    const operator = await app.get(Authenticator).localOperator(workspace);
    const origin = config.publicUrl ?? `http://${config.host}:${config.port}`;
    return new InProcessApi(app, platform, new RequestContext(operator, origin));
  }

  async request(query: string, variables: object): Promise<FormattedExecutionResult> {
    return formatResult(await execute(this.operation(query, variables)));
  }

  async *subscribe(query: string, variables: object): AsyncGenerator<FormattedExecutionResult> {
    const results = await subscribe(this.operation(query, variables));
    for await (const result of Symbol.asyncIterator in results ? results : [results]) yield formatResult(result);
  }

  upload(content: AsyncIterable<Uint8Array>): Promise<string> {
    return this.app.get(CommandBus).execute(new UploadFile(this.context.principal, content));
  }

  uploadSource(content: AsyncIterable<Uint8Array>, upload: Upload): Promise<string> {
    return this.app.get(Parses).upload(this.context.principal, upload, content);
  }

  uploadFrame(content: AsyncIterable<Uint8Array>): Promise<string> {
    return this.app.get(ReportedFrames).upload(this.context.principal.workspace, content);
  }

  async *download(link: string): AsyncGenerator<Uint8Array | string> {
    yield* (await this.app.get(Downloads).open(link, () => Promise.resolve(this.context.principal))).body;
  }

  /** Leaves the read models up to date, since there may be no server to do it. */
  async close(): Promise<void> {
    await this.app.close();
    await this.platform.projector.catchUp().finally(() => this.platform.close());
  }

  private operation(query: string, variables: object): ExecutionArgs {
    const { schema } = this.app.get(GraphQLSchemaHost);
    return { schema, document: parse(query), variableValues: { ...variables }, contextValue: this.context };
  }
}
