import { createInterface } from 'node:readline/promises';
import pLimit from 'p-limit';
import { messageOf } from '../../domain/common/refusal.js';
import { tell } from '../shell/output.js';
import { type Api, OR_REFUSAL } from './api.js';

export const QUESTION = 'question { questionId text isSafetyCheck }';

export interface Question {
  questionId: string;
  text: string;
  isSafetyCheck: boolean;
}

export function sendReply(
  api: Api,
  input: { runId: string; questionId: string; text?: string; approved?: boolean },
): Promise<object> {
  return api.ask(
    `mutation ($input: RunReplyInput!) { runReply(input: $input) { ... on Run { id state } ${OR_REFUSAL} } }`,
    { input },
  );
}

/** Of runs in parallel, two that asked at once would both take the same line as their answer. */
const inTurn = pLimit(1);

/** Puts a run's question to whoever is at the terminal. `settled` aborts when someone else answers, or the run ends. */
export function askOperator(...question: Parameters<typeof ask>): Promise<void> {
  return inTurn(ask, ...question);
}

async function ask(
  api: Api,
  runId: string,
  { questionId, text, isSafetyCheck }: Question,
  settled: AbortSignal,
  margin: string,
): Promise<void> {
  if (settled.aborted) return;
  tell(`${margin}The run asks: ${text}`);
  if (!process.stdin.isTTY)
    return tell(`${margin}Answer with: testimony reply ${runId} ${isSafetyCheck ? '--approve' : 'TEXT'}`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  try {
    const answer = await terminal.question(isSafetyCheck ? '  Approve? (yes or no) ' : '  Your reply: ', {
      signal: settled,
    });
    await sendReply(api, {
      runId,
      questionId,
      ...(isSafetyCheck ? { approved: /^y(es)?$/i.test(answer.trim()) } : { text: answer }),
    });
  } catch (error) {
    if (!settled.aborted) tell(messageOf(error));
  } finally {
    terminal.close();
  }
}
