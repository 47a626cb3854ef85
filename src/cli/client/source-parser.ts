import { createReadStream, existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Command } from 'commander';
import { Refusal, type RefusalCode } from '../../domain/common/refusal.js';
import type { LeftOut } from '../../domain/suites/choosing.js';
import { PROVIDER_VARIABLES } from '../../engines/catalogue.js';
import type { Config } from '../../features/platform/config.js';
import type { SourceWarning } from '../../sources/cases/block.js';
import { isLink } from '../../sources/video/video-files.js';
import type { ParserOptions } from '../shell/options.js';
import { plural, tell } from '../shell/output.js';
import { type ParsedFile, type Parser, withFlag } from '../shell/test-files.js';
import { type Api, type Connection, OR_REFUSAL, withApi } from './api.js';
import { CONTENT, type Content, testCaseOf } from './case-fields.js';

export const PARSE = 'id kind name state models modelCalls reusedAnswers tokens costUsd';
export const CANCEL = `mutation ($id: ID!) { parseCancel(id: $id) { ... on Parse { ${PARSE} } ${OR_REFUSAL} } }`;
const START = `mutation ($input: ParseStartInput!) { parseStart(input: $input) { ... on Parse { id } ${OR_REFUSAL} } }`;
const UPDATES = `subscription ($id: ID!) { parseUpdated(id: $id) { ${PARSE} stage percent failure { code message } } }`;
const WARNINGS = 'query ($id: ID!) { parse(id: $id) { warnings { place message } } }';
const CASES = `query ($id: ID!, $after: String) { parse(id: $id) {
  cases(first: 200, after: $after) { nodes { path ${CONTENT} } pageInfo { hasNextPage endCursor } }
} }`;

export interface ParseSummary {
  id: string;
  name: string;
  state: string;
  models: string[];
  modelCalls: number;
  reusedAnswers: number;
  costUsd: string | null;
}

interface Update extends ParseSummary {
  stage: string | null;
  percent: number | null;
  failure: { code: RefusalCode; message: string } | null;
}

export function costLine({ models, modelCalls, reusedAnswers, costUsd }: ParseSummary): string {
  const paid = modelCalls > 0 && `${plural(modelCalls, 'call')}, ${costUsd === null ? 'cost unknown' : `$${costUsd}`}`;
  const reused = reusedAnswers > 0 && `${plural(reusedAnswers, 'earlier answer')} at no cost`;
  return [models.join(', '), paid, reused].filter(Boolean).join('; ') || 'no model';
}

/** Has the API read what this process cannot: the budget, the secrets and earlier readings are there. */
export class SourceParser implements Parser {
  readonly leftOut: LeftOut[] = [];
  readonly parses: ParseSummary[] = [];
  readonly asProse: boolean;
  readonly givenPrompt: string | undefined;
  private readonly request: { model?: string; fresh?: boolean; asProse: boolean };

  constructor(
    private readonly command: Command,
    private readonly config: Config,
  ) {
    const { model, parserModel, parseAgain, asProse = false, prompt } = command.opts<ParserOptions>();
    // Running a test on another model must not change its steps.
    const fresh = parseAgain ?? (parserModel ? undefined : false);
    this.request = { model: parserModel ?? model, fresh, asProse };
    this.asProse = asProse;
    this.givenPrompt = prompt;
  }

  async file(path: string, withoutModel: Refusal): Promise<ParsedFile> {
    if (!this.mayHaveModel) throw withoutModel;
    const upload = async (api: Api, signal: AbortSignal): Promise<string> => {
      const about = { ...this.request, name: basename(path), bytes: (await stat(path)).size };
      return api.transport.uploadSource(createReadStream(path, { signal, highWaterMark: 2 ** 20 }), about);
    };
    const parsed = await this.parse(isLink(path) ? (api) => this.start(api, { link: path }) : upload).catch(
      (error: Refusal) => {
        if (error.code === 'NEEDS_MODEL') throw withoutModel;
        throw error.code === 'NO_TEST_FOUND' && withoutModel.code === error.code ? withoutModel : error;
      },
    );
    return isLink(path) ? parsed : { ...parsed, path, libraryPath: undefined };
  }

  async prompt(prompt: string, withoutModel?: Refusal): Promise<ParsedFile> {
    if (withoutModel && !this.mayHaveModel) throw withoutModel;
    return this.parse((api) => this.start(api, { prompt }));
  }

  /** With no key and no record there is neither a model nor an earlier reading, so no database need start. */
  private get mayHaveModel(): boolean {
    const hasKey = Object.values(PROVIDER_VARIABLES).some((names) => names.some((name) => process.env[name]));
    const isTold = Boolean(this.command.optsWithGlobals().server ?? this.request.model);
    return hasKey || isTold || existsSync(join(this.config.dataDir, 'record.key'));
  }

  private async start(api: Api, source: object): Promise<string> {
    return (await api.ask<{ id: string }>(START, { input: { ...this.request, ...source } })).id;
  }

  /** Ctrl-C cancels it, so that it ends in the record. */
  private async parse(start: (api: Api, signal: AbortSignal) => Promise<string>): Promise<ParsedFile> {
    let parsed!: ParsedFile;
    await withApi(this.command, async (api) => {
      const interrupted = new AbortController();
      const started = start(api, interrupted.signal);
      const interrupt = (): void => {
        if (interrupted.signal.aborted) process.exit(2);
        interrupted.abort();
        started.then((id) => api.ask(CANCEL, { id })).catch(() => undefined);
      };
      process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
      try {
        parsed = await casesOf(api, await this.follow(api, await started));
      } catch (error) {
        throw interrupted.signal.aborted ? cancelled() : error;
      } finally {
        process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
      }
    });
    return parsed;
  }

  private async follow(api: Api, id: string): Promise<ParseSummary> {
    let told = '';
    for await (const { stage, percent, failure, ...parse } of api.follow<Update>(UPDATES, { id })) {
      const doing = `${parse.name}: ${stage?.toLowerCase().replace('_', ' ')}${percent ? `, ${percent}%` : ''}`;
      if (stage && stage !== 'READING' && doing !== told) tell((told = doing));
      if (parse.state === 'WORKING') continue;
      this.parses.push(parse);
      if (parse.modelCalls + parse.reusedAnswers > 0) tell(`${parse.name}: ${costLine(parse)} (parse ${id})`);
      if (parse.state === 'FINISHED') return parse;
      throw failure ? new Refusal(failure.code, failure.message) : cancelled();
    }
    throw new Refusal('UNAVAILABLE', `The connection was lost. "testimony parses" shows how the parse ${id} ended.`);
  }
}

function cancelled(): Refusal {
  return new Refusal('CONFLICT', 'Cancelled. What was read so far is kept, and is not paid for again.');
}

async function casesOf(api: Api, { id, name }: ParseSummary): Promise<ParsedFile> {
  const found: (Content & { path: string })[] = [];
  for (let page: Connection<(typeof found)[number]> | undefined; page?.pageInfo.hasNextPage ?? true;) {
    page = (await api.ask<{ cases: NonNullable<typeof page> }>(CASES, { id, after: page?.pageInfo.endCursor })).cases;
    found.push(...page.nodes);
  }
  const { warnings } = await api.ask<{ warnings: SourceWarning[] }>(WARNINGS, { id });
  for (const { place, message } of warnings) tell(`${name}, ${place}: ${withFlag(message)}`);
  return { path: name, libraryPath: found[0]!.path, parseId: id, cases: found.map(testCaseOf), warnings };
}
