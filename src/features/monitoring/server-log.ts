import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import { Refusal } from '../../domain/common/refusal.js';
import type { Recorded } from '../../domain/log/event.js';
import { type RunEvent, runIdOf } from '../../domain/runs/run-events.js';
import { type WorkerEvent, workerIdOf } from '../../domain/workers/worker-events.js';
import { observeAppends } from '../../record/log/append-channel.js';
import { describeFault, sendFaultsTo } from '../platform/report-fault.js';
import type { Scrubber } from '../secrets/scrubber.js';
import { withoutCredentials } from './credentials.js';

/** Past this, lines are dropped: a reader that has stopped must not stop the server. */
const BACKLOG_BYTES = 16 * 2 ** 20;

/** Only ids and names from closed sets. A run's texts stay in its record, where access to them is controlled. */
function lineFor({ type, data }: RunEvent): [level: 'info' | 'warn', message: string, fields?: object] | null {
  switch (type) {
    case 'RunStarted':
      return ['info', 'run started'];
    case 'RunClaimed':
      return [
        'info',
        data.epoch === 1 ? 'run taken' : 'run taken over',
        { epoch: data.epoch, workerId: data.worker?.id },
      ];
    case 'DeviceLost':
      return ['warn', 'device lost'];
    case 'ActionAbandoned':
      return ['warn', 'action has no result', { actionId: data.actionId }];
    case 'SessionRestarted':
      return ['warn', 'session restarted', { fromSetup: data.fromSetup }];
    case 'ModelFailed':
      return ['warn', 'model call failed', { cause: data.cause }];
    case 'RunEnded': {
      const { status, failure, costUsd } = data;
      return ['info', 'run ended', { status, failureType: failure?.type, subType: failure?.subType, costUsd }];
    }
    default:
      return null;
  }
}

/** One JSON object a line, on standard error. */
export function openServerLog(level: string, scrubber: Scrubber): Logger {
  const log = pino(
    { level, timestamp: stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    destination({ dest: 2, sync: false, maxLength: BACKLOG_BYTES }),
  );

  observeAppends(({ events }) => {
    for (const event of events as Recorded<WorkerEvent>[])
      if (event.type === 'WorkerHealthChanged')
        log.info(
          { workerId: workerIdOf(event), workspace: event.workspace, health: event.data.health },
          'worker health',
        );
    const runId = runIdOf(events[0]!);
    for (const event of runId ? (events as Recorded<RunEvent>[]) : []) {
      const line = lineFor(event);
      if (line) log[line[0]]({ runId, workspace: event.workspace, seq: event.seq, ...line[2] }, line[1]);
    }
  });

  sendFaultsTo((error, run) => {
    const write = (text: string): void =>
      log.error({ runId: run && runIdOf(run), workspace: run?.workspace }, withoutCredentials(text));
    if (!run || error instanceof Refusal) return write(describeFault(error));
    void scrubber.forWorkspace(run.workspace).then(
      (scrub) => write(scrub(describeFault(error))),
      () => write('A fault in a run is left out, as it could not be checked for secrets.'),
    );
  });
  return log;
}
