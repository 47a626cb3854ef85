import { createHmac, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Refusal } from '../../domain/common/refusal.js';
import { SYSTEM_ACTOR } from '../../domain/log/event.js';
import { costOf, reachesUsd } from '../../domain/models/cost.js';
import { ModelFailure } from '../../domain/models/model.js';
import type { Piece, PieceAnswer } from '../../domain/parses/extraction.js';
import { pieceStream } from '../../domain/parses/parse-events.js';
import { paidAnswers } from '../../domain/parses/parse.js';
import type { RunModel } from '../../domain/runs/run-setup.js';
import type { ParserAnswer } from '../../engines/parser/ask-parser.js';
import { Budget } from '../models/budget.js';
import { nameOfModel } from '../models/choose-models.js';
import { Connections } from '../models/connections.js';
import { Platform } from '../platform/platform.js';
import { Scrubber } from '../secrets/scrubber.js';
import type { ParseJob } from './parse-job.js';
import { SealedBlobs } from './sealed-blobs.js';

const TRIES = 2;
const KEPT = 'What was read so far is kept, and is not paid for again.';

/** Gets a model's answer on each piece of a source, and pays for it only if nobody in the workspace has yet. */
@Injectable()
export class ParserCalls {
  private readonly asking = new Map<string, Promise<unknown>>();

  constructor(
    private readonly platform: Platform,
    private readonly connections: Connections,
    private readonly budget: Budget,
    private readonly scrubber: Scrubber,
    private readonly sealed: SealedBlobs,
  ) {}

  /** Null if it takes a model, and the job has none. `identity` is what makes two pieces the same. */
  async answer(job: ParseJob, piece: Piece, identity: unknown): Promise<PieceAnswer | null> {
    // Keyed, since a plain hash would let a password in the piece be guessed.
    const key = createHmac('sha256', this.platform.keyring.derive(`pieces/${job.workspace}`))
      .update(JSON.stringify(identity))
      .digest('hex');
    while (this.asking.has(key)) await job.unlessStopped(this.asking.get(key)!);
    const answering = this.earlierAnswer(job, key).then((earlier) => earlier ?? this.newAnswer(job, piece, key));
    const settled = answering.catch(() => null).then(() => this.asking.delete(key));
    this.asking.set(key, settled);
    return answering;
  }

  private async earlierAnswer(job: ParseJob, key: string): Promise<PieceAnswer | null> {
    const { workspace, model, reuse } = job;
    if (reuse === 'none') return null;
    const paid = await this.platform.streams.state(paidAnswers, pieceStream(workspace, key));
    const latest = paid.findLast((one) => reuse === 'any' || !model || one.model === nameOfModel(model));
    const answer = latest && (await this.sealed.get<PieceAnswer>(workspace, latest.answer));
    if (!answer) return null;
    job.models.add(latest.model);
    job.reusedAnswers += 1;
    return answer;
  }

  private async newAnswer(job: ParseJob, piece: Piece, key: string): Promise<PieceAnswer | null> {
    const { workspace, model } = job;
    if (!model) return null;
    const answer = (await this.scrubber.forWording(workspace))(await this.usableAnswer(job, model, piece));
    const data = { parseId: job.id, model: nameOfModel(model), answer: await this.sealed.put(workspace, answer) };
    await this.platform.streams.decide(paidAnswers, pieceStream(workspace, key), SYSTEM_ACTOR, () => [
      { type: 'PieceAnswered' as const, data, blobs: [data.answer.blob] },
    ]);
    job.models.add(data.model);
    return answer;
  }

  private async usableAnswer(job: ParseJob, model: RunModel, piece: Piece): Promise<PieceAnswer> {
    for (let tries = 1; ; tries++) {
      const reply = await this.call(job, model, piece);
      if ('cases' in reply) return reply;
      if (reply.cause === 'truncated') return 'tooLong';
      if (reply.cause === 'malformed' && tries < TRIES) continue;
      const what = reply.cause === 'refused' ? 'refused to read' : 'gave no usable answer on';
      throw new Refusal(
        'INVALID_INPUT',
        `${nameOfModel(model)} ${what} ${job.name}. ${reply.detail} Try another model.`,
      );
    }
  }

  private async call(job: ParseJob, choice: RunModel, piece: Piece): Promise<ParserAnswer['reply']> {
    const { workspace, signal } = job;
    await this.requireMeans(job);
    const client = await this.connections.open(workspace, choice.connection);
    const began = performance.now();
    const { reply, usage, promptHash } = await client
      .extract({ model: choice.model, piece, readBlob: job.pictures.read }, signal)
      .catch((error: unknown) => {
        if (!(error instanceof ModelFailure)) throw error;
        const code = error.kind === 'rejected' ? 'NOT_SET_UP' : 'UNAVAILABLE';
        throw new Refusal(code, `The parser model failed: ${error.message.replace(/\.?$/, '.')} ${KEPT}`);
      });
    const durationMs = Math.round(performance.now() - began);
    const costUsd = costOf(usage, choice.price);
    if (costUsd !== null) await this.budget.spend(workspace, { parseId: job.id, callId: randomUUID(), costUsd });
    await job.record({
      type: 'ParserCalled',
      data: { model: nameOfModel(choice), promptHash, usage, costUsd, durationMs },
    });
    return reply;
  }

  /** A parse may spend what a run may. */
  private async requireMeans({ workspace, parse }: ParseJob): Promise<void> {
    const { limits } = await this.connections.settingsOf(workspace);
    const spent =
      (await this.budget.whySpent(workspace)) ??
      (reachesUsd(parse.costUsd ?? '0', limits.maxRunCostUsd)
        ? `This parse has spent $${limits.maxRunCostUsd} (maxRunCostUsd). Send the source again to go on.`
        : parse.tokens >= limits.maxRunTokens
          ? `This parse has used ${limits.maxRunTokens} tokens (maxRunTokens). Send the source again to go on.`
          : null);
    if (spent) throw new Refusal('TOO_LARGE', `${spent} ${KEPT}`);
  }
}
