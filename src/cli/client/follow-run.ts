import { oneLine, tell } from '../shell/output.js';
import type { Api } from './api.js';
import { askOperator, QUESTION, type Question } from './operator.js';

const UPDATES = `subscription ($id: ID!, $after: String) {
  runUpdated(id: $id, after: $after) {
    cursor
    entries { event text }
    steps { label action status }
    run { status ${QUESTION} }
  }
}`;

interface Update {
  cursor: string;
  entries: { event: string; text: string }[];
  steps: { label: string; action: string; status: string }[];
  run: { status: string | null; question: Question | null };
}

const TOLD_EVENTS = ['SessionRestarted', 'IssueNoted', 'RunPaused', 'RunResumed'];

function show({ entries, steps, run }: Update, margin: string): void {
  for (const { event, text } of entries) if (TOLD_EVENTS.includes(event)) tell(`${margin}${oneLine(text)}`);
  for (const { label, action, status } of steps) {
    const wasReached = status !== 'PENDING' && status !== 'RUNNING' && !(status === 'SKIPPED' && run.status);
    if (wasReached) tell(`${margin}${status.padEnd(7)} ${label}: ${oneLine(action)}`);
  }
}

/** Shows a run's progress until it ends. Each line begins with `margin`. */
export async function followRun(api: Api, id: string, margin = '  '): Promise<void> {
  let asking: { questionId: string; settled: AbortController } | undefined;
  for await (const update of api.updatesOf<Update>(UPDATES, id)) {
    show(update, margin);
    const { question, status } = update.run;
    if (asking?.questionId !== question?.questionId) {
      asking?.settled.abort();
      asking = question ? { questionId: question.questionId, settled: new AbortController() } : undefined;
      if (question) void askOperator(api, id, question, asking!.settled.signal, margin);
    }
    if (status) return;
  }
}
