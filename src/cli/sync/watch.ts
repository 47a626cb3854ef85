import { type FSWatcher, statSync, watch } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../domain/common/refusal.js';
import { tell } from '../shell/output.js';
import type { Subject } from '../shell/workflow-project.js';
import { readSubjects } from './sync.js';

/** An editor saves in several steps. */
const SETTLE_MS = 150;
/** For a new file in a folder that is not watched, and for file systems that tell of no change. */
const LOOK_ANYWAY_MS = 5_000;

const contentOf = (subjects: readonly Subject[]): string =>
  JSON.stringify(subjects.map(({ file, tests }) => [file.path, file.text, [...tests]]));

async function nextChange(folders: ReadonlySet<string>, stop: AbortSignal): Promise<void> {
  const changed = new AbortController();
  const watchers = [...folders].flatMap((folder): FSWatcher[] =>
    statSync(folder, { throwIfNoEntry: false })
      ? [watch(folder, () => changed.abort()).on('error', () => changed.abort())]
      : [],
  );
  await sleep(LOOK_ANYWAY_MS, null, { signal: AbortSignal.any([changed.signal, stop]) }).catch(() => sleep(SETTLE_MS));
  for (const watcher of watchers) watcher.close();
}

/** Syncs now and after each change to a workflow, an app or a test, until Ctrl-C. A file that is wrong is told of once. */
export async function watchAndSync(path: string, sync: (subjects: Subject[]) => Promise<unknown>): Promise<void> {
  const stop = new AbortController();
  process.on('SIGINT', () => stop.abort()).on('SIGTERM', () => stop.abort());
  const folders = new Set([statSync(path, { throwIfNoEntry: false })?.isDirectory() ? path : dirname(path)]);
  const read = (): Promise<Subject[] | Refusal> =>
    readSubjects(path).catch((error: Error) => (error instanceof Refusal ? error : Promise.reject(error)));
  let seen = '';
  while (!stop.signal.aborted) {
    const subjects = await read();
    const content = subjects instanceof Refusal ? subjects.message : contentOf(subjects);
    if (content === seen) {
      await nextChange(folders, stop.signal);
      continue;
    }
    seen = content;
    if (subjects instanceof Refusal) tell(subjects.message);
    else {
      for (const { file, folder } of subjects) folders.add(dirname(file.path)).add(folder);
      await sync(subjects).catch((error: Error) =>
        error instanceof Refusal ? tell(error.message) : Promise.reject(error),
      );
      // The tests that the sync wrote are no change, but a workflow that was saved meanwhile is.
      const after = await read();
      if (!(after instanceof Refusal))
        seen = contentOf(subjects.map((subject, at) => ({ ...subject, tests: after[at]?.tests ?? subject.tests })));
    }
    if (!stop.signal.aborted) tell('Watching for changes. Press Ctrl-C to stop.');
  }
}
