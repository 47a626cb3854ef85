import { hash } from 'node:crypto';
import type { ModelAnswer, ModelRequest } from '../../domain/models/model.js';
import type { ModelReply } from '../../domain/models/replies.js';
import { imageSpace, type ImageSpace } from '../images/image-space.js';
import { Pictures } from '../images/pictures.js';
import { ANSWER_SCHEMAS, readAnswer } from '../prompts/answers.js';
import { questionParts, systemPrompt } from '../prompts/questions.js';
import { Conversation } from './conversation.js';
import { unusable, type Dialect, type Part, type Reading } from './dialect.js';
import { functionTools } from './function-tools.js';

/** Runs a call to the provider within its deadline, and turns whatever goes wrong into a `ModelFailure`. */
export type Guard = <Result>(call: (signal: AbortSignal) => Promise<Result>) => Promise<Result>;

export async function ask<Body>(dialect: Dialect<Body>, request: ModelRequest, guard: Guard): Promise<ModelAnswer> {
  const { body, space } = await compose(dialect, request);
  const { raw, reading } = await guard(async (signal) => {
    const raw = await dialect.send(body, signal);
    return { raw, reading: dialect.read(raw, space) };
  });
  const { purpose } = request.question;
  return {
    reply: reading.unusable ?? (purpose === 'act' ? agentReply(reading) : readAnswer(purpose, reading.text)),
    raw: Buffer.from(JSON.stringify(raw)),
    usage: reading.usage,
    promptHash: hash('sha256', JSON.stringify(body)),
  };
}

async function compose<Body>(
  dialect: Dialect<Body>,
  request: ModelRequest,
): Promise<{ body: Body; space: ImageSpace }> {
  const { model, question, device = 'browser' } = request;
  const pictures = new Pictures(dialect.imageLimits(model), request.readBlob);
  const system = systemPrompt(question.purpose, request.guidance, device);
  const space = imageSpace(request.screen, pictures.limits);
  if (question.purpose === 'act') {
    const conversation = new Conversation(request, pictures, dialect);
    await conversation.add(question.turns);
    const body = dialect.agentBody({
      model,
      system,
      entries: conversation.entries,
      // A desktop keeps its own size, which only its frames tell.
      display: (device === 'desktop' ? conversation.space : space).image,
      tools: functionTools(device),
      environment: question.system ?? 'browser',
    });
    return { body, space: conversation.space };
  }
  const parts = await Promise.all(
    questionParts(question).map(async (part): Promise<Part> =>
      typeof part === 'string' ? part : pictures.screen(part),
    ),
  );
  const schema = ANSWER_SCHEMAS[question.purpose];
  return { body: dialect.singleBody({ model, system, parts, name: question.purpose, schema }), space };
}

function agentReply({ text, calls, paused }: Reading): ModelReply {
  if (new Set(calls.map(({ id }) => id)).size < calls.length) return unusable('malformed', 'Two calls share an id.');
  return { kind: 'agent', narration: text.trim(), calls: [...calls], paused };
}
