import type { DeviceKind } from '../devices/device.js';
import { canServe, type Demand, type WorkerView } from './worker-view.js';

export interface Waiting extends Demand {
  readonly id: string;
  readonly workspace: string;
  readonly startedBy: string;
  readonly startedAt: number;
  /** It had begun when it lost its worker or its driver. */
  readonly interrupted: boolean;
}

export interface Candidate {
  readonly view: WorkerView;
  /** The device of each run that it has. */
  readonly running: readonly DeviceKind[];
  /** The members whose runs it has taken, the latest last. */
  readonly served: readonly string[];
}

function hasRoom({ view, running }: Candidate, device: DeviceKind): boolean {
  const room = device === 'desktop' ? 1 : view.profile!.maxBrowserRuns;
  return running.filter((kind) => kind === device).length < room;
}

/**
 * The next run to hand out, and to whom. The idlest worker chooses first. It takes an interrupted run before any other,
 * then serves starters in turn, so that one's long suite holds nobody else up, and each starter's runs in order.
 */
export function nextInLine<Worker extends Candidate>(
  workers: readonly Worker[],
  waiting: readonly Waiting[],
): { worker: Worker; run: Waiting } | null {
  for (const worker of workers.toSorted((a, b) => a.running.length - b.running.length)) {
    const { view, served } = worker;
    const [run] = waiting
      .filter((run) => run.workspace === view.workspace && canServe(view, run) && hasRoom(worker, run.device))
      .sort(
        (a, b) =>
          Number(b.interrupted) - Number(a.interrupted) ||
          served.indexOf(a.startedBy) - served.indexOf(b.startedBy) ||
          a.startedAt - b.startedAt,
      );
    if (run) return { worker, run };
  }
  return null;
}

export function servedAfter(served: readonly string[], { startedBy }: Waiting): string[] {
  return [...served.filter((member) => member !== startedBy), startedBy];
}
