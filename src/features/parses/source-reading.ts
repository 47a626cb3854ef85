import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { textsOf } from '../../domain/cases/test-case.js';
import { isRefusal, type Refusal } from '../../domain/common/refusal.js';
import type { Passage, Piece } from '../../domain/parses/extraction.js';
import type { KeptSource, ParseData } from '../../domain/parses/parse-events.js';
import type { SourceContents } from '../../sources/cases/case-builder.js';
import { likelyPasswords, maskPasswords, passwordsInCase } from '../../sources/cases/passwords.js';
import { NeedsModel } from '../../sources/cases/refusals.js';
import type { Extracting } from '../../sources/extraction/extract-cases.js';
import { contentHash } from '../platform/ids.js';
import { Platform } from '../platform/platform.js';
import { Scrubber } from '../secrets/scrubber.js';
import type { ParseJob } from './parse-job.js';
import { ParserCalls } from './parser-calls.js';
import { SealedBlobs } from './sealed-blobs.js';

type GivenText = { readonly kind: 'DOCUMENT' | 'PROMPT'; readonly bytes: Buffer; readonly asProse: boolean };
/** An uploaded video is at `videoPathIn` its job's folder. */
export type GivenSource = GivenText | { readonly kind: 'VIDEO'; readonly link?: URL };

type Finished = ParseData<'ParseFinished'>;
type Reading = { contents: SourceContents } & Pick<Finished, 'source' | 'frames'>;

const PART_BYTES = 16 * 2 ** 20;

export const videoPathIn = (folder: string): string => join(folder, 'video');

/** Turns a source into cases, and keeps what may be kept of it. */
@Injectable()
export class SourceReading {
  constructor(
    private readonly platform: Platform,
    private readonly calls: ParserCalls,
    private readonly scrubber: Scrubber,
    private readonly sealed: SealedBlobs,
  ) {}

  async read(job: ParseJob, given: GivenSource): Promise<Finished> {
    const { contents, source, frames } =
      given.kind === 'VIDEO' ? await this.readVideo(job, given.link) : await this.readDocument(job, given);
    const cases = (await this.scrubber.forWording(job.workspace))(contents.cases);
    const warnings = (await this.scrubber.forQuotations(job.workspace))(contents.warnings);
    // By their titles alone, unlike prompts would become versions of one case.
    const mark = (): string => contentHash(cases.map(maskPasswords).flatMap(textsOf)).slice(0, 8);
    return {
      path: given.kind === 'PROMPT' ? `prompt-${mark()}` : job.name,
      result: await this.sealed.put(job.workspace, { cases, warnings }),
      cases: cases.length,
      models: [...job.models],
      reusedAnswers: job.reusedAnswers,
      source,
      frames,
    };
  }

  private async readDocument(job: ParseJob, given: GivenText): Promise<Reading> {
    const { readSource, readPrompt } = await import('../../sources/read-source.js');
    const { kind, bytes, asProse } = given;
    const { limits } = this.platform.config;
    const structured = asProse
      ? Promise.reject(new NeedsModel(job.name, 'prose'))
      : kind === 'PROMPT'
        ? readPrompt(bytes.toString(), limits)
        : readSource({ name: job.name, bytes }, limits);
    const { concealed, ...contents } = await structured.then(
      (found) => ({ ...found, concealed: false }),
      (error: unknown) => {
        if (isRefusal(error, 'NEEDS_MODEL') || isRefusal(error, 'NO_TEST_FOUND'))
          return this.readProse(job, given, error);
        throw error;
      },
    );
    const mayKeep =
      !concealed &&
      // Such as in a comment, which no case holds.
      likelyPasswords(bytes.toString()).length === 0 &&
      contents.cases.every((testCase) => passwordsInCase(testCase).length === 0) &&
      !(await this.scrubber.secretIn(job.workspace, bytes));
    return { contents, source: mayKeep ? await this.keep(job, partsOf(bytes)) : null, frames: [] };
  }

  private async readProse(
    job: ParseJob,
    { kind, bytes }: GivenText,
    withoutModel: Refusal,
  ): Promise<SourceContents & { concealed: boolean }> {
    const { readProse } = await import('../../sources/read-source.js');
    const { Passages } = await import('../../sources/extraction/passages.js');
    const { name, pictures, signal } = job;
    const prose =
      kind === 'PROMPT'
        ? [{ place: null, text: bytes.toString() }]
        : await readProse({ name, bytes }, { limits: this.platform.config.limits, pictures, signal });
    const { all, warnings, concealed, reveal } = new Passages(prose, await this.scrubber.forWording(job.workspace));
    const found = await this.extract(job, { of: 'document', passages: all, reveal }, withoutModel, wordingOf);
    return { cases: found.cases, warnings: [...warnings, ...found.warnings], concealed };
  }

  private async readVideo(job: ParseJob, link: URL | undefined): Promise<Reading> {
    const { config, guard, blobs } = this.platform;
    const { name, signal, pictures } = job;
    const video = {
      name,
      path: videoPathIn(job.folder),
      programs: config.videoPrograms,
      limits: config.limits,
      signal,
    };
    if (link) {
      job.progress('DOWNLOADING', null);
      const { download } = await import('../../sources/video/links.js');
      await download(link, video, guard, (share) => job.progress('DOWNLOADING', share));
    }
    job.progress('PICKING_FRAMES', 0);
    const { pickFrames } = await import('../../sources/video/pick-frames.js');
    const { frames, warnings } = await pickFrames(video, pictures, (share) => job.progress('PICKING_FRAMES', share));
    const parts = (): AsyncIterable<Buffer> => createReadStream(video.path, { highWaterMark: PART_BYTES, signal });
    const hasher = createHash('sha256');
    for await (const part of parts()) hasher.update(part);
    const sha256 = hasher.digest('hex');
    // By times and not by pixels, which another release of ffmpeg would scale a little differently.
    const identify = ({ passages, before }: Piece): unknown => [sha256, passages.map(({ place }) => place), before];
    const passages: Passage[] = frames.map(({ place, picture }) => ({ place, picture }));
    const contents = await this.extract(job, { of: 'recording', passages }, new NeedsModel(name, 'a video'), identify);
    contents.warnings.unshift(...warnings);
    for (const { picture } of frames) await blobs.put(job.workspace, await pictures.read(picture.blob));
    return {
      contents,
      source: await this.keep(job, parts()),
      frames: frames.map(({ seconds, picture }) => ({ seconds, blob: picture.blob })),
    };
  }

  /** `withoutModel` is the refusal if a piece has no earlier answer, and there is no model to give one. */
  private async extract(
    job: ParseJob,
    what: Pick<Extracting, 'of' | 'passages' | 'reveal'>,
    withoutModel: Refusal,
    identify: (piece: Piece) => unknown,
  ): Promise<SourceContents> {
    const { extractCases } = await import('../../sources/extraction/extract-cases.js');
    return extractCases({
      ...what,
      name: job.name,
      limits: this.platform.config.limits,
      progress: (share) => job.progress(job.model ? 'ASKING_MODEL' : 'READING', share),
      ask: async (piece) => {
        job.signal.throwIfAborted();
        const answer = await this.calls.answer(job, piece, identify(piece));
        if (!answer) throw withoutModel;
        return answer;
      },
    });
  }

  private async keep(job: ParseJob, content: Iterable<Buffer> | AsyncIterable<Buffer>): Promise<KeptSource> {
    const hasher = createHash('sha256');
    const parts: string[] = [];
    let bytes = 0;
    for await (const part of content) {
      hasher.update(part);
      bytes += part.length;
      parts.push(await this.platform.blobs.put(job.workspace, part));
    }
    return { sha256: hasher.digest('hex'), bytes, parts };
  }
}

/** A text that has only moved down the page is the same text. */
function wordingOf({ passages, before }: Piece): unknown {
  return [passages.map((passage) => ('text' in passage ? passage.text : passage.picture)), before];
}

function* partsOf(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += PART_BYTES) yield bytes.subarray(at, at + PART_BYTES);
}
